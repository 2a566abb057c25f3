// AudioFollow::steady, and the latency, seeks and bounds that both ways of following share. All mixers are synthetic.

#include <legato/playback/audio_clock.hpp>

#include "sim/mixer.hpp"
#include "tests/playback/support.hpp"
#include "tests/support/allocations.hpp"

#include <cmath>

namespace legato::test {
namespace {

using namespace std::chrono_literals;

constexpr AudioClockOptions steady{.follow = AudioFollow::steady};

/// A device and a game at 100 frames a second, in milliseconds.
struct Player {
    explicit Player(const AudioClockOptions& options = steady) : clock{options} {}

    /// One frame in which the mixer reports `position`. Returns the step that the clock took.
    double report(double position, double elapsed = 10) {
        const GameTime before = clock.time();
        heard = clock.advance(LocalTime{span_ms(now += elapsed)}, {at_ms(position), rate, paused});
        return in_ms(GameTime{clock.time() - before});
    }
    /// Plays, and fails if time goes against the rate.
    void play(double length) {
        for (const double until = now + length; now < until;) {
            if (!paused) truth += 10 * rate;
            ASSERT_GE(report(std::floor(truth / buffer) * buffer) * heard.rate, 0) << "at " << now;
        }
    }
    void stall(double length) {
        for (const double until = now + length; now < until;) ASSERT_GE(report(std::floor(truth / buffer) * buffer), 0);
    }
    [[nodiscard]] double time() const { return in_ms(clock.time()); }

    AudioClock clock;
    Playhead heard;
    double now = 0, truth = 0, rate = 1, buffer = 1024 / 44.1;
    bool paused = false;
};

Player after_five_seconds(const AudioClockOptions& options = steady) {
    Player player{options};
    player.report(0, 0);
    player.play(5000);
    return player;
}

TEST(SteadyAudio, NeedsNoTuningForAnyBufferOrFrameRate) {
    for (const double samples : {64, 256, 512, 1024, 2048, 4410})
        for (const double fps : {30, 60, 144, 500})
            for (sim::Mixer mixer : {sim::Mixer{}, {.drift = -3e-4, .callback_jitter = 0.001, .frame_jitter = 0.2}}) {
                mixer.buffer = samples / 44'100;
                mixer.fps = fps;
                mixer.length = 20;
                SCOPED_TRACE(testing::Message() << samples << " samples at " << fps << ", drift " << mixer.drift);
                const sim::MixerScore score = sim::score_clock(mixer, steady);
                EXPECT_LT(score.off_speed_pct, 1);
                EXPECT_EQ(score.rewinds, 0);
                if (mixer.buffer > 0.025) continue;
                EXPECT_LT(score.wander_ms, 3);
                EXPECT_LT(std::abs(score.offset_ms), 3);
            }
}

TEST(SteadyAudio, FollowsADeviceThatDrifts) {
    for (const double drift : {-1e-3, -1e-4, 1e-4, 1e-3}) {
        const sim::MixerScore score = sim::score_clock({.drift = drift, .length = 300}, steady);
        EXPECT_LT(score.wander_ms + std::abs(score.offset_ms), 3) << drift;
        EXPECT_EQ(score.off_speed_pct, 0) << drift;
    }
}

TEST(SteadyAudio, JitterIsNoSeek) {
    for (const sim::Mixer& mixer : {sim::Mixer{.buffer = 0, .fps = 144, .slip = -0.011},
                                    {.buffer = 0, .fps = 144, .slip = 0.011},
                                    {.buffer = 0, .fps = 500, .noise = 0.005},
                                    {.fps = 240, .slip = -0.1},
                                    {.slip = -1000},
                                    {.slip = 1000}}) {
        sim::Mixer brief = mixer;
        brief.length = 20;
        const sim::MixerScore score = sim::score_clock(brief, steady);
        EXPECT_EQ(score.rewinds, 0) << mixer.slip;
        EXPECT_LT(score.off_speed_pct, 1) << mixer.slip;
        EXPECT_LT(score.wander_ms, 3) << mixer.slip;
    }
}

TEST(SteadyAudio, WaitsForAMixerThatIsSlowToStart) {
    Player player;
    player.stall(700);
    EXPECT_EQ(player.time(), 0);
    EXPECT_FALSE(player.clock.interpolating());
    player.play(2000);
    EXPECT_NEAR(player.time(), player.truth, 1.5);
}

TEST(SteadyAudio, RecoversFromAStallOfAnyLengthWithoutGoingBack) {
    for (const double length : {10, 40, 90, 240, 3000}) {
        Player player = after_five_seconds();
        player.stall(length);
        EXPECT_LT(player.time(), player.truth + 100) << length;
        player.play(5000);
        EXPECT_NEAR(player.time(), player.truth, 1.5) << length;
        EXPECT_EQ(player.clock.stats().seeks, 0U) << length;
        if (length > 100) {
            EXPECT_EQ(player.clock.stats().resyncs, 1U) << length;
        }
    }
}

TEST(SteadyAudio, ALongFrameCountsOnlyIfTheAudioPlayedThroughIt) {
    Player played = after_five_seconds(), slept = after_five_seconds();
    played.report(played.truth += 3000, 3000);
    EXPECT_NEAR(played.time(), played.truth, 2);
    EXPECT_EQ(slept.report(slept.truth, 3000), 0);
    slept.play(2000);
    EXPECT_NEAR(slept.time(), slept.truth, 1.5);
}

TEST(SteadyAudio, StandsStillInAPauseAndGoesOnAtOnce) {
    Player player = after_five_seconds();
    const double before = player.time();
    player.paused = true;
    player.report(player.truth + 20); // The buffer that was being mixed.
    player.play(1000);
    EXPECT_EQ(player.time(), before);
    player.paused = false;
    player.play(10);
    EXPECT_NEAR(player.time(), before + 10, 1);
    player.play(2000);
    EXPECT_NEAR(player.time(), player.truth, 1.5);
}

TEST(SteadyAudio, FindsALongSeekThatItWasNotToldOf) {
    for (const double to : {1000, 60'000}) {
        Player player = after_five_seconds();
        player.report(to);
        player.report(player.truth = to + 10);
        EXPECT_EQ(player.time(), to + 10);
        EXPECT_EQ(player.clock.stats().seeks, 1U);
    }
}

TEST(SteadyAudio, PlaysInReverseAndTurnsRound) {
    Player player = after_five_seconds();
    player.buffer = 1;
    player.rate = -2;
    player.report(player.truth += 10);
    player.play(2000);
    EXPECT_NEAR(player.time(), player.truth, 2);
    EXPECT_EQ(player.clock.stats().seeks, 0U);
}

TEST(SteadyAudio, ALongBufferOfASlowedSongIsNoStall) {
    Player player;
    player.buffer = 4096 / 44.1;
    player.rate = 0.4;
    player.play(10'000);
    EXPECT_NEAR(player.time(), player.truth, 3);
    EXPECT_EQ(player.clock.stats().resyncs, 0U);
}

TEST(SteadyAudio, FollowsARateThatChangesInEveryFrame) {
    Player player = after_five_seconds({.follow = AudioFollow::steady, .latency = 100ms});
    for (int frame = 0; frame < 1000; ++frame) {
        player.rate += 0.0005;
        player.play(10);
        ASSERT_NEAR(player.time(), player.truth - 100 * player.rate, 3) << frame;
    }
}

class EitherFollow : public testing::TestWithParam<AudioFollow> {};
INSTANTIATE_TEST_SUITE_P(AudioClock, EitherFollow, testing::Values(AudioFollow::damped, AudioFollow::steady),
                         [](const auto& tested) { return to_string(tested.param); });

TEST_P(EitherFollow, ASeekTakesEffectAtOnceThoughTheMixerLags) {
    for (const double to : {0, 4900, 4990, 5100, 90'000})
        for (const int late_frames : {0, 1, 8}) {
            SCOPED_TRACE(testing::Message() << "to " << to << ", " << late_frames << " frames late");
            Player player{{.follow = GetParam()}};
            player.buffer = 2;
            player.play(5000);
            player.clock.seek(at_ms(to));
            EXPECT_EQ(player.time(), to);
            for (int frame = 0; frame < late_frames; ++frame) EXPECT_EQ(player.report(player.truth += 10), 0);
            player.report(player.truth = to);
            player.play(2000);
            EXPECT_NEAR(player.time(), player.truth, 1.5);
            EXPECT_EQ(player.clock.stats().seeks, 1U);
        }
}

TEST_P(EitherFollow, ASeekThatTheMixerNeverMakesIsGivenUp) {
    Player player = after_five_seconds({.follow = GetParam()});
    player.clock.seek(at_ms(90'000));
    for (int frame = 0; frame < 60; ++frame) player.report(player.truth += 10);
    EXPECT_NEAR(player.time(), player.truth, 1);
}

TEST_P(EitherFollow, ALatencyStaysRightAcrossAChangeOfRate) {
    Player player{{.follow = GetParam(), .latency = 155ms}};
    player.buffer = 2.9;
    player.rate = 0.75;
    player.report(0, 0);
    const auto mixed_at = [](double now) { return now < 10'000 ? 0.75 * now : 7500 + 1.5 * (now - 10'000); };
    while (player.now < 14'000) {
        player.rate = player.now + 10 < 10'000 ? 0.75 : 1.5;
        ASSERT_GE(player.report(std::floor(mixed_at(player.now + 10) / player.buffer) * player.buffer), 0);
        if (player.now < 2000) continue;
        ASSERT_NEAR(player.time(), mixed_at(player.now - 155), 3) << player.now;
        ASSERT_EQ(player.heard.rate, player.now < 10'155 ? 0.75 : 1.5) << player.now;
    }
}

TEST_P(EitherFollow, ALatencyCanChangeInPlayAndBeNegative) {
    Player player{{.follow = GetParam()}};
    player.buffer = 1;
    player.play(3000);
    for (const Duration latency : {400ms, 20ms, -30ms, 0ms, 2000ms, 0ms}) {
        player.clock.set_latency(latency);
        player.play(4500);
        EXPECT_NEAR(player.time(), player.truth - 1000 * to_seconds(latency), 1);
    }
}

TEST_P(EitherFollow, RunsOnRealTimePastTheEndWhateverTheIdleMixerReports) {
    for (const double idle : {6000, 5985, 0}) {
        Player player = after_five_seconds({.follow = GetParam(), .audio_end = at_ms(6000)});
        player.play(980);
        for (int frame = 0; frame < 200; ++frame) ASSERT_NEAR(player.report(idle), 10, 1e-3) << idle;
        EXPECT_NEAR(player.time(), player.now, GetParam() == AudioFollow::steady ? 1.5 : 15) << idle;

        player.paused = true;
        EXPECT_EQ(player.report(idle), 0);
        player.paused = false;
        for (const double retried : {10, 20}) player.report(retried);
        EXPECT_EQ(player.time(), 20) << idle;
    }
}

TEST_P(EitherFollow, ALeadInRunsOnRealTimeAndHandsOverToTheMixer) {
    for (const double late : {0, 20, 600}) {
        Player player{{.follow = GetParam(), .audio_begin = at_ms(0)}};
        player.buffer = 1;
        player.clock.seek(at_ms(-2000));
        player.report(0, 0);
        for (int frame = 0; frame < 200; ++frame) ASSERT_NEAR(player.report(0), 10, 1e-6);
        player.stall(late);
        player.play(2500);
        EXPECT_NEAR(player.time(), player.truth, 1) << late;
        EXPECT_EQ(player.clock.stats().seeks, 1U) << late;
    }
}

TEST_P(EitherFollow, ALeadInMayStartFromTheFirstReportAndPlayAtAnyRate) {
    Player player{{.follow = GetParam(), .audio_begin = at_ms(0)}};
    player.rate = 1.5;
    player.report(-3000, 0);
    player.stall(1000);
    EXPECT_NEAR(player.time(), -1500, 1e-3);
}

TEST_P(EitherFollow, SurvivesAnyInputWithoutAllocatingAndGoesBackOnlyAtASeek) {
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
        Arbitrary any{seed};
        AudioClockOptions options{.follow = GetParam(), .latency = any.one_in(2) ? any.span() : Duration{}};
        if (any.one_in(2)) (any.one_in(2) ? options.audio_begin : options.audio_end) = GameTime{any.span()};
        AudioClock clock{options};
        const bool forward_only = any.one_in(2);
        bool went_back = false;
        const auto play = [&] {
            for (int frame = 0; frame < 200; ++frame) {
                if (any.one_in(40)) clock.seek(GameTime{any.span()});
                const GameTime before = clock.time();
                const std::uint64_t seeks = clock.stats().seeks;
                const double rate = forward_only ? std::abs(any.rate()) : any.rate();
                const Playhead heard =
                    clock.advance(LocalTime{any.span()}, {GameTime{any.span()}, rate, any.one_in(9)});
                went_back |= forward_only && frame > 0 && heard.time < before && clock.stats().seeks == seeks;
            }
        };
        EXPECT_EQ(allocations_in(play), 0U);
        EXPECT_FALSE(went_back) << seed;
    }
}

} // namespace
} // namespace legato::test
