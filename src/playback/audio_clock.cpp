#include <legato/playback/audio_clock.hpp>

#include "rate.hpp"

#include <legato/core/assert.hpp>
#include <legato/core/detail/base/saturate.hpp>

#include <algorithm>
#include <cmath>

namespace legato {

AudioClock::AudioClock(const AudioClockOptions& options) : options_{options} {
    LEGATO_ASSERT(options.half_life >= Duration::zero(), "AudioClock's half_life must not be negative");
    LEGATO_ASSERT(options.max_error >= Duration::zero(), "AudioClock's max_error must not be negative");
}

Playhead AudioClock::advance(LocalTime now, const Playhead& audio) noexcept {
    if (!last_) time_ = audio.time;
    const Reading last = last_.value_or(Reading{now, audio.time});
    last_ = Reading{now, audio.time};

    const double rate = detail::finite_rate(audio);
    const bool forward = rate >= 0;
    const bool moved = audio.time != last.position;

    if (moved && (audio.paused || (audio.time > last.position) != forward)) {
        ++stats_.seeks;
        time_ = audio.time;
        interpolating_ = false;
    } else if (!audio.paused) {
        GameTime next = audio.time;
        if (interpolating_)
            next = smooth(std::max(detail::sub(now, last.at), Duration::zero()), audio.time, rate);
        else
            interpolating_ = moved;
        time_ = forward ? std::max(time_, next) : std::min(time_, next);
    }
    return {.time = time_, .rate = rate, .paused = audio.paused};
}

GameTime AudioClock::smooth(Duration elapsed, GameTime position, double rate) noexcept {
    const GameTime coasted = detail::add(time_, detail::scale(elapsed, rate));
    const double kept =
        options_.half_life > Duration::zero() ? std::exp2(-to_seconds(elapsed) / to_seconds(options_.half_life)) : 0.0;
    const Duration error = detail::scale(detail::sub(coasted, position), kept);
    const Duration allowed = detail::scale(options_.max_error, std::abs(rate));
    if (error >= -allowed && error <= allowed) return detail::add(position, error);

    ++stats_.resyncs;
    interpolating_ = false;
    return position;
}

void AudioClock::reset() noexcept { *this = AudioClock{options_}; }

} // namespace legato
