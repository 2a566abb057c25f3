#include <legato/predict/fixed_step.hpp>
#include <legato/predict/predictor.hpp>

#include "tests/predict/support.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/finite.hpp"
#include "tests/support/reference.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace legato::test {
namespace {

using namespace std::chrono_literals;

void add(double& x, double input) { x = as_double(x + input); }
using Counter = Predictor<double, double, add>;

/// Adds 1 on each of these ticks.
template <class Player>
void run(Player& player, std::int64_t first, std::int64_t last) {
    for (std::int64_t tick = first; tick <= last; ++tick) ASSERT_EQ(player.predict(tick, 1), Outcome::added);
}

std::vector<double> inputs_of(const PendingInputs<double>& pending) {
    return {pending.inputs.begin(), pending.inputs.end()};
}

struct Body {
    double position = 0, velocity = 0;
    int warps = 0;

    friend constexpr bool operator==(const Body&, const Body&) = default;
};

constexpr auto legato_rules(const Body*) {
    return fields(linear(&Body::position).moving(&Body::velocity), measured_by(&Body::position),
                  teleport_counter(&Body::warps));
}

Body push(Body body, double force) {
    body.velocity = 0.9 * body.velocity + force;
    body.position += 0.1 * body.velocity;
    return body;
}
using Mover = Predictor<Body, double, push>;

struct World {
    double wind = 0;
    std::vector<std::int64_t>* sounds = nullptr;
    bool operator==(const World&) const = default; // With 32-bit pointers, its bytes may include padding.
};

void sail(double& x, double input, const World& world, PredictorStep step) {
    x += input + world.wind;
    if (world.sounds != nullptr && !step.replay) world.sounds->push_back(step.tick);
}
using Sailor = Predictor<double, double, sail, World>;

TEST(PredictorConformance, MatchesTheReference) {
    LEGATO_NEED_REFERENCE("netcode/vectors/prediction.csv");
    Mover player;
    for (const Row& row : read_reference("netcode/vectors/prediction.csv")) {
        SCOPED_TRACE(row.line);
        const std::string& op = row.text("op");
        const auto tick = static_cast<std::int64_t>(row.number("seq"));
        if (op == "new") {
            player = Mover{{.capacity = static_cast<std::size_t>(tick)}};
            player.teleport({row.number("a"), row.number("b")});
            continue;
        }
        ASSERT_TRUE(op == "input" || op == "reconcile") << op;
        EXPECT_TRUE(accepted(op == "input" ? player.predict(tick, row.number("a"))
                                           : player.reconcile(tick, {row.number("a"), row.number("b")}).outcome));
        EXPECT_NEAR(player.state().position, row.number("pos"), 1e-4);
        EXPECT_NEAR(player.state().velocity, row.number("vel"), 1e-4);
        EXPECT_EQ(static_cast<double>(player.pending().inputs.size()), row.number("pending"));
    }
}

TEST(Predictor, ReplaysTheLaterInputsAndReportsTheCorrection) {
    Counter player;
    run(player, 1, 5);
    const Correction correction = player.reconcile(2, 5);
    EXPECT_EQ(correction.outcome, Outcome::added);
    EXPECT_TRUE(correction.moved);
    EXPECT_EQ(correction.replayed, 3);
    EXPECT_EQ(correction.distance, 3);
    EXPECT_EQ(player.state(), 8);
    EXPECT_EQ(player.drawn(), 5);
    player.advance(50ms);
    EXPECT_EQ(player.drawn(), 6.5);

    EXPECT_EQ(player.reconcile(2, 4).outcome, Outcome::replaced);
    EXPECT_EQ(player.state(), 7);
    const PredictionStats stats = player.stats();
    EXPECT_EQ(stats.corrections, 2U);
    EXPECT_EQ(stats.replayed, 6U);
    EXPECT_EQ(stats.last_distance, 1);
    EXPECT_EQ(stats.max_distance, 3);
    EXPECT_EQ(stats.total_distance, 4);
}

TEST(Predictor, APerfectPredictionIsDrawnExactlyAndNeverReplayed) {
    for (const int every : {1, 3}) {
        Counter player;
        run(player, 1, 4);
        for (int tick = 5; tick < 200; ++tick) {
            if (tick % every == 0) player.reconcile(tick - 4, tick - 4);
            player.predict(tick, 1);
            player.advance(frame);
            ASSERT_EQ(player.drawn(), tick);
        }
        EXPECT_GT(player.stats().accepted, 60U);
        EXPECT_EQ(player.stats().replayed, 0U);
    }
}

TEST(Predictor, TheGameMaySayWhatAgrees) {
    const auto close = [](double a, double b) { return std::abs(a - b) < 0.01; };
    Counter player;
    run(player, 1, 5);
    EXPECT_EQ(player.reconcile(1, 1.005, close).replayed, 0);
    EXPECT_EQ(player.state(), 5);
    EXPECT_EQ(player.reconcile(2, 2.5, close).replayed, 3);
    EXPECT_EQ(player.state(), 5.5);
}

TEST(Predictor, AFieldThatIsNotDrawnStillForcesAReplay) {
    Mover player;
    for (int tick = 1; tick <= 3; ++tick) player.predict(tick, 0);
    EXPECT_EQ(player.reconcile(2, {.velocity = 10}).replayed, 1);
    EXPECT_DOUBLE_EQ(player.state().position, 0.9);
}

TEST(Predictor, ANewContextIsReplayedThoughTheServerAgrees) {
    Sailor player;
    run(player, 1, 5);
    player.set_context({});
    EXPECT_EQ(player.reconcile(1, 1).replayed, 0);
    player.set_context({.wind = 10});
    EXPECT_EQ(player.reconcile(2, 2).replayed, 3);
    EXPECT_EQ(player.state(), 35);
    EXPECT_EQ(player.reconcile(3, 13).replayed, 0);
    player.edit_context().wind = 0;
    player.reconcile(3, 13);
    EXPECT_EQ(player.state(), 15);
}

TEST(Predictor, AContextThatCannotBeComparedAlwaysCountsAsNew) {
    struct Wall {};
    static constexpr auto rule = [](auto& x, auto input, const std::vector<Wall>&) { x += input; };
    Predictor<double, double, rule, std::vector<Wall>> player;
    run(player, 1, 2);
    player.set_context({});
    EXPECT_EQ(player.reconcile(1, 1).replayed, 1);
}

TEST(Predictor, ASoundPlaysOnce) {
    std::vector<std::int64_t> sounds;
    Sailor player;
    player.set_context({.sounds = &sounds});
    run(player, 1, 3);
    EXPECT_EQ(player.reconcile(1, 7).replayed, 2);
    player.predict(6, 1);
    EXPECT_EQ(sounds, (std::vector<std::int64_t>{1, 2, 3, 6}));
}

TEST(Predictor, PendingInputsStayOneSpan) {
    Counter player{{.capacity = 4}};
    for (int tick = 1; tick < 40; ++tick) {
        player.predict(tick, tick);
        if (tick < 4) continue;
        player.reconcile(tick - 3, 0);
        const double newest = tick;
        ASSERT_EQ(player.pending().first_tick, tick - 2);
        ASSERT_EQ(inputs_of(player.pending()), (std::vector{newest - 2, newest - 1, newest}));
        ASSERT_EQ(player.state(), 3 * newest - 3);
    }
    EXPECT_EQ(player.pending().newest(2).first_tick, 38);
    EXPECT_EQ(inputs_of(player.pending().newest(2)), (std::vector{38.0, 39.0}));
    EXPECT_EQ(player.pending().newest(9).first_tick, 37);
}

TEST(Predictor, RefusesAnOlderAck) {
    Counter player;
    run(player, 1, 5);
    player.reconcile(4, 4);
    EXPECT_EQ(player.reconcile(2, 2).outcome, Outcome::stale);
    EXPECT_EQ(player.state(), 5);
    EXPECT_EQ(player.acknowledged(), 4);
    EXPECT_EQ(player.stats().refused, 1U);
}

TEST(Predictor, RefusesAnAckForATickThatHasNotRun) {
    Counter player;
    run(player, 1, 3);
    EXPECT_EQ(player.reconcile(100, 0).outcome, Outcome::premature);
    EXPECT_EQ(player.state(), 3);
    EXPECT_EQ(player.reconcile(1, 1).outcome, Outcome::added);
    EXPECT_EQ(player.state(), 3);
}

TEST(Predictor, NeverReplaysAcrossInputsThatItForgot) {
    Counter player{{.capacity = 4}};
    run(player, 1, 6);
    EXPECT_EQ(player.reconcile(1, 1).outcome, Outcome::stale);
    EXPECT_EQ(player.state(), 6);
    EXPECT_EQ(player.stats().overflows, 2U);
    EXPECT_EQ(player.reconcile(2, 3).replayed, 4);
    EXPECT_EQ(player.state(), 7);
}

TEST(Predictor, CountsThroughTheWrapOfANarrowTick) {
    for (const auto& [wire, x] : {std::pair<std::uint16_t, double>{65'535, 2}, {0, 3}}) {
        Counter player;
        run(player, 65'534, 65'537);
        EXPECT_EQ(player.reconcile(unwrap(wire, *player.tick()), x).outcome, Outcome::added);
        EXPECT_EQ(player.state(), 4);
    }
}

TEST(Predictor, CountsThroughTheEndOf64Bits) {
    Counter player;
    for (const std::int64_t tick : {INT64_MAX - 1, INT64_MAX, INT64_MIN, INT64_MIN + 1}) player.predict(tick, 1);
    EXPECT_EQ(player.reconcile(INT64_MAX, 2).outcome, Outcome::added);
    EXPECT_EQ(player.state(), 4);
    EXPECT_EQ(player.reconcile(INT64_MIN, 3).outcome, Outcome::added);
    EXPECT_EQ(player.state(), 4);
}

TEST(Predictor, RefusesARepeatedTick) {
    Counter player;
    run(player, 1, 2);
    EXPECT_EQ(player.predict(2, 1), Outcome::duplicate);
    player.reconcile(1, 1);
    EXPECT_EQ(player.predict(1, 1), Outcome::stale);
    EXPECT_EQ(player.state(), 2);
}

TEST(Predictor, TickZeroIsAnOrdinaryTick) {
    Counter player;
    EXPECT_EQ(player.tick(), std::nullopt);
    run(player, 0, 1);
    EXPECT_EQ(player.acknowledged(), std::nullopt);
    EXPECT_EQ(player.reconcile(-1, 0).outcome, Outcome::added);
    EXPECT_EQ(player.state(), 2);
    EXPECT_EQ(player.pending().inputs.size(), 2U);
}

TEST(Predictor, AnOldPacketCannotUndoATeleport) {
    Counter player;
    run(player, 1, 2);
    player.reconcile(0, 5);
    player.teleport(100);
    EXPECT_TRUE(player.pending().inputs.empty());
    EXPECT_EQ(player.reconcile(1, 1).outcome, Outcome::stale);
    EXPECT_EQ(player.reconcile(2, 2).outcome, Outcome::stale);
    player.advance(50ms, 0.5);
    EXPECT_EQ(player.state(), 100);
    EXPECT_EQ(player.drawn(), 100);
    run(player, 3, 4);
    player.reconcile(3, 102);
    EXPECT_EQ(player.state(), 103);
}

TEST(Predictor, ATeleportByTheServerOrALongJumpIsShownAtOnce) {
    Mover player{{.smoothing = {.snap_distance = 50}}};
    player.predict(1, 0);
    player.predict(2, 0);
    player.advance(frame, 0.5);
    player.reconcile(1, {.position = 5, .warps = 1});
    EXPECT_EQ(player.drawn().position, 5);
    player.reconcile(2, {.position = 9, .warps = 2});
    EXPECT_EQ(player.drawn().position, 9);
    player.predict(3, 0);
    player.reconcile(3, {.position = 80, .warps = 2});
    EXPECT_EQ(player.drawn().position, 80);
    EXPECT_FALSE(player.easing());
}

TEST(Predictor, WhileInactiveItFollowsTheServer) {
    Counter player;
    run(player, 1, 2);
    player.set_active(false);
    run(player, 3, 5);
    EXPECT_EQ(player.state(), 2);
    EXPECT_EQ(player.reconcile(1, 1).replayed, 0);
    EXPECT_EQ(player.state(), 1);
    EXPECT_EQ(player.pending().inputs.size(), 4U);
    player.set_active(true);
    player.reconcile(3, 1);
    EXPECT_EQ(player.state(), 3);
}

TEST(Predictor, ACorrectionRedoesBothDrawnTicks) {
    Counter player{{.smoothing = no_smoothing}};
    run(player, 1, 10);
    player.advance(frame, 0.5);
    EXPECT_EQ(player.drawn(), 9.5);
    player.reconcile(8, 6);
    EXPECT_EQ(player.drawn(), 7.5);
    player.predict(11, 1);
    EXPECT_EQ(player.state(), 9);
    player.reconcile(11, 20);
    EXPECT_EQ(player.drawn(), 19.5);
}

TEST(Predictor, AShoveMovesNothingOnScreenAndThenSettles) {
    Mover player;
    Body server;
    for (int tick = 1; tick <= 6; ++tick) player.predict(tick, 1);
    player.advance(frame, 0.3);
    const double shown = player.drawn().position;
    server.velocity = 30;
    server = push(server, 1);
    player.reconcile(1, server);
    EXPECT_NEAR(player.drawn().position, shown, 1e-12);
    for (int tick = 2; tick <= 6; ++tick) server = push(server, 1);
    player.advance(100ms);
    EXPECT_EQ(player.drawn(), server);
}

TEST(Predictor, SkippedTicksRepeatTheLastInputAndGlide) {
    Counter player;
    player.predict(1, 2);
    EXPECT_EQ(player.predict(5, 1), Outcome::added);
    EXPECT_EQ(inputs_of(player.pending()), (std::vector<double>{2, 2, 2, 2, 1}));
    EXPECT_EQ(player.state(), 9);
    EXPECT_EQ(player.drawn(), 3);
    EXPECT_FALSE(player.reconcile(3, 6).moved);
}

TEST(Predictor, AJumpPastItsCapacityStartsANewRun) {
    Counter player;
    run(player, 1, 3);
    run(player, 1'000'000, 1'000'001);
    EXPECT_EQ(player.state(), 5);
    EXPECT_EQ(player.pending().first_tick, 1'000'000);
    EXPECT_EQ(player.reconcile(999'990, 50).outcome, Outcome::stale);
    player.reconcile(1'000'000, 50);
    EXPECT_EQ(player.state(), 51);
}

TEST(Predictor, AJumpBackTakesBackTheLaterInputs) {
    Counter player;
    run(player, 1, 9);
    EXPECT_EQ(player.predict(3, 5), Outcome::replaced);
    EXPECT_EQ(inputs_of(player.pending()), (std::vector<double>{1, 1, 5}));
    EXPECT_EQ(player.state(), 7);
    EXPECT_EQ(player.drawn(), 14);
    EXPECT_EQ(player.predict(-500, 1), Outcome::replaced);
    EXPECT_EQ(player.pending().first_tick, -500);
}

TEST(Predictor, StartsFromAnAckThatCameBeforeAnyInput) {
    Sailor player;
    player.set_context({.wind = 10});
    player.reconcile(100, 7);
    EXPECT_EQ(player.reconcile(99, 0).outcome, Outcome::stale);
    EXPECT_EQ(player.drawn(), 7);
    player.predict(103, 1);
    EXPECT_EQ(player.drawn(), 38);
    EXPECT_EQ(player.reconcile(101, 17).replayed, 0);

    player.reset();
    player.reconcile(1'000'000, 7);
    EXPECT_EQ(player.predict(1, 1), Outcome::added);
    EXPECT_EQ(player.reconcile(1, 3).outcome, Outcome::added);
}

TEST(Predictor, RefusesWhatIsNotFinite) {
    Counter player;
    run(player, 1, 2);
    EXPECT_EQ(player.reconcile(1, not_a_number).outcome, Outcome::invalid);
    EXPECT_EQ(player.teleport(infinity), Outcome::invalid);
    EXPECT_EQ(player.predict(3, not_a_number), Outcome::invalid);
    EXPECT_EQ(player.set_smoothing({.fade = Decay{not_a_number}}), Outcome::invalid);
    EXPECT_EQ(player.drawn(), 2);
    player.predict(4, 1);
    EXPECT_EQ(player.state(), 4);
}

TEST(Predictor, ResetStartsANewMatch) {
    Counter player;
    run(player, 300, 360);
    player.reconcile(350, 0);
    player.set_active(false);
    player.reset();
    run(player, 0, 1);
    EXPECT_EQ(player.drawn(), 2);
    EXPECT_EQ(player.acknowledged(), std::nullopt);
    EXPECT_EQ(player.stats().accepted, 0U);
}

TEST(Predictor, ASteadyFrameAllocatesNothing) {
    FixedStep step;
    Mover player{{.capacity = 16, .smoothing = {.fade = AdaptiveDecay{}}}};
    const auto frames = [&] {
        for (int i = 0; i < 500; ++i) {
            player.reconcile(step.tick() - 8, {.position = player.drawn().position});
            for (const std::int64_t tick : step.advance(21ms)) player.predict(tick, 1);
            player.advance(21ms, step.alpha());
        }
        player.reset();
    };
    EXPECT_EQ(allocations_in(frames), 0U);
}

TEST(Predictor, SurvivesArbitraryCalls) {
    for (std::size_t seed = 1; seed <= 24; ++seed) {
        Arbitrary any{seed};
        Counter player{{.capacity = seed, .smoothing = {.fade = AdaptiveDecay{}}}};
        const auto some_tick = [&](std::int64_t lead) {
            return detail::tick_after(player.tick().value_or(0), any.below(3) == 0 ? any.integer(30) : lead);
        };
        for (int i = 0; i < 4000; ++i) {
            const std::int64_t call = any.below(100), tick = some_tick(call < 50 ? 1 : -any.below(4));
            const double value = any.number(), before = player.state();
            if (call < 50) {
                if (accepted(player.predict(tick, value))) {
                    ASSERT_EQ(player.tick(), tick);
                }
            } else if (call < 75) {
                const Correction correction = player.reconcile(tick, value);
                double expected = accepted(correction.outcome) ? value : before;
                if (accepted(correction.outcome) && player.active())
                    for (const double input : player.pending().inputs) add(expected, input);
                ASSERT_EQ(player.state(), is_finite(expected) ? expected : value) << seed << ' ' << i;
            } else if (call < 94) {
                player.advance(any.duration(), value);
            } else if (call < 97) {
                player.set_active(any.below(4) > 0);
            } else if (call < 99) {
                player.teleport(value);
            } else {
                player.reset();
            }
            ASSERT_TRUE(is_finite(player.state()) && is_number(player.drawn()));
            ASSERT_LE(player.pending().inputs.size(), seed);
        }
    }
}

TEST(PredictorDeathTest, RefusesACapacityOfZero) {
    EXPECT_DEATH_IF_SUPPORTED(Counter{{.capacity = 0}}, "capacity must be from 1");
}

} // namespace
} // namespace legato::test
