// What is guessed of each kind of field, through a RemoteView.

#include "tests/bridge/support.hpp"

#include <cmath>
#include <numbers>
#include <vector>

namespace legato::test {
namespace {

struct Clip {
    int id = 0;
    float phase = 0;
};

struct Actor {
    std::array<int, 2> cell{};
    Quat rotation{};
    float yaw = 0, health = 0, tint = 0;
    int stance = 0;
    std::array<float, 6> weights{};
    std::vector<float> bones{};
    Clip clip{};
};

constexpr bool same_clip(const Clip& a, const Clip& b) { return a.id == b.id; }
constexpr float mix_tint(float a, float b, float t) { return a + (b - a) * t; }

constexpr auto legato_rules(const Actor*) {
    return fields(each(&Actor::cell), rotation(&Actor::rotation), angle(&Actor::yaw), unguessed(linear(&Actor::health)),
                  custom(&Actor::tint, mix_tint), linear(&Actor::weights), each(&Actor::bones),
                  nested(&Actor::clip, when(same_clip, cyclic(&Clip::phase))));
}

Actor actor_at(double seconds) {
    const auto t = static_cast<float>(seconds);
    return {.cell = {static_cast<int>(std::lround(1000 * seconds)), 7},
            .rotation = {0, 0.6F * std::sin(4 * t), 0.8F * std::sin(4 * t), std::cos(4 * t)},
            .yaw = std::remainder(3 * t, 2 * std::numbers::pi_v<float>),
            .health = 100 - t,
            .tint = t,
            .stance = static_cast<int>(std::lround(20 * seconds)),
            .weights = {t, 0, 0, 0, 0, -t},
            .bones = {t, 2 * t, 3 * t},
            .clip = {1, std::fmod(t + 0.97F, 1.0F)}};
}

TEST(BridgeFields, GuessesAllThatBlendsAndNothingElse) {
    const Sample<Actor> guess = *watched<Actor>(actor_at).sample(at_ms(2080));
    const Actor truth = actor_at(2.08), newest = actor_at(2);
    EXPECT_EQ(guess.source, Source::extrapolated);
    EXPECT_EQ(guess.state.cell, truth.cell);
    EXPECT_LT(distance_between(guess.state.rotation, truth.rotation), 0.002);
    EXPECT_NEAR(guess.state.yaw, truth.yaw, 1e-3);
    EXPECT_NEAR(guess.state.tint, truth.tint, 1e-3);
    EXPECT_NEAR(guess.state.weights[5], truth.weights[5], 1e-3);
    EXPECT_NEAR(guess.state.bones[2], truth.bones[2], 1e-3);
    EXPECT_NEAR(guess.state.clip.phase, 0.05, 1e-3);
    EXPECT_EQ(guess.state.health, newest.health);
    EXPECT_EQ(guess.state.stance, newest.stance);
}

TEST(BridgeFields, ASlowIntegerComesToRestWhileOtherFieldsMove) {
    RemoteView<Actor> view{{.mode = ReadMode::bridge}};
    const auto cell_at = [](std::int64_t time) { return static_cast<int>(std::min<std::int64_t>(time, 6000) / 300); };
    Actor drawn;
    for (std::int64_t time = 0; time < 10'000; time += 10) {
        Actor actor = actor_at(static_cast<double>(time) / 1000);
        actor.cell[0] = cell_at(time);
        if (time % 50 == 0) view.push(at_ms(time), actor);
        drawn = view.advance(at_ms(time + 20))->state;
    }
    EXPECT_EQ(drawn.cell[0], cell_at(10'000));
}

TEST(BridgeFields, AFastSpinGoesOnThroughWholeTurns) {
    const Quat guess = watched<Actor>(actor_at).sample(at_ms(2900))->state.rotation;
    EXPECT_LT(distance_between(guess, actor_at(2.9).rotation), 0.02);
}

TEST(BridgeFields, AFieldIsNotGuessedAcrossAChangeOfItsCondition) {
    auto view = watched<Actor>(actor_at);
    Actor next = actor_at(2.05);
    next.clip = {2, 0.5F};
    next.bones.push_back(9);
    view.push(at_ms(2050), next);
    const Actor guess = view.advance(at_ms(2090))->state;
    EXPECT_EQ(guess.clip.phase, 0.5F);
    EXPECT_EQ(guess.bones[3], 9);
    EXPECT_NEAR(guess.bones[0], 2.09, 1e-3);
}

TEST(BridgeFields, EveryKindGlidesBackFromAWrongGuess) {
    auto view = watched<Actor>(actor_at);
    const Actor before = view.advance(at_ms(2060))->state, stopped = actor_at(2);
    view.push(at_ms(2050), stopped);
    const Actor after = view.advance(at_ms(2061))->state;
    EXPECT_NEAR(after.cell[0], before.cell[0], 1);
    EXPECT_LT(distance_between(after.rotation, before.rotation), 0.01);
    EXPECT_NEAR(after.yaw, before.yaw, 0.005);
    EXPECT_NEAR(after.tint, before.tint, 0.005);

    for (std::int64_t time = 2100; time < 3000; time += 50) {
        view.push(at_ms(time), stopped);
        view.advance(at_ms(time + 10));
    }
    const Sample<Actor> settled = *view.advance(at_ms(2970));
    EXPECT_EQ(settled.source, Source::held);
    EXPECT_EQ(settled.state.cell, stopped.cell);
    EXPECT_EQ(settled.state.rotation, stopped.rotation);
    EXPECT_EQ(settled.state.tint, stopped.tint);
}

double steady(double seconds) { return 10 * seconds; }

TEST(BridgeGuess, LearnsToFollowACurve) {
    const auto fall = [](double seconds) { return 20 * seconds - 5 * seconds * seconds; };
    const double straight = fall(6) + (fall(6) - fall(5.95)) * 4;
    const double guess = watched<double>(fall, 6000).sample(at_ms(6200))->state;
    EXPECT_LT(std::abs(guess - fall(6.2)), std::abs(straight - fall(6.2)) / 3);
}

TEST(BridgeGuess, LearnsThatJitterGoesNowhere) {
    const auto jitter = [](double seconds) { return static_cast<double>(std::lround(seconds * 20) % 2); };
    const auto view = watched<double>(jitter);
    EXPECT_NEAR(view.sample(at_ms(2050))->state, 0, 0.05);
    EXPECT_LT(view.foresight().horizon * 20, watched<double>(steady).foresight().horizon);
}

TEST(BridgeGuess, StopsAtTheCap) {
    const auto view = watched<double>(steady, 2000, 30ms);
    EXPECT_NEAR(view.sample(at_ms(2200))->state, 20.3, 1e-4);
    EXPECT_EQ(view.sample(at_ms(2200))->source, Source::held);
    EXPECT_EQ(view.foresight().reach, 30ms);

    auto off = watched<double>(steady, 2000, 0ms);
    EXPECT_EQ(off.advance(at_ms(2200))->state, 20);
    EXPECT_EQ(off.foresight(), Foresight{});
}

TEST(BridgeGuess, IsExactWhileSnapshotsComeInTime) {
    RemoteView<double> view{{.mode = ReadMode::bridge}};
    for (std::int64_t time = 0; time < 3000; time += 10) {
        if (time % 50 == 0) view.push(at_ms(time), std::sin(static_cast<double>(time)));
        ASSERT_EQ(view.advance(at_ms(time - 70))->state, view.sample(at_ms(time - 70), ReadMode::hold)->state);
    }
}

TEST(BridgeGuess, UsesAVelocityFromTheFirstSnapshot) {
    RemoteView<double> view{{.mode = ReadMode::bridge}};
    view.push(at_ms(0), 5, 10.0);
    EXPECT_NEAR(view.advance(at_ms(40))->state, 5.4, 1e-5);
}

TEST(BridgeGuess, LearnsToIgnoreAVelocityThatIsOfNoUse) {
    RemoteView<double> view{{.mode = ReadMode::bridge}};
    for (std::int64_t time = 0; time <= 4000; time += 50)
        view.push(at_ms(time), steady(static_cast<double>(time) / 1000), time % 150 == 0 ? 3.0 : 0.0);
    EXPECT_NEAR(view.sample(at_ms(4050))->state, 40.5, 0.05);
}

TEST(BridgeGuess, DoesNotRunIntoAWall) {
    RemoteView<double> view{{.mode = ReadMode::bridge}};
    for (std::int64_t time = 0; time <= 2000; time += 50) {
        view.push(at_ms(time), std::min(steady(static_cast<double>(time) / 1000), 10.0), 10.0);
        if (time > 1000) {
            ASSERT_EQ(view.sample(at_ms(time + 40))->state, 10) << time;
        }
    }
}

TEST(BridgeGuess, ALoneLeapIsNoVelocity) {
    auto view = watched<double>(steady);
    view.push(at_ms(2050), 500);
    EXPECT_NEAR(view.sample(at_ms(2100))->state, 500.5, 0.01);
}

TEST(BridgeGuess, AnyFiniteSnapshotsGiveAFiniteState) {
    RemoteView<double> view{{.mode = ReadMode::bridge}};
    const std::array values{0.0, 1e26, -1e26, 1e-30, 1.0, 2.0, 3.0, 1e12, 1e-12, 1e14, -1e14};
    const std::array<Duration, 4> gaps{1ns, 50ms, 1h, 1ms};
    GameTime time{};
    for (std::size_t i = 0; i < 2000; ++i) {
        time += gaps[i / 7 % gaps.size()];
        if (i % 300 < 150)
            view.push(time, values[i * i % values.size()]);
        else
            view.push(time, values[i * i % values.size()], values[i % values.size()]);
        ASSERT_TRUE(is_finite(view.advance(time + 1ns)->state)) << i;
        ASSERT_TRUE(is_finite(view.sample(time + 500ms)->state)) << i;
        ASSERT_GT(view.foresight().horizon, 0ns) << i;
    }
}

TEST(BridgeView, ANewTimelineBringsNoVelocityOrGlideAlong) {
    RemoteView<double> view{{.mode = ReadMode::bridge}};
    for (std::int64_t time = 0; time <= 500; time += 50) view.push({at_ms(time), 1}, static_cast<double>(time));
    view.advance(RenderTime{at_ms(540), 1});
    view.push({at_ms(550), 2}, 3);
    EXPECT_EQ(view.advance(RenderTime{at_ms(560), 2})->state, 3);
}

TEST(BridgeView, CanBeginToBridgeInPlayAndAfterAMove) {
    RemoteView<double> view;
    for (std::int64_t time = 0; time <= 500; time += 50) view.push(at_ms(time), static_cast<double>(time));
    EXPECT_EQ(view.foresight(), Foresight{});
    EXPECT_NEAR(view.advance(at_ms(520), ReadMode::bridge)->state, 520, 0.01);
    EXPECT_GT(view.foresight().horizon, 0ms);

    auto source = watched<double>(steady);
    const auto taken = std::move(source);
    EXPECT_NEAR(taken.sample(at_ms(2020))->state, 20.2, 1e-4);
    source.reset(); // NOLINT(bugprone-use-after-move, clang-analyzer-cplusplus.Move): that is the test.
    source.push(at_ms(0), 0);
    source.push(at_ms(50), 1);
    EXPECT_NEAR(source.advance(at_ms(100))->state, 2, 1e-4);
}

TEST(BridgeView, CountsItsFramesAndPushes) {
    auto view = watched<double>(steady, 4000);
    view.push(at_ms(3975), 39.75);
    view.push(at_ms(4000), 40);
    view.push(at_ms(0), 0);
    view.push(at_ms(4050), std::nan(""));
    for (const std::int64_t time : {0, 3990, 4010, 4020, 5200}) view.advance(at_ms(time));

    const RemoteViewStats stats = view.stats();
    EXPECT_EQ(std::tuple(stats.frames, stats.clamped, stats.extrapolated, stats.held), std::tuple(5U, 1U, 2U, 1U));
    EXPECT_EQ(std::tuple(stats.reordered, stats.repeated, stats.stale, stats.invalid), std::tuple(1U, 1U, 1U, 1U));
    view.reset();
    EXPECT_EQ(view.stats().frames, 0U);
}

TEST(Foresights, AddUpByTheirRisks) {
    const Foresight car{.horizon = 3s, .reach = 1s, .weight = 3}, fighter{.horizon = 1s, .reach = 100ms, .weight = 1};
    EXPECT_EQ(car + fighter, (Foresight{.horizon = 2s, .reach = 1s, .weight = 4}));
    EXPECT_EQ(car + Foresight{}, car);
    EXPECT_EQ((car + Foresight{.horizon = 50ms}).horizon, 3s); // That one stands still.
}

} // namespace
} // namespace legato::test
