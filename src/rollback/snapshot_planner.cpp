#include <legato/rollback/detail/snapshot_planner.hpp>

#include <legato/core/assert.hpp>

#include <algorithm>
#include <utility>

namespace legato::detail {
namespace {

/// Two snapshots that are further apart than this many ticks were not merely reordered: one of them is wild.
constexpr std::int64_t most_reordering = 256;

} // namespace

SnapshotPlanner::SnapshotPlanner(const WorldPredictorOptions& options, std::pmr::memory_resource* memory)
    : options_{options}, ticks_{memory} {
    LEGATO_ASSERT(options.players >= 1 && options.players <= 1024, "players must be from 1 to 1,024");
    LEGATO_ASSERT(options.window >= 1 && options.window <= 1024, "window must be from 1 to 1,024");
    LEGATO_ASSERT(options.snapshot_interval >= 1 && options.snapshot_interval <= options.window,
                  "snapshot_interval must be from 1 to window");
    reset();
}

std::size_t SnapshotPlanner::slot_count() const noexcept {
    // The saves of the longest replay, rounded up, and one each for the base and for an early snapshot.
    return static_cast<std::size_t>(options_.window / options_.snapshot_interval) + 3;
}

void SnapshotPlanner::reset() {
    ticks_.assign(slot_count(), vacant);
    stats_ = {};
    base_ = early_ = std::nullopt;
    present_.reset();
    head_ = 0;
    running_ = wrong_ = unjudged_ = judging_ = false;
}

std::optional<std::int64_t> SnapshotPlanner::base() const noexcept {
    return base_ && !ticks_.empty() ? std::optional{ticks_[*base_]} : std::nullopt;
}

std::optional<std::int64_t> SnapshotPlanner::horizon() const noexcept {
    return early_ && present_ ? ticks_[*early_] : present_;
}

std::optional<std::size_t> SnapshotPlanner::open(std::int64_t tick) noexcept {
    close();
    if (!plausible_tick(tick) || (base_ && tick < ticks_[*base_])) {
        ++(tick > 0 && !plausible_tick(tick) ? stats_.premature : stats_.stale);
        return std::nullopt;
    }
    if (!present_ || tick > *present_) return open_early(tick);

    const std::size_t slot = closest_to(tick, early_);
    judging_ = unjudged_ = std::exchange(ticks_[slot], tick) == tick;
    wrong_ |= !judging_;
    ++stats_.snapshots;
    return base_ = slot;
}

std::optional<std::size_t> SnapshotPlanner::open_early(std::int64_t tick) noexcept {
    if (early_ && tick < ticks_[*early_]) {
        const bool reordered = ticks_[*early_] - tick <= most_reordering;
        ++(reordered ? stats_.stale : stats_.premature);
        if (reordered) return std::nullopt;
    }
    if (!early_) early_ = closest_to(tick, base_);
    ticks_[*early_] = tick;
    return early_;
}

// The slot with the newest world up to `tick`. If there is none, any other than the spared one.
std::size_t SnapshotPlanner::closest_to(std::int64_t tick, std::optional<std::size_t> spared) const noexcept {
    const auto rank = [&](std::size_t slot) { return ticks_[slot] <= tick ? ticks_[slot] : vacant; };
    std::size_t best = spared == 0U ? 1 : 0;
    for (std::size_t slot = 0; slot < ticks_.size(); ++slot)
        if (slot != spared && rank(slot) > rank(best)) best = slot;
    return best;
}

void SnapshotPlanner::judge(bool agrees, double distance) noexcept {
    unjudged_ = false;
    if (agrees || !judging_) return;
    wrong_ = true;
    ++stats_.disagreements;
    stats_.last_distance = distance;
    stats_.max_distance = std::max(stats_.max_distance, distance);
}

void SnapshotPlanner::close() noexcept {
    wrong_ |= std::exchange(unjudged_, false);
    judging_ = false;
}

void SnapshotPlanner::settle_early() noexcept {
    const std::size_t slot = *std::exchange(early_, std::nullopt);
    if (ticks_[slot] > *present_) {
        ticks_[slot] = vacant;
        ++stats_.premature;
        return;
    }
    base_ = slot;
    wrong_ = true;
    ++stats_.snapshots;
}

TickRange SnapshotPlanner::begin(std::int64_t present) noexcept {
    close();
    present_ = present;
    if (early_) settle_early();
    if (base_ && ticks_[*base_] > present) { // The ticks have started anew.
        std::fill(ticks_.begin(), ticks_.end(), vacant);
        base_.reset();
        running_ = false;
    }
    if (!base_) return {head_ + 1, 0};
    return {ticks_[*base_] + 1, std::min(present - ticks_[*base_], options_.window)};
}

SnapshotPlanner::Course SnapshotPlanner::finish(TickRange window) noexcept {
    if (!base_) return {.ticks = window, .stalled = true};
    Course course{.ticks = {head_ + 1, window.last() - head_}, .stalled = window.last() < *present_};
    if (wrong_ || window.last() < head_) {
        course.load = base_;
        course.ticks = window;
        for (std::int64_t& tick : ticks_)
            if (tick >= window.first) tick = vacant;
        if (running_) {
            course.replayed = std::clamp<std::int64_t>(head_ + 1 - window.first, 0, window.count);
            ++stats_.rollbacks;
        }
    }
    head_ = window.last();
    running_ = true;
    wrong_ = false;
    stats_.replayed += static_cast<std::uint64_t>(course.replayed);
    stats_.stalls += course.stalled ? 1U : 0U;
    stats_.ahead = window.count;
    return course;
}

std::optional<std::size_t> SnapshotPlanner::save(std::int64_t tick) noexcept {
    if (tick % options_.snapshot_interval != 0) return std::nullopt;
    // There are more slots than ticks to keep, so the oldest is from before the base.
    const auto oldest = std::min_element(ticks_.begin(), ticks_.end());
    *oldest = tick;
    return static_cast<std::size_t>(oldest - ticks_.begin());
}

} // namespace legato::detail
