#include <legato/sync/clock_sync.hpp>

#include "sim/networks.hpp"
#include "tests/support/allocations.hpp"
#include "tests/sync/support.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace legato::test {
namespace {

/// A client that probes a server whose clock is `offset` ahead at local time zero, and gains `drift`.
struct Prober {
    Duration offset = 1000s;
    double drift = 0;
    ClockSync sync{};
    LocalTime now{};

    [[nodiscard]] GameTime truth(LocalTime time) const {
        return GameTime{time.time_since_epoch() + offset + from_seconds(to_seconds(time.time_since_epoch()) * drift)};
    }
    Outcome probe(Duration up, Duration down, Duration pause = 250ms) {
        now += pause;
        return sync.observe(now + up + down, {now, truth(now + up)});
    }
    [[nodiscard]] double error_ms(Duration ahead = {}) const {
        return to_ms(*sync.server_time(now + ahead) - truth(now + ahead));
    }
};

TEST(ClockSync, OneProbeGivesTheOffsetAndTheRoundTrip) {
    Prober client;
    EXPECT_FALSE(client.sync.server_time(LocalTime{}));
    EXPECT_FALSE(client.sync.local_time(GameTime{}));
    EXPECT_EQ(client.probe(30ms, 30ms), Outcome::added);
    EXPECT_EQ(client.sync.stats().offset, 1000s);
    EXPECT_EQ(client.sync.stats().round_trip, 60ms);
    EXPECT_EQ(client.sync.server_time(LocalTime{5s}), GameTime{1005s});
    EXPECT_EQ(client.sync.local_time(GameTime{1005s}), LocalTime{5s});
}

TEST(ClockSync, LeavesOutTheTimeThatTheServerHeldAProbe) {
    ClockSync sync;
    sync.observe(LocalTime{100ms}, {.sent = LocalTime{}, .server_time = GameTime{7s + 30ms}, .held = 40ms});
    EXPECT_EQ(sync.stats().offset, 7s);
    EXPECT_EQ(sync.stats().round_trip, 60ms);
}

TEST(ClockSync, TwoCloseProbesDoNotMakeADrift) {
    for (const Duration leg : {0ms, 3ms, 40ms}) {
        ClockSync sync;
        sync.observe(LocalTime{leg}, {LocalTime{-leg}, GameTime{0ms}});
        sync.observe(LocalTime{10ms + leg}, {LocalTime{10ms - leg}, GameTime{15ms}});
        EXPECT_NEAR(to_ms(*sync.server_time(LocalTime{1010ms}) - GameTime{1010ms}), 2.5, 0.01);
    }
}

TEST(ClockSync, SpikesDoNotMoveIt) {
    Prober client;
    for (int i = 0; i < 400; ++i) {
        const bool burst = i >= 200 && i < 240;
        client.probe(burst || i % 7 == 3 ? 420ms : 20ms, i % 11 == 5 ? 900ms : 20ms);
        ASSERT_NEAR(client.error_ms(), 0, 0.01) << i;
        if (i < 200) {
            ASSERT_EQ(client.sync.stats().round_trip, 40ms) << i;
        }
    }
    EXPECT_EQ(client.sync.stats().refused, 0U);
}

TEST(ClockSync, RecoversFromAFirstProbeThatWasASpike) {
    Prober client;
    client.probe(800ms, 20ms);
    client.probe(20ms, 20ms, 1s);
    EXPECT_NEAR(client.error_ms(), 0, 0.01);
}

TEST(ClockSync, FollowsDriftThroughJitter) {
    for (const double drift : {-300e-6, -40e-6, 0.0, 100e-6}) {
        Prober client{.drift = drift};
        sim::Random random;
        for (int i = 0; i < 1000; ++i) client.probe(20ms + random.exponential(5ms), 20ms + random.exponential(5ms));
        EXPECT_NEAR(client.sync.stats().drift, drift, 10e-6);
        EXPECT_NEAR(client.error_ms(), 0, 0.3);
        EXPECT_NEAR(client.error_ms(60s), 0, 1);
        EXPECT_NEAR(to_ms(*client.sync.local_time(*client.sync.server_time(LocalTime{1h})) - LocalTime{1h}), 0, 1e-5);
    }
}

TEST(ClockSync, BoundsTheDrift) {
    Prober client{.drift = 0.002, .sync = ClockSync{{.max_drift = 0.0001}}};
    double greatest = 0;
    for (int i = 0; i < 400; ++i) {
        client.probe(20ms, 20ms);
        greatest = std::max(greatest, client.sync.stats().drift);
    }
    EXPECT_EQ(greatest, 0.0001);
}

TEST(ClockSync, StaysCloseOnEveryBuiltInNetwork) {
    const auto ups = sim::builtin_networks(1), downs = sim::builtin_networks(2);
    for (std::size_t i = 0; i < ups.size(); ++i) {
        Prober client{.drift = 50e-6};
        double worst = 0;
        for (Duration time{}; time < 120s; time += 250ms) {
            const auto up = ups[i].delay_at(time), down = downs[i].delay_at(time);
            if (up && down) client.probe(*up, *down, LocalTime{time} - client.now);
            if (time > 10s) worst = std::max(worst, std::abs(client.error_ms()));
        }
        // These two take a route that is up to 25 ms longer one way than the other, which no probe can see.
        EXPECT_LT(worst, ups[i].name == "mobile" || ups[i].name == "satellite" ? 12.5 : 1) << ups[i].name;
        EXPECT_EQ(client.sync.stats().restarts, 0U);
    }
}

TEST(ClockSync, RefusesWhatCannotBeTrue) {
    Prober client;
    client.probe(20ms, 20ms);
    const LocalTime sent = client.now;
    EXPECT_EQ(client.sync.observe(sent + 50ms, {sent, client.truth(sent)}), Outcome::duplicate);
    EXPECT_EQ(client.sync.observe(sent, {sent + 1s, client.truth(sent)}), Outcome::invalid);
    EXPECT_EQ(client.sync.observe(sent + 2s, {sent + 1s, client.truth(sent), -1s}), Outcome::invalid);
    EXPECT_EQ(client.sync.observe(sent + 20s, {sent + 1s, client.truth(sent)}), Outcome::stale);
    for (int copy = 0; copy < 5; ++copy)
        EXPECT_EQ(client.sync.observe(sent + 2s, {sent + 1s, client.truth(sent) + 8760h}), Outcome::invalid);
    EXPECT_EQ(client.sync.stats().refused, 9U);
    EXPECT_EQ(client.error_ms(), 0);
}

TEST(ClockSync, FollowsAServerWhoseClockJumped) {
    for (const Duration jump : {Duration{-1000s}, Duration{-200ms}, Duration{200ms}}) {
        Prober client;
        for (int i = 0; i < 100; ++i) client.probe(20ms, 20ms);
        client.offset += jump;
        EXPECT_EQ(client.probe(20ms, 20ms), Outcome::invalid);
        EXPECT_EQ(client.probe(20ms, 20ms), Outcome::invalid);
        EXPECT_EQ(client.probe(20ms, 20ms), Outcome::added);
        EXPECT_EQ(client.error_ms(), 0);
        EXPECT_EQ(client.sync.stats().restarts, 1U);
    }
}

/// The server's clock takes another speed, with no step.
void change_speed(Prober& client, double speed) {
    const GameTime before = client.truth(client.now);
    client.drift = speed - 1;
    client.offset += before - client.truth(client.now);
}

TEST(ClockSync, FollowsTheServersSpeedWhetherToldOrNot) {
    for (const bool told : {true, false})
        for (const double speed : {0.0, 0.25, 50.0 / 60, 2.0}) {
            SCOPED_TRACE(testing::Message{} << speed << (told ? ", told" : ", untold"));
            sim::Random random{1};
            Prober client;
            const auto probe = [&] { client.probe(random.uniform(20ms, 24ms), random.uniform(20ms, 24ms)); };
            for (int i = 0; i < 100; ++i) probe();
            for (const double next : {speed, 1.0}) {
                change_speed(client, next);
                if (told) {
                    EXPECT_EQ(client.sync.set_server_speed(client.now + 20ms, next), Outcome::replaced);
                    EXPECT_NEAR(client.error_ms(200ms), 0, 5);
                }
                for (int i = 1; i <= 100; ++i) {
                    probe();
                    if (i < 4 && !told) continue;
                    ASSERT_NEAR(client.error_ms(250ms), 0, 8) << "probe " << i << " at speed " << next;
                }
                EXPECT_NEAR(client.sync.stats().server_speed, next, 0.005);
            }
        }
}

TEST(ClockSync, ACountdownAllowsForTheServersSpeed) {
    Prober client;
    client.probe(0ms, 0ms);
    const GameTime kickoff = client.truth(client.now) + 1s;
    EXPECT_EQ(client.sync.set_server_speed(client.now, -1), Outcome::invalid);
    client.sync.set_server_speed(client.now, 0.5);
    EXPECT_EQ(client.sync.local_time(kickoff), client.now + 2s);
    client.sync.set_server_speed(client.now, 0);
    EXPECT_EQ(client.sync.local_time(kickoff), LocalTime::max());
}

TEST(ClockSync, IsAsExactAfterAMonthAndOnAWallClock) {
    Prober client{.offset = 1'700'000'000s + 1ns, .now = LocalTime{720h}};
    for (int i = 0; i < 100; ++i) client.probe(20ms, 20ms);
    EXPECT_EQ(client.error_ms(), 0);
}

TEST(ClockSync, ResetForgetsEverythingAndNothingAllocates) {
    Prober client;
    EXPECT_EQ(allocations_in([&] {
                  for (int i = 0; i < 1000; ++i) client.probe(20ms, 20ms);
                  client.sync.reset();
              }),
              0U);
    EXPECT_FALSE(client.sync.server_time(client.now));
    EXPECT_EQ(client.sync.stats().probes, 0U);
}

TEST(ClockSync, SurvivesAnyCalls) {
    for (std::uint64_t seed = 1; seed <= 30; ++seed) {
        sim::Random random{seed};
        ClockSync sync;
        ClockProbe probe;
        for (int call = 0; call < 1000; ++call) {
            probe = {wander(random, probe.sent, 1s), wander(random, probe.server_time, 1s), wander(random, 0ns, 5ms)};
            if (!accepted(sync.observe(wander(random, probe.sent, 2s), probe))) continue;
            ASSERT_LE(std::abs(sync.stats().drift), ClockSyncOptions{}.max_drift);
            ASSERT_GE(sync.stats().round_trip, sync.stats().min_round_trip);
            ASSERT_TRUE(sync.server_time(wander(random, probe.sent, 1s)));
            ASSERT_TRUE(sync.local_time(wander(random, probe.server_time, 1s)));
        }
    }
}

} // namespace
} // namespace legato::test
