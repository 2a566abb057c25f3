#include "samples/playground/games.hpp"

namespace playground {

const std::vector<Game>& games() {
    static const std::vector<Game> all{};
    return all;
}

} // namespace playground
