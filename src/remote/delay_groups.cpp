#include <legato/remote/detail/scene/delay_groups.hpp>

#include <cmath>

namespace legato::detail {
namespace {

/// The delay minimises `delay + price * share of time spent standing still`. So 1% of it is worth 30 ms.
constexpr double price_ns = 3e9;
constexpr double memory_seconds = 5;
/// One overdue update is an accident, not a rate.
constexpr double least_evidence = 1.5;

/// The delay after `elapsed`, on its way to `target`. It rises fast, since entities are standing still until it has.
Duration slew(Duration delay, Duration target, Duration elapsed) {
    const double error = to_seconds(target - delay);
    if (error >= 0) return std::min(target, add(delay, scale(elapsed, std::min(0.4, 0.01 + error * 4))));
    return std::max(target, sub(delay, scale(elapsed, std::min(0.1, 0.005 - error / 2))));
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

    // A freeze is no reason to forget, so a long frame counts as a short one.
    const double keep = 1 - std::min(to_seconds(elapsed), 0.1) / memory_seconds;
    watched_ = watched_ < 1 ? 0 : watched_ * keep;
    for (std::size_t bin = 0; bin < used_; ++bin)
        overdue_[bin] = overdue_[bin] < 0.01F ? 0 : overdue_[bin] * static_cast<float>(keep);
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

void DelayGroups::advance(GameTime time, GameTime newest) noexcept {
    clock_ = {started_ ? clock_.now : time, std::max(clock_.now, time)};
    newest_ = newest;
    started_ = true;
    const Duration elapsed = sub(clock_.now, clock_.before);
    for (Group& group : groups_) {
        if (!group.fixed) group.delay = slew(group.delay, group.learner.advance(elapsed, limit_), elapsed);
        group.step = {group.step.now, sub(clock_.now, group.delay)};
    }
}

GameTime DelayGroups::chase(GameTime time, std::size_t group) const noexcept {
    const Duration elapsed = sub(clock_.now, clock_.before);
    return std::clamp(groups_[group].step.now, add(time, elapsed / 2), add(add(time, elapsed), elapsed / 4));
}

void DelayGroups::reset() noexcept {
    for (Group& group : groups_) group = {{}, group.fixed.value_or(Duration::zero()), group.fixed, {}};
    clock_ = {};
    newest_ = dawn;
    started_ = false;
}

} // namespace legato::detail
