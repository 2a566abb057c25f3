#pragma once

// Part of audio_clock.cpp, its only user.

#include <legato/playback/detail/output_delay.hpp>

#include <legato/core/detail/base/saturate.hpp>

namespace legato::detail {

void OutputDelay::restart(GameTime time, double rate) noexcept {
    now_ = {};
    marks_.fill({now_, time, rate});
}

Playhead OutputDelay::pass(Duration elapsed, const Playhead& mixer, Duration latency) noexcept {
    now_ = add(now_, elapsed);
    Mark after{now_, mixer.time, mixer.rate};
    // The marks are spaced to span the latency at any frame rate. A short one still leaves room to lengthen it.
    constexpr Duration least_spacing = std::chrono::milliseconds{4};
    constexpr auto spacings = static_cast<Duration::rep>(capacity - 2);
    if (const Duration since = now_ - marks_[newest_].at; since >= least_spacing && since > latency / spacings) {
        newest_ = (newest_ + 1) % capacity;
        marks_[newest_] = after;
    }
    if (latency <= Duration{}) return {sub(mixer.time, scale(latency, mixer.rate)), mixer.rate};

    const Duration then = now_ - latency;
    for (std::size_t back = 0; back < capacity; ++back) {
        const Mark& before = marks_[(newest_ + capacity - back) % capacity];
        if (before.at <= then) {
            const double share = to_seconds(then - before.at) / to_seconds(after.at - before.at);
            return {add(before.time, scale(sub(after.time, before.time), share)), before.rate};
        }
        after = before;
    }
    return {after.time, after.rate};
}

} // namespace legato::detail
