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

TEST(WholeLoop, ASteadyFrameAllocatesNothing) {
    Server server;
    Client client;
    const std::size_t allocations = allocations_in([&] {
        for (std::int64_t tick = 0; tick < 600; ++tick) {
            const GameTime time = tick_rate.time_of(tick);
            const LocalTime now{time.time_since_epoch()};
            server.player.position.x += tick % 50 == 0 ? 1.0F : 0.0F;
            if (const auto aim = server.simulate(tick).input.aim) {
                EXPECT_TRUE(server.past.rewind(time, aim->sight).sample(Server::target_id));
            }
            client.receive(now, server.snapshot(tick));
            if (const auto packet = client.play(now, *client.pacer.advance(now), {1, 0, 0}))
                server.receive(time, *packet);
        }
    });
    EXPECT_EQ(allocations, 0U);
    EXPECT_GT(server.inputs.stats().fresh, 550U);
    EXPECT_GT(client.player.stats().corrections, 10U);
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
