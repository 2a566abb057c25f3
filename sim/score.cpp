#include "sim/score.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace legato::sim {

using std::chrono::microseconds;

Duration FrameSteps::next() noexcept {
    state_ = state_ * 48271 % 2147483647; // Park and Miller's generator.
    const std::int64_t spread = pacing_.spread / microseconds{1};
    return pacing_.step + microseconds{spread > 0 ? state_ % spread : 0};
}

Schedule::Schedule(const Trace& trace, TickRate send_rate, const Pacing& pacing)
    : min_delay{trace.min_delay().value_or(Duration{})} {
    LEGATO_ASSERT(pacing.step > Duration{}, "a frame must take some time");
    const GameTime end{trace.duration()};
    for (std::int64_t tick = 0;; ++tick) {
        const GameTime stamp = std::chrono::floor<microseconds>(send_rate.time_of(tick));
        if (stamp > end) break;
        if (const auto delay = trace.delay_at(stamp.time_since_epoch())) arrivals.push_back({stamp + *delay, stamp});
    }
    std::ranges::sort(arrivals, {}, [](const Arrival& arrival) { return std::pair{arrival.seen, arrival.stamp}; });

    FrameSteps steps{pacing};
    Frame frame{};
    for (; frame.time <= end; frame.time += steps.next()) {
        for (; frame.arrived < arrivals.size() && arrivals[frame.arrived].seen <= frame.time; ++frame.arrived) {
            Arrival& arrival = arrivals[frame.arrived];
            if (pacing.polled) arrival.seen = frame.time;
            frame.newest = std::max(frame.newest.value_or(arrival.stamp), arrival.stamp);
        }
        frames.push_back(frame);
    }
    arrivals.resize(frame.arrived);
}

FrameScore FrameScorer::add(GameTime time, GameTime render, GameTime newest) noexcept {
    const GameTime shown = std::min(render, newest);
    FrameScore frame{.shown = shown, .delay = time - shown - min_delay_, .scored = last_time_ && time >= from_};
    if (frame.scored) {
        const Duration step = time - *last_time_;
        const Duration error = std::chrono::abs(shown - highest_ - step);
        frame.bad = render > newest || error > step / 10;
        if (!frame.bad && error > Duration{}) squared_errors_ += std::pow(to_seconds(error) / to_seconds(step), 2);
        delay_seconds_ += to_seconds(frame.delay);
        bad_ += frame.bad ? 1 : 0;
        backward_ += shown < last_shown_ ? 1 : 0;
        ++frames_;
    }
    highest_ = frame.scored ? std::max(highest_, shown) : shown;
    last_shown_ = shown;
    last_time_ = time;
    return frame;
}

Score FrameScorer::score() const noexcept {
    if (frames_ == 0) return {};
    const auto good = static_cast<double>(std::max<std::int64_t>(frames_ - bad_, 1));
    return {.delay_ms = 1000 * delay_seconds_ / static_cast<double>(frames_),
            .bad_pct = 100 * static_cast<double>(bad_) / static_cast<double>(frames_),
            .wobble_pct = 100 * std::sqrt(squared_errors_ / good),
            .backward_steps = backward_,
            .frames = frames_};
}

Score pool(std::span<const Score> scores) noexcept {
    if (scores.empty()) return {};
    const auto count = static_cast<double>(scores.size());
    Score pooled{.delay_ms = 1};
    for (const Score& score : scores) {
        pooled.delay_ms *= std::pow(std::max(score.delay_ms, 0.0), 1 / count);
        pooled.bad_pct += score.bad_pct / count;
        pooled.wobble_pct += score.wobble_pct / count;
        pooled.backward_steps += score.backward_steps;
        pooled.frames += score.frames;
    }
    return pooled;
}

} // namespace legato::sim
