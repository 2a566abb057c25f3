#pragma once

// Tick numbers wrap at the ends of their range, so any pair of them can be compared without overflow.

#include <legato/core/detail/base/platform.hpp>

#include <cstdint>

namespace legato::detail {

constexpr std::int64_t tick_after(std::int64_t tick, std::int64_t count) noexcept {
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(tick) + static_cast<std::uint64_t>(count));
}

/// Negative if `to` is the earlier one.
constexpr std::int64_t ticks_between(std::int64_t from, std::int64_t to) noexcept {
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(to) - static_cast<std::uint64_t>(from));
}

} // namespace legato::detail
