#pragma once

#include <legato/core/time.hpp>

#include <cstdint>
#include <memory>
#include <memory_resource>
#include <span>

namespace legato {

/// From `time` on, things scroll at `multiplier` times the usual speed.
struct ScrollPoint {
    GameTime time{};       ///< When the speed takes over.
    double multiplier = 1; ///< From -1e12 to 1e12. 0 is a stop, and below 0 things scroll backward.

    friend constexpr bool operator==(ScrollPoint, ScrollPoint) = default;
};

/// Why control points were refused. `negative` is never given, since any sign is taken.
enum class ScrollError : std::uint8_t { none, not_finite, negative, too_large, bad_beat };

/// The reason as a phrase, such as "a multiplier is NaN or infinite".
[[nodiscard]] const char* to_string(ScrollError error) noexcept;

struct ScrollMapResult;

namespace detail {
struct ScrollCurve;
class ScrollWalk;
} // namespace detail

/// A chart's scroll speed over time. It never changes, and knows nothing of the screen or of the player's settings.
/// Copies share their data, so they are cheap and may go to other threads.
class ScrollMap {
public:
    /// No points: the multiplier is always 1.
    ScrollMap() noexcept = default;

    /// The points in order of time, one for each time.
    [[nodiscard]] std::span<const ScrollPoint> points() const noexcept;
    /// The multiplier of the last point at or before `time`. Before the first point, the first point's.
    [[nodiscard]] double multiplier_at(GameTime time) const noexcept;

private:
    friend ScrollMapResult make_scroll_map(std::span<const ScrollPoint> points, std::pmr::memory_resource* memory);
    friend class detail::ScrollWalk;

    std::shared_ptr<const detail::ScrollCurve> curve_;
};

/// A map, or the reason why there is none.
struct ScrollMapResult {
    ScrollMap map{};                       ///< Has no points after a refusal.
    ScrollError error = ScrollError::none; ///< Why the points were refused.
    GameTime error_time{};                 ///< The time of the point at fault.

    /// True if the points were taken.
    [[nodiscard]] explicit operator bool() const noexcept { return error == ScrollError::none; }
};

/// Builds a map from points in any order. Of several at one time, the last given wins.
/// `memory` must outlive every copy of the map.
[[nodiscard]] ScrollMapResult make_scroll_map(std::span<const ScrollPoint> points,
                                              std::pmr::memory_resource* memory = std::pmr::get_default_resource());

} // namespace legato
