#include <legato/remote/detail/clock/link_clock.hpp>

#include <legato/core/detail/base/saturate.hpp>

#include <algorithm>
#include <cmath>

namespace legato::detail {
namespace {

using namespace std::chrono_literals;

// Fitted to the recorded networks.
constexpr Duration recent_span = 300ms; // Six of these: how long a slower route takes to be believed.
constexpr SpeedWatch::Caution caution{.patience = 800ms, .least_change = 0.11};
constexpr Duration gain_memory = 100ms;
constexpr Duration notable_gain = 15ms;
constexpr Duration largest_gain = 40ms; // So that a single leap, of any size, fades in a tenth of a second.

// Not fitted.
constexpr Duration trend_span = 700ms;  // Four slopes between these must agree before the rate drifts.
constexpr Duration new_route = 25ms;    // The least step that counts as one. Arrivals timed by frame make smaller ones.
constexpr double new_drift = 0.006;     // The least change of rate that counts as one.
constexpr double notable_drift = 0.003; // Less is lost in the noise of a slope.
constexpr double drift_tolerance = 0.6; // As a share of the drift.
constexpr double slowest_drift = 0.1;   // Times the told speed.
constexpr double fastest_drift = 4;
constexpr Duration long_step = 400ms;  // No route is so much slower: the server has paused.
constexpr Duration deepest_queue = 4s; // A link that has fallen further behind will not make it up.
constexpr Duration least_flow = 40ms;  // Less may be one backlog, read over a few frames.
constexpr Duration ample_flow = 1s;
constexpr Duration silence = 250ms; // On top of the send interval.

} // namespace

LinkClock::LinkClock(LocalTime now, GameTime stamp, double speed) noexcept
    : newest_{now, stamp}, unqueued_{newest_}, watch_{caution}, rate_{speed} {
    watch_.tell(speed);
    start_from(newest_);
}

LinkClock::News LinkClock::observe(LocalTime now, GameTime stamp) noexcept {
    // Only time in which snapshots flow counts, so neither a silence nor the backlog after it flushes the memory.
    const Duration stamped = scale(sub(stamp, newest_.stamp), rate_ > 0 ? 1 / rate_ : 1);
    const Duration progress = std::max(std::min(sub(now, newest_.local), stamped), Duration{});
    if (sub(sub(now, newest_.local), stamped) > long_step) resumed_ = stamp;
    flowed_ = add(flowed_, progress);
    stamped_ = add(stamped_, stamped);
    gain_ = std::min(add(gain_at(now), std::max(sub(stamp, at(now)), Duration{})), largest_gain);
    newest_ = {now, stamp};

    const bool was_measured = watch_.measured();
    if (watch_.observe({now, stamp}, queue_may_drain(now))) {
        rate_ = watch_.speed();
        start_from(newest_);
        return News::new_speed;
    }
    if (was_measured) rate_ = watch_.speed();

    const bool drifts = file(trend_, newest_, progress, trend_span) && !watch_.measured() && measure_rate();
    const GameTime believed = at(now);
    bool paused = false;
    if (file(recent_, newest_, progress, recent_span)) {
        paused = forget_before_pause();
        fastest_ = *std::ranges::min_element(recent_.fastest, [this](Arrival a, Arrival b) { return faster(a, b); });
    } else if (faster(newest_, fastest_)) {
        fastest_ = newest_;
    }
    if (paused) return News::after_pause;
    return drifts || sub(believed, at(now)) > new_route ? News::new_route : News::none;
}

void LinkClock::tell(LocalTime now, double speed) noexcept {
    // This clock may have run on past a server that had already slowed. Too early is safe: the next packet mends it.
    const Arrival from{now, speed < rate_ ? newest_.stamp : at(now)};
    watch_.tell(speed);
    rate_ = speed;
    start_from(unqueued_ = from);
}

bool LinkClock::gaining(LocalTime now) const noexcept { return gain_at(now) > notable_gain; }

bool LinkClock::live(LocalTime now, Duration interval) const noexcept {
    return flowed_ >= std::clamp(stamped_ / 2, least_flow, ample_flow) &&
           sub(now, newest_.local) < add(silence, interval);
}

void LinkClock::start_from(Arrival arrival) noexcept {
    recent_ = trend_ = {};
    recent_.fastest.fill(arrival);
    trend_.fastest.fill(arrival);
    fastest_ = arrival;
    gain_ = {};
}

// Two whole spans that agree, far behind the rest, are enough to believe that the server lost time.
bool LinkClock::forget_before_pause() noexcept {
    auto& spans = recent_.fastest;
    const auto lateness = [this](Arrival arrival) { return sub(at(arrival.local), arrival.stamp); };
    const auto [least, most] = std::minmax({lateness(spans[1]), lateness(spans[2])});
    if (resumed_ < spans.back().stamp || least <= long_step || sub(most, least) >= new_route) return false;
    std::fill(spans.begin() + 3, spans.end(), spans[2]);
    return true;
}

Duration LinkClock::gain_at(LocalTime now) const noexcept {
    const double age = std::abs(to_seconds(sub(now, newest_.local)));
    return scale(gain_, std::exp(-age / to_seconds(gain_memory)));
}

// Packets take longer than they once did. If they now come faster, they may only be making that up.
bool LinkClock::queue_may_drain(LocalTime now) noexcept {
    const Duration queued = sub(add(unqueued_.stamp, scale(sub(now, unqueued_.local), watch_.told())), newest_.stamp);
    if (queued < Duration{} || queued > deepest_queue) unqueued_ = newest_;
    return queued >= Duration{} && queued <= deepest_queue;
}

GameTime LinkClock::project(Arrival from, LocalTime now) const noexcept {
    return add(from.stamp, scale(sub(now, from.local), rate_));
}

bool LinkClock::faster(Arrival a, Arrival b) const noexcept { return a.stamp > project(b, a.local); }

// Returns whether the arrival opened a new span.
bool LinkClock::file(Spans& spans, Arrival arrival, Duration progress, Duration span) const noexcept {
    spans.open_for = add(spans.open_for, progress);
    const bool opens = spans.open_for >= span;
    if (opens) {
        std::shift_right(spans.fastest.begin(), spans.fastest.end(), 1);
        spans.open_for = {};
    }
    if (opens || faster(arrival, spans.fastest.front())) spans.fastest.front() = arrival;
    return opens;
}

// Follows a drift that is too slight or too noisy for the watch. Returns whether the rate has changed notably.
bool LinkClock::measure_rate() noexcept {
    const double told = watch_.told();
    const auto slope = [&](std::size_t later, std::size_t earlier) {
        const Arrival to = trend_.fastest[later], from = trend_.fastest[earlier];
        const double elapsed = to_seconds(sub(to.local, from.local));
        if (elapsed <= 0) return told;
        return std::clamp(to_seconds(sub(to.stamp, from.stamp)) / elapsed, told * slowest_drift, told * fastest_drift);
    };

    const double before = rate_, drift = std::abs(rate_ - told), overall = slope(1, 5);
    if (drift > notable_drift && std::abs(overall - rate_) < drift * drift_tolerance) {
        rate_ = overall; // The drift goes on, and the longest slope measures it best.
    } else {
        // The slope nearest to the told speed, or that if they disagree. A step or a stall bends only one or two.
        const auto [least, most] = std::minmax({slope(1, 2), slope(2, 3), slope(3, 4), slope(4, 5)});
        rate_ = std::clamp(told, least, most);
    }
    return std::abs(rate_ - before) > new_drift;
}

} // namespace legato::detail
