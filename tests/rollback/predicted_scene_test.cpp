// A PredictedScene by itself, as between peers.

#include <legato/rollback/predicted_scene.hpp>

#include "tests/rollback/bodies.hpp"

#include <gtest/gtest.h>

namespace legato::test {
namespace {

using namespace std::chrono_literals;

/// One frame that runs these ticks. `world(tick)` pushes the entities.
template <class World>
void show(Props& present, std::int64_t first, std::int64_t last, World world, double alpha = 1,
          Duration elapsed = tick_length) {
    const TickRange ticks{first, last - first + 1};
    for (const std::int64_t tick : ticks) world(tick);
    present.advance(ticks, elapsed, alpha);
}

/// Pushes entity 1, which runs 1 m a tick from `start`.
auto runner(Props& present, double start = 0) {
    return [&present, start](std::int64_t tick) { present.push(tick, 1, {start + static_cast<double>(tick)}); };
}

TEST(PredictedScene, DrawsBetweenTheLastTwoTicks) {
    Props present;
    show(present, 1, 2, runner(present), 0.25);
    EXPECT_NEAR(x_of(present, 1), 1.25, 1e-6);
    show(present, 3, 2, runner(present), 0.75, tick_length / 2);
    EXPECT_NEAR(x_of(present, 1), 1.75, 1e-6);
    EXPECT_EQ(present.find(1)->to, sixty.time_of(2));
    EXPECT_EQ(present.stats().corrections, 0U);
}

TEST(PredictedScene, EachEntityGlidesAndSnapsByItself) {
    Props present{{.smoothing = {.snap_distance = 10}}};
    const auto world = [&](double car, Prop ball, double keeper) {
        return [=, &present](std::int64_t tick) {
            present.push(tick, 1, {car});
            present.push(tick, 2, ball);
            present.push(tick, 3, {keeper});
        };
    };
    show(present, 1, 5, world(0, {0}, 0));
    show(present, 3, 6, world(2, {2}, 40), 1, 25ms);
    EXPECT_EQ(drawn_xs(present), (Places{{1, 0.5}, {2, 0.5}, {3, 40}}));
    show(present, 7, 7, world(2, {.x = 5, .resets = 1}, 40), 0.5, 25ms);
    EXPECT_EQ(drawn_xs(present), (Places{{1, 1}, {2, 5}, {3, 40}}));
    EXPECT_EQ(present.stats().easing, 1U);
    EXPECT_EQ(present.stats().corrections, 3U);
    EXPECT_EQ(present.stats().max_distance, 40);

    EXPECT_EQ(present.set_smoothing({.snap_distance = -1}), Outcome::invalid);
    EXPECT_EQ(present.set_smoothing(no_smoothing), Outcome::replaced);
    show(present, 8, 8, world(2, {}, 40));
    EXPECT_EQ(x_of(present, 1), 2);
}

TEST(PredictedScene, ACorrectionDoesNotDragOrdinaryMotion) {
    Props present;
    show(present, 1, 10, runner(present));
    for (std::int64_t tick = 11; tick <= 16; ++tick) { // A replay in every frame, of which only the first is news.
        show(present, tick - 5, tick, runner(present, 6));
        EXPECT_NEAR(x_of(present, 1), static_cast<double>(2 * tick - 10), 1e-6);
    }
    EXPECT_EQ(present.stats().corrections, 1U);
}

TEST(PredictedScene, GlidesAcrossAJumpOfTheTicks) {
    Props present;
    show(present, 1, 10, runner(present));
    show(present, 11, 23, runner(present));
    EXPECT_NEAR(x_of(present, 1), 13, 1e-4); // One tick, and a sixth of the other twelve.
    present.set_smoothing({});
    show(present, 15, 18, runner(present));
    EXPECT_NEAR(x_of(present, 1), 23, 1e-4);
}

TEST(PredictedScene, KeepsUpWithAServerThatRunsFast) {
    Props present;
    for (std::int64_t tick = 8; tick <= 160; tick += 8) show(present, tick - 7, tick, runner(present));
    EXPECT_EQ(x_of(present, 1), 160);
}

// https://github.com/cBournhonesque/lightyear/issues/988
TEST(PredictedScene, AReplayedRocketIsTheSameRocket) {
    Props present;
    const auto world = [&](std::int64_t tick) {
        if (tick >= 100) present.push(tick, 7, {static_cast<double>(tick - 100)});
    };
    std::size_t changes = 0;
    for (std::int64_t tick = 95; tick <= 105; ++tick) {
        show(present, tick, tick, world);
        changes += present.changes().size();
    }
    show(present, 99, 105, world);
    EXPECT_EQ(drawn_xs(present), (Places{{7, 5}}));
    EXPECT_EQ(changes + present.changes().size(), 1U);
}

TEST(PredictedScene, TellsAWithdrawalFromAnEnd) {
    Props present;
    const auto world = [&](bool fired) {
        return [=, &present](std::int64_t tick) {
            if (tick <= 5) present.push(tick, 1, {1});
            if (fired && tick >= 4) present.push(tick, 2, {2});
        };
    };
    show(present, 1, 5, world(true));
    show(present, 3, 6, world(false));
    ASSERT_EQ(present.changes().size(), 2U);
    for (const auto& change : present.changes()) {
        EXPECT_EQ(change.kind, ChangeKind::despawn);
        EXPECT_EQ(change.withdrawn, change.id == 2);
        EXPECT_EQ(change.state.x, change.id);
    }
    EXPECT_EQ(present.stats().withdrawn, 1U);
    EXPECT_TRUE(drawn_xs(present).empty());

    show(present, 3, 7, world(true)); // It was fired after all.
    EXPECT_EQ(drawn_xs(present), (Places{{2, 2}}));
}

TEST(PredictedScene, ALinkedEntityMayBePushedUnderEitherId) {
    Props present;
    show(present, 1, 5, runner(present));
    EXPECT_EQ(present.link(1, 900), Outcome::added);
    EXPECT_EQ(present.link(1, 900), Outcome::duplicate);
    EXPECT_EQ(present.link(2, 900), Outcome::invalid);
    show(present, 4, 6, [&](std::int64_t tick) { present.push(tick, 900, {static_cast<double>(tick)}); });
    EXPECT_EQ(drawn_xs(present), (Places{{1, 6}}));
    EXPECT_EQ(present.find(900), present.find(1));
    EXPECT_TRUE(present.changes().empty());
}

TEST(PredictedScene, PlacesChainsOfRidersAndLeavesOrphansWhereTheyWere) {
    Props present;
    const auto world = [&](int top) {
        return [=, &present](std::int64_t tick) {
            present.push(tick, 1, {.x = 1, .parent = 2});
            present.push(tick, 2, {.x = 10, .parent = top});
            present.push(tick, 3, {100});
        };
    };
    show(present, 1, 2, world(3));
    const Places placed{{1, 111}, {2, 110}, {3, 100}};
    EXPECT_EQ(drawn_xs(present), placed);
    for (std::int64_t tick = 3; const int top : {1, 99}) { // A cycle, and then a parent that is missing.
        show(present, tick, tick, world(top));
        ++tick;
        EXPECT_EQ(drawn_xs(present), placed);
        EXPECT_TRUE(present.find(2)->orphaned);
    }
}

TEST(PredictedScene, RefusesWildValuesAndFreesTheRoomOfEndedEntities) {
    Props present{{.max_entities = 1}};
    EXPECT_EQ(present.push(1, 1, {std::numeric_limits<double>::quiet_NaN()}), Outcome::invalid);
    EXPECT_EQ(present.push(INT64_MAX, 1, {}), Outcome::invalid);
    show(present, 1, 2, runner(present), std::numeric_limits<double>::quiet_NaN(), Duration::min());
    EXPECT_EQ(present.push(3, 2, {}), Outcome::full);
    present.advance({INT64_MAX, INT64_MAX}, Duration::max(), 1);
    EXPECT_EQ(x_of(present, 1), 1);
    present.advance({3, std::int64_t{1} << 59}, Duration::max(), 1);
    EXPECT_EQ(present.push(3, 2, {}), Outcome::added);
    EXPECT_EQ(present.stats().invalid, 2U);
    EXPECT_EQ(present.stats().full, 1U);
}

// NOLINTBEGIN(bugprone-use-after-move, clang-analyzer-cplusplus.Move)
TEST(PredictedScene, RefusesAfterAMoveUntilItIsReset) {
    Props present;
    show(present, 1, 2, runner(present));
    Props kept = std::move(present);
    show(present, 3, 3, runner(present));
    EXPECT_TRUE(drawn_xs(present).empty());
    EXPECT_EQ(present.find(1), nullptr);
    for (Props* each : {&present, &kept}) {
        each->reset();
        EXPECT_TRUE(drawn_xs(*each).empty());
        show(*each, 1, 1, runner(*each, 5));
        EXPECT_EQ(x_of(*each, 1), 6);
    }
}
// NOLINTEND(bugprone-use-after-move, clang-analyzer-cplusplus.Move)

} // namespace
} // namespace legato::test
