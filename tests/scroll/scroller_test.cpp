#include "tests/scroll/helpers.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/threads.hpp"

#include <sstream>
#include <thread>

namespace legato::test {
namespace {

using namespace std::chrono_literals;
using enum ScrollAlgorithm;

Scroller scroller_of(ScrollAlgorithm algorithm, const std::vector<ScrollPoint>& points) {
    return Scroller{map_of(points), {.algorithm = algorithm}};
}

std::vector<ScrollPoint> points_of(const ScrollMapResult& made) {
    return {made.map.points().begin(), made.map.points().end()};
}

TEST(ScrollMap, SortsPointsAndKeepsTheLastOfOneTime) {
    const ScrollMap map = map_of({{at(2000), 3}, {at(0), 5}, {at(1000), 2}, {at(0), 0.5}});
    EXPECT_EQ(points_of({map}), (std::vector<ScrollPoint>{{at(0), 0.5}, {at(1000), 2}, {at(2000), 3}}));
    EXPECT_EQ(map.multiplier_at(at(-1)), 0.5);
    EXPECT_EQ(map.multiplier_at(at(1000) - 1ns), 0.5);
    EXPECT_EQ(map.multiplier_at(at(1000)), 2);
    EXPECT_EQ(map.multiplier_at(GameTime::max()), 3);
    EXPECT_EQ(ScrollMap{}.multiplier_at(at(0)), 1);
}

TEST(ScrollMap, RefusesABadMultiplierWithTheReasonAndItsTime) {
    for (const auto& [multiplier, error] : {std::pair{std::nan(""), ScrollError::not_finite},
                                            {std::numeric_limits<double>::infinity(), ScrollError::not_finite},
                                            {-2e12, ScrollError::too_large},
                                            {2e12, ScrollError::too_large}}) {
        const std::vector<ScrollPoint> points{{at(0), 1}, {at(700), multiplier}};
        for (const auto& made : {make_scroll_map(points), make_scroll_map({}, points)}) {
            EXPECT_FALSE(made);
            EXPECT_EQ(made.error, error);
            EXPECT_EQ(made.error_time, at(700));
            EXPECT_TRUE(made.map.points().empty());
        }
    }
    EXPECT_STREQ(to_string(ScrollError::not_finite), "a multiplier is NaN or infinite");
}

TEST(Tempo, TheBaseIsTheBeatWithTheGreatestSumNotTheLongestSection) {
    const std::vector<TempoPoint> tempos{{at(0), 500ms}, {at(3000), 250ms}, {at(7000), 500ms}};
    EXPECT_EQ(most_common_beat(tempos, at(10000)), 500ms);
    EXPECT_EQ(points_of(make_scroll_map(tempos, {}, {.end = at(10000)})),
              (std::vector<ScrollPoint>{{at(0), 1}, {at(3000), 2}, {at(7000), 1}}));
}

TEST(Tempo, MostCommonBeatAtItsEdges) {
    const auto common = [](const std::vector<TempoPoint>& tempos, std::optional<GameTime> end) {
        return most_common_beat(tempos, end).count();
    };
    EXPECT_EQ(common({}, at(5)), 1000);
    EXPECT_EQ(common({{at(0), 500ms}, {at(1000), 250ms}}, at(2000)), 500) << "a tie goes to the first";
    EXPECT_EQ(common({{at(900), 500ms}, {at(1000), 250ms}}, at(1900)), 500) << "the first counts from 0";
    EXPECT_EQ(common({{at(0), 500ms}, {at(1000), 250ms}, {at(9000), 100ms}}, at(1001)), 250) << "on past the end";
    EXPECT_EQ(common({{at(0), 500ms}, {at(1000), 250ms}}, std::nullopt), 500);
    EXPECT_EQ(common({{at(0), 333.33333ms}}, at(5)), 333.33333) << "rounding stays within the real beats";
    EXPECT_EQ(common({{at(0), 250ms}, {at(3), 400.0001ms}, {at(5), 399.9999ms}}, at(7)), 400);
}

TEST(Tempo, MergesTempoAndSpeedUpToTheEnd) {
    const std::vector<TempoPoint> tempos{{at(2000), 250ms}, {at(1000), 500ms}};
    const std::vector<ScrollPoint> speeds{{at(0), 3}, {at(2000), 0}, {at(3000), 0.5}, {at(3001), 9}};
    EXPECT_EQ(points_of(make_scroll_map(tempos, speeds, {.end = at(3000), .base_beat = 1s, .scale = 2})),
              (std::vector<ScrollPoint>{{at(0), 6}, {at(1000), 12}, {at(2000), 0}, {at(3000), 4}}));
    EXPECT_EQ(points_of(make_scroll_map(tempos, {}, {.end = at(10), .scale = 1.4})),
              (std::vector<ScrollPoint>{{at(0), 1.4}}));
}

TEST(Tempo, RefusesABadBeat) {
    for (const double beat : {0.0, -1.0, std::nan("")}) {
        const std::array tempos{TempoPoint{at(40), BeatLength{beat}}};
        EXPECT_EQ(make_scroll_map(tempos, {}).error, ScrollError::bad_beat);
        EXPECT_EQ(make_scroll_map(tempos, {}).error_time, at(40));
        EXPECT_EQ(make_scroll_map({}, {}, {.base_beat = BeatLength{beat}}).error, ScrollError::bad_beat);
        EXPECT_EQ(most_common_beat(tempos), 1s);
    }
}

TEST(Scroller, EachAlgorithmPlacesTheSameNoteItsOwnWay) {
    const std::vector<ScrollPoint> points{{at(0), 1}, {at(1500), 3}};
    EXPECT_DOUBLE_EQ(scroller_of(constant, points).position_at(at(3000), at(0)), 2000);
    EXPECT_DOUBLE_EQ(scroller_of(sequential, points).position_at(at(3000), at(0)), 4000);
    EXPECT_DOUBLE_EQ(scroller_of(overlapping, points).position_at(at(3000), at(0)), 6000);
    EXPECT_DOUBLE_EQ(scroller_of(sequential, points).position_at(at(-1500), at(3000)), -5000);
}

TEST(Scroller, ANoteShowsWhenItsEdgeEntersNotItsCentre) {
    EXPECT_EQ(scroller_of(overlapping, {{at(0), 1}}).display_start(at(5000), 40), at(3440));
}

TEST(Scroller, TheOriginOffsetDoesNotMoveTheLookUpToAnEarlierPoint) {
    EXPECT_EQ(scroller_of(overlapping, {{at(0), 2}, {at(5000), 0.25}}).display_start(at(5000), 40), at(-1240));
}

TEST(Scroller, TheLeadTimeFollowsTheMultipliers) {
    const Scroller scroller = scroller_of(sequential, {{at(0), 1}, {at(10000), 0.1}});
    EXPECT_EQ(scroller.display_start(at(20000), 40), at(9440));
    EXPECT_EQ(scroller.display_start(at(30000), 40), at(14400));
}

TEST(Scroller, TheLeadHasNoCap) {
    const ScrollObject note{.start = at(30000), .box = {-40, -40, 40, 40}};
    EXPECT_EQ(scroller_of(overlapping, {{at(0), 0.1}}).lifetime(note).start, at(14400));
}

TEST(Scroller, ATickMovesAtTheSpeedOfItsRoll) {
    const Scroller scroller = scroller_of(overlapping, {{at(0), 1}, {at(1500), 3}});
    EXPECT_DOUBLE_EQ(scroller.length(at(1000), at(2500)), 1000);
    EXPECT_DOUBLE_EQ(scroller.position_at(at(2200), at(1000), at(1000)), 800);
}

TEST(Scroller, LifetimeAndOffsetFollowTheDirection) {
    const ScrollObject hold{.start = at(5000), .duration = 1s, .box = {-10, -20, 30, 40}};
    const std::array<double, 4> starts{3470, 3440, 3485, 3455}, xs{0, 0, 7, -7}, ys{7, -7, 0, 0};
    for (std::size_t i = 0; i < directions.size(); ++i) {
        const Scroller scroller{{}, {.direction = directions[i]}};
        SCOPED_TRACE(to_string(directions[i]));
        EXPECT_EQ(scroller.lifetime(hold), (Lifetime{at(starts[i]), at(7500)}));
        EXPECT_EQ(scroller.offset(7).x, xs[i]);
        EXPECT_EQ(scroller.offset(7).y, ys[i]);
    }
    EXPECT_EQ(Scroller{}.lifetime({.start = at(5000)}).start, at(3350)) << "the default box reaches 100";
}

TEST(Scroller, AFastNoteLivesFromTheStartOfItsJudgementWindow) {
    EXPECT_EQ(scroller_of(overlapping, {{at(0), 100}}).lifetime({.start = at(5000), .window = 180ms}).start, at(4820));
}

TEST(Scroller, AnotherTimeRangeLeavesNothingStaleAndBuildsNothing) {
    const Scroller before{map_of({{at(0), 1}, {at(1000), 2}}), {.time_range = 1s}};
    EXPECT_DOUBLE_EQ(before.position_at(at(2000), at(0)), 3000);
    double position = 0;
    EXPECT_EQ(
        allocations_in([&] { position = Scroller{before.map(), {.time_range = 2s}}.position_at(at(2000), at(0)); }),
        0U);
    EXPECT_DOUBLE_EQ(position, 1500);
}

TEST(Scroller, WithNoPointsEveryAlgorithmIsConstant) {
    for (const ScrollAlgorithm algorithm : algorithms) {
        EXPECT_EQ(scroller_of(algorithm, {}).time_at(500, at(2000)), at(2750));
        EXPECT_EQ(scroller_of(algorithm, {}).display_start(at(5000), 40), at(3440));
    }
}

TEST(Scroller, ThousandsOfSectionsAddUpWithoutDrift) {
    std::vector<ScrollPoint> points;
    points.reserve(12000);
    for (int i = 0; i < 12000; ++i) points.push_back({at(i * 100), i % 2 == 0 ? 0.1 : 1.9});
    EXPECT_NEAR(scroller_of(sequential, points).length(at(0), at(1'200'000)), 800'000, 1e-8);
}

TEST(Scroller, ACrawlAfterAnExtremeBurstKeepsItsPrecision) {
    const Scroller scroller = scroller_of(sequential, {{at(0), 1e9}, {at(600'000), 1e-4}});
    EXPECT_NEAR(scroller.position_at(at(20'000'015), at(20'000'000)), 0.001, 1e-12);
    EXPECT_NEAR(ms(scroller.display_start(at(20'000'000), 40)), 4'400'000, 1e-4);
}

TEST(Scroller, DayThirtyIsAsExactAsTheFirstSecond) {
    const GameTime late{30 * 24h};
    for (const ScrollAlgorithm algorithm : algorithms)
        EXPECT_NEAR(scroller_of(algorithm, {{at(0), 1}}).position_at(late + 3ns, late), 2e-6, 1e-12);
}

TEST(Scroller, AStopHoldsTheFieldStill) {
    const Scroller scroller = scroller_of(sequential, {{at(0), 1}, {at(3000), 0}, {at(8000), 1}});
    for (const double now : {3000, 5000, 8000}) EXPECT_DOUBLE_EQ(scroller.position_at(at(8750), at(now)), 500);
    EXPECT_EQ(scroller.length(at(4000), at(7000)), 0);
    EXPECT_EQ(scroller.display_start(at(9560), 40), at(3000)) << "at the edge for the whole stop";
    EXPECT_EQ(scroller.time_at(1000, at(1500)), at(3000));
    EXPECT_EQ(scroller.time_at(-1000, at(9500)), at(8000));
    EXPECT_EQ(scroller.time_at(0, at(5000)), at(5000));
}

TEST(Scroller, AStopAtEitherEndLastsForEver) {
    const Scroller scroller = scroller_of(sequential, {{at(0), 0}, {at(1000), 1}, {at(2000), 0}});
    EXPECT_EQ(scroller.display_start(at(1500), 40), GameTime::min());
    EXPECT_EQ(scroller.time_at(1000, at(1500)), GameTime::max());
    EXPECT_EQ(scroller.time_at(-1000, at(1500)), GameTime::min());
}

TEST(Scroller, OverlappingIgnoresStops) {
    const Scroller scroller = scroller_of(overlapping, {{at(0), 0}, {at(1000), 2}, {at(2000), 0}, {at(4000), 1}});
    EXPECT_DOUBLE_EQ(scroller.position_at(at(750), at(0)), 1000);
    EXPECT_DOUBLE_EQ(scroller.position_at(at(3000), at(0)), 4000);
    EXPECT_EQ(scroller_of(overlapping, {{at(0), 0}}).display_start(at(5000), 40), at(3440));
}

TEST(Scroller, SequentialTimeAtUndoesPositionAt) {
    Dice dice{1};
    std::vector<ScrollPoint> points(300);
    for (ScrollPoint& point : points) point = {at(dice.between(0, 60000)), std::pow(10, dice.between(-2, 2))};
    const Scroller scroller = scroller_of(sequential, points);
    for (int i = 0; i < 2000; ++i) {
        const GameTime time = at(dice.between(-5000, 65000)), now = at(dice.between(-5000, 65000));
        ASSERT_NEAR(ms(scroller.time_at(scroller.position_at(time, now), now)), ms(time), 1e-5);
    }
}

TEST(Scroller, OverlappingTimeAtFindsThePointThatAScanWould) {
    Dice dice{2};
    for (const std::size_t count : {1U, 2U, 3U, 64U, 65U, 500U}) {
        std::vector<ScrollPoint> points(count);
        for (ScrollPoint& point : points) point = {at(dice.between(0, 60000)), std::pow(10, dice.between(-2, 1))};
        const Scroller scroller = scroller_of(overlapping, points);
        for (int i = 0; i < 300; ++i) {
            const GameTime now = at(dice.between(-5000, 65000));
            const double position = dice.between(-2000, 2000);
            double multiplier = scroller.map().points().front().multiplier;
            for (const ScrollPoint& point : scroller.map().points())
                if ((ms(point.time) - ms(now)) * point.multiplier / 1.5 <= position) multiplier = point.multiplier;
            ASSERT_NEAR(ms(scroller.time_at(position, now)), ms(now) + position * 1.5 / multiplier, 1e-5);
        }
    }
}

TEST(Scroller, GivesTheSameAnswersOnManyThreadsAtOnce) {
    LEGATO_NEED_THREADS();
    const Scroller shared = scroller_of(sequential, {{at(0), 1}, {at(300), 0}, {at(500), 3}, {at(800), 0.5}});
    const auto answers = [&shared] {
        std::vector<double> all;
        for (int i = 0; i < 1000; ++i) {
            const Scroller own{shared.map(), {.algorithm = overlapping}};
            all.insert(all.end(), {shared.position_at(at(i), at(400)), ms(shared.display_start(at(i), 40)),
                                   ms(own.time_at(i, at(400)))});
        }
        return all;
    };
    std::array<std::vector<double>, 3> results;
    std::vector<std::thread> threads;
    threads.reserve(results.size());
    for (auto& result : results) threads.emplace_back([&] { result = answers(); });
    for (std::thread& thread : threads) thread.join();
    for (const auto& result : results) EXPECT_EQ(result, answers());
}

TEST(ScrollerConformance, MatchesTheReferenceValues) {
    LEGATO_NEED_REFERENCE("scroll/vectors/scroll.csv");
    for (const Row& row : read_reference("scroll/vectors/scroll.csv")) {
        SCOPED_TRACE("line " + std::to_string(row.line));
        std::vector<ScrollPoint> points;
        std::istringstream text{row.text("points")};
        char colon = 0;
        for (double time = 0, multiplier = 0; text >> time >> colon >> multiplier;)
            points.push_back({at(time), multiplier});
        const auto* algorithm = std::find_if(algorithms.data(), algorithms.data() + algorithms.size(),
                                             [&](ScrollAlgorithm a) { return row.text("algorithm") == to_string(a); });
        ASSERT_NE(algorithm, algorithms.data() + algorithms.size());
        const double length = row.number("scroll_length"), a = row.number("a"), b = row.number("b");
        const Scroller scroller{map_of(points),
                                {.algorithm = *algorithm,
                                 .time_range = at(row.number("time_range")).time_since_epoch(),
                                 .scroll_length = length}};

        const std::string& function = row.text("function");
        const double expected = row.number("expected"), tolerance = 1e-5 * (length + std::abs(expected));
        if (function == "display_start")
            EXPECT_NEAR(ms(scroller.display_start(at(a), b)), expected, 0.05);
        else if (function == "time_at")
            EXPECT_NEAR(ms(scroller.time_at(a, at(b))), expected, 0.05);
        else if (function == "length")
            EXPECT_NEAR(scroller.length(at(a), at(b)), expected, tolerance);
        else if (function == "position_at")
            EXPECT_NEAR(row.has("origin") ? scroller.position_at(at(a), at(b), at(row.number("origin")))
                                          : scroller.position_at(at(a), at(b)),
                        expected, tolerance);
        else
            ADD_FAILURE() << "unknown function " << function;
    }
}

} // namespace
} // namespace legato::test
