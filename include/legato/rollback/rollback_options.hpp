#pragma once

#include <legato/core/time.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace legato {

/// Machines in one match, not counting spectators.
inline constexpr std::size_t max_rollback_peers = 8;
/// Players in one match, on any of its machines.
inline constexpr std::size_t max_rollback_players = 32;
/// The greatest input delay, in ticks.
inline constexpr std::int64_t max_input_delay = 60;

/// Settings of a Rollback. All peers must use the same, but for `self`, `input_delay` and `sparse_saving`.
struct RollbackOptions {
    /// The number of players, from 1 to 32. Count those who may join later too.
    std::size_t players = 2;
    /// This machine's peer number, from 0 to 7. It must own a player.
    std::size_t self = 0;
    /// An input acts this many ticks after it is read, from 0 to 60. Each tick of delay makes rollbacks a tick
    /// shorter, and the controls a tick slower.
    std::int64_t input_delay = 0;
    /// How far the world may run past the confirmed tick before it stalls, from 0 to 128. 0 is lockstep.
    std::int64_t window = 8;
    /// The peer at which each player sits. By default each has its own. `{0, 0}` is two players at one machine.
    std::array<std::uint8_t, max_rollback_players> owners{0, 1, 2, 3, 4, 5, 6, 7, 8, 8, 8, 8, 8, 8, 8, 8,
                                                          8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8};
    /// The peers that are not there at the start. See `Rollback::admit`.
    std::array<bool, max_rollback_peers> joins_later{};
    TickRate rate{60};           ///< Ticks in a second.
    std::int64_t first_tick = 1; ///< The first tick that is run. Within 2^60 of zero.
    /// Keep one saved state, a confirmed one, and replay further. For a world that costs more to save than to run.
    bool sparse_saving = false;
    /// Peers compare the checksums of the ticks that are multiples of this. 0 asks for none.
    std::int64_t checksum_interval = 60;
    /// Tests the game for determinism, with no network: every player is local, and each frame replays this many
    /// ticks, up to 128, and compares their checksums. 0 is off.
    std::int64_t sync_test = 0;
    /// New ticks in one frame, from 1 to 256. The rest of a longer frame is dropped.
    std::int64_t max_ticks_per_frame = 8;
    /// Ticks of inputs kept, up to 65,536: how far a spectator may fall behind. It is raised to what the window needs.
    std::size_t capacity = 1024;
};

/// Counters of a Rollback, for a net graph.
struct RollbackStats {
    std::uint64_t ticks = 0;     ///< Ticks that were run for the first time.
    std::uint64_t rollbacks = 0; ///< Frames that loaded a saved state.
    std::uint64_t replayed = 0;  ///< Ticks that they ran again.
    std::uint64_t stalls = 0;    ///< Frames in which a tick had to wait.
    std::uint64_t refused = 0;   ///< Inputs, reports and admissions that cannot be true: `invalid` or `premature`.
    std::uint64_t stale = 0;     ///< Inputs and reports from a peer that is not in the match.
    std::uint64_t conflicts = 0; ///< Inputs that came again with another value. The first stands.
    double ahead = 0;            ///< Ticks by which this peer leads the one furthest behind. Negative if it trails.
    double speed = 1;            ///< How fast ticks come, to close that gap.
};

/// Two checksums of one tick that differ.
struct Desync {
    std::int64_t tick = 0;    ///< The first that was seen to differ.
    std::size_t peer = 0;     ///< The peer whose checksum differs. In a sync test, this machine.
    std::uint64_t ours = 0;   ///< Our checksum. In a sync test, that of the first run.
    std::uint64_t theirs = 0; ///< The peer's. In a sync test, that of the replay.

    friend constexpr bool operator==(const Desync&, const Desync&) = default;
};

} // namespace legato
