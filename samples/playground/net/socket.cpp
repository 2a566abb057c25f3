#include "samples/playground/net/socket.hpp"

#include <enet/enet.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>

namespace playground {
namespace {

/// Sent on connecting, to keep out other programs that use ENet. Change it when a packet changes.
constexpr enet_uint32 protocol = 0x4c'47'54'01;
/// ENet would otherwise reassemble and hold 32 MiB for any peer that asks.
constexpr std::size_t max_held_bytes = std::size_t{256} << 10U;

ENetAddress resolve(const Address& address) {
    static const bool ready = enet_initialize() == 0;
    if (!ready) throw std::runtime_error{"ENet could not start"};
    ENetAddress resolved{.host = 0, .port = address.port};
    if (enet_address_set_host(&resolved, address.host.c_str()) != 0)
        throw std::runtime_error{fmt::format("no IPv4 address is known for \"{}\"", address.host)};
    return resolved;
}

void tune(ENetPeer* peer) {
    enet_peer_timeout(peer, 0, 2000, 3000);
    // Left alone, ENet drops unreliable packets by itself whenever the round trip grows.
    enet_peer_throttle_configure(peer, ENET_PEER_PACKET_THROTTLE_INTERVAL, ENET_PEER_PACKET_THROTTLE_SCALE, 0);
}

void hang_up(ENetHost* host) {
    for (ENetPeer& peer : std::span{host->peers, host->peerCount}) enet_peer_disconnect_now(&peer, 0);
    enet_host_destroy(host);
}

} // namespace

std::string to_string(const Address& address) { return fmt::format("{}:{}", address.host, address.port); }

Address parse_address(std::string_view text) {
    const std::size_t colon = text.find(':');
    if (colon != 0 && colon != std::string_view::npos) {
        Address address{std::string{text.substr(0, colon)}};
        const char* last = text.data() + text.size();
        const auto [end, error] = std::from_chars(text.data() + colon + 1, last, address.port);
        if (error == std::errc{} && end == last && address.port != 0) return address;
    }
    throw std::runtime_error{fmt::format("\"{}\" is not HOST:PORT, with a port from 1 to 65535", text)};
}

Socket::Socket(ENetHost* host) : host_{host, hang_up} {
    host->maximumPacketSize = host->maximumWaitingData = max_held_bytes;
}

Socket Socket::listen(const Address& address, std::size_t max_peers) {
    const ENetAddress resolved = resolve(address);
    if (ENetHost* host = enet_host_create(&resolved, max_peers, 1, 0, 0)) return Socket{host};
    throw std::runtime_error{fmt::format(
        "cannot listen on {}: the port is taken or reserved, or the address is not this machine's. --port 0 takes a "
        "free port",
        to_string(address))};
}

Socket Socket::dial(const Address& address) {
    const ENetAddress server = resolve(address);
    // A client of a server on this machine opens no port to the outside.
    const ENetAddress own{.host = server.host, .port = 0};
    const bool loopback = ENET_NET_TO_HOST_32(server.host) >> 24U == 127;
    ENetHost* host = enet_host_create(loopback ? &own : nullptr, 1, 1, 0, 0);
    if (host == nullptr) throw std::runtime_error{"cannot open a UDP socket"};
    Socket socket{host};
    socket.server_ = {server.host, server.port};
    return socket;
}

std::optional<Socket::Event> Socket::poll() {
    if (server_ && host_->peers->state == ENET_PEER_STATE_DISCONNECTED) {
        const ENetAddress server{server_->ip, server_->port};
        if (ENetPeer* peer = enet_host_connect(host_.get(), &server, 1, protocol)) enet_peer_timeout(peer, 0, 0, 3000);
    }

    ENetEvent event;
    if (enet_host_service(host_.get(), &event, 0) <= 0) return std::nullopt;
    const auto peer = static_cast<Peer>(event.peer - host_->peers);
    if (event.type == ENET_EVENT_TYPE_DISCONNECT) return Event{Event::Kind::disconnected, peer};
    if (event.type == ENET_EVENT_TYPE_RECEIVE) {
        const std::unique_ptr<ENetPacket, void (*)(ENetPacket*)> packet{event.packet, enet_packet_destroy};
        return Event{Event::Kind::received, peer, {packet->data, packet->data + packet->dataLength}};
    }
    if (!server_ && event.data != protocol) {
        enet_peer_disconnect_now(event.peer, 0);
        return std::nullopt;
    }
    tune(event.peer);
    return Event{Event::Kind::connected, peer};
}

void Socket::wait(legato::Duration limit) {
    enet_host_flush(host_.get());
    enet_uint32 condition = ENET_SOCKET_WAIT_RECEIVE;
    const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(std::max(limit, legato::Duration{}));
    enet_socket_wait(host_->socket, &condition, static_cast<enet_uint32>(milliseconds.count()));
}

void Socket::send(Peer peer, std::span<const std::uint8_t> bytes) {
    ENetPacket* packet = enet_packet_create(bytes.data(), bytes.size(), ENET_PACKET_FLAG_UNSEQUENCED);
    if (packet != nullptr && enet_peer_send(host_->peers + peer, 0, packet) != 0) enet_packet_destroy(packet);
}

std::uint16_t Socket::port() const { return host_->address.port; }

} // namespace playground
