#pragma once

#include <legato/core/detail/base/ticks.hpp>

#include <cstdint>

namespace legato {

/// The numbers of the ticks that one frame must run, for a range `for`. A short frame may have none.
struct TickRange {
    std::int64_t first = 0;
    std::int64_t count = 0;

    struct Iterator {
        std::int64_t tick = 0;

        constexpr std::int64_t operator*() const noexcept { return tick; }
        constexpr Iterator& operator++() noexcept { return *this = {detail::tick_after(tick, 1)}; }
        friend constexpr bool operator==(Iterator, Iterator) = default;
    };

    [[nodiscard]] constexpr Iterator begin() const noexcept { return {first}; }
    [[nodiscard]] constexpr Iterator end() const noexcept { return {detail::tick_after(first, empty() ? 0 : count)}; }
    [[nodiscard]] constexpr bool empty() const noexcept { return count <= 0; }
    /// The newest tick. If there is none, the one before `first`: the newest of an earlier frame.
    [[nodiscard]] constexpr std::int64_t last() const noexcept { return detail::tick_after(*end(), -1); }

    friend constexpr bool operator==(TickRange, TickRange) = default;
};

} // namespace legato
