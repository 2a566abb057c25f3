#pragma once

#include <legato/playback/frame_stable_clock.hpp>

#include "tests/playback/support.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <vector>

namespace legato::test {

struct KeyFrame {
    GameTime time;
    std::uint32_t keys;
};

/// Plays `frames` to the end and back, on screen frames of uneven length with a hitch now and then. Each must be
/// visited once in each direction, at its own time, and a game that goes by the signed rate must undo every press.
inline void expect_round_trip(const std::vector<KeyFrame>& frames, bool frame_accurate, std::uint64_t seed) {
    ReplayCursor<std::uint32_t> replay{{.frame_accurate = frame_accurate}};
    int presses_recorded = 0;
    std::uint32_t held = 0;
    for (const KeyFrame& frame : frames) {
        ASSERT_EQ(replay.push(frame.time, frame.keys, frame.keys != 0), Outcome::added);
        presses_recorded += std::popcount(frame.keys & ~held);
        held = frame.keys;
    }
    ASSERT_GT(presses_recorded, 0);

    FrameStableClock clock{{.max_steps = 12}};
    Arbitrary any{seed};
    int presses = 0;
    std::vector<std::int64_t> visits;
    const auto step_game = [&](const PlaybackStep& step) {
        const std::int64_t index = replay.index();
        const bool on_frame = index >= 0 && frames[static_cast<std::size_t>(index)].time == step.time;
        if (on_frame && (visits.empty() || visits.back() != index)) visits.push_back(index);
        if (const auto frame = replay.crossed())
            presses += (step.rate < 0 ? -1 : 1) * std::popcount(frame->after & ~frame->before);
    };

    const GameTime start = frames.front().time - span_ms(100), end = frames.back().time + span_ms(100);
    Playhead playhead{start};
    clock.advance(playhead, replay, step_game);
    for (const GameTime goal : {end, start}) {
        visits.clear();
        playhead.rate = goal == end ? 1 : -1;
        for (std::int64_t frames_left = 2 * ((end - start) / span_ms(1) + std::ssize(frames)); clock.time() != goal;) {
            ASSERT_GT(frames_left--, 0) << "stalled at " << in_ms(clock.time());
            const double length = any.one_in(50) ? any.below(900) : any.below(80) / 2.0;
            playhead.time = std::clamp(playhead.time + span_ms(playhead.rate * length), start, end);
            clock.advance(playhead, replay, step_game);
        }
        ASSERT_EQ(visits.size(), frames.size());
        if (goal == start) std::ranges::reverse(visits);
        for (std::size_t i = 0; i < visits.size(); ++i) ASSERT_EQ(visits[i], static_cast<std::int64_t>(i));
        EXPECT_EQ(presses, goal == end ? presses_recorded : 0);
    }
    EXPECT_EQ(replay.input(), nullptr);
}

} // namespace legato::test
