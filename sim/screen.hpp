#pragma once

// The screen benchmark: a motion is drawn over a network, and only what is drawn is judged.
// docs/bridging.md defines the figures.

#include "sim/score.hpp"

#include <legato/core/pose.hpp>

#include <array>
#include <optional>
#include <span>
#include <vector>

namespace legato::sim {

/// A position, in doubles: a motion that repeats can stray far from its origin.
using Point = std::array<double, 3>;

struct Waypoint {
    GameTime time{};
    Point position{};
};

/// Where an entity truly is. It runs straight between waypoints, and repeats, each lap starting where the last ended.
class Route {
public:
    /// At least two waypoints, from time zero, with times that rise.
    explicit Route(std::vector<Waypoint> waypoints);

    /// From anything with a `time` and a `pose`, such as the keyframes of a motion file.
    template <class Keyframes>
    [[nodiscard]] static Route through(const Keyframes& keyframes) {
        std::vector<Waypoint> waypoints;
        for (const auto& keyframe : keyframes) {
            const Vec3 at = keyframe.pose.position;
            waypoints.push_back({GameTime{keyframe.time},
                                 {static_cast<double>(at.x), static_cast<double>(at.y), static_cast<double>(at.z)}});
        }
        return Route{std::move(waypoints)};
    }

    /// Before time zero, it carries its first leg backward.
    [[nodiscard]] Point at(GameTime time) const noexcept;

private:
    std::vector<Waypoint> waypoints_;
    std::vector<std::size_t> first_leg_; ///< For each of as many equal spans of a lap as there are legs.
    Duration span_;
};

/// What one frame shows: a time, and the position drawn for it.
using Shown = Waypoint;

/// A send rate and a frame pacing.
struct ScreenSetting {
    int send_rate;
    Pacing pacing;
};

/// The benchmark's three.
inline constexpr std::array screen_settings{ScreenSetting{20, pacings[0]}, ScreenSetting{30, pacings[2]},
                                            ScreenSetting{60, pacings[0]}};

struct ScreenScore {
    double lag_ms = 0;     ///< The mean distance from where the entity is, over its mean speed.
    double glitch_pct = 0; ///< Frames whose velocity is wrong by over half the RMS speed.
    double wobble_pct = 0; ///< The RMS velocity error of the other frames, as a share of that speed.
    double stray_ms = 0;   ///< The mean distance from the path at the time shown, over the mean speed.
    double delay_ms = 0;   ///< Server time minus the time shown, less the smallest one-way delay.
};

/// Judges one answer for each frame of `schedule`. Frames of the warm-up are left out, as are those with no answer and
/// the one after them. An entity that never moves has a delay, and zero for the other figures.
/// If `glitches` is given, it is set to whether each frame is one.
[[nodiscard]] ScreenScore judge_screen(std::span<const std::optional<Shown>> shown, const Schedule& schedule,
                                       TickRate send_rate, const Route& truth, std::vector<bool>* glitches = nullptr);

/// The geometric mean of lag, in which a case counts as 10 ms at the least, and the mean of the rest.
[[nodiscard]] ScreenScore pool(std::span<const ScreenScore> scores) noexcept;

/// Plays a schedule to a viewer: anything with `receive(LocalTime, GameTime stamp, Point)`, and `draw(LocalTime)` that
/// gives a `std::optional<Shown>`. sim/engines.hpp has one.
template <class Viewer>
[[nodiscard]] std::vector<std::optional<Shown>> watch(const Schedule& schedule, const Route& truth, Viewer&& viewer) {
    std::vector<std::optional<Shown>> shown;
    shown.reserve(schedule.frames.size());
    std::size_t next = 0;
    for (const Frame& frame : schedule.frames) {
        for (; next < frame.arrived; ++next) {
            const Arrival& arrival = schedule.arrivals[next];
            viewer.receive(local_time(arrival.seen), arrival.stamp, truth.at(arrival.stamp));
        }
        shown.push_back(viewer.draw(local_time(frame.time)));
    }
    return shown;
}

/// The place at `time` on the straight line through two waypoints.
[[nodiscard]] Point along(const Waypoint& a, const Waypoint& b, GameTime time) noexcept;
[[nodiscard]] double distance(const Point& a, const Point& b) noexcept;

} // namespace legato::sim
