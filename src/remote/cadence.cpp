#include <legato/remote/detail/clock/cadence.hpp>

#include <legato/core/detail/base/saturate.hpp>

#include <algorithm>
#include <cmath>
#include <span>

namespace legato::detail {
namespace {

using namespace std::chrono_literals;

constexpr Duration longest_interval = 5s; // A longer gap is a silence.
constexpr Duration new_rate_proof = 2s;   // Loss also makes long gaps, but not for this long without a short one.
constexpr int full_support = 16;
constexpr double loss_memory = 256; // Snapshots.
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
    // Uneven stamps also give runs of gaps that are a little off, but not by the same amount.
    const bool continues = fit == run_.fit && (fit != Fit::off || std::chrono::abs(gap - run_.shortest) <= gap / 50);
    run_ = continues ? Run{fit, run_.count + 1, run_.total + gap, std::min(run_.shortest, gap)} : Run{fit, 1, gap, gap};

    if (run_proves_new_rate()) {
        interval_ = fit == Fit::too_long ? run_.shortest : run_.total / run_.count;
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

Cadence::Fit Cadence::classify(Duration gap) const noexcept {
    if (gap > interval_ * 8 / 5) return Fit::too_long;
    if (gap < interval_ * 3 / 5) return Fit::too_short;
    return std::chrono::abs(gap - interval_) > interval_ / 50 ? Fit::off : Fit::exact;
}

bool Cadence::run_proves_new_rate() const noexcept {
    if (support_ == 0) return true;
    if (run_.fit == Fit::too_short && 2 * run_.count >= support_) return true; // Loss cannot shorten a gap.
    return run_.count >= 3 && run_.total >= new_rate_proof;
}

void Cadence::learn_loss(Duration gap) noexcept {
    const double intervals = to_seconds(gap) / to_seconds(interval_);
    const double sent = std::clamp(std::floor(intervals + 0.4), 1.0, most_lost_in_a_gap);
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
