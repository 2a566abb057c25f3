#pragma once

// Peers in one process, with a small deterministic game, over simulated links.

#include "sim/link.hpp"

#include <legato/rollback/rollback.hpp>
#include <legato/rollback/spectator.hpp>
#include <legato/rollback/tick_events.hpp>

#include <deque>
#include <functional>
#include <map>
#include <vector>

namespace legato::test {

using Pad = std::uint8_t;
inline constexpr Duration one_tick = TickRate{60}.interval();

/// Its sum depends on every input so far, and on who was absent.
struct HashWorld {
    std::int64_t tick = 0;
    std::uint64_t sum = 0;
    std::array<Pad, 8> pads{};
    /// When each player last made an effect, by changing its pad. A key must not come again within two ticks.
    std::array<std::optional<std::int64_t>, 8> effect_at{};

    void run(const RollbackStep<Pad>& step);
    friend bool operator==(const HashWorld&, const HashWorld&) = default;
};

struct PeerPacket {
    struct Inputs {
        std::size_t player;
        std::int64_t first_tick;
        std::vector<Pad> pads;
    };
    std::vector<Inputs> inputs;
    RollbackReport report;
};

/// One machine, as a game would write it. It checks each plan, and keeps what tests ask about.
struct Machine {
    explicit Machine(const RollbackOptions& options) : match{options}, saved(match.slot_count()) {
        world.tick = match.tick();
    }

    Rollback<Pad> match;
    HashWorld world;
    std::vector<HashWorld> saved;
    /// The key is `100 * player + pad`. Odd pads wait for confirmation.
    TickEvents<int> effects;

    std::optional<std::int64_t> diverge_at;
    std::map<std::int64_t, HashWorld> history;       ///< Of the last run of each tick.
    std::map<std::int64_t, std::vector<int>> record; ///< Confirmed inputs. -1 is absent.
    std::map<std::uint64_t, int> heard;              ///< Effects played, less those undone.
    std::vector<Desync> desyncs;
    int saves = 0, loads = 0;

    RollbackPlan<Pad> frame(LocalTime now);
    /// Holds `pad` for every local player, and takes a frame one tick after the last.
    RollbackPlan<Pad> step(Pad pad = 0);
    [[nodiscard]] PeerPacket packet_for(std::size_t peer) const;
    void receive(std::size_t peer, const PeerPacket& packet);
    /// Hands a packet over at once.
    void tell(Machine& other) const { other.receive(match.options().self, packet_for(other.match.options().self)); }
    [[nodiscard]] HashWorld state_at(const ConfirmedState& state) const {
        return state.slot ? saved.at(*state.slot) : world;
    }
    /// Lets `joiner` in, if the match allows it now.
    bool admit(Machine& joiner, std::int64_t ticks_ahead = 60);

    LocalTime clock{};
};

/// A Machine for each peer, with a link each way between every two.
class Mesh {
public:
    struct Node : Machine {
        using Machine::Machine;

        LocalTime next_frame{}; ///< In true time.
        double clock_speed = 1; ///< Its seconds in a true one.
        Duration frame_length = one_tick;
        bool running = true;
    };

    Mesh(std::size_t peers, RollbackOptions options, const sim::LinkOptions& link, std::uint64_t seed = 1);

    Node& operator[](std::size_t peer) { return nodes_[peer]; }
    /// `before_frame` may act on the node whose frame it is.
    void run(Duration length, const std::function<void(Node&)>& before_frame = {});
    /// Every running peer has the same world at each tick that it has confirmed, and there are at least so many.
    /// Only a joiner that nobody has heard of sends what others must refuse.
    void expect_agreement(std::int64_t least_confirmed, bool nothing_refused = true);

    sim::Random random;
    double change_chance = 0.1; ///< That a pad changes in a frame.

private:
    std::deque<Node> nodes_;
    std::vector<sim::Channel<PeerPacket>> links_;
    LocalTime now_{};
};

} // namespace legato::test
