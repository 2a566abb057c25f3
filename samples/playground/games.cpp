#include "samples/playground/games.hpp"

#include "samples/playground/carball/match.hpp"

namespace playground {

const std::vector<Game>& games() {
    static const std::vector<Game> all{
        {"carball", "Car ball", carball::open_tab, carball::run_headless},
    };
    return all;
}

} // namespace playground
