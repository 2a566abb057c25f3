// A bad option or description gives an error that names the cause, and never aborts.

#include "check.h"

static void expect_refused(const legato_field* fields, size_t count, const char* cause) {
    legato_error_smoother_options options = legato_default_error_smoother_options();
    options.state = legato_make_layout(64, fields, count);
    legato_error error;
    CHECK(legato_error_smoother_create(&options, &error) == NULL);
    if (!strstr(error.message, cause)) fail(error.message, cause, 0);
}

#define REFUSED(cause, ...)                                                                                            \
    do {                                                                                                               \
        const legato_field fields[] = {__VA_ARGS__};                                                                   \
        expect_refused(fields, sizeof fields / sizeof fields[0], cause);                                               \
    } while (0)
#define VECTOR .type = LEGATO_FLOAT, .count = 3, .rule = LEGATO_LINEAR
#define PARENT .offset = 60, .type = LEGATO_UINT8, .rule = LEGATO_PARENT

void test_bad_layouts(void) {
    expect_refused(NULL, 1, "state.fields is null");
    REFUSED("fields[1]: type is not", {VECTOR}, {.offset = 12});
    REFUSED("rule is not", {.type = LEGATO_FLOAT, .rule = 99});
    REFUSED("unknown bit", {VECTOR, .flags = 64});
    REFUSED("reserved is not zero", {VECTOR, .reserved = {0, 1}});
    REFUSED("past the end", {VECTOR, .offset = 53});
    REFUSED("past the end", {VECTOR, .offset = SIZE_MAX});
    REFUSED("past the end", {.type = LEGATO_DOUBLE, .count = 1U << 29U});
    REFUSED("four floats or doubles", {.type = LEGATO_INT32, .rule = LEGATO_ROTATION});
    REFUSED("must be an integer", {.type = LEGATO_FLOAT, .rule = LEGATO_TELEPORT_COUNTER});
    REFUSED("period is negative", {.type = LEGATO_FLOAT, .rule = LEGATO_ANGLE, .period = -1});
    REFUSED("needs a period", {.type = LEGATO_UINT8, .rule = LEGATO_CYCLIC});
    REFUSED("integer angle needs a period", {.type = LEGATO_INT16, .rule = LEGATO_ANGLE});
    REFUSED("no velocity_type", {VECTOR, .velocity_offset = 12});
    REFUSED("its own velocity", {VECTOR, .velocity_type = LEGATO_FLOAT});
    REFUSED("velocity reaches past", {VECTOR, .velocity_type = LEGATO_DOUBLE, .velocity_offset = 48});
    REFUSED("only a field that blends", {.type = LEGATO_FLOAT, .velocity_type = LEGATO_FLOAT, .velocity_offset = 4});
    REFUSED("fields[0] and [1]: they overlap", {VECTOR}, {VECTOR, .offset = 8});
    REFUSED("another type or count", {VECTOR, .velocity_type = LEGATO_INT32, .velocity_offset = 12},
            {VECTOR, .offset = 12});
    REFUSED("velocities overlap", {VECTOR, .velocity_type = LEGATO_FLOAT, .velocity_offset = 24},
            {VECTOR, .offset = 12, .velocity_type = LEGATO_FLOAT, .velocity_offset = 28});
    REFUSED("both are LEGATO_MEASURED", {VECTOR, .flags = LEGATO_MEASURED},
            {VECTOR, .offset = 12, .flags = LEGATO_MEASURED});
    REFUSED("needs a LEGATO_PARENT", {VECTOR, .flags = LEGATO_RELATIVE});
    REFUSED("needs a position", {PARENT});
    REFUSED("no_parent does not fit", {PARENT, .no_parent = -1}, {VECTOR, .flags = LEGATO_RELATIVE});
    REFUSED("position of 2", {PARENT}, {VECTOR, .flags = LEGATO_RELATIVE},
            {.offset = 12, .type = LEGATO_FLOAT, .rule = LEGATO_ANGLE, .flags = LEGATO_RELATIVE});
}

static void stand(void* state, const void* input, int64_t tick, bool replay, void* context) {
    (void)state, (void)input, (void)tick, (void)replay, (void)context;
}
static void wait_a_step(void* state, const void* input, legato_duration length, legato_game_time time, bool replay,
                        void* context) {
    stand(state, input, time + length, replay, context);
}

/// Every handle: its name, the first of its options that is a plain number, and what makes the defaults good.
#define EACH_HANDLE(X)                                                                                                 \
    X(error_smoother, smoothing, good.state = dot_layout())                                                            \
    X(render_clock, smoothness, (void)0)                                                                               \
    X(scene, event_size, (good.state = dot_layout(), good.max_entities = 4, good.event_size = 4))                      \
    X(recording, event_size, good.state = dot_layout())                                                                \
    X(fixed_step, rate, (void)0)                                                                                       \
    X(predictor, capacity, (good.state = dot_layout(), good.input_size = 1, good.move = stand))                        \
    X(held_input_predictor, blend, (good.state = dot_layout(), good.input_size = 1, good.move = wait_a_step))          \
    X(clock_sync, max_drift, (void)0)                                                                                  \
    X(tick_pacer, rate, (void)0)                                                                                       \
    X(input_buffer, input_size, good.input_size = 1)                                                                   \
    X(lag_compensator, rate, (good.state = dot_layout(), good.max_entities = 4))                                       \
    X(world_predictor, input_size, good.input_size = 1)                                                                \
    X(rollback, input_size, good.input_size = 1)                                                                       \
    X(spectator, input_size, good.input_size = 1)                                                                      \
    X(predicted_scene, rate, (good.state = dot_layout(), good.max_entities = 4))                                       \
    X(tick_events, event_size, good.event_size = 1)                                                                    \
    X(audio_clock, follow, (void)0)                                                                                    \
    X(replay_cursor, input_size, good.input_size = 1)                                                                  \
    X(frame_stable_clock, step, (void)0)                                                                               \
    X(scroll_field, base_beat_ms, (void)0)

/// A bool may hold only 0 or 1, so those are left alone.
static bool has_bool(const char* handle, size_t at, size_t length) {
#define TOUCHES(name, member)                                                                                          \
    (strcmp(handle, #name) == 0 && offsetof(legato_##name##_options, member) < at + length &&                          \
     at < offsetof(legato_##name##_options, member) + sizeof((legato_##name##_options){.reserved = {0}}.member))
    return TOUCHES(recording, place_orphans) || TOUCHES(lag_compensator, place_orphans) ||
           TOUCHES(rollback, joins_later) || TOUCHES(rollback, sparse_saving) || TOUCHES(replay_cursor, live) ||
           TOUCHES(replay_cursor, frame_accurate) || TOUCHES(frame_stable_clock, stable);
}

/// Clears each word of the options in turn, and then sets all its bits. That makes huge, negative and NaN values.
#define POKE(name, first, prepare)                                                                                     \
    {                                                                                                                  \
        legato_##name##_options good = legato_default_##name##_options();                                              \
        good.allocator = counting_allocator(&heap);                                                                    \
        prepare;                                                                                                       \
        size_t refused = 0;                                                                                            \
        for (size_t at = offsetof(legato_##name##_options, first); at + 8 <= sizeof good; at += 4) {                   \
            for (int way = 0; way < 3 && !has_bool(#name, at, way == 2 ? 8 : 4); ++way) {                              \
                legato_##name##_options options = good;                                                                \
                memset((char*)&options + at, way == 0 ? 0 : 255, way == 2 ? 8 : 4);                                    \
                legato_##name* made = legato_##name##_create(&options, &error);                                        \
                CHECK((made == NULL) == (error.message[0] != 0));                                                      \
                refused += made == NULL;                                                                               \
                legato_##name##_destroy(made);                                                                         \
            }                                                                                                          \
        }                                                                                                              \
        CHECK(refused > 0 && legato_##name##_create(NULL, &error) == NULL && heap.bytes == 0);                         \
    }

void test_bad_options(void) {
    Heap heap = {0};
    legato_error error;
    EACH_HANDLE(POKE)

    legato_scene_options options = legato_default_scene_options();
    CHECK(!legato_scene_create(&options, &error) && strstr(error.message, "state.size is 0"));
    options.state.size = 4;
    options.capacity = 1;
    CHECK(!legato_scene_create(&options, &error));
    CHECK(strcmp(error.message, "capacity is 1, but must be from 2 to 16777216") == 0);
    options.capacity = options.max_entities = (size_t)1 << 24U;
    CHECK(!legato_scene_create(&options, &error) && strstr(error.message, "no room"));
    options.capacity = options.max_entities = 2;
    options.smoothing.fade = LEGATO_FADE_ADAPTIVE;
    CHECK(!legato_scene_create(&options, &error) && strstr(error.message, "LEGATO_MEASURED"));
    options.smoothing.fade = LEGATO_FADE_NONE;
    options.reserved[3] = 1;
    CHECK(!legato_scene_create(&options, &error) && strstr(error.message, "newer version"));
    options.reserved[3] = 0;

    legato_scene* scene = legato_scene_create(&options, &error);
    const legato_smoothing smoothing = legato_default_smoothing();
    CHECK(!legato_scene_set_smoothing(scene, &smoothing, &error) && strstr(error.message, "LEGATO_FADE_NONE"));
    CHECK(legato_scene_push(scene, stamp_at(0), 1, NULL, NULL) == LEGATO_INVALID);
    CHECK(legato_scene_push_event(scene, stamp_at(0), 1, "none", NULL) == LEGATO_INVALID);
    CHECK(legato_scene_end_snapshot(scene, stamp_at(0), 3, 0) == LEGATO_INVALID);
    CHECK(legato_scene_set_group(scene, 1, LEGATO_MAX_DELAY_GROUPS) == LEGATO_INVALID);
    legato_scene_destroy(scene);
}

/// Mistakes that C makes easy, and that would otherwise only draw badly.
void test_slips(void) {
    legato_error error;
    const legato_render_clock_options named = {.smoothness = 4 * MS}; // Its `fixed_delay` would be zero.
    CHECK(!legato_render_clock_create(&named, &error) && strstr(error.message, "default function"));

    legato_scene_options good = legato_default_scene_options();
    good.state = dot_layout();
    good.max_entities = 2;
    legato_scene_options options = good;
    options.max_guess = 100;
    CHECK(!legato_scene_create(&options, &error) && strstr(error.message, "max_guess is 100 nanoseconds"));
    options = good;
    options.mode = LEGATO_READ_EXTRAPOLATE;
    CHECK(!legato_scene_create(&options, &error) && strstr(error.message, "needs a field with a velocity"));
    options = good;
    options.state.field_count = 0;
    CHECK(!legato_scene_create(&options, &error) && strstr(error.message, "not a pointer"));

    // What a later version would read from `reserved` must not be garbage in a game that is built today.
    legato_scene* scene = legato_scene_create(&good, NULL);
    const Dot dot = {0};
    const legato_marks marks = {.reserved = {0, 0, 1}};
    legato_items items = {.first = &dot, .count = 1, .stride = sizeof dot, .id_type = LEGATO_UINT8, .reserved = {1}};
    CHECK(legato_scene_push(scene, stamp_at(0), 0, &dot, &marks) == LEGATO_INVALID);
    CHECK(legato_scene_push_all(scene, stamp_at(0), &items) == LEGATO_INVALID);
    items.reserved[0] = 0;
    CHECK(legato_scene_push_all(scene, stamp_at(0), &items) == LEGATO_ADDED);
    legato_scene_destroy(scene);

    // Smoothing that names only its fade has no snap distance.
    legato_error_smoother_options smoothed = legato_default_error_smoother_options();
    smoothed.state = dot_layout();
    smoothed.smoothing = (legato_smoothing){.fade = LEGATO_FADE_DECAY, .keep = 0.9};
    legato_error_smoother* smoother = legato_error_smoother_create(&smoothed, NULL);
    const Dot moved = {5};
    legato_error_smoother_correct(smoother, &dot, &moved);
    CHECK(legato_error_smoother_is_easing(smoother));
    legato_error_smoother_destroy(smoother);
}

/// Refuses the first allocation, then the second, and so on until the handle can be made.
#define STARVE(name, first, prepare)                                                                                   \
    for (heap.limit = 1;; ++heap.limit) {                                                                              \
        legato_##name##_options good = legato_default_##name##_options();                                              \
        good.allocator = counting_allocator(&heap);                                                                    \
        prepare;                                                                                                       \
        heap.allocations = 0;                                                                                          \
        legato_##name* made = legato_##name##_create(&good, &error);                                                   \
        legato_##name##_destroy(made);                                                                                 \
        CHECK(heap.bytes == 0);                                                                                        \
        if (made != NULL) break;                                                                                       \
        CHECK(strcmp(error.message, "out of memory") == 0);                                                            \
    }

void test_out_of_memory(void) {
    Heap heap = {0};
    legato_error error;
    EACH_HANDLE(STARVE)

    legato_recording_options options = legato_default_recording_options();
    options.allocator = counting_allocator(&heap);
    options.state = dot_layout();
    for (size_t allowed = 0; allowed < 30; ++allowed) {
        heap.limit = 0;
        legato_recording* recording = legato_recording_create(&options, NULL);
        heap.limit = heap.allocations + 1 + allowed;
        const Dot dot = {1};
        legato_outcome outcome = LEGATO_ADDED;
        for (int i = 0; outcome == LEGATO_ADDED; ++i)
            outcome = legato_recording_push(recording, stamp_at(i / 4 * MS), i % 4, &dot, NULL);
        CHECK(outcome == LEGATO_FULL);
        heap.limit = 0;
        CHECK(legato_recording_push(recording, stamp_at(100 * LEGATO_SECOND), 1, &dot, NULL) == LEGATO_ADDED);
        legato_recording_destroy(recording);
        CHECK(heap.bytes == 0);
    }

    legato_replay_cursor_options frames = legato_default_replay_cursor_options();
    frames.allocator = counting_allocator(&heap);
    frames.input_size = sizeof(int);
    for (size_t allowed = 0; allowed < 12; ++allowed) { // A replay loses nothing that it had taken.
        heap.limit = 0;
        legato_replay_cursor* replay = legato_replay_cursor_create(&frames, NULL);
        heap.limit = heap.allocations + 1 + allowed;
        int count = 0;
        while (legato_replay_cursor_push(replay, count * MS, &count, false) == LEGATO_ADDED) ++count;
        for (int i = 0; i < count; ++i) {
            legato_frame_crossing crossing;
            CHECK(legato_replay_cursor_advance(replay, count * MS, NULL));
            CHECK(legato_replay_cursor_get_crossed(replay, &crossing) && *(const int*)crossing.after == i);
        }
        legato_replay_cursor_destroy(replay);
        CHECK(heap.bytes == 0);
    }
}
