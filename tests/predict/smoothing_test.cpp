#include <legato/core/error_smoother.hpp>

#include "tests/predict/support.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/finite.hpp"
#include "tests/support/reference.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <map>
#include <numbers>

namespace legato::test {
namespace {

using namespace std::chrono_literals;

const std::array<SmoothingOptions, 3> every_fade{{{}, {.fade = Decay{0.85}}, {.fade = AdaptiveDecay{}}}};

/// A type with no rules, and the lambda that stands in for them.
struct Opaque {
    double value = 0;
};
constexpr auto mix = [](Opaque a, Opaque b, double t) { return Opaque{a.value + (b.value - a.value) * t}; };

/// The logical state has just jumped from 0 to 10.
ErrorSmoother<double> jumped(const SmoothingOptions& options = {}) {
    ErrorSmoother<double> smoother{options};
    smoother.correct(0, 10);
    return smoother;
}

TEST(AdaptiveDecayConformance, MatchesTheReference) {
    LEGATO_NEED_REFERENCE("netcode/vectors/adaptive_decay.csv");
    for (const Row& row : read_reference("netcode/vectors/adaptive_decay.csv")) {
        const AdaptiveDecay decay{row.number("small"), row.number("large"), row.number("small_at"),
                                  row.number("large_at")};
        EXPECT_NEAR(decay.retain(row.number("magnitude"), from_seconds(row.number("dt"))), row.number("retain"), 1e-4)
            << "line " << row.line;
    }
}

TEST(ErrorSmootherConformance, MatchesTheReference) {
    LEGATO_NEED_REFERENCE("netcode/vectors/error_smoother.csv");
    const std::map<std::string, Easing> curves{
        {"linear", ease::linear},          {"smoothstep", ease::smoothstep}, {"ease_out_cubic", ease::out_cubic},
        {"ease_in_cubic", ease::in_cubic}, {"ease_in_quad", ease::in_quad},  {"ease_in_out_quad", ease::in_out_quad}};
    ErrorSmoother<Point> smoother;
    Point logical;
    for (const Row& row : read_reference("netcode/vectors/error_smoother.csv")) {
        SCOPED_TRACE(row.line);
        const std::string& op = row.text("op");
        const Point point{row.has("a") ? row.number("a") : 0, row.has("b") ? row.number("b") : 0};
        if (op == "new_duration")
            smoother = ErrorSmoother<Point>{{.fade = EaseOver{from_seconds(point.x), curves.at(row.text("curve"))}}};
        else if (op == "new_rate")
            smoother = ErrorSmoother<Point>{{.fade = Decay{point.x}}};
        else if (op == "move")
            logical = point;
        else if (op == "correct")
            smoother.correct(std::exchange(logical, point), point);
        else if (op == "advance")
            smoother.advance(from_seconds(point.x));
        else if (op == "reset")
            smoother.reset();
        else
            FAIL() << op;
        if (op.starts_with("new")) continue;
        EXPECT_NEAR(smoother.sample(logical).x, row.number("x"), 1e-4);
        EXPECT_NEAR(smoother.sample(logical).y, row.number("y"), 1e-4);
        EXPECT_EQ(smoother.easing(), row.number("easing") == 1);
    }
}

TEST(AdaptiveDecay, ClearsALargeErrorSooner) {
    const AdaptiveDecay decay;
    EXPECT_NEAR(decay.retain(0.1, frame), 0.95, 1e-6);
    EXPECT_NEAR(decay.retain(0.625, frame), 0.9, 1e-6);
    EXPECT_NEAR(decay.retain(5, 2 * frame), 0.85 * 0.85, 1e-6);
}

TEST(AdaptiveDecay, NeverGrowsOrPoisonsAnError) {
    const AdaptiveDecay decay;
    for (const auto retain : {&AdaptiveDecay::retain, &AdaptiveDecay::retain_continuous}) {
        EXPECT_EQ((decay.*retain)(0.5, -frame), 1);
        EXPECT_EQ((decay.*retain)(0.5, from_seconds(not_a_number)), 1);
        EXPECT_NEAR((decay.*retain)(-2, frame), 0.85, 1e-6);
        EXPECT_NEAR((decay.*retain)(not_a_number, frame), 0.85, 1e-6);
    }
}

TEST(AdaptiveDecay, RepeatedDecayIsTheSameAtAnyFrameRate) {
    const AdaptiveDecay decay;
    const double at_once = 2 * decay.retain_continuous(2, 500ms);
    EXPECT_NEAR(at_once, 0.156, 5e-4);
    for (const int fps : {10, 30, 60, 144}) {
        double error = 2;
        for (int i = 0; i < fps / 2; ++i) error *= decay.retain_continuous(error, TickRate{fps}.interval());
        EXPECT_NEAR(error, at_once, 1e-6) << fps;
    }
}

TEST(AdaptiveDecay, SurvivesArbitrarySettings) {
    Arbitrary any{1};
    const auto share = [&] { return static_cast<double>(any.below(11)) / 10; };
    for (int i = 0; i < 20'000; ++i) {
        const double from = std::abs(any.number());
        const AdaptiveDecay decay{share(), share(), from, any.below(9) == 0 ? from : from + std::abs(any.number())};
        if (!decay.valid()) continue;
        const double size = any.number();
        const Duration elapsed = any.duration();
        for (const double left : {decay.retain(size, elapsed), decay.retain_continuous(size, elapsed)})
            ASSERT_TRUE(left >= 0 && left <= 1 + 1e-12) << left << " at " << i;
    }
}

TEST(AdaptiveDecayDeathTest, RefusesSharesOutsideZeroToOne) {
    EXPECT_FALSE((AdaptiveDecay{-0.5, -0.5}.valid()));
    EXPECT_FALSE((AdaptiveDecay{.small_at = 2}.valid()));
    EXPECT_DEATH_IF_SUPPORTED(static_cast<void>(AdaptiveDecay{1.1, 1.1}.retain(1, 1s)), "shares from 0 to 1");
}

/// The worst error in 600 frames, when the state jumps by 2 in every `period` frames and moves by `speed` in each.
template <class State, const auto& Rules = rules_of<State>>
double worst_error(const SmoothingOptions& options, int period, double speed) {
    ErrorSmoother<State, Rules> smoother{options};
    double logical = 0, worst = 0;
    for (int i = 0; i < 600; ++i) {
        logical += speed;
        if (i % period == 0) {
            smoother.correct(State{logical}, State{logical + 2});
            logical += 2;
        }
        smoother.advance(frame);
        worst = std::max(worst, std::abs(std::bit_cast<double>(smoother.sample(State{logical})) - logical));
    }
    return worst;
}

TEST(ErrorSmoother, RepeatedJumpsLeaveTheSameErrorStillOrMoving) {
    struct Case {
        SmoothingOptions options;
        int period;
        double worst;
    };
    const SmoothingOptions decay{.fade = Decay{0.85}}, timed{};
    for (const Case& each : {Case{decay, 30, 1.7131}, {decay, 1, 11.3333}, {timed, 30, 1.6667}, {timed, 1, 10}}) {
        EXPECT_NEAR(worst_error<double>(each.options, each.period, 0), each.worst, 5e-5);
        EXPECT_NEAR(worst_error<double>(each.options, each.period, 1), each.worst, 5e-5);
        EXPECT_NEAR((worst_error<Opaque, mix>(each.options, each.period, 0)), each.worst, 5e-5);
    }
}

TEST(ErrorSmoother, ALambdaAloneBlendsFromAFixedAnchor) {
    ErrorSmoother<Opaque, mix> smoother;
    smoother.correct({0}, {10});
    smoother.advance(50ms);
    EXPECT_EQ(smoother.sample({10}).value, 5);
    EXPECT_EQ(smoother.sample({20}).value, 10);
}

TEST(ErrorSmoother, ALambdaAloneDoesNotDragAConfirmedState) {
    ErrorSmoother<Opaque, mix> smoother;
    smoother.correct({3}, {3});
    EXPECT_FALSE(smoother.easing());
}

TEST(ErrorSmoother, MotionWithNoErrorIsDrawnExactly) {
    for (const SmoothingOptions& options : every_fade) {
        ErrorSmoother<double> smoother{options};
        for (int x = 0; x < 6; ++x) {
            smoother.correct(x, x);
            smoother.advance(frame);
            EXPECT_EQ(smoother.sample(x + 1), x + 1);
        }
    }
}

TEST(ErrorSmoother, AConfirmationDoesNotProlongAnEase) {
    auto smoother = jumped();
    smoother.advance(60ms);
    smoother.correct(10, 10);
    smoother.advance(40ms);
    EXPECT_FALSE(smoother.easing());
}

TEST(ErrorSmoother, EasesAlongAnyCurveAndFoldsInASecondJump) {
    auto smoother = jumped({.fade = EaseOver{1s, [power = 2.0](double t) { return std::pow(t, power); }}});
    EXPECT_EQ(smoother.sample(10), 0);
    smoother.advance(500ms);
    EXPECT_EQ(smoother.sample(10), 2.5);
    smoother.correct(10, -5);
    EXPECT_EQ(smoother.sample(-5), 2.5);
    smoother.reset();
    EXPECT_EQ(smoother.sample(-5), -5);
}

TEST(ErrorSmoother, DecayEndsUnderATenthOfAPercent) {
    auto smoother = jumped({.fade = Decay{0.85}});
    int frames = 0;
    for (; smoother.easing() && frames < 100; ++frames) smoother.advance(frame);
    EXPECT_EQ(frames, 43);
}

TEST(ErrorSmoother, SnapsWithNoDurationOrPastTheSnapDistance) {
    EXPECT_EQ(jumped(no_smoothing).sample(10), 10);
    EXPECT_EQ(jumped({.snap_distance = 9}).sample(10), 10);
    EXPECT_EQ(jumped({.snap_distance = 10}).sample(10), 0);

    ErrorSmoother<Opaque, mix> unmeasured{{.snap_distance = 9}};
    unmeasured.correct({0}, {5}, 5);
    EXPECT_TRUE(unmeasured.easing());
    unmeasured.correct({5}, {15}, 10);
    EXPECT_FALSE(unmeasured.easing());
}

TEST(ErrorSmoother, NotANumberNeverSticks) {
    for (const SmoothingOptions& options : every_fade) {
        auto smoother = jumped(options);
        smoother.advance(from_seconds(not_a_number));
        EXPECT_EQ(smoother.correct(10, not_a_number), Outcome::invalid);
        EXPECT_EQ(smoother.sample(10), 0);
        smoother.advance(100s);
        EXPECT_EQ(smoother.sample(10), 10);
        EXPECT_FALSE(smoother.easing());
    }
}

TEST(ErrorSmoother, NegativeTimeCountsAsNone) {
    for (auto [smoother, expected] : {std::pair{jumped({.fade = Decay{0.85}}), 6.229}, {jumped(), 10}}) {
        smoother.advance(-100ms);
        EXPECT_EQ(smoother.sample(10), 0);
        smoother.advance(100ms);
        EXPECT_NEAR(smoother.sample(10), expected, 5e-4);
    }
}

template <class Fade>
constexpr bool takes_a_curve = requires(Fade fade) { fade.curve; };

TEST(ErrorSmoother, OnlyADurationTakesACurve) {
    static_assert(takes_a_curve<EaseOver> && !takes_a_curve<Decay> && !takes_a_curve<AdaptiveDecay>);
    auto smoother = jumped({.fade = EaseOver{.curve = ease::in_cubic}});
    smoother.advance(50ms);
    EXPECT_EQ(smoother.sample(10), 1.25);
}

TEST(ErrorSmoother, RefusesSettingsThatWouldStick) {
    auto smoother = jumped();
    for (const SmoothingOptions& bad : {SmoothingOptions{.fade = Decay{not_a_number}},
                                        {.fade = EaseOver{from_seconds(infinity)}},
                                        {.fade = AdaptiveDecay{1.1, 1.1}},
                                        {.snap_distance = not_a_number}})
        EXPECT_EQ(smoother.set_options(bad), Outcome::invalid);
    smoother.advance(50ms);
    EXPECT_EQ(smoother.sample(10), 5);
    EXPECT_EQ(smoother.set_options({.fade = Decay{}}), Outcome::replaced);
    EXPECT_FALSE(smoother.easing());
}

TEST(ErrorSmoother, TheSameTimeGivesTheSameResultAtAnyFrameRate) {
    const auto left_after_100ms = [](const SmoothingOptions& options, int fps) {
        ErrorSmoother<double> smoother{options};
        smoother.correct(1, 0);
        for (int i = 0; i < fps / 10; ++i) smoother.advance(TickRate{fps}.interval());
        return smoother.sample(0);
    };
    for (const int fps : {30, 60, 240}) {
        EXPECT_NEAR(left_after_100ms({.fade = Decay{0.9}}, fps), 0.531, 1e-3);
        for (const SmoothingOptions& options :
             {SmoothingOptions{.fade = EaseOver{300ms, ease::smoothstep}}, {.fade = AdaptiveDecay{}}})
            EXPECT_NEAR(left_after_100ms(options, fps), left_after_100ms(options, 10), 1e-6);
    }
}

struct Ship {
    Pose pose{};
    float yaw = 0;
    int ammo = 0, warps = 0;
};

constexpr auto legato_rules(const Ship*) {
    return fields(nested(&Ship::pose), angle_degrees(&Ship::yaw), teleport_counter(&Ship::warps));
}

Quat about_z(double degrees) {
    const double half = degrees * std::numbers::pi / 360;
    return {0, 0, static_cast<float>(std::sin(half)), static_cast<float>(std::cos(half))};
}

TEST(ErrorSmoother, FollowsTheRulesOfEachField) {
    ErrorSmoother<Ship> smoother;
    smoother.correct({.pose = {.rotation = about_z(170)}, .yaw = 350, .ammo = 9},
                     {.pose = {{4, 0, 0}, about_z(-170)}, .yaw = 10, .ammo = 3});
    smoother.advance(50ms);
    const Ship drawn = smoother.sample({.pose = {{5, 0, 0}, about_z(-140)}, .yaw = 40, .ammo = 2});
    EXPECT_EQ(drawn.pose.position.x, 3);
    EXPECT_LT(distance_between(drawn.pose.rotation, about_z(-150)), 1e-5);
    EXPECT_EQ(drawn.yaw, 30);
    EXPECT_EQ(drawn.ammo, 2);

    smoother.correct({}, {.yaw = 90, .warps = 1});
    EXPECT_FALSE(smoother.easing());
}

TEST(ErrorSmoother, SurvivesArbitraryCallsWithoutAllocating) {
    for (const SmoothingOptions& options : every_fade) {
        Arbitrary any{3};
        ErrorSmoother<double> smoother{options};
        double logical = 0;
        const auto calls = [&] {
            for (int i = 0; i < 20'000; ++i) {
                const double shown = as_double(smoother.sample(logical)), next = any.number();
                ASSERT_TRUE(is_number(shown));
                if (any.below(3) > 0) {
                    smoother.advance(any.duration());
                    ASSERT_LE(std::abs(as_double(smoother.sample(logical)) - logical), std::abs(shown - logical));
                } else if (accepted(smoother.correct(logical, next))) {
                    logical = next;
                    ASSERT_NEAR(smoother.sample(logical), shown, 1e-12 * (std::abs(next) + std::abs(shown)));
                }
            }
        };
        EXPECT_EQ(allocations_in(calls), 0U);
        smoother.advance(Duration::max());
        EXPECT_FALSE(smoother.easing());
    }
}

TEST(ErrorSmootherDeathTest, RefusesBadOptionsAndADistanceThatItCannotMeasure) {
    EXPECT_DEATH_IF_SUPPORTED(ErrorSmoother<double>{{.fade = Decay{not_a_number}}}, "hold a NaN");
    ErrorSmoother<Opaque, mix> smoother{{.snap_distance = 1}};
    EXPECT_DEATH_IF_SUPPORTED(smoother.correct({0}, {1}), "needs a distance");
}

} // namespace
} // namespace legato::test
