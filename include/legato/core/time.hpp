#pragma once

#include <legato/core/assert.hpp>

#include <chrono>
#include <concepts>
#include <cstdint>
#include <type_traits>

namespace legato {

/// A length of time, in whole nanoseconds.
using Duration = std::chrono::nanoseconds;

/// An instant on this machine. `std::chrono::steady_clock::now()` is one. Any other steady counter will do, as
/// `LocalTime{Duration{nanoseconds}}`: only differences matter.
using LocalTime = std::chrono::time_point<std::chrono::steady_clock, Duration>;

/// Tags GameTime. It has no `now()`: only the game knows.
struct Timeline {
    using duration = Duration; ///< As `std::chrono::time_point` asks of a clock.
};

/// An instant on the timeline that is drawn: server time, song time or replay time. It may be negative.
using GameTime = std::chrono::time_point<Timeline, Duration>;

/// A duration in seconds.
[[nodiscard]] constexpr double to_seconds(Duration duration) noexcept {
    return static_cast<double>(duration.count()) / 1e9;
}

/// The duration nearest to `seconds`. NaN gives zero, and what does not fit gives the longest that does.
[[nodiscard]] Duration from_seconds(double seconds) noexcept;

/// Converts between tick numbers and time. Each result is computed afresh in integers, so nothing drifts.
class TickRate {
public:
    /// `ticks` in every `seconds`: `TickRate{60}`, or `TickRate{60000, 1001}`. Each is from 1 to 1,000,000.
    constexpr explicit TickRate(std::int32_t ticks, std::int32_t seconds = 1) : ticks_{ticks}, seconds_{seconds} {
        LEGATO_ASSERT(ticks >= 1 && ticks <= 1'000'000 && seconds >= 1 && seconds <= 1'000'000,
                      "TickRate takes ticks and seconds from 1 to 1,000,000");
    }
    /// A fraction would be cut off silently. Write 62.5 Hz as `TickRate{125, 2}`.
    template <std::floating_point F>
    explicit TickRate(F) = delete;

    /// When `tick` begins, rounded up to a nanosecond. Tick 0 begins at time zero. Saturates.
    [[nodiscard]] GameTime time_of(std::int64_t tick) const noexcept;
    /// The last tick that has begun at `time`, so `tick_at(time_of(n)) == n`.
    [[nodiscard]] std::int64_t tick_at(GameTime time) const noexcept;
    /// The length of one tick, to the nearest nanosecond. Adding these up drifts; `time_of` does not.
    [[nodiscard]] constexpr Duration interval() const noexcept {
        return Duration{(std::int64_t{seconds_} * 1'000'000'000 + ticks_ / 2) / ticks_};
    }

    friend constexpr bool operator==(TickRate, TickRate) = default;

private:
    std::int32_t ticks_, seconds_;
};

/// Widens a wrapping 8-, 16- or 32-bit counter to the value nearest to `newest`.
/// Pass the newest value of the whole link, not of one entity, which may have been quiet for over half a wrap.
template <std::unsigned_integral Wire>
    requires(sizeof(Wire) <= 4)
[[nodiscard]] constexpr std::int64_t unwrap(Wire wire, std::int64_t newest) noexcept {
    const auto step = static_cast<std::make_signed_t<Wire>>(static_cast<Wire>(wire - static_cast<Wire>(newest)));
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(newest) + static_cast<std::uint64_t>(step));
}

} // namespace legato
