#include "sim/duel.hpp"

#include <gtest/gtest.h>

namespace legato::sim {
namespace {

using namespace std::chrono_literals;

Trace steady_trace(Duration delay) { return {.probes = {{0s, delay}, {40s, delay}}}; }

TEST(DuelScore, OnASteadyLinkTheDepthIsTheLatencyInTicksAndEvenlyShared) {
    const DuelScore score = play_duel(steady_trace(55ms), {.seeds = 1});
    EXPECT_NEAR(score.depth(), 3.3 + 0.5, 0.3); // A packet waits half a frame to be read.
    EXPECT_LT(score.imbalance(), 0.5);
    EXPECT_EQ(score.stalled_pct, 0);
    EXPECT_NEAR(score.ticks_per_s, 60.15, 0.1);
}

TEST(DuelScore, DelaysOfZeroAndFourShareTheDepthToo) {
    for (const bool paced : {true, false}) {
        const DuelScore score = play_duel(steady_trace(55ms), {{0, 4}, paced, 1});
        EXPECT_NEAR(score.depth(), 1.8, 0.3);
        EXPECT_LT(score.imbalance(), 0.5);
    }
}

TEST(DuelScore, AnOutageStallsBothPeers) {
    // Each direction is out for 2 s of the 35 that are scored, and each outage stops both.
    const Trace trace{.probes = {{0s, 10ms}, {10s, std::nullopt}, {12s, 10ms}, {40s, 10ms}}};
    EXPECT_NEAR(play_duel(trace, {.seeds = 1}).stalled_pct, 100 * (4 - 0.4) / 35, 1);
}

} // namespace
} // namespace legato::sim
