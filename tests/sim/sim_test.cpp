#include "sim/link.hpp"
#include "sim/networks.hpp"
#include "sim/score.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace legato::sim {
namespace {

using namespace std::chrono_literals;

const Trace three_probes{.probes = {{0ms, 30ms}, {100ms, std::nullopt}, {200ms, 10ms}}};

TEST(Random, IsSplitMix64) { EXPECT_EQ(Random{0}.next(), 0xe220a8397b1dcdafU); }

TEST(Random, DistributionsHaveTheirMeansAndVariances) {
    const auto expect_moments = [](double (Random::*draw)() noexcept, double mean, double variance) {
        constexpr int count = 50'000;
        Random random;
        double sum = 0, squares = 0;
        for (int i = 0; i < count; ++i) {
            const double error = (random.*draw)() - mean;
            sum += error;
            squares += error * error;
        }
        EXPECT_NEAR(sum / count, 0, 0.02 * std::sqrt(variance));
        EXPECT_NEAR(squares / count, variance, 0.04 * variance);
    };
    expect_moments(&Random::uniform, 0.5, 1.0 / 12);
    expect_moments(&Random::exponential, 1, 1);
    expect_moments(&Random::normal, 0, 1);
}

TEST(Trace, GivesTheNearestProbeAndTheEarlierOnATie) {
    EXPECT_EQ(three_probes.delay_at(-1s), 30ms);
    EXPECT_EQ(three_probes.delay_at(50ms), 30ms);
    EXPECT_EQ(three_probes.delay_at(51ms), std::nullopt);
    EXPECT_EQ(three_probes.delay_at(1s), 10ms);
    EXPECT_EQ(three_probes.min_delay(), 10ms);
    EXPECT_EQ(Trace{}.delay_at(0s), std::nullopt);
}

TEST(Link, DelaysLosesAndRepeatsAsTold) {
    Link link{{.delay = 20ms, .jitter = 10ms, .loss = 0.2, .duplicates = 0.25}};
    std::array<int, 3> by_copies{};
    for (int packet = 0; packet < 10'000; ++packet) {
        const LocalTime now{packet * 10ms};
        const Deliveries deliveries = link.send(now);
        ++by_copies.at(deliveries.count);
        for (const LocalTime arrival : deliveries) ASSERT_TRUE(arrival >= now + 20ms && arrival <= now + 30ms);
    }
    EXPECT_NEAR(by_copies[0], 2000, 150);
    EXPECT_NEAR(by_copies[2], 2000, 150);
}

TEST(Link, StallsForItsShareOfTheTime) {
    Link link{{.stall_every = 900ms, .stall = 100ms}};
    int held = 0;
    for (int packet = 0; packet < 100'000; ++packet) {
        const LocalTime now{packet * 10ms};
        held += link.send(now).times[0] > now ? 1 : 0;
    }
    EXPECT_NEAR(held, 10'000, 1000);
}

TEST(Link, LoopsATrace) {
    Link link{{.delay = 1ms, .trace = std::make_shared<Trace>(three_probes)}};
    EXPECT_EQ(link.send(LocalTime{5s}).times[0], LocalTime{5031ms});
    EXPECT_EQ(link.send(LocalTime{5100ms}).count, 0U);
    EXPECT_EQ(link.send(LocalTime{5210ms}).times[0], LocalTime{5241ms});
}

TEST(Channel, DeliversWhatAStallHeldTogetherAndInOrder) {
    Channel<int> channel{{.delay = 10ms}};
    channel.link().stall_until(LocalTime{100ms});
    for (int payload = 0; payload < 3; ++payload) channel.send(LocalTime{payload * 20ms}, payload);
    EXPECT_FALSE(channel.receive(LocalTime{109ms}));
    for (int payload = 0; payload < 3; ++payload) EXPECT_EQ(channel.receive(LocalTime{110ms}).value().payload, payload);
    EXPECT_EQ(channel.in_flight(), 0U);
}

TEST(Networks, AreLabelledSyntheticAndFollowFromTheSeed) {
    const auto first = builtin_networks(1, 10s), again = builtin_networks(1, 10s), other = builtin_networks(2, 10s);
    ASSERT_EQ(first.size(), 6U);
    for (std::size_t i = 0; i < first.size(); ++i) {
        EXPECT_TRUE(first[i].synthetic);
        EXPECT_EQ(first[i].duration(), 10s);
        EXPECT_TRUE(first[i].probes == again[i].probes);
        EXPECT_FALSE(first[i].probes == other[i].probes);
    }
}

TEST(Schedule, TimesASnapshotByItsArrivalOrByTheFrameThatSeesIt) {
    const Schedule exact{three_probes, TickRate{20}, {"", 50ms}},
        polled{three_probes, TickRate{20}, {"", 50ms, {}, true}};
    ASSERT_EQ(exact.arrivals.size(), 2U); // Two are lost, and the last comes after the last frame.
    EXPECT_EQ(exact.arrivals[1].seen, GameTime{80ms});
    EXPECT_EQ(polled.arrivals[1].seen, GameTime{100ms});
    ASSERT_EQ(exact.frames.size(), 5U);
    EXPECT_FALSE(exact.frames[0].newest);
    EXPECT_EQ(exact.frames[4].newest, GameTime{50ms});
}

TEST(FrameScorer, CountsHoldsSkipsOverrunsAndBackwardSteps) {
    struct Step {
        int render_ms;
        bool bad;
    };
    constexpr Step steps[] = {{0, false},  {100, false}, {210, false}, {210, true},
                              {400, true}, {390, true},  {500, false}, {601, true}};
    FrameScorer scorer{20ms, GameTime{}};
    GameTime time{100ms};
    for (const Step step : steps) {
        EXPECT_EQ(scorer.add(time, GameTime{step.render_ms * 1ms}, GameTime{600ms}).bad, step.bad) << step.render_ms;
        time += 100ms;
    }
    const Score score = scorer.score();
    EXPECT_EQ(score.frames, 7);
    EXPECT_EQ(score.backward_steps, 1);
    EXPECT_NEAR(score.bad_pct, 400.0 / 7, 1e-9);
    EXPECT_NEAR(score.delay_ms, (100 + 90 + 190 + 100 + 210 + 200 + 200) / 7.0 - 20, 1e-9);
    EXPECT_NEAR(score.wobble_pct, 10 / std::sqrt(3), 1e-9);
}

TEST(Score, PoolsDelayByItsGeometricMean) {
    const Score pooled = pool(std::array{Score{10, 1, 2, 3, 4}, Score{1000, 3, 4, 5, 6}});
    EXPECT_NEAR(pooled.delay_ms, 100, 1e-9);
    EXPECT_EQ(pooled.bad_pct, 2);
    EXPECT_EQ(pooled.wobble_pct, 3);
    EXPECT_EQ(pooled.backward_steps, 8);
}

} // namespace
} // namespace legato::sim
