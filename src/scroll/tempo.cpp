#include <legato/scroll/tempo.hpp>

#include "curve.hpp"

namespace legato {
namespace {

constexpr BeatLength default_beat{1000};

bool valid(BeatLength beat) noexcept { return detail::is_number(beat.count()) && beat.count() > 0; }

/// How long point `i` counts for.
Duration reign(std::span<const TempoPoint> tempos, std::size_t i, GameTime end) noexcept {
    if (tempos[i].time > end) return {};
    return detail::sub(i + 1 < tempos.size() ? tempos[i + 1].time : end, i == 0 ? GameTime{} : tempos[i].time);
}

} // namespace

BeatLength most_common_beat(std::span<const TempoPoint> tempos, std::optional<GameTime> end,
                            std::pmr::memory_resource* memory) {
    auto points = detail::in_order(tempos, memory);
    std::erase_if(points, [](const TempoPoint& point) { return !valid(point.beat); });
    if (points.empty()) return default_beat;

    // Narrowed, so that a beat equals itself where arithmetic keeps more digits than a double.
    const auto rounded = [&](std::size_t i) {
        return detail::as_double(std::nearbyint(detail::as_double(points[i].beat.count() * 1000)) / 1000);
    };
    const auto order = detail::order_by(points.size(), rounded, memory);
    std::size_t best = order.front();
    Duration longest = Duration::min();
    for (std::size_t i = 0; i < order.size();) {
        const std::size_t first = order[i];
        Duration sum{};
        for (; i < order.size() && rounded(order[i]) == rounded(first); ++i)
            sum = detail::add(sum, reign(points, order[i], end.value_or(points.back().time)));
        if (sum > longest || (sum == longest && first < best)) {
            best = first;
            longest = sum;
        }
    }
    const auto [least, most] = std::minmax_element(
        points.begin(), points.end(), [](const TempoPoint& a, const TempoPoint& b) { return a.beat < b.beat; });
    return std::clamp(BeatLength{rounded(best)}, least->beat, most->beat);
}

ScrollMapResult make_scroll_map(std::span<const TempoPoint> tempos, std::span<const ScrollPoint> speeds,
                                const TempoOptions& options, std::pmr::memory_resource* memory) {
    for (const TempoPoint& point : tempos)
        if (!valid(point.beat)) return {.error = ScrollError::bad_beat, .error_time = point.time};
    for (const ScrollPoint& point : speeds) {
        const ScrollError error = detail::check_multiplier(point.multiplier);
        if (error != ScrollError::none) return {.error = error, .error_time = point.time};
    }
    const BeatLength base = options.base_beat ? *options.base_beat : most_common_beat(tempos, options.end, memory);
    if (!valid(base)) return {.error = ScrollError::bad_beat};

    const auto beats = detail::in_order(tempos, memory);
    const auto changes = detail::in_order(speeds, memory);
    std::pmr::vector<ScrollPoint> points{memory};
    points.reserve(beats.size() + changes.size() + 1);
    auto next_beat = beats.begin();
    auto next_change = changes.begin();
    BeatLength beat = default_beat;
    double speed = 1;
    while (next_beat != beats.end() || next_change != changes.end()) {
        const GameTime time = std::min(next_beat != beats.end() ? next_beat->time : detail::never,
                                       next_change != changes.end() ? next_change->time : detail::never);
        if (time > options.end.value_or(detail::never)) break;
        if (next_beat != beats.end() && next_beat->time == time) beat = next_beat++->beat;
        if (next_change != changes.end() && next_change->time == time) speed = next_change++->multiplier;
        points.push_back({time, options.scale * speed * base / beat});
    }
    if (points.empty()) points.push_back({GameTime{}, options.scale});
    return make_scroll_map(points, memory);
}

} // namespace legato
