// The servers of servers_test.cpp, drawn by a scene that bridges.

#include <legato/remote.hpp>

#include <gtest/gtest.h>

#include <algorithm>

namespace legato::test {
namespace {

using namespace std::chrono_literals;

/// An entity that moves a metre in each second of server time, over a perfect link, with frames of 10 ms.
struct BridgedGame {
    RenderClock clock;
    Scene<int, double> scene{{.max_entities = 1, .mode = ReadMode::bridge}};
    LocalTime now{};
    GameTime server{};
    double speed = 1, x = 0;
    bool moves = true;
    Duration send_every = 50ms; ///< In real time. Zero for never.

    /// Per second of local time.
    struct Speeds {
        double least = 1e9, most = -1e9;
    };

    Speeds run(Duration length) {
        Speeds speeds;
        for (const LocalTime end = now + length; now < end;) {
            now += 10ms;
            server += from_seconds(0.01 * speed);
            x += moves ? 0.01 * speed : 0;
            if (send_every > 0s && now.time_since_epoch() % send_every == 0s)
                scene.push(clock.observe(now, server).value(), 1, x);
            const double before = drawn();
            scene.advance(clock.advance(now, scene.foresight()));
            speeds = {std::min(speeds.least, (drawn() - before) * 100),
                      std::max(speeds.most, (drawn() - before) * 100)};
        }
        return speeds;
    }

    [[nodiscard]] double drawn() const { return scene.find(1) != nullptr ? scene.find(1)->state : 0; }

    void expect_steady() {
        const Speeds speeds = run(3s);
        EXPECT_GT(speeds.least, 0.85 * speed);
        EXPECT_LT(speeds.most, 1.15 * speed);
        EXPECT_NEAR(drawn(), x, 0.04 * speed) << "it is drawn less than a send interval late";
    }
};

TEST(BridgedServer, ChangesSpeedWithoutAJumpOrAStepBack) {
    for (const bool told : {true, false})
        for (const double speed : {0.25, 2.0}) {
            SCOPED_TRACE(testing::Message{} << speed << (told ? " told" : " untold"));
            BridgedGame game;
            game.run(10s);
            const std::uint64_t jumps = game.clock.stats().jumps;
            for (const double next : {speed, 1.0}) {
                game.speed = next;
                if (told) game.clock.set_server_speed(game.now, next);
                EXPECT_GE(game.run(1500ms).least, 0);
                game.expect_steady();
            }
            EXPECT_EQ(game.clock.stats().jumps, jumps);
        }
}

TEST(BridgedServer, ComesToRestOnTheLastTrueStateInAPauseAndGoesOn) {
    for (const bool told : {true, false}) {
        SCOPED_TRACE(told);
        BridgedGame game;
        game.run(10s);
        game.speed = 0;
        game.send_every = {};
        if (told) game.clock.set_server_speed(game.now, 0);
        game.run(8s);
        EXPECT_NEAR(game.drawn(), game.x, 0.001);
        game.speed = 1;
        game.send_every = 50ms;
        if (told) game.clock.set_server_speed(game.now, 1);
        game.run(3s);
        game.expect_steady();
    }
}

TEST(BridgedServer, APauseIsKnownByItsRepeatedStamp) {
    BridgedGame game;
    game.run(10s);
    game.speed = 0;
    game.run(700ms);
    EXPECT_LT(game.drawn(), game.x + 0.25);
    game.run(3s);
    EXPECT_NEAR(game.drawn(), game.x, 0.001);
    game.speed = 1;
    const auto speeds = game.run(3s);
    EXPECT_GE(speeds.least, 0);
    EXPECT_LT(speeds.most, 5);
    game.expect_steady();
}

TEST(BridgedServer, RestsWithAHeartbeatAndIsDrawnPromptlyAfterIt) {
    BridgedGame game;
    game.run(10s);
    game.moves = false;
    game.run(50ms);
    game.send_every = 1s;
    game.run(19950ms);
    EXPECT_NEAR(game.drawn(), game.x, 0.001);
    game.moves = true;
    game.send_every = 50ms;
    game.run(400ms);
    EXPECT_NEAR(game.drawn(), game.x, 0.1);
    game.run(5s);
    game.expect_steady();
}

} // namespace
} // namespace legato::test
