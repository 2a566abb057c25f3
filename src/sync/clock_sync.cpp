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

Duration middle(Duration low, Duration high) noexcept { return add(low, sub(high, low) / 2); }

} // namespace

ClockSync::ClockSync(const ClockSyncOptions& options) : options_{options} {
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

    const Duration high = sub(probe.server_time.time_since_epoch(), probe.sent.time_since_epoch());
    const Bracket bracket{.low = {now, sub(high, round_trip)}, .high = {probe.sent, high}};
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

bool ClockSync::agree(const Bracket& older, const Bracket& newer) const noexcept {
    const LocalTime time = newer.low.time;
    return sub(carried(older.low, time, -options_.max_drift), newer.high.offset) <= tolerance &&
           sub(newer.low.offset, carried(older.high, time, options_.max_drift)) <= tolerance;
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
    return add(bound.offset, from_seconds(seconds * stats_.drift + std::abs(seconds) * slack));
}

ClockSync::Bracket ClockSync::tighter(const Bracket& older, const Bracket& newer) const noexcept {
    return {.low = carried(older.low, newer.low.time, -ageing) > newer.low.offset ? older.low : newer.low,
            .high = carried(older.high, newer.high.time, ageing) < newer.high.offset ? older.high : newer.high};
}

void ClockSync::add_bracket(LocalTime now, const Bracket& bracket) noexcept {
    if (slice_count_ == 0 || sub(now, slice_start_) >= slice_length) {
        slice_count_ = detail::push_front(slices_, slice_count_, bracket);
        slice_start_ = now;
    }
    slices_.front() = tighter(slices_.front(), bracket);
    stats_.drift = fit_drift();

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
    if (slice_count_ == 0) return std::nullopt;
    return GameTime{add(time.time_since_epoch(), carried(estimate_, time))};
}

std::optional<LocalTime> ClockSync::local_time(GameTime time) const noexcept {
    if (slice_count_ == 0) return std::nullopt;
    const Duration ahead = sub(time, *server_time(estimate_.time));
    return add(estimate_.time, sub(ahead, detail::scale(ahead, stats_.drift / (1 + stats_.drift))));
}

} // namespace legato
