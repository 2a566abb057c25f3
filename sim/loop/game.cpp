#include "sim/loop/game.hpp"

#include <algorithm>
#include <cmath>

namespace legato::sim::loop {

// Both sides must run the same instructions: inlined, the x87 would keep more digits on the server than on the client.
#ifdef __GNUC__
[[gnu::noinline]]
#endif
void move(Player& player, const Input& input) {
    constexpr auto seconds = static_cast<float>(to_seconds(tick_rate.interval()));
    player.velocity = player.velocity + (input.stick * top_speed - player.velocity) * 0.2F;
    player.position = player.position + player.velocity * seconds;
}

void Server::receive(GameTime now, const InputPacket& packet) {
    inputs.push(now, packet.first_tick, std::span{packet.inputs}.first(packet.count));
}

TickInput<Input> Server::simulate(std::int64_t tick) {
    const TickInput<Input> taken = inputs.take(tick);
    move(player, taken.input);

    const double seconds = to_seconds(tick_rate.time_of(tick).time_since_epoch());
    target = {static_cast<float>(2 * std::sin(3 * seconds)), static_cast<float>(std::cos(5 * seconds)), 0};
    past.push(tick_rate.time_of(tick), target_id, target);
    return taken;
}

StatePacket Server::snapshot(std::int64_t tick) {
    return {tick, player, target, inputs.report(tick_rate.time_of(tick))};
}

Correction Client::receive(LocalTime now, const StatePacket& packet) {
    pacer.observe(now, packet.report);
    if (const auto stamp = clock.observe(now, tick_rate.time_of(packet.tick))) target.push(*stamp, packet.target);
    return player.reconcile(packet.tick, packet.player);
}

std::optional<InputPacket> Client::play(LocalTime now, const Pace& pace, Vec3 stick) {
    Input input{.stick = stick};
    const std::optional<RenderTime> time = clock.advance(now);
    if (const auto drawn = target.sample(time); drawn && time)
        input.aim = {{time->time, drawn->from, drawn->to}, drawn->state};

    for (const std::int64_t tick : pace.ticks) player.predict(tick, input);
    player.advance(pace.elapsed, pace.alpha);
    if (pace.ticks.empty()) return std::nullopt;

    InputPacket packet;
    const PendingInputs<Input> pending = player.pending().newest(packet.inputs.size());
    packet.first_tick = pending.first_tick;
    packet.count = pending.inputs.size();
    std::ranges::copy(pending.inputs, packet.inputs.begin());
    return packet;
}

} // namespace legato::sim::loop
