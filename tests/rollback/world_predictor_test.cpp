#include <legato/rollback/world_predictor.hpp>

#include <gtest/gtest.h>

#include <array>
#include <vector>

namespace legato::test {
namespace {

/// Each of two players adds their input to their own number.
struct Tally {
    using World = std::array<double, 2>;

    explicit Tally(WorldPredictorOptions options = {}) : predictor{(options.players = 2, options)} {}

    bool snapshot(std::int64_t tick, const World& truth) {
        const auto slot = predictor.reconcile(tick);
        if (slot) saved.at(*slot) = truth;
        return slot.has_value();
    }

    /// A snapshot of one entity alone.
    bool judge(std::int64_t tick, std::size_t entity, double truth) {
        return predictor.judge(saved.at(predictor.reconcile(tick).value())[entity], truth,
                               [](double a, double b) { return std::abs(a - b) < 0.01; });
    }

    /// Player 0 is local, and holds `input`.
    RollbackPlan<int> frame(std::int64_t first, std::int64_t last, int input = 1) {
        predictor.hold(0, input);
        const auto plan = predictor.advance(Pace{.ticks = {first, last - first + 1}, .alpha = 0.5});
        for (const auto& step : plan.steps) {
            if (step.load) world = saved.at(*step.load);
            for (std::size_t i = 0; i < step.inputs.size(); ++i) world.at(i) += step.inputs[i];
            if (step.save) saved.at(*step.save) = world;
        }
        return plan;
    }

    Tally& run_to(std::int64_t tick) {
        snapshot(0, {});
        frame(1, tick);
        return *this;
    }

    WorldPredictor<int> predictor;
    World world{};
    std::vector<World> saved = std::vector<World>(predictor.slot_count());
};

TEST(WorldPredictor, WaitsForAPaceAndASnapshot) {
    Tally game;
    EXPECT_TRUE(game.predictor.advance(std::nullopt).steps.empty());
    EXPECT_TRUE(game.frame(1000, 1001).stalled);
    EXPECT_EQ(game.predictor.pending(0).inputs.size(), 2U);
    game.snapshot(995, {10, 20});
    const auto plan = game.frame(1002, 1002);
    EXPECT_EQ(plan.ticks, (TickRange{996, 7}));
    EXPECT_EQ(plan.replayed, 0);
    EXPECT_EQ(plan.confirmed, 995);
    EXPECT_EQ(plan.steps.front().status[0], InputStatus::guessed);
    EXPECT_EQ(plan.steps.back().status[0], InputStatus::known);
    EXPECT_EQ(game.world, (Tally::World{13, 20}));
}

TEST(WorldPredictor, ABurstOfSnapshotsCostsOneReplayFromTheNewest) {
    Tally game;
    game.run_to(30);
    for (std::int64_t tick = 1; tick <= 25; ++tick) game.snapshot(tick, {100, 0});
    EXPECT_FALSE(game.snapshot(24, {}));
    const auto plan = game.frame(31, 31);
    EXPECT_EQ(plan.ticks, (TickRange{26, 6}));
    EXPECT_EQ(plan.replayed, 5);
    EXPECT_TRUE(plan.steps[4].replay && !plan.steps[5].replay);
    EXPECT_EQ(game.world[0], 106);
    EXPECT_EQ(game.predictor.pending(0).first_tick, 26);
    EXPECT_EQ(game.predictor.stats().rollbacks, 1U);
    EXPECT_EQ(game.predictor.stats().stale, 1U);
}

TEST(WorldPredictor, ReplaysOnlyIfAnEntityDisagreesAndRewindsThoseLeftOut) {
    Tally game;
    game.run_to(10);
    EXPECT_TRUE(game.judge(4, 0, 4.001));
    EXPECT_TRUE(game.judge(4, 1, 0));
    EXPECT_EQ(game.frame(11, 11).replayed, 0);

    EXPECT_FALSE(game.judge(6, 1, 3));
    EXPECT_TRUE(game.judge(6, 1, 3));
    EXPECT_EQ(game.frame(12, 12).replayed, 5);
    EXPECT_EQ(game.world, (Tally::World{12, 3}));
    EXPECT_EQ(game.predictor.stats().disagreements, 1U);
    EXPECT_EQ(game.predictor.stats().max_distance, 3);

    EXPECT_TRUE(game.judge(8, 0, 8));
    game.predictor.judge(false);
    EXPECT_EQ(game.frame(13, 13).replayed, 4);
}

TEST(WorldPredictor, SavesOnlyTheTicksThatSnapshotsAreOf) {
    Tally game{{.snapshot_interval = 3}};
    game.snapshot(0, {});
    for (const auto& step : game.frame(1, 10).steps) EXPECT_EQ(step.save.has_value(), step.tick % 3 == 0);
    game.judge(7, 1, 0); // It agrees with tick 6, which proves nothing.
    EXPECT_EQ(game.frame(11, 11).replayed, 3);
    EXPECT_EQ(game.world[0], 10);
}

TEST(WorldPredictor, StopsAtTheCapAndNeverIgnoresASnapshot) {
    Tally game{{.window = 8}};
    game.run_to(8);
    for (std::int64_t tick = 9; tick <= 500; ++tick) {
        const auto plan = game.frame(tick, tick, 2);
        ASSERT_TRUE(plan.stalled && plan.steps.empty() && plan.alpha == 1 && plan.ticks.last() == 8);
    }
    const auto pending = game.predictor.pending(0).newest(16);
    EXPECT_EQ(pending.first_tick, 485);
    EXPECT_EQ(pending.inputs.back(), 2);

    game.snapshot(480, {1000, 0});
    EXPECT_EQ(game.frame(501, 501).ticks, (TickRange{481, 8}));
    EXPECT_EQ(game.world[0], 1016);
    game.snapshot(498, {0, 0});
    EXPECT_FALSE(game.frame(502, 502).stalled);
    EXPECT_EQ(game.world[0], 6);
}

TEST(WorldPredictor, ARightGuessCostsNothingAndAWrongOneAReplay) {
    Tally game;
    game.predictor.push(1, -3, 5);
    game.run_to(6);
    EXPECT_EQ(game.world[1], 30);
    EXPECT_EQ(game.predictor.push(1, 1, std::array{5, 5}), Outcome::added);
    EXPECT_EQ(game.frame(7, 7).replayed, 0);
    EXPECT_EQ(game.predictor.push(1, 4, 0), Outcome::added);
    EXPECT_EQ(game.frame(8, 8).replayed, 7);
    EXPECT_EQ(game.world[1], 15);

    game.judge(5, 1, 15);
    game.frame(9, 9);
    EXPECT_EQ(game.predictor.push(1, 5, 1), Outcome::stale);
    EXPECT_EQ(game.predictor.push(1, 3, 9), Outcome::stale);
    game.frame(10, 10);
    EXPECT_EQ(game.world[1], 20);
}

TEST(WorldPredictor, TakesTheGamesOwnGuess) {
    Tally game;
    game.predictor.set_guess([](const int& last, std::int64_t age) { return age <= 2 ? last : 0; });
    game.predictor.push(1, 1, 5);
    EXPECT_EQ(game.run_to(10).world[1], 15);
}

TEST(WorldPredictor, AfterAFreezeGoesOnFromTheSnapshotsOfThatFrame) {
    Tally game;
    game.run_to(10);
    game.snapshot(5000, {40, 0});
    EXPECT_FALSE(game.snapshot(4990, {}));
    EXPECT_EQ(game.predictor.push(1, 5000, 3), Outcome::added);
    EXPECT_EQ(game.frame(5006, 5006, 2).ticks, (TickRange{5001, 6}));
    EXPECT_EQ(game.world, (Tally::World{47, 18}));
}

TEST(WorldPredictor, FollowsAPaceThatJumpsBack) {
    Tally game;
    game.run_to(20);
    game.snapshot(5, {5, 0});
    EXPECT_EQ(game.frame(10, 10, 100).ticks, (TickRange{6, 5}));
    EXPECT_EQ(game.world[0], 109);

    game.snapshot(10, {7, 7}); // With no tick to run, a step only loads.
    const auto plan = game.frame(11, 10);
    EXPECT_TRUE(plan.steps.size() == 1 && !plan.steps[0].run && plan.steps[0].tick == 10);
    EXPECT_EQ(game.world[0], 7);

    EXPECT_TRUE(game.frame(3, 3).stalled); // Before the snapshot: the server has started anew.
    EXPECT_TRUE(game.snapshot(2, {}));
    game.frame(4, 4);
    EXPECT_EQ(game.world[0], 2);
}

TEST(WorldPredictor, WildValuesChangeNothing) {
    Tally game;
    game.run_to(10);
    EXPECT_FALSE(game.snapshot(INT64_MAX, {}));
    EXPECT_FALSE(game.snapshot(INT64_MIN, {}));
    game.snapshot(1'000'000, {-1, -1});
    EXPECT_EQ(game.predictor.push(1, 2'000'000, 9), Outcome::premature);
    EXPECT_EQ(game.predictor.push(1, INT64_MAX, 9), Outcome::invalid);
    EXPECT_EQ(game.predictor.push(2, 5, 9), Outcome::invalid);
    EXPECT_EQ(game.predictor.push(0, 5, 9), Outcome::duplicate);
    EXPECT_TRUE(game.predictor.advance(Pace{.ticks = {INT64_MAX, 5}}).steps.empty());
    EXPECT_EQ(game.frame(11, 11).replayed, 0);
    EXPECT_FALSE(game.judge(4, 0, std::numeric_limits<double>::infinity()));
    game.frame(12, 12);
    EXPECT_EQ(game.world, (Tally::World{12, 0}));
    EXPECT_EQ(game.predictor.stats().premature, 3U);
    EXPECT_EQ(game.predictor.stats().invalid, 3U);
}

// NOLINTBEGIN(bugprone-use-after-move, clang-analyzer-cplusplus.Move)
TEST(WorldPredictor, RefusesAfterAMoveUntilItIsReset) {
    Tally game;
    game.run_to(10);
    const WorldPredictor<int> kept = std::move(game.predictor);
    EXPECT_EQ(kept.pending(0).inputs.size(), 10U);
    EXPECT_FALSE(game.snapshot(5, {}));
    EXPECT_TRUE(game.frame(11, 11).steps.empty());
    EXPECT_TRUE(game.predictor.pending(0).inputs.empty());
    game.predictor.reset();
    EXPECT_EQ(game.run_to(3).world[0], 3);
}
// NOLINTEND(bugprone-use-after-move, clang-analyzer-cplusplus.Move)

TEST(WorldPredictorDeathTest, RefusesAnIntervalOverTheCap) {
    EXPECT_DEATH_IF_SUPPORTED((WorldPredictor<int>{{.window = 2, .snapshot_interval = 3}}),
                              "snapshot_interval must be");
}

} // namespace
} // namespace legato::test
