#pragma once

#include "sim/random.hpp"

#include <legato/core/time.hpp>

#include <array>
#include <cstdint>

namespace legato::test {

using namespace std::chrono_literals;

inline constexpr TickRate rate{50};

inline double to_ms(Duration duration) { return to_seconds(duration) * 1000; }

/// Mostly a step of up to `step` on from `value`, and now and then a step back, any number at all, or an extreme.
inline std::int64_t wander(sim::Random& random, std::int64_t value, std::int64_t step) {
    constexpr std::array<std::int64_t, 6> extremes{INT64_MIN, INT64_MIN + 1, -1, 0, INT64_MAX - 1, INT64_MAX};
    if (random.chance(0.01)) return extremes[static_cast<std::size_t>(random.next() % extremes.size())];
    if (random.chance(0.01)) return static_cast<std::int64_t>(random.next()) >> (random.next() % 64);
    const std::uint64_t length = random.next() % static_cast<std::uint64_t>(step + 1);
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(value) + (random.chance(0.05) ? 0 - length : length));
}

inline Duration wander(sim::Random& random, Duration value, Duration step) {
    return Duration{wander(random, value.count(), step.count())};
}

template <class Clock>
auto wander(sim::Random& random, std::chrono::time_point<Clock, Duration> value, Duration step) {
    return decltype(value){wander(random, value.time_since_epoch(), step)};
}

} // namespace legato::test
