// The screen figures, and what bridging gains by them on synthetic motions and networks.

#include "sim/engines.hpp"
#include "sim/motions.hpp"
#include "sim/networks.hpp"
#include "sim/viewer.hpp"

#include <gtest/gtest.h>

namespace legato::sim {
namespace {

using namespace std::chrono_literals;

constexpr TickRate screen_rate{20};

TEST(ScreenScore, MeasuresLagGlitchesAndStray) {
    const Route line{{{GameTime{}, {}}, {GameTime{1s}, {10, 0, 0}}}};
    const Schedule schedule{Trace{.probes = {{0s, 0ms}, {15s, 0ms}}}, screen_rate, {.step = 10ms}};
    std::vector<std::optional<Shown>> shown;
    shown.reserve(schedule.frames.size());
    for (const Frame& frame : schedule.frames) shown.emplace_back(Shown{frame.time - 40ms, line.at(frame.time - 40ms)});
    ScreenScore score = judge_screen(shown, schedule, screen_rate, line);
    EXPECT_NEAR(score.lag_ms, 40, 1e-6);
    EXPECT_NEAR(score.delay_ms, 40, 1e-6);
    EXPECT_NEAR(score.glitch_pct + score.wobble_pct + score.stray_ms, 0, 1e-6);

    shown[1000]->position[1] = 1; // Out, and back in the next frame.
    std::vector<bool> glitches;
    score = judge_screen(shown, schedule, screen_rate, line, &glitches);
    EXPECT_NEAR(score.glitch_pct, 100.0 * 2 / 1001, 1e-9);
    EXPECT_NEAR(score.stray_ms, 100.0 / 1001, 1e-6);
    EXPECT_TRUE(!glitches[999] && glitches[1000] && glitches[1001] && !glitches[1002]);
}

/// Over the built-in `wired`, `wifi` and `mobile` networks.
template <class Make>
ScreenScore pooled_score(const Route& route, Make make) {
    static const std::vector<Trace> networks = builtin_networks(1, 40s);
    std::vector<ScreenScore> scores;
    for (const std::size_t network : {0U, 1U, 3U}) {
        const Schedule schedule{networks[network], screen_rate, {}};
        scores.push_back(judge_screen(watch(schedule, route, make()), schedule, screen_rate, route));
    }
    return pool(scores);
}

TEST(BridgeScreen, DrawsSoonerThanHoldingAndThanEngines) {
    for (const Route& route : {synthetic_car(), synthetic_fighter(), synthetic_ball()}) {
        const ScreenScore bridging = pooled_score(route, [] { return SceneViewer{}; });
        const ScreenScore holding = pooled_score(route, [] { return SceneViewer{{.mode = ReadMode::hold}}; });
        const ScreenScore teeworlds = pooled_score(route, [] { return LineViewer{TeeworldsClock{screen_rate}}; });
        EXPECT_LT(bridging.lag_ms, holding.lag_ms);
        EXPECT_LT(bridging.lag_ms, teeworlds.lag_ms);
        EXPECT_LT(bridging.glitch_pct, 1);
    }
}

TEST(BridgeScreen, ADeclaredVelocityDoesBetter) {
    for (const Route& route : {synthetic_fighter(), synthetic_ball()}) {
        const ScreenScore plain = pooled_score(route, [] { return SceneViewer{}; });
        const ScreenScore declared = pooled_score(route, [&] { return SceneViewer{{.velocities = &route}}; });
        EXPECT_LT(declared.lag_ms, plain.lag_ms);
        EXPECT_LT(declared.glitch_pct, plain.glitch_pct + 0.1);
    }
}

} // namespace
} // namespace legato::sim
