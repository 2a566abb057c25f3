// Const calls are safe from many threads. `./dev tsan` is the run that proves it.

#include "tests/threads/readers.hpp"

#include <legato/core.hpp>
#include <legato/playback.hpp>
#include <legato/remote/remote_view.hpp>
#include <legato/remote/render_clock.hpp>
#include <legato/scroll.hpp>

#include <tuple>

namespace legato::test {
namespace {

using namespace std::chrono_literals;

Vec3 place(int milliseconds) { return {static_cast<float>(milliseconds), static_cast<float>(milliseconds % 150), 1}; }

#if defined(__has_feature)
#if __has_feature(thread_sanitizer)
TEST(ConstReads, AHiddenWriteIsCaught) {
    const auto race = [] {
        GameTime cache;
        expect_safe_from_threads([&cache](GameTime time) {
            cache = time;
            return time;
        });
        std::abort();
    };
    EXPECT_DEATH(race(), "data race");
}
#endif
#endif

TEST(ConstReads, History) {
    History<Vec3> history;
    for (int time = 0; time <= 1000; time += 50) history.push(at_ms(time), place(time));
    expect_safe_from_threads([&history = std::as_const(history)](GameTime time) {
        const auto sample = history.sample(time).value();
        return std::tuple{sample.state, sample.source, history.newest().time, history.size()};
    });
}

TEST(ConstReads, RemoteView) {
    RemoteView<Vec3> view;
    for (int time = 0; time <= 1000; time += 50) view.push(at_ms(time), place(time), Vec3{1000, 0, 0});
    expect_safe_from_threads([&view = std::as_const(view)](GameTime time) {
        return std::tuple{view.sample(time).value().state, view.sample(time, ReadMode::extrapolate).value().state};
    });
}

TEST(ConstReads, RenderClock) {
    RenderClock clock;
    for (int time = 0; time <= 1000; time += 50) {
        const LocalTime now{at_ms(time).time_since_epoch()};
        ASSERT_TRUE(clock.observe(now, at_ms(time)) && clock.advance(now));
    }
    expect_safe_from_threads([&clock = std::as_const(clock)](GameTime) {
        return std::tuple{clock.stats().delay, clock.stats().jitter, clock.stats().snapshots};
    });
}

TEST(ConstReads, ErrorSmootherAndAdaptiveDecay) {
    ErrorSmoother<Vec3> smoother;
    smoother.correct({0, 0, 0}, {0.5F, 0, 0});
    smoother.advance(10ms);
    ASSERT_TRUE(smoother.easing());
    const AdaptiveDecay decay;
    expect_safe_from_threads([&smoother = std::as_const(smoother), &decay](GameTime time) {
        const Duration elapsed = time.time_since_epoch();
        return std::tuple{smoother.sample({static_cast<float>(to_seconds(elapsed)), 0, 0}), decay.retain(0.5, elapsed),
                          decay.retain_continuous(2, elapsed)};
    });
}

TEST(ConstReads, PlaybackClocksAndCursor) {
    AudioClock song;
    FrameStableClock clock;
    ReplayCursor<int> replay;
    for (int time = 0; time <= 1000; time += 50) replay.push(at_ms(time), time);
    clock.advance(song.advance(LocalTime{}, {at_ms(500)}), replay, [](const PlaybackStep&) {});
    expect_safe_from_threads(
        [&song = std::as_const(song), &clock = std::as_const(clock), &replay = std::as_const(replay)](GameTime) {
            return std::tuple{song.time(),     clock.time(),    clock.rate(),
                              *replay.input(), replay.newest(), replay.crossed().value().after};
        });
}

TEST(ConstReads, ScrollMapScrollerAndField) {
    const std::array<ScrollPoint, 4> points{{{at_ms(0), 1}, {at_ms(200), 3}, {at_ms(400), 0}, {at_ms(600), 0.5}}};
    const std::array<ScrollObject, 2> objects{{{.start = at_ms(300)}, {.start = at_ms(500), .duration = 400ms}}};
    const ScrollMap map = make_scroll_map(points).map;
    for (const auto algorithm :
         {ScrollAlgorithm::constant, ScrollAlgorithm::sequential, ScrollAlgorithm::overlapping}) {
        const ScrollField field{map, objects, {.algorithm = algorithm}};
        expect_safe_from_threads([&](GameTime time) {
            const Scroller& shared = field.scroller();
            const Scroller copy{map, {.time_range = 700ms}};
            return std::tuple{
                map.multiplier_at(time),   shared.position_at(at_ms(700), time), shared.length(time, at_ms(900)),
                shared.time_at(300, time), shared.display_start(time, 40),       copy.position_at(at_ms(700), time),
                field.lifetime(1)};
        });
    }
}

} // namespace
} // namespace legato::test
