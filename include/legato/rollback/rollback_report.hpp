#pragma once

// What peers tell each other besides inputs. The game puts these on the wire in its own format.

#include <legato/rollback/plan.hpp>
#include <legato/rollback/rollback_options.hpp>

namespace legato {

/// Whether a peer is in the match.
enum class PeerStatus : std::uint8_t {
    playing, ///< It is playing, or has been admitted and is about to.
    leaving, ///< It is gone, and the others are agreeing on its last tick.
    absent,  ///< It has left, or has never joined.
};

/// The enumerator's name.
[[nodiscard]] constexpr const char* to_string(PeerStatus status) noexcept {
    switch (status) {
    case PeerStatus::playing: return "playing";
    case PeerStatus::leaving: return "leaving";
    case PeerStatus::absent: return "absent";
    }
    return "unknown";
}

/// What one machine knows of a peer.
struct PeerState {
    PeerStatus status = PeerStatus::absent; ///< Whether it is in the match.
    std::uint32_t joins = 0;                ///< How often it has entered. If 0, the rest need not be sent.
    std::int64_t first_tick = 0;            ///< When it last entered.
    std::int64_t last_tick = 0; ///< Its inputs up to here have arrived. If it is absent, this was its last tick.

    friend constexpr bool operator==(const PeerState&, const PeerState&) = default;
};

/// The game's checksum of the world after a tick.
struct TickChecksum {
    std::int64_t tick = 0; ///< A confirmed tick.
    std::uint64_t sum = 0; ///< As the game gave it.

    friend constexpr bool operator==(const TickChecksum&, const TickChecksum&) = default;
};

/// What a peer sends in every packet, besides inputs. Reports may be lost, repeated or reordered.
struct RollbackReport {
    std::int64_t tick = 0; ///< The sender's newest tick.
    float lead = 0;        ///< Its mean lead in ticks over the receiver's newest input. Send it to 1/100 tick.
    std::array<PeerState, max_rollback_peers> peers{}; ///< Acknowledgements, leavers and joiners.
    std::array<TickChecksum, 4> checksums{};           ///< The newest first. Sending fewer is fine.
    std::uint8_t checksum_count = 0;                   ///< How many of those are set.

    friend constexpr bool operator==(const RollbackReport&, const RollbackReport&) = default;
};

/// Where the game has a world that will never be rolled back.
struct ConfirmedState {
    std::int64_t tick = 0;             ///< The last that was run in it.
    std::optional<std::size_t> slot{}; ///< Nothing if it is the running world itself.
};

/// Lets a peer into a match that has begun. Send it with the world that `state` names.
struct Admission {
    ConfirmedState state{};                            ///< The joiner needs only its tick.
    std::array<PeerState, max_rollback_peers> peers{}; ///< The joiner's `first_tick` is when its players enter.
};

/// Every player's final inputs for a run of ticks: all that a spectator or a replay needs.
template <class Input>
struct ConfirmedInputs {
    std::int64_t first_tick = 0;           ///< The tick of the first inputs.
    std::span<const Input> inputs{};       ///< Tick by tick, and in each tick one for each player.
    std::span<const InputStatus> status{}; ///< Of each input: `known` or `absent`.
};

} // namespace legato
