#include <legato/remote/render_clock.hpp>

#include <gtest/gtest.h>

namespace legato::test {
namespace {

using namespace std::chrono_literals;

/// Whether a clock on a steady link takes one stamp that is `ahead` of the one that it expects.
bool believes_a_stamp(Duration ahead) {
    RenderClock clock;
    Duration elapsed{};
    for (; elapsed < 5s; elapsed += 50ms) {
        clock.observe(LocalTime{elapsed}, GameTime{elapsed});
        clock.advance(LocalTime{elapsed});
    }
    return clock.observe(LocalTime{elapsed}, GameTime{elapsed + ahead}).has_value();
}

TEST(StampLimits, AStampMayBeHalfASecondAheadAndNoMore) {
    EXPECT_TRUE(believes_a_stamp(490ms));
    EXPECT_FALSE(believes_a_stamp(510ms));
}

TEST(StampLimits, AStampMayBeTwoSecondsBehindTheNewest) {
    EXPECT_TRUE(believes_a_stamp(-2040ms));
    EXPECT_FALSE(believes_a_stamp(-2150ms));
}

} // namespace
} // namespace legato::test
