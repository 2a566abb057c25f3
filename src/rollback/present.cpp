#include <legato/rollback/detail/present.hpp>

#include <legato/core/detail/base/finite.hpp>
#include <legato/core/detail/base/saturate.hpp>
#include <legato/core/easing.hpp>

#include <algorithm>

namespace legato::detail {
namespace {

/// The greatest speed that a TickPacer follows.
constexpr double fastest_present = 16;

} // namespace

Present::Present(TickRate rate, double slew) : rate_{rate}, slew_{slew} {
    LEGATO_ASSERT(is_number(slew) && slew > 0 && slew <= 1, "slew must be above 0 and at most 1");
}

void Present::advance(std::int64_t head, Duration elapsed, double alpha) noexcept {
    elapsed_ = std::max(elapsed, Duration::zero());
    before_ = now_;
    const GameTime start = time_of(head - 1);
    const double share = is_nan(alpha) ? 0 : unit(alpha);
    now_ = {add(start, scale(sub(time_of(head), start), share)), head, share};

    // Pacing stretches time a little, a spectator catches up by a tick a frame, and a server may run fast for long.
    // More than that is a jump.
    const Duration moved = sub(now_.time, before_.time);
    const Duration most = scale(add(scale(elapsed_, speed_), rate_.interval()), 1.25);
    if (moved < Duration::zero() || moved > most) before_ = at(sub(now_.time, elapsed_));
    if (elapsed_ <= Duration::zero()) return;
    speed_ = std::clamp(to_seconds(moved) / to_seconds(elapsed_), 1.0, std::min(2 * speed_, fastest_present));
}

Moment Present::at(GameTime time) const noexcept {
    if (time >= now_.time) return now_;
    const std::int64_t tick = std::clamp(add(rate_.tick_at(sub(time, Duration{1})), 1), INT64_MIN / 4, now_.tick);
    const GameTime start = time_of(tick - 1), end = time_of(tick);
    return {time, tick, end > start ? unit(quotient(sub(time, start), sub(end, start))) : 1};
}

GameTime Present::hurry(GameTime time) const noexcept {
    const Duration flowed = std::max(elapsed_, sub(now_.time, before_.time));
    return std::min(add(time, scale(flowed, 1 + slew_)), now_.time);
}

GameTime Present::linger(GameTime time) const noexcept {
    return std::min(add(time, scale(sub(now_.time, before_.time), 1 - slew_)), now_.time);
}

} // namespace legato::detail
