#include "tests/scroll/helpers.hpp"

namespace legato::test {
namespace {

using namespace std::chrono_literals;

constexpr ScrollOptions unit_a_millisecond{.time_range = 1s};
constexpr ScrollOptions overlapping_unit{
    .algorithm = ScrollAlgorithm::overlapping, .time_range = 1s, .exit_length = 200};

TEST(NegativeSpeed, ANoteLeavesAndReturnsWhenTheFieldRunsBackward) {
    const std::vector<ScrollObject> note{{.start = at(3000), .box = {0, 0, 0, 0}}};
    ScrollField field{map_of({{at(0), 1}, {at(1000), -2}, {at(1400), 1}}), note, unit_a_millisecond};
    EXPECT_EQ(field.lifetime(0).start, at(800));
    for (const auto& [now, position] : {std::pair{700, 1100}, {900, 900}, {1050, 900}, {1400, 1600}, {2100, 900}}) {
        EXPECT_NEAR(field.scroller().position_at(at(3000), at(now)), position, 1e-9);
        EXPECT_EQ(field.advance(at(now)).size(), position <= 1000 ? 1U : 0U) << now;
    }
}

TEST(NegativeSpeed, AnOverlappingObjectComesFromTheExitSide) {
    const std::vector<ScrollObject> hold{{.start = at(5000), .duration = 100ms, .box = {-10, -30, 10, 10}}};
    ScrollField field{map_of({{at(0), 1}, {at(4000), -2}, {at(4500), 0}}), hold, overlapping_unit};
    EXPECT_EQ(field.lifetime(0).start, at(4885));
    EXPECT_EQ(field.scroller().display_start(at(5000), 30), at(4885));
    EXPECT_TRUE(field.advance(at(4884)).empty());
    ASSERT_EQ(field.advance(at(4900)).size(), 1U);
    EXPECT_NEAR(field.advance(at(4900))[0].position, -200, 1e-9);
    EXPECT_NEAR(field.advance(at(4900))[0].length, -200, 1e-9);
    EXPECT_EQ(field.advance(at(5605)).size(), 1U);
    EXPECT_TRUE(field.advance(at(5606)).empty());
}

TEST(NegativeSpeed, AFieldThatStartsBackwardBringsNotesFromTheExitSide) {
    const Scroller scroller{map_of({{at(0), -1}}), {.time_range = 1s, .exit_length = 200}};
    EXPECT_EQ(scroller.display_start(at(5000), 40), at(4760));
    EXPECT_EQ(scroller.time_at(300, at(0)), at(-300));
}

TEST(NegativeSpeed, TimeAtGivesTheNearestInstantOrSaysThereIsNone) {
    const Scroller peak{map_of({{at(0), 1}, {at(1000), -1}}), unit_a_millisecond};
    EXPECT_EQ(peak.time_at(100, at(800)), at(900));
    EXPECT_EQ(peak.time_at(100, at(1200)), at(1100));
    EXPECT_EQ(peak.time_at(-100, at(1200)), at(1300));
    EXPECT_EQ(peak.time_at(300, at(800)), GameTime::max());
}

TEST(NegativeSpeed, TimeAtFindsAnInstantNoFurtherThanAnyThatIsDrawnThere) {
    for (unsigned seed = 0; seed < 200; ++seed) {
        Dice dice{seed};
        std::vector<ScrollPoint> points(1 + dice.below(30));
        for (ScrollPoint& point : points)
            point = {at(dice.between(0, 9000)), dice.one_of(std::array{-3.0, -0.5, 0.25, 1.0, 2.0})};
        points[0].multiplier = -1;
        for (const ScrollOptions& options : {unit_a_millisecond, overlapping_unit}) {
            const Scroller scroller{map_of(points), options};
            const GameTime now = at(dice.between(-1000, 10000)), time = at(dice.between(-1000, 10000));
            const double position = scroller.position_at(time, now);
            const GameTime found = scroller.time_at(position, now);
            ASSERT_NEAR(scroller.position_at(found, now), position, 1e-4) << seed;
            ASSERT_LE(std::abs(ms(found) - ms(now)), std::abs(ms(time) - ms(now)) + 1e-4) << seed;
        }
    }
}

TEST(NegativeSpeed, ATempoMapTakesOne) {
    const std::vector<TempoPoint> tempos{{at(0), 500ms}};
    const std::vector<ScrollPoint> speeds{{at(100), -2}};
    EXPECT_EQ(make_scroll_map(tempos, speeds).map.multiplier_at(at(100)), -2);
}

} // namespace
} // namespace legato::test
