#pragma once

#include "formats/trace/hints.hpp"
#include "tool/console.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace legato::tool {

struct LabOptions {
    std::vector<std::string> traces{};   ///< With none, the built-in networks.
    std::optional<std::string> motion{}; ///< With none, the built-in motion.
    double send_rate = 20;               ///< Snapshots a second.
    double fps = 60;
    std::int64_t entities = 1000;
    std::optional<std::string> out{}; ///< The page. With none it is legato-lab.html, and `csv` writes no page.
    bool csv = false;
    std::uint64_t seed = 1; ///< Of what is built in.
    formats::TraceHints hints{};
    std::optional<formats::TimeUnit> motion_time_unit{};
};

/// `legato lab`: replays a motion over networks, and tells what players would see and which settings to use.
void run_lab(const LabOptions& options, const Console& console);

} // namespace legato::tool
