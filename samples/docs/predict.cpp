// A predicted player that the server shoves, a chasing enemy, and a ball drawn between ticks.

#include <legato/predict.hpp>
#include <legato/rollback/tick_events.hpp>

#include <cmath>
#include <cstdio>

using namespace std::chrono_literals;

namespace {

// [rule]
struct Player {
    legato::Vec3 position{}, velocity{};
};

constexpr auto legato_rules(const Player*) {
    return legato::fields(legato::linear(&Player::position), legato::measured_by(&Player::position));
}

struct Input {
    legato::Vec3 stick{};
};

// One tick. The server runs the same function.
inline void move(Player& player, const Input& input) {
    player.velocity = player.velocity * 0.8F + input.stick;
    player.position = player.position + player.velocity * (1.0F / 60);
}
// [/rule]

std::int64_t newest_sent = 0;

void send(const legato::PendingInputs<Input>& packet) {
    newest_sent = packet.first_tick + std::ssize(packet.inputs) - 1;
}

// [client]
struct Client {
    legato::FixedStep step; // 60 Hz.
    legato::Predictor<Player, Input, move> player;

    // The server had `state` after it simulated `tick`.
    void on_packet(std::int64_t tick, const Player& state) { player.reconcile(tick, state); }

    Player frame(legato::Duration elapsed, const Input& input) {
        for (const std::int64_t tick : step.advance(elapsed)) player.predict(tick, input);
        send(player.pending().newest(16));
        player.advance(elapsed, step.alpha());
        return player.drawn();
    }
};
// [/client]

/// The server is six ticks behind, and shoves the player once.
bool settles_after_a_shove() {
    const Input forward{{1, 0, 0}};
    Client client;
    Player server;
    std::int64_t simulated = 0;
    const auto serve = [&](std::int64_t until) {
        while (simulated < until) {
            if (++simulated == 30) server.velocity.z = 20;
            move(server, forward);
            client.on_packet(simulated, server);
        }
    };
    for (int i = 0; i < 200; ++i) {
        serve(newest_sent - 6);
        client.frame(7ms, forward);
    }
    serve(newest_sent);

    const legato::PredictionStats stats = client.player.stats();
    std::printf("%d acks, %d correction of %.2f m\n", static_cast<int>(stats.accepted),
                static_cast<int>(stats.corrections), stats.max_distance);
    return stats.corrections >= 1 && legato::distance_between(client.player.state(), server) < 1e-4;
}

// [context]
struct Level {
    float wall = 10;
    legato::TickEvents<legato::Vec3>* thuds = nullptr;
};

inline void walk(Player& player, const Input& input, const Level& level, legato::PredictorStep step) {
    level.thuds->begin_tick(step.tick);
    move(player, input);
    if (player.position.x <= level.wall) return;
    player.position.x = level.wall;
    player.velocity.x = 0;
    level.thuds->push(step.tick, 0, player.position); // The key tells apart the sounds of one tick.
}

using Walker = legato::Predictor<Player, Input, walk, Level>;
// [/context]

bool thuds_once() {
    legato::TickEvents<legato::Vec3> thuds;
    int played = 0;
    const auto play = [&](legato::Vec3) { ++played; };
    const auto stop = [&](std::uint64_t) { --played; };
    Walker player;
    player.set_context({.wall = 0.01F, .thuds = &thuds});
    player.predict(1, {{1, 0, 0}});
    const std::int64_t tick = 0;
    const Player state{.position = {0, 0, 1}};
    // [agrees]
    const legato::Correction correction = player.reconcile(tick, state, [](const Player& mine, const Player& theirs) {
        return legato::distance_between(mine.position, theirs.position) < 0.002 &&
               legato::distance_between(mine.velocity, theirs.velocity) < 0.02;
    });
    // [/agrees]
    // [effects]
    thuds.advance(player.acknowledged());
    for (const auto& due : thuds.events()) due.undone ? stop(due.key) : play(due.event);
    // [/effects]
    return correction.replayed == 1 && played == 1;
}

// [held]
// The input is where the enemy is heading.
inline void chase(legato::Vec3& position, const legato::Vec3& goal, legato::HeldStep step) {
    const auto distance = static_cast<float>(legato::distance_between(position, goal));
    if (distance > 0.1F) position = position + (goal - position) * (3 * step.seconds / distance);
}

struct Enemy {
    legato::HeldInputPredictor<legato::Vec3, legato::Vec3, chase> body{{.blend = 1}};

    void on_sample(legato::GameTime stamp, legato::Vec3 position, legato::Vec3 goal) {
        body.reconcile(stamp, position, goal);
    }

    legato::Vec3 frame(std::optional<legato::GameTime> server_now) { // As ClockSync gives it.
        body.advance(server_now);
        return body.drawn();
    }
};
// [/held]

bool chases_between_samples() {
    Enemy enemy;
    enemy.on_sample(legato::GameTime{10s}, {}, {100, 0, 0});
    return std::abs(enemy.frame(legato::GameTime{11s}).x - 3) < 1e-3F;
}

bool draws_between_ticks() {
    const legato::Duration elapsed = 50ms;
    // [step]
    legato::FixedStep step{{.rate = legato::TickRate{50}, .jitter_tolerance = 2ms}};
    legato::TickPair<legato::Vec3> ball;

    // In each frame:
    for ([[maybe_unused]] const std::int64_t tick : step.advance(elapsed))
        ball.push(ball.current() + legato::Vec3{1, 0, 0});
    const legato::Vec3 drawn = ball.sample(step.alpha());
    // [/step]
    return drawn.x == 1.5F;
}

} // namespace

int main() {
    return settles_after_a_shove() && thuds_once() && chases_between_samples() && draws_between_ticks() ? 0 : 1;
}
