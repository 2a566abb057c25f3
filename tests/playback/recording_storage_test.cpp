// How a recording grows, fills up, and is saved and loaded.

#include "tests/support/memory_meter.hpp"

#include <legato/playback.hpp>

#include <gtest/gtest.h>

namespace legato::test {
namespace {

using namespace std::chrono_literals;

constexpr GameTime tick_time(std::int64_t tick) { return GameTime{50ms * tick}; }

/// A number that counts how often it is copied, which stands in for time.
struct Counted {
    static inline std::size_t copies = 0;
    float x = 0;

    Counted() = default;
    explicit Counted(float value) : x{value} {}
    Counted(const Counted& other) : x{other.x} { ++copies; }
    Counted& operator=(const Counted& other) { // NOLINT(cert-oop54-cpp): it is safe on itself.
        x = other.x;
        ++copies;
        return *this;
    }
    ~Counted() = default;
};
constexpr auto legato_rules(const Counted*) { return fields(linear(&Counted::x)); }
using CountedRecording = Recording<int, Counted, Counted>;

TEST(RecordingGrowth, NoSnapshotCopiesOrAllocatesMuch) {
    MemoryMeter meter;
    CountedRecording recording{{.max_entities = 64, .max_events = 1}, &meter};
    std::size_t most_bytes = 0, most_copies = 0;
    for (int tick = 0; tick < 2100; ++tick) {
        meter.taken = Counted::copies = 0;
        for (int id = 0; id < 64; ++id) recording.push(tick_time(tick), id, {});
        if (tick > 1000) most_bytes = std::max(most_bytes, meter.taken);
        if (tick > 0) most_copies = std::max(most_copies, Counted::copies);
    }
    EXPECT_LE(most_copies, 64U);
    EXPECT_LT(most_bytes, meter.held / 50);
    detail::validate(recording);
}

TEST(RecordingGrowth, LoadingNewestFirstIsLinear) {
    constexpr int ticks = 5000;
    CountedRecording recording{{.max_entities = 1, .max_events = ticks}};
    Counted::copies = 0;
    for (int tick = ticks - 1; tick >= 0; --tick) {
        recording.push(tick_time(tick), 1, Counted{static_cast<float>(tick)});
        if (tick % 10 == 9) recording.despawn(tick_time(tick), 1);
        recording.push_event(tick_time(tick), static_cast<EventId>(tick), {});
    }
    EXPECT_LT(Counted::copies, 20U * ticks);
    detail::validate(recording);
    EXPECT_EQ(recording.sample(1, tick_time(1234) + 25ms)->state.x, 1234.5F);
    EXPECT_EQ(recording.sample(1, tick_time(1234))->spawned, tick_time(1230));
    EXPECT_FALSE(recording.sample(1, tick_time(1239)));
}

struct Jogger {
    float x = 0, speed = 0;
    int parent = 0;
};
constexpr auto legato_rules(const Jogger*) {
    return hermite(
        fields(linear(&Jogger::x).moving(&Jogger::speed), relative_to(&Jogger::parent, &Jogger::x).unless(0)));
}
using Joggers = Recording<int, Jogger, int>;
constexpr RecordingOptions roomy{.max_entities = 16, .max_events = 16};

TEST(RecordingFull, TheWholeWorldStopsAtOneInstant) {
    Joggers recording{{.max_entities = 16, .max_snapshots = 1005, .max_events = 16}};
    for (int tick = 0; tick < 200; ++tick)
        for (int id = 1; id <= 10; ++id)
            ASSERT_EQ(recording.push(tick_time(tick), id, {}), tick < 100 ? Outcome::added : Outcome::full);
    EXPECT_EQ(recording.despawn(tick_time(150), 1), Outcome::full);
    EXPECT_EQ(recording.push_event(tick_time(150), 1, 0), Outcome::full);
    EXPECT_EQ(recording.end_snapshot(tick_time(200), Absent::gone()), Outcome::full);
    EXPECT_EQ(recording.end_time(), tick_time(99));
}

TEST(RecordingFull, ASnapshotThatIsLargerThanExpectedIsTakenBackWhole) {
    for (const bool windowed : {false, true}) {
        RecordingOptions options{.max_entities = 16, .max_snapshots = 45, .max_events = 16};
        if (windowed) options.keep = 1s;
        Joggers recording{options};
        for (int tick = 0; tick < 20; ++tick)
            for (int id = 1; id <= 2; ++id) recording.push(tick_time(tick), id, {static_cast<float>(tick)});
        recording.push_event(tick_time(20), 1, 0);
        for (int id = 1; id <= 10; ++id)
            EXPECT_EQ(recording.push(tick_time(20), id, {20}), id <= 5 ? Outcome::added : Outcome::full);
        detail::validate(recording);
        EXPECT_EQ(recording.end_time(), tick_time(19));
        EXPECT_EQ(recording.sample(1, tick_time(20))->state.x, 19);
        EXPECT_FALSE(recording.sample(3, tick_time(20)));
        EXPECT_EQ(recording.stats().full, 11U);
        EXPECT_EQ(recording.push(tick_time(21), 1, {21}), windowed ? Outcome::added : Outcome::full);
    }
}

TEST(RecordingFull, AWindowThatIsTooLongSkipsWholeSnapshotsAndGoesOn) {
    Joggers recording{{.keep = 1s, .max_entities = 16, .max_snapshots = 155, .max_events = 16}};
    for (int tick = 0; tick < 200; ++tick) {
        int taken = 0;
        for (int id = 1; id <= 10; ++id) taken += accepted(recording.push(tick_time(tick), id, {})) ? 1 : 0;
        ASSERT_TRUE(taken == 0 || taken == 10) << tick;
        detail::validate(recording);
    }
    EXPECT_GT(recording.end_time(), tick_time(190));
}

TEST(RecordingWindow, GoesBackFromFalseStamps) {
    for (const Duration lead : {Duration{20min}, Duration{8760h}}) {
        Joggers recording{{.keep = 1s, .max_entities = 16, .max_events = 16}};
        recording.push(GameTime{lead}, 2, {}); // The very first stamp, which nothing can contradict.
        for (int tick = 0; tick < 40; ++tick) recording.push(tick_time(tick), 1, {static_cast<float>(tick)});
        EXPECT_EQ(recording.start_time(), tick_time(19));
        EXPECT_EQ(recording.sample(1, tick_time(30))->state.x, 30);
    }
}

TEST(RecordingCopy, PlaysTheSameWithRestsAndWithEntitiesSentBeforeTheWindow) {
    constexpr RecordingOptions cam{.keep = 2s, .max_entities = 16, .max_events = 16, .max_extrapolation = 100ms};
    Joggers live{cam};
    live.push(tick_time(0), 2, {5, 1}); // It is never sent again.
    live.push_event(tick_time(0), 1, 0);
    for (int tick = 0; tick <= 600; ++tick) { // Entity 1 runs against a wall in every other snapshot.
        live.push(tick_time(tick), 1, {static_cast<float>(tick), 10}, {.at_rest = tick % 2 == 0});
        if (tick == 590) live.push(tick_time(tick), 3, {7, 10});
        if (tick > 590) live.end_snapshot(tick_time(tick), Absent::unchanged_since(tick_time(tick - 1)));
    }
    live.end_snapshot(tick_time(601), Absent::not_sent());
    ASSERT_EQ(live.sample(3, tick_time(595) + 10ms)->state.x, 7);

    RecordingOptions unbounded = cam;
    unbounded.keep.reset();
    for (const RecordingOptions& options : {cam, unbounded}) {
        Joggers copy{options};
        live.copy_to(copy);
        EXPECT_EQ(std::pair(copy.start_time(), copy.end_time()), std::pair(live.start_time(), live.end_time()));
        EXPECT_EQ(copy.stats().stale, 0U);
        for (GameTime time = live.start_time(); time < live.end_time() + 200ms; time += 7ms)
            live.for_each(time, [&](int id, const Jogger& jogger) {
                EXPECT_EQ(copy.sample(id, time).value().state.x, jogger.x) << id;
            });
    }
}

TEST(RecordingOrphans, CarryTheirRidersWhereTheyLastWere) {
    for (const bool placed : {false, true}) {
        RecordingOptions options = roomy;
        options.place_orphans = placed;
        Joggers recording{options};
        recording.push(tick_time(0), 1, {100});
        recording.despawn(tick_time(3), 1);
        for (int tick = 0; tick < 100; ++tick) {
            recording.push(tick_time(tick), 2, {tick < 4 ? 2.0F : 3.0F, 0, 1});
            recording.push(tick_time(tick), 3, {0.5F, 0, 2});
            recording.push(tick_time(tick), 4, tick < 40 ? Jogger{40} : Jogger{1, 0, 9}); // It boards an unknown id.
        }
        const auto at_the_end = [&](int id) {
            const Drawn<Jogger> drawn = recording.sample(id, tick_time(90)).value();
            return std::pair{drawn.state.x, drawn.orphaned};
        };
        EXPECT_EQ(at_the_end(2), std::pair(placed ? 102.0F : 3.0F, true));
        EXPECT_EQ(at_the_end(3), std::pair(102.5F, false));
        EXPECT_EQ(at_the_end(4), std::pair(placed ? 40.0F : 1.0F, true));
    }
}

TEST(RecordingValue, ACopyIsIndependent) {
    Joggers live{roomy};
    const std::array ids{1, 2};
    live.push_all(tick_time(0), ids, std::identity{}, [](int id) { return Jogger{static_cast<float>(id)}; });
    const Joggers copy = live;
    live.reset();
    EXPECT_EQ(copy.sample(2, tick_time(0))->state.x, 2);
    detail::validate(copy);
}

TEST(MovedFrom, AReplayCursorIsEmptyAndWorksAgain) {
    ReplayCursor<int> cursor;
    cursor.push(tick_time(0), 1);
    ASSERT_TRUE(cursor.advance(tick_time(0)));
    const ReplayCursor<int> kept = std::move(cursor);
    EXPECT_EQ(*kept.input(), 1);
    // NOLINTBEGIN(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
    EXPECT_EQ(cursor.input(), nullptr);
    EXPECT_FALSE(cursor.crossed());
    EXPECT_EQ(cursor.push(tick_time(-1), 2), Outcome::added);
    // NOLINTEND(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
}

} // namespace
} // namespace legato::test
