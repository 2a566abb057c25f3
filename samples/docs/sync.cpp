// A client and an authoritative server on a 50 ms link. The client runs, and shoots at what it sees.

#include <legato/predict.hpp>
#include <legato/remote.hpp>
#include <legato/sync.hpp>

#include <cmath>
#include <cstdio>
#include <deque>
#include <optional>
#include <vector>

namespace {

using namespace std::chrono_literals;

// [shared]
inline constexpr legato::TickRate rate{60};
inline constexpr int enemy = 1;

struct Input {
    float run = 0;
    int shots = 0;         // A count, so that a missed input loses no shot and a repeated one adds none.
    legato::Sight sight{}; // What the player saw at the last shot.
    float aim = 0;
};

inline void move(float& x, const Input& input) { x += input.run / 60; }

struct InputPacket {
    std::int64_t first_tick;
    std::vector<Input> inputs;
};

struct StatePacket {
    std::int64_t tick;
    float player_x, enemy_x;
    legato::InputReport report;
};
// [/shared]

bool rewinds() {
    const legato::GameTime now = rate.time_of(1), seen_at = now;
    const float enemy_x = 3, aim = 3.2F;
    // [rewind]
    legato::LagCompensator<int, float> past{{.rate = legato::TickRate{60}}};
    past.push(now, enemy, enemy_x); // After each tick.

    const auto target = past.rewind(now, seen_at).sample(enemy); // When a shot arrives.
    const bool hit = target && std::abs(target->state - aim) < 0.5F;
    // [/rewind]
    return hit;
}

// [client]
struct Client {
    legato::TickPacer pacer{{.rate = rate}};
    legato::Predictor<float, Input, move> player;
    legato::RenderClock clock;
    legato::RemoteView<float> enemy_x;
    Input input{.run = 5};

    void receive(legato::LocalTime now, const StatePacket& packet) {
        pacer.observe(now, packet.report);
        player.reconcile(packet.tick, packet.player_x);
        if (const auto stamp = clock.observe(now, rate.time_of(packet.tick))) enemy_x.push(*stamp, packet.enemy_x);
    }

    std::optional<InputPacket> frame(legato::LocalTime now, bool fire) {
        const auto pace = pacer.advance(now);
        const auto time = clock.advance(now);
        const auto seen = enemy_x.sample(time);
        if (!pace || !time || !seen) return std::nullopt;

        if (fire) input = {input.run, input.shots + 1, {time->time, *seen}, seen->state};
        for (const std::int64_t tick : pace->ticks) player.predict(tick, input);
        player.advance(pace->elapsed, pace->alpha); // Now draw player.drawn() and seen->state.

        const auto [first_tick, inputs] = player.pending().newest(16);
        return InputPacket{first_tick, {inputs.begin(), inputs.end()}};
    }
};
// [/client]

// [server]
struct Server {
    legato::InputBuffer<Input> inputs{{.rate = rate}}; // One for each client.
    legato::LagCompensator<int, float> past{{.rate = rate}};
    float player_x = 0, enemy_x = 0;
    int shots = 0, hits = 0;

    void receive(legato::GameTime now, const InputPacket& packet) {
        inputs.push(now, packet.first_tick, packet.inputs);
    }

    StatePacket simulate(std::int64_t tick) {
        const legato::GameTime now = rate.time_of(tick);
        const Input input = inputs.take(tick).input;
        move(player_x, input);
        enemy_x += 0.2F;
        past.push(now, enemy, enemy_x);

        if (input.shots > shots) {
            shots = input.shots;
            const auto then = past.rewind(now, input.sight).sample(enemy);
            if (then && std::abs(then->state - input.aim) < 0.01F) ++hits;
        }
        return {tick, player_x, enemy_x, inputs.report(now)};
    }
};
// [/server]

bool every_shot_hits() {
    Client client;
    Server server;
    std::deque<std::optional<InputPacket>> up(3);
    std::deque<std::optional<StatePacket>> down(3);
    for (std::int64_t tick = 0; tick < 600; ++tick) {
        const legato::LocalTime now{rate.time_of(tick).time_since_epoch() + 1h};
        if (up.front()) server.receive(rate.time_of(tick), *up.front());
        if (down.front()) client.receive(now, *down.front());
        up.pop_front();
        down.pop_front();
        down.emplace_back(server.simulate(tick));
        up.push_back(client.frame(now, tick % 30 == 10));
    }
    std::printf("%d hits of %d shots\n", server.hits, client.input.shots);
    return server.hits == 20 && client.input.shots == 20;
}

bool counts_down() {
    const legato::LocalTime sent{10s}, now = sent + 80ms;
    const legato::GameTime server_time{100s}, kickoff{103s};
    // [clock]
    legato::ClockSync sync;
    sync.observe(now, {.sent = sent, .server_time = server_time}); // For each answer to a probe.

    const legato::Duration countdown = kickoff - *sync.server_time(now);
    const legato::Duration ping = sync.stats().round_trip;
    // [/clock]
    return countdown == 2960ms && ping == 80ms;
}

} // namespace

int main() { return rewinds() && every_shot_hits() && counts_down() ? 0 : 1; }
