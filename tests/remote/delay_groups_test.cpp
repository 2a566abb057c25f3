// A scene driven by the real clock, over a synthetic link.

#include "tests/remote/support.hpp"

#include <legato/remote/remote_view.hpp>

#include <functional>
#include <map>
#include <random>

namespace legato::test {
namespace {

/// A client at 60 frames a second. Every entity moves at 1 m/s.
struct Session {
    /// The packets of one server tick, each a list of ids.
    using Packets = std::vector<std::vector<int>>;

    TickRate rate{20};
    std::function<Packets(std::int64_t tick)> send;
    RenderClock clock{};
    MoverScene scene{few()};
    Duration part_spacing = 3ms, jitter = 2ms;

    LocalTime now{};
    std::int64_t tick = 0;
    std::multimap<LocalTime, std::pair<GameTime, std::vector<int>>> in_flight{};
    std::mt19937 random{7};
    RenderTime time{};

    void frame(Duration length = 16'666'667ns) {
        for (now += length; rate.time_of(tick).time_since_epoch() <= now.time_since_epoch(); ++tick) {
            LocalTime arrival{rate.time_of(tick).time_since_epoch()};
            for (auto& ids : send(tick)) {
                in_flight.emplace(arrival + jitter * (random() % 100) / 100, std::pair{rate.time_of(tick), ids});
                arrival += part_spacing;
            }
        }
        for (; !in_flight.empty() && in_flight.begin()->first <= now; in_flight.erase(in_flight.begin())) {
            const auto& [sent, ids] = in_flight.begin()->second;
            if (const auto stamp = clock.observe(now, sent))
                for (const int id : ids) scene.push(*stamp, id, {to_seconds(sent.time_since_epoch())});
        }
        scene.advance(time = clock.advance(now).value_or(time));
    }

    /// The share of reads that were held.
    double run(Duration length) {
        double held = 0, reads = 0;
        for (const LocalTime end = now + length; now < end;) {
            frame();
            held += static_cast<double>(scene.stats().held);
            reads += static_cast<double>(scene.stats().entities);
        }
        return held / reads;
    }

    [[nodiscard]] double lag_ms(int id) const {
        return 1000 * (to_seconds(now.time_since_epoch()) - scene.find(id)->state.x);
    }
};

Session::Packets everyone(std::int64_t) { return {{0, 1, 2}}; }

TEST(DelayGroups, EntitiesInEverySnapshotGetNoExtraDelayEvenOnABadLink) {
    Session session{.send = everyone, .jitter = 120ms};
    for (int second = 0; second < 30; ++second) {
        session.run(1s);
        EXPECT_EQ(session.scene.stats().group_delays[0], 0ms);
    }
}

TEST(DelayGroups, SnapshotsThatCarryAThirdEachRarelyHold) {
    for (const int hertz : {10, 20, 30, 60}) {
        Session session{.rate = TickRate{hertz}, .send = [](std::int64_t tick) {
                            const int turn = static_cast<int>(tick % 3);
                            return Session::Packets{{turn, turn + 3, turn + 6}};
                        }};
        EXPECT_LT(session.run(30s), 0.02) << hertz << " Hz, counted from the first frame";
        EXPECT_LT(session.lag_ms(0), 3000.0 / hertz + 30) << hertz << " Hz";
    }
}

TEST(DelayGroups, SnapshotsThatAreSplitOverPacketsRarelyHold) {
    for (const Duration spacing : {0ms, 3ms, 15ms}) {
        Session session{.send = [](std::int64_t) { return Session::Packets{{0, 1}, {2, 3}, {4, 5}}; },
                        .part_spacing = spacing};
        EXPECT_LT(session.run(30s), 0.02);
        EXPECT_LT(session.lag_ms(0), 50 + 30 + 2000 * to_seconds(spacing));
    }
}

TEST(DelayGroups, PacketsWithNoEntityInThemDoNotSetTheDelay) {
    Session session{.rate = TickRate{60},
                    .send = [](std::int64_t tick) { return tick % 6 == 0 ? everyone(tick) : Session::Packets{{}}; }};
    EXPECT_LT(session.run(30s), 0.02);
    EXPECT_LT(session.lag_ms(0), 100 + 30);
}

TEST(DelayGroups, AStallIsLeftToAClockThatExtrapolates) {
    Session session{.send = everyone, .clock = RenderClock{{.extrapolation = 250ms}}, .jitter = 120ms};
    for (int second = 0; second < 30; ++second) {
        session.run(1s);
        EXPECT_EQ(session.scene.stats().group_delays[0], 0ms);
    }
}

TEST(DelayGroups, AreLearnedFromEntitiesWhoseEndIsAnnouncedOrWhoseSnapshotHasEnded) {
    for (const bool announced : {false, true}) {
        MoverScene scene{few()};
        if (announced) scene.despawn(ms(60'000), 1);
        for (int now = 0; now < 5000; now += 20) {
            scene.push(ms(now), 0, {});
            if (!announced) scene.end_snapshot(ms(now), Absent::not_sent());
            if (now % 100 == 0) scene.push(ms(now), 1, {});
            scene.advance(ms(now - 10));
        }
        EXPECT_NEAR(to_seconds(scene.stats().group_delays[0]), 0.075, 0.01) << announced;
    }
}

Session fast_and_slow() {
    Session session{.rate = TickRate{60}, .send = [](std::int64_t tick) {
                        return tick % 30 == 0 ? Session::Packets{{0, 1, 2}} : Session::Packets{{0, 1}};
                    }};
    session.frame();
    EXPECT_EQ(session.scene.set_group(2, 1), Outcome::replaced);
    EXPECT_EQ(session.scene.set_group(3, 1), Outcome::invalid);
    session.run(5s);
    return session;
}

TEST(DelayGroups, EachRateGetsTheDelayThatSuitsIt) {
    Session session = fast_and_slow();
    for (int frame = 0; frame < 1200; ++frame) {
        session.frame();
        ASSERT_EQ(session.scene.find(2)->source, Source::interpolated) << frame;
        ASSERT_LT(session.lag_ms(0), 50);
        ASSERT_NEAR(session.lag_ms(2), 510, 30);
    }
    session.frame(15s);
    EXPECT_LT(session.run(2s), 0.02) << "a freeze is no reason to forget the delay";
}

TEST(DelayGroups, MovingBetweenGroupsMakesNoJump) {
    Session session = fast_and_slow();
    for (const std::size_t group : {1U, 0U}) {
        session.scene.set_group(1, group);
        for (int frame = 0; frame < 180; ++frame) {
            const double before = session.scene.find(1)->state.x;
            session.frame();
            const double speed = (session.scene.find(1)->state.x - before) * 60;
            ASSERT_TRUE(speed > 0.4 && speed < 1.4) << speed;
        }
        EXPECT_EQ(session.scene.find(1)->time, session.scene.find(group == 1 ? 2 : 0)->time);
    }
}

TEST(DelayGroups, TheDelayFallsWhenUpdatesComeOftenAgain) {
    Session session = fast_and_slow();
    session.send = everyone;
    EXPECT_LT(session.run(25s), 0.01);
    EXPECT_EQ(session.scene.stats().group_delays[1], 0ms);
}

TEST(DelayGroups, OneEntityThatPausesDelaysNobody) {
    Session session{.send = [](std::int64_t tick) {
        return tick % 100 < 70 ? Session::Packets{{0, 1, 2}} : Session::Packets{{0, 1}};
    }};
    for (int second = 0; second < 30; ++second) {
        session.run(1s);
        EXPECT_EQ(session.scene.stats().group_delays[0], 0ms);
    }
}

TEST(DelayGroups, RestsOfAnyLengthAreNoSendRate) {
    struct Habit {
        int walk, least_rest, most_rest, heartbeat; // In ticks.
    };
    for (const Habit habit : {Habit{20, 2, 5, 0}, {20, 6, 60, 0}, {2, 6, 60, 0}, {10, 100, 300, 30}}) {
        RenderClock clock;
        MoverScene scene{few()};
        std::mt19937 random{1};
        struct Walker {
            double x = 0;
            int left = 0; ///< Ticks of walking if above zero, else of resting.
        };
        std::array<Walker, 4> walkers{};
        for (int tick = 0; tick < 900; ++tick) {
            const GameTime time = TickRate{30}.time_of(tick);
            const Stamp stamp = clock.observe(LocalTime{time.time_since_epoch()}, time).value();
            for (int id = 0; Walker & walker : walkers) {
                const bool walks = walker.left > 0;
                if (walks || (habit.heartbeat > 0 && tick % habit.heartbeat == 0))
                    scene.push(stamp, id, {walker.x += walks ? 0.1 : 0});
                const int rest =
                    habit.least_rest + static_cast<int>(random() % 1000) % (habit.most_rest - habit.least_rest);
                walker.left = walks ? (walker.left > 1 ? walker.left - 1 : -rest)
                                    : (walker.left < -1 ? walker.left + 1 : habit.walk);
                ++id;
            }
            scene.advance(clock.advance(LocalTime{time.time_since_epoch()}));
            ASSERT_EQ(scene.stats().group_delays[0], 0ms) << "rests from " << habit.least_rest << ", tick " << tick;
        }
    }
}

TEST(DelayGroups, WhatHasArrivedIsPlayedOutWhenTheServerGoesQuiet) {
    for (const bool told : {false, true}) {
        Session session = fast_and_slow();
        while (session.tick % 30 != 1) session.frame();
        session.frame();
        const GameTime last = session.rate.time_of(session.tick - 2);
        session.scene.despawn(last, 2);
        session.scene.push_event(last, 1, 'd', 2);
        session.scene.set_group(1, 1);
        session.send = [](std::int64_t) { return Session::Packets{}; };
        if (told) session.clock.set_server_speed(session.now, 0);

        std::size_t events = 0;
        for (int frame = 0; frame < 60; ++frame) {
            const auto* boss = session.scene.find(2);
            const double before = boss != nullptr ? boss->state.x : 0;
            session.frame();
            events += session.scene.events().size();
            if (const auto* after = session.scene.find(2)) {
                ASSERT_NEAR((after->state.x - before) * 60, 1, 0.15) << "it keeps its speed, frame " << frame;
            }
        }
        EXPECT_EQ(session.scene.find(2), nullptr);
        EXPECT_EQ(events, 1U);
        EXPECT_EQ(session.scene.find(1)->time, session.time.time);
    }
}

TEST(DelayGroups, RegainTheirDelayAfterASilence) {
    Session session{.send = everyone, .scene = MoverScene{few({.group_delays = {300ms}})}};
    session.run(3s);
    session.send = [](std::int64_t) { return Session::Packets{}; };
    session.run(1s);
    EXPECT_EQ(session.scene.stats().group_delays[0], 0ms);
    session.send = everyone;
    session.run(100ms);
    EXPECT_EQ(session.scene.stats().group_delays[0], 300ms);
}

TEST(DelayGroups, AnEaseEndsWhileTheClockHolds) {
    RenderClock clock;
    MoverScene scene{few({.smoothing = SmoothingOptions{}})};
    RemoteView<Mover> view{{.smoothing = SmoothingOptions{}}};
    double in_view = 0;
    for (Duration now = 0s; now <= 3s; now += 10ms) {
        if (now % 50ms == 0s && (now <= 1s || now == 2s)) { // The last one corrects the one before it.
            const Stamp stamp = clock.observe(LocalTime{now}, GameTime{std::min<Duration>(now, 1s)}).value();
            scene.push(stamp, 1, {now == 2s ? 0.5 : 0});
            view.push(stamp, {now == 2s ? 0.5 : 0});
        }
        const auto time = clock.advance(LocalTime{now});
        scene.advance(time);
        in_view = view.advance(time).value().state.x;
        if (now == 2s) {
            EXPECT_LT(std::max(in_view, scene.find(1)->state.x), 0.4);
        }
    }
    EXPECT_EQ(in_view, 0.5);
    EXPECT_EQ(scene.find(1)->state.x, 0.5);
}

TEST(DelayGroups, AnEventFollowsTheTimeOfItsOwner) {
    MoverScene scene{few({.group_delays = {0ms, 500ms}})};
    scene.push(ms(0), 1, {});
    scene.set_group(1, 1);
    scene.advance(ms(600));
    scene.push_event(ms(550), 1, 's', 1);
    scene.push_event(ms(700), 2, 'f');
    scene.advance(ms(1049));
    ASSERT_EQ(scene.events().size(), 1U);
    EXPECT_EQ(scene.events()[0].event, 'f');
    scene.advance(ms(1050));
    ASSERT_EQ(scene.events().size(), 1U);
    EXPECT_EQ(scene.events()[0].owner, 1);
    EXPECT_FALSE(scene.events()[0].late);
}

TEST(DelayGroups, AnEventThatCameBeforeItsOwnerIsNotLate) {
    MoverScene scene{few({.group_delays = {0ms, 500ms}})};
    scene.advance(ms(600));
    scene.push_event(ms(550), 1, 's', 1);
    scene.push(ms(500), 1, {});
    scene.set_group(1, 1);
    for (const int time : {700, 1050}) scene.advance(ms(time));
    ASSERT_EQ(scene.events().size(), 1U);
    EXPECT_FALSE(scene.events()[0].late);
}

TEST(FixedDelay, CatchingUpNeverDrainsTheBuffer) {
    Session session{.send = everyone, .clock = RenderClock{{.fixed_delay = 100ms}}, .jitter = 0ms};
    // The first packets take 200 ms longer, so the clock starts 300 ms behind.
    session.now = LocalTime{200ms};
    session.scene.push(*session.clock.observe(session.now, ms(0)), 0, {0});
    session.clock.advance(session.now);
    session.frame();
    while (session.scene.find(0) == nullptr) session.frame();
    for (double last = -1; session.now < LocalTime{15s}; session.frame()) {
        const double x = session.scene.find(0)->state.x;
        ASSERT_GT(x, std::exchange(last, x));
        ASSERT_GE(session.lag_ms(0), 50);
    }
    EXPECT_NEAR(session.lag_ms(0), 100, 10);
}

TEST(FixedDelay, AFreezeEndsInOneJump) {
    Session session{.send = everyone, .clock = RenderClock{{.fixed_delay = 100ms}}, .jitter = 0ms};
    session.run(3s);
    int jumps = 0;
    for (int frame = 0; frame < 120; ++frame) {
        session.frame(frame == 0 ? 15s : 16'666'667ns);
        jumps += session.time.jumped ? 1 : 0;
        EXPECT_EQ(changes_of(session.scene), "");
        if (frame >= 2) {
            EXPECT_LE(session.lag_ms(0), 200);
        }
    }
    EXPECT_EQ(jumps, 1);
    EXPECT_NEAR(session.lag_ms(0), 100, 50);
}

} // namespace
} // namespace legato::test
