// What real sessions have and recorded traces lack, each on a seeded link at several send rates and frame pacings.

#include "tests/clock/session.hpp"

#include "sim/networks.hpp"
#include "tests/support/reference.hpp"

#include <cmath>

namespace legato::test {
namespace {

constexpr std::array frame_pacings{sim::pacings[0], sim::pacings[1], sim::pacings[2], sim::Pacing{"slow", 33'333us},
                                   sim::Pacing{"steady, polled", 16'683us, {}, true}};

/// Runs `scenario` on sessions that have had 20 calm seconds.
template <class Scenario>
void in_each_session(Scenario scenario, std::initializer_list<int> rates = {10, 20, 60, 128}) {
    for (const int rate : rates) {
        for (const sim::Pacing& pacing : frame_pacings) {
            SCOPED_TRACE(std::to_string(rate) + " Hz, " + pacing.name + " frames");
            Session session{rate, pacing};
            session.run(20s);
            scenario(session);
        }
    }
}

TEST(ClockScenario, ACalmLinkLooksCalm) {
    in_each_session([](Session& session) {
        const sim::Score score = session.run(60s);
        session.expect_calm(score);
        EXPECT_LT(score.wobble_pct, 1);
        EXPECT_EQ(session.jumped_frames, 0);
    });
}

TEST(ClockScenario, FollowsDriftForADay) {
    for (const double drift : {500e-6, -500e-6}) {
        Session session{20, frame_pacings[3]};
        session.server_speed = 1 + drift;
        session.run(10s);
        for (int hour = 0; hour < 24; ++hour) session.expect_calm(session.run(1h));
        EXPECT_EQ(session.jumped_frames, 0);
    }
}

TEST(ClockScenario, FollowsARouteChangeEitherWay) {
    in_each_session(
        [](Session& session) {
            for (const Duration delay : {110ms, 30ms, 55ms, 400ms, 30ms}) {
                SCOPED_TRACE(ms(delay));
                session.set_link({.delay = delay, .jitter = 2ms});
                session.expect_recovery();
            }
            EXPECT_EQ(session.drawn->epoch, 1U);
        },
        {1, 10, 20, 60, 128});
}

TEST(ClockScenario, FollowsAChangeOfSendRate) {
    in_each_session(
        [](Session& session) {
            for (const int ms_apart : {16, 50, 100, 66, 33, 1000, 700, 1000, 500, 16, 1000, 50}) {
                SCOPED_TRACE(ms_apart);
                session.interval = (3 * session.interval + ms_apart * 1ms) / 4; // The change falls between ticks.
                session.run(session.interval);
                session.interval = ms_apart * 1ms;
                session.expect_recovery();
                EXPECT_NEAR(ms(session.clock.stats().send_interval), ms_apart, 0.5);
                EXPECT_LT(session.clock.stats().loss, 0.01);
            }
        },
        {20});
}

TEST(ClockScenario, PlaysOneSnapshotASecond) {
    for (const sim::Pacing& pacing : frame_pacings) Session{1, pacing}.expect_recovery();
}

TEST(ClockScenario, PlaysUnevenStamps) {
    in_each_session(
        [](Session& session) {
            for (const double unevenness : {0.02, 0.2, 0.4}) {
                SCOPED_TRACE(unevenness);
                session.unevenness = unevenness;
                session.run(10s);
                session.expect_calm(session.run(30s));
            }
        },
        {20, 60});
}

TEST(ClockScenario, FollowsAServerThatRunsSlowOrFast) {
    for (const double speed : {0.998, 0.99, 0.95, 0.92, 0.9, 0.8, 0.5, 1.05, 1.5}) {
        SCOPED_TRACE(speed);
        in_each_session(
            [speed](Session& session) {
                session.server_speed = speed;
                session.expect_recovery();
                if (std::abs(speed - 1) < 0.09) {
                    EXPECT_LT(session.bad_pct_in_real_time, 1);
                }
                session.server_speed = 1;
                session.expect_recovery();
                EXPECT_EQ(session.drawn->epoch, 1U);
            },
            {20, 60});
    }
}

TEST(ClockScenario, HoldsThroughAMinuteOfSilenceThenJumpsOnce) {
    in_each_session([](Session& session) {
        const std::uint64_t stalls = session.clock.stats().stalls;
        session.sending = false;
        session.run(60s);
        EXPECT_TRUE(session.clock.stats().stalled);
        EXPECT_EQ(session.clock.stats().stalls, stalls + 1);
        EXPECT_EQ(session.clock.stats().buffered, 0s);
        session.sending = true;
        session.expect_recovery();
        EXPECT_EQ(session.jumped_frames, 1);
        EXPECT_EQ(session.drawn->epoch, 1U);
    });
}

TEST(ClockScenario, GoesOnWithAServerThatWasPausedForAMinute) {
    in_each_session([](Session& session) {
        const GameTime paused_at = session.server_time;
        session.sending = false;
        session.run(60s);
        session.server_time = paused_at;
        session.sending = true;
        session.expect_recovery();
        EXPECT_EQ(session.drawn->epoch, 1U);
    });
}

TEST(ClockScenario, JumpsOnceAfterALocalFreezeAndKeepsItsDelay) {
    enum class Backlog { at_once, in_pieces, after_the_frame, mostly_lost };
    using enum Backlog;
    for (const Backlog backlog : {at_once, in_pieces, after_the_frame, mostly_lost}) {
        SCOPED_TRACE(static_cast<int>(backlog));
        in_each_session([backlog](Session& session) {
            const Duration before = session.clock.stats().target_delay;
            session.pass(2s);
            session.sending = backlog != mostly_lost;
            session.pass(13s);
            session.sending = true;
            if (backlog == after_the_frame) session.draw(0);
            for (int frame = 0; backlog == in_pieces && frame < 20; ++frame) {
                session.draw(100);
                session.pass(16ms);
            }
            session.draw();
            session.run(1s);
            EXPECT_NEAR(ms(session.clock.stats().target_delay), ms(before), 3);
            session.expect_calm(session.run(5s));
            EXPECT_EQ(session.jumped_frames, 1);
            EXPECT_EQ(session.clock.stats().jumps, 1U);
            EXPECT_EQ(session.clock.stats().refused, 0U);
        });
    }
}

TEST(ClockScenario, IgnoresOneStampAYearOff) {
    for (const Duration error : {8760h, -8760h}) {
        in_each_session([error](Session& session) {
            Session untouched = session;
            EXPECT_FALSE(session.clock.observe(session.now(), session.server_time + error));
            session.expect_recovery();
            untouched.expect_recovery();
            EXPECT_EQ(session.drawn, untouched.drawn);
            EXPECT_EQ(session.clock.stats().refused, 1U);
        });
    }
}

TEST(ClockScenario, RecoversFromAStampThatIsFalseButPlausible) {
    for (const Duration error : {100ms, 400ms, 900ms, 5000ms}) {
        SCOPED_TRACE(ms(error));
        in_each_session([error](Session& session) {
            session.clock.observe(session.now(), session.server_time + error);
            session.expect_recovery();
        });
    }
}

TEST(ClockScenario, RecoversFromAFalseFirstStamp) {
    for (const Duration error : std::initializer_list<Duration>{8760h, -8760h, 5s, 1s, -5s}) {
        SCOPED_TRACE(ms(error));
        Session session;
        session.clock.observe(session.now(), GameTime{error});
        session.expect_recovery();
    }
}

TEST(ClockScenario, FollowsAndReportsARestart) {
    for (const GameTime start : {GameTime{}, GameTime{-50h}, GameTime{8760h}}) {
        in_each_session(
            [start](Session& session) {
                const std::int64_t jumps = session.jumped_frames;
                session.restart_at(start);
                session.run(100ms);
                session.restart_at(session.server_time); // The last old packet has come: score only the new.
                session.run(3 * session.interval + 200ms);
                EXPECT_EQ(session.drawn->epoch, 2U);
                session.expect_recovery();
                EXPECT_EQ(session.clock.stats().restarts, 1U);
                EXPECT_EQ(session.jumped_frames, jumps + 1);
            },
            {1, 20, 60});
    }
}

TEST(ClockScenario, SurvivesFrameTimesThatRepeatOrGoBack) {
    in_each_session([](Session& session) {
        for (const Duration back : std::initializer_list<Duration>{0s, 1ms, 40ms, 5s, 24h, 0s}) {
            const RenderTime before = *session.drawn;
            EXPECT_EQ(session.clock.advance(session.now() - back), before);
            session.expect_calm(session.run(2s));
        }
        EXPECT_EQ(session.jumped_frames, 0);
    });
}

TEST(ClockScenario, FollowsALocalClockThatIsSetBackOrForward) {
    in_each_session([](Session& session) {
        for (const Duration shift : std::initializer_list<Duration>{-50ms, -5s, -1h, 200ms, 1h}) {
            SCOPED_TRACE(ms(shift));
            session.local_offset += shift;
            session.expect_recovery();
        }
        EXPECT_EQ(session.drawn->epoch, 1U);
    });
}

TEST(ClockScenario, DrawsTheSameWhereverServerTimeStarts) {
    for (const Duration start : std::initializer_list<Duration>{1'700'000'000'000ms, -15s, -1'700'000'000'000ms}) {
        Session shifted, from_zero;
        shifted.restart_at(GameTime{start});
        shifted.expect_recovery();
        from_zero.expect_recovery();
        EXPECT_EQ(shifted.drawn->time - start, from_zero.drawn->time);
    }
}

sim::Score on_builtin_networks(const RenderClockOptions& options) {
    static const std::vector<sim::Trace> networks = sim::builtin_networks();
    std::vector<sim::Score> scores;
    for (const sim::Trace& network : networks)
        for (const int rate : {20, 60})
            scores.push_back(sim::play(sim::Schedule{network, TickRate{rate}, sim::pacings[0]}, RenderClock{options}));
    return sim::pool(scores);
}

TEST(ClockScenario, BeatsAFixedDelayOnTheBuiltInNetworks) {
    const sim::Score adaptive = on_builtin_networks({}), fixed = on_builtin_networks({.fixed_delay = 75ms});
    EXPECT_LT(adaptive.delay_ms, 0.7 * fixed.delay_ms);
    EXPECT_LT(adaptive.bad_pct, fixed.bad_pct);
    EXPECT_LT(adaptive.wobble_pct, 2.6);
    EXPECT_EQ(adaptive.backward_steps, 0);
}

TEST(ClockScenario, SmoothnessTradesDelayForStalls) {
    sim::Score last = on_builtin_networks({.smoothness = 1ms});
    for (const Duration smoothness : {4ms, 12ms, 50ms, 200ms}) {
        const sim::Score score = on_builtin_networks({.smoothness = smoothness});
        EXPECT_GT(score.delay_ms, last.delay_ms);
        EXPECT_LT(score.bad_pct, last.bad_pct);
        last = score;
    }
}

/// A recorded network in the reference folder, scored at both send rates and all three pacings.
sim::Score score_recording(const std::string& file) {
    const auto from_ms = [](double value) { return std::llround(value * 1000) * 1us; };
    sim::Trace trace;
    for (const Row& row : read_reference(file)) {
        trace.probes.push_back({from_ms(row.number("send_ms"))});
        if (row.has("delay_ms")) trace.probes.back().delay = from_ms(row.number("delay_ms"));
    }
    std::vector<sim::Score> scores;
    for (const int rate : {20, 60})
        for (const sim::Pacing& pacing : sim::pacings)
            scores.push_back(sim::play(sim::Schedule{trace, TickRate{rate}, pacing}, RenderClock{}));
    return sim::pool(scores);
}

TEST(ClockConformance, MeetsItsTargetsOnRecordedNetworks) {
    LEGATO_NEED_REFERENCE("playout/net");
    std::vector<sim::Score> scores;
    for (const auto& entry : std::filesystem::directory_iterator{reference_path("playout/net")})
        if (entry.path().extension() == ".csv")
            scores.push_back(score_recording("playout/net/" + entry.path().filename().string()));
    ASSERT_FALSE(scores.empty());

    const sim::Score all = sim::pool(scores);
    EXPECT_LE(all.delay_ms, 65);
    EXPECT_LE(all.bad_pct, 2.10);
    EXPECT_LE(all.wobble_pct, 2.6);
    EXPECT_EQ(all.backward_steps, 0);
}

TEST(ClockConformance, LooksCalmOnRecordedEthernet) {
    LEGATO_NEED_REFERENCE("playout/net/ethernet.csv");
    EXPECT_LT(score_recording("playout/net/ethernet.csv").wobble_pct, 1);
}

} // namespace
} // namespace legato::test
