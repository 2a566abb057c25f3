#include <legato/remote/detail/clock/link_clock.hpp>

#include <legato/core/detail/base/saturate.hpp>

#include <algorithm>
#include <cmath>

namespace legato::detail {
namespace {

using namespace std::chrono_literals;

constexpr Duration recent_span = 300ms; // Six of these: how long a slower route takes to be believed.
constexpr Duration trend_span = 700ms;  // Four slopes between these must agree before the rate leaves 1.
constexpr Duration new_route = 25ms;    // The least step that counts as one. Arrivals timed by frame make smaller ones.
constexpr double new_speed = 0.006;     // The least change of rate that counts as one.
constexpr double notable_drift = 0.003; // Less is lost in the noise of a slope.
constexpr double drift_tolerance = 0.6; // As a share of the drift.
constexpr double slowest_rate = 0.1;
constexpr double fastest_rate = 4;

} // namespace

LinkClock::LinkClock(LocalTime now, GameTime stamp) noexcept : newest_{now, stamp}, fastest_{now, stamp} {
    recent_.fastest.fill(newest_);
    trend_.fastest.fill(newest_);
}

bool LinkClock::observe(LocalTime now, GameTime stamp) noexcept {
    // Only time in which snapshots flow counts, so neither a silence nor the backlog after it flushes the memory.
    const Duration progress = std::max(std::min(sub(now, newest_.local), sub(stamp, newest_.stamp)), Duration{});
    newest_ = {now, stamp};

    const bool new_rate = file(trend_, newest_, progress, trend_span) && measure_rate();
    const GameTime believed = at(now);
    if (file(recent_, newest_, progress, recent_span))
        fastest_ = *std::ranges::min_element(recent_.fastest, [this](Arrival a, Arrival b) { return faster(a, b); });
    else if (faster(newest_, fastest_))
        fastest_ = newest_;

    return new_rate || sub(believed, at(now)) > new_route;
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

// Returns whether the server has taken up a new speed.
bool LinkClock::measure_rate() noexcept {
    const auto slope = [&](std::size_t later, std::size_t earlier) {
        const Arrival to = trend_.fastest[later], from = trend_.fastest[earlier];
        const double elapsed = to_seconds(sub(to.local, from.local));
        return elapsed > 0 ? std::clamp(to_seconds(sub(to.stamp, from.stamp)) / elapsed, slowest_rate, fastest_rate)
                           : 1;
    };

    const double before = rate_, drift = std::abs(rate_ - 1), overall = slope(1, 5);
    if (drift > notable_drift && std::abs(overall - rate_) < drift * drift_tolerance) {
        rate_ = overall; // The drift goes on, and the longest slope measures it best.
    } else {
        // The slope nearest to 1, or 1 if they disagree. A step or a stall bends only one or two.
        const auto [least, most] = std::minmax({slope(1, 2), slope(2, 3), slope(3, 4), slope(4, 5)});
        rate_ = std::clamp(1.0, least, most);
    }
    return std::abs(rate_ - before) > new_speed;
}

} // namespace legato::detail
