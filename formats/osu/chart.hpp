#pragma once

// From an osu! map to what the scroll module takes:
//
//     ScrollField field{scroll_map(map), scroll_objects(map, 40), scroll_options(map)};

#include "formats/osu/beatmap.hpp"

#include <legato/scroll/scroller.hpp>

#include <optional>
#include <vector>

namespace legato::formats::osu {

/// The greatest end of any object, which is not always that of the last one.
[[nodiscard]] std::optional<GameTime> last_end(const Beatmap& map);

/// The beat that scrolls at multiplier 1: the most common one in mania, and one second in taiko.
[[nodiscard]] BeatLength base_beat(const Beatmap& map);

[[nodiscard]] ScrollMap scroll_map(const Beatmap& map);

/// The mode's own algorithm and direction.
[[nodiscard]] ScrollOptions scroll_options(const Beatmap& map);

/// One for each of the map's objects, with the same index, whose box reaches `origin_offset` each way.
[[nodiscard]] std::vector<ScrollObject> scroll_objects(const Beatmap& map, double origin_offset);

/// The start of each bar, from time 0 or an earlier first object to one bar past the last object's end. At most 20,000.
[[nodiscard]] std::vector<GameTime> bar_lines(const Beatmap& map);

} // namespace legato::formats::osu
