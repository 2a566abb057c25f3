#pragma once

#include <legato/core/time.hpp>
#include <legato/playback/detail/offset_fit.hpp>

#include <cstdint>

namespace legato::detail {

/// What one frame learns of the mixer.
struct MixerReport {
    Duration elapsed; ///< Real time since the last frame.
    Duration played;  ///< The song time that this was worth, at the last frame's rate.
    GameTime position;
    Duration moved; ///< The change in `position` since the last frame.
    double rate;    ///< Finite.
    bool paused;
};

/// The heart of `AudioFollow::steady`: moves a time at an even speed, toward where the mixer truly is.
class MixerFollower {
public:
    /// Holds the time until the mixer moves, and has caught up with it.
    void wait() noexcept { state_ = State::waiting; }
    /// Runs on from `time` after a spell with no reports, such as a pause or a lead-in.
    void resume(GameTime time) noexcept;
    /// The next value of `time`. The report is not paused, and its rate is not zero.
    [[nodiscard]] GameTime follow(GameTime time, const MixerReport& report) noexcept;
    /// Lets a frame pass whose position is not believed.
    [[nodiscard]] GameTime coast(GameTime time, const MixerReport& report) noexcept;

    [[nodiscard]] bool waiting() const noexcept { return state_ == State::waiting; }

private:
    enum class State : std::uint8_t { waiting, catching_up, running };

    void pass(const MixerReport& report) noexcept;
    [[nodiscard]] bool stalled(const MixerReport& report) noexcept;
    [[nodiscard]] double lead_of(GameTime time) const noexcept;
    [[nodiscard]] double correction(double error, double seconds) const noexcept;

    OffsetFit fit_;
    GameTime nominal_{}; ///< Moves at exactly the rate. The mixer is `rate_ * fit_.offset()` past it.
    double rate_ = 1;
    double still_ = 0;           ///< Seconds for which the position has not changed.
    double longest_still_ = 0.1; ///< The most of that in recent play, which is about a buffer.
    State state_ = State::waiting;
};

} // namespace legato::detail
