#pragma once

#include <legato/core/detail/base/platform.hpp>

#include <cstddef>
#include <cstdint>

namespace legato::detail {

/// Ticks further from zero are refused, so that sums and differences of the others cannot overflow.
[[nodiscard]] constexpr bool plausible_tick(std::int64_t tick) noexcept {
    return tick > -(std::int64_t{1} << 60) && tick < std::int64_t{1} << 60;
}

/// The place of a tick in a ring.
[[nodiscard]] constexpr std::size_t ring_index(std::int64_t tick, std::size_t size) noexcept {
    const auto count = static_cast<std::int64_t>(size);
    const std::int64_t rest = tick % count;
    return static_cast<std::size_t>(rest < 0 ? rest + count : rest);
}

} // namespace legato::detail
