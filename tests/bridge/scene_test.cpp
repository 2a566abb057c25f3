// Bridging where it meets the rest of a scene, and the clock.

#include "sim/motions.hpp"
#include "sim/random.hpp"
#include "tests/bridge/support.hpp"
#include "tests/support/allocations.hpp"

#include <legato/sync/lag_compensator.hpp>

#include <cmath>

namespace legato::test {
namespace {

struct Walker {
    std::array<double, 3> position{};
    int parent = 0;
};

constexpr auto legato_rules(const Walker*) {
    return fields(linear(&Walker::position), relative_to(&Walker::parent, &Walker::position).unless(0));
}

Walker walker(double x, int parent = 0) { return {{x, 0, 0}, parent}; }

/// A perfect link at 20 snapshots a second, and 100 frames.
struct Match {
    explicit Match(SceneOptions options = {}) : scene{bridging(options)} {}

    static SceneOptions bridging(SceneOptions options) {
        options.max_entities = 16;
        options.mode = ReadMode::bridge;
        return options;
    }

    /// `send(stamp, seconds)` pushes a snapshot, and `look()` follows each frame.
    template <class Send, class Look>
    void play(Duration length, Send send, Look look) {
        for (const GameTime end = now + length; now < end; now += 10ms) {
            if (now.time_since_epoch() % 50ms == 0ms && !silent)
                send(*clock.observe(local(), now), to_seconds(now.time_since_epoch()));
            scene.advance(clock.advance(local(), scene.foresight()));
            look();
        }
    }
    template <class Send>
    void play(Duration length, Send send) {
        play(length, send, [] {});
    }

    /// Entity 1 goes at 10 m/s.
    auto walk() {
        return [this](Stamp stamp, double seconds) { scene.push(stamp, 1, walker(10 * seconds)); };
    }

    [[nodiscard]] LocalTime local() const { return LocalTime{now.time_since_epoch() + 77s}; }
    [[nodiscard]] double x(int id = 1) const { return scene.find(id)->state.position[0]; }
    [[nodiscard]] double delay_ms(int id) const { return 1000 * to_seconds(now - 10ms - scene.find(id)->time); }

    RenderClock clock;
    Scene<int, Walker> scene;
    GameTime now{};
    bool silent = false;
};

TEST(BridgeScene, DrawsSteadyMotionWithAlmostNoDelayThroughAnOutage) {
    Match match;
    match.play(10s, match.walk());
    EXPECT_LT(match.delay_ms(1), 3);
    const auto check = [&] {
        ASSERT_NEAR(match.x(), 10 * to_seconds(match.scene.find(1)->time.time_since_epoch()), 0.01);
    };
    match.silent = true;
    match.play(600ms, match.walk(), check);
    EXPECT_EQ(match.scene.stats().extrapolated, 1U);
    match.silent = false;
    match.play(1s, match.walk(), check);
    EXPECT_EQ(match.clock.stats().stalls + match.clock.stats().jumps, 0U);
}

TEST(BridgeScene, GlidesBackWithNoPop) {
    Match match;
    match.play(10s, match.walk());
    double last = match.x();
    const auto turn_back = [&](Stamp stamp, double seconds) { match.scene.push(stamp, 1, walker(199 - 10 * seconds)); };
    match.play(1s, turn_back, [&] { ASSERT_LT(std::abs(match.x() - std::exchange(last, match.x())), 0.15); });
    EXPECT_NEAR(match.x(), 199 - 10 * to_seconds(match.scene.find(1)->time.time_since_epoch()), 0.02);
}

TEST(BridgeScene, AnEntityThatIsNoLongerSentComesBackToItsLastState) {
    for (const bool silent : {false, true}) {
        Match match;
        match.play(5050ms, match.walk());
        match.silent = silent;
        double furthest = 0;
        match.play(silent ? 2500ms : 1000ms, [](Stamp, double) {}, [&] { furthest = std::max(furthest, match.x()); });
        EXPECT_EQ(match.x(), 50) << silent;
        EXPECT_LT(furthest, silent ? 60.1 : 51.6);
        EXPECT_EQ(match.scene.find(1)->from, at_ms(5000));
    }
}

TEST(BridgeScene, AnEntityThatIsSeldomSentGlidesBackNoFasterThanItWent) {
    Match match;
    const auto send = [&](Stamp stamp, double seconds) {
        match.scene.push(stamp, 1, walker(10 * seconds));
        if (stamp.time.time_since_epoch() % 500ms == 0ms && seconds <= 30) match.scene.push(stamp, 2, walker(seconds));
    };
    match.play(30s, send);
    double last = match.x(2);
    match.play(6s, send, [&] { ASSERT_LT(std::exchange(last, match.x(2)) - match.x(2), 0.01); });
    EXPECT_EQ(match.x(2), 30);
}

TEST(BridgeScene, AnUnchangedEntityIsNotGuessed) {
    Match match;
    match.play(5050ms, match.walk());
    double last = match.x();
    const auto rest = [&](Stamp stamp, double) {
        match.scene.end_snapshot(stamp, Absent::unchanged_since(stamp.time - 50ms));
    };
    match.play(600ms, rest, [&] {
        ASSERT_LE(match.x(), std::exchange(last, match.x()));
        ASSERT_EQ(match.scene.stats().extrapolated, 0U);
    });
    EXPECT_EQ(match.x(), 50);
}

TEST(BridgeScene, NothingIsGuessedOrGlidedAcrossATeleportOrANewLife) {
    for (const bool dies : {false, true}) {
        Match match;
        match.play(5s, match.walk());
        const auto stand = [&](Stamp stamp, double) {
            if (dies) match.scene.despawn(stamp.at(at_ms(4990)), 1);
            match.scene.push(stamp, 1, walker(51), {.teleport_count = static_cast<std::uint8_t>(dies ? 0 : 1)});
        };
        match.play(20ms, stand);
        match.play(500ms, stand, [&] { ASSERT_EQ(match.x(), 51) << dies; });
    }
}

TEST(BridgeScene, ADespawnThatIsAnnouncedAheadDoesNotEndTheGuessing) {
    Match match;
    const auto both = [&](Stamp stamp, double seconds) {
        for (const int id : {1, 2}) match.scene.push(stamp, id, walker(10 * seconds));
    };
    match.play(8s, both);
    match.scene.despawn(at_ms(9000), 2);
    match.play(990ms, both, [&] { ASSERT_NEAR(match.x(2), match.x(1), 1e-4); });
    EXPECT_EQ(match.scene.stats().extrapolated, 2U);
    match.play(100ms, match.walk());
    EXPECT_EQ(match.scene.find(2), nullptr);
}

TEST(BridgeScene, ARiderIsGuessedInItsParentsFrame) {
    Match match;
    const auto send = [&](Stamp stamp, double seconds) {
        match.scene.push(stamp, 1, walker(10 * seconds));
        match.scene.push(stamp, 2, seconds < 4.99 ? walker(52) : walker(2, 1));
    };
    match.play(5s, send);
    match.play(500ms, send, [&] { ASSERT_NEAR(match.x(2), std::max(52.0, match.x(1) + 2), 0.6); });
    match.play(500ms, send, [&] { ASSERT_NEAR(match.x(2), match.x(1) + 2, 1e-9); });
}

/// Cars in group 0, fighters in 1, and in 2 whatever `options` say.
std::array<double, 3> delays_by_group(const SceneOptions& options) {
    const sim::Route car = sim::synthetic_car(), fighter = sim::synthetic_fighter();
    Match match{options};
    match.play(20s, [&](Stamp stamp, double) {
        for (const int id : {1, 2, 3}) {
            match.scene.push(stamp, id, {(id == 2 ? fighter : car).at(stamp.time)});
            match.scene.set_group(id, static_cast<std::size_t>(id - 1));
        }
    });
    match.play(
        1s, [&](Stamp stamp, double) { match.scene.push(stamp, 3, {car.at(stamp.time)}); },
        [&] {
            if (options.group_max_guess[2] == 0ms) {
                EXPECT_NE(match.scene.find(3)->source, Source::extrapolated);
            }
        });
    return {match.delay_ms(1), match.delay_ms(2), match.delay_ms(3)};
}

TEST(BridgeScene, EachGroupHasTheDelayThatSuitsIt) {
    const auto [car, fighter, holding] = delays_by_group({.group_max_guess = {std::nullopt, std::nullopt, 0ms}});
    EXPECT_LT(car, 5);
    EXPECT_GT(fighter, 35);
    EXPECT_LT(fighter, holding);
    EXPECT_NEAR(holding, 50, 4);
    EXPECT_NEAR(delays_by_group({.group_delays = {std::nullopt, std::nullopt, 200ms}})[2], car + 200, 5);
}

TEST(BridgeScene, ASceneThatHoldsStaysBehindAClockThatRunsForAnother) {
    Match match;
    Scene<int, Walker> doors{{.max_entities = 1}};
    for (; match.now < at_ms(10'000); match.now += 10ms) {
        if (const double seconds = to_seconds(match.now.time_since_epoch());
            match.now.time_since_epoch() % 50ms == 0ms) {
            const Stamp stamp = *match.clock.observe(match.local(), match.now);
            match.scene.push(stamp, 1, walker(seconds));
            doors.push(stamp, 1, walker(seconds));
        }
        const auto time = match.clock.advance(match.local(), match.scene.foresight());
        match.scene.advance(time);
        doors.advance(time);
        if (match.now > at_ms(5000)) {
            ASSERT_EQ(doors.stats().held, 0U);
        }
    }
    EXPECT_LT(match.delay_ms(1), 3);
}

TEST(BridgeScene, ThingsAtRestDoNotShortenTheFightersDelay) {
    const sim::Route fighter = sim::synthetic_fighter();
    std::array<Duration, 2> horizons{};
    for (const bool props : {false, true}) {
        Match match;
        match.play(5s, [&](Stamp stamp, double) {
            for (int id = 1; id <= (props ? 16 : 1); ++id)
                match.scene.push(stamp, id, id == 1 ? Walker{fighter.at(stamp.time)} : walker(id));
        });
        horizons[props ? 1 : 0] = match.scene.foresight().horizon;
    }
    EXPECT_EQ(horizons[0], horizons[1]);
}

TEST(BridgeScene, APauseEndsOnTheLastTrueState) {
    Match match;
    match.play(5030ms, match.walk());
    match.clock.set_server_speed(match.local(), 0);
    match.silent = true;
    match.play(1500ms, match.walk(), [&] { ASSERT_LT(match.x(), 50.4); });
    EXPECT_EQ(match.x(), 50);
}

TEST(BridgeScene, TheServerRewindsAGuessToTheTruth) {
    Match match;
    LagCompensator<int, Walker> server{{.rate = TickRate{20}, .max_entities = 1}};
    match.play(5040ms, match.walk());
    for (std::int64_t time = 4800; time <= 5100; time += 50)
        server.push(at_ms(time), 1, walker(static_cast<double>(time) / 100));

    const Drawn<Walker>& drawn = *match.scene.find(1);
    ASSERT_EQ(drawn.source, Source::extrapolated);
    const auto rewind = server.rewind(at_ms(5100), drawn);
    EXPECT_EQ(rewind.trust(), Trust::full);
    EXPECT_NEAR(rewind.sample(1)->state.position[0], drawn.state.position[0], 1e-4);
    EXPECT_EQ(match.scene.snapshots(1)->to.time, at_ms(5000));
    EXPECT_NEAR(match.scene.sample(1, at_ms(5100))->state.position[0], 51, 1e-3);
}

TEST(BridgeScene, AllocatesOnlyWhenItIsMade) {
    Match match;
    const auto churn = [&](Stamp stamp, double seconds) {
        const int first = static_cast<int>(seconds);
        for (int id = first + 1; id <= first + 8; ++id) match.scene.push(stamp, id, walker(std::sin(id * seconds)));
        match.scene.end_snapshot(stamp, Absent::gone());
    };
    EXPECT_EQ(allocations_in([&] { match.play(12s, churn); }), 0U);
    EXPECT_EQ(match.scene.stats().entities, 8U);
}

// A scene takes a short cut in steady frames, which a RemoteView never does.
TEST(BridgeScene, DrawsWhatARemoteViewDraws) {
    const sim::Route route = sim::synthetic_fighter();
    const auto pose_at = [&](GameTime time) {
        const auto [x, y, z] = route.at(time);
        const Quat about_x{std::sin(static_cast<float>(x / 4)), 0, 0, std::cos(static_cast<float>(x / 4))};
        const Quat about_y{0, std::sin(static_cast<float>(y / 4)), 0, std::cos(static_cast<float>(y / 4))};
        return Pose{{static_cast<float>(x), static_cast<float>(y), 0}, shift(about_x, Quat{}, about_y, 1)};
    };
    constexpr int crowd = 40;
    Scene<int, Pose> scene{{.max_entities = crowd, .mode = ReadMode::bridge, .group_delays = {0ms}}};
    RemoteView<Pose> view{{.mode = ReadMode::bridge}};
    for (std::int64_t time = 0; time < 4000; time += 10) {
        const GameTime stamp = at_ms(time - 10);
        if (time % 50 == 10 && time % 650 != 610) {
            const Marks marks{.teleport = time % 1000 == 510};
            for (int id = 0; id < crowd; ++id) scene.push(stamp, id, pose_at(stamp), marks);
            view.push(stamp, pose_at(stamp), marks);
        }
        const GameTime now = at_ms(time + (time < 2000 ? -5 : 3));
        scene.advance(now);
        const std::optional<Sample<Pose>> expected = view.advance(now);
        for (int id = 0; expected && id < crowd; id += 13) {
            const Drawn<Pose>& drawn = *scene.find(id);
            ASSERT_LT(distance_between(drawn.state, expected->state), 1e-4) << time;
            ASSERT_LT(distance_between(drawn.state.rotation, expected->state.rotation), 2e-3) << time;
            ASSERT_EQ(std::tuple(drawn.source, drawn.from, drawn.to),
                      std::tuple(expected->source, expected->from, expected->to))
                << time;
        }
    }
}

// Runs of steady entities begin and end anywhere, and fields learn four at a time beside whichever others.
TEST(BridgeScene, DrawsWhatRemoteViewsDrawInAMixedCrowd) {
    constexpr std::size_t crowd = 45;
    sim::Random random;
    Scene<std::size_t, Pose> scene{{.max_entities = crowd, .mode = ReadMode::bridge, .group_delays = {0ms}}};
    std::vector views(crowd, RemoteView<Pose>{{.mode = ReadMode::bridge}});
    std::array<Vec3, crowd> places{}, velocities{};
    std::array<float, crowd> headings{};
    int guesses = 0;
    for (std::int64_t time = 0; time < 4000; time += 10) {
        for (std::size_t id = 0; id < crowd && time % 50 == 0; ++id) {
            const auto any = [&] { return static_cast<float>(random.uniform(-1, 1)); };
            if (time == 0 || random.chance(0.05)) velocities[id] = random.chance(0.2) ? Vec3{} : Vec3{any(), any(), 0};
            places[id] = places[id] + velocities[id];
            headings[id] += id % 3 == 0 ? 0 : velocities[id].x / 8;
            const Pose pose{places[id], {0, 0, std::sin(headings[id]), std::cos(headings[id])}};
            const Marks marks{.teleport = random.chance(0.005)};
            scene.push(at_ms(time), id, pose, marks);
            views[id].push(at_ms(time), pose, marks);
        }
        scene.advance(at_ms(time + 3));
        for (std::size_t id = 0; id < crowd; ++id) {
            const Sample<Pose> expected = views[id].advance(at_ms(time + 3)).value();
            const Drawn<Pose>& drawn = *scene.find(id);
            ASSERT_LT(distance_between(drawn.state, expected.state), 1e-3) << id << " at " << time;
            ASSERT_LT(distance_between(drawn.state.rotation, expected.state.rotation), 2e-3) << id << " at " << time;
            ASSERT_EQ(std::tuple(drawn.source, drawn.from), std::tuple(expected.source, expected.from));
            guesses += drawn.source == Source::extrapolated ? 1 : 0;
        }
    }
    EXPECT_GT(guesses, 10'000);
}

struct Ball {
    std::array<float, 2> position{}, velocity{};
};

constexpr auto legato_rules(const Ball*) { return fields(linear(&Ball::position).moving(&Ball::velocity)); }

TEST(BridgeScene, DrawsWhatARemoteViewDrawsWithADeclaredVelocity) {
    Scene<int, Ball> scene{{.max_entities = 1, .mode = ReadMode::bridge, .group_delays = {0ms}}};
    RemoteView<Ball> view{{.mode = ReadMode::bridge}};
    for (std::int64_t time = 0; time < 6000; time += 10) {
        if (const float t = static_cast<float>(time % 1500) / 1000; time % 50 == 0) { // It bounces, and then rests.
            const Ball ball = time < 4500
                                  ? Ball{{static_cast<float>(time) / 500, 5 * t * (1.5F - t)}, {2, 7.5F - 10 * t}}
                                  : Ball{{9, 0}};
            scene.push(at_ms(time), 1, ball);
            view.push(at_ms(time), ball);
        }
        scene.advance(at_ms(time + 3));
        const Sample<Ball> expected = view.advance(at_ms(time + 3)).value();
        ASSERT_LT(distance_between(scene.find(1)->state.position, expected.state.position), 1e-4) << time;
        ASSERT_EQ(scene.find(1)->source, expected.source) << time;
    }
}

TEST(BridgeClock, KeepsToItsLimitsAndToAnyForesight) {
    const auto delay_with = [](const RenderClockOptions& options, const Foresight& foresight) {
        RenderClock clock{options};
        for (Duration now{}; now < 8s; now += 10ms) {
            if (now % 50ms == 0ms) clock.observe(LocalTime{now}, GameTime{now});
            clock.advance(LocalTime{now}, foresight);
        }
        return 1000 * to_seconds(clock.stats().delay);
    };
    const Foresight good{.horizon = 5s, .reach = 1s};
    EXPECT_NEAR(delay_with({}, good), 0, 0.1);
    EXPECT_NEAR(delay_with({.min_delay = 20ms}, good), 20, 0.1);
    EXPECT_NEAR(delay_with({.fixed_delay = 70ms}, good), 70, 0.1);
    EXPECT_NEAR(delay_with({.max_delay = 10ms}, {.horizon = 20ms, .reach = 1s}), 10, 1);
    EXPECT_NEAR(delay_with({}, {.horizon = Duration::max(), .reach = Duration::max()}), 0, 0.1);
    EXPECT_NEAR(delay_with({}, {.horizon = 1ns, .reach = Duration::min()}), 50, 1);
    EXPECT_EQ(delay_with({}, {.horizon = -1s, .reach = 1s}), delay_with({}, {}));
}

} // namespace
} // namespace legato::test
