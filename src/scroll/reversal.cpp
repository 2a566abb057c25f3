// The searches of a ScrollCurve that runs backward in places, so that a distance can be reached many times.

#include "curve.hpp"

#include <bit>

namespace legato::detail {

std::optional<std::size_t> ScrollCurve::next_reaching(std::size_t from, Distance target, bool above,
                                                      bool forward) const noexcept {
    const auto reaches = [&](std::size_t node) {
        return above ? sweeps[node].most - target >= 0 : sweeps[node].least - target <= 0;
    };
    const std::size_t leaves = sweeps.size() / 2;
    std::size_t node = leaves + from;
    while (!reaches(node)) {
        node >>= forward ? std::countr_one(node) : std::countr_zero(node);
        if (node <= 1) return std::nullopt;
        node = forward ? node + 1 : node - 1;
    }
    while (node < leaves) {
        const std::size_t nearer = 2 * node + (forward ? 0U : 1U);
        node = reaches(nearer) ? nearer : nearer ^ 1U;
    }
    return node - leaves;
}

std::optional<GameTime> ScrollCurve::crossing(GameTime from, Distance target, bool forward) const noexcept {
    const auto begun = [&](ScrollPoint point) { return point.time <= from; };
    const auto passed =
        static_cast<std::size_t>(std::partition_point(points.begin(), points.end(), begun) - points.begin());
    const double left = target - distance_at(passed > 0 ? passed - 1 : 0, from);
    if (left == 0) return from;

    std::optional<std::size_t> point;
    if (forward ? passed < points.size() : passed > 0)
        point = next_reaching(forward ? passed : passed - 1, target, left > 0, forward);
    // The crossing is on the way to that point. With none, it can only be in the section that runs on for ever.
    const std::size_t anchor = point.value_or(forward ? points.size() - 1 : 0);
    const double multiplier = points[point && forward && anchor > 0 ? anchor - 1 : anchor].multiplier;
    if (multiplier == 0 || ((multiplier > 0) == forward) != (left > 0))
        return point ? std::optional{points[anchor].time} : std::nullopt;
    const GameTime time = shift(points[anchor].time, (target - distances[anchor]) / multiplier);
    return forward ? std::max(time, from) : std::min(time, from);
}

std::optional<GameTime> ScrollCurve::overlapping_at(double distance, GameTime now) const noexcept {
    std::optional<GameTime> nearest;
    for (std::size_t i = 0; i < points.size(); ++i) {
        const GameTime time = shift(now, distance / moving(i));
        if ((i == 0 || time >= points[i].time) && (i + 1 == points.size() || time < points[i + 1].time))
            nearest = nearer_to(now, time, nearest);
    }
    return nearest;
}

} // namespace legato::detail
