#pragma once

#include <legato/core/detail/base/ticks.hpp>

#include <cstdint>

namespace legato {

/// The numbers of the ticks that one frame must run, for a range `for`. A short frame may have none.
struct TickRange {
    std::int64_t first = 0; ///< The number of the first tick.
    std::int64_t count = 0; ///< How many there are. It may be zero.

    /// Walks the ticks, for a range-based `for`.
    struct Iterator {
        std::int64_t tick = 0; ///< Where it stands.

        /// The number of the tick.
        constexpr std::int64_t operator*() const noexcept { return tick; }
        /// Moves to the next.
        constexpr Iterator& operator++() noexcept { return *this = {detail::tick_after(tick, 1)}; }
        friend constexpr bool operator==(Iterator, Iterator) = default;
    };

    /// At the first tick.
    [[nodiscard]] constexpr Iterator begin() const noexcept { return {first}; }
    /// Past the last tick.
    [[nodiscard]] constexpr Iterator end() const noexcept { return {detail::tick_after(first, empty() ? 0 : count)}; }
    /// Whether there is no tick to run.
    [[nodiscard]] constexpr bool empty() const noexcept { return count <= 0; }
    /// The newest tick. If there is none, the one before `first`: the newest of an earlier frame.
    [[nodiscard]] constexpr std::int64_t last() const noexcept { return detail::tick_after(*end(), -1); }

    friend constexpr bool operator==(TickRange, TickRange) = default;
};

} // namespace legato
