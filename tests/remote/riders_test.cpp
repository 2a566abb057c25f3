#include "tests/remote/support.hpp"

#include <numbers>

namespace legato::test {
namespace {

struct Body {
    double x = 0;
    int parent = 0;
};

constexpr auto legato_rules(const Body*) {
    return fields(linear(&Body::x), relative_to(&Body::parent, &Body::x).unless(0));
}

using BodyScene = Scene<int, Body>;

TEST(Riders, StepOnAndOffAPlatformWithoutAJump) {
    BodyScene scene{few()};
    const std::array<Body, 5> rider{{{102}, {2, 2}, {2, 2}, {103.5}, {103.5}}};
    for (std::size_t k = 0; k < rider.size(); ++k) {
        scene.push(ms(50 * static_cast<std::int64_t>(k)), 1, rider[k]);
        scene.push(ms(50 * static_cast<std::int64_t>(k)), 2, {100 + 0.5 * static_cast<double>(k)});
    }
    double last = 102;
    for (int time = 0; time <= 200; ++time) {
        const double x = x_at(scene, time);
        EXPECT_NEAR(x, std::exchange(last, x), 0.021) << time;
        if (time == 25) {
            EXPECT_TRUE(x >= 102 && x <= 102.25) << x;
        } else if (time == 75) {
            EXPECT_DOUBLE_EQ(x, 102.75);
        }
    }
    EXPECT_EQ(last, 103.5);
}

struct Rigid {
    Pose pose;
    std::optional<int> parent;
};

constexpr auto legato_rules(const Rigid*) {
    return fields(nested(&Rigid::pose), relative_to(&Rigid::parent, &Rigid::pose));
}

struct Flat {
    std::array<float, 2> position{};
    float heading = 0;
    std::optional<int> parent;
};

constexpr auto legato_rules(const Flat*) {
    return fields(linear(&Flat::position), angle(&Flat::heading),
                  relative_to(&Flat::parent, &Flat::position, &Flat::heading));
}

TEST(Riders, TurnWithTheirParent) {
    const float root_half = std::sqrt(0.5F);
    Scene<int, Rigid> space{few()};
    space.push(ms(0), 1, {{{2, 0, 0}, {}}, 0});
    space.push(ms(0), 0, {{{10, 0, 0}, {}}, {}});
    space.push(ms(100), 0, {{{10, 0, 0}, {0, 0, 1, 0}}, {}});
    space.advance(ms(50));
    const Pose pose = space.find(1)->state.pose;
    EXPECT_NEAR(distance_between(pose.position, Vec3{10, 2, 0}), 0, 1e-3);
    EXPECT_NEAR(distance_between(pose.rotation, Quat{0, 0, root_half, root_half}), 0, 1e-3);

    Scene<int, Flat> plane{few()};
    plane.push(ms(0), 0, {{10, 0}, std::numbers::pi_v<float> / 2, {}});
    plane.push(ms(0), 1, {{2, 0}, 1, 0});
    plane.advance(ms(0));
    EXPECT_NEAR(distance_between(plane.find(1)->state.position, {10, 2}), 0, 1e-5);
    EXPECT_NEAR(plane.find(1)->state.heading, std::numbers::pi / 2 + 1, 1e-5);
}

TEST(Riders, AChainIsPlacedUpToTheCapInAnyOrder) {
    for (const bool reversed : {false, true}) {
        BodyScene scene{few()};
        for (int k = 0; k <= 10; ++k) {
            const int depth = reversed ? 10 - k : k;
            scene.push(ms(0), depth + 1, {1, depth});
        }
        scene.advance(ms(0));
        for (int depth = 0; depth <= 10; ++depth) {
            EXPECT_EQ(scene.find(depth + 1)->orphaned, depth > max_parent_depth);
            EXPECT_EQ(scene.find(depth + 1)->state.x, depth > max_parent_depth ? 1 : depth + 1);
        }
        EXPECT_EQ(scene.stats().orphaned, 2U);
    }
}

TEST(Riders, AnOrphanStaysWhereItWasAndCarriesItsOwnRiders) {
    BodyScene scene{few()};
    scene.push(ms(0), 1, {2, 2});
    scene.push(ms(0), 2, {100});
    scene.push(ms(0), 3, {1, 1});
    scene.despawn(ms(50), 2);
    scene.push(ms(100), 2, {200});
    EXPECT_EQ(x_at(scene, 0), 102);
    EXPECT_EQ(x_at(scene, 60), 102);
    EXPECT_TRUE(scene.find(1)->orphaned);
    EXPECT_EQ(scene.find(3)->state.x, 103);
    EXPECT_EQ(x_at(scene, 100), 202);
    EXPECT_FALSE(scene.find(1)->orphaned);
}

TEST(Riders, TheMembersOfACycleAreOrphans) {
    BodyScene scene{few()};
    for (const int id : {1, 2, 3}) scene.push(ms(0), id, {10.0 * id});
    scene.push(ms(50), 1, {1, 2});
    scene.push(ms(50), 2, {1, 1});
    scene.push(ms(50), 3, {1, 3});
    for (const int time : {0, 25, 50, 75}) {
        scene.advance(ms(time));
        for (const int id : {1, 2, 3}) EXPECT_EQ(scene.find(id)->state.x, 10 * id);
        EXPECT_EQ(scene.stats().orphaned, time == 0 ? 0U : 3U);
    }
}

TEST(Riders, FollowTheTimeOfWhatTheyRide) {
    BodyScene scene{few({.group_delays = {0ms, 500ms}})};
    double last = 2;
    for (int now = 0; now <= 8000; now += 10) {
        if (now % 500 == 0) scene.push(ms(now), 2, {now / 1000.0});
        scene.set_group(2, 1);
        scene.push(ms(now), 1, now >= 1000 && now < 4000 ? Body{2, 2} : Body{2 + now / 1000.0});
        if (now >= 2000) scene.push(ms(now), 3, {0, 2});
        if (now < 10) continue;

        const double x = x_at(scene, now - 10);
        EXPECT_NEAR(x, std::exchange(last, x), 0.03) << now;
        if (now >= 2100 && now < 4500) {
            EXPECT_EQ(scene.find(1)->time, scene.find(2)->time);
        }
        if (const auto* born_aboard = scene.find(3)) {
            EXPECT_EQ(born_aboard->time, scene.find(2)->time);
        }
    }
    EXPECT_EQ(scene.find(1)->time, ms(7990));
}

/// A train at 10 m/s is drawn 5 m behind a walker who keeps pace with it, and boards it at 1 s.
void push_train_and_walker(BodyScene& scene, int now, int leaves, Marks boarding = {}) {
    if (now % 500 == 0) scene.push(ms(now), 2, {now / 100.0});
    scene.set_group(2, 1);
    if (now % 50 != 0) return;
    const bool aboard = now >= 1000 && now < leaves;
    scene.push(ms(now), 1, aboard ? Body{2, 2} : Body{2 + now / 100.0}, now == 1000 ? boarding : Marks{});
}

TEST(Riders, BoardAndLeaveAParentInAnotherGroupWithoutAJump) {
    for (const int leaves : {1050, 1200, 3000}) {
        for (const int frame : {10, 70}) {
            BodyScene scene{few({.group_delays = {0ms, 500ms}})};
            double last = 2;
            for (int now = 0; now <= 7050; now += 10) {
                push_train_and_walker(scene, now, leaves);
                if (now < 50 || (now - 50) % frame != 0) continue;
                const double x = x_at(scene, now - 50), speed = (x - std::exchange(last, x)) * 1000 / frame;
                ASSERT_TRUE(speed > -1e-6 && speed < 25) << speed << " at " << now << ", leaving at " << leaves;
                if (leaves == 3000 && now > 2300 && now < 3000) {
                    ASSERT_NEAR(x, scene.find(2)->state.x + 2, 1e-9);
                }
            }
            EXPECT_NEAR(last, 72, 1e-9);
        }
    }
}

TEST(Riders, ATeleportOntoAParentInAnotherGroupIsNotEased) {
    BodyScene scene{few({.group_delays = {0ms, 500ms}})};
    for (int now = 0; now <= 1050; now += 10) {
        push_train_and_walker(scene, now, 3000, {.teleport = true});
        scene.advance(ms(now - 50));
    }
    EXPECT_DOUBLE_EQ(scene.find(1)->state.x, 7);
}

} // namespace
} // namespace legato::test
