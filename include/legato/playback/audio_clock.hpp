#pragma once

#include <legato/core/time.hpp>
#include <legato/playback/playhead.hpp>

#include <cstdint>
#include <optional>

namespace legato {

struct AudioClockOptions {
    /// Real time in which a gap to the audio position halves. Longer is smoother; shorter follows drift sooner.
    /// Zero copies the audio position.
    Duration half_life = std::chrono::milliseconds{50};
    /// A wider gap, at rate 1, is a skip or a stall, and is not smoothed. It scales with the rate.
    /// Keep it above the length of the audio buffer, or notes will stutter.
    Duration max_error{33'333'333};
};

struct AudioClockStats {
    std::uint64_t seeks = 0;   ///< The audio position moved while paused, or against its rate.
    std::uint64_t resyncs = 0; ///< The gap passed `max_error`: a seek ahead, a stall, or too long a buffer.
};

/// Smooths an audio position that moves one buffer at a time. Reverse play mirrors forward play.
/// The result never goes against the rate, unless the audio does.
class AudioClock {
public:
    AudioClock() = default;
    explicit AudioClock(const AudioClockOptions& options);

    /// Call once a frame with what the audio device reports. Returns the same, with the time smoothed.
    /// The first call returns the time as it is. A `now` that goes back counts as no time passed.
    Playhead advance(LocalTime now, const Playhead& audio) noexcept;

    /// The time that `advance` last returned.
    [[nodiscard]] GameTime time() const noexcept { return time_; }
    /// False from the start, a seek or a resync until the audio position next moves.
    [[nodiscard]] bool interpolating() const noexcept { return interpolating_; }
    [[nodiscard]] AudioClockStats stats() const noexcept { return stats_; }
    void reset() noexcept;

private:
    struct Reading {
        LocalTime at;
        GameTime position;
    };

    GameTime smooth(Duration elapsed, GameTime position, double rate) noexcept;

    AudioClockOptions options_;
    AudioClockStats stats_;
    std::optional<Reading> last_;
    GameTime time_{};
    bool interpolating_ = false;
};

} // namespace legato
