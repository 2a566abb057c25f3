#pragma once

// Part of audio_clock.cpp, its only user.

#include <legato/playback/detail/mixer_follower.hpp>

#include <legato/core/detail/base/saturate.hpp>

#include <algorithm>
#include <cmath>

namespace legato::detail {
namespace {

/// In real seconds. Some mixers count buffers of the song, which last longer when it is slowed.
double longest_buffer(double rate) noexcept { return 0.1 / std::clamp(std::abs(rate), 0.25, 1.0); }
/// A report that is older than this tells of time that the mixer lost.
double longest_mixer_lag(double rate) noexcept { return 0.1 + longest_buffer(rate); }

GameTime moved_by(GameTime time, double seconds) noexcept { return add(time, Duration{round_to_int(seconds * 1e9)}); }

} // namespace

void MixerFollower::resume(GameTime time) noexcept {
    nominal_ = time;
    fit_.restart(0);
    still_ = 0;
    state_ = State::running;
}

GameTime MixerFollower::follow(GameTime time, const MixerReport& report) noexcept {
    pass(report);
    if (state_ == State::waiting) {
        if (report.moved == Duration{}) return time;
        longest_still_ = longest_buffer(rate_); // The device may have changed.
        resume(report.position);
        state_ = State::catching_up;
    } else if (stalled(report)) {
        wait();
        return time;
    }
    fit_.observe(lead_of(report.position));

    GameTime next = moved_by(nominal_, rate_ * fit_.offset());
    if (state_ == State::running) {
        const GameTime coasted = add(time, scale(report.played, 1 + fit_.drift()));
        next = moved_by(coasted, rate_ * correction(fit_.offset() - lead_of(coasted), to_seconds(report.elapsed)));
    } else if (lead_of(time) <= fit_.offset()) {
        state_ = State::running;
    }
    // In the frame of a turn, the time that has passed was played the other way.
    const bool forward = report.played != Duration{} ? report.played > Duration{} : rate_ > 0;
    return forward ? std::max(time, next) : std::min(time, next);
}

GameTime MixerFollower::coast(GameTime time, const MixerReport& report) noexcept {
    pass(report);
    return state_ == State::running && to_seconds(report.elapsed) < longest_mixer_lag(rate_) ? add(time, report.played)
                                                                                             : time;
}

void MixerFollower::pass(const MixerReport& report) noexcept {
    fit_.pass(to_seconds(report.elapsed));
    nominal_ = add(nominal_, report.played);
    if (report.rate == rate_) return;
    nominal_ = moved_by(nominal_, (rate_ - report.rate) * fit_.offset());
    // A mixer takes a new rate at some buffer of its own choosing, so a sudden change leaves the offset in doubt.
    if (std::abs(report.rate - rate_) > 0.02 * std::abs(rate_)) fit_.restart(fit_.offset());
    rate_ = report.rate;
}

bool MixerFollower::stalled(const MixerReport& report) noexcept {
    const double seconds = to_seconds(report.elapsed);
    if (report.moved == Duration{}) {
        still_ += seconds;
    } else {
        longest_still_ =
            std::min(std::max(longest_still_ * std::exp2(-(still_ + seconds)), still_), longest_buffer(rate_));
        still_ = 0;
    }
    return still_ > 0.05 + 1.5 * longest_still_ || fit_.offset() - lead_of(report.position) > longest_mixer_lag(rate_);
}

/// How many real seconds `time` is past `nominal_`. The floor on the rate keeps that finite.
double MixerFollower::lead_of(GameTime time) const noexcept {
    return to_seconds(sub(time, nominal_)) / std::copysign(std::max(std::abs(rate_), 1e-9), rate_);
}

/// The part of `error` to make good in a frame of `seconds`.
double MixerFollower::correction(double error, double seconds) const noexcept {
    constexpr double half_life = 0.15;
    constexpr double unseen_speed = 0.015; // No player sees so small a change of speed.
    constexpr double widest_doubt = 0.04;  // The fit can be off by a frame. An error past this is real, and urgent.
    const double share = 1 - std::exp2(-seconds / half_life);
    const double settling_speed = 0.15 * std::exp2(-fit_.age() / 0.5);
    const double most =
        std::max(unseen_speed, settling_speed) * seconds + std::max(std::abs(error) - widest_doubt, 0.0) * share;
    return std::clamp(error * share, -most, most);
}

} // namespace legato::detail
