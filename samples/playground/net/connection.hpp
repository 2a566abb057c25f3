#pragma once

#include "samples/playground/net/packets.hpp"
#include "samples/playground/net/socket.hpp"
#include "samples/playground/net/worker.hpp"
#include "sim/link.hpp"

#include <mutex>

namespace playground {

/// A client's socket, with a simulated bad network in each direction on top of the real one.
/// It has a thread of its own, so that a packet's arrival is timed when it happens and not at the next frame.
class Connection {
public:
    enum class Status {
        joining,    ///< The first attempt is under way.
        unanswered, ///< It failed. More follow.
        joined,
        lost, ///< The server stopped or fell silent. Attempts to rejoin follow.
    };
    using Arrival = legato::sim::Channel<Bytes>::Packet;

    struct News {
        Status status = Status::joining;
        int joins = 0;                   ///< Times that it has connected.
        std::vector<Arrival> arrivals{}; ///< All from the latest of them.
    };

    /// Throws std::runtime_error if the address is not known.
    Connection(const Address& server, const legato::sim::LinkOptions& link);

    /// What has arrived by `now`.
    News receive(LocalTime now);
    void send(const Bytes& bytes);

    void set_link(const legato::sim::LinkOptions& link);
    /// Holds back all packets, both ways, for this long.
    void stall(Duration length);

private:
    void pump();

    Socket socket_;
    std::mutex mutex_; ///< Guards the four below.
    legato::sim::Channel<Bytes> up_, down_;
    Status status_ = Status::joining;
    int joins_ = 0;
    Worker thread_;
};

} // namespace playground
