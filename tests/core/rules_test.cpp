#include <legato/core/blend.hpp>

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <random>
#include <vector>

namespace {

using namespace legato;
using namespace std::chrono_literals;

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
constexpr double degree = std::numbers::pi / 180;

Quat about_z(double degrees) {
    return {0, 0, static_cast<float>(std::sin(degrees * degree / 2)),
            static_cast<float>(std::cos(degrees * degree / 2))};
}
double degrees_apart(Quat a, Quat b) { return distance_between(a, b) / degree; }

struct Player {
    Vec3 position, velocity;
    float yaw = 0, yaw_rate = 0;
    double heading = 0;
    int stance = 0;
    std::uint8_t warps = 0;
};
constexpr auto legato_rules(const Player*) {
    return fields(linear(&Player::position).moving(&Player::velocity), angle(&Player::yaw).moving(&Player::yaw_rate),
                  angle_degrees(&Player::heading), measured_by(&Player::position), teleport_counter(&Player::warps));
}
constexpr auto smooth_player = hermite(rules_of<Player>);

Player at_x(float x, float speed = 0) {
    Player player;
    player.position.x = x;
    player.velocity.x = speed;
    return player;
}

TEST(Rules, BlendsNamedFieldsAndStepsTheRest) {
    Player a = at_x(0, 2), b = at_x(10, 6);
    a.stance = 1;
    b.stance = 2;
    const Player mixed = blend(a, b, 0.75);
    EXPECT_EQ(mixed.position.x, 7.5F);
    EXPECT_EQ(mixed.velocity.x, 5);
    EXPECT_EQ(mixed.stance, 1);
    EXPECT_EQ(distance_between(a, b), 10);
}

TEST(Rules, AnglesTakeTheShortWayInBothUnitsAndDirections) {
    Player a, b;
    a.heading = 350;
    a.yaw = static_cast<float>(350 * degree);
    EXPECT_NEAR(blend(a, b, 0.5).heading, 355, 1e-9);
    EXPECT_NEAR(blend(b, a, 0.5).heading, -5, 1e-9);
    EXPECT_NEAR(blend(a, b, 0.5).yaw, 355 * degree, 1e-5);
    EXPECT_NEAR(blend(b, a, 0.5).yaw, -5 * degree, 1e-5);
    b.heading = 3600 + 10;
    EXPECT_NEAR(blend(a, b, 0.5).heading, 360, 1e-9);
}

TEST(Rules, RotationIsCloseToSlerpForAnyPair) {
    std::mt19937 random{1};
    const auto any_rotation = [&] {
        std::array<double, 4> q{};
        for (double& number : q) number = static_cast<double>(random()) / 2147483648.0 - 1;
        const double length = std::sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
        for (double& number : q) number /= length;
        return q;
    };
    const auto narrow = [](const std::array<double, 4>& q) {
        return Quat{static_cast<float>(q[0]), static_cast<float>(q[1]), static_cast<float>(q[2]),
                    static_cast<float>(q[3])};
    };
    double worst = 0;
    for (int i = 0; i < 20000; ++i) {
        const auto a = any_rotation(), b = any_rotation();
        const double t = (i % 101) / 100.0, cosine = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
        const double arc = std::acos(std::abs(cosine));
        std::array<double, 4> exact{};
        for (std::size_t k = 0; k < 4; ++k)
            exact[k] =
                (std::sin((1 - t) * arc) * a[k] + std::copysign(std::sin(t * arc), cosine) * b[k]) / std::sin(arc);
        worst = std::max(worst, degrees_apart(blend(narrow(a), narrow(b), t), narrow(exact)));
    }
    EXPECT_LT(worst, 0.02);
    EXPECT_LT(degrees_apart(blend(about_z(0), about_z(180), 0.25), about_z(45)), 0.02);
    EXPECT_LT(degrees_apart(blend(about_z(30), about_z(30 + 360), 0.5), about_z(30)), 0.001);
    EXPECT_LT(degrees_apart(blend(about_z(0), about_z(100), 1.5), about_z(150)), 0.001);
    EXPECT_TRUE(is_finite(blend(Quat{0, 0, 0, 0}, Quat{0, 0, 0, 0}, 0.5)));
}

struct Body {
    Quat rotation;
    Vec3 spin;
};
constexpr auto legato_rules(const Body*) { return fields(rotation(&Body::rotation).moving(&Body::spin)); }
constexpr auto smooth_body = hermite(rules_of<Body>);

TEST(Rules, FastSpinExtrapolatesForward) {
    const Body body{{}, {0, 0, static_cast<float>(270 * degree)}};
    EXPECT_LT(degrees_apart(extrapolate(body, 100ms).rotation, about_z(27)), 1e-4);
}

TEST(Rules, HermiteIsExactOnACubicAndOptIn) {
    const Player a = at_x(0, 0), b = at_x(8, 12); // x = t^3
    EXPECT_FLOAT_EQ((blend<Player, smooth_player>(a, b, 0.5, 2s).position.x), 1);
    EXPECT_FLOAT_EQ(blend(a, b, 0.5, 2s).position.x, 4);
}

TEST(Rules, HermiteFollowsASpinOfOverHalfATurn) {
    const Vec3 spin{0, 0, static_cast<float>(270 * degree)};
    const Body mixed = blend<Body, smooth_body>({about_z(0), spin}, {about_z(270), spin}, 0.25, 1s);
    EXPECT_LT(degrees_apart(mixed.rotation, about_z(67.5)), 0.05);

    Player a, b;
    a.yaw_rate = b.yaw_rate = b.yaw = spin.z;
    EXPECT_NEAR((blend<Player, smooth_player>(a, b, 0.25, 1s).yaw), 67.5 * degree, 1e-5);
}

struct Slot {
    int clip = 0;
    float phase = 0;
};
constexpr auto legato_rules(const Slot*) {
    return when([](const Slot& a, const Slot& b) { return a.clip == b.clip; }, cyclic(&Slot::phase));
}

TEST(Rules, ALoopRunsForwardThroughItsEnd) {
    EXPECT_NEAR(blend(Slot{1, 0.9F}, Slot{1, 0.1F}, 0.25).phase, 0.95, 1e-6);
    EXPECT_NEAR(blend(Slot{1, 0.9F}, Slot{1, 0.1F}, 0.75).phase, 0.05, 1e-6);
    EXPECT_NEAR(blend(Slot{1, 0.1F}, Slot{1, 0.7F}, 0.5).phase, 0.4, 1e-6);
    EXPECT_NEAR(blend(Slot{1, 0.5F}, Slot{1, 0.4F}, 0.5).phase, 0.45, 1e-6);
    EXPECT_EQ(blend(Slot{1, 0.9F}, Slot{2, 0.1F}, 0.75).phase, 0.9F);
}

struct Rig {
    Pose root;
    std::array<Slot, 2> slots;
    float joints[2]{};
    std::vector<double> weights;
    int health = 0;
    float size = 0;
};
constexpr auto legato_rules(const Rig*) {
    return fields(nested(&Rig::root), each(&Rig::slots), each(&Rig::joints, angle_degrees()), each(&Rig::weights),
                  custom(&Rig::health, [](int a, int b, double t) { return a + static_cast<int>((b - a) * t); }),
                  step(&Rig::size));
}

TEST(Rules, NestedStructsArraysAndCustomFields) {
    const Rig a{{}, {{{1, 0.2F}, {1, 0.2F}}}, {350, 0}, {0, 0, 7}, 100, 1};
    const Rig b{{{4, 0, 0}, about_z(90)}, {{{1, 0.4F}, {2, 0.4F}}}, {10, 20}, {2, 4}, 50, 2};
    const Rig mixed = blend(a, b, 0.5);
    EXPECT_EQ(mixed.root.position.x, 2);
    EXPECT_LT(degrees_apart(mixed.root.rotation, about_z(45)), 0.01);
    EXPECT_FLOAT_EQ(mixed.slots[0].phase, 0.3F);
    EXPECT_FLOAT_EQ(mixed.slots[1].phase, 0.2F);
    EXPECT_EQ(mixed.joints[0], 360);
    EXPECT_EQ(mixed.weights, (std::vector<double>{1, 2, 7}));
    EXPECT_EQ(mixed.health, 75);
    EXPECT_EQ(mixed.size, 1);
    EXPECT_EQ(distance_between(a, b), 4);
}

TEST(Rules, FindsNaNInEveryKindOfField) {
    EXPECT_TRUE(is_finite(Rig{}));
    const auto poisoned = [](auto poison) {
        Rig rig;
        poison(rig);
        return !is_finite(rig);
    };
    EXPECT_TRUE(poisoned([](Rig& rig) { rig.root.rotation.w = not_a_number; }));
    EXPECT_TRUE(poisoned([](Rig& rig) { rig.slots[1].phase = -not_a_number; }));
    EXPECT_TRUE(poisoned([](Rig& rig) { rig.weights = {std::numeric_limits<double>::infinity()}; }));
    EXPECT_TRUE(poisoned([](Rig& rig) { rig.size = not_a_number; }));
    EXPECT_TRUE(poisoned([](Rig& rig) { rig.root.position.y = 3e38F; }));
    EXPECT_FALSE(is_finite(at_x(0, not_a_number)));
}

TEST(Rules, ShiftAddsAShareOfAGap) {
    Player from = at_x(10), to = at_x(0), now = at_x(13);
    to.heading = 350;
    now.stance = 3;
    const Player shifted = shift(now, from, to, 0.5);
    EXPECT_EQ(shifted.position.x, 8);
    EXPECT_NEAR(shifted.heading, -5, 1e-9);
    EXPECT_EQ(shifted.stance, 3);
    EXPECT_LT(degrees_apart(shift(about_z(100), about_z(10), about_z(-30), 0.25), about_z(90)), 1e-4);
    EXPECT_EQ(shift(about_z(100), about_z(10), about_z(10), 1), about_z(100));
}

constexpr auto far_apart = fields(rules_of<Player>, teleport_distance(&Player::position, 5.F));

TEST(Rules, TeleportsByCounterOrDistance) {
    Player warped = at_x(1);
    warped.warps = 1;
    EXPECT_TRUE(is_teleport(at_x(0), warped));
    EXPECT_FALSE(is_teleport(at_x(0), at_x(6)));
    EXPECT_TRUE((is_teleport<Player, far_apart>(at_x(0), at_x(6))));
    EXPECT_FALSE((is_teleport<Player, far_apart>(at_x(0), at_x(5))));
}

struct Opaque {
    float value = 0;
};
Opaque mix_opaque(const Opaque& a, const Opaque& b, float t) { return {a.value + (b.value - a.value) * t}; }
constexpr auto by_span = custom([](Opaque, Opaque, auto, Duration span) { return Opaque{span == 2s ? 1.F : 0.F}; },
                                [](Opaque from, float seconds) { return Opaque{from.value + seconds}; });

TEST(Rules, AHandWrittenFunctionIsEnough) {
    EXPECT_EQ((blend<Opaque, mix_opaque>({0}, {8}, 0.25).value), 2);
    EXPECT_EQ((shift<Opaque, mix_opaque>({12}, {10}, {0}, 0.5).value), 6); // The fixed-anchor form.
    EXPECT_EQ((blend<Opaque, by_span>({}, {}, 0.5, 2s).value), 1);
    EXPECT_EQ((extrapolate<Opaque, by_span>({1}, 500ms).value), 1.5F);
}

struct Capitals {
    double X = 0, Y = 0, Z = 0;
};
class Sealed {
public:
    explicit Sealed(float value = 0) : value_{value} {}
    [[nodiscard]] float value() const { return value_; }

private:
    float value_;
};

} // namespace

template <>
struct legato::Components<Sealed> {
    static std::array<float, 1> get(const Sealed& sealed) { return {sealed.value()}; }
    static void set(Sealed& sealed, const std::array<float, 1>& numbers) { sealed = Sealed{numbers[0]}; }
};

TEST(Components, OtherMathTypesJoin) {
    EXPECT_EQ(blend(Capitals{0, 0, 2}, Capitals{0, 0, 4}, 0.5).Z, 3);
    EXPECT_EQ(blend(Sealed{2}, Sealed{4}, 0.5).value(), 3);
}
