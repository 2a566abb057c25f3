#pragma once

#include "samples/playground/carball/packets.hpp"

#include <legato/sync.hpp>

namespace playground::carball {

/// The true world. It knows nothing of sockets.
struct Server {
    /// For each car that a client drives.
    std::array<std::optional<legato::InputBuffer<Pad>>, cars> seats{};
    /// Bots drive the other cars.
    bool with_bots = true;
    std::array<Bot, cars> bots{};
    std::array<Pad, cars> pads{};
    Physics physics{};

    void join(std::size_t car) { seats[car].emplace(legato::InputBufferOptions{.rate = tick_rate}); }

    void receive(legato::GameTime now, std::size_t car, const Pads& packet) {
        seats[car]->push(now, packet.first_tick, packet.pads);
    }

    /// True if it is time for snapshots.
    bool simulate(std::int64_t tick) {
        for (std::size_t car = 0; car < cars; ++car)
            pads[car] = seats[car]  ? seats[car]->take(tick).input
                        : with_bots ? bots[car].drive(physics, car, tick)
                                    : Pad{};
        physics.step(pads);
        return tick % snapshot_interval == 0;
    }

    Snapshot snapshot(legato::GameTime now, std::int64_t tick, std::size_t car) {
        return {tick, static_cast<std::uint8_t>(car), seats[car]->report(now), physics.save(), pads};
    }
};

} // namespace playground::carball
