#include "samples/playground/games.hpp"

#include "samples/playground/carball/match.hpp"
#include "samples/playground/duel/side.hpp"

namespace playground {

const std::vector<Game>& games() {
    static const std::vector<Game> all{
        {"duel", "Duel", duel::open_tab, duel::run_headless},
        {"carball", "Car ball", carball::open_tab, carball::run_headless},
    };
    return all;
}

} // namespace playground
