#include "formats/osu/chart.hpp"

#include <algorithm>

namespace legato::formats::osu {

std::optional<GameTime> last_end(const Beatmap& map) {
    std::optional<GameTime> end;
    for (const HitObject& object : map.objects) end = std::max(object.end, end.value_or(object.end));
    return end;
}

BeatLength base_beat(const Beatmap& map) {
    return map.mode == Mode::mania ? most_common_beat(map.tempos, last_end(map)) : BeatLength{1000};
}

ScrollMap scroll_map(const Beatmap& map) {
    const auto end = last_end(map);
    const auto none_left = [&](const auto& points) { return points.empty() || (end && points.front().time > *end); };
    // Mania cancels the slider multiplier in the points that a map has, but not in the one that stands in for none.
    const bool scaled = map.mode == Mode::taiko || (none_left(map.tempos) && none_left(map.speeds));
    const ScrollMapResult made = make_scroll_map(
        map.tempos, map.speeds, {.end = end, .base_beat = base_beat(map), .scale = scaled ? map.slider_multiplier : 1});
    LEGATO_ASSERT(made, "the reader clamps every beat and speed");
    return made.map;
}

ScrollOptions scroll_options(const Beatmap& map) {
    if (map.mode == Mode::mania) return {.algorithm = ScrollAlgorithm::sequential, .direction = ScrollDirection::down};
    return {.algorithm = ScrollAlgorithm::overlapping, .direction = ScrollDirection::left};
}

std::vector<ScrollObject> scroll_objects(const Beatmap& map, double origin_offset) {
    const ScrollBox box{-origin_offset, -origin_offset, origin_offset, origin_offset};
    std::vector<ScrollObject> objects;
    objects.reserve(map.objects.size());
    for (const HitObject& object : map.objects)
        objects.push_back({.start = object.start, .duration = object.end - object.start, .box = box});
    return objects;
}

std::vector<GameTime> bar_lines(const Beatmap& map) {
    constexpr std::size_t most = 20'000;
    // Editors round a tempo line to a millisecond, so the bar that it restarts may fall just before it.
    constexpr Duration rounding = std::chrono::milliseconds{1};
    const auto end = last_end(map);
    std::vector<GameTime> lines;
    for (std::size_t i = 0; end && i < map.tempos.size(); ++i) {
        const auto [start, beat] = map.tempos[i];
        const GameTime stop = i + 1 < map.tempos.size() ? std::min(map.tempos[i + 1].time - rounding, *end) : *end;
        for (double bars = 0; lines.size() < most; ++bars) {
            const Duration since = from_seconds(bars * map.meters[i] * beat.count() / 1000);
            if (since > stop - start) break;
            lines.push_back(start + since);
        }
    }
    return lines;
}

} // namespace legato::formats::osu
