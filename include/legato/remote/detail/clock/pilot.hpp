#pragma once

#include <legato/core/time.hpp>

#include <optional>

namespace legato::detail {

/// What one frame steers by. `step` and `beat` are local time, and the rest server time. Delays count back from `link`.
struct Course {
    Duration step{};
    GameTime link{};      ///< The link's clock.
    double rate = 1;      ///< Its speed. In a pause, the speed before it.
    bool gaining = false; ///< It is being moved forward, and has further to go.
    bool paused = false;
    GameTime newest{};
    GameTime limit{}; ///< The latest time that may be drawn.
    Duration interval{};
    Duration overdue{}; ///< How late the next snapshot is. Negative before it is due.
    Duration delay{}, least_delay{}, most_delay{};
    std::optional<Duration> beat{}; ///< The length of a frame, if both frames and stamps are even.
    Duration horizon{};             ///< Of the views' guesses. Zero if they hold.
};

struct Move {
    GameTime time{};
    double speed = 1;
    bool jumped = false, stalled = false;
    Duration waited{}; ///< The part of the frame for which it stood still.
};

/// Moves the render time: never back, smoothly while it can, and in one jump when it cannot.
class Pilot {
public:
    Move advance(const Course& course) noexcept;

    /// The server has changed its speed, or had paused. The delay is now wrong, and is mended more briskly than usual.
    void expect_change() noexcept;

    [[nodiscard]] bool started() const noexcept { return time_.has_value(); }

private:
    /// Where the render time should be in this frame, and how fast that point moves.
    struct Goal {
        GameTime time;
        double speed;
    };

    [[nodiscard]] bool must_jump(GameTime target, const Course& course) const noexcept;
    [[nodiscard]] double steer(const Course& course) noexcept;
    void ease_aim(const Course& course) noexcept;
    [[nodiscard]] Goal align(const Course& course) const noexcept;
    [[nodiscard]] double speed_towards(Goal goal, const Course& course) const noexcept;

    std::optional<GameTime> time_;
    Duration recovery_{}; ///< The time left for getting over a change of speed.
    GameTime aim_{};      ///< Follows the chosen delay slowly, so that a change of mind does not show.
};

} // namespace legato::detail
