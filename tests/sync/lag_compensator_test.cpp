#include <legato/sync/lag_compensator.hpp>

#include "tests/support/allocations.hpp"
#include "tests/support/finite.hpp"
#include "tests/sync/support.hpp"

#include <legato/remote.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <map>

namespace legato::test {
namespace {

constexpr GameTime at(Duration time) { return GameTime{time}; }

using Past = LagCompensator<int, double>;

/// Entity 1 is at `path(tick)` for the ticks up to 108.
Past recorded(double (*path)(int), Duration max_rewind = 200ms) {
    Past past{{.rate = rate, .max_entities = 8, .max_rewind = max_rewind}};
    for (int tick = 0; tick <= 108; ++tick) past.push(rate.time_of(tick), 1, path(tick));
    return past;
}
constexpr GameTime present = at(2160ms);
double line(int tick) { return 0.2 * tick; }
double parabola(int tick) { return (tick - 100) * (tick - 100); }

TEST(LagCompensator, RewindsToTheFractionalTickThatTheClientDrew) {
    const Past past = recorded(line);
    const auto then = past.rewind(present, at(2010ms));
    EXPECT_EQ(then.trust(), Trust::full);
    EXPECT_NEAR(then.sample(1)->state, 20.1, 1e-12);
    EXPECT_FALSE(then.sample(2));
}

TEST(LagCompensator, BlendsTheClientsTwoSnapshotsWhenGivenTheirStamps) {
    const Past past = recorded(parabola);
    EXPECT_EQ(past.rewind(present, at(2040ms)).sample(1)->state, 4);
    EXPECT_EQ(past.rewind(present, {at(2040ms), at(2000ms), at(2080ms)}).sample(1)->state, 8);
    EXPECT_EQ(past.rewind(present, {at(2040ms), at(2020ms), at(2020ms)}).sample(1)->state, 1);
}

TEST(Sight, IsMadeFromWhatAViewGave) {
    const Sample<double> sample{.from = at(20ms), .to = at(80ms)};
    const Sight expected{at(50ms), at(20ms), at(80ms)};
    EXPECT_EQ(Sight(at(50ms), sample), expected);
    EXPECT_EQ(Sight(Drawn<double>{sample, at(50ms)}), expected);
}

TEST(LagCompensator, CountsItsIdsAndItsRefusals) {
    Past past{{.rate = rate, .max_entities = 2, .max_rewind = 100ms}};
    for (int tick = 0; tick < 20; ++tick) past.push(rate.time_of(tick), 1, 0.0);
    for (const int id : {2, 3}) past.push(at(380ms), id, 0.0);
    past.push(at(0ms), 1, 0.0);
    past.push(at(400ms), 1, std::nan(""));
    past.despawn(at(400ms), 3);
    const auto figures = [&] {
        const LagCompensatorStats stats = past.stats();
        return std::tuple(stats.entities, stats.stale, stats.invalid, stats.full);
    };
    EXPECT_EQ(figures(), std::tuple(2U, 1U, 2U, 1U));

    past.despawn(at(400ms), 2);
    past.push(at(600ms), 1, 0.0);
    EXPECT_EQ(past.stats().entities, 1U);
    past.reset();
    EXPECT_EQ(figures(), std::tuple(0U, 0U, 0U, 0U));
}

TEST(LagCompensator, TrustsNoTimeBeyondTheLimit) {
    const Past past = recorded(line);
    EXPECT_EQ(past.rewind(present, at(1960ms)).trust(), Trust::full);
    for (const GameTime time : {at(1960ms - 1ns), at(0ms), GameTime::min()}) {
        const auto then = past.rewind(present, {time, time, time});
        EXPECT_EQ(then.trust(), Trust::clamped);
        EXPECT_EQ(then.time(), at(1960ms));
        EXPECT_EQ(then.sample(1)->state, line(98));
    }
    EXPECT_EQ(past.rewind(present, GameTime::max()).trust(), Trust::clamped);
    EXPECT_EQ(past.rewind(present, GameTime::max()).sample(1)->state, line(108));
}

TEST(LagCompensator, LeavesOutStampsThatAreBeyondTheLimitOrDoNotFit) {
    const Past past = recorded(parabola);
    using Stamps = std::pair<Duration, Duration>;
    for (const auto& [from, to] : {Stamps{1940ms, 2080ms}, Stamps{1940ms, 1940ms}, Stamps{2000ms, 2180ms},
                                   Stamps{2080ms, 2000ms}, Stamps{2060ms, 2080ms}, Stamps{1980ms, 2000ms}}) {
        const auto then = past.rewind(present, {at(2040ms), at(from), at(to)});
        EXPECT_EQ(then.trust(), Trust::time_only);
        EXPECT_EQ(then.sample(1)->state, 4);
    }
}

TEST(LagCompensator, ReadsItsOwnHistoryWhereItLacksTheStamps) {
    const Past past = recorded(parabola);
    const auto sample = past.rewind(present, {at(2040ms), at(2001ms), at(2080ms)}).sample(1);
    EXPECT_EQ(sample->state, 4);
    EXPECT_EQ(sample->from, at(2040ms));
}

TEST(LagCompensator, TheWholeLimitIsKeptWhateverItsLength) {
    for (Duration limit = 0ms; limit < 100ms; limit += 7ms)
        for (const Duration since_tick : {0ms, 19ms}) {
            const Past past = recorded(line, limit);
            EXPECT_TRUE(past.rewind(present + since_tick, GameTime::min()).sample(1));
        }
}

TEST(LagCompensator, FindsAnEntityOnlyWhileItLived) {
    Past past{{.rate = rate}};
    past.push(at(20ms), 1, 1.0);
    past.push(at(40ms), 1, 2.0);
    EXPECT_EQ(past.despawn(at(60ms), 1), Outcome::added);
    EXPECT_EQ(past.despawn(at(60ms), 2), Outcome::invalid);
    past.push(at(100ms), 1, 500.0);

    const auto seen = [&](const Sight& sight) {
        double x = -1;
        past.rewind(at(120ms), sight).for_each([&](int, double state) { x = state; });
        return x;
    };
    EXPECT_EQ(seen(at(19ms)), -1);
    EXPECT_EQ(seen(at(30ms)), 1.5);
    EXPECT_EQ(seen(at(59ms)), 2);
    EXPECT_EQ(seen(at(60ms)), -1);
    EXPECT_EQ(seen(at(100ms)), 500);
    EXPECT_EQ(seen({at(50ms), at(40ms), at(100ms)}), 2);
    EXPECT_EQ(seen({at(80ms), at(40ms), at(100ms)}), -1);
}

TEST(LagCompensator, BlendsIntoALastStateThatHasTheStampOfTheDespawn) {
    Past past{{.rate = rate}};
    past.push(at(20ms), 1, 1.0);
    past.push(at(40ms), 1, 2.0);
    past.despawn(at(40ms), 1);
    EXPECT_EQ(past.rewind(at(60ms), at(30ms)).sample(1)->state, 1.5);
    EXPECT_EQ(past.rewind(at(60ms), {at(30ms), at(20ms), at(40ms)}).sample(1)->state, 1.5);
    EXPECT_FALSE(past.rewind(at(60ms), at(40ms)).sample(1));
}

TEST(LagCompensator, FreesAnIdOnceNoRewindCanReachIt) {
    Past past{{.rate = rate, .max_entities = 7, .max_rewind = 100ms}};
    for (int tick = 1; tick < 1000; ++tick) {
        ASSERT_EQ(past.push(rate.time_of(tick), tick, 0.0), Outcome::added);
        past.despawn(rate.time_of(tick), tick - 1);
    }
    EXPECT_TRUE(past.rewind(rate.time_of(999), rate.time_of(994)).sample(994));
    EXPECT_EQ(past.push(rate.time_of(999), -1, 0.0), Outcome::full);
    past.reset();
    EXPECT_EQ(past.push(at(0ms), -1, 5.0), Outcome::added);
    EXPECT_EQ(past.rewind(at(0ms), at(0ms)).sample(-1)->state, 5);
}

struct Ship {
    double x = 0, speed = 0;
    float heading = 0;
    int parent = 0;

    friend bool operator==(const Ship&, const Ship&) = default;
};
constexpr auto legato_rules(const Ship*) {
    return fields(linear(&Ship::x).moving(&Ship::speed), angle(&Ship::heading),
                  relative_to(&Ship::parent, &Ship::x).unless(0));
}

TEST(LagCompensator, AgreesToTheLastBitWithAViewThatLostSnapshots) {
    for (const ReadMode mode : {ReadMode::hold, ReadMode::extrapolate}) {
        const Duration reach = mode == ReadMode::hold ? 0ms : 50ms;
        LagCompensator<int, Ship> past{{.rate = rate, .max_rewind = 2s, .max_extrapolation = reach}};
        RemoteView<Ship> view{{.mode = mode, .max_extrapolation = reach}};
        sim::Random random;
        for (int tick = 0; tick < 2000; ++tick) {
            const GameTime time = rate.time_of(tick);
            const Ship ship{10 * std::sin(tick * 0.1), 50 * std::cos(tick * 0.1), static_cast<float>(tick % 6)};
            const Marks marks{.teleport_count = static_cast<std::uint8_t>(tick / 37)};
            past.push(time, 1, ship, marks);
            if (tick == 0 || random.chance(0.3)) view.push(time, ship, marks);

            const GameTime render = time - random.uniform(0ms, 150ms);
            const Sample<Ship> drawn = *view.sample(render);
            const auto rewound = past.rewind(time, {render, drawn.from, drawn.to}).sample(1);
            ASSERT_EQ(rewound->state, drawn.state) << tick;
            ASSERT_EQ(rewound->source, drawn.source) << tick;
        }
    }
}

TEST(LagCompensator, AgreesToTheLastBitWithASceneWhoseRiderChangesPlatforms) {
    LagCompensator<int, Ship> past{{.rate = rate, .max_entities = 3, .max_rewind = 2s}};
    Scene<int, Ship> scene{{.max_entities = 3}};
    sim::Random random;
    for (int tick = 0; tick < 1000; ++tick) {
        const GameTime time = rate.time_of(tick);
        const bool arrives = tick == 0 || random.chance(0.4);
        for (int id = 1; id <= 3; ++id) {
            const Ship ship{.x = 10 * std::sin(tick * 0.1 * id), .parent = id == 3 ? tick / 11 % 3 : id - 1};
            past.push(time, id, ship);
            if (arrives) scene.push(time, id, ship);
        }
        if (tick < 4) continue;
        scene.advance(time - 73ms);
        const Drawn<Ship>& drawn = *scene.find(3);
        ASSERT_EQ(past.rewind(time, {drawn.time, drawn.from, drawn.to}).sample(3)->state, drawn.state) << tick;
    }
}

TEST(LagCompensator, PlacesARiderByWhereItsPlatformWas) {
    LagCompensator<int, Ship> past{{.rate = TickRate{20}}};
    for (int tick = 0; tick <= 2; ++tick) {
        past.push(at(tick * 50ms), 1, {.x = 100 + 0.5 * tick});
        past.push(at(tick * 50ms), 2, tick == 0 ? Ship{.x = 102} : Ship{.x = 2, .parent = 1});
        past.push(at(tick * 50ms), 3, {.parent = 3});
        past.push(at(tick * 50ms), 4, {.parent = 9});
    }
    EXPECT_EQ(past.rewind(at(100ms), at(25ms)).sample(2)->state.x, 102.125);
    const auto then = past.rewind(at(100ms), at(75ms));
    EXPECT_EQ(then.sample(2)->state.x, 102.75);
    EXPECT_FALSE(then.sample(3));
    EXPECT_FALSE(then.sample(4));
}

TEST(LagCompensator, PlacesOrphansOnRequestAndTellsAVisitorHow) {
    LagCompensator<int, Ship> past{{.rate = TickRate{20}, .max_entities = 4, .place_orphans = true}};
    past.push(at(0ms), 1, {.x = 100});
    past.push(at(0ms), 2, {.x = 2, .parent = 1});
    past.push(at(20ms), 3, {.x = 0.5, .parent = 2});
    past.despawn(at(50ms), 1);
    std::map<int, std::tuple<double, bool, GameTime>> seen;
    past.rewind(at(100ms), at(60ms)).for_each([&](int id, const Ship& ship, const Drawn<Ship>& how) {
        seen[id] = {ship.x, how.orphaned, how.spawned};
    });
    EXPECT_EQ(seen, (decltype(seen){{2, {102, true, at(0ms)}}, {3, {102.5, false, at(20ms)}}}));
}

TEST(LagCompensator, AgreesWithACurvedSceneWhenOnlyTheRiderOrOnlyItsPlatformHasRested) {
    constexpr static auto curved = hermite(rules_of<Ship>);
    for (const int resting : {1, 2}) {
        LagCompensator<int, Ship, curved> past{{.rate = TickRate{10}, .max_entities = 2}};
        Scene<int, Ship, NoEvent, curved> scene{{.max_entities = 2}};
        for (int tick = 0; tick < 3; ++tick) {
            const GameTime time = at(tick * 100ms);
            for (const int id : {1, 2}) {
                const double moves = id == resting ? tick / 2 : tick; // NOLINT(bugprone-integer-division)
                const Ship ship{.x = moves * moves, .speed = 30 * moves, .parent = id - 1};
                past.push(time, id, ship);
                if (id != resting || tick != 1) scene.push(time, id, ship);
            }
            scene.end_snapshot(time, Absent::unchanged_since(time - 100ms));
        }
        scene.advance(at(150ms));
        const Drawn<Ship>& drawn = *scene.find(2);
        EXPECT_EQ(past.rewind(at(200ms), drawn).sample(2)->state, drawn.state);
        EXPECT_NE(past.rewind(at(200ms), {drawn.time, drawn.from, drawn.to}).sample(2)->state, drawn.state);
    }
}

TEST(LagCompensator, NeverTrustsHistoryThatIsGone) {
    Past past{{.rate = TickRate{10}, .max_entities = 2}}; // It keeps 9 states, and the server runs five times as fast.
    for (int tick = 0; tick <= 100; ++tick) past.push(at(tick * 20ms), 1, tick);
    const auto then = past.rewind(at(2s), at(1700ms));
    EXPECT_EQ(then.trust(), Trust::short_history);
    EXPECT_EQ(std::pair(then.sample(1)->state, then.sample(1)->source), std::pair(92.0, Source::clamped));
    EXPECT_EQ(past.rewind(at(2s), {at(1850ms), at(1800ms), at(1900ms)}).trust(), Trust::time_only);
    EXPECT_EQ(past.rewind(at(2s), at(1840ms)).trust(), Trust::full);

    past = Past{{.rate = rate, .max_entities = 2}};
    past.push(at(0ms), 1, 0);
    past.despawn(at(100ms), 1);
    past.push(at(8760h), 2, 0); // A false stamp makes it forget the dead.
    EXPECT_EQ(past.rewind(at(200ms), at(50ms)).trust(), Trust::short_history);
}

TEST(LagCompensator, NothingAllocates) {
    Past past = recorded(line);
    double sum = 0;
    EXPECT_EQ(allocations_in([&] {
                  for (int tick = 109; tick < 200; ++tick) {
                      past.push(rate.time_of(tick), 1, 1.0);
                      past.push(rate.time_of(tick), tick, 0.0);
                      past.despawn(rate.time_of(tick), tick);
                      past.rewind(rate.time_of(tick), rate.time_of(tick)).for_each([&](int, double x) { sum += x; });
                  }
              }),
              0U);
    EXPECT_EQ(sum, 91);
}

TEST(LagCompensator, SurvivesAnyCalls) {
    for (std::uint64_t seed = 1; seed <= 30; ++seed) {
        sim::Random random{seed};
        LagCompensator<int, Ship> past{{.max_entities = 3, .max_rewind = 100ms, .max_extrapolation = 50ms}};
        const auto any_id = [&] { return static_cast<int>(random.next() % 4); };
        const auto any_number = [&] {
            return std::array{0.0, 1.0, -1e26, 1e300, std::nan("")}[static_cast<std::size_t>(random.next() % 5)];
        };
        GameTime time{}, before{};
        for (int call = 0; call < 1000; ++call) {
            before = std::exchange(time, wander(random, time, 10ms));
            past.push(time, any_id(), {.x = any_number(), .speed = any_number(), .parent = any_id()});
            if (random.chance(0.1)) past.despawn(wander(random, time, 10ms), any_id());
            const auto then = past.rewind(time, {wander(random, before, 5ms), before, time});
            ASSERT_LE(then.time(), time);
            detail::validate(past);
            then.for_each([](int, const Ship& ship) { ASSERT_TRUE(is_number(ship.x)); });
        }
    }
}

} // namespace
} // namespace legato::test
