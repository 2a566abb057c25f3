#include <legato/remote/detail/scene/delay_groups.hpp>

#include <cmath>
#include <utility>

namespace legato::detail {
namespace {

// None of these is fitted.

/// The delay minimises `delay + price * share of time spent standing still`. So 1% of it is worth 30 ms.
constexpr double price_ns = 3e9;
constexpr double memory_seconds = 5;
/// A freeze is no reason to forget, so a longer frame counts as this long.
constexpr double longest_frame_seconds = 0.1;
/// One overdue update is an accident, not a rate.
constexpr double least_evidence = 1.5;
/// A count of updates that has faded to this is dropped.
constexpr float forgotten = 0.01F;

/// The share of time by which a delay changes: `least`, plus `gain` for each second still to go, up to `most`.
struct Slew {
    double least, gain, most;

    [[nodiscard]] Duration over(Duration elapsed, Duration to_go) const {
        return std::min(to_go, scale(elapsed, std::min(most, least + gain * to_seconds(to_go))));
    }
};
/// It rises fast, since entities are standing still until it has.
constexpr Slew rising{.least = 0.01, .gain = 4, .most = 0.4};
constexpr Slew falling{.least = 0.005, .gain = 0.5, .most = 0.1};

/// An entity that is out of step with its group runs at one of these speeds.
constexpr double slowest_chase = 0.5;
constexpr double fastest_chase = 1.25;

/// The delay after `elapsed`, on its way to `target`.
Duration slew(Duration delay, Duration target, Duration elapsed) {
    return target >= delay ? delay + rising.over(elapsed, target - delay)
                           : delay - falling.over(elapsed, delay - target);
}

} // namespace

void DelayLearner::note_overdue(Duration overdue, Duration limit) noexcept {
    if (overdue > limit) return; // No delay within the limit would have saved it.
    const auto bin = static_cast<std::size_t>((overdue.count() - 1) * std::int64_t{bins} / limit.count());
    overdue_[bin] += 1;
    used_ = std::max(used_, bin + 1);
}

Duration DelayLearner::advance(Duration elapsed, Duration limit) noexcept {
    // One more bin of delay pays while the updates that it would save, times the price, outweigh the time watched.
    const double tolerated = std::max(least_evidence, watched_ / price_ns);
    std::size_t needed = used_;
    for (double later = 0; needed > 0; --needed)
        if (later += static_cast<double>(overdue_[needed - 1]); later > tolerated) break;
    if (needed + 1 != chosen_ || needed == 0) chosen_ = needed; // Flicker between two bins would show as wobble.

    const double keep = 1 - std::min(to_seconds(elapsed), longest_frame_seconds) / memory_seconds;
    watched_ = watched_ < 1 ? 0 : watched_ * keep;
    for (std::size_t bin = 0; bin < used_; ++bin)
        overdue_[bin] = overdue_[bin] < forgotten ? 0 : overdue_[bin] * static_cast<float>(keep);
    while (used_ > 0 && overdue_[used_ - 1] == 0) --used_;
    return limit * static_cast<std::int64_t>(chosen_) / std::int64_t{bins};
}

DelayGroups::DelayGroups(const SceneOptions& options) : limit_{options.max_group_delay} {
    const auto fits = [](Duration delay) { return delay >= Duration::zero() && delay <= std::chrono::hours{1}; };
    LEGATO_ASSERT(fits(limit_), "max_group_delay must be from zero to an hour");
    for (std::size_t i = 0; i < groups_.size(); ++i) {
        groups_[i].fixed = options.group_delays[i];
        LEGATO_ASSERT(fits(groups_[i].fixed.value_or(limit_)), "each of group_delays must be from zero to an hour");
    }
    reset();
}

void DelayGroups::advance(const RenderTime& time, GameTime newest) noexcept {
    clock_ = {started_ ? clock_.now : time.time, std::max(clock_.now, time.time)};
    waited_step_ = started_ ? std::max(sub(time.waited, waited_), Duration::zero()) : Duration::zero();
    waited_ = time.waited;
    newest_ = newest;
    const bool first = !std::exchange(started_, true);
    const Duration elapsed = sub(clock_.now, clock_.before);
    for (std::size_t index = 0; index < groups_.size(); ++index) {
        Group& group = groups_[index];
        const auto [extra, spared] = changes_[index];
        const Duration target =
            group.fixed ? *group.fixed : std::max(group.learner.advance(elapsed, limit_) - spared, Duration{}) + extra;
        if (first && !group.fixed) group.delay = extra;
        // What was played while the clock waited is not jumped over again.
        if (time.jumped && group.delay < target)
            group.delay = std::min(target, add(group.delay, elapsed));
        else
            group.delay = slew(group.delay, target, elapsed);
        group.delay -= std::min(group.delay, waited_step_);
        group.step = {group.step.now, sub(clock_.now, group.delay)};
    }
}

GameTime DelayGroups::chase(GameTime time, std::size_t group) const noexcept {
    const Duration elapsed = add(sub(clock_.now, clock_.before), waited_step_);
    const GameTime soonest = std::min(add(time, scale(elapsed, slowest_chase)), std::max(time, clock_.now));
    return std::clamp(groups_[group].step.now, soonest, add(time, scale(elapsed, fastest_chase)));
}

void DelayGroups::reset() noexcept {
    for (Group& group : groups_) group = {{}, group.fixed.value_or(Duration::zero()), group.fixed, {}};
    clock_ = {};
    newest_ = earliest_time;
    started_ = false;
}

} // namespace legato::detail
