// Stamps that lie ahead of the rest, and the playhead. tests/store has what a batch shares with the other stores.

#include "tests/batch/support.hpp"

namespace legato::test {
namespace {

using namespace std::chrono_literals;

/// Pushes slot 0 at x = `tick`, every 50 ms.
Outcome push_tick(PoseBatch& batch, std::int64_t tick) {
    return batch.push(ms(50 * tick), std::array{Pose{{static_cast<float>(tick), 0, 0}}});
}

Source drawn_source(const PoseBatch& batch) {
    std::array<Pose, 1> pose{};
    std::array<Source, 1> source{};
    batch.draw(pose, {.sources = source});
    return source[0];
}

TEST(PoseBatchStamps, NoDespawnAheadFreezesEvenTheSmallestWindow) {
    for (const std::size_t capacity : {2U, 3U, 16U}) {
        for (const Duration lead : {Duration{8760h}, Duration{3s}}) {
            PoseBatch batch{{.max_entities = 2, .capacity = capacity}};
            for (std::int64_t tick = 0; tick < 40; ++tick) {
                ASSERT_EQ(push_tick(batch, tick), Outcome::added);
                ASSERT_TRUE(tick == 0 || Frame(batch, ms(50 * tick - 25)).sources[0] == Source::interpolated);
                batch.despawn(ms(50 * tick) + lead, 1);
                detail::validate(batch);
            }
        }
    }
}

TEST(PoseBatchStamps, FalseSnapshotsThatFillTheWindowAreOutvoted) {
    for (const std::size_t capacity : {2U, 3U, 16U}) {
        PoseBatch batch{{.max_entities = 1, .capacity = capacity}};
        for (std::int64_t tick = 0; tick < 20; ++tick) push_tick(batch, 600'000'000 + tick);
        for (std::int64_t tick = 0; tick < 4; ++tick) push_tick(batch, tick);
        EXPECT_EQ(Frame(batch, ms(125)).poses[0].position.x, 2.5F);
        EXPECT_EQ(batch.stats().premature, capacity);
    }
}

TEST(PoseBatchStamps, ADespawnBeforeItsSnapshotCostsNoPlace) {
    PoseBatch batch{{.max_entities = 2, .capacity = 3}};
    for (std::int64_t tick = 0; tick < 9; ++tick) {
        batch.despawn(ms(50 * tick), 1);
        push_tick(batch, tick);
    }
    EXPECT_EQ(Frame(batch, ms(300)).sources[0], Source::interpolated);
}

TEST(PoseBatchStamps, ASlotKeepsItsThreeEarliestAnnouncedDespawns) {
    PoseBatch batch{{.max_entities = 1}};
    push_tick(batch, 0);
    for (const int time : {500, 600, 700}) EXPECT_EQ(batch.despawn(ms(time), 0), Outcome::added);
    EXPECT_EQ(batch.despawn(ms(800), 0), Outcome::premature);
    EXPECT_EQ(batch.despawn(ms(100), 0), Outcome::inserted);
    EXPECT_EQ(Frame(batch, std::nullopt).sources[0], Source::none);
    push_tick(batch, 4);
    detail::validate(batch);
    EXPECT_EQ(Frame(batch, ms(150)).sources[0], Source::none);
    EXPECT_EQ(Frame(batch, ms(499)).sources[0], Source::held);
    EXPECT_EQ(Frame(batch, ms(500)).sources[0], Source::none);
}

TEST(PoseBatchStamps, ALateDespawnOfARestingEntityDoesNotSlideItBack) {
    PoseBatch batch{{.max_entities = 1, .capacity = 3}};
    for (std::int64_t tick = 0; tick < 2; ++tick) push_tick(batch, tick);
    batch.push(ms(100), {}, {.absent = Absent::unchanged_since(ms(0))});
    batch.push(ms(150), {});
    EXPECT_EQ(batch.despawn(ms(90), 0), Outcome::inserted);
    EXPECT_EQ(Frame(batch, ms(80)).poses[0].position.x, 1);
}

TEST(PoseBatchPlayhead, ClampsOnlyToTimesThatHaveLeftTheWindow) {
    PoseBatch batch{{.max_entities = 1, .capacity = 2}};
    for (std::int64_t tick = 2; tick < 8; ++tick) push_tick(batch, tick);
    EXPECT_EQ(drawn_source(batch), Source::none) << "no frame has begun";
    batch.advance(ms(99));
    EXPECT_EQ(drawn_source(batch), Source::none);
    batch.advance(ms(100));
    EXPECT_EQ(drawn_source(batch), Source::clamped);
}

TEST(PoseBatchPlayhead, DropsWhatLiesOverAnHourAheadAndNeverGoesBack) {
    PoseBatch batch{{.max_entities = 1}};
    push_tick(batch, 0);
    push_tick(batch, 80'000);
    batch.despawn(ms(0) + 2h, 0);
    batch.advance(ms(10));
    batch.advance(ms(0));
    EXPECT_EQ(drawn_source(batch), Source::held);
    EXPECT_EQ(batch.stats().premature, 2U);
}

} // namespace
} // namespace legato::test
