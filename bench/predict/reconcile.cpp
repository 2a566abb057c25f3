// What a reconcile costs beside the bare calls of the rule that it replays. The aim is at most twice those plus 50 ns.
// The rule is a light one, which is the hardest case for the ratio.

#include <legato/predict.hpp>

#include <benchmark/benchmark.h>

#include <array>

namespace {

using legato::Vec3;

struct Player {
    Vec3 position{}, velocity{};
    float yaw = 0;
    std::int32_t grounded = 0;
};

constexpr auto legato_rules(const Player*) {
    return legato::fields(legato::linear(&Player::position).moving(&Player::velocity), legato::angle(&Player::yaw),
                          legato::measured_by(&Player::position));
}

struct Input {
    Vec3 push{};
    float turn = 0;
};

void move(Player& player, const Input& input) {
    constexpr float dt = 1.0F / 60;
    player.velocity = player.velocity * 0.9F + (input.push - Vec3{0, 9.8F, 0}) * dt;
    player.position = player.position + player.velocity * dt;
    player.yaw += input.turn * dt;
    player.grounded = player.position.y <= 0 ? 1 : 0;
    if (player.grounded != 0) player.position.y = player.velocity.y = 0;
}

constexpr std::size_t replayed = 8;
using Predictor = legato::Predictor<Player, Input, move>;

/// Two states that the server gives in turn, so that each one is a misprediction.
constexpr std::array<Player, 2> truths{{{.position = {1, 5, 0}}, {.position = {1.1F, 5, 0}, .yaw = 0.1F}}};

Predictor with_pending_inputs() {
    Predictor player;
    player.teleport(truths[0]);
    for (std::size_t i = 1; i <= replayed; ++i)
        player.predict(static_cast<std::int64_t>(i), {{static_cast<float>(i), 0, 3}, 0.5F});
    player.advance({}, 0.5);
    return player;
}

void bare_rule(benchmark::State& bench) {
    const Predictor source = with_pending_inputs();
    std::span<const Input> inputs = source.pending().inputs;
    std::size_t turn = 0;
    for ([[maybe_unused]] const auto iteration : bench) {
        benchmark::DoNotOptimize(inputs);
        Player player = truths[++turn % 2];
        for (const Input& input : inputs) move(player, input);
        Player result = player; // A copy escapes, so that `player` may stay in registers.
        benchmark::DoNotOptimize(result);
    }
}

void reconcile(benchmark::State& bench, bool mispredicted) {
    Predictor player = with_pending_inputs();
    std::size_t turn = 0;
    for ([[maybe_unused]] const auto iteration : bench) {
        benchmark::DoNotOptimize(player);
        legato::Correction correction = player.reconcile(0, truths[mispredicted ? ++turn % 2 : 0]);
        benchmark::DoNotOptimize(correction);
    }
    if (player.stats().replayed != turn * replayed) bench.SkipWithError("it did not replay what it should");
}

BENCHMARK(bare_rule)->Name("reconcile/8_bare_calls");
BENCHMARK_CAPTURE(reconcile, replays_8, true);
BENCHMARK_CAPTURE(reconcile, agrees, false);

} // namespace
