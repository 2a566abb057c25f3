#include <legato/playback/replay_cursor.hpp>

#include "tests/playback/support.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/reference.hpp"

namespace legato::test {
namespace {

/// The time returned, and the index afterwards.
using Answer = std::pair<std::optional<double>, std::int64_t>;
constexpr auto none = std::nullopt;

Answer ask(ReplayCursor<int>& replay, double time) {
    const auto answer = replay.advance(at_ms(time));
    return {answer ? std::optional{in_ms(*answer)} : none, replay.index()};
}

void expect_answers(ReplayCursor<int>& replay, double time, std::initializer_list<Answer> answers) {
    for (const Answer& answer : answers) EXPECT_EQ(ask(replay, time), answer) << "asking for " << time;
}

TEST(ReplayCursor, StopsOnEveryFrameInBothDirections) {
    auto replay = replay_of({-10, 20, 20, 30});
    expect_answers(replay, 99, {{-10, 0}, {20, 1}, {20, 2}, {30, 3}, {99, 3}});
    expect_answers(replay, -99, {{30, 3}, {20, 2}, {20, 1}, {-10, 0}, {-99, -1}});
}

TEST(ReplayCursor, FramesEncloseTheTimeInARewind) {
    auto replay = replay_of({0, 1000, 2000});
    expect_answers(replay, 1500, {{0, 0}, {1000, 1}, {1500, 1}});
    expect_answers(replay, 500, {{1000, 1}, {500, 0}});
    EXPECT_EQ(*replay.input(), 1);
}

TEST(ReplayCursor, HasNoInputBeforeTheFirstFrame) {
    ReplayCursor<bool> one_button;
    EXPECT_EQ(one_button.advance(at_ms(5)), at_ms(5));
    EXPECT_EQ(one_button.newest(), none);
    one_button.push(at_ms(10), true);
    EXPECT_EQ(one_button.input(), nullptr);
    EXPECT_EQ(one_button.advance(at_ms(10)), one_button.newest());
    EXPECT_TRUE(*one_button.input());
}

TEST(ReplayCursor, TellsOfEachCrossingOnceWithTheSameInputsBothWays) {
    auto replay = replay_of({10, 20});
    using Crossing = std::tuple<double, int, int, bool>;
    std::vector<Crossing> crossings;
    for (const double time : {5, 25, 25, 25, 0, 0, 0, 0}) {
        ask(replay, time);
        if (const auto c = replay.crossed()) crossings.emplace_back(in_ms(c->time), c->before, c->after, c->undone);
    }
    const std::vector<Crossing> expected{{10, 0, 1, false}, {20, 1, 2, false}, {20, 1, 2, true}, {10, 0, 1, true}};
    EXPECT_EQ(crossings, expected);
}

TEST(ReplayCursor, SortsFramesAndKeepsEqualTimesInOrder) {
    auto replay = replay_of({30, 10});
    EXPECT_EQ(replay.push(at_ms(10), 3), Outcome::inserted);
    EXPECT_EQ(replay.push(at_ms(30), 4), Outcome::added);
    for (const int input : {2, 3, 1, 4}) {
        ask(replay, 99);
        EXPECT_EQ(*replay.input(), input);
    }
}

TEST(ReplayCursor, RefusesAFrameThatItIsAlreadyPast) {
    auto replay = replay_of({10, 100});
    expect_answers(replay, 50, {{10, 0}, {50, 0}});
    EXPECT_EQ(replay.push(at_ms(49), 0), Outcome::stale);
    EXPECT_EQ(replay.push(at_ms(50), 0), Outcome::inserted);
    EXPECT_EQ(replay.stats().stale, 1U);
}

TEST(ReplayCursor, RefusesFramesPastItsCap) {
    auto replay = replay_of({1, 2}, {.max_frames = 2});
    EXPECT_EQ(replay.push(at_ms(3), 0), Outcome::full);
    EXPECT_EQ(replay.size(), 2U);
    EXPECT_EQ(replay.stats().full, 1U);
}

TEST(ReplayCursor, WaitsAtTheNewestLiveFrame) {
    auto replay = replay_of({}, {.live = true});
    expect_answers(replay, 50, {{none, -1}});
    replay.push(at_ms(10), 1);
    expect_answers(replay, 50, {{10, 0}, {none, 0}});
    EXPECT_TRUE(replay.waiting());
    replay.finish();
    expect_answers(replay, 50, {{50, 0}});
    EXPECT_FALSE(replay.waiting());
}

TEST(ReplayCursor, RefusesTheLast20MsOfAnImportantFrame) {
    auto replay = replay_of({0, 100}, {.frame_accurate = true}, true);
    expect_answers(replay, 79.999, {{0, 0}, {79.999, 0}});
    expect_answers(replay, 80, {{none, 0}});
    expect_answers(replay, 100, {{100, 1}});
}

TEST(ReplayCursor, NeedsBothTheModeAndAnImportantFrameToRefuse) {
    for (const bool mode : {false, true}) {
        auto replay = replay_of({0, 100}, {.frame_accurate = mode}, !mode);
        expect_answers(replay, 90, {{0, 0}, {90, 0}});
    }
}

TEST(ReplayCursor, ReturnsTheTimesAfterAnImportantLastFrame) {
    auto replay = replay_of({100}, {.frame_accurate = true}, true);
    expect_answers(replay, 105, {{100, 0}, {105, 0}});
}

TEST(ReplayCursor, KeepsACrossingMadeInARefusalForTheNextStep) {
    auto replay = replay_of({0, 15}, {.frame_accurate = true}, true);
    expect_answers(replay, 15, {{0, 0}, {15, 1}});
    expect_answers(replay, 5, {{none, 0}});
    expect_answers(replay, 0, {{0, 0}});
    ASSERT_TRUE(replay.crossed());
    EXPECT_TRUE(replay.crossed()->undone);
    EXPECT_EQ(replay.crossed()->after, 2);
}

TEST(ReplayCursor, RestartKeepsTheFramesAndResetDoesNot) {
    auto replay = replay_of({10, 20}, {.live = true});
    replay.finish();
    expect_answers(replay, 30, {{10, 0}, {20, 1}, {30, 1}});
    replay.restart();
    EXPECT_FALSE(replay.crossed());
    expect_answers(replay, 30, {{10, 0}});
    replay.reset();
    EXPECT_EQ(replay.size(), 0U);
    EXPECT_TRUE(replay.waiting());
}

TEST(ReplayCursor, TakesLiveFramesWithoutAllocatingOnceReserved) {
    std::array<std::byte, 4096> bytes{};
    std::pmr::monotonic_buffer_resource memory{bytes.data(), bytes.size(), std::pmr::null_memory_resource()};
    const auto spectate = [&] {
        ReplayCursor<int> replay{{.live = true}, &memory};
        replay.reserve(150); // Growing step by step would not fit.
        for (int i = 0; i < 150; ++i) {
            replay.push(at_ms(i), i);
            ask(replay, i);
        }
    };
    EXPECT_EQ(allocations_in(spectate), 0U);
}

TEST(ReplayCursor, UndoesExactlyWhatItAppliedWhateverItIsGiven) {
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
        Arbitrary any{seed};
        ReplayCursor<int> replay{{.live = any.one_in(2), .frame_accurate = any.one_in(2), .max_frames = 40}};
        std::vector<int> applied{0};
        for (int call = 1; call < 400; ++call) {
            const GameTime time{any.span()};
            if (any.one_in(200)) replay.finish();
            if (any.one_in(4)) {
                replay.push(time, call, any.one_in(2));
            } else if (replay.advance(time) && replay.crossed()) {
                const auto crossing = *replay.crossed();
                ASSERT_EQ(applied.back(), crossing.undone ? crossing.after : crossing.before) << seed;
                crossing.undone ? applied.pop_back() : applied.push_back(crossing.after);
                ASSERT_EQ(std::ssize(applied), replay.index() + 2) << seed;
            }
        }
        ASSERT_LE(replay.size(), 40U);
    }
}

TEST(ReplayCursorConformance, MatchesTheReferenceHandler) {
    LEGATO_NEED_REFERENCE("scroll/vectors/replay_handler.csv");
    ReplayCursor<int> replay;
    for (const Row& row : read_reference("scroll/vectors/replay_handler.csv")) {
        SCOPED_TRACE(row.text("case") + ", line " + std::to_string(row.line));
        const std::string& op = row.text("op");
        if (op == "new") {
            replay = ReplayCursor<int>{{.live = row.number("a") != 0, .frame_accurate = row.number("b") != 0}};
        } else if (op == "frame") {
            EXPECT_TRUE(accepted(replay.push(at_ms(row.number("a")), 0, row.number("b") != 0)));
        } else if (op == "finish") {
            replay.finish();
        } else {
            ASSERT_EQ(op, "set");
            const auto result = row.text("result") == "none" ? none : std::optional{row.number("result")};
            EXPECT_EQ(ask(replay, row.number("a")), Answer(result, std::stoll(row.text("frame_index"))));
            EXPECT_EQ(replay.waiting(), row.number("waiting") != 0);
        }
    }
}

} // namespace
} // namespace legato::test
