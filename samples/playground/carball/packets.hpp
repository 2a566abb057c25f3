#pragma once

#include "samples/playground/carball/pitch.hpp"

#include <legato/sync/input_report.hpp>

#include <optional>
#include <vector>

namespace playground::carball {

inline constexpr std::size_t max_packet_pads = 32;

/// From a client: the pads that the server may not have yet.
struct Pads {
    std::int64_t first_tick = 0;
    std::vector<Pad> pads{};
};

/// From the server: the world after a tick.
struct Snapshot {
    std::int64_t tick = 0;
    std::uint8_t car = 0; ///< The receiver's.
    legato::InputReport report{};
    Pitch pitch{};
    std::array<Pad, cars> pads{}; ///< As that tick used them.
};

[[nodiscard]] std::vector<std::uint8_t> encode(Pads packet);
[[nodiscard]] std::vector<std::uint8_t> encode(Snapshot packet);
/// These give nothing if the bytes are too few, too many, or hold a value that the game never sends.
[[nodiscard]] std::optional<Pads> decode_pads(std::span<const std::uint8_t> bytes);
[[nodiscard]] std::optional<Snapshot> decode_snapshot(std::span<const std::uint8_t> bytes);

} // namespace playground::carball
