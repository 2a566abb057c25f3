#include "samples/playground/net/packets.hpp"

#include "samples/playground/net/wire.hpp"

#include <cmath>
#include <numbers>

namespace playground {
namespace {

using playground::carry;

constexpr float turn = 2 * std::numbers::pi_v<float>;

void carry(auto& wire, vec2& vector) {
    carry(wire, vector.x);
    carry(wire, vector.y);
}

void carry(auto& wire, Id& id) { bits_of<std::uint32_t>(wire, id); }

void carry(auto& wire, legato::Sight& sight) {
    for (GameTime* time : {&sight.time, &sight.from, &sight.to}) bits_of<std::int64_t>(wire, *time);
    carry(wire, sight.stamped);
}

template <class Value>
void carry(auto& wire, std::optional<Value>& value) {
    bool present = value.has_value();
    carry(wire, present);
    if (present) carry(wire, value ? *value : value.emplace());
}

void carry(auto& wire, Input& input) {
    wire.number(input.right);
    wire.number(input.down);
    wire.require(std::abs(input.right) <= 1 && std::abs(input.down) <= 1);
    carry(wire, input.aim);
    carry(wire, input.shot);
}

void carry(auto& wire, Entity& entity) {
    Actor& actor = entity.actor;
    carry(wire, entity.id);
    carry(wire, actor.position);
    carry(wire, actor.velocity);
    carry(wire, actor.heading);
    carry(wire, actor.riding);
    bits_of<std::uint8_t>(wire, actor.kind);
    for (std::uint8_t* count : {&actor.teleports, &actor.health, &actor.reload}) wire.number(*count);
    wire.require(actor.kind <= Kind::platform && actor.health <= full_health);
}

void carry(auto& wire, TimedShot& timed) {
    wire.number(timed.id);
    wire.number(timed.tick);
    carry(wire, timed.shot.shooter);
    carry(wire, timed.shot.from);
    carry(wire, timed.shot.to);
    carry(wire, timed.shot.victim);
    carry(wire, timed.shot.fatal);
}

void carry(auto& wire, legato::Pose& pose) {
    constexpr float steps_per_metre = 2048, steps_per_radian = 256 / turn;
    auto x = static_cast<std::int16_t>(std::lround(pose.position.x * steps_per_metre));
    auto y = static_cast<std::int16_t>(std::lround(pose.position.y * steps_per_metre));
    auto heading =
        static_cast<std::uint8_t>(std::lround(2 * std::atan2(pose.rotation.z, pose.rotation.w) * steps_per_radian));
    wire.number(x);
    wire.number(y);
    wire.number(heading);
    pose = flat_pose(vec2{x, y} / steps_per_metre, static_cast<float>(heading) / steps_per_radian);
}

template <class Item>
void carry(auto& wire, std::vector<Item>& items, std::size_t most) {
    auto count = static_cast<std::uint8_t>(items.size());
    wire.number(count);
    if (!wire.require(count <= most)) return;
    items.resize(count);
    for (Item& item : items) carry(wire, item);
}

void carry(auto& wire, InputPacket& packet) {
    carry_tick(wire, packet.first_tick);
    wire.number(packet.shoves);
    carry(wire, packet.inputs, max_packet_inputs);
    wire.require(!packet.inputs.empty());
}

void carry(auto& wire, StatePacket& packet) {
    carry_tick(wire, packet.tick);
    carry(wire, packet.report);
    carry(wire, packet.self);
    carry(wire, packet.entities, max_actors);
    carry(wire, packet.shots, max_packet_shots);
}

void carry(auto& wire, CrowdPacket& packet) {
    carry_tick(wire, packet.tick);
    wire.number(packet.first);
    wire.number(packet.total);
    carry(wire, packet.poses, max_packet_poses);
    wire.require(packet.total <= max_crowd && packet.first + packet.poses.size() <= packet.total);
}

} // namespace

Bytes encode(Packet packet) {
    Writer writer{{static_cast<std::uint8_t>(packet.index())}};
    std::visit([&](auto& body) { carry(writer, body); }, packet);
    return std::move(writer.bytes);
}

std::optional<Packet> decode(std::span<const std::uint8_t> bytes) {
    std::array<Packet, 3> blanks{InputPacket{}, StatePacket{}, CrowdPacket{}};
    if (bytes.empty() || bytes.size() > max_packet_bytes || bytes[0] >= blanks.size()) return std::nullopt;
    Packet& packet = blanks[bytes[0]];
    Reader reader{bytes.subspan(1)};
    std::visit([&](auto& body) { carry(reader, body); }, packet);
    if (!reader.good || !reader.bytes.empty()) return std::nullopt;
    return std::move(packet);
}

legato::Pose flat_pose(vec2 position, float heading) {
    return {{position.x, position.y, 0}, {0, 0, std::sin(heading / 2), std::cos(heading / 2)}};
}

} // namespace playground
