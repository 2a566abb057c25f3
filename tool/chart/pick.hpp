#pragma once

#include "formats/osu/archive.hpp"
#include "tool/chart.hpp"

namespace legato::tool::chart {

/// The map to show: the one that `--map` names, else the replay's, else the only one that can be read, else the one
/// that the user picks at a terminal. Failing those it lists the maps and gives null, or fails if more was asked for.
const formats::osu::MapEntry* pick_map(const formats::osu::MapSet& set, const ChartOptions& options,
                                       std::string_view replay_md5, const Console& console);

} // namespace legato::tool::chart
