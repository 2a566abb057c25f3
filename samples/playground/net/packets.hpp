#pragma once

// The three packets, and their bytes. None is sent reliably: each repeats whatever may have been lost.

#include "samples/playground/game/rules.hpp"

#include <legato/core/entities.hpp>
#include <legato/sync/input_report.hpp>

#include <span>
#include <variant>
#include <vector>

namespace playground {

/// The caps keep each packet within one datagram.
inline constexpr std::size_t max_packet_bytes = 1300;
inline constexpr std::size_t max_packet_inputs = 32, max_packet_shots = 8, max_packet_poses = 250;

/// From a client, in each frame that runs a tick.
struct InputPacket {
    std::int64_t first_tick = 0;
    std::vector<Input> inputs{}; ///< At least one.
    std::uint32_t shoves = 0;    ///< How many the player has asked for since joining.
};

struct TimedShot {
    legato::EventId id = 0;
    std::int64_t tick = 0;
    Shot shot{};
};

/// From the server: the arena after a tick.
struct StatePacket {
    std::int64_t tick = 0;
    legato::InputReport report{};
    Entity self{};                  ///< The receiver, alive or dead.
    std::vector<Entity> entities{}; ///< All that are alive.
    std::vector<TimedShot> shots{}; ///< The latest few.
};

/// From the server: a run of the crowd after a tick. A pose travels in 5 bytes.
struct CrowdPacket {
    std::int64_t tick = 0;
    std::uint16_t first = 0, total = 0;
    std::vector<legato::Pose> poses{};
};

using Packet = std::variant<InputPacket, StatePacket, CrowdPacket>;
using Bytes = std::vector<std::uint8_t>;

[[nodiscard]] Bytes encode(Packet packet);
/// Nothing if the bytes are too few, too many, or hold a value that the game never sends.
[[nodiscard]] std::optional<Packet> decode(std::span<const std::uint8_t> bytes);

/// A place in the arena as the vector path takes it: at z = 0, turned about z.
[[nodiscard]] legato::Pose flat_pose(vec2 position, float heading);

} // namespace playground
