#pragma once

// A synthetic world in which everything happens at once, as the packets that reach a client over a bad link.

#include "tests/store/packet.hpp"

#include <cstdint>

namespace legato::test::store {

inline constexpr Duration tick_length = std::chrono::milliseconds{50};

struct Arrival {
    GameTime when{}; ///< On the server's timeline.
    Packet packet;
};

/// Entities move, rest, teleport, die and come back, and ride one another in chains that are too long and in a cycle.
/// Snapshots are full, partial or deltas. Packets are lost, late and repeated. Sorted by arrival.
std::vector<Arrival> make_traffic(std::uint64_t seed, int ticks);

} // namespace legato::test::store
