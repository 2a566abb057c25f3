#pragma once

#include "samples/playground/client.hpp"
#include "samples/playground/net/connection.hpp"

#include <deque>
#include <filesystem>

namespace playground {

/// The time that one frame spent in the Client, which is nearly all in legato. Decoding and drawing are not in it.
struct FrameCost {
    Duration receive{}, advance{};
};

/// A Client on a Connection. It says when it joins and when the server is gone.
class Session {
public:
    struct Received {
        LocalTime arrival;
        StatePacket packet;
    };

    Session(const Address& server, const legato::sim::LinkOptions& link);

    Connection connection;
    /// Never null. It is made anew at each join.
    std::unique_ptr<Client> client = std::make_unique<Client>();

    /// Once a frame. True if the client is a new one.
    bool advance(LocalTime now, const Controls& controls);
    void ask_for_shove() { ++shoves_; }

    [[nodiscard]] bool joined() const { return status_ == Connection::Status::joined; }
    [[nodiscard]] int joins() const { return joins_; }
    /// The state of the connection, for people.
    [[nodiscard]] std::string status() const;
    /// The snapshots that the client took in the last frame.
    [[nodiscard]] std::span<const Received> received() const { return received_; }
    [[nodiscard]] FrameCost cost() const { return cost_; }

    /// Writes when each snapshot of this join arrived, as `legato lab` reads it, to a new file in `folder`.
    /// Throws std::runtime_error with the cause, and then leaves no file.
    [[nodiscard]] std::filesystem::path save_arrivals(const std::filesystem::path& folder) const;
    /// For a change of send rate, which `lab` would take for loss.
    void forget_arrivals() { arrivals_.clear(); }

private:
    void receive(std::span<const Connection::Arrival> arrivals);

    Address server_;
    Connection::Status status_ = Connection::Status::joining;
    int joins_ = 0;
    std::uint32_t shoves_ = 0;
    std::vector<Received> received_;
    std::deque<std::pair<GameTime, LocalTime>> arrivals_; ///< Of the last hour.
    FrameCost cost_;
};

} // namespace playground
