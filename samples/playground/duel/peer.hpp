#pragma once

// All of the duel's use of legato, with no socket and no UI.

#include "samples/playground/duel/packet.hpp"

#include <legato/glm.hpp>
#include <legato/rollback.hpp>

#include <glm/vec2.hpp>

namespace playground::duel {

/// What is drawn of a fighter or a bolt. Its id is the bolt's, or 0 or 1 for a fighter.
struct Body {
    glm::vec2 position{};    ///< In metres.
    std::uint32_t round = 0; ///< A new one puts the fighters back in their corners, with no glide.
};

constexpr auto legato_rules(const Body*) {
    return legato::fields(legato::linear(&Body::position), legato::teleport_counter(&Body::round),
                          legato::measured_by(&Body::position));
}

inline glm::vec2 place_of(const Mover& mover) { return glm::vec2{mover.x, mover.y} / 1000.0F; }

struct Peer {
    explicit Peer(std::size_t number) : self{number}, other{1 - number}, match{{.players = 2, .self = number}} {}

    std::size_t self, other;
    legato::Rollback<Pad> match;
    World world;
    std::vector<World> saved = std::vector<World>(match.slot_count());
    legato::PredictedScene<std::uint32_t, Body> present{{.max_entities = 64}};
    legato::TickEvents<Effect> effects;
    std::optional<legato::Desync> desync;

    // [frame]
    void receive(legato::LocalTime now, const Packet& packet) {
        match.observe(now, other, packet.report);
        match.push(other, packet.first_tick, packet.pads);
    }

    /// Gives the packet to send. Afterwards, draw `present` and play `effects.events()`.
    Packet advance(legato::LocalTime now, Pad pad) {
        if (match.silence(other) > std::chrono::seconds{5}) match.disconnect(other);
        match.hold(self, pad);
        const auto plan = match.advance(now);
        for (const auto& step : plan.steps) take(step);
        effects.advance(plan);
        present.advance(plan);
        if (!desync) desync = match.take_desync();

        const auto [first_tick, pads] = match.pending(self, other);
        const auto oldest = pads.first(std::min(pads.size(), max_packet_pads));
        return {first_tick, {oldest.begin(), oldest.end()}, match.report(other)};
    }

    void take(const legato::RollbackStep<Pad>& step) {
        if (step.load) world = saved[*step.load];
        if (step.run) simulate(world, step.inputs);
        if (step.save) saved[*step.save] = world;
        if (step.checksum) match.push_checksum(step.tick, checksum(world));

        for (const std::uint32_t id : {0U, 1U})
            present.push(step.tick, id, {place_of(world.fighters[id]), world.round});
        for (const Bolt& bolt : world.bolts) present.push(step.tick, bolt.id, {place_of(bolt)});
        for (const Effect& effect : world.effects) {
            const std::uint64_t key = std::uint64_t{effect.bolt.id} * 4 + static_cast<std::uint64_t>(effect.kind);
            const bool waits = effect.kind == Effect::Kind::knockout;
            effects.push(step.tick, key, effect,
                         waits ? legato::EventTiming::when_confirmed : legato::EventTiming::at_once);
        }
    }
    // [/frame]
};

} // namespace playground::duel
