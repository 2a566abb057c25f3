#pragma once

#include "tool/console.hpp"

#include <optional>
#include <string>

namespace legato::tool {

struct ChartOptions {
    std::string file;
    std::optional<std::string> map{}; ///< Which one of an archive: its number, its difficulty or a part of its name.
    std::optional<std::string> replay{};
    std::optional<std::string> algorithm{}; ///< By default, that of the map's mode.
    double time_range = 1500;               ///< In milliseconds.
    double scroll_length = 1000;
    double origin_offset = 40;
    std::optional<std::string> out{};
    bool csv = false;
};

/// `legato chart`: a summary of an osu! map and a page on which it plays, or its objects as CSV.
void run_chart(const ChartOptions& options, const Console& console);

} // namespace legato::tool
