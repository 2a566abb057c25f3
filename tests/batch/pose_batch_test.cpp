#include "tests/batch/support.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/memory_meter.hpp"
#include "tests/support/threads.hpp"

#include <legato/remote/render_clock.hpp>

#include <limits>
#include <set>
#include <thread>

namespace legato::test {
namespace {

using namespace std::chrono_literals;

/// A few entities that move along x.
class PoseBatchTest : public testing::Test {
protected:
    struct Unit {
        int slot = 0;
        float x = 0;
        std::uint8_t teleport_count = 0;
        bool teleport = false;
    };

    Outcome push(Stamp stamp, const std::vector<Unit>& units, Absent absent = Absent::not_sent()) {
        std::vector<Pose> poses(units.size());
        for (std::size_t i = 0; i < units.size(); ++i) poses[i].position.x = units[i].x;
        return batch.push(stamp, poses,
                          {.slots = {units, &Unit::slot},
                           .teleport_counts = {units, &Unit::teleport_count},
                           .teleports = {units, &Unit::teleport},
                           .absent = absent});
    }

    [[nodiscard]] float x(std::int64_t at, std::size_t slot = 0) const {
        return Frame{batch, ms(at)}.poses[slot].position.x;
    }
    [[nodiscard]] Source source(std::int64_t at, std::size_t slot = 0) const {
        return Frame{batch, ms(at)}.sources[slot];
    }

    PoseBatch batch{{.max_entities = 3, .capacity = 4}};
};

TEST_F(PoseBatchTest, SaysHowEachPoseWasMade) {
    EXPECT_EQ(source(0), Source::none);
    push(ms(100), {{0, 1}});
    push(ms(200), {{0, 3}});
    EXPECT_EQ(std::pair(x(50), source(50)), std::pair(1.0F, Source::clamped));
    EXPECT_EQ(std::pair(x(150), source(150)), std::pair(2.0F, Source::interpolated));
    EXPECT_EQ(std::pair(x(200), source(200)), std::pair(3.0F, Source::interpolated));
    EXPECT_EQ(std::pair(x(900), source(900)), std::pair(3.0F, Source::held));

    const Frame untimed{batch, std::nullopt};
    EXPECT_EQ(untimed.poses[0].position.x, 3);
    EXPECT_EQ(untimed.sources, (std::vector{Source::newest, Source::none, Source::none}));
    EXPECT_EQ(untimed.poses[1], Pose{});
}

TEST_F(PoseBatchTest, TakesLateRepeatedAndSplitSnapshots) {
    EXPECT_EQ(push(ms(0), {{0, 2}, {1, 0}}), Outcome::added);
    EXPECT_EQ(push(ms(80), {{0, 2}}), Outcome::added);
    EXPECT_EQ(push(ms(80), {{1, 8}}), Outcome::added);
    EXPECT_EQ(push(ms(40), {{0, 0}}), Outcome::inserted);
    EXPECT_EQ(push(ms(40), {{0, 0}}), Outcome::replaced);
    EXPECT_FLOAT_EQ(x(20), 1);
    EXPECT_FLOAT_EQ(x(60), 1);
    EXPECT_FLOAT_EQ(x(60, 1), 6);
    EXPECT_EQ(batch.stats().pushes, 5U);
    EXPECT_EQ(batch.stats().reordered, 2U);
}

TEST_F(PoseBatchTest, RefusesASnapshotOlderThanItsWindow) {
    for (int i = 1; i <= 4; ++i) push(ms(100L * i), {{0, 1}});
    EXPECT_EQ(push(ms(50), {{0, 9}}), Outcome::stale);
    EXPECT_EQ(batch.stats().stale, 1U);
    EXPECT_EQ(x(50), 1);
}

TEST_F(PoseBatchTest, RefusesBadPosesAndSlotsAlone) {
    push(ms(0), {{0, 1}, {1, 1}});
    EXPECT_EQ(push(ms(50), {{0, nan}, {1, 2}, {3, 5}, {-1, 5}}, Absent::gone()), Outcome::added);
    EXPECT_EQ(std::pair(x(50), source(50)), std::pair(1.0F, Source::held));
    EXPECT_EQ(x(50, 1), 2);
    EXPECT_EQ(push(ms(100), {{0, 1e18F * 2}, {7, 0}}, Absent::gone()), Outcome::invalid);
    EXPECT_EQ(source(100, 1), Source::held);
    EXPECT_EQ(batch.stats().invalid, 2U);
    EXPECT_EQ(batch.stats().out_of_range, 3U);
}

TEST_F(PoseBatchTest, AnEntityAppearsAndVanishesAtRenderTime) {
    push(ms(0), {{1, 0}});
    push(ms(100), {{0, 2}});
    push(ms(200), {{0, 4}});
    EXPECT_EQ(batch.despawn(ms(200), 0), Outcome::added);
    EXPECT_EQ(batch.despawn(ms(200), 0), Outcome::duplicate);
    EXPECT_EQ(source(99), Source::none);
    EXPECT_FLOAT_EQ(x(199), 3.98F);
    EXPECT_EQ(source(200), Source::none);
}

TEST_F(PoseBatchTest, AReusedSlotDoesNotBlendWithItsFormerEntity) {
    push(ms(0), {{0, 1}});
    batch.despawn(ms(100), 0);
    push(ms(200), {{0, 500}});
    push(ms(50), {{0, 2}}); // Late, and it brings nothing back.
    EXPECT_EQ(x(99), 2);
    EXPECT_EQ(source(150), Source::none);
    EXPECT_EQ(x(200), 500);
}

TEST_F(PoseBatchTest, ADespawnOlderThanTheWindowStillEndsItsEntity) {
    push(ms(0), {{0, 1}, {1, 1}});
    push(ms(50), {{1, 1}});
    for (int i = 2; i < 9; ++i) push(ms(50L * i), {{2, 1}});
    EXPECT_EQ(batch.despawn(ms(0), 0), Outcome::inserted);
    EXPECT_EQ(source(400), Source::none);
    EXPECT_EQ(batch.despawn(ms(25), 1), Outcome::stale) << "it has been sent since";
    EXPECT_EQ(source(400, 1), Source::held);
}

TEST_F(PoseBatchTest, ATeleportKeepsTheMotionBeforeItAndTouchesNoOtherEntity) {
    push(ms(0), {{0, 0}, {1, 0}});
    push(ms(50), {{0, 1}, {1, 1}});
    push(ms(100), {{.slot = 0, .x = 500, .teleport = true}, {1, 2}});
    push(ms(150), {{0, 501}, {1, 3}});
    EXPECT_EQ((std::vector{x(25), x(75), x(100), x(125)}), (std::vector{0.5F, 1.0F, 500.0F, 500.5F}));
    EXPECT_EQ(x(75, 1), 1.5F);
}

TEST_F(PoseBatchTest, ACountedTeleportSurvivesTheLossOfItsSnapshot) {
    push(ms(50), {{.x = 1, .teleport_count = 255}});
    push(ms(150), {{.x = 501, .teleport_count = 0}});
    EXPECT_EQ(x(149), 1);
}

TEST_F(PoseBatchTest, NotSentBlendsAcrossAGapLongerThanTheWindow) {
    push(ms(0), {{0, 0}});
    for (std::int64_t at = 50; at < 3'600'000; at += 50) push(ms(at), {});
    push(ms(3'600'000), {{0, 3600}});
    EXPECT_NEAR(x(3'599'900), 3599.9F, 1e-3F);
}

TEST_F(PoseBatchTest, GoneIsDrawnUntilItsSnapshot) {
    push(ms(0), {{0, 1}, {1, 1}});
    push(ms(50), {{1, 2}});
    push(ms(50), {}, Absent::gone());
    EXPECT_EQ(source(49), Source::held);
    EXPECT_EQ(source(50), Source::none);
    EXPECT_EQ(x(50, 1), 2);
}

TEST_F(PoseBatchTest, TheFirstMoveAfterRestTakesOneInterval) {
    push(ms(0), {{0, 0}});
    for (std::int64_t at = 50; at < 10'000; at += 50) push(ms(at), {}, Absent::unchanged_since(ms(at - 50)));
    push(ms(10'000), {{0, 1}}, Absent::unchanged_since(ms(9950)));
    EXPECT_EQ((std::vector{x(9900), x(9950), x(9975), x(10'000)}), (std::vector{0.0F, 0.0F, 0.5F, 1.0F}));
    EXPECT_EQ(source(9925), Source::interpolated);
}

TEST_F(PoseBatchTest, UnchangedSinceALostBaselineCountsAsNotSentUntilItComes) {
    push(ms(0), {{0, 0}});
    push(ms(100), {}, Absent::unchanged_since(ms(50)));
    EXPECT_EQ(std::pair(x(75), source(75)), std::pair(0.0F, Source::held));
    push(ms(50), {{0, 2}});
    EXPECT_EQ(std::pair(x(75), source(75)), std::pair(2.0F, Source::interpolated));
}

TEST_F(PoseBatchTest, UnchangedMeansAsInTheBaselineAndNotAsLastSent) {
    push(ms(0), {{0, 0}});
    push(ms(50), {{0, 4}}, Absent::unchanged_since(ms(0)));
    push(ms(100), {}, Absent::unchanged_since(ms(0)));
    EXPECT_EQ(x(75), 2);
    EXPECT_EQ(x(100), 0);
}

TEST_F(PoseBatchTest, FollowsTheClocksEpochs) {
    push({ms(9000), 1}, {{0, 1}, {1, 1}});
    EXPECT_EQ(push({ms(0), 2}, {{0, 5}}), Outcome::added);
    EXPECT_EQ(push({ms(9050), 1}, {{0, 2}}), Outcome::stale);
    EXPECT_EQ(batch.despawn({ms(9050), 1}, 0), Outcome::stale);
    EXPECT_EQ(Frame(batch, RenderTime{ms(9000), 1}).sources, (std::vector{Source::newest, Source::none, Source::none}));
    EXPECT_EQ(x(0), 5);

    batch.reset();
    EXPECT_EQ(source(0), Source::none);
    EXPECT_EQ(batch.stats().stale, 0U);
    EXPECT_EQ(push({ms(0), 1}, {{0, 1}}), Outcome::added);
}

TEST_F(PoseBatchTest, KeepsPlainTimesWhenItMeetsItsFirstEpoch) {
    push(ms(0), {{0, 0}});
    push({ms(100), 3}, {{0, 4}});
    EXPECT_NEAR(x(25), 1, 1e-5);
}

TEST(PoseBatch, IsTestedOnTheTargetThatGamesGet) {
    const std::string chosen = PoseBatch::vector_target();
    std::set<std::string> tested;
    on_every_target([&] { tested.insert(PoseBatch::vector_target()); });
    EXPECT_TRUE(tested.contains(chosen)) << chosen;
    RecordProperty("targets", testing::PrintToString(tested));
}

TEST(PoseBatch, TurnsAtAnEvenRateAlongTheShortestArc) {
    on_every_target([] {
        std::vector<Pose> from(719), to(from.size());
        const auto turn = [](std::size_t slot) { return static_cast<double>(slot) / 2 - 179.5; };
        for (std::size_t slot = 0; slot < from.size(); ++slot) {
            from[slot].rotation = about_z(350);
            to[slot].rotation = about_z(350 + turn(slot) + (slot % 2 == 0 ? 0 : 360));
        }
        PoseBatch batch{{.max_entities = from.size(), .capacity = 2}};
        batch.push(ms(0), from);
        batch.push(ms(100), to);
        for (int at = 0; at <= 100; at += 2) {
            const Frame frame{batch, ms(at)};
            for (std::size_t slot = 0; slot < from.size(); ++slot) {
                const Quat drawn = frame.poses[slot].rotation;
                ASSERT_LT(degrees_between(drawn, about_z(350 + turn(slot) * at / 100)), 0.01) << turn(slot);
                ASSERT_NEAR(length(drawn), 1, 1e-6) << turn(slot);
            }
        }
    });
}

TEST(PoseBatch, AnUnchangedEntityDoesNotMoveByOneBit) {
    on_every_target([] {
        sim::Random random;
        PoseBatch batch{{.max_entities = 200}};
        batch.push(ms(0), any_poses(random, 200));
        const Frame first{batch, ms(0)};
        for (int at = 50; at <= 200; at += 50) {
            batch.push(ms(at), any_poses(random, 1), {.first = 0, .absent = Absent::unchanged_since(ms(0))});
        }
        for (int at = 0; at < 250; at += 7) {
            const Frame frame{batch, ms(at)};
            ASSERT_TRUE(std::equal(frame.poses.begin() + 1, frame.poses.end(), first.poses.begin() + 1)) << at;
        }
    });
}

TEST(PoseBatch, ByDefaultHoldsTheClocksGreatestDelayAt128Hz) {
    const TickRate rate{128};
    RenderClock clock{{.smoothness = 1s}};
    PoseBatch batch{{.max_entities = 1}};
    const std::vector<Pose> poses(1);
    std::int64_t sent = 0;
    for (std::int64_t tick = 0; tick < 8000; ++tick) {
        const LocalTime now{rate.time_of(tick).time_since_epoch()};
        // The link delivers in bursts that are further apart than the clock will ever wait.
        for (; tick % 56 == 0 && sent <= tick; ++sent)
            if (const auto stamp = clock.observe(now, rate.time_of(sent))) batch.push(*stamp, poses);
        const Frame frame{batch, clock.advance(now)};
        if (tick < 4000) continue;
        ASSERT_NE(frame.sources[0], Source::clamped) << tick;
    }
    EXPECT_GE(clock.stats().target_delay, 400ms);
    EXPECT_LT(clock.stats().target_delay, 55 * rate.interval()) << "the bursts no longer reach the clock's limit";
}

TEST(PoseBatch, JobsOnSeveralThreadsDrawWhatOneCallDraws) {
    LEGATO_NEED_THREADS();
    on_every_target([] {
        sim::Random random;
        PoseBatch batch{{.max_entities = 5003}};
        batch.push(ms(0), any_poses(random, 5003));
        batch.push(ms(50), any_poses(random, 3000));
        batch.push(ms(100), any_poses(random, 4500));
        const Frame whole{batch, ms(20)};

        Frame split{batch, ms(70)};
        const std::size_t cuts[] = {0, 1, 1, 1024, 2999, 3004, 5003};
        std::vector<std::thread> jobs;
        for (std::size_t job = 0; job + 1 < std::size(cuts); ++job) {
            jobs.emplace_back([&, first = cuts[job], count = cuts[job + 1] - cuts[job]] {
                batch.sample(ms(20), std::span{split.poses}.subspan(first, count),
                             {.first = first, .sources = std::span{split.sources}.subspan(first, count)});
            });
        }
        for (std::thread& job : jobs) job.join();
        EXPECT_TRUE(split.poses == whole.poses);
        EXPECT_TRUE(split.sources == whole.sources);
    });
}

TEST(PoseBatch, TakesAtMostAQuarterMoreMemoryThanItsPoses) {
    for (const std::size_t entities : {542U, 545U, 1000U, 1025U, 10'000U}) {
        for (const std::size_t capacity : {2U, 8U, 64U}) {
            MemoryMeter memory;
            const PoseBatch batch{{.max_entities = entities, .capacity = capacity}, &memory};
            const std::size_t poses = capacity * entities * sizeof(Pose);
            EXPECT_GE(memory.taken, poses);
            EXPECT_LE(memory.taken, poses + poses / 4) << entities << " by " << capacity;
        }
    }
}

TEST(PoseBatch, AllocatesNothingOnceMade) {
    sim::Random random;
    PoseBatch batch{{.max_entities = 100, .capacity = 4}};
    std::vector<Pose> poses = any_poses(random, 100);
    std::vector<float> floats(1600);
    EXPECT_EQ(allocations_in([&] {
                  for (std::int64_t tick = 0; tick < 20; ++tick) {
                      const GameTime stamp = ms(50 * (tick ^ 1));
                      batch.push(stamp, std::span{poses}.first(70), {.absent = Absent::unchanged_since(ms(0))});
                      batch.despawn(stamp, 3);
                      batch.sample(stamp, poses);
                      batch.sample_columns(stamp, PoseColumns::in(std::span{floats}.first(700)));
                      batch.sample_matrices(stamp, {100, floats.data(), 64});
                  }
                  batch.reset();
              }),
              0U);
}

#if GTEST_HAS_DEATH_TEST
TEST(PoseBatchDeathTest, NamesAProgrammersMistake) {
    std::vector<Pose> poses(4);
    const std::vector<int> slots(3);
    PoseBatch batch{{.max_entities = 4}};
    EXPECT_DEATH(PoseBatch({.capacity = 1}), "capacity from 2");
    EXPECT_DEATH(batch.sample(ms(0), poses, {.first = 1}), "past the last slot");
    EXPECT_DEATH(batch.push(ms(0), poses, {.slots = slots}), "one for each pose");
}
#endif

} // namespace
} // namespace legato::test
