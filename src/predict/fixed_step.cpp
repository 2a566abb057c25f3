#include <legato/predict/fixed_step.hpp>

#include <legato/core/detail/base/saturate.hpp>
#include <legato/core/detail/rules/rule.hpp>

#include <algorithm>

namespace legato {

FixedStep::FixedStep(const FixedStepOptions& options) : options_{options} {
    LEGATO_ASSERT(options.max_frame > Duration::zero() && options.max_frame <= std::chrono::hours{1},
                  "max_frame must be above zero, and at most an hour");
    LEGATO_ASSERT(options.jitter_tolerance >= Duration::zero(), "jitter_tolerance must not be negative");
}

DueTicks FixedStep::advance(Duration elapsed) noexcept {
    const TickRate rate = options_.rate;
    const Duration one_tick = rate.time_of(1).time_since_epoch();
    elapsed = std::max(elapsed, Duration::zero());
    const Duration counted = std::min(elapsed, std::max(options_.max_frame, one_tick));

    const Duration frame = detail::scale(counted, speed_);
    time_ = detail::add(time_, frame);
    const DueTicks due{{detail::tick_after(tick_, 1), count_due(frame)}, elapsed - counted};
    jump(due.count);
    run_ += due.count;
    if (!due.empty()) ticked_ = time_;

    stats_.ticks += static_cast<std::uint64_t>(due.count);
    if (elapsed > counted) ++stats_.stalls;
    stats_.dropped = detail::add(stats_.dropped, due.dropped);
    return due;
}

// Near a boundary either count will do. The one that fits this frame and the time since the last tick keeps the
// rhythm.
std::int64_t FixedStep::count_due(Duration frame) const noexcept {
    const TickRate rate = options_.rate;
    const Duration slack = std::min(options_.jitter_tolerance, rate.interval() / 4);
    const GameTime latest = detail::add(time_, slack);
    const std::int64_t most = std::max<std::int64_t>(rate.tick_at(GameTime{frame + slack}), 1);
    const std::int64_t even = std::min(rate.tick_at(GameTime{detail::sub(latest, ticked_)}), most);
    return std::clamp(even, rate.tick_at(detail::sub(time_, slack)) - run_, rate.tick_at(latest) - run_);
}

Outcome FixedStep::set_speed(double speed) noexcept {
    if (!detail::within(speed, 100) || speed < 0) return Outcome::invalid;
    speed_ = speed;
    return Outcome::replaced;
}

double FixedStep::alpha() const noexcept {
    const TickRate rate = options_.rate;
    const GameTime start = rate.time_of(run_), end = rate.time_of(run_ + 1);
    if (time_ <= start) return 0;
    return time_ < end ? detail::quotient(time_ - start, end - start) : 1;
}

GameTime FixedStep::time() const noexcept {
    const TickRate rate = options_.rate;
    const Duration into_tick = std::max(time_ - rate.time_of(run_), Duration::zero());
    // Ticks differ in length by a nanosecond, so after a jump the remainder may not fit.
    const GameTime last_instant = detail::sub(rate.time_of(detail::add(tick_, 1)), Duration{1});
    return std::min(detail::add(rate.time_of(tick_), into_tick), last_instant);
}

} // namespace legato
