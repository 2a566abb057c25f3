#pragma once

#include <legato/core/time.hpp>

#include <cstddef>
#include <cstdint>

namespace legato {

/// Settings of a Spectator.
struct SpectatorOptions {
    std::size_t players = 2;     ///< As in the match.
    TickRate rate{60};           ///< As in the match.
    std::int64_t first_tick = 1; ///< The tick after the state that it starts from. Within 2^60 of zero.
    /// The jitter buffer: ticks gathered before it starts, and again after it runs dry. Up to a quarter of `capacity`.
    std::int64_t buffer = 6;
    /// Its speed while it is over two buffers behind, from 1 to 16. A replay takes 1, so that it never hurries.
    double catch_up_speed = 2;
    /// Ticks that it can hold before they are run, from 1 to 65,536.
    std::size_t capacity = 1024;
};

/// Counters of a Spectator.
struct SpectatorStats {
    std::uint64_t ticks = 0;   ///< Ticks that were run.
    std::uint64_t stalls = 0;  ///< Frames in which a tick had to wait.
    std::uint64_t refused = 0; ///< Pushes that were `invalid` or `premature`.
};

} // namespace legato
