#include "samples/playground/duel/packet.hpp"

#include "samples/playground/net/wire.hpp"

namespace playground::duel {
namespace {

void carry_packet(auto& wire, Packet& packet) {
    auto count = static_cast<std::uint8_t>(packet.pads.size());
    wire.number(packet.first_tick);
    wire.number(count);
    packet.pads.resize(count);
    for (Pad& pad : packet.pads) wire.number(pad);

    legato::RollbackReport& report = packet.report;
    wire.number(report.tick);
    bits_of<std::uint32_t>(wire, report.lead);
    for (legato::PeerState& peer : std::span{report.peers}.first(2)) {
        bits_of<std::uint8_t>(wire, peer.status);
        wire.number(peer.joins);
        wire.number(peer.first_tick);
        wire.number(peer.last_tick);
    }
    wire.number(report.checksum_count);
    if (!wire.require(report.checksum_count <= report.checksums.size())) return;
    for (auto& [tick, sum] : std::span{report.checksums}.first(report.checksum_count)) {
        wire.number(tick);
        wire.number(sum);
    }
}

} // namespace

std::vector<std::uint8_t> encode(Packet packet) {
    Writer writer;
    carry_packet(writer, packet);
    return std::move(writer.bytes);
}

std::optional<Packet> decode(std::span<const std::uint8_t> bytes) {
    Packet packet;
    Reader reader{bytes};
    carry_packet(reader, packet);
    if (!reader.good || !reader.bytes.empty()) return std::nullopt;
    return packet;
}

} // namespace playground::duel
