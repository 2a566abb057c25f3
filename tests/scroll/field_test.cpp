#include "tests/scroll/helpers.hpp"
#include "tests/support/allocations.hpp"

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
    explicit Chart(Dice& dice) : points(dice.below(40)), objects(1 + dice.below(120)) {
        for (ScrollPoint& point : points)
            point = {at(dice.between(0, 60000)), dice.below(6) == 0 ? 0 : std::pow(10, dice.between(-2, 1.5))};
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

TEST(ScrollField, AgreesWithBruteForceWhilePlayingRewindingAndSeeking) {
    std::size_t seen = 0;
    for (unsigned seed = 0; seed < 40; ++seed) {
        Dice dice{seed};
        const Chart chart{dice};
        ScrollField field{map_of(chart.points), chart.objects, some_options(dice)};
        double time = 0, step = 16;
        for (int frame = 0; frame < 150; ++frame) {
            SCOPED_TRACE("seed " + std::to_string(seed) + ", frame " + std::to_string(frame));
            if (dice.below(15) == 0) time = dice.between(-20000, 120000);
            if (dice.below(15) == 0) step = dice.between(-200, 200);
            if (dice.below(30) == 0) field.set_options(some_options(dice));
            const GameTime now = at(time += step);
            const Scroller& scroller = field.scroller();

            std::map<std::size_t, VisibleObject> shown;
            for (const VisibleObject& object : field.advance(now))
                ASSERT_TRUE(shown.emplace(object.index, object).second);
            Indices living = alive(field, now), expected_living;
            for (std::size_t i = 0; i < chart.objects.size(); ++i) {
                const ScrollObject& object = chart.objects[i];
                if (scroller.lifetime(object).contains(now)) expected_living.push_back(i);
                const double position = position_of(scroller, chart.objects, i, now);
                const double length = scroller.length(object.start, object.start + object.duration);
                ASSERT_EQ(shown.contains(i), on_screen(scroller, object.box, position, length)) << "object " << i;
                if (!shown.contains(i)) continue;
                ASSERT_NEAR(shown[i].position, position, 1e-6);
                ASSERT_EQ(shown[i].length, length);
                ++seen;
            }
            std::sort(living.begin(), living.end());
            ASSERT_EQ(living, expected_living);
        }
    }
    EXPECT_GT(seen, 20000U);
}

TEST(ScrollField, SurvivesAnyTimeAndAnyValue) {
    for (unsigned seed = 0; seed < 300; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice{seed};
        std::vector<ScrollPoint> points(dice.below(6));
        for (ScrollPoint& point : points)
            point = {dice.any_time(), dice.one_of(std::array{0.0, 5e-324, 1e-9, 1.0, 1e12})};
        const std::array tempos{TempoPoint{dice.any_time(), BeatLength{dice.any_number()}},
                                TempoPoint{dice.any_time(), BeatLength{dice.any_number()}}};
        EXPECT_TRUE(std::isfinite(most_common_beat(tempos, dice.any_time()).count()));
        EXPECT_TRUE(std::isfinite(make_scroll_map(tempos, points).map.multiplier_at(dice.any_time())));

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
                ASSERT_TRUE(std::isfinite(object.position) && std::isfinite(object.length));
            const GameTime now = dice.any_time();
            for (const std::size_t index : field.alive(now)) ASSERT_TRUE(field.lifetime(index).contains(now));

            const Scroller& scroller = field.scroller();
            ASSERT_TRUE(std::isfinite(scroller.position_at(dice.any_time(), now, dice.any_time())));
            static_cast<void>(scroller.time_at(dice.any_number(), now));
            static_cast<void>(scroller.display_start(now, dice.any_number()));
        }
    }
}

TEST(ScrollField, UsesOnlyItsOwnMemoryAndNoneAfterConstruction) {
    Dice dice{7};
    const Chart chart{dice};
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
                      seen += copy.advance(now).size() + copy.alive(now).size();
                  }
                  copy.reset();
              }),
              0U);
    EXPECT_GT(seen, 0U);
}

} // namespace
} // namespace legato::test
