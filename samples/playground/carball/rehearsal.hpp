#pragma once

#include "samples/playground/carball/client.hpp"
#include "samples/playground/carball/server.hpp"
#include "sim/link.hpp"

namespace playground::carball {

/// Two bots play in simulated time, at 60 frames a second: one on the server, and one as a client on `link`.
/// `player.frame(now, snapshots)` plays the client's frame, and returns the pads to send. With no `rival`, the
/// server's car stands still.
template <class Player>
void rehearse(Player& player, const legato::sim::LinkOptions& link, legato::Duration length, bool rival = true) {
    Server server{.with_bots = rival};
    server.join(0);
    legato::sim::Channel<Pads> up{link, 1};
    legato::sim::Channel<Snapshot> down{link, 2};
    for (std::int64_t tick = 1; tick_rate.time_of(tick).time_since_epoch() < length; ++tick) {
        const legato::GameTime time = tick_rate.time_of(tick);
        const legato::LocalTime now{time.time_since_epoch()}, frame = now + tick_rate.interval() / 2;
        while (const auto packet = up.receive(now))
            server.receive(legato::GameTime{packet->arrival.time_since_epoch()}, 0, packet->payload);
        if (server.simulate(tick)) down.send(now, server.snapshot(time, tick, 0));

        std::vector<Snapshot> snapshots;
        while (const auto packet = down.receive(frame)) snapshots.push_back(packet->payload);
        if (const Pads pads = player.frame(frame, snapshots); !pads.pads.empty()) up.send(frame, pads);
    }
}

/// The game's own Client, driven by a bot.
struct BotClient {
    Client client;
    Bot bot;
    Work work;
    std::int64_t tick = 0;

    Pads frame(legato::LocalTime now, const std::vector<Snapshot>& snapshots) {
        for (const Snapshot& snapshot : snapshots) client.receive(now, snapshot);
        const auto plan = client.frame(now, bot.drive(client.physics, 0, tick));
        tick = plan.ticks.last();
        work.add_frame(plan, std::ssize(snapshots));
        return client.pads();
    }
};

} // namespace playground::carball
