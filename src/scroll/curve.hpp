#pragma once

// What a ScrollMap holds.

#include <legato/core/detail/base/finite.hpp>
#include <legato/core/detail/base/saturate.hpp>
#include <legato/scroll/detail/distance.hpp>
#include <legato/scroll/map.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <vector>

namespace legato::detail {

/// `to - from` in nanoseconds, right even where that does not fit in 64 signed bits.
inline double gap(GameTime from, GameTime to) noexcept {
    const std::int64_t a = from.time_since_epoch().count(), b = to.time_since_epoch().count(), exact = sub(b, a);
    if (exact == INT64_MIN || exact == INT64_MAX) [[unlikely]]
        return static_cast<double>(b) - static_cast<double>(a);
    return static_cast<double>(exact);
}

/// The inverse of `gap`. Saturates.
inline GameTime shift(GameTime from, double nanoseconds) noexcept {
    if (std::abs(nanoseconds) < 9e18) return add(from, Duration{round_to_int(nanoseconds)});
    return GameTime{Duration{round_to_int(static_cast<double>(from.time_since_epoch().count()) + nanoseconds)}};
}

/// Of two instants, the one nearer to `now`. `a` wins a tie.
inline std::optional<GameTime> nearer_to(GameTime now, std::optional<GameTime> a, std::optional<GameTime> b) noexcept {
    return !a || (b && std::abs(gap(now, *b)) < std::abs(gap(now, *a))) ? b : a;
}

/// Has at least one point. Section i runs from point i to the next; the first and last run on for ever.
struct ScrollCurve {
    struct Range {
        double least, most;
    };

    struct Sweep {
        Distance least, most;
    };

    /// Takes points that are valid and in order.
    explicit ScrollCurve(std::pmr::vector<ScrollPoint> ordered);

    /// The multiplier of a section under the overlapping algorithm, which is never 0.
    [[nodiscard]] double moving(std::size_t section) const noexcept { return tree[tree.size() / 2 + section].least; }
    [[nodiscard]] Distance distance_at(std::size_t section, GameTime time) const noexcept {
        return distances[section] + gap(points[section].time, time) * points[section].multiplier;
    }
    /// Whether any multiplier is negative.
    [[nodiscard]] bool reverses() const noexcept { return !sweeps.empty(); }

    /// For a curve that never reverses: the last point with `(its time - now) * moving <= distance`, or else the first.
    [[nodiscard]] std::size_t last_within(double distance, GameTime now) const noexcept;

    // For a curve that reverses.

    /// The first instant, from `from` on or from it back, at which the distance is `target`.
    [[nodiscard]] std::optional<GameTime> crossing(GameTime from, Distance target, bool forward) const noexcept;
    /// The instant nearest to `now` with `(it - now) * moving == distance`. It looks at every point.
    [[nodiscard]] std::optional<GameTime> overlapping_at(double distance, GameTime now) const noexcept;

    std::pmr::vector<ScrollPoint> points;
    std::pmr::vector<Distance> distances; ///< At each point, from the first.
    std::pmr::vector<Range> tree;         ///< Of `moving`. Node 1 is the root, and node n is above 2n and 2n + 1.
    std::pmr::vector<Sweep> sweeps;       ///< A like tree of `distances`, if the curve reverses.

private:
    void bound_distances();
    /// The first point, from `from` on or from it back, whose distance is at `target` or beyond it on one side.
    [[nodiscard]] std::optional<std::size_t> next_reaching(std::size_t from, Distance target, bool above,
                                                           bool forward) const noexcept;
};

[[nodiscard]] ScrollError check_multiplier(double multiplier) noexcept;

/// The indices from 0 to `size`, in order of `key` and then of index. std::stable_sort would use the global heap.
template <class Key>
std::pmr::vector<std::size_t> order_by(std::size_t size, Key key, std::pmr::memory_resource* memory) {
    std::pmr::vector<std::size_t> order(size, memory);
    std::iota(order.begin(), order.end(), std::size_t{0});
    const auto before = [&](std::size_t a, std::size_t b) { return std::pair{key(a), a} < std::pair{key(b), b}; };
    if (!std::is_sorted(order.begin(), order.end(), before)) std::sort(order.begin(), order.end(), before);
    return order;
}

/// The points in order of time, keeping the last given for each time.
template <class Point>
std::pmr::vector<Point> in_order(std::span<const Point> points, std::pmr::memory_resource* memory) {
    std::pmr::vector<Point> ordered{memory};
    ordered.reserve(points.size());
    for (const std::size_t i : order_by(points.size(), [&](std::size_t at) { return points[at].time; }, memory)) {
        if (!ordered.empty() && ordered.back().time == points[i].time) ordered.pop_back();
        ordered.push_back(points[i]);
    }
    return ordered;
}

} // namespace legato::detail
