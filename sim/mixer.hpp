#pragma once

// A simulated audio mixer, and the score of a clock that follows it.

#include <legato/playback/audio_clock.hpp>

#include <cstdint>

namespace legato::sim {

/// A synthetic mixer, and the game that reads it once a frame. Times are in seconds.
struct Mixer {
    double buffer = 1024 / 44'100.0; ///< The position moves by this much at a time. 0 moves smoothly.
    double fps = 60;
    double drift = 0;           ///< How much faster the device's clock runs than the game's.
    double callback_jitter = 0; ///< Each buffer is reported up to this late.
    double frame_jitter = 0;    ///< Each frame is up to this share of a frame late.
    double noise = 0;           ///< Each report is off by up to this, either way.
    double slip = 0;            ///< About once in two seconds, a report is off by this.
    double length = 60;
    std::uint64_t seed = 1;
};

/// How a clock did, from 2 s on. The error is its time less the device's true position.
struct MixerScore {
    double off_speed_pct = 0; ///< Frames whose step is over 2% off the real time that they took.
    double offset_ms = 0;     ///< The mean error, which a player's calibration takes out.
    double wander_ms = 0;     ///< The furthest that the error gets from its mean.
    int rewinds = 0;          ///< Frames in which time went back.
};

[[nodiscard]] MixerScore score_clock(const Mixer& mixer, const AudioClockOptions& options);

} // namespace legato::sim
