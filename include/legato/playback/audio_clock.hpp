#pragma once

#include <legato/core/time.hpp>
#include <legato/playback/detail/mixer_follower.hpp>
#include <legato/playback/detail/output_delay.hpp>
#include <legato/playback/playhead.hpp>

#include <cstdint>
#include <optional>

namespace legato {

/// How an AudioClock follows the mixer.
enum class AudioFollow : std::uint8_t {
    /// Closes the gap to each report, as osu! does. Its speed wobbles with the buffer, and any step back is a seek.
    damped,
    /// Runs on real time, and steers gently toward a line through the last seconds of reports. It needs no tuning.
    steady,
};

/// The name of the value, such as "steady".
[[nodiscard]] const char* to_string(AudioFollow follow) noexcept;

/// Settings of an AudioClock.
struct AudioClockOptions {
    /// For `damped`: real time in which a gap to the audio position halves. Longer is smoother; shorter follows drift
    /// sooner. Zero copies the audio position.
    Duration half_life = std::chrono::milliseconds{50};
    /// For `damped`: a wider gap, at rate 1, is a skip or a stall, and is not smoothed. It scales with the rate.
    /// Keep it above the length of the audio buffer, or notes will stutter.
    Duration max_error{33'333'333};
    /// New games should choose `steady`.
    AudioFollow follow = AudioFollow::damped;
    /// Real time from the mixer's position to the player's ear. A player's calibration may make it negative.
    Duration latency{};
    /// Where the audio begins. Before it the clock runs on real time, for a lead-in.
    std::optional<GameTime> audio_begin{};
    /// Where the audio ends. After it the clock runs on real time, so that the last notes can be judged.
    std::optional<GameTime> audio_end{};
};

/// Counters of an AudioClock.
struct AudioClockStats {
    std::uint64_t seeks = 0;   ///< The game called `seek`, or the clock took a move of the audio for one.
    std::uint64_t resyncs = 0; ///< The audio stalled. With `damped`, any gap that passed `max_error`.
};

/// Smooths an audio position that moves one buffer at a time. Reverse play mirrors forward play.
/// The result never goes against the rate, except at a seek.
class AudioClock {
public:
    /// Follows as `damped`, with no latency.
    AudioClock() = default;
    /// `half_life` and `max_error` must not be negative, and the audio must not end before it begins.
    explicit AudioClock(const AudioClockOptions& options);

    /// Call once a frame with what the audio device reports. Returns the time and rate that the player hears.
    /// The first call returns the time as it is. A `now` that goes back counts as no time passed.
    Playhead advance(LocalTime now, const Playhead& audio) noexcept;

    /// Says that the game has sent the audio to `time`, or starts a lead-in there. The clock jumps at once. For up to
    /// half a second it ignores reports from elsewhere, since many mixers seek on another thread.
    void seek(GameTime time) noexcept;

    /// The time that `advance` last returned, or that of a later `seek`.
    [[nodiscard]] GameTime time() const noexcept { return heard_; }
    /// False from the start, a seek or a resync until the audio position next moves.
    [[nodiscard]] bool interpolating() const noexcept { return interpolating_; }
    /// The counters since the start or `reset`.
    [[nodiscard]] AudioClockStats stats() const noexcept { return stats_; }

    /// The options in force.
    [[nodiscard]] const AudioClockOptions& options() const noexcept { return options_; }
    /// Changes the latency in play. Time does not go back: a longer latency holds it, and a shorter one skips ahead.
    void set_latency(Duration latency) noexcept { options_.latency = latency; }
    /// As newly made, with the same options.
    void reset() noexcept;

private:
    struct Reading {
        LocalTime at;
        GameTime position;
    };

    void land(GameTime time) noexcept;
    [[nodiscard]] bool awaits_seek(const detail::MixerReport& report) noexcept;
    [[nodiscard]] bool outside_audio(double rate) const noexcept;
    [[nodiscard]] bool lands_on(const detail::MixerReport& report, bool far_off) noexcept;
    void run_outside(const detail::MixerReport& report) noexcept;
    void follow_steady(const detail::MixerReport& report) noexcept;
    void follow_damped(const detail::MixerReport& report) noexcept;
    [[nodiscard]] GameTime smooth(const detail::MixerReport& report) noexcept;

    AudioClockOptions options_;
    AudioClockStats stats_;
    std::optional<Reading> last_;
    GameTime mixed_{};                    ///< Where the mixer is taken to be.
    GameTime heard_{};                    ///< The same, after the latency.
    GameTime believed_{};                 ///< The last position that was not taken for a wild one.
    double rate_ = 1;                     ///< Since the last frame.
    std::optional<Duration> seeking_for_; ///< How long the mixer has taken so far to obey `seek`.
    bool suspect_ = false;                ///< The last position was far off.
    bool interpolating_ = false;
    detail::MixerFollower follower_;
    detail::OutputDelay output_;
};

} // namespace legato
