#include <legato/sync/clock_sync.hpp>

#include "recent.hpp"

#include <legato/core/detail/base/saturate.hpp>

#include <algorithm>
#include <cmath>
#include <span>

// The server read its clock after a probe left and before the answer came back, so each probe brackets the offset.
// The estimate is the middle of the tightest bounds, which may come from two probes: one quick up, one quick down.

namespace legato {
namespace {

using namespace std::chrono_literals;
using detail::add;
using detail::sub;

// None of these is fitted.

constexpr Duration longest_round_trip = 10s;
constexpr Duration slice_length = 4s;
/// The newest slices give the offset, and all of them the drift.
constexpr std::size_t offset_slices = 8;
/// A bound loosens by this much each second, since the drift is not known exactly.
constexpr double ageing = 20e-6;

/// Brackets may miss each other by this much. A server's time is often only as fine as its tick.
constexpr Duration tolerance = 35ms;
constexpr int probes_to_restart = 3;

/// Seconds of error in the middle of even the tightest bracket.
constexpr double least_noise = 0.0005;
/// Drift that is usual between two clocks. Short or noisy evidence is pulled toward none.
constexpr double usual_drift = 100e-6;

/// Probes keep their beat at any speed, and their round trips tell a queue from a change of speed.
constexpr detail::SpeedWatch::Caution probe_caution{.patience = 700ms, .least_change = 0.02};
/// How far a measured speed may be off, in seconds per second. Bounds then loosen fast, so the newest count.
constexpr double speed_error = 0.05;

Duration middle(Duration low, Duration high) noexcept { return add(low, sub(high, low) / 2); }

} // namespace

ClockSync::ClockSync(const ClockSyncOptions& options) : options_{options}, watch_{probe_caution} {
    LEGATO_ASSERT(options.max_drift >= 0 && options.max_drift <= 0.1, "max_drift must be from 0 to 0.1");
}

Outcome ClockSync::observe(LocalTime now, const ClockProbe& probe) noexcept {
    const Outcome outcome = take(now, probe);
    ++(accepted(outcome) ? stats_.probes : stats_.refused);
    return outcome;
}

Outcome ClockSync::take(LocalTime now, const ClockProbe& probe) noexcept {
    const Duration round_trip = sub(sub(now, probe.sent), probe.held);
    if (probe.held < 0ms || round_trip < 0ms) return Outcome::invalid;
    if (sub(now, probe.sent) > longest_round_trip) return Outcome::stale;
    if (std::count(sent_.data(), sent_.data() + trip_count_, probe.sent) > 0) return Outcome::duplicate;

    const Duration excess = trip_count_ > 0 ? std::max(round_trip - stats_.min_round_trip, Duration{}) : Duration{};
    if (watch_.observe({add(probe.sent, round_trip / 2), probe.server_time, excess})) start_over();
    if (stats_.server_speed != 1 && watch_.speed() == 1) start_over();
    stats_.server_speed = watch_.speed();

    // By `now`, the server's clock has run on for at least as long as it held the probe.
    const GameTime answered = add(probe.server_time, detail::scale(probe.held, stats_.server_speed));
    const Bracket bracket{
        .low = {now, sub(answered.time_since_epoch(), now.time_since_epoch())},
        .high = {probe.sent, sub(probe.server_time.time_since_epoch(), probe.sent.time_since_epoch())}};
    if (slice_count_ > 0 && !agree(best_, bracket)) {
        if (!confirms_jump(bracket)) return Outcome::invalid;
        slice_count_ = 0;
        ++stats_.restarts;
    }
    doubts_ = 0;
    add_round_trip(probe.sent, round_trip);
    add_bracket(now, bracket);
    return Outcome::added;
}

Outcome ClockSync::set_server_speed(LocalTime now, double speed) noexcept {
    if (!detail::SpeedWatch::can_tell(speed)) return Outcome::invalid;
    if (speed == watch_.told()) return Outcome::replaced;
    if (estimate_) {
        const LocalTime changed = sub(now, stats_.min_round_trip / 2); // The news had to travel.
        estimate_ = {changed, carried(*estimate_, changed)};
    }
    watch_.tell(speed);
    stats_.server_speed = speed;
    start_over();
    return Outcome::replaced;
}

/// Bounds from before a change of speed prove nothing after it.
void ClockSync::start_over() noexcept {
    slice_count_ = 0;
    doubts_ = 0;
    stats_.drift = 0;
}

/// How far the speed may be off, besides drift.
double ClockSync::uncertainty() const noexcept { return watch_.measured() ? speed_error : 0; }

bool ClockSync::agree(const Bracket& older, const Bracket& newer) const noexcept {
    const LocalTime time = newer.low.time;
    const double slack = options_.max_drift + uncertainty();
    return sub(carried(older.low, time, -slack), carried(newer.high, time)) <= tolerance &&
           sub(newer.low.offset, carried(older.high, time, slack)) <= tolerance;
}

bool ClockSync::confirms_jump(const Bracket& bracket) noexcept {
    if (doubts_ > 0 && bracket.high.time == doubted_.high.time) return false; // A second copy is no second witness.
    doubts_ = doubts_ > 0 && agree(doubted_, bracket) ? doubts_ + 1 : 1;
    doubted_ = bracket;
    return doubts_ >= probes_to_restart;
}

/// A bound as it stands at another time, moved by `slack` more for each second in between.
Duration ClockSync::carried(const Bound& bound, LocalTime time, double slack) const noexcept {
    const double seconds = to_seconds(sub(time, bound.time));
    return add(bound.offset,
               from_seconds(seconds * (stats_.server_speed - 1 + stats_.drift) + std::abs(seconds) * slack));
}

ClockSync::Bracket ClockSync::tighter(const Bracket& older, const Bracket& newer) const noexcept {
    const double slack = (stats_.server_speed == 1 ? ageing : options_.max_drift) + uncertainty();
    return {.low = carried(older.low, newer.low.time, -slack) > newer.low.offset ? older.low : newer.low,
            .high = carried(older.high, newer.high.time, slack) < newer.high.offset ? older.high : newer.high};
}

void ClockSync::add_bracket(LocalTime now, const Bracket& bracket) noexcept {
    if (slice_count_ == 0 || sub(now, slice_start_) >= slice_length) {
        slice_count_ = detail::push_front(slices_, slice_count_, bracket);
        slice_start_ = now;
    }
    slices_.front() = tighter(slices_.front(), bracket);
    stats_.drift = stats_.server_speed == 1 ? fit_drift() : 0;

    best_ = slices_.front();
    for (std::size_t i = 1; i < std::min(slice_count_, offset_slices); ++i) best_ = tighter(slices_[i], best_);
    stats_.offset = middle(carried(best_.low, now), carried(best_.high, now));
    estimate_ = {now, stats_.offset};
}

/// A line through the middles of the slices. One that is wider than the narrowest may be off by half the difference,
/// and counts for less.
double ClockSync::fit_drift() const noexcept {
    const std::span slices{slices_.data(), slice_count_};
    const auto width = [](const Bracket& slice) { return to_seconds(sub(slice.high.offset, slice.low.offset)); };
    const double narrowest = width(*std::ranges::min_element(slices, {}, width));
    const Bound& origin = slices.front().low;

    double total = 0, x = 0, y = 0, xx = 0, xy = 0;
    for (const Bracket& slice : slices) {
        const double noise = least_noise + (width(slice) - narrowest) / 2, weight = 1 / (noise * noise);
        const double time = to_seconds(middle(sub(slice.low.time, origin.time), sub(slice.high.time, origin.time)));
        const double offset = to_seconds(sub(middle(slice.low.offset, slice.high.offset), origin.offset));
        total += weight;
        x += weight * time;
        y += weight * offset;
        xx += weight * time * time;
        xy += weight * time * offset;
    }
    const double drift = (xy - x * y / total) / (std::max(xx - x * x / total, 0.0) + 1 / (usual_drift * usual_drift));
    return std::clamp(drift, -options_.max_drift, options_.max_drift);
}

void ClockSync::add_round_trip(LocalTime sent, Duration round_trip) noexcept {
    detail::push_front(sent_, trip_count_, sent);
    trip_count_ = detail::push_front(round_trips_, trip_count_, round_trip);
    const std::size_t median = (trip_count_ - 1) / 2;
    stats_.round_trip = detail::ranked(round_trips_, trip_count_, median);
    stats_.min_round_trip = detail::ranked(round_trips_, trip_count_, 0);

    auto distances = round_trips_;
    for (Duration& distance : distances) distance = std::chrono::abs(distance - stats_.round_trip);
    stats_.jitter = detail::ranked(distances, trip_count_, median);
}

std::optional<GameTime> ClockSync::server_time(LocalTime time) const noexcept {
    if (!estimate_) return std::nullopt;
    // In a pause the offset falls exactly as fast as local time rises, which a double would round.
    if (stats_.server_speed == 0) time = estimate_->time;
    return GameTime{add(time.time_since_epoch(), carried(*estimate_, time))};
}

std::optional<LocalTime> ClockSync::local_time(GameTime time) const noexcept {
    if (!estimate_) return std::nullopt;
    const Duration ahead = sub(time, *server_time(estimate_->time));
    const double speed = stats_.server_speed + stats_.drift;
    if (speed > 0) return add(estimate_->time, sub(ahead, detail::scale(ahead, (speed - 1) / speed)));
    return ahead > 0ms ? LocalTime::max() : ahead < 0ms ? LocalTime::min() : estimate_->time;
}

} // namespace legato
