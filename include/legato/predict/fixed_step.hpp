#pragma once

#include <legato/core/outcome.hpp>
#include <legato/core/tick_range.hpp>
#include <legato/core/time.hpp>

#include <cstdint>

namespace legato {

/// Settings of a FixedStep.
struct FixedStepOptions {
    /// Client and server must use the same.
    TickRate rate{60};
    /// A frame counts for this long at most, so that one slow frame cannot slow the next. The rest is dropped.
    /// Above zero and up to an hour. One tick is always allowed.
    Duration max_frame = std::chrono::milliseconds{250};
    /// A tick may run this much early or late, if that keeps the ticks even. Without it, frames that end on tick
    /// boundaries, as with vsync at the tick rate, run none or two at random. Give it twice the noise of the frame
    /// timer, or more: 2 ms suits most. It is not negative, and counts for a quarter of a tick at most.
    Duration jitter_tolerance{};
};

/// The ticks that one frame must run.
struct DueTicks : TickRange {
    Duration dropped{}; ///< The part of the frame that was over `max_frame`.
};

/// Counters of a FixedStep, since construction or reset().
struct FixedStepStats {
    std::uint64_t ticks = 0;  ///< Handed out.
    std::uint64_t stalls = 0; ///< Frames that were over `max_frame`.
    Duration dropped{};       ///< The time that they lost.
};

/// Turns uneven frames into equal ticks. It counts in integers, so no rounding builds up at any rate.
///
///     for (const std::int64_t tick : step.advance(elapsed)) simulate(tick);
///     draw(pair.sample(step.alpha()));
class FixedStep {
public:
    /// At 60 Hz.
    FixedStep() = default;
    /// Options that are out of range fail an assertion.
    explicit FixedStep(const FixedStepOptions& options);

    /// Once a frame, with the frame's length. Negative time counts as none. The first tick ever is 1.
    [[nodiscard]] DueTicks advance(Duration elapsed) noexcept;

    /// Runs this many times as fast as real time: 1.02 makes ticks come 2% more often. The time that a tick simulates
    /// stays the same. A speed that is not from 0 to 100 is `invalid`.
    Outcome set_speed(double speed) noexcept;
    /// Renumbers the ticks that follow, forward or back. No tick is run, and `alpha` stays.
    void jump(std::int64_t ticks) noexcept { tick_ = detail::tick_after(tick_, ticks); }
    /// The same, so that `tick()` becomes `tick`.
    void jump_to(std::int64_t tick) noexcept { tick_ = tick; }

    /// The last tick that was handed out.
    [[nodiscard]] std::int64_t tick() const noexcept { return tick_; }
    /// Where to draw, from 0 at the tick before the last up to 1 at the last.
    [[nodiscard]] double alpha() const noexcept;
    /// The present on the ticks' timeline: the start of `tick()`, plus what has passed of it. On a server, this is
    /// the `now` of an InputBuffer or a LagCompensator.
    [[nodiscard]] GameTime time() const noexcept;
    /// As last set. It starts at 1.
    [[nodiscard]] double speed() const noexcept { return speed_; }
    /// As it was made with.
    [[nodiscard]] TickRate rate() const noexcept { return options_.rate; }
    /// Counters since the start.
    [[nodiscard]] FixedStepStats stats() const noexcept { return stats_; }

    /// As newly made, with the same options.
    void reset() noexcept { *this = FixedStep{options_}; }

private:
    [[nodiscard]] std::int64_t count_due(Duration frame) const noexcept;

    FixedStepOptions options_;
    GameTime time_{};      ///< All the time that has counted. Jumps leave it alone.
    GameTime ticked_{};    ///< `time_` in the last frame that ran a tick.
    std::int64_t run_ = 0; ///< The last tick, by the numbers of `time_`.
    std::int64_t tick_ = 0;
    double speed_ = 1;
    FixedStepStats stats_;
};

} // namespace legato
