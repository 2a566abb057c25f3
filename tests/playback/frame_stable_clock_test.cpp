#include <legato/playback/frame_stable_clock.hpp>

#include "tests/playback/round_trip.hpp"
#include "tests/playback/support.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/finite.hpp"
#include "tests/support/reference.hpp"

#include <climits>
#include <sstream>

#include <algorithm>

namespace legato::test {
namespace {

using Times = std::vector<double>;

struct Game {
    FrameStableClock clock{};
    std::optional<ReplayCursor<int>> replay{};
    Playhead playhead{};
    std::vector<PlaybackStep> steps{};

    /// Runs one frame, and returns the times of its steps to the nearest 0.01 ms.
    Times frame(double time) {
        playhead.time = at_ms(time);
        run();
        Times times;
        for (const PlaybackStep& step : steps) times.push_back(std::round(in_ms(step.time) * 100) / as_double(100));
        return times;
    }

    void run() {
        steps.clear();
        const auto record = [this](const PlaybackStep& step) { steps.push_back(step); };
        const int count = replay ? clock.advance(playhead, *replay, record) : clock.advance(playhead, record);
        EXPECT_EQ(count, std::ssize(steps));
    }

    [[nodiscard]] bool all_at_rate(double rate) const {
        return !steps.empty() && std::ranges::all_of(steps, [rate](const PlaybackStep& step) {
            return step.rate == rate && step.rewinding == (rate < 0);
        });
    }
};

TEST(FrameStableClock, KeepsItsOptionsWhenGivenBadOnes) {
    FrameStableClock clock;
    EXPECT_EQ(clock.set_options({.max_steps = 7}), Outcome::replaced);
    EXPECT_EQ(clock.set_options({.step = Duration::zero()}), Outcome::invalid);
    EXPECT_EQ(clock.set_options({.max_steps = 0}), Outcome::invalid);
    EXPECT_EQ(clock.options().max_steps, 7);
}

TEST(FrameStableClock, TakesAnOrdinaryFrameWholeAndSplitsAHitch) {
    Game game;
    EXPECT_EQ(game.frame(-5000), Times{-5000});
    EXPECT_EQ(game.steps[0].elapsed, Duration::zero());
    EXPECT_TRUE(game.all_at_rate(1));
    EXPECT_EQ(game.frame(-4980), Times{-4980});
    EXPECT_EQ(game.steps[0].elapsed, span_ms(20));
    EXPECT_EQ(game.frame(-4959.99), (Times{-4963.33, -4959.99}));
}

TEST(FrameStableClock, TakesTheStepThatItIsGiven) {
    Game game{FrameStableClock{{.step = span_ms(5)}}};
    game.frame(0);
    EXPECT_EQ(game.frame(16), (Times{5, 10, 16}));
}

TEST(FrameStableClock, AStepOfNoLengthInARewindIsStillARewind) {
    Game game;
    game.frame(1000);
    EXPECT_EQ(game.frame(945), (Times{983.33, 966.67, 950, 945}));
    EXPECT_TRUE(game.all_at_rate(-1));
    EXPECT_EQ(game.frame(945), Times{945});
    EXPECT_TRUE(game.all_at_rate(-1));
    EXPECT_EQ(game.steps[0].elapsed, Duration::zero());
}

TEST(FrameStableClock, TakesOnlyTheSizeOfThePlayheadsRate) {
    Game game{.playhead = {.rate = -1.5}};
    game.frame(0);
    game.frame(10);
    EXPECT_EQ(game.clock.rate(), 1.5);
    game.playhead.rate = 0;
    game.frame(5);
    EXPECT_TRUE(game.clock.rewinding());
}

TEST(FrameStableClock, SpreadsALongSeekOverFrames) {
    Game game{FrameStableClock{{.max_steps = 6}}};
    game.frame(0);
    EXPECT_EQ(game.frame(390).back(), 100);
    EXPECT_TRUE(game.clock.catching_up());
    EXPECT_EQ(game.frame(390).back(), 200);
    EXPECT_FALSE(game.clock.catching_up());
    EXPECT_EQ(game.clock.stats().cut_short, 2U);
    EXPECT_EQ(game.clock.stats().steps, 13U);
}

TEST(FrameStableClock, TheGameCanEndAFrameItself) {
    FrameStableClock clock;
    int allowed = 4;
    const auto step = [&](const PlaybackStep&) { return --allowed > 0; };
    clock.advance({at_ms(0)}, step);
    EXPECT_EQ(clock.advance({at_ms(1000)}, step), 3);
    EXPECT_NEAR(in_ms(clock.time()), 50, 1e-3);
}

TEST(FrameStableClock, FollowsASeekInAPauseOnlyWithAReplay) {
    Game game;
    game.frame(0);
    game.playhead.paused = true;
    EXPECT_EQ(game.frame(15), Times{});
    game.replay = replay_of({10});
    EXPECT_EQ(game.frame(15), (Times{10, 15}));
}

TEST(FrameStableClock, CrossesTheIntroInOneStep) {
    Game game{FrameStableClock{{.gameplay_start = at_ms(2000)}}};
    game.frame(-1500);
    EXPECT_EQ(game.frame(2030), (Times{2000, 2016.67, 2030}));
}

TEST(FrameStableClock, PlaysForwardAfterARewindIntoTheIntro) {
    Game game{FrameStableClock{{.gameplay_start = at_ms(2000)}}};
    game.frame(2010);
    EXPECT_EQ(game.frame(500), (Times{1993.33, 500}));
    game.frame(516);
    EXPECT_TRUE(game.all_at_rate(1));
}

TEST(FrameStableClock, JumpsWhileStabilityIsOff) {
    Game game{.replay = replay_of({10, 20, 30})};
    game.frame(0);
    game.clock.set_options({.stable = false});
    EXPECT_EQ(game.frame(5000), Times{5000});
    EXPECT_EQ(game.replay->index(), 2);
    EXPECT_EQ(game.frame(15), Times{15});
    game.clock.set_options({});
    EXPECT_EQ(game.frame(25), (Times{20, 25}));
}

TEST(FrameStableClock, JumpsAsFarAsALiveReplayGoes) {
    Game game{FrameStableClock{{.stable = false}}, replay_of({0, 50, 100}, {.live = true})};
    EXPECT_EQ(game.frame(196), Times{100});
    EXPECT_TRUE(game.clock.waiting());
}

/// A spectator whose frames ran out at 100, while the playhead went on to 196.
Game starved_spectator() {
    Game game{.replay = replay_of({0, 100}, {.live = true})};
    for (int time = 4; time <= 196; time += 16) game.frame(time);
    return game;
}

TEST(FrameStableClock, DoesNotCreepWhileItWaits) {
    Game game = starved_spectator();
    EXPECT_EQ(game.frame(196), Times{});
    EXPECT_EQ(game.clock.time(), at_ms(100));
    EXPECT_TRUE(game.clock.waiting());
    EXPECT_EQ(game.clock.stats().waits, 7U);
}

TEST(FrameStableClock, PlaysForwardWhenALiveFrameEndsAWait) {
    Game game = starved_spectator();
    game.replay->push(at_ms(110), 0);
    EXPECT_EQ(game.frame(212), Times{110});
    EXPECT_TRUE(game.all_at_rate(1));
}

TEST(FrameStableClock, DoesNotJumpForwardInARewindAfterAWait) {
    Game game = starved_spectator();
    game.replay->push(at_ms(150), 0);
    EXPECT_EQ(game.frame(50), (Times{83.33, 66.67, 50}));
    EXPECT_FALSE(game.clock.waiting());
}

TEST(FrameStableClock, StepsOverAnImportantSectionOnceThePlayheadHas) {
    Game game{.replay = replay_of({0, 18}, {.frame_accurate = true}, true)};
    game.frame(0);
    EXPECT_EQ(game.frame(17), Times{});
    EXPECT_TRUE(game.clock.waiting());
    EXPECT_EQ(game.frame(30), (Times{18, 30}));
    EXPECT_EQ(game.frame(1), Times{18});
    EXPECT_EQ(game.frame(-10), (Times{0, -10}));
}

TEST(FrameStableClock, RewindsIntoALongImportantFrameInSmallSteps) {
    Game game{.replay = replay_of({0, 1000}, {.frame_accurate = true}, true)};
    game.frame(1000);
    ASSERT_EQ(game.clock.time(), at_ms(1000));
    EXPECT_EQ(game.frame(950), (Times{980, 963.33, 950}));
}

TEST(FrameStableClock, TheCrossingIsRightWhenATurnTakesNoTime) {
    Game game{.replay = replay_of({10, 10})};
    for (const double time : {0, 10, 10}) game.frame(time);
    ASSERT_EQ(game.replay->index(), 1);
    game.clock.set_options({.max_steps = 1});
    EXPECT_EQ(game.frame(0), Times{10});
    EXPECT_FALSE(game.clock.rewinding()) << "time has not moved yet";
    EXPECT_TRUE(game.replay->crossed()->undone);
}

TEST(FrameStableClock, PlaysAReplayToItsEndAndBack) {
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        SCOPED_TRACE(seed);
        Arbitrary any{seed};
        std::vector<KeyFrame> frames;
        GameTime time = at_ms(-500);
        while (frames.size() < 300) {
            if (!any.one_in(5)) time += span_ms(any.below(any.one_in(20) ? 1000 : 30));
            frames.push_back({time, static_cast<std::uint32_t>(any.below(16))});
        }
        expect_round_trip(frames, seed % 2 == 1, seed);
    }
}

TEST(FrameStableClock, ResetKeepsOnlyTheOptions) {
    Game game{FrameStableClock{{.max_steps = 1}}};
    game.frame(1000);
    game.frame(0);
    game.clock.reset();
    EXPECT_EQ(game.frame(50), Times{50});
    EXPECT_TRUE(game.all_at_rate(1));
    EXPECT_EQ(game.frame(100), Times{66.67});
}

TEST(FrameStableClock, DoesNotAllocate) {
    FrameStableClock clock;
    auto replay = replay_of({10, 20, 30});
    const auto play = [&] {
        for (const double time : {0, 100, 0}) clock.advance({at_ms(time)}, replay, [](const PlaybackStep&) {});
    };
    EXPECT_EQ(allocations_in(play), 0U);
}

TEST(FrameStableClock, MovesOnlyTowardThePlayheadWhateverItIsGiven) {
    for (std::uint64_t seed = 0; seed < 400; ++seed) {
        Arbitrary any{seed};
        Game game;
        if (!any.one_in(4)) game.replay = replay_of({}, {.live = any.one_in(2), .frame_accurate = any.one_in(2)});
        std::optional<GameTime> last;
        for (int call = 0; call < 200; ++call) {
            if (any.one_in(20)) {
                game.clock.set_options({.step = std::max(any.span(), Duration{1}),
                                        .max_steps = 1 + any.below(20),
                                        .gameplay_start = GameTime{any.span()},
                                        .stable = !any.one_in(4)});
            }
            if (game.replay && any.one_in(3)) game.replay->push(GameTime{any.span()}, call, any.one_in(2));
            game.playhead = {GameTime{any.span()}, any.rate(), any.one_in(8)};
            game.run();
            ASSERT_LE(std::ssize(game.steps), game.clock.options().max_steps) << seed;
            for (const PlaybackStep& step : game.steps) {
                ASSERT_TRUE(is_number(step.rate)) << seed;
                const GameTime from = last.value_or(step.time), goal = game.playhead.time;
                ASSERT_TRUE(step.time >= std::min(from, goal) && step.time <= std::max(from, goal)) << seed;
                ASSERT_TRUE(step.time == from || step.rewinding == (step.time < from)) << seed;
                last = step.time;
            }
        }
    }
}

Times numbers_in(const std::string& text) {
    std::istringstream stream{text};
    Times numbers;
    for (double number = 0; stream >> number;) numbers.push_back(number);
    return numbers;
}

void expect_update(Game& game, const Row& row) {
    game.frame(row.number("a"));
    const Times expected = numbers_in(row.text("step_times"));
    ASSERT_EQ(game.steps.size(), std::stoul(row.text("steps")));
    ASSERT_EQ(game.steps.size(), expected.size());
    for (std::size_t i = 0; i < expected.size(); ++i) EXPECT_NEAR(in_ms(game.steps[i].time), expected[i], 1e-3);
    EXPECT_NEAR(in_ms(game.clock.time()), row.number("time"), 1e-3);
    EXPECT_EQ(game.clock.rate(), row.number("rate"));
    EXPECT_EQ(game.clock.rewinding(), row.number("rewinding") != 0);
    EXPECT_EQ(game.clock.catching_up(), row.number("catching_up") != 0);
}

TEST(FrameStableClockConformance, MatchesTheReferenceClock) {
    LEGATO_NEED_REFERENCE("scroll/vectors/frame_stable.csv");
    Game game;
    for (const Row& row : read_reference("scroll/vectors/frame_stable.csv")) {
        SCOPED_TRACE(row.text("case") + ", line " + std::to_string(row.line));
        const std::string& op = row.text("op");
        FrameStableClockOptions options = game.clock.options();
        if (op == "new") {
            game = Game{};
            options = {.max_steps = INT_MAX};
            if (row.text("a") != "none") options.gameplay_start = at_ms(row.number("a"));
        } else if (op == "replay") {
            game.replay.emplace();
            for (const double time : numbers_in(row.text("a"))) game.replay->push(at_ms(time), 0);
        } else if (op == "budget") {
            options.max_steps = std::stoi(row.text("a"));
        } else if (op == "stable") {
            options.stable = row.number("a") != 0;
        } else if (op == "pause") {
            game.playhead.paused = row.number("a") != 0;
        } else if (op == "rate") {
            game.playhead.rate = row.number("a");
        } else {
            ASSERT_EQ(op, "update");
            expect_update(game, row);
        }
        game.clock.set_options(options);
    }
}

} // namespace
} // namespace legato::test
