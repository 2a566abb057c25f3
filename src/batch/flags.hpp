#pragma once

#include <cstdint>

/// The bits that describe one cell: one slot at one stamp.
namespace legato::detail::batch::flag {

// What the game said. Inference never changes these.
inline constexpr std::uint16_t sent = 1U << 8;       ///< The pose was pushed with this stamp.
inline constexpr std::uint16_t teleport = 1U << 9;   ///< Nothing blends into it.
inline constexpr std::uint16_t refused = 1U << 10;   ///< A bad pose was pushed, so the slot is not absent.
inline constexpr std::uint16_t despawned = 1U << 11; ///< The entity ends here. A pose here is still blended into.

// What follows from the rows before.
inline constexpr std::uint16_t carried = 1U << 12; ///< The pose is from an earlier stamp: neither sent nor unchanged.
inline constexpr std::uint16_t vacant = 1U << 13;  ///< There is no entity.

inline constexpr std::uint16_t teleport_count = 0xFF;
inline constexpr std::uint16_t dead = despawned | vacant;
inline constexpr std::uint16_t blank = carried | vacant;

} // namespace legato::detail::batch::flag
