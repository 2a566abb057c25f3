// Servers that change speed, pause, rest and leap.

#include "tests/clock/session.hpp"

#include <limits>

namespace legato::test {
namespace {

/// The share of frames whose speed is within 12% of the server's, in percent.
double pct_at_speed(Session& session, Duration length) {
    int frames = 0, at_speed = 0;
    for (const LocalTime end = session.now() + length; session.now() < end; ++frames) {
        session.run(1ms);
        at_speed += std::abs(session.clock.stats().speed / session.server_speed - 1) < 0.12 ? 1 : 0;
    }
    return 100.0 * at_speed / frames;
}

void expect_to_follow(double speed, bool told, Session session) {
    const Duration settling = told && speed > 0.2 ? 300ms : 1200ms;
    session.run(10s);
    for (const double next : {speed, 1.0}) {
        SCOPED_TRACE(next);
        session.change_speed(next, told);
        session.run(settling);
        EXPECT_NEAR(session.clock.stats().server_speed, next, 0.1 * next);
        session.run(settling);
        EXPECT_GT(pct_at_speed(session, 5s), 97);
        EXPECT_LT(ms(session.clock.stats().delay), ms(session.interval) + 30 * next);
    }
    EXPECT_EQ(session.jumped_frames, 0);
    EXPECT_EQ(session.clock.stats().refused, 0U);
}

TEST(ServerSpeed, IsFollowedWithoutAJumpWhetherToldOrNot) {
    for (const bool told : {true, false})
        for (const bool keeps_beat : {true, false})
            for (const double speed : {0.25, 0.5, 0.8, 2.0})
                for (const int rate : {20, 60})
                    for (const sim::Pacing& pacing : {sim::pacings[0], sim::pacings[2]}) {
                        SCOPED_TRACE(testing::Message{} << speed << (told ? " told, " : " untold, ") << rate << " Hz, "
                                                        << pacing.name << (keeps_beat ? ", same beat" : ""));
                        Session session{rate, pacing};
                        session.keeps_beat = keeps_beat;
                        expect_to_follow(speed, told, session);
                    }
}

TEST(ServerSpeed, CanBeToldBeyondWhatIsMeasured) {
    for (const double speed : {0.05, 10.0}) {
        Session session;
        session.keeps_beat = true;
        expect_to_follow(speed, true, session);
    }
}

TEST(ServerSpeed, TellingItAgainChangesNothingAndNonsenseIsRefused) {
    Session told, untold;
    for (int frame = 0; frame < 300; ++frame) {
        ASSERT_EQ(told.clock.set_server_speed(told.now(), 1), Outcome::replaced);
        for (const double speed : {-1.0, 17.0, std::numeric_limits<double>::quiet_NaN()})
            ASSERT_EQ(told.clock.set_server_speed(told.now(), speed), Outcome::invalid);
        told.run(1ms);
        untold.run(1ms);
        ASSERT_EQ(told.drawn, untold.drawn);
    }
}

void pause(Session& session, Duration length, bool told) {
    const GameTime paused_at = session.server_time;
    session.sending = false;
    session.run(35ms);
    if (told) session.clock.set_server_speed(session.now(), 0);
    session.run(length);
    session.server_time = paused_at;
    session.sending = true;
}

TEST(ServerPause, IsNoStallIfToldAndNothingIsGuessed) {
    Session session{20, {}, {.min_delay = 100ms, .extrapolation = 200ms}};
    session.run(10s);
    const RenderClockStats before = session.clock.stats();
    pause(session, 5s, true);
    EXPECT_EQ(session.clock.stats().buffered, 0s);
    EXPECT_NEAR(ms(session.drawn->waited), 4900, 100);
    session.change_speed(1, true);
    session.run(500ms);
    EXPECT_EQ(pct_at_speed(session, 3s), 100);
    EXPECT_EQ(session.clock.stats().stalls, before.stalls);
    EXPECT_EQ(session.jumped_frames, 0);
}

TEST(ServerPause, IsOverWithinASecondIfUntold) {
    for (const Duration length : {600ms, 5000ms}) {
        Session session;
        session.run(10s);
        pause(session, length, false);
        session.run(1100ms);
        session.expect_calm(session.run(3s));
        EXPECT_EQ(session.jumped_frames, 0);
    }
}

TEST(ServerRests, OfAnyLengthAddNoDelay) {
    for (const Duration rest : {200ms, 400ms, 700ms, 3000ms}) {
        Session session{30};
        for (int round = 0; round < 30; ++round) {
            session.sending = false;
            session.run(rest);
            session.sending = true;
            session.run(200ms);
            ASSERT_LT(ms(session.clock.stats().target_delay), 50) << ms(rest) << " ms, round " << round;
            session.run(300ms);
        }
    }
}

TEST(ServerRests, ActionAfterAHeartbeatIsDrawnFromItsStart) {
    for (const Duration heartbeat : {250ms, 1000ms, 3000ms})
        for (const Duration first_rest : {0s, 10s})
            for (const Duration offbeat : {0ms, 100ms}) {
                SCOPED_TRACE(testing::Message{} << ms(heartbeat) << ", " << ms(first_rest) << ", " << ms(offbeat));
                RenderClock clock;
                const Duration action = 30s + offbeat;
                for (Duration now = 0s;; now += 10ms) {
                    const bool rests = now >= first_rest && now < action;
                    if (now % (rests ? heartbeat : 50ms) == 0s) clock.observe(LocalTime{now}, GameTime{now});
                    const GameTime time = clock.advance(LocalTime{now}).value().time;
                    if (time <= GameTime{action}) continue;
                    EXPECT_LE(now - action, 150ms);
                    EXPECT_LE(time - GameTime{action}, 60ms);
                    break;
                }
            }
}

TEST(ServerLeap, AfterALoadLosesNoPacket) {
    for (const Duration load : {1s, 12s, 200s})
        for (const int backlog : {1, 40}) {
            Session session;
            for (int k = 0; k < backlog; ++k) session.clock.observe(session.now(), GameTime{k * 50ms});
            session.draw();
            session.server_time += backlog * 50ms + load;
            session.run(300ms);
            session.expect_calm(session.run(3s));
            EXPECT_EQ(session.clock.stats().refused, 0U);
            EXPECT_EQ(session.drawn->epoch, 1U);
            EXPECT_EQ(session.jumped_frames, 1);
        }
}

TEST(ServerLeap, AfterASilenceLosesNoPacketAndInFullFlowKeepsTheEpoch) {
    for (const Duration silence : {0ms, 350ms, 2000ms}) {
        Session session;
        session.run(10s);
        session.sending = false;
        session.run(silence);
        session.sending = true;
        session.server_time += 60s;
        session.expect_recovery();
        EXPECT_EQ(session.clock.stats().refused == 0, silence > 0s);
        EXPECT_EQ(session.drawn->epoch, 1U);
    }
}

TEST(ServerLeap, OfOverHalfASecondNeedsProofOnALiveLink) {
    Session session;
    session.run(10s);
    EXPECT_FALSE(session.clock.observe(session.now(), session.server_time + 600ms));
    EXPECT_TRUE(session.clock.observe(session.now(), session.server_time + 400ms));
}

TEST(DrainingQueue, IsCaughtUpInOneOrTwoJumps) {
    for (const int rate : {10, 30, 60})
        for (const double depth : {0.4, 1.0, 2.0, 3.0})
            for (const double slope : {0.3, 0.5, 0.9}) {
                SCOPED_TRACE(testing::Message{} << rate << " Hz, " << depth << " s deep, slope " << slope);
                Session session{rate};
                const auto ramp = [&](double from, double to, double seconds) {
                    for (const LocalTime start = session.now(); session.now() < start + from_seconds(seconds);) {
                        const double share = to_seconds(session.now() - start) / seconds;
                        session.set_link({.delay = 30ms + from_seconds(std::lerp(from, to, share))});
                        session.run(1ms);
                    }
                };
                session.run(5s);
                ramp(0, depth, 5 * depth);
                session.run(10s);
                const std::int64_t before = session.jumped_frames;
                ramp(depth, 0, depth / slope);
                session.set_link({.delay = 30ms});
                session.expect_recovery();
                EXPECT_LE(session.jumped_frames - before, 2);
            }
}

TEST(FrameOrder, ReadingTheClockBeforeTheSocketCostsAFrameAndNoWobble) {
    constexpr Duration frame = 16'683us;
    for (const int rate : {20, 25, 60})
        for (const Duration read_after : {0ms, 2ms}) {
            const auto play = [&](bool socket_first) {
                RenderClock clock;
                sim::FrameScorer scorer{30ms, GameTime{10s}};
                std::int64_t sent = 0;
                for (Duration now = 0s; now < 60s; now += frame) {
                    const auto read_socket = [&](Duration at) {
                        for (; TickRate{rate}.time_of(sent) + 30ms <= GameTime{at}; ++sent)
                            clock.observe(LocalTime{at}, TickRate{rate}.time_of(sent));
                    };
                    if (socket_first) read_socket(now);
                    const auto time = clock.advance(LocalTime{now});
                    if (time) scorer.add(GameTime{now}, time->time, TickRate{rate}.time_of(sent - 1));
                    if (!socket_first) read_socket(now + read_after);
                }
                return scorer.score();
            };
            const sim::Score first = play(true), last = play(false);
            EXPECT_LT(last.wobble_pct, first.wobble_pct + 0.3) << rate << " Hz";
            EXPECT_LT(last.delay_ms, first.delay_ms + ms(frame) + 3) << rate << " Hz";
        }
}

} // namespace
} // namespace legato::test
