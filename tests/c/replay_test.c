#include "check.h"

typedef struct Judge {
    legato_replay_cursor* replay;
    int presses, muted_steps, steps_left;
} Judge;

static bool judge_step(const legato_playback_step* step, void* context) {
    Judge* judge = context;
    legato_frame_crossing keys;
    if (legato_replay_cursor_get_crossed(judge->replay, &keys)) {
        const bool pressed = *(const uint8_t*)keys.after > *(const uint8_t*)keys.before;
        CHECK(keys.undone == step->rewinding && (keys.undone || keys.time == step->time));
        judge->presses += !pressed ? 0 : keys.undone ? -1 : 1;
    }
    judge->muted_steps += step->catching_up;
    return --judge->steps_left > 0;
}

static int32_t play_to(legato_frame_stable_clock* clock, Judge* judge, legato_game_time time) {
    return legato_frame_stable_clock_advance(clock, (legato_playhead){time, 1, false}, judge->replay, judge_step,
                                             judge);
}

void test_replay(void) {
    Heap heap = {0};
    legato_replay_cursor_options frames = legato_default_replay_cursor_options();
    frames.allocator = counting_allocator(&heap);
    frames.input_size = 1;
    frames.live = true;
    frames.max_frames = 200;
    Judge judge = {.replay = legato_replay_cursor_create(&frames, NULL), .steps_left = 1000};
    CHECK(legato_replay_cursor_reserve(judge.replay, 1000));
    const size_t allocations = heap.allocations;
    for (int i = 199; i >= 0; --i) { // A hundred taps of 4 ms from 100 ms on, each shorter than a frame.
        const uint8_t keys = i % 2 == 0;
        CHECK(legato_replay_cursor_push(judge.replay, (100 + 4 * i) * MS, &keys, false) <= LEGATO_INSERTED);
    }
    CHECK(legato_replay_cursor_push(judge.replay, 0, "x", false) == LEGATO_FULL);
    CHECK(legato_replay_cursor_get_input(judge.replay) == NULL);

    legato_frame_stable_clock_options options = legato_default_frame_stable_clock_options();
    legato_frame_stable_clock* clock = legato_frame_stable_clock_create(&options, NULL);
    CHECK(play_to(clock, &judge, 0) == 1);
    CHECK(play_to(clock, &judge, 500 * MS) > 100 && judge.presses == 51 && judge.muted_steps > 0);
    CHECK(*(const uint8_t*)legato_replay_cursor_get_input(judge.replay) == 1);
    play_to(clock, &judge, 50 * MS);
    CHECK(judge.presses == 0 && legato_frame_stable_clock_get_time(clock) == 50 * MS);

    judge.steps_left = 3;
    CHECK(play_to(clock, &judge, LEGATO_SECOND) == 3 && legato_frame_stable_clock_get_stats(clock).cut_short == 1);
    judge.steps_left = 1000;
    options.max_steps = 1000;
    CHECK(legato_frame_stable_clock_set_options(clock, &options, NULL));
    play_to(clock, &judge, LEGATO_SECOND);
    const legato_replay_cursor_stats stats = legato_replay_cursor_get_stats(judge.replay);
    CHECK(stats.size == 200 && stats.index == 199 && stats.newest == 896 * MS && stats.waiting && stats.full == 1);
    CHECK(judge.presses == 100 && legato_frame_stable_clock_is_waiting(clock));
    legato_replay_cursor_finish(judge.replay);
    play_to(clock, &judge, LEGATO_SECOND);
    CHECK(legato_frame_stable_clock_get_time(clock) == LEGATO_SECOND && heap.allocations == allocations);

    legato_replay_cursor_restart(judge.replay);
    CHECK(legato_replay_cursor_get_stats(judge.replay).index == -1);
    legato_replay_cursor_reset(judge.replay);
    CHECK(legato_replay_cursor_get_stats(judge.replay).size == 0);
    legato_frame_stable_clock_reset(clock);
    CHECK(legato_frame_stable_clock_advance(clock, (legato_playhead){7, 1, false}, NULL, NULL, NULL) == 1);
    legato_frame_stable_clock_destroy(clock);
    legato_replay_cursor_destroy(judge.replay);
    CHECK(heap.bytes == 0);
}
