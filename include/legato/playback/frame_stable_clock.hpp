#pragma once

#include <legato/core/outcome.hpp>
#include <legato/core/time.hpp>
#include <legato/playback/playhead.hpp>
#include <legato/playback/replay_cursor.hpp>

#include <concepts>
#include <cstdint>
#include <optional>
#include <type_traits>

namespace legato {

/// Settings of a FrameStableClock.
struct FrameStableClockOptions {
    /// The step while catching up. A gap of up to 1.2 steps is taken whole, so an ordinary frame runs one step.
    /// Keep it below the shortest window that the game judges.
    Duration step{16'666'667};
    /// The budget of one `advance`. More ends a long seek sooner, with longer frames meanwhile.
    int max_steps = 120;
    /// Nothing is judged before this time, so an intro is crossed in one step.
    std::optional<GameTime> gameplay_start{};
    /// False jumps to the playhead in one step, and passes replay frames unseen. For an editor or a preview.
    bool stable = true;
};

/// Counters since construction or reset().
struct FrameStableClockStats {
    std::uint64_t steps = 0;     ///< Handed out, in all frames.
    std::uint64_t waits = 0;     ///< Frames that the replay ended early.
    std::uint64_t cut_short = 0; ///< Frames that the budget ended early.
};

/// One step of game logic.
struct PlaybackStep {
    GameTime time{}; ///< The time that this step reaches.
    /// Since the step before; negative in a rewind. It can be zero in a rewind too, so it does not give the direction.
    Duration elapsed{};
    /// The size of the playhead's rate, with the sign of the last step that moved.
    double rate = 1;
    /// That sign is negative. Also right when the rate is zero.
    bool rewinding = false;
};

/// Follows a playhead in small steps, so that a hitch or a seek skips no game logic, forward or back.
class FrameStableClock {
public:
    /// Uses the default options.
    FrameStableClock() = default;
    /// It never allocates.
    explicit FrameStableClock(const FrameStableClockOptions& options);

    /// Call once a frame. Runs `on_step(step)` until the clock reaches the playhead or the budget is spent, and returns
    /// the number of steps. If `on_step` returns a bool, false ends the frame: that is how to budget real time.
    /// The first step ever is at the playhead. A playhead that stands still gives one step, and a paused one none.
    template <std::invocable<const PlaybackStep&> OnStep>
    int advance(const Playhead& playhead, OnStep&& on_step) {
        return playhead.paused ? 0 : follow(playhead, nullptr, on_step);
    }

    /// The same, and a step falls on every frame of `replay`. Seeks are followed during a pause too.
    /// Time stands still while the replay makes it wait.
    template <class Input, std::invocable<const PlaybackStep&> OnStep>
    int advance(const Playhead& playhead, ReplayCursor<Input>& replay, OnStep&& on_step) {
        return follow(playhead, &replay.walk_, on_step);
    }

    /// The time of the last step: the one to draw.
    [[nodiscard]] GameTime time() const noexcept { return last_.time; }
    /// The signed rate of the last step.
    [[nodiscard]] double rate() const noexcept { return last_.rate; }
    /// Whether the last step went back in time.
    [[nodiscard]] bool rewinding() const noexcept { return last_.rewinding; }
    /// The last step was over 200 ms from the playhead. A game mutes its hit sounds meanwhile.
    [[nodiscard]] bool catching_up() const noexcept { return catching_up_; }
    /// The replay refused the last step: it needs a live frame, or the playhead is in an important section.
    [[nodiscard]] bool waiting() const noexcept { return waiting_; }
    /// Counters since construction or reset().
    [[nodiscard]] FrameStableClockStats stats() const noexcept { return stats_; }

    /// The options in force.
    [[nodiscard]] const FrameStableClockOptions& options() const noexcept { return options_; }
    /// Takes effect at the next step. Time and direction stay. A step or a budget that is not above zero is `invalid`.
    Outcome set_options(const FrameStableClockOptions& options) noexcept;
    /// As newly made, with the same options.
    void reset() noexcept;

private:
    template <class OnStep>
    int follow(const Playhead playhead, detail::FrameWalk* replay, OnStep& on_step) {
        int steps = 0;
        while (take_step(playhead, replay)) {
            ++steps;
            const PlaybackStep step = last_;
            bool go_on = true;
            if constexpr (std::is_same_v<std::invoke_result_t<OnStep&, const PlaybackStep&>, bool>)
                go_on = on_step(step);
            else
                on_step(step);

            if (step.time == playhead.time) break;
            if (!go_on || steps >= options_.max_steps) {
                ++stats_.cut_short;
                break;
            }
        }
        return steps;
    }

    bool take_step(const Playhead& playhead, detail::FrameWalk* replay) noexcept;
    [[nodiscard]] GameTime propose(GameTime goal) const noexcept;
    [[nodiscard]] std::optional<GameTime> ask(detail::FrameWalk& replay, GameTime goal) const noexcept;

    FrameStableClockOptions options_;
    FrameStableClockStats stats_;
    PlaybackStep last_;
    bool catching_up_ = false, waiting_ = false;
};

} // namespace legato
