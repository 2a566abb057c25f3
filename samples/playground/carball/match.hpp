#pragma once

// The game over UDP.

#include "samples/playground/carball/client.hpp"
#include "samples/playground/games.hpp"
#include "samples/playground/net/connection.hpp"

namespace playground::carball {

/// A client on a bad network and, unless it joins another process, its server on a thread.
class Match {
public:
    /// Throws std::runtime_error if it cannot listen, or the address is not known.
    explicit Match(const GameSetup& setup);

    /// Reads the packets, plays one frame and sends.
    void frame(LocalTime now, Pad pad);
    /// The same, with a bot at the wheel.
    void frame(LocalTime now);

    [[nodiscard]] Client& client() { return *client_; }
    [[nodiscard]] Connection& connection() { return connection_; }
    [[nodiscard]] const Address& address() const { return address_; }
    [[nodiscard]] const Work& work() const { return work_; }
    [[nodiscard]] std::string status() const;

private:
    Address start_server(const GameSetup& setup);

    Worker server_;
    Address address_;
    Connection connection_;
    Connection::Status status_ = Connection::Status::joining;
    int joins_ = 0;
    std::optional<Client> client_{std::in_place};
    Bot bot_;
    std::int64_t tick_ = 0;
    Work work_;
};

void run_headless(const GameSetup& setup, const std::function<bool()>& running);
std::unique_ptr<GameTab> open_tab(const GameSetup& setup);

} // namespace playground::carball
