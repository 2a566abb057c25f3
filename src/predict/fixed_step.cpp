#include <legato/predict/fixed_step.hpp>

#include <legato/core/detail/base/saturate.hpp>
#include <legato/core/detail/rules/rule.hpp>

#include <algorithm>

namespace legato {

FixedStep::FixedStep(const FixedStepOptions& options) : options_{options} {
    LEGATO_ASSERT(options.max_frame > Duration::zero() && options.max_frame <= std::chrono::hours{1},
                  "max_frame must be above zero, and at most an hour");
}

DueTicks FixedStep::advance(Duration elapsed) noexcept {
    const TickRate rate = options_.rate;
    const Duration one_tick = rate.time_of(1).time_since_epoch();
    elapsed = std::max(elapsed, Duration::zero());
    const Duration counted = std::min(elapsed, std::max(options_.max_frame, one_tick));

    const std::int64_t before = rate.tick_at(time_);
    time_ = detail::add(time_, detail::scale(counted, speed_));
    const DueTicks due{{detail::tick_after(tick_, 1), rate.tick_at(time_) - before}, elapsed - counted};
    jump(due.count);

    stats_.ticks += static_cast<std::uint64_t>(due.count);
    if (elapsed > counted) ++stats_.stalls;
    stats_.dropped = detail::add(stats_.dropped, due.dropped);
    return due;
}

Outcome FixedStep::set_speed(double speed) noexcept {
    if (!detail::within(speed, 100) || speed < 0) return Outcome::invalid;
    speed_ = speed;
    return Outcome::replaced;
}

double FixedStep::alpha() const noexcept {
    const TickRate rate = options_.rate;
    const std::int64_t tick = rate.tick_at(time_);
    const GameTime start = rate.time_of(tick);
    return time_ > start ? to_seconds(time_ - start) / to_seconds(rate.time_of(tick + 1) - start) : 0;
}

GameTime FixedStep::time() const noexcept {
    const TickRate rate = options_.rate;
    const Duration into_tick = time_ - rate.time_of(rate.tick_at(time_));
    // Ticks differ in length by a nanosecond, so after a jump the remainder may not fit.
    const GameTime last_instant = detail::sub(rate.time_of(detail::add(tick_, 1)), Duration{1});
    return std::min(detail::add(rate.time_of(tick_), into_tick), last_instant);
}

} // namespace legato
