// A teleport or a change of parent cuts what it happens to, and nothing else.

#include <legato/predict.hpp>

#include "tests/predict/support.hpp"

#include <gtest/gtest.h>

namespace legato::test {
namespace {

using namespace std::chrono_literals;

struct Puck {
    double x = 0;
    int resets = 0, boat = 0;
};
constexpr auto legato_rules(const Puck*) {
    return fields(linear(&Puck::x), teleport_counter(&Puck::resets), relative_to(&Puck::boat, &Puck::x).unless(0));
}

struct Rink {
    std::array<Puck, 2> pucks{};
    Puck keeper{};
    int round = 0;
};
constexpr auto legato_rules(const Rink*) {
    return fields(each(&Rink::pucks), nested(&Rink::keeper), teleport_counter(&Rink::round));
}

void become(Rink& rink, const Rink& next) { rink = next; }
void stand(Rink&, int, HeldStep) {}

constexpr Rink shoved{{Puck{2}, Puck{2}}, Puck{2}};

std::array<double, 3> places(const Rink& rink) { return {rink.pucks[0].x, rink.pucks[1].x, rink.keeper.x}; }

/// What is drawn halfway to `next`, while a correction of everything from 0 to 2 has only begun to ease.
std::array<double, 3> drawn_on_the_way_to(const Rink& next) {
    Predictor<Rink, Rink, become> rink;
    rink.predict(1, {});
    rink.reconcile(1, shoved);
    rink.predict(2, next);
    rink.advance({}, 0.5);
    return places(rink.drawn());
}

TEST(Cuts, APredictedTeleportCutsOnlyItsOwnBody) {
    EXPECT_EQ(drawn_on_the_way_to({{Puck{4}, Puck{50, 1}}, Puck{4}}), (std::array{1.0, 50.0, 1.0}));
    EXPECT_EQ(drawn_on_the_way_to({{Puck{4}, Puck{4}}, Puck{50, 1}}), (std::array{1.0, 1.0, 50.0}));
    EXPECT_EQ(drawn_on_the_way_to({{Puck{4}, Puck{4}}, Puck{4}, 1}), (std::array{4.0, 4.0, 4.0}));
}

TEST(Cuts, PosesInTwoFramesNeverBlend) {
    EXPECT_EQ(drawn_on_the_way_to({{Puck{-98, 0, 7}, Puck{4}}, Puck{4}}), (std::array{-98.0, 1.0, 1.0}));

    TickPair<Puck> pair{Puck{99}};
    pair.push({-1, 0, 7});
    EXPECT_EQ(pair.sample(0.5).x, -1);

    ErrorSmoother<Puck> smoother;
    smoother.correct({98}, {99});
    smoother.correct({99}, {-1, 0, 7});
    EXPECT_EQ(smoother.sample({-1, 0, 7}).x, -1);
    EXPECT_FALSE(smoother.easing());
}

TEST(Cuts, ATeleportByTheServerCutsOnlyItsOwnBody) {
    const Rink truth{{Puck{8}, Puck{50, 1}}, Puck{-98, 0, 7}};
    Predictor<Rink, Rink, become> ticked;
    ticked.predict(1, {});
    ticked.advance({}, 0.5);
    ticked.reconcile(1, truth);
    EXPECT_EQ(places(ticked.drawn()), (std::array{0.0, 50.0, -98.0}));

    HeldInputPredictor<Rink, int, stand> held;
    held.reconcile(GameTime{}, {});
    held.reconcile(GameTime{1ms}, truth);
    EXPECT_EQ(places(held.state()), (std::array{2.0, 50.0, -98.0}));
    EXPECT_EQ(places(held.drawn()), (std::array{0.0, 50.0, -98.0}));
}

struct Sailor3 {
    Pose pose{};
    std::optional<int> ship{};
};
constexpr auto legato_rules(const Sailor3*) {
    return fields(nested(&Sailor3::pose), relative_to(&Sailor3::ship, &Sailor3::pose));
}

struct Sailor2 {
    Point position{};
    double heading = 0;
    std::optional<int> ship{};
};
constexpr auto legato_rules(const Sailor2*) {
    return fields(linear(&Sailor2::position), relative_to(&Sailor2::ship, &Sailor2::position, &Sailor2::heading));
}

TEST(Cuts, TheGameCanMoveARiderIntoTheWorldAndBack) {
    const float half = std::sqrt(0.5F);
    const Sailor3 ship{{{10, 0, 0}, {0, 0, half, half}}}, aboard{{{1, 0, 0}}, 7}; // A quarter turn about z.
    const Sailor3 world = to_world(aboard, ship), back = to_local(world, ship);
    EXPECT_LT(distance_between(world.pose.position, Vec3{10, 1, 0}), 1e-5);
    EXPECT_LT(distance_between(back.pose.position, aboard.pose.position), 1e-5);
    EXPECT_NEAR(back.pose.rotation.w, 1, 1e-5);
    EXPECT_EQ(to_world(ship, ship).pose.position.x, 10);

    const Sailor2 flat = to_local(Sailor2{{10, 1}, 2, 7}, Sailor2{{10, 0}, std::numbers::pi / 2});
    EXPECT_LT(distance_between(flat.position, Point{1, 0}), 1e-12);
    EXPECT_DOUBLE_EQ(flat.heading, 2 - std::numbers::pi / 2);
}

} // namespace
} // namespace legato::test
