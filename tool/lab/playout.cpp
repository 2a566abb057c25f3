#include "tool/lab/playout.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace legato::tool::lab {
namespace {

using namespace std::chrono_literals;

class NewestClock {
public:
    std::optional<Stamp> observe(LocalTime, GameTime stamp) {
        newest_ = std::max(newest_.value_or(stamp), stamp);
        return stamp;
    }
    [[nodiscard]] std::optional<RenderTime> advance(LocalTime) const { return newest_; }

private:
    std::optional<GameTime> newest_;
};

/// What most games do: 100 ms behind a clock that moves, by at most 2%, towards the mean of arrival minus stamp over
/// the last 16 snapshots.
class FixedDelayClock {
public:
    std::optional<Stamp> observe(LocalTime now, GameTime stamp) {
        transits_[count_++ % transits_.size()] = now.time_since_epoch() - stamp.time_since_epoch();
        return stamp;
    }

    std::optional<RenderTime> advance(LocalTime now) {
        if (count_ == 0) return std::nullopt;
        const auto known = static_cast<std::int64_t>(std::min(count_, transits_.size()));
        const Duration mean = std::accumulate(transits_.begin(), transits_.end(), Duration{}) / known;
        const Duration slew = (now - last_frame_) / 50;
        offset_ = offset_ ? std::clamp(mean, *offset_ - slew, *offset_ + slew) : mean;
        last_frame_ = now;
        return GameTime{now.time_since_epoch() - *offset_ - 100ms};
    }

private:
    std::array<Duration, 16> transits_{};
    std::size_t count_ = 0;
    std::optional<Duration> offset_;
    LocalTime last_frame_{};
};

} // namespace

template <class AnyClock>
void Playout::record(AnyClock clock) {
    stamps_.reserve(schedule_.arrivals.size());
    times_.reserve(schedule_.frames.size());
    judged_.reserve(schedule_.frames.size());
    sim::FrameScorer scorer{schedule_.min_delay};
    for (const sim::Frame& frame : schedule_.frames) {
        while (stamps_.size() < frame.arrived) {
            const sim::Arrival& arrival = schedule_.arrivals[stamps_.size()];
            stamps_.push_back(clock.observe(sim::local_time(arrival.seen), arrival.stamp));
        }
        const std::optional<RenderTime> render = times_.emplace_back(clock.advance(sim::local_time(frame.time)));
        judged_.push_back(render ? scorer.add(frame.time, render->time, *frame.newest) : sim::FrameScore{});
    }
    score_ = scorer.score();
}

Playout::Playout(const sim::Schedule& schedule, const Policy& policy) : schedule_{schedule} {
    switch (policy.clock) {
    case Clock::newest: record(NewestClock{}); break;
    case Clock::fixed: record(FixedDelayClock{}); break;
    case Clock::legato:
        record(
            RenderClock{RenderClockOptions{.smoothness = policy.smoothness,
                                           .extrapolation = policy.view == View::extrapolated ? extrapolation : 0ms}});
        break;
    }
}

} // namespace legato::tool::lab
