#pragma once

// All that a server asks of legato. It has no socket: give it each packet, call `simulate` for each tick, and send
// each player a `snapshot` every few ticks. The game itself is in World.

#include "samples/playground/game/world.hpp"

#include <legato/sync.hpp>

namespace playground {

class Server {
public:
    World world;

    Id join() {
        const Id id = world.spawn(Kind::player);
        world.registry.emplace<Inputs>(id, legato::InputBufferOptions{.rate = tick_rate});
        return id;
    }

    void leave(Id id) {
        past_.despawn(tick_rate.time_of(world.tick() + 1), id);
        world.registry.destroy(id);
    }

    /// Inputs may come late, twice or never. However many come, the player gets one for each tick.
    void receive(GameTime now, Id id, const InputPacket& packet) {
        world.registry.get<Inputs>(id).push(now, packet.first_tick, packet.inputs);
    }

    // [simulate]
    void simulate(std::int64_t tick) {
        const GameTime now = tick_rate.time_of(tick);
        world.step(tick);

        for (auto [id, actor, inputs] : world.registry.view<Actor, Inputs>().each()) {
            auto [input, source] = inputs.take(tick);
            if (source != legato::InputSource::fresh) input.shot.reset(); // A guess may walk, but not shoot.
            const bool fires = input.shot && can_fire(actor);
            walk(actor, input);
            if (fires) world.fire(trace_shot(id, actor, past_.rewind(now, *input.shot)));
        }

        for (const auto [id, actor] : world.registry.view<Actor>().each()) {
            if (alive(actor))
                past_.push(now, id, actor);
            else
                past_.despawn(now, id);
        }
    }
    // [/simulate]

    /// The report in it tells the client's TickPacer whether to run sooner or later.
    StatePacket snapshot(GameTime now, Id id) {
        const auto [actor, inputs] = world.registry.get<Actor, Inputs>(id);
        return {world.tick(), inputs.report(now), {id, actor}, world.living(), world.latest_shots()};
    }

private:
    using Inputs = legato::InputBuffer<Input>;

    /// The last half second, to judge each shot against what its shooter saw.
    legato::LagCompensator<Id, Actor> past_{{.rate = tick_rate, .max_extrapolation = max_extrapolation}};
};

} // namespace playground
