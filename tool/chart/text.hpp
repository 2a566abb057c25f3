#pragma once

#include "tool/chart/chart.hpp"

namespace legato::tool::chart {

/// A line of the summary. The value holds users' text.
struct Fact {
    std::string_view label;
    std::string value;
};

/// "1 note", "2 notes".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);
/// "taiko", "mania, 4 columns".
[[nodiscard]] std::string describe_mode(const formats::osu::Beatmap& map);
/// "Artist - Title [Difficulty]", or as much of that as the map has, or else the name of its file.
[[nodiscard]] std::string describe_title(const Chart& chart);
/// What the summary and the page both tell. `file` is the name to give for the map.
[[nodiscard]] std::vector<Fact> facts_of(const Chart& chart, const std::string& file);

[[nodiscard]] std::string to_summary(const Chart& chart, std::string_view page_file);
[[nodiscard]] std::string to_csv(const Chart& chart);

} // namespace legato::tool::chart
