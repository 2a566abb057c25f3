#pragma once

#include "samples/playground/duel/peer.hpp"
#include "samples/playground/games.hpp"

namespace playground::duel {

/// A Peer on a socket, behind a simulated bad network each way. Each new connection starts a new match.
class Side {
public:
    /// The side that listens is peer 0, and the one that dials is peer 1.
    Side(Socket socket, std::size_t self) : socket_{std::move(socket)}, self_{self} {}

    std::optional<Peer> peer; ///< Nothing until the other side is there.

    void advance(legato::LocalTime now, Pad pad);
    void set_link(const legato::sim::LinkOptions& link);
    void stall_until(legato::LocalTime end);

    [[nodiscard]] Pad bot() const { return peer ? bot_pad(peer->world, self_, peer->match.tick()) : Pad{}; }
    [[nodiscard]] std::uint16_t port() const { return socket_.port(); }
    /// Its figures, as `name=value`.
    [[nodiscard]] std::string summary() const;

private:
    using Channel = legato::sim::Channel<std::vector<std::uint8_t>>;

    void poll(legato::LocalTime now);

    Socket socket_;
    std::size_t self_;
    Channel out_{{}, 1}, in_{{}, 2};
    std::uint64_t dropped_ = 0; ///< Packets that could not be decoded.
};

/// The player's side, and a bot's unless the opponent is in another process.
struct Sides {
    /// Throws std::runtime_error if a socket cannot be opened.
    explicit Sides(const GameSetup& setup);

    Side player;
    std::optional<Side> bot;
    Address address; ///< Of the side that listens.

    void advance(legato::LocalTime now, Pad pad);
};

std::unique_ptr<GameTab> open_tab(const GameSetup& setup);
/// Throws std::runtime_error at the end, if there was no match or the peers disagreed.
void run_headless(const GameSetup& setup, const std::function<bool()>& running);

} // namespace playground::duel
