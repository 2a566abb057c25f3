#pragma once

#include "samples/playground/duel/rules.hpp"

#include <legato/rollback/rollback_report.hpp>

namespace playground::duel {

inline constexpr std::size_t max_packet_pads = 255;

/// What each peer sends in every frame.
struct Packet {
    std::int64_t first_tick = 0;
    std::vector<Pad> pads{};
    legato::RollbackReport report{};
};

[[nodiscard]] std::vector<std::uint8_t> encode(Packet packet);
/// Nothing if the length is wrong. The match itself refuses values that cannot be true.
[[nodiscard]] std::optional<Packet> decode(std::span<const std::uint8_t> bytes);

} // namespace playground::duel
