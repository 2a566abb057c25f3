// A client and a server together: prediction, pacing, buffering and rewinding.

#include "sim/loop/curve.hpp"
#include "sim/loop/game.hpp"
#include "sim/networks.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/reference.hpp"
#include "tests/sync/support.hpp"

#include <gtest/gtest.h>

namespace legato::test {
namespace {

using namespace sim::loop;

std::vector<sim::Trace> recorded_networks() {
    std::vector<sim::Trace> traces;
    for (const auto& file : std::filesystem::directory_iterator{reference_path("playout/net")}) {
        if (file.path().extension() != ".csv") continue;
        sim::Trace& trace = traces.emplace_back(sim::Trace{.name = file.path().filename().string()});
        for (const Row& row : read_reference("playout/net/" + trace.name)) {
            trace.probes.push_back({from_seconds(row.number("send_ms") / 1000)});
            if (row.has("delay_ms")) trace.probes.back().delay = from_seconds(row.number("delay_ms") / 1000);
        }
    }
    EXPECT_FALSE(traces.empty());
    return traces;
}

void expect_the_loop_to_hold(const sim::Trace& trace, const sim::Pacing& pacing) {
    SCOPED_TRACE(trace.name + ", " + pacing.name);
    const MatchResult result = play_match(trace, {.pacing = pacing, .shove_every = 10s});
    EXPECT_EQ(result.unexplained, 0);

    EXPECT_GT(result.shoves, 0);
    EXPECT_EQ(result.settled, result.shoves);
    EXPECT_LT(result.worst_pop, 1e-4);
    EXPECT_LT(result.settled_error, 1e-4);

    EXPECT_GT(result.shots, result.beyond_limit);
    EXPECT_LT(result.rewind_error, 1e-4);
    EXPECT_GT(result.unstamped_error, 1e-3);
}

void expect_fewer_misses_than_fixed_buffers(std::span<const sim::Trace> traces) {
    const std::span steady = std::span{sim::pacings}.first(1);
    const Point paced = paced_point(traces, steady);
    const std::optional<double> fixed = missed_at(fixed_curve(traces, steady, Anchor::median), paced.delay_ms);
    ASSERT_TRUE(fixed) << paced.delay_ms << " ms is off the curve";
    EXPECT_LT(paced.missed_pct, *fixed);
}

TEST(WholeLoop, WithNoMissedInputThereIsNoCorrection) {
    const sim::Trace wired = sim::builtin_networks(1, 30s).front();
    for (const sim::Pacing& pacing : sim::pacings) {
        const MatchResult result = play_match(wired, {.pacing = pacing, .pacer = {.min_margin = 30ms}});
        EXPECT_EQ(result.missed_pct, 0);
        EXPECT_EQ(result.corrections, 0);
        EXPECT_LT(result.worst_speed, static_cast<double>(top_speed) * 1.06);
    }
}

TEST(WholeLoop, AShoveIsOneCorrectionSpreadOverTheEase) {
    const sim::Trace wired = sim::builtin_networks(1, 30s).front();
    const MatchResult result =
        play_match(wired, {.pacing = sim::pacings[1], .pacer = {.min_margin = 30ms}, .shove_every = 2s});
    EXPECT_EQ(result.shoves, 12);
    EXPECT_EQ(result.corrections, 12);
    EXPECT_EQ(result.settled, 12);
    const double glide = static_cast<double>(shove_distance) / to_seconds(EaseOver{}.duration);
    EXPECT_NEAR(result.worst_speed, glide, static_cast<double>(top_speed) * 1.06);
}

TEST(WholeLoop, HoldsOnTheBuiltInNetworks) {
    for (const sim::Trace& trace : sim::builtin_networks(2, 30s))
        for (const sim::Pacing& pacing : sim::pacings) expect_the_loop_to_hold(trace, pacing);
}

TEST(WholeLoop, MissesFewerThanFixedBuffersOnTheBuiltInNetworks) {
    expect_fewer_misses_than_fixed_buffers(sim::builtin_networks(3, 60s));
}

/// A client and a server with no network between them, and one frame to each tick.
struct Wired {
    void run(int frames) {
        for (; frames > 0; --frames, now += tick_rate.interval()) {
            if (server_runs) serve();
            if (!client_runs) continue;
            client.receive(now, snapshot);
            const Vec3 stick{static_cast<float>(frames % 3 - 1), 0, 0};
            const auto packet = client.play(now, *client.pacer.advance(now), stick);
            if (packet && server_runs) server.receive(tick_rate.time_of(snapshot.tick), *packet);
        }
    }

    void serve() {
        const std::int64_t tick = snapshot.tick + 1;
        if (const auto aim = server.simulate(tick).input.aim)
            hits += server.past.rewind(tick_rate.time_of(tick), aim->sight).sample(Server::target_id) ? 1 : 0;
        snapshot = server.snapshot(tick);
    }

    Server server;
    Client client;
    StatePacket snapshot;
    LocalTime now{};
    bool server_runs = true, client_runs = true;
    int hits = 0;
};

TEST(WholeLoop, AfterALongStallOfEitherSideThePredictionIsExactAgain) {
    for (bool Wired::* const runs : {&Wired::client_runs, &Wired::server_runs})
        for (const int stall : {30, 120, 900}) {
            Wired game;
            game.run(300);
            game.*runs = false;
            game.run(stall);
            game.*runs = true;
            game.run(120);

            const PredictionStats predicted = game.client.player.stats();
            const std::uint64_t fresh = game.server.inputs.stats().fresh;
            game.run(300);
            EXPECT_EQ(game.client.pacer.stats().jumps, 1U) << stall;
            EXPECT_EQ(game.client.player.stats().accepted, predicted.accepted + 300) << stall;
            EXPECT_EQ(game.client.player.stats().corrections, predicted.corrections) << stall;
            EXPECT_EQ(game.server.inputs.stats().fresh, fresh + 300) << stall;
        }
}

TEST(WholeLoop, ASteadyFrameAllocatesNothing) {
    Wired game;
    EXPECT_EQ(allocations_in([&] {
                  for (int shove = 0; shove < 12; ++shove) {
                      game.run(50);
                      game.server.player.position.x += 1;
                  }
              }),
              0U);
    EXPECT_GT(game.hits, 550);
    EXPECT_GT(game.client.player.stats().corrections, 10U);
}

TEST(WholeLoopConformance, HoldsOnTheRecordedNetworks) {
    LEGATO_NEED_REFERENCE("playout/net");
    for (const sim::Trace& trace : recorded_networks()) expect_the_loop_to_hold(trace, {});
}

TEST(WholeLoopConformance, MissesFewerThanFixedBuffersOnTheRecordedNetworks) {
    LEGATO_NEED_REFERENCE("playout/net");
    expect_fewer_misses_than_fixed_buffers(recorded_networks());
}

} // namespace
} // namespace legato::test
