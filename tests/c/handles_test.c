// What the match does not reach.

#include "check.h"

/// Packed, so that most of its fields are not aligned.
#pragma pack(push, 1)
typedef struct Odd {
    uint8_t tag;
    int64_t far_x[2];
    double turn;
    uint64_t parent;
    int8_t lean;
    double tilt[4]; ///< With w first.
    uint32_t coins;
} Odd;
#pragma pack(pop)

void test_types(void) {
    legato_field fields[] = {legato_make_field(offsetof(Odd, far_x), LEGATO_INT64, 2, LEGATO_LINEAR),
                             legato_make_field(offsetof(Odd, turn), LEGATO_DOUBLE, 1, LEGATO_ANGLE),
                             legato_make_field(offsetof(Odd, parent), LEGATO_UINT64, 1, LEGATO_PARENT),
                             legato_make_field(offsetof(Odd, lean), LEGATO_INT8, 1, LEGATO_LINEAR),
                             legato_make_field(offsetof(Odd, tilt), LEGATO_DOUBLE, 0, LEGATO_ROTATION_WXYZ),
                             legato_make_field(offsetof(Odd, coins), LEGATO_UINT32, 1, LEGATO_LINEAR)};
    fields[0].flags = fields[1].flags = LEGATO_RELATIVE;
    legato_scene_options options = legato_default_scene_options();
    options.state = LEGATO_LAYOUT(Odd, fields);
    legato_scene* scene = legato_scene_create(&options, NULL);

    const int64_t base = INT64_MAX - 100;
    const legato_id ship = INT64_MIN + 5;
    const double quarter = acos(0);
    const Odd a = {1, {base, 0}, quarter, 0, -100, {1, 0, 0, 0}, UINT32_MAX};
    const Odd b = {2, {base + 10, 0}, quarter, 0, 100, {0, 0, 0, 1}, 1};
    const Odd rider = {3, {7, 0}, 0, (uint64_t)ship, 0, {1, 0, 0, 0}, 0};
    legato_scene_push(scene, stamp_at(0), ship, &a, NULL);
    legato_scene_push(scene, stamp_at(100 * MS), ship, &b, NULL);
    legato_scene_push(scene, stamp_at(0), 2, &rider, NULL);
    const legato_render_time time = legato_make_render_time(50 * MS);
    legato_scene_advance(scene, &time);

    legato_drawn drawn;
    CHECK(legato_scene_find(scene, ship, &drawn) && drawn.from == 0 && drawn.to == 100 * MS);
    const Odd* half = drawn.state;
    CHECK(half->tag == 1 && half->far_x[0] == base + 5 && half->lean == 0 && half->coins == 1U << 31U);
    CHECK_NEAR(half->tilt[0], sqrt(0.5), 1e-3);
    CHECK_NEAR(half->tilt[3], sqrt(0.5), 1e-3);
    CHECK(legato_scene_find(scene, 2, &drawn) && !drawn.orphaned);
    CHECK(drawn.source == LEGATO_SOURCE_HELD);
    CHECK(((const Odd*)drawn.state)->far_x[0] == base + 5 && ((const Odd*)drawn.state)->far_x[1] == 7);

    legato_snapshot_pair pair;
    CHECK(legato_scene_get_snapshots(scene, ship, &pair) && pair.to.time == 100 * MS && pair.t == 0.5);
    CHECK(((const Odd*)pair.from.state)->tag == 1 && ((const Odd*)pair.to.state)->tag == 2);
    CHECK(legato_scene_sample(scene, ship, 20 * MS, &drawn) && ((const Odd*)drawn.state)->lean == -60);

    const Odd packet[] = {{.tag = 8}, {.tag = 9, .coins = 5}};
    legato_items items = {packet, 2, sizeof(Odd), offsetof(Odd, tag), LEGATO_UINT8, 0, {0}};
    CHECK(legato_scene_push_all(scene, stamp_at(100 * MS), &items) == LEGATO_ADDED);
    CHECK(legato_scene_sample(scene, 9, 100 * MS, &drawn) && ((const Odd*)drawn.state)->coins == 5);
    items.state_offset = 1;
    CHECK(legato_scene_push_all(scene, stamp_at(200 * MS), &items) == LEGATO_INVALID);

    Odd poisoned = a;
    memset((char*)&poisoned + offsetof(Odd, turn), 255, sizeof(double));
    CHECK(legato_scene_push(scene, stamp_at(200 * MS), ship, &poisoned, NULL) == LEGATO_INVALID);
    CHECK(legato_scene_get_stats(scene).invalid == 1 &&
          strcmp(legato_outcome_to_string(LEGATO_INVALID), "invalid") == 0);
    legato_scene_destroy(scene);
}

/// A state of under 32 bytes takes another path through the library. It must draw the same.
void test_small_states(void) {
    legato_scene* scenes[2];
    for (int i = 0; i < 2; ++i) {
        legato_scene_options options = legato_default_scene_options();
        options.state = dot_layout();
        options.state.size = i == 0 ? sizeof(Dot) : 16 * sizeof(Dot);
        options.max_entities = 4;
        options.mode = LEGATO_READ_BRIDGE;
        scenes[i] = legato_scene_create(&options, NULL);
    }
    for (int ms = 0; ms < 2000; ms += 10) {
        const Dot state[16] = {{sinf((float)ms / 300)}};
        const legato_render_time time = legato_make_render_time(ms * MS);
        legato_drawn drawn[2];
        for (int i = 0; i < 2; ++i) {
            if (ms % 50 == 0) legato_scene_push(scenes[i], stamp_at((ms - 20) * MS), 1, state, NULL);
            legato_scene_advance(scenes[i], &time);
            CHECK(legato_scene_find(scenes[i], 1, &drawn[i]));
        }
        CHECK_NEAR(((const Dot*)drawn[0].state)->x, ((const Dot*)drawn[1].state)->x, 1e-5);
        CHECK(drawn[0].source == drawn[1].source && (ms != 1000 || drawn[0].source == LEGATO_SOURCE_EXTRAPOLATED));
    }
    for (int i = 0; i < 2; ++i) { // Another entity takes the first one's place, in a new epoch.
        const Dot state[16] = {{7}};
        legato_render_time time = legato_make_render_time(0);
        for (uint32_t epoch = 1; epoch <= 2; ++epoch) {
            legato_scene_push(scenes[i], (legato_stamp){0, time.epoch = epoch, 0}, epoch, state, NULL);
            CHECK(legato_scene_get_entities(scenes[i]).count == 2 - epoch);
            legato_scene_advance(scenes[i], &time);
            const legato_entities entities = legato_scene_get_entities(scenes[i]);
            CHECK(entities.count == 1 && entities.items[0].id == epoch);
            CHECK(epoch == 1 || ((const Dot*)entities.items[0].state)->x == 7);
        }
        legato_scene_destroy(scenes[i]);
    }
}

static void glide_along(void* state, const void* input, legato_duration length, legato_game_time time, bool replay,
                        void* context) {
    (void)time, (void)replay, (void)context;
    ((Dot*)state)->x += *(const float*)input * (float)length / 1e9F;
}

void test_smoothing(void) {
    legato_error_smoother_options options = legato_default_error_smoother_options();
    options.state = dot_layout();
    options.smoothing.snap_distance = 5;
    legato_error_smoother* smoother = legato_error_smoother_create(&options, NULL);
    const Dot zero = {0}, two = {2}, ten = {10};
    Dot dot = ten;
    legato_error_smoother_correct(smoother, &zero, &two);
    legato_error_smoother_advance(smoother, 25 * MS);
    legato_error_smoother_sample(smoother, &dot, &dot);
    CHECK_NEAR(dot.x, 8.5, 1e-6);
    legato_error_smoother_correct(smoother, &two, &ten);
    CHECK(!legato_error_smoother_is_easing(smoother));
    options.smoothing.fade = LEGATO_FADE_DECAY;
    CHECK(legato_error_smoother_set_smoothing(smoother, &options.smoothing, NULL));
    legato_error_smoother_correct(smoother, &zero, &two);
    legato_error_smoother_advance(smoother, LEGATO_SECOND / 60);
    legato_error_smoother_sample(smoother, &two, &dot);
    CHECK_NEAR(dot.x, 0.2, 1e-5);
    legato_error_smoother_destroy(smoother);

    legato_held_input_predictor_options held = legato_default_held_input_predictor_options();
    held.state = dot_layout();
    held.input_size = sizeof(float);
    held.move = glide_along;
    held.blend = 1;
    legato_held_input_predictor* predictor = legato_held_input_predictor_create(&held, NULL);
    const float speed = 10;
    legato_held_input_predictor_teleport(predictor, &zero);
    legato_held_input_predictor_hold(predictor, &speed);
    for (int ms = 0; ms <= 200; ms += 20) {
        const legato_render_time time = legato_make_render_time(ms * MS);
        legato_held_input_predictor_advance(predictor, &time);
    }
    CHECK_NEAR(legato_held_input_predictor_reconcile(predictor, stamp_at(100 * MS), &two, NULL).distance, 1, 1e-5);
    CHECK_NEAR(((const Dot*)legato_held_input_predictor_get_state(predictor))->x, 3, 1e-5);
    CHECK_NEAR(((const Dot*)legato_held_input_predictor_get_drawn(predictor))->x, 2, 1e-5);
    legato_held_input_predictor_destroy(predictor);
}

void test_ticks(void) {
    CHECK(legato_get_version() == LEGATO_VERSION_NUMBER && legato_unwrap(3, 16, 65535) == 65539);
    CHECK(legato_tick_at((legato_tick_rate){50, 1}, 100 * MS) == 5 && legato_tick_at((legato_tick_rate){0, 0}, 1) == 0);

    legato_fixed_step_options options = legato_default_fixed_step_options();
    options.rate.ticks = 50;
    legato_fixed_step* step = legato_fixed_step_create(&options, NULL);
    const legato_pace pace = legato_fixed_step_advance(step, 50 * MS);
    CHECK(pace.first_tick == 1 && pace.tick_count == 2 && pace.alpha == 0.5 && pace.time == 50 * MS);
    legato_fixed_step_destroy(step);

    const legato_clock_sync_options syncing = legato_default_clock_sync_options();
    legato_clock_sync* sync = legato_clock_sync_create(&syncing, NULL);
    legato_game_time time = 0;
    CHECK(!legato_clock_sync_get_server_time(sync, 0, &time));
    CHECK(legato_clock_sync_observe(sync, 110 * MS, 0, 5050 * MS, 10 * MS) == LEGATO_ADDED);
    CHECK(legato_clock_sync_get_server_time(sync, 200 * MS, &time));
    CHECK_NEAR(time, 5200 * MS, 1e5);
    CHECK(legato_clock_sync_set_server_speed(sync, 200 * MS, 0.5) <= LEGATO_REPLACED);
    CHECK(legato_clock_sync_get_stats(sync).server_speed == 0.5);
    legato_clock_sync_destroy(sync);

    // A packet of more inputs than go in at once.
    legato_input_buffer_options buffering = legato_default_input_buffer_options();
    buffering.input_size = sizeof(uint16_t);
    buffering.capacity = 1000;
    legato_input_buffer* buffer = legato_input_buffer_create(&buffering, NULL);
    uint16_t inputs[600], taken = 1;
    for (int i = 0; i < 600; ++i) inputs[i] = (uint16_t)i;
    CHECK(legato_input_buffer_take(buffer, 0, &taken) == LEGATO_INPUT_SOURCE_IDLE && taken == 0);
    CHECK(legato_input_buffer_push(buffer, 0, (legato_inputs){1, inputs, 600}) == LEGATO_ADDED);
    CHECK(legato_input_buffer_take(buffer, 600, &taken) == LEGATO_INPUT_SOURCE_FRESH && taken == 599);
    legato_input_buffer_destroy(buffer);
}

static void copy_push(legato_stamp stamp, legato_id id, const void* state, const legato_marks* marks, void* copy) {
    legato_recording_push(copy, stamp, id, state, marks);
}
static void copy_despawn(legato_stamp stamp, legato_id id, void* copy) { legato_recording_despawn(copy, stamp, id); }
static void copy_end(legato_stamp stamp, legato_absent absence, legato_game_time baseline, void* copy) {
    legato_recording_end_snapshot(copy, stamp, absence, baseline);
}
static void copy_event(legato_stamp stamp, uint64_t id, const void* data, const legato_id* owner, void* copy) {
    legato_recording_push_event(copy, stamp, id, data, owner);
}

void test_recording(void) {
    legato_recording_options options = legato_default_recording_options();
    options.state = dot_layout();
    options.event_size = 5;
    options.max_extrapolation = LEGATO_SECOND;
    legato_recording *original = legato_recording_create(&options, NULL),
                     *copy = legato_recording_create(&options, NULL);
    for (int i = 0; i < 2000; ++i) {
        const int snapshot = i / 2;
        const Dot dot = {(float)(snapshot * (i % 2 + 1))};
        legato_recording_push(original, stamp_at(snapshot * (100 * MS)), i % 2, &dot, NULL);
    }
    const legato_id owner = 1;
    legato_recording_despawn(original, stamp_at(100 * LEGATO_SECOND), 0);
    legato_recording_push_event(original, stamp_at(LEGATO_SECOND), 7, "bang", &owner);
    legato_recording_copy_to(original, &(legato_sink){copy_push, copy_despawn, copy_end, copy_event, copy, {0}});
    legato_recording_destroy(original);

    const legato_entities entities = legato_recording_get_entities(copy, 250 * MS);
    const legato_timed_events events = legato_recording_get_events(copy, 2 * LEGATO_SECOND, 0);
    const legato_changes changes = legato_recording_get_changes(copy, LEGATO_SECOND, 200 * LEGATO_SECOND);
    CHECK(entities.count == 2 && events.count == 1 && changes.count == 1);
    for (size_t i = 0; i < 2; ++i)
        CHECK(((const Dot*)entities.items[i].state)->x == (entities.items[i].id ? 5.0F : 2.5F));
    CHECK(events.items[0].undone && events.items[0].owner == 1 && strcmp(events.items[0].data, "bang") == 0);
    CHECK(changes.items[0].despawn && ((const Dot*)changes.items[0].state)->x == 999);
    CHECK(legato_recording_get_stats(copy).events == 1);

    const struct Item {
        Dot dot;
        int16_t id;
    } packet[] = {{{3}, -7}, {{4}, 8}};
    const legato_items items = {packet, 2, sizeof packet[0], offsetof(struct Item, id), LEGATO_INT16, 0, {0}};
    CHECK(legato_recording_push_all(copy, stamp_at(101 * LEGATO_SECOND), &items) == LEGATO_ADDED);
    legato_drawn drawn;
    CHECK(legato_recording_sample(copy, -7, 101 * LEGATO_SECOND + 50 * MS, &drawn) &&
          ((const Dot*)drawn.state)->x == 3);
    CHECK(strcmp(legato_source_to_string(drawn.source), "held") == 0); // It has no velocity to extrapolate along.
    legato_recording_destroy(copy);
}

void test_rhythm(void) {
    legato_audio_clock_options audio = legato_default_audio_clock_options();
    audio.follow = LEGATO_AUDIO_STEADY;
    audio.latency = 100 * MS;
    legato_audio_clock* clock = legato_audio_clock_create(&audio, NULL);
    legato_game_time heard = INT64_MIN;
    for (int ms = 0; ms <= 3000; ms += 5) {
        const legato_playhead next =
            legato_audio_clock_advance(clock, ms * MS, (legato_playhead){ms / 20 * (20 * MS), 1, false});
        CHECK(next.time >= heard && (ms < 1000 || next.time - heard > 4 * MS));
        heard = next.time;
    }
    CHECK_NEAR(heard, 2900 * MS, 20e6);
    legato_audio_clock_destroy(clock);

    legato_scroll_object notes[] = {legato_default_scroll_object(), legato_default_scroll_object()};
    notes[0].start = 500 * MS;
    notes[1].start = 1250 * MS;
    legato_scroll_point speeds[] = {{0, 1}, {1000 * MS, -1}, {1500 * MS, 1}};
    const legato_tempo_point tempos[] = {{0, 250}};
    legato_scroll_field_options options = legato_default_scroll_field_options();
    options.settings.time_range = 2 * LEGATO_SECOND;
    options.objects = notes;
    options.object_count = 2;
    options.speeds = speeds;
    options.speed_count = 3;
    options.tempos = tempos;
    options.tempo_count = 1;
    options.base_beat_ms = 500;
    legato_scroll_field* field = legato_scroll_field_create(&options, NULL);
    const legato_visible_objects visible = legato_scroll_field_advance(field, 0, 1);
    CHECK(visible.count == 2 && visible.items[1].index == 1);
    CHECK_NEAR(visible.items[1].position, 750, 1e-6);
    CHECK(legato_scroll_field_time_at(field, 500, 0) == 500 * MS);
    const legato_game_time hit = 0;
    CHECK(legato_scroll_field_set_end(field, 0, &hit) == LEGATO_REPLACED &&
          legato_scroll_field_get_alive(field, MS).count == 1);
    CHECK(legato_scroll_field_set_end(field, 2, &hit) == LEGATO_INVALID);
    legato_scroll_field_destroy(field);

    legato_error error;
    speeds[1].multiplier = 1e20;
    CHECK(!legato_scroll_field_create(&options, &error) && strstr(error.message, "at 1 s"));
    notes[0].parent = 1;
    CHECK(!legato_scroll_field_create(&options, &error) && strstr(error.message, "objects[0].parent"));
}

void test_batch(void) {
    legato_error error;
    legato_pose_batch_options options = legato_default_pose_batch_options();
    options.max_entities = 3;
    options.mode = LEGATO_READ_BRIDGE;
    legato_pose_batch* batch = legato_pose_batch_create(&options, &error);
    if (legato_get_vector_target() == NULL) {
        CHECK(batch == NULL && strstr(error.message, "LEGATO_BUILD_BATCH"));
        return;
    }
    struct {
        float position[3], rotation[4];
    } units[3] = {{{0, 0, 0}, {0, 0, 0, 1}}};
    legato_poses poses = {1, units[0].position, sizeof units[0], units[0].rotation, sizeof units[0], false, {0}};
    const uint32_t slot = 2;
    const legato_batch_push details = {.slot_of_each = &slot};
    CHECK(legato_pose_batch_push(batch, stamp_at(0), &poses, &details) == LEGATO_ADDED);
    units[0].position[0] = 8;
    CHECK(legato_pose_batch_push(batch, stamp_at(100 * MS), &poses, &details) == LEGATO_ADDED);
    const legato_render_time time = legato_make_render_time(25 * MS);
    legato_pose_batch_advance(batch, &time);

    legato_source sources[3];
    float matrix[16];
    poses.count = 3;
    CHECK(legato_pose_batch_draw(batch, 0, &poses, sources) && units[2].position[0] == 2);
    CHECK(sources[0] == LEGATO_SOURCE_NONE && sources[2] == LEGATO_SOURCE_INTERPOLATED);
    CHECK(legato_pose_batch_draw_matrices(batch, 2, matrix, 1, sizeof matrix, NULL) && matrix[12] == 2);
    CHECK(!legato_pose_batch_draw(batch, 1, &poses, NULL) &&
          !legato_pose_batch_draw_matrices(batch, 0, matrix, 1, 4, NULL));

    const legato_render_time later = legato_make_render_time(110 * MS);
    legato_pose_batch_advance(batch, &later);
    CHECK(legato_pose_batch_draw(batch, 0, &poses, sources) && sources[2] == LEGATO_SOURCE_EXTRAPOLATED);
    CHECK(units[2].position[0] > 8 && legato_pose_batch_get_foresight(batch).reach > 0);
    legato_pose_batch_destroy(batch);
}
