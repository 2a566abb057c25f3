#pragma once

#include "formats/motion.hpp"
#include "sim/score.hpp"
#include "tool/lab.hpp"
#include "tool/progress.hpp"

#include <cstddef>
#include <string>
#include <vector>

namespace legato::tool::lab {

struct Network {
    sim::Trace trace;   ///< As it is replayed. No two have the same name.
    std::string origin; ///< Such as "ping output, 120 s".
    std::vector<std::string> assumptions{};
    std::vector<formats::Warning> warnings{};
};

/// Everything that a run of the lab replays, read and checked.
struct Setup {
    std::vector<Network> networks;
    formats::Motion motion;
    TickRate send_rate;
    sim::Pacing pacing;
    std::size_t entities;
    std::string summary; ///< Such as "20 snapshots a second, 60 fps, 1000 entities".
};

/// Reads the files, or makes what is built in. Fails past any limit, before the work starts.
[[nodiscard]] Setup set_up(const LabOptions& options, const Progress& progress);

} // namespace legato::tool::lab
