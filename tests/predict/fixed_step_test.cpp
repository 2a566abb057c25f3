#include <legato/predict/fixed_step.hpp>
#include <legato/predict/tick_pair.hpp>

#include "tests/predict/support.hpp"
#include "tests/support/allocations.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace legato::test {
namespace {

using namespace std::chrono_literals;
using Numbers = std::vector<std::int64_t>;

Numbers numbers(const DueTicks& due) {
    Numbers result;
    for (const std::int64_t tick : due) result.push_back(tick);
    return result;
}

TEST(FixedStep, NumbersItsTicksAndKeepsTheRemainder) {
    FixedStep step{{.rate = TickRate{50}}};
    EXPECT_EQ(numbers(step.advance(15ms)), Numbers{});
    EXPECT_DOUBLE_EQ(step.alpha(), 0.75);
    EXPECT_EQ(numbers(step.advance(50ms)), (Numbers{1, 2, 3}));
    EXPECT_DOUBLE_EQ(step.alpha(), 0.25);
    EXPECT_EQ(numbers(step.advance(-1s)), Numbers{});
    EXPECT_EQ(step.tick(), 3);
    step.reset();
    EXPECT_EQ(numbers(step.advance(20ms)), Numbers{1});
    EXPECT_EQ(step.alpha(), 0);
}

TEST(FixedStep, AMinuteIs3600TicksAtAnyFrameRate) {
    for (const int fps : {24, 60, 144, 2000}) {
        const TickRate frames{fps};
        FixedStep step;
        std::int64_t ticks = 0;
        for (int i = 0; i < 60 * fps; ++i) ticks += step.advance(frames.time_of(i + 1) - frames.time_of(i)).count;
        EXPECT_EQ(ticks, 3600) << fps;
        EXPECT_EQ(step.alpha(), 0) << fps;
    }
}

TEST(FixedStep, DoesNotDriftInAMonth) {
    FixedStep step{{.rate = TickRate{60'000, 1001}, .max_frame = 1h}};
    for (int i = 0; i < 2600; ++i) ASSERT_EQ(step.advance(1001s).count, 60'000);
    EXPECT_EQ(step.alpha(), 0);
}

TEST(FixedStep, DropsAStallAndSaysSo) {
    FixedStep step;
    const DueTicks due = step.advance(10s);
    EXPECT_EQ(due.count, 15);
    EXPECT_EQ(due.dropped, 9750ms);
    EXPECT_EQ(step.advance(frame).count, 1);
    EXPECT_EQ(step.stats().ticks, 16U);
    EXPECT_EQ(step.stats().stalls, 1U);
    EXPECT_EQ(step.stats().dropped, 9750ms);
}

TEST(FixedStep, ATickLongerThanTheCapStillRunsOnTime) {
    FixedStep step{{.rate = TickRate{3}}};
    for (int i = 0; i < 9; ++i) EXPECT_EQ(step.advance(1s).count, 1);
}

TEST(FixedStep, StretchesItsTicks) {
    FixedStep step{{.rate = TickRate{100}}};
    EXPECT_EQ(step.set_speed(1.03), Outcome::replaced);
    for (const double bad : {not_a_number, -1.0, 101.0}) EXPECT_EQ(step.set_speed(bad), Outcome::invalid);
    for (int i = 0; i < 100; ++i) static_cast<void>(step.advance(10ms));
    EXPECT_EQ(step.tick(), 103);
}

TEST(FixedStep, AJumpRenumbersAndRunsNothing) {
    FixedStep step{{.rate = TickRate{50}}};
    static_cast<void>(step.advance(30ms));
    step.jump(100);
    EXPECT_DOUBLE_EQ(step.alpha(), 0.5);
    EXPECT_EQ(numbers(step.advance(10ms)), Numbers{102});
    step.jump_to(INT64_MAX - 1);
    EXPECT_EQ(numbers(step.advance(40ms)), (Numbers{INT64_MAX, INT64_MIN}));
}

TEST(FixedStep, TellsTheTimeOnTheTimelineOfItsTicks) {
    FixedStep step{{.rate = TickRate{50}}};
    static_cast<void>(step.advance(35ms));
    EXPECT_EQ(step.time(), GameTime{35ms});
    step.jump(100);
    EXPECT_EQ(step.time(), GameTime{2035ms});
}

TEST(FixedStep, ItsTimeStaysWithinItsTickAfterAJump) {
    FixedStep step;
    static_cast<void>(step.advance(step.rate().time_of(1).time_since_epoch() - 1ns));
    for (std::int64_t tick = -3; tick <= 3; ++tick) {
        step.jump_to(tick);
        EXPECT_EQ(step.rate().tick_at(step.time()), tick);
    }
}

TEST(FixedStep, SurvivesArbitraryCalls) {
    for (const TickRate rate : {TickRate{60}, TickRate{1'000'000}, TickRate{1, 1'000'000}}) {
        Arbitrary any{1};
        FixedStep step{{.rate = rate}};
        const std::int64_t most = std::max<std::int64_t>(rate.tick_at(GameTime{25s}), 100) + 1;
        for (int i = 0; i < 20'000; ++i) {
            if (any.below(9) == 0) step.set_speed(any.number() * 10);
            if (any.below(9) == 0) step.jump(any.integer(50));
            const std::int64_t count = step.advance(any.below(4) == 0 ? Duration::max() : any.duration()).count;
            ASSERT_TRUE(count >= 0 && count <= most) << count;
            ASSERT_TRUE(step.alpha() >= 0 && step.alpha() <= 1) << step.alpha();
            ASSERT_LE(step.time(), step.rate().time_of(std::min(step.tick(), INT64_MAX - 1) + 1));
        }
    }
}

TEST(FixedStepDeathTest, RefusesACapOfZero) { EXPECT_DEATH_IF_SUPPORTED(FixedStep{{.max_frame = 0s}}, "max_frame"); }

/// The frames of a minute in which the ticks of the last `period` frames are not `ticks`. The timer is off by 0.3 ms.
int uneven_frames(double hertz, std::size_t period, std::int64_t ticks, Duration tolerance) {
    FixedStep step{{.jitter_tolerance = tolerance}};
    Arbitrary any{1};
    Numbers run{0};
    Duration last{};
    GameTime shown{};
    int uneven = 0;
    for (int i = 1; i <= 60 * hertz; ++i) {
        const Duration now = from_seconds(i / hertz) + std::chrono::microseconds{any.below(601) - 300};
        run.push_back(step.advance(now - last).last());
        last = now;
        if (run.size() > period) uneven += run.back() - run[run.size() - 1 - period] != ticks ? 1 : 0;

        EXPECT_GE(step.time(), shown);
        shown = step.time();
        EXPECT_EQ(step.rate().tick_at(step.time()), step.tick());
        EXPECT_LE(std::chrono::abs(step.time() - GameTime{now}), tolerance + 1ns);
        EXPECT_NEAR(static_cast<double>(step.tick()) + step.alpha(), to_seconds(now) * 60,
                    to_seconds(tolerance) * 60 + 1e-6);
    }
    return uneven;
}

TEST(FixedStep, AJitterToleranceKeepsTicksEvenWhereFramesEndOnTheirBoundaries) {
    EXPECT_GT(uneven_frames(60, 1, 1, 0ms), 1000);
    EXPECT_EQ(uneven_frames(60, 1, 1, 2ms), 0);
    EXPECT_EQ(uneven_frames(30, 1, 2, 2ms), 0);
    EXPECT_EQ(uneven_frames(120, 2, 1, 2ms), 0);
    EXPECT_EQ(uneven_frames(240, 4, 1, 2ms), 0);
    // These drift by a tick every 17 s.
    EXPECT_LE(uneven_frames(59.94, 1, 1, 2ms), 4);
    EXPECT_LE(uneven_frames(60.06, 1, 1, 2ms), 4);
    EXPECT_LE(uneven_frames(119.88, 2, 1, 2ms), 8);
}

TEST(FixedStep, AJitterToleranceCountsForAQuarterOfATickAtMost) {
    FixedStep step{{.jitter_tolerance = 1h}};
    EXPECT_EQ(step.advance(12ms).count, 0);
    EXPECT_EQ(step.advance(1ms).count, 1);
    EXPECT_DEATH_IF_SUPPORTED(FixedStep{{.jitter_tolerance = -1ns}}, "must not be negative");
}

TEST(TickPair, DrawsSteadyMotionFromUnevenFramesWithoutAllocating) {
    FixedStep step;
    TickPair<double> pair{0};
    Arbitrary any{2};
    Duration time{};
    double worst = 0;
    const auto frames = [&] {
        for (int i = 0; i < 500; ++i) {
            const Duration elapsed{any.below(50'000'000)};
            time += elapsed;
            for (const std::int64_t tick : step.advance(elapsed)) pair.push(static_cast<double>(tick));
            worst = std::max(worst, std::abs(pair.sample(step.alpha()) - std::max(to_seconds(time) * 60 - 1, 0.0)));
        }
    };
    EXPECT_EQ(allocations_in(frames), 0U);
    EXPECT_LT(worst, 1e-6);
}

TEST(TickPair, IsRedoneByARollback) {
    TickPair<double> pair{9};
    pair.push(10);
    pair.reset(6);
    for (int i = 0; i < 2; ++i) pair.push(pair.current() + 1);
    EXPECT_EQ(pair.sample(0.5), 7.5);
    EXPECT_EQ(pair.sample(7), 8);
    EXPECT_EQ(pair.sample(-1), 7);
    EXPECT_EQ(pair.sample(not_a_number), 7);
}

} // namespace
} // namespace legato::test
