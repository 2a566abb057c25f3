// Const calls are safe from many threads. `./dev tsan` is the run that proves it.

#include "tests/threads/readers.hpp"

#include <legato/core.hpp>
#include <legato/playback.hpp>
#include <legato/predict.hpp>
#include <legato/remote.hpp>
#include <legato/scroll.hpp>
#include <legato/sync.hpp>

#include <tuple>

namespace legato::test {
namespace {

using namespace std::chrono_literals;

Vec3 place(int milliseconds) { return {static_cast<float>(milliseconds), static_cast<float>(milliseconds % 150), 1}; }

LocalTime local(GameTime time) { return LocalTime{time.time_since_epoch()}; }

void walk(Vec3& position, const Vec3& step) { position = position + step; }

/// Two entities, of which one leaves halfway, and an event at each snapshot.
template <class World>
void fill(World& world) {
    for (int time = 0; time <= 1000; time += 50) {
        world.push(at_ms(time), 1, place(time));
        if (time < 500) world.push(at_ms(time), 2, place(2 * time));
        world.push_event(at_ms(time), static_cast<EventId>(time), time);
    }
    world.despawn(at_ms(500), 2);
}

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
        const LocalTime now = local(at_ms(time));
        ASSERT_TRUE(clock.observe(now, at_ms(time)) && clock.advance(now));
    }
    expect_safe_from_threads([&clock = std::as_const(clock)](GameTime) {
        return std::tuple{clock.stats().delay, clock.stats().jitter, clock.stats().snapshots};
    });
}

TEST(ConstReads, Scene) {
    Scene<int, Vec3, int> scene;
    fill(scene);
    scene.advance(at_ms(225));
    ASSERT_NE(scene.find(2), nullptr);
    expect_safe_from_threads([&scene = std::as_const(scene)](GameTime) {
        Vec3 sum;
        scene.for_each([&](int, const Vec3& state) { sum = sum + state; });
        return std::tuple{sum, scene.find(2)->state, scene.changes().size(), scene.events().size(),
                          scene.stats().entities};
    });
}

TEST(ConstReads, ASceneAndAViewThatBridge) {
    Scene<int, Vec3, int> scene{{.max_entities = 2, .mode = ReadMode::bridge}};
    RemoteView<Vec3> view{{.mode = ReadMode::bridge}};
    for (int time = 0; time <= 800; time += 50) {
        scene.push(at_ms(time), 1, place(time));
        view.push(at_ms(time), place(time));
        scene.advance(at_ms(time + 20));
        view.advance(at_ms(time + 20));
    }
    ASSERT_EQ(scene.sample(1, at_ms(850)).value().source, Source::extrapolated);
    ASSERT_EQ(view.sample(at_ms(850)).value().source, Source::extrapolated);
    expect_safe_from_threads([&scene = std::as_const(scene), &view = std::as_const(view)](GameTime time) {
        return std::tuple{scene.sample(1, time).value_or(Drawn<Vec3>{}).state,
                          scene.find(1)->state,
                          scene.snapshots(1).value().from.time,
                          scene.foresight().horizon,
                          view.sample(time).value().state,
                          view.foresight().horizon};
    });
}

TEST(ConstReads, Recording) {
    Recording<int, Vec3, int> recording;
    fill(recording);
    ASSERT_EQ(recording.stats().entities, 2U);
    expect_safe_from_threads([&recording = std::as_const(recording)](GameTime time) {
        Vec3 sum;
        int passed = 0;
        recording.for_each(time, [&](int, const Vec3& state) { sum = sum + state; });
        recording.for_each_event(at_ms(600), time, [&](const auto& event) { passed += event.event; });
        recording.for_each_change(at_ms(600), time, [&](const auto& change) { passed += change.id; });
        Recording<int, Vec3, int> copy{{.max_entities = 2, .max_events = 32}};
        recording.copy_to(copy);
        return std::tuple{sum, passed, recording.sample(2, time).has_value(), recording.stats().entities,
                          copy.end_time()};
    });
}

TEST(ConstReads, PredictorsAndTicks) {
    FixedStep step;
    TickPair<Vec3> pair;
    Predictor<Vec3, Vec3, walk> player;
    for (const std::int64_t tick : step.advance(110ms)) {
        player.predict(tick, {1, 0, 0});
        pair.push(player.state());
    }
    player.reconcile(player.tick().value() - 2, {0, 0.5F, 0});
    HeldInputPredictor<Vec3, Vec3, walk> held;
    held.hold({1, 0, 0});
    held.advance(at_ms(0));
    held.advance(at_ms(100));
    held.reconcile(at_ms(50), {0, 0.5F, 0});
    ASSERT_TRUE(player.easing());
    expect_safe_from_threads([&step = std::as_const(step), &pair = std::as_const(pair), &player = std::as_const(player),
                              &held = std::as_const(held)](GameTime) {
        return std::tuple{pair.sample(step.alpha()), player.drawn(), player.pending().inputs.size(), held.drawn()};
    });
}

TEST(ConstReads, ClockSyncInputBufferAndTickPacer) {
    ClockSync sync;
    for (int time = 0; time <= 1000; time += 50)
        sync.observe(local(at_ms(time + 40)), {.sent = local(at_ms(time)), .server_time = at_ms(time + 5020)});
    InputBuffer<int> inputs;
    inputs.push(at_ms(0), 3, 1);
    TickPacer pacer;
    pacer.observe(LocalTime{}, inputs.report(at_ms(10)));
    expect_safe_from_threads(
        [&sync = std::as_const(sync), &inputs = std::as_const(inputs), &pacer = std::as_const(pacer)](GameTime time) {
            return std::tuple{sync.server_time(local(time)).value(), sync.local_time(time).value(),
                              inputs.stats().buffered, pacer.stats().target_margin};
        });
}

TEST(ConstReads, LagCompensator) {
    LagCompensator<int, Vec3> past;
    for (int time = 0; time <= 1000; time += 20) past.push(at_ms(time), 1, place(time));
    expect_safe_from_threads([&past = std::as_const(past)](GameTime time) {
        const auto rewind = past.rewind(at_ms(1000), time);
        return std::tuple{rewind.sample(1).value().state, rewind.trust()};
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
