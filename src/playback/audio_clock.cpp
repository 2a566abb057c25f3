#include <legato/playback/audio_clock.hpp>

#include "mixer_follower.ipp"
#include "offset_fit.ipp"
#include "output_delay.ipp"
#include "rate.hpp"

#include <legato/core/assert.hpp>
#include <legato/core/detail/base/saturate.hpp>

#include <algorithm>
#include <cmath>

namespace legato {
namespace {

using detail::MixerReport;

/// How far `to` is past `from`, in the direction of play.
Duration progress(GameTime from, GameTime to, double rate) noexcept {
    return rate >= 0 ? detail::sub(to, from) : detail::sub(from, to);
}

/// No buffer or jitter puts a report further than this from the truth.
Duration widest_jitter(double rate) noexcept {
    return detail::scale(std::chrono::milliseconds{250}, std::max(std::abs(rate), 1.0));
}

bool far_apart(GameTime a, GameTime b, double rate) noexcept {
    return detail::sub(std::max(a, b), std::min(a, b)) > widest_jitter(rate);
}

} // namespace

const char* to_string(AudioFollow follow) noexcept {
    switch (follow) {
    case AudioFollow::damped: return "damped";
    case AudioFollow::steady: return "steady";
    }
    return "unknown";
}

AudioClock::AudioClock(const AudioClockOptions& options) : options_{options} {
    LEGATO_ASSERT(options.half_life >= Duration::zero(), "AudioClock's half_life must not be negative");
    LEGATO_ASSERT(options.max_error >= Duration::zero(), "AudioClock's max_error must not be negative");
    LEGATO_ASSERT(options.audio_begin.value_or(detail::earliest_time) <= options.audio_end.value_or(detail::never),
                  "AudioClock's audio_end must not be before its audio_begin");
}

Playhead AudioClock::advance(LocalTime now, const Playhead& audio) noexcept {
    const double rate = detail::finite_rate(audio);
    if (!last_) {
        rate_ = rate;
        land(seeking_for_ ? mixed_ : audio.time);
    }
    const Reading last = last_.value_or(Reading{now, audio.time});
    last_ = Reading{now, audio.time};
    const Duration elapsed = std::max(detail::sub(now, last.at), Duration::zero());
    const MixerReport report{.elapsed = elapsed,
                             .played = detail::scale(elapsed, rate_),
                             .position = audio.time,
                             .moved = detail::sub(audio.time, last.position),
                             .rate = rate,
                             .paused = audio.paused};
    rate_ = rate;

    const bool stale = awaits_seek(report);
    if (outside_audio(rate))
        run_outside(report);
    else if (!stale && options_.follow == AudioFollow::steady)
        follow_steady(report);
    else if (!stale)
        follow_damped(report);
    if (audio.paused) return {.time = heard_, .rate = rate, .paused = true};

    const Playhead heard = output_.pass(elapsed, {mixed_, rate}, options_.latency);
    if (progress(heard_, heard.time, heard.rate) > Duration{}) heard_ = heard.time;
    return {.time = heard_, .rate = heard.rate};
}

void AudioClock::seek(GameTime time) noexcept {
    ++stats_.seeks;
    land(time);
    seeking_for_ = Duration{};
}

void AudioClock::land(GameTime time) noexcept {
    mixed_ = heard_ = believed_ = time;
    suspect_ = interpolating_ = false;
    follower_.wait();
    output_.restart(time, rate_);
}

/// True if the report may be from before the game's seek, or is the first that shows it.
bool AudioClock::awaits_seek(const MixerReport& report) noexcept {
    if (!seeking_for_) return false;
    const Duration waited = detail::add(*seeking_for_, report.elapsed);
    const GameTime previous = detail::sub(report.position, report.moved);
    const auto close = [&](GameTime position) { return !far_apart(believed_, position, report.rate); };
    // After a short seek back, the old position is close too. It leads by more than could have been played.
    const bool jumped = !close(previous) || progress(previous, report.position, report.rate) < Duration{};
    const bool leads = progress(believed_, report.position, report.rate) > detail::scale(waited, std::abs(report.rate));
    seeking_for_ = waited;
    if (close(report.position) && (jumped || !leads)) {
        seeking_for_.reset();
    } else if (waited > std::chrono::milliseconds{500}) {
        seeking_for_.reset();
        if (outside_audio(report.rate)) return true;
        ++stats_.seeks;
        land(report.position);
    }
    return true;
}

/// The last stretch of the audio counts as outside, since a mixer's last report can fall short of the end.
bool AudioClock::outside_audio(double rate) const noexcept {
    const auto& entry = rate >= 0 ? options_.audio_begin : options_.audio_end;
    const auto& exit = rate >= 0 ? options_.audio_end : options_.audio_begin;
    return (entry && progress(*entry, mixed_, rate) < Duration{}) ||
           (exit && progress(mixed_, *exit, rate) <= widest_jitter(rate));
}

/// One position that is far off may be a driver's slip. The second in a row is a seek.
bool AudioClock::lands_on(const MixerReport& report, bool far_off) noexcept {
    if (!far_off || !suspect_) {
        suspect_ = far_off;
        return false;
    }
    ++stats_.seeks;
    land(report.position);
    return true;
}

void AudioClock::run_outside(const MixerReport& report) noexcept {
    // An idle mixer may report anything, such as 0 after the end. Only one that plays elsewhere is believed.
    if (!seeking_for_ && report.moved != Duration{}) {
        const bool within = report.position > options_.audio_begin.value_or(detail::earliest_time) &&
                            report.position < options_.audio_end.value_or(detail::never);
        const GameTime expected = report.paused ? mixed_ : detail::add(mixed_, report.played);
        if (lands_on(report, within && far_apart(expected, report.position, report.rate))) return;
    }
    if (!report.paused) mixed_ = detail::add(mixed_, report.played);
    if (!outside_audio(report.rate)) {
        // A long frame may end far inside the audio, which the game has had no chance to start.
        const GameTime entry = (report.rate >= 0 ? options_.audio_begin : options_.audio_end).value_or(mixed_);
        if (far_apart(report.position, mixed_, report.rate) && far_apart(entry, mixed_, report.rate)) mixed_ = entry;
        seeking_for_.reset();
    }
    believed_ = seeking_for_ ? believed_ : report.position;
    interpolating_ = true;
    follower_.resume(mixed_);
}

void AudioClock::follow_steady(const MixerReport& report) noexcept {
    // A mixer that falls behind has stalled. Only one that goes back from its own last position has been sent back.
    const Duration jitter = widest_jitter(report.rate);
    const bool playing = !report.paused && report.rate != 0;
    const GameTime expected = playing ? detail::add(mixed_, report.played) : mixed_;
    const bool far_off = progress(report.position, believed_, report.rate) > jitter ||
                         progress(expected, report.position, report.rate) > jitter;
    if (lands_on(report, far_off)) return;
    if (!far_off) believed_ = report.position;

    if (!playing) {
        if (!follower_.waiting()) follower_.resume(mixed_);
        return;
    }
    mixed_ = far_off ? follower_.coast(mixed_, report) : follower_.follow(mixed_, report);
    if (interpolating_ && follower_.waiting()) ++stats_.resyncs;
    interpolating_ = !follower_.waiting();
}

void AudioClock::follow_damped(const MixerReport& report) noexcept {
    const bool forward = report.rate >= 0, moved = report.moved != Duration{};
    if (moved && (report.paused || (report.moved > Duration{}) != forward)) {
        ++stats_.seeks;
        land(report.position);
    } else if (!report.paused) {
        GameTime next = report.position;
        if (interpolating_)
            next = smooth(report);
        else
            interpolating_ = moved;
        mixed_ = forward ? std::max(mixed_, next) : std::min(mixed_, next);
    }
}

GameTime AudioClock::smooth(const MixerReport& report) noexcept {
    // osu! counts the frame that has passed at the new rate. A latency would replay that error when it is heard.
    const Duration played = options_.latency == Duration{} ? detail::scale(report.elapsed, report.rate) : report.played;
    const GameTime coasted = detail::add(mixed_, played);
    const double kept = options_.half_life > Duration::zero()
                            ? std::exp2(-to_seconds(report.elapsed) / to_seconds(options_.half_life))
                            : 0.0;
    const Duration error = detail::scale(detail::sub(coasted, report.position), kept);
    const Duration allowed = detail::scale(options_.max_error, std::abs(report.rate));
    if (error >= -allowed && error <= allowed) return detail::add(report.position, error);

    ++stats_.resyncs;
    interpolating_ = false;
    return report.position;
}

void AudioClock::reset() noexcept { *this = AudioClock{options_}; }

} // namespace legato
