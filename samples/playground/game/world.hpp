#pragma once

#include "samples/playground/net/packets.hpp"
#include "sim/random.hpp"

#include <entt/entity/registry.hpp>

namespace playground {

/// The server's game: the bots, the platform, wounds and respawns. Each entity has an Actor.
class World {
public:
    entt::registry registry;

    World();

    Id spawn(Kind kind);
    /// Runs all but the players' inputs.
    void step(std::int64_t tick);
    /// Wounds the victim, if there is one, and tells the clients.
    void fire(Shot shot);
    /// Does what no client can predict.
    void shove(Id id);

    [[nodiscard]] std::int64_t tick() const { return tick_; }
    /// As they are sent: a rider is relative to its platform.
    [[nodiscard]] std::vector<Entity> living() const;
    [[nodiscard]] const std::vector<TimedShot>& latest_shots() const { return shots_; }

    /// Calls `visit(id, actor)` for each that lives, in the arena's own frame.
    void for_each(auto&& visit) const {
        for (const auto& [id, actor] : living()) visit(id, dismounted(actor));
    }

private:
    struct Plan;

    [[nodiscard]] Actor dismounted(Actor actor) const;
    [[nodiscard]] std::optional<Id> prey_of(const Actor& chaser) const;
    vec2 random_place();
    void teleport(Actor& actor);
    void think(Id id, Actor& bot, Plan& plan);
    void chase(Id id, Actor& bot, Plan& plan);
    void ride(Actor& bot, Plan& plan);
    /// True, and not again for about `wait`, if the plan's time has come.
    bool due(Plan& plan, Duration wait);

    legato::sim::Random random_;
    std::int64_t tick_ = 0;
    Id platform_{};
    std::vector<TimedShot> shots_;
    legato::EventId next_shot_ = 1;
};

/// The crowd after a tick, cut into packets. It swirls, and touches nothing. There is one packet even for none.
[[nodiscard]] std::vector<CrowdPacket> crowd_packets(std::int64_t tick, std::size_t size);

} // namespace playground
