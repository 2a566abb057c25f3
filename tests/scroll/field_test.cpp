#include "tests/scroll/helpers.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/finite.hpp"

namespace legato::test {
namespace {

using namespace std::chrono_literals;
using Indices = std::vector<std::size_t>;
using Objects = std::vector<ScrollObject>;

constexpr ScrollBox box{-40, -40, 40, 40};

Indices visible(ScrollField& field, double now) {
    Indices indices;
    for (const VisibleObject& object : field.advance(at(now))) indices.push_back(object.index);
    return indices;
}

Indices alive(ScrollField& field, GameTime now) {
    const auto found = field.alive(now);
    return {found.begin(), found.end()};
}

TEST(ScrollField, AnEmptyFieldShowsNothing) {
    for (ScrollField field : {ScrollField{}, ScrollField{{}, {}}}) {
        field.set_options({.time_range = 1s});
        EXPECT_TRUE(field.advance(at(0)).empty());
        EXPECT_TRUE(field.alive(at(0)).empty());
    }
}

TEST(ScrollField, ANoteIsVisibleFromEdgeToEdge) {
    ScrollField field{{}, Objects{{.start = at(5000), .box = box}}, {.exit_length = 200}};
    EXPECT_EQ(visible(field, 3439.999), Indices{});
    EXPECT_EQ(visible(field, 3440), Indices{0});
    EXPECT_EQ(visible(field, 5360), Indices{0});
    EXPECT_EQ(visible(field, 5360.001), Indices{});
}

TEST(ScrollField, GivesObjectsInOrderOfStartThenOfIndex) {
    ScrollField field{{}, Objects{{.start = at(900)}, {.start = at(100)}, {.start = at(900)}, {.start = at(500)}}};
    EXPECT_EQ(visible(field, 0), (Indices{1, 3, 0, 2}));
    EXPECT_EQ(alive(field, at(0)), (Indices{1, 3, 0, 2}));
}

TEST(ScrollField, ASpeedChangeReachesObjectsThatAreNotYetAlive) {
    ScrollField field{map_of({{at(0), 1}}), Objects{{.start = at(10000), .box = box}}};
    EXPECT_EQ(field.lifetime(0).start, at(8440));
    EXPECT_EQ(visible(field, 7000), Indices{});
    field.set_options({.time_range = 3s});
    EXPECT_EQ(field.lifetime(0).start, at(6880));
    EXPECT_EQ(alive(field, at(7000)), Indices{0});
    EXPECT_EQ(visible(field, 7000), Indices{0});
}

TEST(ScrollField, AHoldHasItsNewLengthOnTheFrameOfASpeedChange) {
    ScrollField field{map_of({{at(0), 1}}), Objects{{.start = at(2000), .duration = 1s}}};
    EXPECT_NEAR(field.advance(at(1900))[0].length, 666.67, 0.01);
    field.set_options({.time_range = 750ms});
    EXPECT_NEAR(field.advance(at(1900))[0].length, 1333.33, 0.01);
}

TEST(ScrollField, ATickRidesItsRollAndShowsWithIt) {
    const Objects roll{{.start = at(1000), .duration = 1500ms, .box = box},
                       {.start = at(2200), .box = box, .parent = 0}};
    ScrollField field{map_of({{at(0), 1}, {at(1500), 3}}), roll, {.algorithm = ScrollAlgorithm::overlapping}};
    const auto shown = field.advance(at(700));
    ASSERT_EQ(shown.size(), 2U);
    EXPECT_NEAR(shown[0].length, 1000, 1e-9);
    EXPECT_NEAR(shown[1].position - shown[0].position, 800, 1e-9);
    EXPECT_EQ(field.lifetime(1), (Lifetime{at(1680), at(3700)})) << "from its own times";
}

TEST(ScrollField, ANoteCaughtInAStopStaysVisiblePastItsEstimatedEnd) {
    ScrollField field{map_of({{at(0), 1}, {at(1000), 0}, {at(60000), 1}}), Objects{{.start = at(1000)}}};
    EXPECT_EQ(alive(field, at(50000)), Indices{});
    EXPECT_EQ(visible(field, 50000), Indices{0});
}

TEST(ScrollField, ANoteTooFastToSeeIsAliveToBeJudged) {
    ScrollField field{map_of({{at(0), 100}}), Objects{{.start = at(1000), .window = 150ms}}};
    EXPECT_EQ(visible(field, 900), Indices{});
    EXPECT_EQ(alive(field, at(900)), Indices{0});
}

TEST(ScrollField, AJudgedObjectKeepsTheGamesEndAndReturnsOnRewind) {
    ScrollField field{{}, Objects{{.start = at(1000), .duration = 1s}, {.start = at(1500), .parent = 0}}};
    EXPECT_EQ(visible(field, 990), (Indices{0, 1}));
    field.set_end(0, at(990));
    EXPECT_EQ(visible(field, 990), Indices{});
    EXPECT_EQ(visible(field, 989), (Indices{0, 1}));
    field.set_options({.time_range = 2s});
    EXPECT_EQ(field.lifetime(0).end, at(990));
    field.set_end(0, at(9000));
    EXPECT_EQ(alive(field, at(8999)), Indices{0});
    field.set_end(0, std::nullopt);
    EXPECT_EQ(field.lifetime(0).end, at(4000));
    field.set_end(1, at(0));
    field.reset();
    EXPECT_EQ(visible(field, 990), (Indices{0, 1}));
}

/// Synthetic: one minute with stops, crawls, bursts, long holds and nesting.
struct Chart {
    explicit Chart(Dice& dice, bool reverses = false) : points(dice.below(40)), objects(1 + dice.below(120)) {
        for (ScrollPoint& point : points) {
            point = {at(dice.between(0, 60000)), dice.below(6) == 0 ? 0 : std::pow(10, dice.between(-2, 1.5))};
            if (reverses && dice.below(3) == 0) point.multiplier *= -1;
        }
        for (std::size_t i = 0; i < objects.size(); ++i) {
            ScrollObject& object = objects[i];
            object.start = at(dice.between(0, 60000));
            object.duration = from_seconds(dice.one_of(std::array{0.0, 0.0, 0.3, 2.0, 50.0}));
            object.box = {dice.between(-200, 9), dice.between(-200, 9), dice.between(9, 200), dice.between(9, 200)};
            object.window = from_seconds(dice.between(0, 0.3));
            if (i > 0 && dice.below(5) == 0) object.parent = dice.below(i);
        }
    }

    std::vector<ScrollPoint> points;
    Objects objects;
};

ScrollOptions some_options(Dice& dice) {
    return {dice.one_of(algorithms), dice.one_of(directions), from_seconds(dice.between(0.05, 5)),
            dice.between(100, 2000), dice.between(0, 300)};
}

/// Lays an object out as a game would, from its parents down.
double position_of(const Scroller& scroller, const Objects& objects, std::size_t index, GameTime now) {
    std::size_t top = index;
    while (objects[top].parent) top = *objects[top].parent;
    double position = scroller.position_at(objects[top].start, now);
    for (; objects[index].parent; index = *objects[index].parent)
        position +=
            scroller.position_at(objects[index].start, objects[*objects[index].parent].start, objects[top].start);
    return position;
}

/// Intersects the drawn rectangle with the screen's, in x and y.
bool on_screen(const Scroller& scroller, const ScrollBox& bounds, double position, double length) {
    const ScrollOffset head = scroller.offset(position), tail = scroller.offset(position + length);
    const ScrollOffset a = scroller.offset(scroller.options().scroll_length);
    const ScrollOffset b = scroller.offset(-scroller.options().exit_length);
    if (a.x != 0)
        return std::min(head.x, tail.x) + bounds.left <= std::max(a.x, b.x) &&
               std::max(head.x, tail.x) + bounds.right >= std::min(a.x, b.x);
    return std::min(head.y, tail.y) + bounds.top <= std::max(a.y, b.y) &&
           std::max(head.y, tail.y) + bounds.bottom >= std::min(a.y, b.y);
}

bool ended(const Objects& objects, const std::map<std::size_t, GameTime>& ends, std::size_t index, GameTime now) {
    for (std::optional link = index; link; link = objects[*link].parent)
        if (ends.contains(*link) && ends.at(*link) <= now) return true;
    return false;
}

void compare_with_brute_force(bool reverses, bool animates) {
    std::size_t seen = 0;
    for (unsigned seed = 0; seed < 40; ++seed) {
        Dice dice{seed};
        const Chart chart{dice, reverses};
        ScrollField field{map_of(chart.points), chart.objects, some_options(dice)};
        std::map<std::size_t, GameTime> ends;
        double time = 0, step = 16, factor = 1;
        for (int frame = 0; frame < 150; ++frame) {
            SCOPED_TRACE("seed " + std::to_string(seed) + ", frame " + std::to_string(frame));
            if (dice.below(15) == 0) time = dice.between(-20000, 120000);
            if (dice.below(15) == 0) step = dice.between(-200, 200);
            if (dice.below(30) == 0) field.set_options(some_options(dice));
            if (dice.below(30) == 0) {
                const std::size_t hit = dice.below(chart.objects.size());
                field.set_end(hit, ends[hit] = at(time + dice.between(-500, 500)));
            }
            if (animates) factor += dice.between(-0.05, 0.05);
            if (animates && dice.below(10) == 0)
                factor = dice.one_of(std::array{0.0, 1e-9, -0.02, 0.3, -1.0, 1.0, 9.0});
            const GameTime now = at(time += step);
            const Scroller& scroller = field.scroller();

            std::map<std::size_t, VisibleObject> shown;
            std::pair previous{GameTime::min(), std::size_t{0}};
            for (const VisibleObject& object : animates ? field.advance(now, factor) : field.advance(now)) {
                const std::pair key{chart.objects[object.index].start, object.index};
                ASSERT_TRUE(std::exchange(previous, key) < key);
                shown.emplace(object.index, object);
            }
            Indices living = alive(field, now), expected_living;
            for (std::size_t i = 0; i < chart.objects.size(); ++i) {
                const ScrollObject& object = chart.objects[i];
                Lifetime life = scroller.lifetime(object);
                if (ends.contains(i)) life.end = ends[i];
                if (life.contains(now)) expected_living.push_back(i);
                const double position = factor * position_of(scroller, chart.objects, i, now);
                const double length = factor * scroller.length(object.start, object.start + object.duration);
                const bool expected =
                    on_screen(scroller, object.box, position, length) && !ended(chart.objects, ends, i, now);
                ASSERT_EQ(shown.contains(i), expected) << "object " << i;
                if (!expected) continue;
                ASSERT_NEAR(shown[i].position, position, 1e-6);
                ASSERT_DOUBLE_EQ(shown[i].length, length);
                ASSERT_TRUE(animates || object.parent || life.start <= now) << "it is seen before it is alive";
                ++seen;
            }
            std::sort(living.begin(), living.end());
            ASSERT_EQ(living, expected_living);
        }
    }
    EXPECT_GT(seen, 20000U);
}

TEST(ScrollField, AgreesWithBruteForceWhilePlayingRewindingAndSeeking) { compare_with_brute_force(false, false); }
TEST(ScrollField, AgreesWithBruteForceAtNegativeSpeeds) { compare_with_brute_force(true, false); }
TEST(ScrollField, AgreesWithBruteForceWhileAFactorChanges) { compare_with_brute_force(false, true); }
TEST(ScrollField, AgreesWithBruteForceWhileAFactorChangesAtNegativeSpeeds) { compare_with_brute_force(true, true); }

TEST(ScrollField, AFactorScalesMirrorsAndGathersPositions) {
    ScrollField field{
        {},
        Objects{{.start = at(-400), .box = box}, {.start = at(300), .duration = 100ms}, {.start = at(9e6)}},
        {.time_range = 1s}};
    EXPECT_NEAR(field.advance(at(0), 2)[0].position, 600, 1e-9);
    EXPECT_NEAR(field.advance(at(0), 2)[0].length, 200, 1e-9);
    ASSERT_EQ(field.advance(at(0), -1).size(), 1U);
    EXPECT_NEAR(field.advance(at(0), -1)[0].position, 400, 1e-9);
    EXPECT_EQ(field.advance(at(0), 0).size(), 3U);
    EXPECT_NEAR(field.advance(at(0), std::nan(""))[0].position, 300, 1e-9);
    EXPECT_EQ(visible(field, 0), Indices{1}) << "the factor is not kept";
}

TEST(ScrollField, KeepsTheOrderOfObjectsThatMeetFromFarApartInTheChart) {
    Objects notes(20'001);
    for (std::size_t i = 0; i < notes.size(); ++i) notes[i].start = at(1000.0 * static_cast<double>(i));
    ScrollField field{map_of({{at(0), 1}, {at(1e7), -1}}), notes, {.time_range = 100ms}};
    EXPECT_EQ(visible(field, 5000), (Indices{5, 19'995}));
}

TEST(ScrollField, SurvivesAnyTimeAndAnyValue) {
    for (unsigned seed = 0; seed < 300; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice{seed};
        std::vector<ScrollPoint> points(dice.below(6));
        for (ScrollPoint& point : points)
            point = {dice.any_time(), dice.one_of(std::array{0.0, 5e-324, 1e-9, 1.0, 1e12}) *
                                          (seed % 2 == 1 && dice.below(2) == 0 ? -1 : 1)};
        const std::array tempos{TempoPoint{dice.any_time(), BeatLength{dice.any_number()}},
                                TempoPoint{dice.any_time(), BeatLength{dice.any_number()}}};
        EXPECT_TRUE(is_number(most_common_beat(tempos, dice.any_time()).count()));
        EXPECT_TRUE(is_number(make_scroll_map(tempos, points).map.multiplier_at(dice.any_time())));

        Objects objects(1 + dice.below(9));
        for (ScrollObject& object : objects)
            object = {.start = dice.any_time(),
                      .duration = dice.any_duration(),
                      .box = {dice.any_number(), dice.any_number(), dice.any_number(), dice.any_number()},
                      .window = dice.any_duration()};
        ScrollField field{map_of(points), objects};
        for (int call = 0; call < 20; ++call) {
            field.set_options({dice.one_of(algorithms), dice.one_of(directions), dice.any_duration(), dice.any_number(),
                               dice.any_number()});
            field.set_end(dice.below(objects.size()), dice.any_time());
            for (const VisibleObject& object : field.advance(dice.any_time()))
                ASSERT_TRUE(is_number(object.position) && is_number(object.length));
            for (const VisibleObject& object : field.advance(dice.any_time(), dice.any_number()))
                ASSERT_TRUE(is_number(object.position) && is_number(object.length));
            const GameTime now = dice.any_time();
            for (const std::size_t index : field.alive(now)) ASSERT_TRUE(field.lifetime(index).contains(now));

            const Scroller& scroller = field.scroller();
            ASSERT_TRUE(is_number(scroller.position_at(dice.any_time(), now, dice.any_time())));
            static_cast<void>(scroller.time_at(dice.any_number(), now));
            static_cast<void>(scroller.display_start(now, dice.any_number()));
        }
    }
}

TEST(ScrollField, UsesOnlyItsOwnMemoryAndNoneAfterConstruction) {
    Dice dice{7};
    const Chart chart{dice, true};
    const std::array tempos{TempoPoint{at(5), 400ms}, TempoPoint{at(0), 500ms}};
    std::vector<std::byte> buffer(1 << 18);
    std::pmr::monotonic_buffer_resource memory{buffer.data(), buffer.size(), std::pmr::null_memory_resource()};
    std::optional<ScrollField> field;
    EXPECT_EQ(allocations_in([&] {
                  field.emplace(make_scroll_map(tempos, chart.points, {}, &memory).map, chart.objects, ScrollOptions{},
                                &memory);
              }),
              0U);

    ScrollField copy = *field; // On the global heap, where allocations are counted.
    std::size_t seen = 0;
    EXPECT_EQ(allocations_in([&] {
                  for (int frame = 0; frame < 500; ++frame) {
                      const GameTime now = at(dice.between(0, 60000));
                      if (frame % 50 == 0) copy.set_options(some_options(dice));
                      copy.set_end(0, now);
                      seen += copy.advance(now, dice.between(-2, 2)).size() + copy.alive(now).size();
                  }
                  copy.reset();
              }),
              0U);
    EXPECT_GT(seen, 0U);
}

} // namespace
} // namespace legato::test
