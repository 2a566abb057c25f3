// A client and a server on the C interface.

#include "check.h"
#include "game.h"

#define FIELD(member, number_type, numbers, field_rule)                                                                \
    .offset = offsetof(Entity, member), .type = (number_type), .count = (numbers), .rule = (field_rule)
#define MOVING(member, number_type) .velocity_type = (number_type), .velocity_offset = offsetof(Entity, member)

static const legato_field entity_fields[] = {
    {FIELD(origin, LEGATO_FLOAT, 3, LEGATO_LINEAR), MOVING(velocity, LEGATO_FLOAT),
     .flags = LEGATO_MEASURED | LEGATO_RELATIVE},
    {FIELD(velocity, LEGATO_FLOAT, 3, LEGATO_LINEAR), MOVING(gravity, LEGATO_FLOAT)},
    {FIELD(orientation, LEGATO_FLOAT, 4, LEGATO_ROTATION), MOVING(spin, LEGATO_FLOAT), .flags = LEGATO_RELATIVE},
    {FIELD(angles, LEGATO_FLOAT, 3, LEGATO_ANGLE_DEGREES)},
    {FIELD(stride, LEGATO_FLOAT, 1, LEGATO_CYCLIC)},
    {FIELD(tile, LEGATO_INT32, 2, LEGATO_LINEAR), MOVING(tile_speed, LEGATO_INT16), .velocity_scale = 0.25,
     .teleport_distance = 5000},
    {FIELD(health, LEGATO_INT32, 1, LEGATO_LINEAR), .flags = LEGATO_UNGUESSED},
    {FIELD(aim, LEGATO_UINT16, 1, LEGATO_ANGLE), .period = 65536},
    {FIELD(parent, LEGATO_INT16, 1, LEGATO_PARENT), .no_parent = NO_PARENT},
    {FIELD(weapon, LEGATO_UINT8, 1, LEGATO_STEP_TO_NEWER)},
    {FIELD(teleports, LEGATO_UINT8, 1, LEGATO_TELEPORT_COUNTER)},
};
static const legato_tick_rate rate = {60, 1};

typedef struct Net {
    legato_read_mode mode;
    legato_render_clock* clock;
    legato_scene* scene;
    legato_recording* demo;
    legato_tick_pacer* pacer;
    legato_predictor* player;
    legato_input_buffer* commands;
    legato_lag_compensator* past;
} Net;

static void move(void* state, const void* input, int64_t tick, bool replay, void* context) {
    (void)tick, (void)replay, (void)context;
    move_player(state, *(const Command*)input);
}

static void* open_net(legato_read_mode mode, legato_allocator allocator) {
    legato_layout layout = LEGATO_LAYOUT(Entity, entity_fields);
    layout.hermite = true;
    const legato_duration reach = mode == LEGATO_READ_EXTRAPOLATE ? 100 * MS : 0;

    legato_render_clock_options clock = legato_default_render_clock_options();
    clock.extrapolation = reach;

    legato_scene_options scene = legato_default_scene_options();
    scene.state = layout;
    scene.event_size = sizeof(int32_t);
    scene.max_entities = 8;
    scene.mode = mode;
    scene.max_extrapolation = reach;
    if (mode == LEGATO_READ_EXTRAPOLATE) scene.smoothing.fade = LEGATO_FADE_ADAPTIVE;

    legato_recording_options demo = legato_default_recording_options(); // It grows, so it has a heap of its own.
    demo.state = layout;
    demo.keep = LEGATO_SECOND;

    legato_tick_pacer_options pacer = legato_default_tick_pacer_options();

    legato_predictor_options player = legato_default_predictor_options();
    player.state = layout;
    player.input_size = sizeof(Command);
    player.move = move;
    player.smoothing.curve = LEGATO_EASE_SMOOTHSTEP;

    legato_input_buffer_options commands = legato_default_input_buffer_options();
    commands.input_size = sizeof(Command);

    legato_lag_compensator_options past = legato_default_lag_compensator_options();
    past.state = layout;
    past.max_entities = 8;
    past.max_extrapolation = reach;

    clock.allocator = scene.allocator = pacer.allocator = player.allocator = allocator;
    commands.allocator = past.allocator = allocator;
    Net* net = malloc(sizeof *net);
    CHECK(net != NULL);
    *net = (Net){mode,
                 legato_render_clock_create(&clock, NULL),
                 legato_scene_create(&scene, NULL),
                 legato_recording_create(&demo, NULL),
                 legato_tick_pacer_create(&pacer, NULL),
                 legato_predictor_create(&player, NULL),
                 legato_input_buffer_create(&commands, NULL),
                 legato_lag_compensator_create(&past, NULL)};
    CHECK(net->clock && net->scene && net->demo && net->pacer && net->player && net->commands && net->past);
    return net;
}

static void close_net(void* opened) {
    Net* net = opened;
    legato_render_clock_destroy(net->clock);
    legato_scene_destroy(net->scene);
    legato_recording_destroy(net->demo);
    legato_tick_pacer_destroy(net->pacer);
    legato_predictor_destroy(net->player);
    legato_input_buffer_destroy(net->commands);
    legato_lag_compensator_destroy(net->past);
    free(net);
}

static void client_receive(void* opened, legato_local_time now, const Snapshot* snapshot) {
    Net* net = opened;
    legato_stamp stamp;
    if (!legato_render_clock_observe(net->clock, now, legato_time_of_tick(rate, snapshot->tick), &stamp)) return;
    legato_tick_pacer_observe(net->pacer, now, snapshot->report);
    const legato_correction correction =
        legato_predictor_reconcile(net->player, snapshot->tick, &snapshot->entities[PLAYER]);
    int64_t acknowledged = 0;
    CHECK(correction.outcome > LEGATO_REPLACED ||
          (legato_predictor_get_acknowledged(net->player, &acknowledged) && acknowledged == snapshot->tick));
    for (legato_id id = PLATFORM; id < ENTITY_COUNT; ++id) {
        if (!snapshot->present[id]) continue;
        legato_scene_push(net->scene, stamp, id, &snapshot->entities[id], NULL);
        legato_recording_push(net->demo, stamp, id, &snapshot->entities[id], NULL);
    }
    legato_scene_end_snapshot(net->scene, stamp, LEGATO_ABSENT_GONE, 0);
    legato_recording_end_snapshot(net->demo, stamp, LEGATO_ABSENT_GONE, 0);
    const legato_id owner = TARGET;
    if (snapshot->sound) legato_scene_push_event(net->scene, stamp, (uint64_t)snapshot->tick, &snapshot->sound, &owner);
}

static void client_frame(void* opened, legato_local_time now, Command command, Frame* frame) {
    Net* net = opened;
    const legato_pace pace = legato_tick_pacer_advance(net->pacer, now);
    for (int64_t i = 0; i < pace.tick_count; ++i) legato_predictor_predict(net->player, pace.first_tick + i, &command);
    if (pace.known) legato_predictor_advance(net->player, pace.elapsed, pace.alpha);
    frame->player = *(const Entity*)legato_predictor_get_drawn(net->player);

    const legato_inputs pending = legato_predictor_get_pending(net->player, MAX_COMMANDS);
    frame->packet.first_tick = pending.first_tick;
    frame->packet.count = pending.count;
    memcpy(frame->packet.commands, pending.items, pending.count * sizeof(Command));

    const legato_foresight foresight = legato_scene_get_foresight(net->scene);
    const legato_render_time time =
        legato_render_clock_advance(net->clock, now, net->mode == LEGATO_READ_BRIDGE ? &foresight : NULL);
    legato_scene_advance(net->scene, &time);
    frame->time = time.time;

    legato_drawn drawn;
    const legato_entities entities = legato_scene_get_entities(net->scene);
    for (size_t i = 0; i < entities.count; ++i) {
        const legato_id id = entities.items[i].id;
        frame->entities[id] = *(const Entity*)entities.items[i].state;
        CHECK(legato_scene_find(net->scene, id, &drawn));
        frame->sources[id] = drawn.source;
        if (id == TARGET) frame->sight = legato_make_sight(&drawn);
    }
    const legato_changes changes = legato_scene_get_changes(net->scene);
    for (size_t i = 0; i < changes.count; ++i) ++*(changes.items[i].despawn ? &frame->despawns : &frame->spawns);
    const legato_timed_events events = legato_scene_get_events(net->scene);
    for (size_t i = 0; i < events.count; ++i) frame->sounds += *(const int32_t*)events.items[i].data;
    if (legato_recording_sample(net->demo, RIDER, time.time - 500 * MS, &drawn))
        frame->replayed_rider = *(const Entity*)drawn.state;
}

static void server_receive(void* opened, legato_game_time now, const Packet* packet) {
    const legato_inputs inputs = {packet->first_tick, packet->commands, packet->count};
    legato_input_buffer_push(((Net*)opened)->commands, now, inputs);
}

static Command server_take(void* opened, int64_t tick) {
    Command command;
    legato_input_buffer_take(((Net*)opened)->commands, tick, &command);
    return command;
}

static void server_finish(void* opened, legato_game_time now, Snapshot* snapshot) {
    Net* net = opened;
    legato_lag_compensator_push(net->past, legato_time_of_tick(rate, snapshot->tick), TARGET,
                                &snapshot->entities[TARGET], NULL);
    snapshot->report = legato_input_buffer_report(net->commands, now);
}

static bool server_rewind(void* opened, legato_game_time now, const legato_sight* sight, Entity* target) {
    Net* net = opened;
    if (legato_lag_compensator_rewind(net->past, now, sight) != LEGATO_TRUST_FULL) return false;
    const Entity* found = legato_lag_compensator_sample(net->past, TARGET);
    CHECK(legato_lag_compensator_get_entities(net->past).count == (found != NULL));
    if (found != NULL) *target = *found;
    return found != NULL;
}

const Netcode c_netcode = {open_net,       close_net,   client_receive, client_frame,
                           server_receive, server_take, server_finish,  server_rewind};
