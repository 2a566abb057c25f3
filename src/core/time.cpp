#include <legato/core/time.hpp>

#include <legato/core/detail/base/saturate.hpp>

namespace legato {
namespace {

constexpr std::int64_t giga = 1'000'000'000;

struct Division {
    std::int64_t quotient, remainder;
};

/// Rounds down, so the remainder is never negative.
constexpr Division divide(std::int64_t value, std::int64_t divisor) noexcept {
    const Division toward_zero{value / divisor, value % divisor};
    if (toward_zero.remainder >= 0) return toward_zero;
    return {toward_zero.quotient - 1, toward_zero.remainder + divisor};
}

} // namespace

Duration from_seconds(double seconds) noexcept {
    return Duration{detail::is_nan(seconds) ? 0 : detail::round_to_int(seconds * 1e9)};
}

// A period is `ticks_` ticks, and a whole number of seconds. Splitting on it keeps every product within 64 bits.
GameTime TickRate::time_of(std::int64_t tick) const noexcept {
    const std::int64_t period = seconds_ * giga;
    const auto [periods, ticks] = divide(tick, ticks_);
    if (periods > INT64_MAX / period) return detail::never;
    if (periods < INT64_MIN / period) return detail::earliest_time;
    const auto [seconds, rest] = divide(ticks * seconds_, ticks_);
    return GameTime{Duration{detail::add(periods * period, seconds * giga + (rest * giga + ticks_ - 1) / ticks_)}};
}

std::int64_t TickRate::tick_at(GameTime time) const noexcept {
    const auto [seconds, nanoseconds] = divide(time.time_since_epoch().count(), giga);
    return divide(seconds * ticks_ + nanoseconds * ticks_ / giga, seconds_).quotient;
}

} // namespace legato
