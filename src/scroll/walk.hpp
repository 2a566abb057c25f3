#pragma once

#include <legato/scroll/scroller.hpp>

#include "curve.hpp"

namespace legato::detail {

/// The greatest distance that a caller can give. It keeps every product finite.
inline constexpr double greatest_length = 1e12;

/// A distance from a caller, made safe.
inline double tame(double length) noexcept {
    return is_nan(length) ? 0 : std::clamp(length, -greatest_length, greatest_length);
}

/// How far a box reaches ahead of its origin and behind it.
struct Reach {
    double ahead, behind;
};

inline Reach reach_of(const ScrollBox& box, ScrollDirection direction) noexcept {
    switch (direction) {
    case ScrollDirection::up: return {-tame(box.top), tame(box.bottom)};
    case ScrollDirection::left: return {-tame(box.left), tame(box.right)};
    case ScrollDirection::right: return {tame(box.right), -tame(box.left)};
    case ScrollDirection::down: break;
    }
    return {tame(box.bottom), -tame(box.top)};
}

inline GameTime end_of(const ScrollObject& object) noexcept {
    return add(object.start, std::max(object.duration, Duration{}));
}

/// The three algorithms as one: `position = (place(time) - place(now)) * speed(origin)`.
/// `sequential` bends `place`, `overlapping` varies `speed`, and `constant` does neither.
///
/// A walk lives for one call. Each search of the control points starts where the last one ended, so a pass over a
/// chart in order is linear.
class ScrollWalk {
public:
    static constexpr std::size_t nowhere = SIZE_MAX;

    explicit ScrollWalk(const Scroller& scroller, std::size_t section = nowhere) noexcept
        : options_{scroller.options()}, curve_{scroller.map().curve_.get()},
          algorithm_{curve_ != nullptr ? options_.algorithm : ScrollAlgorithm::constant}, section_{section} {}

    [[nodiscard]] std::size_t section() const noexcept { return section_; }

    /// Whether a negative multiplier has any effect.
    [[nodiscard]] bool reverses() const noexcept {
        return algorithm_ != ScrollAlgorithm::constant && curve_->reverses();
    }
    /// Whether `place` never falls.
    [[nodiscard]] bool ordered() const noexcept { return algorithm_ != ScrollAlgorithm::sequential || !reverses(); }

    [[nodiscard]] Distance place(GameTime time) noexcept {
        if (algorithm_ != ScrollAlgorithm::sequential) {
            const std::int64_t count = time.time_since_epoch().count(), low = count % 2048; // Both parts are exact.
            return {static_cast<double>(count - low), static_cast<double>(low)};
        }
        return curve_->distance_at(section_at(time), time);
    }

    /// Screen distance for one unit of `place`. It is never 0.
    [[nodiscard]] double speed(GameTime origin) noexcept {
        return own_multiplier(origin) * options_.scroll_length / static_cast<double>(options_.time_range.count());
    }

    [[nodiscard]] double position(GameTime time, GameTime now, GameTime origin) noexcept {
        return (place(time) - place(now)) * speed(origin);
    }

    [[nodiscard]] GameTime time_at(double position, GameTime now) noexcept {
        if (position == 0) return now;
        if (reverses()) return nearest_at(position, now);
        if (algorithm_ != ScrollAlgorithm::overlapping)
            return when(now, -position, now, position > 0 ? Side::earliest : Side::latest);
        // The slack lets a point that is exactly at `position` count, however that was rounded.
        const double distance = unscaled(position);
        return shift(now, distance / curve_->moving(curve_->last_within(distance + std::abs(distance) * 1e-14, now)));
    }

    [[nodiscard]] GameTime display_start(GameTime time, double origin_offset) noexcept {
        return first_seen(time, {origin_offset, origin_offset}, 0);
    }

    [[nodiscard]] Lifetime lifetime(const ScrollObject& object) noexcept {
        const double length = reverses() ? position(end_of(object), object.start, object.start) : 0;
        return {std::min(first_seen(object.start, reach_of(object.box, options_.direction), length),
                         sub(object.start, std::max(object.window, Duration{}))),
                add(end_of(object), options_.time_range)};
    }

private:
    /// Which end of a stop to take.
    enum class Side : std::uint8_t { earliest, latest };

    /// The `now` at which `position(time, now, origin)` is `position`. The walk must be `ordered`.
    [[nodiscard]] GameTime when(GameTime time, double position, GameTime origin, Side side) noexcept {
        const double step = -unscaled(position) / own_multiplier(origin);
        return algorithm_ == ScrollAlgorithm::sequential ? invert(place(time) + step, side) : shift(time, step);
    }

    /// When an object's box or body first touches the field, from whichever side it comes.
    [[nodiscard]] GameTime first_seen(GameTime time, Reach reach, double length) noexcept {
        const double entry = options_.scroll_length + reach.ahead - std::min(length, 0.0);
        const double exit = -(options_.exit_length + reach.behind + std::max(length, 0.0));
        if (ordered()) return when(time, own_multiplier(time) > 0 ? entry : exit, time, Side::earliest);
        const double at_dawn = position(time, earliest_time, time);
        if (at_dawn >= exit && at_dawn <= entry) return earliest_time;
        return curve_->crossing(earliest_time, place(time) + -unscaled(at_dawn > entry ? entry : exit), true)
            .value_or(never);
    }

    /// `time_at` on a map that reverses.
    [[nodiscard]] GameTime nearest_at(double position, GameTime now) noexcept {
        const double distance = unscaled(position);
        if (algorithm_ == ScrollAlgorithm::overlapping)
            return curve_->overlapping_at(distance, now).value_or(shift(now, distance / own_multiplier(now)));
        const Distance target = place(now) + distance;
        return nearer_to(now, curve_->crossing(now, target, true), curve_->crossing(now, target, false))
            .value_or(position > 0 ? never : earliest_time);
    }

    [[nodiscard]] double unscaled(double position) const noexcept {
        return position * static_cast<double>(options_.time_range.count()) / options_.scroll_length;
    }

    double own_multiplier(GameTime origin) noexcept {
        return algorithm_ == ScrollAlgorithm::overlapping ? curve_->moving(section_at(origin)) : 1;
    }

    std::size_t section_at(GameTime time) noexcept {
        return seek([&](std::size_t i) { return curve_->points[i].time <= time; });
    }

    GameTime invert(Distance target, Side side) noexcept {
        const std::size_t i = seek([&](std::size_t at) {
            const double left = target - curve_->distances[at];
            return side == Side::earliest ? left > 0 : left >= 0;
        });
        const ScrollPoint point = curve_->points[i];
        const double left = target - curve_->distances[i];
        const GameTime end = i + 1 < curve_->points.size() ? curve_->points[i + 1].time : never;
        if (point.multiplier > 0) return std::min(shift(point.time, left / point.multiplier), end);
        return left > 0 || (left == 0 && side == Side::latest) ? end : earliest_time;
    }

    /// Moves to the last section that has `begun`, or to the first. It gallops away from the current one, then bisects.
    template <class Begun>
    std::size_t seek(Begun begun) noexcept {
        std::size_t low = 0, high = curve_->points.size();
        if (section_ < high) {
            std::size_t step = 1;
            if (begun(section_)) {
                for (low = section_; low + step < high && begun(low + step); step *= 2) low += step;
                high = std::min(high, low + step);
            } else {
                for (high = section_; step < high && !begun(high - step); step *= 2) high -= step;
                low = high - std::min(step, high);
            }
        }
        for (std::size_t count = high - low; count > 1; count -= count / 2)
            low = begun(low + count / 2) ? low + count / 2 : low;
        return section_ = low;
    }

    const ScrollOptions& options_;
    const ScrollCurve* curve_;
    ScrollAlgorithm algorithm_;
    std::size_t section_;
};

} // namespace legato::detail
