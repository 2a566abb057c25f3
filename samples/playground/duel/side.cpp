#include "samples/playground/duel/side.hpp"

#include "samples/playground/say.hpp"

#include <fmt/format.h>

#include <stdexcept>
#include <thread>

namespace playground::duel {

void Side::poll(legato::LocalTime now) {
    constexpr std::size_t longest_packet = 512, most_in_flight = 1024;
    while (const auto event = socket_.poll()) {
        if (event->kind == Socket::Event::Kind::connected) {
            in_.clear();
            out_.clear();
            peer.emplace(self_);
        } else if (event->kind == Socket::Event::Kind::disconnected) {
            if (peer) peer->match.disconnect(peer->other);
        } else if (event->bytes.size() <= longest_packet && in_.in_flight() < most_in_flight) {
            in_.send(now, event->bytes);
        } else {
            ++dropped_;
        }
    }
}

void Side::advance(legato::LocalTime now, Pad pad) {
    poll(now);
    if (!peer) return;
    while (const auto arrival = in_.receive(now)) {
        if (const auto packet = decode(arrival->payload))
            peer->receive(now, *packet);
        else
            ++dropped_;
    }
    out_.send(now, encode(peer->advance(now, pad)));
    while (const auto due = out_.receive(now)) socket_.send(0, due->payload);
    socket_.wait({}); // Sends now, not in the next frame.
}

void Side::set_link(const legato::sim::LinkOptions& link) {
    for (Channel* channel : {&out_, &in_}) channel->link().set_options(link);
}

void Side::stall_until(legato::LocalTime end) {
    for (Channel* channel : {&out_, &in_}) channel->link().stall_until(end);
}

std::string Side::summary() const {
    if (!peer) return fmt::format("duel: peer={} is waiting", self_);
    const legato::RollbackStats stats = peer->match.stats();
    const legato::TickEventsStats effects = peer->effects.stats();
    return fmt::format("duel: peer={} tick={} confirmed={} rollbacks={} stalls={} effects={} late={} undone={} "
                       "refused={} desync={} opponent={}",
                       self_, peer->match.tick(), peer->match.confirmed(), stats.rollbacks, stats.stalls,
                       effects.played, effects.late, effects.undone, stats.refused + dropped_,
                       peer->desync ? peer->desync->tick : 0, to_string(peer->match.peer(peer->other).status));
}

Sides::Sides(const GameSetup& setup)
    : player{setup.connect ? Socket::dial(*setup.connect) : Socket::listen(setup.listen, 1), setup.connect ? 1U : 0U},
      address{setup.connect.value_or(Address{setup.listen.host, player.port()})} {
    player.set_link(setup.weather.link());
    if (setup.invite) say("duel: listening on " + to_string(address));
    if (!setup.invite && !setup.connect)
        bot.emplace(Socket::dial({address.host == "0.0.0.0" ? Address{}.host : address.host, address.port}), 1);
}

void Sides::advance(legato::LocalTime now, Pad pad) {
    player.advance(now, pad);
    if (bot) bot->advance(now, bot->bot());
}

void run_headless(const GameSetup& setup, const std::function<bool()>& running) {
    Sides sides{setup};
    const auto report = [&] {
        say(sides.player.summary());
        if (sides.bot) say(sides.bot->summary());
    };
    for (int frame = 1; running(); ++frame) {
        const legato::LocalTime now = std::chrono::steady_clock::now();
        sides.advance(now, sides.player.bot());
        if (frame % 60 == 0) report();
        std::this_thread::sleep_until(now + legato::TickRate{60}.interval());
    }
    report();
    if (!sides.player.peer) throw std::runtime_error{"no opponent was found at " + to_string(sides.address)};
    if (const auto desync = sides.player.peer->desync)
        throw std::runtime_error{fmt::format("the peers disagree at tick {}", desync->tick)};
}

} // namespace playground::duel
