// States as real engines have them: integers, accelerations, rectangles, and structs within structs.

#include <legato/core.hpp>

#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <limits>
#include <vector>

namespace engine_states {

struct Fixed {
    std::int32_t raw = 0;
};

} // namespace engine_states

template <>
struct legato::Components<engine_states::Fixed> {
    static std::array<std::int32_t, 1> get(engine_states::Fixed value) { return {value.raw}; }
    static void set(engine_states::Fixed& value, const std::array<std::int32_t, 1>& raw) { value.raw = raw[0]; }
};

namespace engine_states {
namespace {

using namespace legato;
using namespace std::chrono_literals;

struct Point {
    int x = 0, y = 0;
};

/// Its velocity is in 256ths of a unit per tick, at 50 ticks a second.
struct Runner {
    Point position{}, velocity{};
    std::uint16_t aim = 0;
    std::int8_t lean = 0;
    int weapon = 0, warps = 0;
};
constexpr auto legato_rules(const Runner*) {
    return fields(linear(&Runner::position).moving(&Runner::velocity, 50.0 / 256), angle(&Runner::aim, 65536),
                  angle(&Runner::lean, 256), step_to_newer(&Runner::weapon), measured_by(&Runner::position),
                  teleport_counter(&Runner::warps));
}
constexpr auto curved_runner = hermite(rules_of<Runner>);

TEST(Integers, BlendToTheNearestInBothDirections) {
    EXPECT_EQ(blend(0, 10, 0.26), 3);
    EXPECT_EQ(blend(0, -10, 0.26), -3);
    EXPECT_EQ(blend(10U, 0U, 0.24), 8U);
    EXPECT_EQ(blend(INT32_MIN, INT32_MAX, 1), INT32_MAX);
    EXPECT_EQ(blend(INT64_MAX - 10, INT64_MAX, 0.3), INT64_MAX - 7);
    EXPECT_EQ(blend(INT64_MAX, INT64_MIN, 1), INT64_MIN);
    EXPECT_EQ(distance_between(Point{3, 0}, Point{0, 4}), 5);
}

TEST(Integers, StopAtTheEndsOfTheirType) {
    EXPECT_EQ(blend<std::uint8_t>(10, 200, 2), 255);
    EXPECT_EQ(blend<std::uint8_t>(10, 200, -1), 0);
    EXPECT_EQ(blend<std::uint64_t>(0, UINT64_MAX, 1e30), UINT64_MAX);
    EXPECT_EQ(blend(3, 9, std::numeric_limits<double>::quiet_NaN()), 3);
}

TEST(Integers, FollowAVelocityInItsOwnUnit) {
    const Runner runner{.position = {100, 0}, .velocity = {512, -256}};
    EXPECT_EQ(extrapolate(runner, 100ms).position.x, 110);
    EXPECT_EQ(extrapolate(runner, 100ms).position.y, -5);
    const Runner end{.position = {800, 0}, .velocity = {6144, 0}}; // x = 100 t^3, at 2 s.
    EXPECT_EQ((blend<Runner, curved_runner>({}, end, 0.5, 2s).position.x), 100);
}

TEST(Integers, AnglesWrapThroughTheEndOfTheirType) {
    const Runner a{.aim = 65530, .lean = 120}, b{.aim = 10, .lean = -120};
    EXPECT_EQ(blend(a, b, 0.25).aim, 65534);
    EXPECT_EQ(blend(a, b, 0.75).aim, 6);
    EXPECT_EQ(blend(b, a, 0.75).aim, 65534);
    EXPECT_EQ(blend(a, b, 0.75).lean, -124);
}

TEST(Integers, SmoothWithNoDrag) {
    ErrorSmoother<Runner> smoother;
    smoother.correct({.position = {800, 0}}, {.position = {810, 0}});
    for (int frame = 1; frame <= 5; ++frame) {
        smoother.advance(20ms);
        const int x = 810 + 100 * frame;
        EXPECT_EQ(smoother.sample({.position = {x, 0}}).position.x, x - 10 + 2 * frame);
    }
}

struct FixedVector {
    Fixed x, y;
};

TEST(Integers, AFixedPointClassMakesVectorsAndArrays) {
    EXPECT_EQ(blend(Fixed{0}, Fixed{65536}, 0.25).raw, 16384);
    EXPECT_EQ(blend(FixedVector{{0}, {0}}, FixedVector{{4}, {8}}, 0.5).y.raw, 4);
    EXPECT_EQ((blend(std::array<Fixed, 2>{}, std::array<Fixed, 2>{{{4}, {8}}}, 0.5)[1].raw), 4);
}

TEST(StepToNewer, ShowsTheNewerValueBetweenSamplesButNotIntoATeleport) {
    History<Runner, 4> history;
    history.push(GameTime{0ms}, {.weapon = 1});
    history.push(GameTime{100ms}, {.weapon = 2});
    history.push(GameTime{200ms}, {.weapon = 3, .warps = 1});
    EXPECT_EQ(history.sample(GameTime{0ms})->state.weapon, 1);
    EXPECT_EQ(history.sample(GameTime{1ms})->state.weapon, 2);
    EXPECT_EQ(history.sample(GameTime{150ms})->state.weapon, 2);
    EXPECT_EQ(history.sample(GameTime{200ms})->state.weapon, 3);
    EXPECT_EQ(shift(Runner{.weapon = 1}, {.weapon = 2}, {.weapon = 3}, 0.5).weapon, 1);
}

struct Item {
    Vec3 position{}, velocity{}, acceleration{}, other{}, drift{};
    bool airborne = true;
};
constexpr auto place = linear(&Item::position).moving(&Item::velocity);
constexpr auto fall = linear(&Item::velocity).moving(&Item::acceleration);
constexpr auto legato_rules(const Item*) { return fields(place, fall, linear(&Item::other).moving(&Item::drift)); }
constexpr auto velocity_first = fields(fall, fields(step(&Item::airborne), place));
constexpr auto while_airborne = fields(place, when([](const Item& a, const Item&) { return a.airborne; }, fall));
constexpr auto items = each(rules_of<Item>);

TEST(Acceleration, MovesThePositionInAnyOrderOfRules) {
    Item item{.velocity = {0, 4, 0}, .acceleration = {0, -10, 0}, .drift = {0, 1, 0}};
    for (const Item& moved :
         {extrapolate(item, 500ms), extrapolate<Item, velocity_first>(item, 500ms),
          extrapolate<Item, while_airborne>(item, 500ms), extrapolate<std::array<Item, 1>, items>({item}, 500ms)[0]}) {
        EXPECT_FLOAT_EQ(moved.position.y, 0.75F);
        EXPECT_FLOAT_EQ(moved.velocity.y, -1);
    }
    EXPECT_FLOAT_EQ(extrapolate(item, 500ms).other.y, 0.5F);
    item.airborne = false;
    EXPECT_FLOAT_EQ((extrapolate<Item, while_airborne>(item, 500ms).position.y), 2);
}

struct Rect {
    float x = 0, y = 0, w = 0, h = 0;
};
struct Circle {
    int x = 0, y = 0, radius = 0;
};
struct Box {
    Box() = default;
    explicit Box(double size) : width{size}, height{size} {}
    double x = 0, y = 0, width = 0, height = 0;
};
struct alignas(16) Lanes {
    float x = 0, y = 0, z = 0, spare = 0;
};
struct Sprite {
    Rect rect{};
    Point speed{};
    Circle circle{};
    Box box{};
    Lanes lanes{};
};
constexpr auto legato_rules(const Sprite*) {
    return fields(linear(&Sprite::rect).moving(&Sprite::speed), linear(&Sprite::circle), linear(&Sprite::box),
                  linear(&Sprite::lanes));
}

TEST(WideVectors, BlendEveryMember) {
    const Sprite big{.rect = {2, 2, 2, 4}, .speed = {10, 0}, .circle = {0, 0, 8}, .box = Box{6}};
    const Sprite half = blend(Sprite{}, big, 0.5);
    EXPECT_EQ(half.rect.h, 2);
    EXPECT_EQ(half.circle.radius, 4);
    EXPECT_EQ(half.box.height, 3);
    EXPECT_EQ(shift(big, big, Sprite{}, 0.25).rect.h, 3);
    EXPECT_EQ(extrapolate(big, 1s).rect.x, 12);
    EXPECT_EQ(extrapolate(big, 1s).rect.w, 2);
}

TEST(WideVectors, FindNaNInEveryMemberButPadding) {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    EXPECT_FALSE(is_finite(Sprite{.rect = {0, 0, nan, 0}}));
    EXPECT_TRUE(is_finite(Sprite{.lanes = {0, 0, 0, nan}}));
}

struct Car {
    Pose pose{};
};
constexpr auto legato_rules(const Car*) { return fields(nested(&Car::pose)); }
struct Match {
    std::vector<Car> cars{2};
    Car ball{};
    std::array<float, 1> scores{};
};
constexpr auto legato_rules(const Match*) {
    return fields(each(&Match::scores), each(&Match::cars), nested(&Match::ball));
}
constexpr auto by_cars = fields(rules_of<Match>, measured_by(&Match::cars));

TEST(InnerRules, DistanceIsThatOfThePartFurthestOff) {
    Match moved;
    moved.scores = {100};
    moved.cars[1].pose.position.x = 2;
    EXPECT_EQ(distance_between(Match{}, moved), 2);
    moved.ball.pose.position.y = 3;
    EXPECT_EQ(distance_between(Match{}, moved), 3);
    EXPECT_EQ((distance_between<Match, by_cars>({}, moved)), 2);
}

struct Rider {
    float place[2]{};
    int parent = 0;
};
constexpr auto legato_rules(const Rider*) {
    return fields(linear(&Rider::place), relative_to(&Rider::parent, &Rider::place).unless(0));
}
struct Crew {
    Rider captain{};
    std::array<Rider, 2> hands{};
};
constexpr auto legato_rules(const Crew*) { return fields(nested(&Crew::captain), each(&Crew::hands)); }

TEST(InnerRules, NoPartBlendsAcrossAChangeOfItsParent) {
    const auto halfway = [](const Crew& next) {
        History<Crew, 2> history;
        history.push(GameTime{0ms}, {});
        history.push(GameTime{100ms}, next);
        return history.sample(GameTime{50ms})->state.captain.place[0];
    };
    EXPECT_EQ(halfway({.captain = {{8, 0}, 0}}), 4);
    EXPECT_EQ(halfway({.captain = {{8, 0}, 1}}), 0);
    EXPECT_EQ(halfway({.captain = {{8, 0}, 0}, .hands = {{{}, {{}, 1}}}}), 0);
}

} // namespace
} // namespace engine_states
