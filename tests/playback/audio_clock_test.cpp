#include <legato/playback/audio_clock.hpp>

#include "tests/playback/support.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/finite.hpp"
#include "tests/support/reference.hpp"

namespace legato::test {
namespace {

double frame(AudioClock& clock, double real, double audio, double rate = 1, bool paused = false) {
    return in_ms(clock.advance(LocalTime{span_ms(real)}, {at_ms(audio), rate, paused}).time);
}

/// A clock that interpolates, with real time and output at `start + 10`.
AudioClock playing(double start = 0, const AudioClockOptions& options = {}) {
    AudioClock clock{options};
    frame(clock, start, start);
    frame(clock, start + 10, start + 10);
    return clock;
}

/// What a device with this buffer length reports.
double coarse(double time, double buffer) { return std::floor(time / buffer) * buffer; }

TEST(AudioClock, StartsAtTheAudioAndInterpolatesOnceItMoves) {
    AudioClock clock;
    EXPECT_EQ(frame(clock, 7000, -1500), -1500);
    EXPECT_EQ(frame(clock, 7004, -1500), -1500);
    EXPECT_FALSE(clock.interpolating());
    EXPECT_EQ(frame(clock, 7008, -1490), -1490);
    EXPECT_TRUE(clock.interpolating());
    EXPECT_GT(frame(clock, 7012, -1490), -1490);
}

TEST(AudioClock, TurnsCoarseStepsIntoEvenOnes) {
    AudioClock clock;
    for (int real = 0; real < 2000; real += 4) {
        const double before = in_ms(clock.time());
        const double step = frame(clock, real, coarse(real, 23)) - before;
        if (real < 500) continue;
        ASSERT_NEAR(step, 4, 0.7) << real;
    }
    EXPECT_EQ(clock.stats().resyncs, 0U);
}

TEST(AudioClock, RecoversFromDriftAlikeAtAnyFrameRate) {
    AudioClock slow = playing(), fast = playing();
    for (int real = 20; real <= 60; real += 10) frame(fast, real, real + 10);
    EXPECT_NEAR(frame(slow, 60, 70), 65, 1e-5);
    EXPECT_NEAR(in_ms(fast.time()), 65, 1e-5);
}

TEST(AudioClock, HoldsAndNeverJumpsBackWhenTheAudioStalls) {
    AudioClock clock = playing();
    double real = 10;
    for (const double expected : {18.71, 26.28, 32.88, 38.63, 38.63, 38.63, 38.63})
        EXPECT_NEAR(frame(clock, real += 10, 10), expected, 0.005);
    EXPECT_FALSE(clock.interpolating());
    EXPECT_EQ(clock.stats().resyncs, 1U);
}

TEST(AudioClock, FollowsASmallSeekBackAtOnce) {
    AudioClock clock = playing(1022);
    EXPECT_EQ(frame(clock, 1048, 1012), 1012);
    EXPECT_FALSE(clock.interpolating());
    EXPECT_EQ(clock.stats().seeks, 1U);
}

TEST(AudioClock, ReversePlayMirrorsForwardPlay) {
    AudioClock forward, reverse;
    for (int real = 0; real < 1000; real += 7) {
        const double audio = coarse(1.5 * real, 23);
        ASSERT_EQ(frame(reverse, real, -audio, -1.5), -frame(forward, real, audio, 1.5)) << real;
    }
    EXPECT_TRUE(reverse.interpolating());
    EXPECT_EQ(reverse.stats().resyncs, 0U);
}

TEST(AudioClock, SmoothsAGapOnlyWithinTheErrorAllowedAtThatRate) {
    AudioClock normal = playing(), doubled = playing();
    EXPECT_EQ(frame(normal, 60, 160), 160); // Half of the 100 ms gap is left, and 33 ms are allowed.
    EXPECT_EQ(frame(doubled, 60, 210, 2), 160);
}

TEST(AudioClock, StandsStillInAPauseButFollowsASeek) {
    AudioClock clock = playing();
    const double stopped = frame(clock, 14, 10);
    EXPECT_EQ(frame(clock, 5000, 10, 1, true), stopped);
    EXPECT_NEAR(frame(clock, 5004, 20), stopped + 4, 0.2) << "the pause is not played through";
    EXPECT_EQ(frame(clock, 5008, 25, 1, true), 25);
}

TEST(AudioClock, PassesOnTheRateAndThePause) {
    const Playhead playhead = AudioClock{}.advance(LocalTime{}, {at_ms(5), -0.75, true});
    EXPECT_EQ(playhead.rate, -0.75);
    EXPECT_TRUE(playhead.paused);
}

TEST(AudioClock, CopiesTheAudioWithNoHalfLife) {
    AudioClock clock = playing(0, {.half_life = Duration::zero()});
    EXPECT_EQ(frame(clock, 10, 12), 12);
    EXPECT_EQ(frame(clock, 18, 12), 12);
}

TEST(AudioClock, IsAsExactAfterAMonth) {
    const Duration month = std::chrono::days{30};
    AudioClock early, late;
    for (int real = 0; real < 300; real += 7) {
        const LocalTime now{span_ms(real)};
        const GameTime audio = at_ms(coarse(real, 23));
        ASSERT_EQ(late.advance(now + month, {audio + month}).time - month, early.advance(now, {audio}).time);
    }
}

TEST(AudioClock, ResetKeepsOnlyTheOptions) {
    AudioClock clock = playing(500, {.half_life = span_ms(25)});
    frame(clock, 520, 0);
    clock.reset();
    EXPECT_EQ(clock.stats().seeks, 0U);
    EXPECT_EQ(frame(clock, 0, -10), -10);
    frame(clock, 10, 0);
    EXPECT_EQ(frame(clock, 60, 58), 56);
}

TEST(AudioClock, DoesNotAllocate) {
    AudioClock clock = playing();
    EXPECT_EQ(allocations_in([&] { frame(clock, 20, 20); }), 0U);
}

TEST(AudioClock, GoesAgainstTheRateOnlyOnASeekWhateverItIsGiven) {
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
        Arbitrary any{seed};
        const auto option = [&] { return std::max(any.span(), Duration::zero()); };
        AudioClock clock{{.half_life = option(), .max_error = option()}};
        clock.advance(LocalTime{any.span()}, {GameTime{any.span()}});
        for (int call = 0; call < 300; ++call) {
            const AudioClock before = clock;
            const Playhead audio{GameTime{any.span()}, any.rate(), any.one_in(8)};
            const Playhead out = clock.advance(LocalTime{any.span()}, audio);
            ASSERT_TRUE(is_number(out.rate)) << seed;
            if (clock.stats().seeks != before.stats().seeks)
                ASSERT_EQ(out.time, audio.time) << seed;
            else
                ASSERT_TRUE(out.rate >= 0 ? out.time >= before.time() : out.time <= before.time()) << seed;
        }
    }
}

TEST(AudioClockConformance, MatchesTheReferenceClock) {
    LEGATO_NEED_REFERENCE("scroll/vectors/interpolating_clock.csv");
    AudioClock clock;
    for (const Row& row : read_reference("scroll/vectors/interpolating_clock.csv")) {
        SCOPED_TRACE(row.text("case") + ", line " + std::to_string(row.line));
        if (row.text("op") == "new") {
            clock = AudioClock{{.half_life = span_ms(row.number("half_life"))}};
            frame(clock, 0, row.number("source_time"));
            continue;
        }
        ASSERT_EQ(row.text("op"), "frame");
        frame(clock, row.number("real_time"), row.number("source_time"), row.number("rate"),
              row.number("running") == 0);
        EXPECT_NEAR(in_ms(clock.time()), row.number("time"), 1e-3);
        EXPECT_EQ(clock.interpolating(), row.number("interpolating") != 0);
    }
}

} // namespace
} // namespace legato::test
