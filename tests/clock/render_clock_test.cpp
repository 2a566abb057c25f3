#include "tests/clock/session.hpp"

#include "tests/support/allocations.hpp"

#include <legato/remote/remote_view.hpp>

#include <cmath>

namespace legato::test {
namespace {

constexpr LocalTime at(Duration time) { return LocalTime{time}; }
constexpr GameTime stamped(Duration time) { return GameTime{time}; }

/// Feeds 20 snapshots a second with no latency, and frames of 10 ms. Returns the last frame's answer.
RenderTime play(RenderClock& clock, Duration from, Duration to, Duration stamp_offset = {}) {
    std::optional<RenderTime> render;
    for (Duration now = from; now <= to; now += 10ms) {
        if (now % 50ms == 0s) clock.observe(at(now), stamped(now + stamp_offset));
        render = clock.advance(at(now));
    }
    return render.value();
}

TEST(RenderClock, GivesNothingUntilTheFirstStamp) {
    RenderClock clock;
    EXPECT_FALSE(clock.advance(at(0s)));
    EXPECT_EQ(clock.observe(at(1s), stamped(7s)), Stamp(stamped(7s), 1));
    const RenderTime first = clock.advance(at(1s)).value();
    EXPECT_LE(first.time, stamped(7s));
    EXPECT_EQ(first.epoch, 1U);
    EXPECT_FALSE(first.jumped);
}

TEST(RenderClock, ResetForgetsEverythingAndBeginsAnEpoch) {
    RenderClock clock{{.fixed_delay = 100ms}};
    play(clock, 0s, 12s);
    clock.reset();
    EXPECT_FALSE(clock.advance(at(12s)));
    EXPECT_EQ(clock.stats().snapshots, 0U);
    EXPECT_EQ(clock.stats().send_interval, 0s);
    EXPECT_EQ(clock.observe(at(13s), stamped(0s)), Stamp(stamped(0s), 2));
    EXPECT_EQ(clock.advance(at(13s)), RenderTime(stamped(-100ms), 2, true));
    EXPECT_EQ(clock.advance(at(13010ms)), RenderTime(stamped(-90ms), 2, false));
}

TEST(RenderClock, AcceptsRepeatedAndLateStampsAndIsNotMovedByThem) {
    RenderClock split, whole;
    for (Duration now = 1s; now < 20s; now += 50ms) {
        whole.observe(at(now), stamped(now));
        for (int part = 0; part < 4; ++part) ASSERT_TRUE(split.observe(at(now), stamped(now)));
        ASSERT_TRUE(split.observe(at(now), stamped(std::max<Duration>(now - 500ms, 1s))));
        ASSERT_EQ(split.advance(at(now)), whole.advance(at(now)));
    }
    EXPECT_EQ(split.stats().send_interval, 50ms);
    EXPECT_EQ(split.stats().loss, 0);
    EXPECT_EQ(split.stats().jitter, 0s);
}

TEST(RenderClock, StragglersOfTheOldTimelineDoNotFlipTheEpoch) {
    for (const Duration age : {6s, 600s}) {
        RenderClock clock;
        play(clock, 0s, 5s, age - 5s);
        ASSERT_EQ(play(clock, 5050ms, 6s, -5s).epoch, 2U);
        for (Duration late = 0ms; late < 500ms; late += 50ms)
            EXPECT_FALSE(clock.observe(at(6s + late), stamped(age + late)));
        EXPECT_EQ(play(clock, 6500ms, 7s, -5s).epoch, 2U);
        EXPECT_EQ(clock.stats().restarts, 1U);
    }
}

TEST(RenderClock, FalseStampsAmongTrueOnesNeverAddUpToARestart) {
    RenderClock clock;
    play(clock, 0s, 1s);
    for (Duration now = 1050ms; now < 30s; now += 50ms) {
        EXPECT_FALSE(clock.observe(at(now), stamped(now + 1h)));
        EXPECT_EQ(play(clock, now, now).epoch, 1U);
    }
}

TEST(RenderClock, ALeapOfAFewSecondsIsAJumpOnTheSameTimeline) {
    RenderClock clock{{.fixed_delay = 100ms}};
    play(clock, 0s, 5s);
    EXPECT_EQ(play(clock, 5010ms, 7s, 3s), RenderTime(stamped(9900ms), 1));
    EXPECT_EQ(clock.stats().jumps, 1U);
}

TEST(RenderClock, AWildFirstStampDoesNotStayNewestInAView) {
    RenderClock clock;
    RemoteView<double> view{{.capacity = 4, .mode = ReadMode::extrapolate}};
    view.push(clock.observe(at(0s), stamped(1000s)).value(), 99, 0.0);
    for (int k = 1; k <= 10; ++k)
        if (const auto stamp = clock.observe(at(k * 100ms), stamped(k * 100ms))) view.push(*stamp, k, 10.0);
    const Epoch epoch = clock.advance(at(1s)).value().epoch;
    EXPECT_NEAR(view.sample(RenderTime{stamped(1100ms), epoch}).value().state, 11, 1e-9);
}

TEST(RenderClock, HoldsAtTheNewestStampOrRunsPastItByTheAllowance) {
    for (const Duration allowance : {0ms, 120ms}) {
        RenderClock clock{{.extrapolation = allowance}};
        play(clock, 0s, 5s);
        for (Duration now = 5s; now < 6s; now += 10ms) clock.advance(at(now));
        EXPECT_EQ(clock.advance(at(6s)).value().time, stamped(5s + allowance));
        EXPECT_EQ(clock.stats().buffered, -allowance);
        EXPECT_EQ(clock.stats().speed, 0);
        EXPECT_TRUE(clock.stats().stalled);
    }
}

TEST(RenderClock, AnAllowanceRidesOutAShortStall) {
    Session holding, extrapolating{20, {}, {.extrapolation = 200ms}};
    const auto stalls_added = [](Session& session) {
        session.run(10s);
        const std::uint64_t before = session.clock.stats().stalls;
        session.channel.link().stall_until(session.now() + 150ms);
        session.expect_recovery();
        return session.clock.stats().stalls - before;
    };
    EXPECT_EQ(stalls_added(holding), 1U);
    EXPECT_EQ(stalls_added(extrapolating), 0U);
}

TEST(RenderClock, KeepsToTheBoundsOnItsDelay) {
    Session calm{20, {}, {.min_delay = 120ms}}, rough{20, {}, {.max_delay = 80ms, .extrapolation = 1s}};
    rough.set_link({.jitter = 200ms});
    calm.run(10s);
    rough.run(10s);
    for (int frame = 0; frame < 2000; ++frame) {
        calm.run(1ms);
        rough.run(1ms);
        ASSERT_EQ(calm.clock.stats().target_delay, 120ms);
        ASSERT_NEAR(ms(calm.clock.stats().delay), 120, 2);
        ASSERT_EQ(rough.clock.stats().target_delay, 80ms);
    }
}

TEST(RenderClock, AimsForAtMostAnIntervalPlus400MsUnlessAllowedMore) {
    const auto target = [](std::optional<Duration> max_delay) {
        Session session{20, {}, {.smoothness = 1s, .max_delay = max_delay}};
        session.set_link({.stall_every = 1s, .stall = 700ms});
        session.run(30s);
        return session.clock.stats().target_delay;
    };
    EXPECT_EQ(target(std::nullopt), 450ms);
    EXPECT_GT(target(1s), 650ms);
}

TEST(RenderClock, ReportsTheIntervalLossAndJitterOfALink) {
    Session session{60};
    session.set_link({.delay = 20ms, .jitter = 40ms, .loss = 0.1, .duplicates = 0.2});
    session.run(20s);
    double loss = 0, jitter = 0;
    for (int second = 0; second < 100; ++second) {
        session.run(1s);
        loss += session.clock.stats().loss / 100;
        jitter += ms(session.clock.stats().jitter) / 100;
        ASSERT_NEAR(ms(session.clock.stats().send_interval), 16.667, 0.01);
    }
    EXPECT_NEAR(loss, 0.1, 0.02);
    EXPECT_NEAR(jitter, 10, 1); // A quarter of a uniform range.
}

TEST(RenderClock, JitterDoesNotDependOnWhichClockIsAhead) {
    for (const Duration offset : {0s, -10s, 10s}) {
        RenderClock clock;
        for (int k = 0; k < 200; ++k) clock.observe(at(k * 50ms + k % 2 * 40ms + offset), stamped(k * 50ms));
        EXPECT_NEAR(ms(clock.stats().jitter), 20.5, 0.05);
    }
}

TEST(RenderClock, EvenFramesLandJustShortOfStampsAndSaveDelay) {
    const double aligned = Session{20, sim::pacings[0]}.run(100s).delay_ms;
    const double unaligned = Session{20, {"", 16'000us}}.run(100s).delay_ms;
    EXPECT_LT(aligned, unaligned - 4);
}

TEST(RenderClock, SlowsDownWhileASnapshotIsOverdue) {
    RenderClock clock{{.min_delay = 200ms}};
    play(clock, 0s, 5s);
    for (Duration now = 5s; now <= 5150ms; now += 10ms) clock.advance(at(now));
    EXPECT_NEAR(clock.stats().speed, 0.902, 1e-6);
    EXPECT_FALSE(clock.stats().stalled);
}

TEST(FixedDelay, IsExactAtAnyAgeOfTheServer) {
    for (const Duration start : {0ms, 16'777'217ms, 86'400'003ms, 1'700'000'060'000ms}) {
        RenderClock clock{{.fixed_delay = 100ms}};
        for (Duration now = 0s; now < 5s; now += 10ms)
            ASSERT_EQ(play(clock, now, now, start).time, stamped(start + now - 100ms));
    }
}

TEST(FixedDelay, SpeedsUpWhenBehindAtAnyAgeOfTheServer) {
    for (const Duration start : {0ms, 1'700'000'000'000ms}) {
        RenderClock clock{{.fixed_delay = 100ms}};
        play(clock, 0s, 990ms, start);
        play(clock, 1s, 1s, start + 100ms);
        EXPECT_NEAR(clock.stats().speed, 1.098, 1e-6);
    }
}

TEST(FixedDelay, ClosesASmallErrorCompletely) {
    RenderClock clock{{.fixed_delay = 100ms}};
    play(clock, 0s, 990ms);
    EXPECT_NEAR(ms(play(clock, 1s, 3s, 9ms).time - stamped(2900ms)), 9, 0.005);
}

TEST(FixedDelay, KeepsASmallDifferenceOfRate) {
    Session session{20, {"", 16ms}, {.fixed_delay = 100ms}};
    session.set_link({});
    session.server_speed = 1.03;
    session.run(10s);
    const GameTime before = session.drawn->time;
    session.run(100 * 16ms);
    EXPECT_NEAR(ms(session.drawn->time - before), 1648, 0.01);
}

/// How far the clock moves in `seconds` of frames whose lengths are no whole number of any unit.
Duration played_in(int seconds, int fps) {
    RenderClock clock{{.fixed_delay = 1500ms}};
    const TickRate frames{fps};
    GameTime time{};
    for (std::int64_t frame = 0; frame <= std::int64_t{seconds} * fps; ++frame) {
        const Duration now = frames.time_of(frame).time_since_epoch();
        if (frame % fps == 0) clock.observe(at(now), stamped(now));
        time = clock.advance(at(now)).value().time;
    }
    return time - stamped(-1500ms);
}

TEST(FixedDelay, LosesNoTimeAtAnyFrameRate) {
    for (const int fps : {60, 144, 2000}) EXPECT_EQ(played_in(60, fps), 60s);
}

TEST(FixedDelay, DoesNotDriftInTenHours) { EXPECT_EQ(played_in(36'000, 60), 10h); }

/// From 1 s on, the clock should be 100 ms further back. It must get there by slowing down, by at most 10%.
void expect_gentle_retreat(RenderClock& clock, Duration stamp_offset) {
    GameTime last = clock.advance(at(1s)).value().time;
    EXPECT_EQ(last, stamped(900ms));
    for (Duration now = 1010ms; now <= 8s; now += 10ms) {
        const GameTime time = play(clock, now, now, stamp_offset).time;
        ASSERT_GE(time - last, 9ms);
        last = time;
    }
    EXPECT_NEAR(ms(last - stamped(7800ms)), 0, 0.01);
}

TEST(FixedDelay, SlowsDownWhenTheServerTurnsOutToBeBehind) {
    RenderClock clock{{.fixed_delay = 100ms, .extrapolation = 100ms}};
    play(clock, 0s, 1s);
    expect_gentle_retreat(clock, -100ms);
}

TEST(FixedDelay, SlowsDownToReachALongerDelay) {
    RenderClock clock{{.fixed_delay = 100ms}};
    play(clock, 0s, 1s);
    clock.set_options({.fixed_delay = 200ms});
    EXPECT_EQ(clock.options().fixed_delay, 200ms);
    expect_gentle_retreat(clock, 0ms);
}

TEST(FixedDelay, IgnoresAFrameInThePast) {
    RenderClock clock{{.fixed_delay = 100ms}};
    play(clock, 0s, 10s);
    for (const LocalTime past : {at(9s), LocalTime::min()})
        EXPECT_EQ(clock.advance(past), RenderTime(stamped(9900ms), 1));
    EXPECT_EQ(clock.advance(at(10010ms)), RenderTime(stamped(9910ms), 1));
}

TEST(FixedDelay, DrawsBeforeTimeZero) {
    RenderClock clock{{.fixed_delay = 100ms}};
    clock.observe(at(0s), stamped(-2s));
    EXPECT_EQ(clock.advance(at(0s)).value().time, stamped(-2100ms));
}

TEST(FixedDelay, CatchesUpWithoutOvershooting) {
    for (const Duration first_lag : {300ms, 190ms}) { // One is closed by a jump, and one by speed.
        Session session{20, {"", 16'667us}, {.fixed_delay = first_lag}};
        session.set_link({});
        session.run(1s);
        session.clock.set_options({.fixed_delay = 100ms});
        for (int frame = 0; frame < 900; ++frame) {
            const GameTime before = session.drawn->time;
            session.run(1ms);
            ASSERT_GT(session.drawn->time, before);
            ASSERT_GE(session.server_time - session.drawn->time, 99ms);
        }
        EXPECT_NEAR(ms(session.server_time - session.drawn->time), 100, 0.01);
    }
}

TEST(FixedDelay, JumpsOnceAfterAFreezeInsteadOfFastForwarding) {
    for (const Duration delay : {100ms, 0ms}) {
        Session session{20, {"", 16'667us, {}, true}, {.fixed_delay = delay}};
        session.set_link({});
        session.run(5s);
        session.pass(15s);
        session.draw();
        EXPECT_TRUE(session.drawn->jumped);
        EXPECT_LE(session.server_time - session.drawn->time, delay + 50ms);
        session.run(2s);
        EXPECT_NEAR(ms(session.server_time - session.drawn->time), ms(delay), 50);
        EXPECT_EQ(session.jumped_frames, 1);
    }
}

TEST(RenderClock, NeverAllocates) {
    EXPECT_EQ(allocations_in([] {
                  RenderClock clock;
                  play(clock, 0s, 10s);
                  play(clock, 10s, 20s, -1h);
                  clock.reset();
              }),
              0U);
}

/// Mostly a small step from `usual`, and at times anything at all.
Duration arbitrary(sim::Random& random, Duration usual, double wildness) {
    constexpr std::array extremes{Duration::min(), Duration::max(), Duration{}, Duration::max() - 1s,
                                  Duration::min() + 1s};
    if (random.chance(wildness)) return extremes[static_cast<std::size_t>(random.next() % extremes.size())];
    const Duration step = random.chance(wildness)
                              ? Duration{static_cast<std::int64_t>(random.next()) >> (random.next() % 64)}
                              : random.uniform(-1ms, 30ms);
    return Duration{static_cast<std::int64_t>(static_cast<std::uint64_t>(usual.count()) +
                                              static_cast<std::uint64_t>(step.count()))};
}

TEST(RenderClock, KeepsItsPromisesWhateverItIsGivenAndThenRecovers) {
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
        SCOPED_TRACE(seed);
        sim::Random random{seed};
        const double wildness = std::pow(0.1, random.uniform(0.5, 3));
        const auto setting = [&] { return arbitrary(random, 50ms, 0.3); };
        const auto maybe = [&] { return random.chance(0.3) ? std::optional{setting()} : std::nullopt; };
        Session session;
        RenderClock& clock = session.clock;
        Duration now = setting(), stamp = setting();
        RenderTime last;
        for (int call = 0; call < 2000; ++call) {
            if (random.chance(0.005)) clock.set_options({setting(), setting(), maybe(), maybe(), setting()});
            if (random.chance(0.001)) clock.reset();
            now = arbitrary(random, now, wildness);
            stamp = arbitrary(random, stamp, wildness);
            if (random.chance(0.5)) {
                clock.observe(at(now), stamped(stamp));
            } else if (const auto render = clock.advance(at(now))) {
                ASSERT_TRUE(render->epoch > last.epoch || (render->epoch == last.epoch && render->time >= last.time));
                ASSERT_TRUE(render->epoch == last.epoch || render->epoch == 1 || render->jumped);
                last = *render;
            }
            const RenderClockStats stats = clock.stats();
            ASSERT_TRUE(stats.loss >= 0 && stats.loss <= 1 && stats.speed >= 0 && stats.speed < 5 &&
                        stats.jitter >= 0s);
        }
        clock.set_options({});
        session.restart_at(stamped(77h));
        for (int frame = 0; frame < 600; ++frame) { // Unscored: the scorer cannot take times that are centuries off.
            session.pass(16'683us);
            session.draw();
        }
        session.expect_calm(session.run(5s));
    }
}

} // namespace
} // namespace legato::test
