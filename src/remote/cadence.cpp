#include <legato/remote/detail/clock/cadence.hpp>

#include <legato/core/detail/base/saturate.hpp>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

namespace legato::detail {
namespace {

using namespace std::chrono_literals;

// None of these is fitted.
constexpr Duration longest_interval = 5s; // A longer gap is a silence.
constexpr Duration new_rate_proof = 2s;   // Loss also makes long gaps, but not for this long without a short one,
constexpr int new_rate_gaps = 3;          // nor so many of them.
constexpr int full_support = 16;          // Gaps.
constexpr int gaps_after_change = 3;      // The first straddles the change, and one may be a loss.
constexpr double long_gap = 1.6;          // Intervals. From here on, a gap counts as two.
constexpr double short_gap = 0.6;
constexpr int exact_parts = 50;           // Gaps that differ by less than one part in this many are the same.
constexpr int idling_ratio = 3;           // A heartbeat is at least this many times as rare as the snapshots of play.
constexpr double rest_gap = 3.5;          // Intervals. A rest is longer than this,
constexpr Duration shortest_rest = 120ms; // and than this.
constexpr double loss_memory = 256;       // Snapshots.
constexpr double most_lost_in_a_gap = 16;
constexpr int jitter_memory = 20;       // Snapshots.
constexpr Duration largest_jitter = 1s; // More is an outage or a freeze.
constexpr Duration even_within = 700us; // Stamps in whole milliseconds still count as even.

} // namespace

bool Cadence::observe(LocalTime now, GameTime stamp, GameTime newest) noexcept {
    if (!remember(stamp)) return false;
    learn_jitter(sub(now.time_since_epoch(), stamp.time_since_epoch()));
    if (stamp <= newest) {
        received_ = std::min(received_ + 1, sent_); // It was counted as lost when a later one overtook it.
        return false;
    }
    const Duration gap = std::min(sub(stamp, newest), longest_interval);
    const bool changed = learn_interval(gap);
    if (changed) sent_ = received_ = 0;
    learn_loss(gap);
    return changed;
}

void Cadence::expect_change() noexcept {
    unproven_ = gaps_after_change;
    busy_interval_ = {};
}

bool Cadence::is_rest(Duration gap) const noexcept { return gap > std::max(scale(interval_, rest_gap), shortest_rest); }

bool Cadence::even() const noexcept { return support_ > 1 && unevenness_ < even_within; }

double Cadence::loss() const noexcept { return sent_ > 0 ? 1 - received_ / sent_ : 0; }

// Returns false for a repeat.
bool Cadence::remember(GameTime stamp) noexcept {
    const auto known = std::span{seen_}.first(std::min(distinct_, seen_.size()));
    if (std::ranges::find(known, stamp) != known.end()) return false;
    seen_[distinct_++ % seen_.size()] = stamp;
    return true;
}

bool Cadence::learn_interval(Duration gap) noexcept {
    const Fit fit = classify(gap);
    const bool unproven = unproven_ > 0;
    unproven_ -= unproven ? 1 : 0;
    // Uneven stamps also give runs of gaps that are a little off, but not by the same amount.
    const bool same_gap = std::chrono::abs(gap - run_.shortest) <= gap / exact_parts;
    if (fit != run_.fit || (fit == Fit::off && !same_gap)) run_ = {.fit = fit, .shortest = gap};
    run_ = {fit, run_.count + 1, run_.total + gap, std::min(run_.shortest, gap)};

    if (ends_idling(gap) || (unproven && fit != Fit::exact)) {
        interval_ = gap;
        busy_interval_ = {};
        support_ = 1;
        run_ = {};
        return !unproven;
    }
    if (run_proves_new_rate()) {
        const Duration before =
            std::exchange(interval_, fit == Fit::too_long ? run_.shortest : run_.total / run_.count);
        if (fit == Fit::too_long && busy_interval_ == Duration{}) busy_interval_ = before;
        support_ = std::min(run_.count, full_support);
        run_ = {};
        return true;
    }
    if (fit == Fit::exact) run_ = {};
    if (fit == Fit::exact || fit == Fit::off) {
        support_ = std::min(support_ + 1, full_support);
        unevenness_ += (std::chrono::abs(gap - interval_) - unevenness_) / support_;
        interval_ += (gap - interval_) / support_;
    }
    return false;
}

// One gap as short as they used to be ends a rest. So do two that are far too short, on a link that began idle.
bool Cadence::ends_idling(Duration gap) const noexcept {
    if (run_.fit != Fit::too_short) return false;
    if (gap <= scale(busy_interval_, long_gap) && gap >= scale(busy_interval_, short_gap)) return true;
    return run_.count >= 2 && interval_ > shortest_rest && gap * idling_ratio <= interval_;
}

Cadence::Fit Cadence::classify(Duration gap) const noexcept {
    if (gap > scale(interval_, long_gap)) return Fit::too_long;
    if (gap < scale(interval_, short_gap)) return Fit::too_short;
    return std::chrono::abs(gap - interval_) > interval_ / exact_parts ? Fit::off : Fit::exact;
}

bool Cadence::run_proves_new_rate() const noexcept {
    if (support_ == 0) return true;
    if (run_.fit == Fit::too_short && 2 * run_.count >= support_) return true; // Loss cannot shorten a gap.
    return run_.count >= new_rate_gaps && run_.total >= new_rate_proof;
}

void Cadence::learn_loss(Duration gap) noexcept {
    const double intervals = to_seconds(gap) / to_seconds(interval_);
    const double sent = std::clamp(std::floor(intervals + 2 - long_gap), 1.0, most_lost_in_a_gap);
    const double kept = 1 - sent / loss_memory;
    sent_ = sent_ * kept + sent;
    received_ = received_ * kept + 1;
}

void Cadence::learn_jitter(Duration transit) noexcept {
    const Duration error = sub(transit, mean_transit_);
    if (distinct_ == 1 || error > largest_jitter || error < -largest_jitter) {
        mean_transit_ = transit;
        return;
    }
    mean_transit_ += error / jitter_memory;
    jitter_ += (std::chrono::abs(error) - jitter_) / jitter_memory;
}

} // namespace legato::detail
