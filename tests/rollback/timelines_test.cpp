// A PredictedScene with a Scene beside it.

#include <legato/remote/scene.hpp>

#include "tests/rollback/bodies.hpp"

#include <gtest/gtest.h>

#include <functional>

namespace legato::test {
namespace {

using namespace std::chrono_literals;

/// A client whose Scene is drawn 170 ms behind its present. A snapshot of every third tick comes six ticks late.
struct TwoTimes {
    using World = std::function<std::map<int, Prop>(std::int64_t tick)>;

    World server, client;
    Props present{};
    Scene<int, Prop> scene{{.max_entities = 8}};
    std::int64_t tick = 0;
    int spawns = 0, despawns = 0;
    ReadMode mode = ReadMode::hold;

    /// It runs one tick, and replays from the snapshot if one came.
    void frame() {
        std::int64_t first = ++tick;
        if (tick % 3 == 0) {
            for (const auto& [id, prop] : server(tick - 6)) scene.push(sixty.time_of(tick - 6), id, prop);
            scene.end_snapshot(sixty.time_of(tick - 6), Absent::gone());
            first = tick - 5;
        }
        const TickRange ticks{first, tick - first + 1};
        for (const std::int64_t each : ticks)
            for (const auto& [id, prop] : client(each)) present.push(each, id, prop);
        const RenderTime time{sixty.time_of(tick) - 170ms};
        scene.advance(time, mode);
        present.advance(ticks, tick_length, 1, scene, time);
        for (const auto& change : present.changes()) ++(change.kind == ChangeKind::spawn ? spawns : despawns);
    }
    void run_to(std::int64_t last) {
        while (tick < last) frame();
    }

    /// The least and the greatest speed at which entity 1 is drawn in so many frames.
    std::pair<double, double> speeds(int frames) {
        std::pair range{1e9, -1e9};
        for (int i = 0; i < frames; ++i) {
            const double before = x_of(present, 1);
            frame();
            const double speed = (x_of(present, 1) - before) * 60;
            range = {std::min(range.first, speed), std::max(range.second, speed)};
        }
        return range;
    }
};

/// An entity that flies at 30 m/s from tick `born` until it stops at tick `stops`, and is gone at tick `dies`.
TwoTimes::World flyer(int id, std::int64_t born = 0, std::int64_t stops = 9999, std::int64_t dies = 9999) {
    return [=](std::int64_t tick) {
        std::map<int, Prop> world;
        if (tick >= born && tick < dies) world[id] = {0.5 * static_cast<double>(std::min(tick, stops) - born)};
        return world;
    };
}

const TwoTimes::World nothing = flyer(0, 9999);

// https://github.com/cBournhonesque/lightyear/issues/1034
TEST(Timelines, AGrenadeMovesIntoThePastWithoutSlowingMuch) {
    for (const bool still_simulated : {true, false}) {
        TwoTimes game{flyer(1), flyer(1)};
        game.run_to(61);
        game.present.set_predicted(1, false);
        if (!still_simulated) game.client = nothing;
        const auto [slowest, fastest] = game.speeds(42); // 0.7 s.
        EXPECT_GT(slowest, 22);
        EXPECT_LT(fastest, 30.001);
        EXPECT_NEAR(x_of(game.present, 1), game.scene.find(1)->state.x, 1e-6);
        EXPECT_EQ(game.present.find(1)->time, game.scene.find(1)->time);
        EXPECT_EQ(game.spawns + game.despawns, 1);
    }
}

TEST(Timelines, AnEntityComesIntoThePresentAndMayTurnBackMidway) {
    TwoTimes game{flyer(1), nothing};
    game.run_to(60);
    game.client = flyer(1);
    for (const auto& [predicted, frames] : {std::pair{true, 20}, {false, 9}, {true, 45}, {false, 25}, {true, 30}}) {
        game.present.set_predicted(1, predicted);
        const auto [slowest, fastest] = game.speeds(frames);
        EXPECT_GT(slowest, predicted ? 29.99 : 22.49);
        EXPECT_LT(fastest, predicted ? 37.51 : 22.51);
    }
    EXPECT_NEAR(x_of(game.present, 1), 0.5 * static_cast<double>(game.tick), 1e-6);
    EXPECT_EQ(game.present.stats().predicted, 1U);
    EXPECT_EQ(game.spawns + game.despawns, 1);
}

TEST(Timelines, OneThatStopsWhileItChangesOverNeverRunsBackward) {
    for (const ReadMode mode : {ReadMode::hold, ReadMode::bridge})
        for (std::int64_t stops = 57; stops < 100; stops += 6) {
            TwoTimes game{.server = flyer(1, 0, stops), .client = flyer(1, 0, stops), .mode = mode};
            game.run_to(60);
            game.present.set_predicted(1, false);
            EXPECT_GT(game.speeds(70).first, -1e-6) << stops << ", mode " << static_cast<int>(mode);
        }
}

TEST(Timelines, BesideASceneThatBridgesAGrenadeKeepsItsSpeed) {
    for (const bool still_simulated : {true, false}) {
        TwoTimes game{.server = flyer(1), .client = flyer(1), .mode = ReadMode::bridge};
        game.run_to(121);
        game.present.set_predicted(1, false);
        if (!still_simulated) game.client = nothing;
        const auto [slowest, fastest] = game.speeds(60);
        EXPECT_GT(slowest, 22) << still_simulated;
        EXPECT_LT(fastest, 30.1) << still_simulated;
    }
}

TEST(Timelines, AWrongPredictionIsEasedOntoTheServersPath) {
    TwoTimes game{flyer(1, 1), flyer(1, 0)}; // Half a metre apart.
    game.run_to(60);
    game.present.set_predicted(1, false);
    const auto [slowest, fastest] = game.speeds(60);
    EXPECT_GT(slowest, 10);
    EXPECT_LT(fastest, 40);
    EXPECT_NEAR(x_of(game.present, 1), game.scene.find(1)->state.x, 1e-6);
}

// https://github.com/cBournhonesque/lightyear/issues/408
TEST(Timelines, OneBulletIsDrawnWhicheverComesFirst) {
    // The server's arrives in frame 48, and the Scene shows it from 53.
    for (const std::int64_t predicted_from : {42, 50, 52, 55}) {
        for (const std::int64_t linked_in : {std::int64_t{48}, std::max<std::int64_t>(predicted_from, 48)}) {
            TwoTimes game{flyer(900, 42), nothing};
            while (game.tick < 120) {
                if (game.tick + 1 == predicted_from) game.client = flyer(1, 42);
                if (game.tick + 1 == linked_in) game.present.link(1, 900);
                game.frame();
                ASSERT_EQ(drawn_xs(game.present).size(),
                          game.tick >= std::min<std::int64_t>(predicted_from, 53) ? 1U : 0U);
            }
            EXPECT_EQ(game.spawns + game.despawns, 1);
            EXPECT_NEAR(x_of(game.present, 900), 39, 1e-6);
        }
    }
}

TEST(Timelines, ALateLinkLeavesOneOfTwo) {
    TwoTimes game{flyer(900), flyer(1)};
    game.run_to(30);
    game.present.link(1, 900);
    game.frame();
    EXPECT_EQ(drawn_xs(game.present), (Places{{1, 15.5}}));
    EXPECT_EQ(game.despawns, 1);
}

TEST(Timelines, ARocketThatEndsInThePresentIsNotShownAgainByTheScene) {
    for (const std::int64_t dies : {33, 60}) { // Before the Scene has it, and after.
        TwoTimes game{flyer(900, 30, 9999, dies + 3), flyer(1, 30, 9999, dies)};
        game.run_to(35);
        game.present.link(1, 900);
        game.run_to(200);
        EXPECT_EQ(game.spawns, 1);
        EXPECT_EQ(game.despawns, 1);
    }
}

TEST(Timelines, OneThatOutlivesItsPredictedEndComesBack) {
    TwoTimes game{flyer(1), flyer(1, 0, 9999, 30)};
    game.run_to(90);
    EXPECT_EQ(x_of(game.present, 1), game.scene.find(1)->state.x);
}

TEST(Timelines, OneThatEndsWhileItChangesOverEndsOnce) {
    TwoTimes game{flyer(1, 0, 9999, 66), flyer(1, 0, 9999, 66)};
    game.run_to(60);
    game.present.set_predicted(1, false);
    while (game.tick < 200) {
        game.frame();
        for (const auto& [id, x] : drawn_xs(game.present)) ASSERT_LE(x, 33);
    }
    EXPECT_EQ(game.spawns, 1);
    EXPECT_EQ(game.despawns, 1);
}

TEST(Timelines, OneThatTheServerNeverSendsIsGivenUp) {
    TwoTimes game{nothing, flyer(1)};
    game.run_to(30);
    game.present.set_predicted(1, false);
    game.run_to(75);
    EXPECT_EQ(game.despawns, 1);
}

double platform_at(std::int64_t tick) { return 100 + static_cast<double>(tick) * 4 / 60; }

// https://github.com/foxssake/netfox/issues/223
TEST(Timelines, ARiderStandsOnItsPlatformAsDrawnAndNeverJumps) {
    // It walks at 3 m/s, boards at tick 60, stands, and walks off from tick 120.
    const auto rider = [](std::int64_t tick) -> std::map<int, Prop> {
        if (tick >= 60 && tick < 120) return {{1, {.x = 1, .parent = 2}}};
        const std::int64_t step = tick < 60 ? 60 : 120;
        return {{1, {platform_at(step) + 1 + 0.05 * static_cast<double>(tick - step)}}};
    };
    for (const std::int64_t foreseen : {60, 64}) {
        TwoTimes game{[](std::int64_t tick) { return std::map<int, Prop>{{2, {platform_at(tick)}}}; }, rider};
        game.client = [&](std::int64_t tick) {
            if (game.tick >= foreseen) return rider(tick);
            return std::map<int, Prop>{{1, {platform_at(60) + 1 + 0.05 * static_cast<double>(tick - 60)}}};
        };
        game.run_to(30);
        const auto boarding = game.speeds(46);
        EXPECT_GT(boarding.first, -0.1);
        EXPECT_LT(boarding.second, 4.01);
        while (game.tick < 119) {
            game.frame();
            ASSERT_NEAR(x_of(game.present, 1) - game.scene.find(2)->state.x, 1, 1e-9);
        }
        const auto leaving = game.speeds(20);
        EXPECT_GT(leaving.first, 2.99);
        EXPECT_LT(leaving.second, 7.01);
        EXPECT_NEAR(x_of(game.present, 1), rider(game.tick)[1].x, 1e-9);
    }
}

TEST(Timelines, AScenesRiderStandsOnAPredictedPlatformAsThatChangesOver) {
    const auto platform = [](std::int64_t tick) { return std::map<int, Prop>{{2, {platform_at(tick)}}}; };
    TwoTimes game{[&](std::int64_t tick) {
                      auto world = platform(tick);
                      world[1] = {.x = 1, .parent = 2};
                      return world;
                  },
                  platform};
    game.run_to(30);
    EXPECT_NEAR(x_of(game.present, 2), platform_at(30), 1e-9);
    game.present.set_predicted(2, false);
    while (game.tick < 90) {
        game.frame();
        ASSERT_NEAR(x_of(game.present, 1) - x_of(game.present, 2), 1, 1e-9);
    }
}

} // namespace
} // namespace legato::test
