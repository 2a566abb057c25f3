#include <legato/sync/input_buffer.hpp>

#include "tests/support/allocations.hpp"
#include "tests/sync/support.hpp"

#include <gtest/gtest.h>

#include <numeric>

namespace legato::test {
namespace {

/// Each input is the number of its tick.
class InputBufferTest : public testing::Test {
protected:
    Outcome send(Duration now, int first, int last) {
        std::vector<int> inputs(static_cast<std::size_t>(last - first + 1));
        std::iota(inputs.begin(), inputs.end(), first);
        return buffer.push(GameTime{now}, first, inputs);
    }
    std::pair<int, InputSource> take(int tick) {
        const TickInput<int> taken = buffer.take(tick);
        return {taken.input, taken.source};
    }
    static std::pair<int, InputSource> fresh(int input) { return {input, InputSource::fresh}; }
    static std::pair<int, InputSource> repeated(int input) { return {input, InputSource::repeated}; }
    static constexpr std::pair<int, InputSource> idle{0, InputSource::idle};

    InputBuffer<int> buffer{{.rate = rate, .capacity = 8, .max_repeat = 100ms}};
};

TEST_F(InputBufferTest, GivesOneInputPerTickFromRepeatedAndReorderedPackets) {
    EXPECT_EQ(send(0ms, 3, 4), Outcome::added);
    EXPECT_EQ(send(0ms, 1, 2), Outcome::inserted);
    EXPECT_EQ(send(0ms, 1, 4), Outcome::replaced);
    EXPECT_EQ(buffer.push(GameTime{}, 5, 5), Outcome::added);
    EXPECT_EQ(buffer.stats().buffered, 5U);
    for (int tick = 1; tick <= 5; ++tick) EXPECT_EQ(take(tick), fresh(tick));
    EXPECT_EQ(buffer.stats().buffered, 0U);
}

TEST_F(InputBufferTest, RepeatsForAWhileAndThenIdles) {
    EXPECT_EQ(take(0), idle);
    send(0ms, 1, 1);
    EXPECT_EQ(take(1), fresh(1));
    for (int tick = 2; tick <= 6; ++tick) EXPECT_EQ(take(tick), repeated(1));
    EXPECT_EQ(take(7), idle);
    EXPECT_EQ(buffer.stats().fresh, 1U);
    EXPECT_EQ(buffer.stats().repeated, 5U);
    EXPECT_EQ(buffer.stats().idle, 2U);
}

TEST_F(InputBufferTest, ALateInputBecomesTheOneToRepeat) {
    send(0ms, 1, 1);
    for (int tick = 1; tick <= 3; ++tick) take(tick);
    EXPECT_EQ(send(70ms, 2, 3), Outcome::stale);
    EXPECT_EQ(send(71ms, 2, 2), Outcome::stale);
    send(72ms, 5, 5);
    EXPECT_EQ(take(4), repeated(3));
    EXPECT_EQ(take(5), fresh(5));
}

TEST_F(InputBufferTest, ATickIsFreshOnlyOnce) {
    send(0ms, 1, 2);
    EXPECT_EQ(take(1), fresh(1));
    EXPECT_EQ(buffer.push(GameTime{20ms}, 1, 99), Outcome::stale);
    EXPECT_EQ(take(1), repeated(1));
    EXPECT_EQ(take(2), fresh(2));
}

TEST_F(InputBufferTest, DropsTheInputsOfSkippedTicks) {
    send(0ms, 1, 6);
    EXPECT_EQ(take(1), fresh(1));
    EXPECT_EQ(take(5), fresh(5));
    EXPECT_EQ(buffer.stats().buffered, 1U);
}

TEST_F(InputBufferTest, AFastClientGainsNoSpeedAndCannotOverfillIt) {
    for (int tick = 1; tick <= 100; ++tick) {
        send(tick * 20ms, 1, 3 * tick);
        ASSERT_LE(buffer.stats().buffered, 8U);
        ASSERT_EQ(take(tick), fresh(tick));
    }
    EXPECT_EQ(send(2s, 1, 100'000), Outcome::premature);
    EXPECT_EQ(buffer.stats().premature, 98U);
}

TEST_F(InputBufferTest, TakesNegativeTicksAndRefusesAnEmptyPacket) {
    send(-100ms, -3, 1);
    for (int tick = -3; tick <= 1; ++tick) EXPECT_EQ(take(tick), fresh(tick));
    EXPECT_EQ(buffer.push(GameTime{}, 2, std::span<const int>{}), Outcome::invalid);
}

TEST_F(InputBufferTest, ReportsTheFirstArrivalOfTheLeastEarlyInput) {
    EXPECT_EQ(buffer.report(GameTime{5ms}), (InputReport{1, 15ms, false}));
    send(10ms, 2, 2);
    send(55ms, 2, 4);
    send(58ms, 2, 5);
    EXPECT_EQ(buffer.report(GameTime{60ms}), (InputReport{3, 5ms, true}));
    send(61ms, 2, 5);
    EXPECT_EQ(buffer.report(GameTime{62ms}), (InputReport{5, 42ms, true}));
}

TEST_F(InputBufferTest, ReportsAStallWhileItLasts) {
    send(10ms, 2, 2);
    EXPECT_EQ(buffer.report(GameTime{100ms}), (InputReport{3, -40ms, false}));
    send(130ms, 2, 7);
    EXPECT_EQ(buffer.report(GameTime{131ms}), (InputReport{3, -70ms, true}));
}

TEST_F(InputBufferTest, ForgetsAWildTick) {
    EXPECT_EQ(buffer.push(GameTime{}, 1'000'000'000, 7), Outcome::premature);
    for (int tick = 1; tick <= 5; ++tick) {
        send(tick * 20ms - 10ms, tick, tick);
        EXPECT_EQ(take(tick), fresh(tick));
    }
    EXPECT_EQ(buffer.report(GameTime{100ms}).early, 10ms);
}

TEST_F(InputBufferTest, AfterResetANewMatchStartsFromTickZero) {
    send(7200ms, 360, 362);
    take(360);
    buffer.reset();
    EXPECT_EQ(buffer.stats().buffered, 0U);
    EXPECT_EQ(take(0), idle);
    EXPECT_EQ(send(0ms, 1, 1), Outcome::added);
    EXPECT_EQ(take(1), fresh(1));
}

TEST_F(InputBufferTest, NothingAllocates) {
    EXPECT_EQ(allocations_in([&] {
                  for (int tick = 0; tick < 100; ++tick) {
                      buffer.push(rate.time_of(tick), tick, std::array{1, 2, 3});
                      take(tick);
                      std::ignore = buffer.report(rate.time_of(tick));
                  }
                  buffer.reset();
              }),
              0U);
}

TEST(InputBuffer, SurvivesAnyCalls) {
    for (std::size_t seed = 1; seed <= 100; ++seed) {
        sim::Random random{seed};
        InputBuffer<std::uint64_t> buffer{{.capacity = seed % 9 + 1}};
        std::int64_t tick = 0;
        GameTime now{};
        for (int call = 0; call < 500; ++call) {
            now = wander(random, now, 30ms);
            const std::int64_t first = wander(random, tick, 6);
            std::array<std::uint64_t, 12> inputs{};
            std::iota(inputs.begin(), inputs.end(), static_cast<std::uint64_t>(first));
            buffer.push(now, first, std::span{inputs}.first(static_cast<std::size_t>(random.next() % 13)));
            ASSERT_LE(buffer.stats().buffered, seed % 9 + 1);

            tick = wander(random, tick, 2);
            const auto [input, source] = buffer.take(tick);
            ASSERT_TRUE(source != InputSource::fresh || input == static_cast<std::uint64_t>(tick));
            std::ignore = buffer.report(now);
            if (random.chance(0.02)) buffer.reset();
        }
    }
}

TEST(MovedFrom, AnInputBufferIsEmptyAndWorksAgain) {
    InputBuffer<int> buffer;
    buffer.push(GameTime{}, 0, 5);
    InputBuffer<int> kept = std::move(buffer);
    EXPECT_EQ(kept.take(0).input, 5);
    // NOLINTBEGIN(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
    EXPECT_EQ(buffer.take(0).source, InputSource::idle);
    EXPECT_EQ(buffer.push(GameTime{}, 1, 6), Outcome::added);
    EXPECT_EQ(buffer.take(1).input, 6);
    EXPECT_EQ(buffer.stats().buffered, 0U);
    // NOLINTEND(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
}

} // namespace
} // namespace legato::test
