#pragma once

#include "samples/playground/game/rules.hpp"
#include "samples/playground/net/socket.hpp"
#include "samples/playground/net/worker.hpp"

#include <atomic>
#include <mutex>

namespace playground {

/// Snapshots a second. Each divides the tick rate.
inline constexpr std::array send_rates{5, 10, 20, 30, 60};

struct HostOptions {
    Address address{};
    int crowd = 600;
    int send_rate = 20;
};

/// A Server behind a socket, on a thread of its own. It says who joins and leaves.
class Host {
public:
    /// Throws std::runtime_error if it cannot listen.
    explicit Host(const HostOptions& options);

    std::atomic<int> crowd, send_rate; ///< These may be changed while it runs.

    [[nodiscard]] const Address& address() const { return address_; }
    /// Where everything really is, as of the last tick.
    [[nodiscard]] std::vector<Entity> truth() const;
    /// Packets that were short, oversized or meaningless.
    [[nodiscard]] std::uint64_t dropped() const { return dropped_; }

private:
    class Loop;

    Socket socket_;
    Address address_;
    std::atomic<std::uint64_t> dropped_ = 0;
    mutable std::mutex truth_mutex_;
    std::vector<Entity> truth_;
    Worker thread_;
};

} // namespace playground
