#include "tests/support/allocations.hpp"

#include <legato/rollback/tick_events.hpp>

#include <gtest/gtest.h>

#include <string>

namespace legato {
namespace {

struct TickEventsTest : testing::Test {
    TickEvents<char> sounds;

    void push(std::int64_t tick, char sound, EventTiming timing = EventTiming::at_once) {
        sounds.push(tick, static_cast<std::uint64_t>(sound), sound, timing);
    }
    /// What is due, as "a" for played, "a!" for late and "-a" for undone.
    std::string due() const {
        std::string text;
        for (const auto& due : sounds.events())
            text += (due.undone ? "-" : "") + std::string{due.event} + (due.late && !due.undone ? "!" : "");
        return text;
    }
    std::string frame(std::int64_t first, std::int64_t last, std::int64_t confirmed) {
        sounds.advance({first, last - first + 1}, confirmed);
        return due();
    }
};

TEST_F(TickEventsTest, AReplayKeepsOneSoundLosesOneAndGainsOne) {
    push(20, 'a');
    push(21, 'b');
    EXPECT_EQ(frame(20, 24, 19), "ab");
    push(20, 'a');
    push(22, 'c');
    EXPECT_EQ(frame(20, 24, 20), "-bc!");
    EXPECT_EQ(sounds.events()[1].age, 2);
    EXPECT_EQ(frame(25, 30, 30), "");
    EXPECT_EQ(sounds.stats().played, 3U);
    EXPECT_EQ(sounds.stats().late, 1U);
    EXPECT_EQ(sounds.stats().undone, 1U);
}

TEST_F(TickEventsTest, AnEventThatMovesATickOrTwoIsTheSameOne) {
    push(10, 'a');
    push(10, 'b');
    push(10, 'c');
    EXPECT_EQ(frame(5, 14, 0), "abc");
    push(8, 'a');
    push(12, 'b');
    push(13, 'c');
    EXPECT_EQ(frame(5, 15, 0), "-cc!");
}

TEST_F(TickEventsTest, AnEventMayMoveIntoATickThatHasNotRunYet) {
    push(10, 'a');
    push(10, 'b');
    EXPECT_EQ(frame(10, 10, 5), "ab");
    EXPECT_EQ(frame(8, 11, 11), "");
    push(12, 'a');
    EXPECT_EQ(frame(12, 12, 11), "-b");
}

TEST_F(TickEventsTest, OneKeyInSuccessiveTicksIsSeveralEvents) {
    for (std::int64_t tick = 1; tick <= 3; ++tick) {
        push(tick, 'a');
        EXPECT_EQ(frame(tick, tick, 0), "a");
    }
    for (std::int64_t tick = 2; tick <= 5; ++tick) push(tick, 'a');
    EXPECT_EQ(frame(2, 5, 2), "aa");
}

TEST_F(TickEventsTest, SomeWaitForConfirmationAndAreNeverUndone) {
    sounds.push(10, 1, 'x', EventTiming::when_confirmed);
    push(11, 'b', EventTiming::when_confirmed);
    EXPECT_EQ(frame(10, 14, 9), "");
    sounds.push(10, 1, 'y', EventTiming::when_confirmed);
    EXPECT_EQ(frame(10, 15, 9), "");
    EXPECT_EQ(frame(16, 15, 12), "y");
    EXPECT_EQ(frame(16, 20, 20), "");
}

TEST_F(TickEventsTest, ConfirmedTicksMayBeReplayed) {
    push(10, 'a');
    EXPECT_EQ(frame(10, 12, 11), "a");
    EXPECT_EQ(sounds.push(10, 'a', 'a'), Outcome::stale);
    EXPECT_EQ(frame(5, 20, 15), "");
}

TEST_F(TickEventsTest, AnEventMayCrossAServersSnapshotEitherWay) {
    push(20, 'a');
    push(21, 'b');
    EXPECT_EQ(frame(15, 26, 14), "ab");
    push(19, 'c'); // These two are in the snapshot of tick 20.
    push(20, 'b');
    push(21, 'a');
    EXPECT_EQ(frame(21, 27, 20), "c!");
}

TEST_F(TickEventsTest, AServersEventsReplaceThosePredictedInItsTicks) {
    push(18, 'a');
    push(19, 'b');
    push(19, 'k', EventTiming::when_confirmed);
    push(20, 'm');
    push(24, 'z');
    EXPECT_EQ(frame(15, 26, 14), "abmz");
    for (const std::int64_t snapshot : {20, 17, 20}) { // Reordered and repeated, and each tells of twelve ticks.
        sounds.begin_snapshot({snapshot - 11, 12});
        push(16, 'c');
        if (snapshot >= 18) push(18, 'a');
    }
    push(21, 'm');
    push(24, 'z');
    EXPECT_EQ(frame(21, 27, 20), "-bc!");
    sounds.begin_snapshot({12, 12});
    for (const auto& [tick, sound] : {std::pair{16, 'c'}, {18, 'a'}, {21, 'm'}}) push(tick, sound);
    EXPECT_EQ(frame(28, 28, 23), "");
}

TEST_F(TickEventsTest, TicksThatStartAnewDoNotSilenceIt) {
    push(5000, 'a');
    EXPECT_EQ(frame(5000, 5004, 4999), "a");
    EXPECT_EQ(frame(1, 6, 0), "");
    push(7, 'a');
    EXPECT_EQ(frame(7, 7, 1), "a");
}

TEST_F(TickEventsTest, WithoutAPlanOnlyTheLastPassOfAFrameCounts) {
    const auto run = [&](std::int64_t first, char sound) {
        for (std::int64_t tick = first; tick <= 9; ++tick) {
            sounds.begin_tick(tick);
            if (tick == 6) push(tick, sound);
        }
    };
    run(1, 'a');
    sounds.advance(std::nullopt);
    EXPECT_EQ(due(), "a");
    run(3, 'b');
    run(4, 'c');
    sounds.advance(3);
    EXPECT_EQ(due(), "-ac!");
}

TEST_F(TickEventsTest, PastItsCapItRefusesAndDoublesNothing) {
    sounds = TickEvents<char>{{.max_events = 2}};
    for (const char* expected : {"ab", ""}) {
        for (const char sound : {'a', 'b', 'c'}) push(1, sound);
        EXPECT_EQ(frame(1, 4, 0), expected);
    }
    push(5, 'd');
    EXPECT_EQ(frame(5, 5, 0), "");
    EXPECT_EQ(sounds.stats().full, 3U);
    push(6, 'e');
    EXPECT_EQ(frame(6, 6, 4), "e");
}

TEST_F(TickEventsTest, NoFrameAllocatesAndResetStartsAfresh) {
    const auto play = [&] {
        for (std::int64_t tick = 1; tick < 2000; ++tick) {
            for (std::int64_t i = 0; i < 8; ++i) push(tick + i, static_cast<char>('a' + (tick * i) % 20));
            sounds.advance({tick, 8}, tick - 1);
        }
        sounds.reset();
    };
    EXPECT_EQ(test::allocations_in(play), 0U);
    push(1, 'a');
    EXPECT_EQ(frame(1, 1, 0), "a");
}

TEST_F(TickEventsTest, ExtremeTicksAndMovedFromObjectsAreHarmless) {
    push(INT64_MAX, 'a');
    push(INT64_MIN + 1, 'a');
    sounds.begin_tick(INT64_MIN);
    sounds.begin_tick(INT64_MAX);
    sounds.advance(INT64_MAX);
    EXPECT_EQ(due(), "aa");

    const TickEvents<char> taken = std::move(sounds);
    sounds.reset();
    EXPECT_EQ(sounds.push(1, 1, 'a'), Outcome::full);
    EXPECT_EQ(frame(1, 1, 0), "");
}

} // namespace
} // namespace legato
