#include <legato/rollback/spectator.hpp>

#include "tests/support/allocations.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <random>
#include <vector>

namespace legato::test {
namespace {

/// Runs of ticks arrive late, early, repeated, cut short or not at all, between frames of any length.
void watch_a_match(std::uint64_t seed) {
    constexpr std::int64_t ticks = 400;
    std::mt19937_64 random{seed};
    const auto below = [&](std::uint64_t limit) { return static_cast<std::int64_t>(random() % limit); };
    const std::int64_t players = 1 + below(4), start = below(2) == 0 ? -100 : 1'000'000'000'000;
    const auto index = [&](std::int64_t tick) { return static_cast<std::size_t>((tick - start) * players); };
    std::vector<std::size_t> inputs(index(start + ticks));
    std::iota(inputs.begin(), inputs.end(), std::size_t{0});
    const std::vector<InputStatus> status(inputs.size(), InputStatus::known);

    Spectator<std::size_t> spectator{{.players = static_cast<std::size_t>(players),
                                      .first_tick = start,
                                      .buffer = below(5),
                                      .capacity = static_cast<std::size_t>(16 + below(50))}};
    std::int64_t next = start;
    LocalTime now{};
    // The last few ticks may wait for ever for the buffer to fill.
    for (int frame = 0; frame < 10'000 && next < start + ticks - 5; ++frame) {
        const std::int64_t first = std::clamp(spectator.wanted() + 5 - below(20), start, start + ticks);
        const std::size_t length = index(std::min(first + below(30), start + ticks)) - index(first);
        const ConfirmedInputs<std::size_t> run{below(20) == 0 ? static_cast<std::int64_t>(random()) : first,
                                               std::span{inputs}.subspan(index(first), length),
                                               std::span{status}.first(length)};
        now += std::chrono::milliseconds{below(50) == 0 ? below(3000) : below(40)};
        RollbackPlan<std::size_t> plan;
        ASSERT_EQ(allocations_in([&] {
                      if (frame % 100 < 70) spectator.push(run);
                      plan = spectator.advance(now);
                  }),
                  0U);
        for (const auto& step : plan.steps) {
            ASSERT_TRUE(step.run && !step.load && !step.save && !step.replay);
            ASSERT_EQ(step.tick, next++);
            ASSERT_TRUE(std::ranges::equal(step.inputs, std::span{inputs}.subspan(index(step.tick), index(start + 1))));
        }
    }
    EXPECT_GE(next, start + ticks - 5);
}

TEST(SpectatorProperty, RunsEachTickOnceAndInOrderWhateverArrivesAndAllocatesNothing) {
    for (std::uint64_t seed = 1; seed <= 40 && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        watch_a_match(seed);
    }
}

} // namespace
} // namespace legato::test
