#include <legato/scroll/map.hpp>

#include "curve.hpp"

#include <bit>

namespace legato {
namespace detail {

ScrollError check_multiplier(double multiplier) noexcept {
    if (!is_number(multiplier)) return ScrollError::not_finite;
    return std::abs(multiplier) > 1e12 ? ScrollError::too_large : ScrollError::none;
}

void ScrollCurve::bound_distances() {
    const std::size_t leaves = std::bit_ceil(points.size());
    sweeps.resize(2 * leaves);
    for (std::size_t i = 0; i < leaves; ++i) {
        const Distance distance = distances[std::min(i, points.size() - 1)];
        sweeps[leaves + i] = {distance, distance};
    }
    for (std::size_t node = leaves - 1; node > 0; --node) {
        const Sweep a = sweeps[2 * node], b = sweeps[2 * node + 1];
        sweeps[node] = {a.least - b.least < 0 ? a.least : b.least, a.most - b.most > 0 ? a.most : b.most};
    }
}

ScrollCurve::ScrollCurve(std::pmr::vector<ScrollPoint> ordered)
    : points{std::move(ordered)}, distances(points.size(), points.get_allocator()),
      tree(2 * std::bit_ceil(points.size()), points.get_allocator()), sweeps{points.get_allocator()} {
    for (std::size_t i = 1; i < points.size(); ++i) distances[i] = distance_at(i - 1, points[i].time);
    if (std::any_of(points.begin(), points.end(), [](ScrollPoint p) { return p.multiplier < 0; })) bound_distances();

    // A stop takes the speed before it, or at the very start the one after it. The floor keeps products off 0.
    const auto floored = [](ScrollPoint p) {
        return std::copysign(std::max(std::abs(p.multiplier), 1e-100), p.multiplier);
    };
    const auto first = std::find_if(points.begin(), points.end(), [](ScrollPoint p) { return p.multiplier != 0; });
    double speed = first == points.end() ? 1 : floored(*first);
    const std::size_t leaves = tree.size() / 2;
    for (std::size_t i = 0; i < leaves; ++i) {
        if (i < points.size() && points[i].multiplier != 0) speed = floored(points[i]);
        tree[leaves + i] = {speed, speed};
    }
    for (std::size_t node = leaves - 1; node > 0; --node) {
        const Range a = tree[2 * node], b = tree[2 * node + 1];
        tree[node] = {std::min(a.least, b.least), std::max(a.most, b.most)};
    }
}

// Walks the tree from the right. No point under a node is further along than its first time at its best multiplier,
// so one test rules out a whole run, and one very slow point does not widen the search for the rest.
std::size_t ScrollCurve::last_within(double distance, GameTime now) const noexcept {
    const std::size_t leaves = tree.size() / 2;
    std::size_t node = 1, width = leaves;
    while (true) {
        const std::size_t first = node * width - leaves;
        if (first < points.size()) {
            const double ahead = gap(now, points[first].time);
            if (ahead * (ahead >= 0 ? tree[node].least : tree[node].most) <= distance) {
                if (width == 1) return first;
                node = 2 * node + 1;
                width /= 2;
                continue;
            }
        }
        const int climb = std::countr_zero(node); // Up, for as long as this is a left child.
        node = (node >> climb) - 1;
        width <<= climb;
        if (node == 0) return 0;
    }
}

} // namespace detail

const char* to_string(ScrollError error) noexcept {
    switch (error) {
    case ScrollError::none: return "no error";
    case ScrollError::not_finite: return "a multiplier is NaN or infinite";
    case ScrollError::negative: return "a multiplier is negative";
    case ScrollError::too_large: return "a multiplier is above 1e12, or below -1e12";
    case ScrollError::bad_beat: return "a beat length is not a finite number above 0";
    }
    return "unknown";
}

std::span<const ScrollPoint> ScrollMap::points() const noexcept {
    return curve_ ? std::span{curve_->points} : std::span<const ScrollPoint>{};
}

double ScrollMap::multiplier_at(GameTime time) const noexcept {
    const auto all = points();
    if (all.empty()) return 1;
    return std::partition_point(all.begin() + 1, all.end(), [&](ScrollPoint p) { return p.time <= time; })[-1]
        .multiplier;
}

ScrollMapResult make_scroll_map(std::span<const ScrollPoint> points, std::pmr::memory_resource* memory) {
    for (const ScrollPoint& point : points) {
        const ScrollError error = detail::check_multiplier(point.multiplier);
        if (error != ScrollError::none) return {.error = error, .error_time = point.time};
    }
    ScrollMapResult result;
    if (!points.empty())
        result.map.curve_ = std::allocate_shared<detail::ScrollCurve>(std::pmr::polymorphic_allocator<>{memory},
                                                                      detail::in_order(points, memory));
    return result;
}

} // namespace legato
