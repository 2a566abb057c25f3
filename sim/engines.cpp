#include "sim/engines.hpp"

#include <numeric>

namespace legato::sim {
namespace {

using namespace std::chrono_literals;

constexpr double forward_rate = 0.3; // The share of the gap that Teeworlds closes in a second, when it is behind.
constexpr Duration spike_from = 51ms;

} // namespace

std::optional<Stamp> SourceClock::observe(LocalTime now, GameTime stamp) noexcept {
    transits_[count_++ % transits_.size()] = now.time_since_epoch() - stamp.time_since_epoch();
    return stamp;
}

std::optional<RenderTime> SourceClock::advance(LocalTime now) noexcept {
    if (count_ == 0) return std::nullopt;
    const auto known = static_cast<std::int64_t>(std::min(count_, transits_.size()));
    const Duration mean = std::accumulate(transits_.begin(), transits_.end(), Duration{}) / known;
    const Duration slew = (now - last_frame_) / 50;
    offset_ = offset_ ? std::clamp(mean, *offset_ - slew, *offset_ + slew) : mean;
    last_frame_ = now;
    return GameTime{now.time_since_epoch() - *offset_ - 100ms};
}

std::optional<Stamp> TeeworldsClock::observe(LocalTime now, GameTime stamp) noexcept {
    if (newest_ && stamp <= *newest_) return stamp;
    const GameTime drawn = advance(now).value_or(stamp - interval_).time;
    newest_ = stamp;

    if (drawn - stamp < 1ms) { // It counts whole milliseconds.
        spikes_ = std::max(spikes_ - 1, 0);
        back_rate_ = std::max(back_rate_ * 0.95, 2.0);
    } else {
        if (drawn - stamp >= spike_from) {
            spikes_ = std::min(spikes_ + 5, 50);
            if (spikes_ < 15) return stamp; // The first two of a run are ignored.
        }
        if (back_rate_ < 30) back_rate_ *= 2;
    }
    since_ = now;
    time_ = drawn;
    aim_ = stamp - interval_;
    return stamp;
}

std::optional<RenderTime> TeeworldsClock::advance(LocalTime now) const noexcept {
    if (!newest_) return std::nullopt;
    const Duration elapsed = now - since_;
    const double closed = std::min(1.0, to_seconds(elapsed) * (aim_ > time_ ? forward_rate : back_rate_));
    return time_ + elapsed + from_seconds(to_seconds(aim_ - time_) * closed);
}

} // namespace legato::sim
