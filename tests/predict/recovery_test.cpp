// Both predictors after a freeze of the client, and after they were moved from.

#include <legato/predict.hpp>

#include "tests/predict/support.hpp"

#include <gtest/gtest.h>

namespace legato::test {
namespace {

using namespace std::chrono_literals;

void stride(double& x, double input) { x += input; }
using Strider = Predictor<double, double, stride>;

void jog(double& x, double speed, HeldStep step) { x += speed * to_seconds(step.length); }
using Jogger = HeldInputPredictor<double, double, jog>;

Strider strider_at_tick_ten() {
    Strider player;
    for (std::int64_t tick = 1; tick <= 10; ++tick) player.predict(tick, 1);
    return player;
}

Jogger jogger_at_six_metres_a_second() {
    Jogger player;
    player.teleport(0);
    player.hold(6);
    player.advance(GameTime{});
    return player;
}

TEST(Predictor, AfterAFreezeGoesOnFromTheNewestAckOfThatFrame) {
    for (const std::int64_t resumed : {200, 20'000}) { // Within the capacity, and past it.
        Strider player = strider_at_tick_ten();
        EXPECT_EQ(player.reconcile(INT64_MAX / 2, -1).outcome, Outcome::premature);
        player.reconcile(resumed - 12, 39);
        player.reconcile(resumed - 6, 40);
        player.reconcile(resumed - 9, 39.5);
        EXPECT_EQ(player.state(), 10);
        player.predict(resumed, 1);
        EXPECT_EQ(player.state(), 46);
        EXPECT_EQ(player.acknowledged(), resumed - 6);
        EXPECT_EQ(player.pending().inputs.size(), 6U);
        EXPECT_EQ(player.reconcile(resumed - 9, 0).outcome, Outcome::stale);
    }
}

TEST(Predictor, ForgetsAPrematureAckWhoseTickThenRuns) {
    Strider player = strider_at_tick_ten();
    player.reconcile(12, 500);
    for (const std::int64_t tick : {11, 12, 13, 10, 20}) player.predict(tick, 1);
    EXPECT_EQ(player.state(), 20);
}

TEST(Predictor, ATeleportOverrulesAPrematureAck) {
    Strider player = strider_at_tick_ten();
    player.reconcile(15, 500);
    player.teleport(0);
    player.predict(20, 1);
    EXPECT_EQ(player.state(), 10);
}

TEST(HeldInputPredictor, AfterAFreezeGoesOnFromTheNewestSampleOfThatFrame) {
    for (const Duration freeze : {1s, 3s, 60s}) {
        Jogger player = jogger_at_six_metres_a_second();
        player.reconcile(GameTime{freeze - 100ms}, 3);
        player.reconcile(GameTime{freeze - 200ms}, 2);
        player.advance(GameTime{freeze});
        EXPECT_NEAR(player.drawn(), 3.6, 1e-9);
        EXPECT_EQ(player.reconcile(GameTime{freeze - 150ms}, 0).outcome, Outcome::stale);
    }
}

TEST(HeldInputPredictor, AfterAFreezeTakesTheInputOfThatSample) {
    Jogger player = jogger_at_six_metres_a_second();
    player.reconcile(GameTime{3s}, 3, -1);
    player.advance(GameTime{3s});
    EXPECT_EQ(player.state(), 3);
    player.advance(GameTime{4s});
    EXPECT_NEAR(player.state(), 2, 1e-9);
}

TEST(HeldInputPredictor, ForgetsASampleThatTheNextFrameDoesNotReach) {
    Jogger player = jogger_at_six_metres_a_second();
    EXPECT_EQ(player.reconcile(GameTime{3s}, 500).outcome, Outcome::premature);
    player.advance(GameTime{2s});
    player.advance(GameTime{4s});
    EXPECT_NEAR(player.state(), 24, 1e-9);
}

TEST(HeldInputPredictor, StartsAfreshWithTheStampsOfANewClock) {
    Stamp old_match{GameTime{100s}, 3}, new_match{GameTime{1s}, 1};
    old_match.clock = 1;
    new_match.clock = 2;
    Jogger player;
    player.reconcile(old_match, 5);
    player.advance(RenderTime{old_match.time, old_match.epoch});
    EXPECT_EQ(player.reconcile(new_match, 9).outcome, Outcome::added);
    EXPECT_EQ(player.drawn(), 9);
}

TEST(HeldInputPredictor, TakesNewSmoothing) {
    Jogger player = jogger_at_six_metres_a_second();
    player.reconcile(GameTime{}, 8);
    EXPECT_EQ(player.set_smoothing({.fade = Decay{not_a_number}}), Outcome::invalid);
    EXPECT_EQ(player.drawn(), 0);
    EXPECT_EQ(player.set_smoothing({.snap_distance = 1}), Outcome::replaced);
    EXPECT_EQ(player.drawn(), 2);
    player.reconcile(GameTime{1ms}, 8);
    EXPECT_EQ(player.drawn(), 8);
}

// NOLINTBEGIN(bugprone-use-after-move, clang-analyzer-cplusplus.Move)
TEST(Predictor, WorksAfterItWasMovedFrom) {
    Strider player = strider_at_tick_ten();
    Strider kept = std::move(player);
    EXPECT_TRUE(player.pending().inputs.empty());
    EXPECT_TRUE(is_finite(player.drawn()));
    EXPECT_EQ(player.reconcile(0, 1).outcome, Outcome::added);
    EXPECT_EQ(kept.state(), 10);

    player = std::move(kept);
    EXPECT_EQ(player.pending().inputs.size(), 10U);
    kept.reset();
    EXPECT_EQ(kept.predict(1, 2), Outcome::added);
    EXPECT_EQ(kept.state(), 2);
}

TEST(HeldInputPredictor, WorksAfterItWasMovedFrom) {
    Jogger player = jogger_at_six_metres_a_second();
    player.advance(GameTime{1s});
    Jogger kept = std::move(player);
    EXPECT_EQ(player.reconcile(GameTime{900ms}, 0, 1).outcome, Outcome::added);
    player.advance(GameTime{2s});

    player = std::move(kept);
    kept.reset();
    kept.advance(GameTime{});
    kept.reconcile(GameTime{}, 1, 2);
    kept.advance(GameTime{1s});
    EXPECT_NEAR(kept.state(), 3, 1e-9);
}
// NOLINTEND(bugprone-use-after-move, clang-analyzer-cplusplus.Move)

} // namespace
} // namespace legato::test
