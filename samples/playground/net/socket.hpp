#pragma once

#include <legato/core/time.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

struct _ENetHost; // NOLINT(bugprone-reserved-identifier): ENet's own name.

namespace playground {

struct Address {
    std::string host = "127.0.0.1"; ///< A name, or an IPv4 address.
    std::uint16_t port = 0;
};

/// "HOST:PORT".
[[nodiscard]] std::string to_string(const Address& address);
/// The reverse. Throws std::runtime_error with the cause.
[[nodiscard]] Address parse_address(std::string_view text);

/// ENet over UDP, used only to connect and to notice a peer that is gone. Packets may be lost or reordered.
class Socket {
public:
    using Peer = std::size_t;

    struct Event {
        enum class Kind { connected, disconnected, received } kind;
        Peer peer;
        std::vector<std::uint8_t> bytes{};
    };

    /// A server's. Port 0 takes a free one. Both of these throw std::runtime_error with the cause.
    static Socket listen(const Address& address, std::size_t max_peers);
    /// A client's, whose only peer is 0. It tries again for as long as it is not connected.
    static Socket dial(const Address& address);

    /// Sends what is queued, and gives the next thing that has happened, if any.
    std::optional<Event> poll();
    /// Sleeps until a datagram comes, for at most `limit`, rounded up to a millisecond.
    void wait(legato::Duration limit);
    /// Queues a packet, if the peer is connected.
    void send(Peer peer, std::span<const std::uint8_t> bytes);
    [[nodiscard]] std::uint16_t port() const;

private:
    struct Endpoint {
        std::uint32_t ip;
        std::uint16_t port;
    };

    explicit Socket(_ENetHost* host);

    std::unique_ptr<_ENetHost, void (*)(_ENetHost*)> host_;
    std::optional<Endpoint> server_;
};

} // namespace playground
