#include <legato/remote/detail/link_clock.hpp>

#include <legato/core/detail/saturate.hpp>

#include <algorithm>
#include <cmath>

namespace legato::detail {
namespace {

using namespace std::chrono_literals;

constexpr Duration recent_span = 500ms; // TUNE // Six of these: how long a slower route takes to be believed.
constexpr Duration trend_span = 700ms;  // Four slopes between these must agree before the rate leaves 1.
constexpr Duration new_route = 15ms;    // TUNE
constexpr double new_rate = 0.003;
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

    if (file(trend_, newest_, progress, trend_span)) measure_rate();
    const GameTime believed = at(now);
    if (file(recent_, newest_, progress, recent_span))
        fastest_ = *std::ranges::min_element(recent_.fastest, [this](Arrival a, Arrival b) { return faster(a, b); });
    else if (faster(newest_, fastest_))
        fastest_ = newest_;

    const bool changed = sub(believed, at(now)) > new_route || std::abs(rate_ - reported_rate_) > new_rate;
    if (changed) reported_rate_ = rate_;
    return changed;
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

// Takes the slope that is nearest to 1, and 1 itself if they disagree. A step or a stall bends only one or two.
void LinkClock::measure_rate() noexcept {
    double least = fastest_rate, most = slowest_rate;
    for (std::size_t i = 2; i < trend_.fastest.size(); ++i) {
        const Arrival later = trend_.fastest[i - 1], earlier = trend_.fastest[i];
        const double elapsed = to_seconds(sub(later.local, earlier.local));
        const double slope = elapsed > 0 ? to_seconds(sub(later.stamp, earlier.stamp)) / elapsed : 1;
        least = std::min(least, slope);
        most = std::max(most, slope);
    }
    rate_ = std::clamp(1.0, least, most);
}

} // namespace legato::detail
