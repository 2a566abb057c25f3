#pragma once

// Time arithmetic that stops at the ends of the range. Stamps come off the network, so any value can turn up.

#include <legato/core/detail/base/finite.hpp>
#include <legato/core/time.hpp>

#include <cstdint>

namespace legato::detail {

constexpr std::int64_t add(std::int64_t a, std::int64_t b) noexcept {
    const auto sum = static_cast<std::int64_t>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
    if (((a ^ sum) & (b ^ sum)) < 0) [[unlikely]]
        return a < 0 ? INT64_MIN : INT64_MAX;
    return sum;
}

constexpr std::int64_t sub(std::int64_t a, std::int64_t b) noexcept {
#if defined(__GNUC__) // Every read subtracts twice, and this is one instruction.
    std::int64_t gap = 0;
    const bool overflowed = __builtin_sub_overflow(a, b, &gap);
#else
    const auto gap = static_cast<std::int64_t>(static_cast<std::uint64_t>(a) - static_cast<std::uint64_t>(b));
    const bool overflowed = ((a ^ b) & (a ^ gap)) < 0;
#endif
    if (overflowed) [[unlikely]]
        return a < 0 ? INT64_MIN : INT64_MAX;
    return gap;
}

constexpr Duration add(Duration a, Duration b) noexcept { return Duration{add(a.count(), b.count())}; }
constexpr Duration sub(Duration a, Duration b) noexcept { return Duration{sub(a.count(), b.count())}; }

template <class Clock>
using Instant = std::chrono::time_point<Clock, Duration>;

template <class Clock>
constexpr Instant<Clock> add(Instant<Clock> time, Duration step) noexcept {
    return Instant<Clock>{add(time.time_since_epoch(), step)};
}

template <class Clock>
constexpr Instant<Clock> sub(Instant<Clock> time, Duration step) noexcept {
    return Instant<Clock>{sub(time.time_since_epoch(), step)};
}

template <class Clock>
constexpr Duration sub(Instant<Clock> a, Instant<Clock> b) noexcept {
    return sub(a.time_since_epoch(), b.time_since_epoch());
}

/// The nearest whole number. NaN gives zero.
constexpr std::int64_t round_to_int(double value) noexcept {
    constexpr double limit = 9223372036854775808.0;
    if (is_nan(value)) return 0;
    if (value >= limit) return INT64_MAX;
    if (value <= -limit) return INT64_MIN;
    const auto whole = static_cast<std::int64_t>(value);
    const double rest = value - static_cast<double>(whole);
    return whole + (rest >= 0.5 ? 1 : 0) - (rest <= -0.5 ? 1 : 0);
}

constexpr Duration scale(Duration duration, double factor) noexcept {
    return Duration{round_to_int(static_cast<double>(duration.count()) * factor)};
}

/// `part / whole` in one division, so that a half is exactly 0.5 even under -ffast-math.
constexpr double quotient(Duration part, Duration whole) noexcept {
    return static_cast<double>(part.count()) / static_cast<double>(whole.count());
}

// Spelled without min() and max(), which <windows.h> defines as macros.
inline constexpr GameTime earliest_time{Duration{INT64_MIN}};
inline constexpr GameTime never{Duration{INT64_MAX}};

} // namespace legato::detail
