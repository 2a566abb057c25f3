#include "formats/osu/chart.hpp"

#include <algorithm>
#include <cmath>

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
    constexpr double longest_tail = 3600;
    const auto end = last_end(map);
    std::vector<GameTime> lines;
    if (!end) return lines;
    const GameTime begin = std::min(GameTime{}, map.objects.front().start);
    for (std::size_t i = 0; i < map.tempos.size(); ++i) {
        const auto [start, beat] = map.tempos[i];
        const double bar =
            map.meters[i].beats * beat.count() / 1000; // In seconds, and at times too long for a Duration.
        const double last = i + 1 < map.tempos.size()
                                ? to_seconds(map.tempos[i + 1].time - rounding - start)
                                : to_seconds(*end + rounding - start) + std::min(bar, longest_tail);
        const double first = std::ceil(std::max(to_seconds(begin - start), 0.0) / bar);
        for (double bars = first + (map.meters[i].omits_first_line ? 1 : 0); bars * bar <= last && lines.size() < most;
             ++bars)
            lines.push_back(start + from_seconds(bars * bar));
    }
    return lines;
}

} // namespace legato::formats::osu
