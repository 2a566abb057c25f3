#include <legato/predict/held_input_predictor.hpp>

#include "tests/predict/support.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/finite.hpp"
#include "tests/support/reference.hpp"

#include <gtest/gtest.h>

namespace legato::test {
namespace {

using namespace std::chrono_literals;

void walk(double& x, double speed, HeldStep step) { x += speed * to_seconds(step.length); }
using Walker = HeldInputPredictor<double, double, walk>;

void spring(double& x, double goal, HeldStep step) { x += 4 * (goal - x) * to_seconds(step.length); }
using Spring = HeldInputPredictor<double, double, spring>;

void drift(Point& at, Point input, Point wind, HeldStep step) {
    at.x += (input.x + wind.x) * to_seconds(step.length);
    at.y += (input.y + wind.y) * to_seconds(step.length);
}
using Drifter = HeldInputPredictor<Point, Point, drift, Point>;

/// One that stands at the origin at time zero.
template <class Entity = Walker>
Entity placed(const HeldInputPredictorOptions& options = {}) {
    Entity entity{options};
    entity.teleport({});
    entity.advance(GameTime{});
    return entity;
}

template <class Entity>
void run(Entity& entity, int frames, Duration length = frame) {
    for (int i = 0; i < frames; ++i) entity.advance(*entity.time() + length);
}

template <class Entity>
GameTime ago(const Entity& entity, Duration age) {
    return *entity.time() - age;
}

TEST(HeldInputPredictor, TakesTheAnswerOfAClockThatMayHaveNone) {
    Walker walker = placed();
    walker.advance(std::optional<GameTime>{});
    EXPECT_EQ(walker.time(), GameTime{});
    walker.advance(std::optional{GameTime{frame}});
    EXPECT_EQ(walker.time(), GameTime{frame});
}

TEST(HeldInputPredictorConformance, MatchesTheReference) {
    LEGATO_NEED_REFERENCE("netcode/vectors/held_input.csv");
    Drifter entity;
    for (const Row& row : read_reference("netcode/vectors/held_input.csv")) {
        SCOPED_TRACE(row.line);
        const std::string& op = row.text("op");
        const Point point{row.number("a"), row.has("b") ? row.number("b") : 0};
        if (op == "new") {
            const auto snap = row.has("d") ? std::optional{row.number("d")} : std::nullopt;
            entity = placed<Drifter>({.blend = row.number("c"), .smoothing = {.snap_distance = snap}});
            entity.teleport(point);
            continue;
        }
        if (op == "hold")
            entity.hold(point);
        else if (op == "context")
            entity.set_context(point);
        else if (op == "advance")
            run(entity, 1, from_seconds(point.x));
        else if (op == "reconcile")
            EXPECT_EQ(entity.reconcile(ago(entity, from_seconds(row.number("c"))), point).outcome, Outcome::added);
        else if (op == "teleport")
            entity.teleport(point);
        else if (op == "active")
            entity.set_active(point.x != 0);
        else
            FAIL() << op;
        EXPECT_NEAR(entity.state().x, row.number("x"), 1e-4);
        EXPECT_NEAR(entity.state().y, row.number("y"), 1e-4);
    }
}

TEST(HeldInputPredictor, ReplaysTheInputsThatWereHeldAtTheTime) {
    auto entity = placed();
    entity.hold(10);
    run(entity, 60);
    entity.hold(-10);
    run(entity, 3);
    const Correction correction = entity.reconcile(ago(entity, 200ms), 8.5);
    EXPECT_NEAR(entity.state(), 9.5, 1e-6);
    EXPECT_LT(correction.distance, 1e-6);
    EXPECT_EQ(correction.replayed, 12);
}

TEST(HeldInputPredictor, ReplaysInTheStepsThatItRunsIn) {
    for (const int fps : {30, 60, 144}) {
        auto entity = placed<Spring>({.blend = 1});
        entity.hold(10);
        run(entity, fps / 2, TickRate{fps}.interval());
        const double predicted = entity.state();
        EXPECT_EQ(entity.reconcile(GameTime{}, 0).replayed, fps / 2);
        EXPECT_NEAR(entity.state(), predicted, 1e-9);
        EXPECT_NEAR(entity.state(), 10 - 10 * std::pow(1 - 4.0 / fps, fps / 2), 1e-6); // 8.738 at 60.
    }
}

TEST(HeldInputPredictor, ASampleFromBeforeTheFirstFrameTakesNormalStepsToo) {
    auto entity = placed<Spring>({.blend = 1});
    entity.hold(10);
    entity.reconcile(ago(entity, 500ms), 0);
    EXPECT_NEAR(entity.state(), 8.738, 1e-3);
}

TEST(HeldInputPredictor, ALongFrameIsCutIntoSteps) {
    auto entity = placed<Spring>();
    entity.hold(10);
    run(entity, 1, 500ms);
    EXPECT_NEAR(entity.state(), 10 - 10 * std::pow(0.8, 10), 1e-9);

    auto walker = placed();
    walker.hold(1);
    run(walker, 1, 24h);
    EXPECT_NEAR(walker.state(), 2, 1e-9);
}

TEST(HeldInputPredictor, ACorrectionGlides) {
    auto entity = placed();
    const Correction correction = entity.reconcile(GameTime{}, 8);
    EXPECT_TRUE(correction.moved);
    EXPECT_EQ(correction.distance, 2);
    EXPECT_EQ(entity.state(), 2);
    EXPECT_EQ(entity.drawn(), 0);
    run(entity, 1, 50ms);
    EXPECT_EQ(entity.drawn(), 1);
    run(entity, 1, 50ms);
    EXPECT_EQ(entity.drawn(), 2);
    EXPECT_FALSE(entity.easing());
}

TEST(HeldInputPredictor, ASampleCountsOnceAndAnOlderOneNotAtAll) {
    auto entity = placed();
    entity.reconcile(GameTime{}, 8);
    EXPECT_EQ(entity.reconcile(GameTime{}, 8).outcome, Outcome::duplicate);
    EXPECT_EQ(entity.state(), 2);

    entity = placed();
    entity.set_active(false);
    entity.reconcile(ago(entity, 50ms), 5);
    EXPECT_EQ(entity.reconcile(ago(entity, 300ms), 3).outcome, Outcome::stale);
    EXPECT_EQ(entity.state(), 5);
}

TEST(HeldInputPredictor, NotANumberNeverSticks) {
    auto entity = placed();
    entity.hold(10);
    run(entity, 1, from_seconds(not_a_number));
    EXPECT_EQ(entity.reconcile(GameTime{}, not_a_number).outcome, Outcome::invalid);
    entity.reconcile(GameTime{}, 1);
    EXPECT_EQ(entity.state(), 0.25);

    run(entity, 1, 10ms);
    EXPECT_EQ(entity.reconcile(ago(entity, 5ms), 1, not_a_number).outcome, Outcome::invalid);
    EXPECT_EQ(entity.input(), 10);
    entity.hold(not_a_number);
    run(entity, 1);
    EXPECT_DOUBLE_EQ(entity.state(), 0.35);
}

TEST(HeldInputPredictor, TimeNeverRunsBackward) {
    auto entity = placed({.blend = 1});
    entity.hold(10);
    run(entity, 1, -100ms);
    EXPECT_EQ(entity.state(), 0);
    entity.reconcile(ago(entity, -100ms), 5);
    EXPECT_EQ(entity.state(), 5);
}

TEST(HeldInputPredictor, AWildStampIsRefusedAndForgotten) {
    auto entity = placed();
    EXPECT_EQ(entity.reconcile(GameTime{24h}, 8).outcome, Outcome::premature);
    EXPECT_EQ(entity.reconcile(GameTime{-24h}, 8).outcome, Outcome::stale);
    EXPECT_EQ(entity.reconcile(GameTime{}, 8).outcome, Outcome::added);

    entity.reset();
    entity.reconcile(GameTime{24h}, 8);
    entity.advance(GameTime{1s});
    EXPECT_EQ(entity.reconcile(GameTime{1s}, 0).outcome, Outcome::added);
}

TEST(HeldInputPredictor, TheFirstSampleIsTakenWholeAndASampleCanBringItsInput) {
    Walker entity;
    entity.reconcile(GameTime{5s}, 100, 10);
    entity.advance(GameTime{5100ms});
    EXPECT_NEAR(entity.drawn(), 101, 1e-9);

    entity = placed({.blend = 1});
    entity.hold(10);
    run(entity, 10, 20ms);
    entity.reconcile(GameTime{100ms}, 1, -10);
    EXPECT_NEAR(entity.state(), 0, 1e-9);
    EXPECT_LT(entity.reconcile(GameTime{150ms}, 0.5).distance, 1e-9);
    run(entity, 5, 20ms);
    EXPECT_NEAR(entity.state(), -1, 1e-9);
}

TEST(HeldInputPredictor, AnOldSampleCannotUndoATeleport) {
    auto entity = placed();
    entity.hold(10);
    run(entity, 10, 20ms);
    entity.teleport(100);
    EXPECT_EQ(entity.reconcile(ago(entity, 50ms), 1.5).outcome, Outcome::stale);
    run(entity, 5, 20ms);
    EXPECT_NEAR(entity.drawn(), 101, 1e-9);
}

TEST(HeldInputPredictor, AnErrorPastTheSnapDistanceGoesAtOnce) {
    auto entity = placed({.smoothing = {.snap_distance = 10}});
    entity.reconcile(GameTime{}, 11);
    EXPECT_EQ(entity.drawn(), 11);
}

TEST(HeldInputPredictor, TimeSpentInactiveIsNotReplayed) {
    auto entity = placed({.blend = 1});
    entity.hold(10);
    entity.set_active(false);
    run(entity, 5, 20ms);
    entity.set_active(true);
    run(entity, 5, 20ms);
    EXPECT_EQ(entity.reconcile(GameTime{20ms}, 0).replayed, 5);
    EXPECT_NEAR(entity.state(), 1, 1e-9);
}

TEST(HeldInputPredictor, SaysWhenItHasForgottenAnInput) {
    auto entity = placed({.blend = 1, .capacity = 2});
    for (const double speed : {10, 20, 30}) {
        entity.hold(speed);
        run(entity, 5, 20ms);
    }
    entity.reconcile(GameTime{}, 0);
    EXPECT_NEAR(entity.state(), 7, 1e-9);
    entity.reconcile(GameTime{100ms}, 1);
    EXPECT_NEAR(entity.state(), 6, 1e-9);
    EXPECT_EQ(entity.stats().overflows, 1U);
}

TEST(HeldInputPredictor, FollowsANewEpoch) {
    Walker entity;
    entity.advance(RenderTime{GameTime{1h}, 1});
    entity.reconcile({GameTime{1h}, 1}, 50, 10);
    EXPECT_EQ(entity.reconcile({GameTime{}, 2}, 5).outcome, Outcome::added);
    EXPECT_EQ(entity.reconcile({GameTime{1h + 1s}, 1}, 60).outcome, Outcome::stale);
    entity.advance(RenderTime{GameTime{1h + 1s}, 1});
    entity.advance(RenderTime{GameTime{100ms}, 2});
    EXPECT_NEAR(entity.drawn(), 6, 1e-9);
}

struct Enemy {
    float x = 0;
    int health = 5;
};

constexpr auto legato_rules(const Enemy*) { return fields(linear(&Enemy::x)); }

TEST(HeldInputPredictor, TakesFieldsThatDoNotBlendFromTheServerAndTellsTheRuleOfAReplay) {
    static constexpr auto march = [](Enemy& enemy, int, int* footsteps, HeldStep step) {
        enemy.x += step.seconds;
        if (!step.replay) ++*footsteps;
    };
    int footsteps = 0;
    auto entity = placed<HeldInputPredictor<Enemy, int, march, int*>>();
    entity.set_context(&footsteps);
    run(entity, 10, 20ms);
    entity.reconcile(GameTime{}, {.x = 4, .health = 1});
    EXPECT_NEAR(entity.state().x, 1.2F, 1e-5F);
    EXPECT_EQ(entity.drawn().health, 1);
    EXPECT_EQ(footsteps, 10);
}

TEST(HeldInputPredictor, ASteadyFrameAllocatesNothing) {
    auto entity = placed();
    const auto frames = [&] {
        for (int i = 0; i < 500; ++i) {
            entity.hold(i % 7);
            run(entity, 1);
            entity.reconcile(ago(entity, 100ms), entity.drawn());
        }
        entity.reset();
    };
    EXPECT_EQ(allocations_in(frames), 0U);
}

TEST(HeldInputPredictor, SurvivesArbitraryCalls) {
    for (std::size_t seed = 1; seed <= 16; ++seed) {
        Arbitrary any{seed};
        Walker entity{{.smoothing = {.fade = AdaptiveDecay{}, .snap_distance = 50}, .capacity = seed}};
        for (int i = 0; i < 4000; ++i) {
            const std::int64_t call = any.below(100);
            const GameTime now = entity.time().value_or(GameTime{});
            const auto epoch = static_cast<Epoch>(any.below(200) == 0 ? any.below(5) : 0);
            if (call < 45) {
                entity.advance(RenderTime{detail::add(now, any.duration()), epoch});
            } else if (call < 75) {
                const Stamp stamp{detail::sub(now, any.duration()), epoch};
                const double before = entity.state(), truth = any.number();
                const Correction correction =
                    call < 60 ? entity.reconcile(stamp, truth) : entity.reconcile(stamp, truth, any.number());
                ASSERT_LE(correction.replayed, 2020);
                ASSERT_TRUE(accepted(correction.outcome) || entity.state() == before);
            } else if (call < 92) {
                entity.hold(any.number());
            } else if (call < 96) {
                entity.set_active(any.below(4) > 0);
            } else if (call < 99) {
                entity.teleport(any.number());
            } else {
                entity.reset();
            }
            ASSERT_TRUE(is_finite(entity.state()) && is_number(entity.drawn())) << seed << ' ' << i;
        }
    }
}

TEST(HeldInputPredictorDeathTest, RefusesABlendThatIsNotANumber) {
    EXPECT_DEATH_IF_SUPPORTED(Walker{{.blend = not_a_number}}, "blend must be a finite number");
}

} // namespace
} // namespace legato::test
