#include <legato/core/time.hpp>

#include <gtest/gtest.h>

#include <cmath>

namespace {

using namespace legato;
using namespace std::chrono_literals;

static_assert(!std::is_convertible_v<LocalTime, GameTime> && !std::is_constructible_v<LocalTime, GameTime>);
static_assert(std::is_convertible_v<std::chrono::steady_clock::time_point, LocalTime>);
static_assert(!std::is_constructible_v<TickRate, double>);
static_assert(!std::is_convertible_v<int, GameTime>, "a bare tick number must not pass for a time");

TEST(TickRate, DoesNotDriftInAYear) {
    EXPECT_EQ(TickRate{60}.time_of(60LL * 86400 * 365), GameTime{24h * 365});
    EXPECT_EQ((TickRate{60000, 1001}.time_of(60000LL * 1000)), GameTime{1001000s});
}

TEST(TickRate, TickAtUndoesTimeOf) {
    for (const TickRate rate : {TickRate{60}, TickRate{128}, TickRate{60000, 1001}, TickRate{1, 3}, TickRate{999983}})
        for (const std::int64_t tick : {-1000000007LL, -61LL, -1LL, 0LL, 1LL, 59LL, 1000000007LL}) {
            EXPECT_EQ(rate.tick_at(rate.time_of(tick)), tick);
            EXPECT_EQ(rate.tick_at(rate.time_of(tick) - 1ns), tick - 1);
        }
}

TEST(TickRate, SaturatesAtTheEndsOfTime) {
    EXPECT_EQ(TickRate{60}.time_of(INT64_MAX), GameTime::max());
    EXPECT_EQ(TickRate{60}.time_of(INT64_MIN), GameTime::min());
    EXPECT_EQ(TickRate{1'000'000}.tick_at(GameTime::max()), INT64_MAX / 1000);
}

TEST(TickRateDeathTest, RefusesARateOfZero) {
    EXPECT_DEATH_IF_SUPPORTED(static_cast<void>(TickRate{0}), "TickRate takes");
}

TEST(Unwrap, CrossesTheWrapBothWays) {
    EXPECT_EQ(unwrap(std::uint16_t{1}, 65534), 65537);
    EXPECT_EQ(unwrap(std::uint16_t{65534}, 65537), 65534);
    EXPECT_EQ(unwrap(std::uint16_t{65535}, 0), -1);
    EXPECT_EQ(unwrap(std::uint32_t{3}, 0xFFFFFFFFLL), 0x100000003LL);
}

TEST(Seconds, BadValuesGiveADuration) {
    EXPECT_EQ(from_seconds(0.016667), 16667us);
    EXPECT_EQ(from_seconds(-1.5), -1500ms);
    EXPECT_EQ(from_seconds(std::nan("")), 0ns);
    EXPECT_EQ(from_seconds(1e300), Duration::max());
}

} // namespace
