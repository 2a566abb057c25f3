#include "samples/playground/carball/packets.hpp"

#include "samples/playground/net/wire.hpp"

namespace playground::carball {
namespace {

/// The first byte, which keeps out the packets of the playground's other games.
constexpr std::uint8_t game_mark = 0xCB;

void carry_pad(auto& wire, Pad& pad) {
    wire.number(pad.throttle);
    wire.number(pad.steer);
    wire.require(std::abs(pad.throttle) <= 1 && std::abs(pad.steer) <= 1);
    carry(wire, pad.boost);
}

void carry_packet(auto& wire, Pads& packet) {
    carry_tick(wire, packet.first_tick);
    auto count = static_cast<std::uint8_t>(packet.pads.size());
    wire.number(count);
    if (!wire.require(count <= max_packet_pads)) return;
    packet.pads.resize(count);
    for (Pad& pad : packet.pads) carry_pad(wire, pad);
}

void carry_packet(auto& wire, Snapshot& packet) {
    carry_tick(wire, packet.tick);
    wire.number(packet.car);
    wire.require(packet.car < cars);
    carry(wire, packet.report);
    for (Body& body : packet.pitch.bodies) {
        for (float* number :
             {&body.position.x, &body.position.y, &body.velocity.x, &body.velocity.y, &body.angle, &body.spin})
            carry(wire, *number);
        wire.number(body.resets);
    }
    for (std::uint8_t& goals : packet.pitch.score) wire.number(goals);
    for (Pad& pad : packet.pads) carry_pad(wire, pad);
}

std::vector<std::uint8_t> write_packet(auto& packet) {
    Writer writer{{game_mark}};
    carry_packet(writer, packet);
    return std::move(writer.bytes);
}

template <class Packet>
std::optional<Packet> read_packet(std::span<const std::uint8_t> bytes) {
    if (bytes.empty() || bytes[0] != game_mark) return std::nullopt;
    Reader reader{bytes.subspan(1)};
    Packet packet;
    carry_packet(reader, packet);
    return reader.good && reader.bytes.empty() ? std::optional{std::move(packet)} : std::nullopt;
}

} // namespace

std::vector<std::uint8_t> encode(Pads packet) { return write_packet(packet); }
std::vector<std::uint8_t> encode(Snapshot packet) { return write_packet(packet); }
std::optional<Pads> decode_pads(std::span<const std::uint8_t> bytes) { return read_packet<Pads>(bytes); }
std::optional<Snapshot> decode_snapshot(std::span<const std::uint8_t> bytes) { return read_packet<Snapshot>(bytes); }

} // namespace playground::carball
