#include "check.h"

/// A deterministic world: each player walks by their input, and the history of all is hashed.
typedef struct World {
    int32_t x[2];
    uint64_t hash;
} World;

static void run_tick(World* world, const int32_t* inputs) {
    for (int player = 0; player < 2; ++player) {
        world->x[player] += inputs[player];
        world->hash = world->hash * 31 + (uint64_t)world->x[player];
    }
}

typedef struct Machine {
    World world, saved[160];
    legato_predicted_scene* present;
    legato_tick_events* sounds;
    int played;
} Machine;

static void open_machine(Machine* machine, Heap* heap) {
    legato_predicted_scene_options present = legato_default_predicted_scene_options();
    present.state = dot_layout();
    present.max_entities = 4;
    legato_tick_events_options sounds = legato_default_tick_events_options();
    sounds.event_size = sizeof(int64_t);
    present.allocator = sounds.allocator = counting_allocator(heap);
    *machine = (Machine){.present = legato_predicted_scene_create(&present, NULL),
                         .sounds = legato_tick_events_create(&sounds, NULL)};
    CHECK(machine->present && machine->sounds);
}

static void close_machine(Machine* machine) {
    legato_predicted_scene_destroy(machine->present);
    legato_tick_events_destroy(machine->sounds);
}

/// Every tenth tick makes a sound. `match` is null where no checksums are asked for.
static void follow(Machine* machine, const legato_rollback_plan* plan, legato_rollback* match) {
    for (size_t i = 0; i < plan->step_count; ++i) {
        const legato_rollback_step* step = &plan->steps[i];
        if (step->load != LEGATO_UNSET) machine->world = machine->saved[step->load];
        if (step->run) run_tick(&machine->world, step->inputs);
        if (step->save != LEGATO_UNSET) machine->saved[step->save] = machine->world;
        if (step->checksum) legato_rollback_push_checksum(match, step->tick, machine->world.hash);
        if (step->run && step->tick % 10 == 0)
            legato_tick_events_push(machine->sounds, step->tick, 1, &step->tick, false);
        for (int player = 0; player < 2; ++player) {
            const Dot dot = {(float)machine->world.x[player]};
            legato_predicted_scene_push(machine->present, step->tick, player, &dot);
        }
    }
    const legato_due_tick_events due = legato_tick_events_advance(machine->sounds, plan);
    for (size_t i = 0; i < due.count; ++i) {
        CHECK(!due.items[i].undone && *(const int64_t*)due.items[i].data == due.items[i].tick);
        ++machine->played;
    }
}

static float drawn_x(const legato_predicted_scene* present, legato_id id) {
    legato_drawn drawn;
    CHECK(legato_predicted_scene_find(present, id, &drawn));
    return ((const Dot*)drawn.state)->x;
}

static void guess_still(void* guess, const void* last, int64_t age, void* context) {
    CHECK(age >= 1 && *(const int32_t*)guess == *(const int32_t*)last);
    *(int32_t*)guess = 0;
    ++*(int*)context;
}

void test_peers(void) {
    static Machine machines[3]; // Two peers and a spectator.
    Heap heap = {0};
    legato_rollback* matches[2];
    int guesses = 0;
    for (size_t peer = 0; peer < 2; ++peer) {
        legato_rollback_options options = legato_default_rollback_options();
        options.input_size = sizeof(int32_t);
        options.self = peer;
        options.guess = peer == 0 ? guess_still : NULL;
        options.context = &guesses;
        matches[peer] = legato_rollback_create(&options, NULL);
        CHECK(legato_rollback_get_slot_count(matches[peer]) <= 160);
    }
    legato_spectator_options watching = legato_default_spectator_options();
    watching.input_size = sizeof(int32_t);
    legato_spectator* spectator = legato_spectator_create(&watching, NULL);
    for (int i = 0; i < 3; ++i) open_machine(&machines[i], &heap);
    const size_t allocations = heap.allocations;

    legato_desync desync;
    for (int frame = 0; frame < 500; ++frame) {
        const legato_local_time now = frame * LEGATO_SECOND / 60;
        if (frame == 300) { // All have come to rest, and agree.
            CHECK(machines[0].world.x[1] != 0 && machines[0].world.x[1] == machines[2].world.x[1]);
            CHECK(drawn_x(machines[0].present, 1) == (float)machines[1].world.x[1]);
            CHECK(!legato_rollback_take_desync(matches[0], &desync));
            machines[1].world.hash += 1;
            for (int slot = 0; slot < 160; ++slot) machines[1].saved[slot].hash += 1;
        }
        for (size_t peer = 0; peer < 2; ++peer) {
            const int32_t input = frame < 200 ? frame / 7 % 3 + (int32_t)peer : 0;
            CHECK(legato_rollback_hold(matches[peer], peer, &input) == LEGATO_REPLACED);
            CHECK(legato_rollback_hold(matches[peer], 1 - peer, &input) == LEGATO_INVALID);
            const legato_rollback_plan plan = legato_rollback_advance(matches[peer], now);
            follow(&machines[peer], &plan, matches[peer]);
            CHECK(legato_predicted_scene_advance(machines[peer].present, &plan, NULL, NULL));
            if (frame % 4 != 0) continue; // Three packets in four are lost.
            const legato_rollback_report report = legato_rollback_get_report(matches[peer], 1 - peer);
            legato_rollback_push(matches[1 - peer], peer, legato_rollback_get_pending(matches[peer], peer, 1 - peer));
            legato_rollback_observe(matches[1 - peer], now, peer, &report);
        }
        legato_spectator_push(spectator,
                              legato_rollback_get_confirmed_inputs(matches[0], legato_spectator_get_wanted(spectator)));
        const legato_rollback_plan plan = legato_spectator_advance(spectator, now);
        follow(&machines[2], &plan, NULL);
    }
    const legato_rollback_stats stats = legato_rollback_get_stats(matches[0]);
    CHECK(stats.rollbacks > 10 && stats.refused == 0 && guesses > 0 && machines[0].played == stats.tick / 10);
    CHECK(legato_rollback_take_desync(matches[0], &desync) && desync.peer == 1 && desync.ours != desync.theirs);
    CHECK(heap.allocations == allocations);

    legato_rollback_report forged = legato_rollback_get_report(matches[1], 0);
    forged.peers[0].status = 256;
    CHECK(legato_rollback_observe(matches[0], 0, 1, &forged) == LEGATO_INVALID);

    // A peer leaves, and comes back.
    legato_rollback_disconnect(matches[0], 1);
    legato_admission admission;
    for (int frame = 500; !legato_rollback_admit(matches[0], 1, 30, &admission); ++frame) {
        CHECK(frame < 600);
        const legato_rollback_plan plan = legato_rollback_advance(matches[0], frame * LEGATO_SECOND / 60);
        follow(&machines[0], &plan, matches[0]);
    }
    legato_rollback_reset(matches[1]);
    CHECK(legato_rollback_join(matches[1], &admission) <= LEGATO_REPLACED);
    CHECK(legato_rollback_get_peer(matches[1], 1).joins == 2);

    for (int i = 0; i < 3; ++i) close_machine(&machines[i]);
    for (int i = 0; i < 2; ++i) legato_rollback_destroy(matches[i]);
    legato_spectator_destroy(spectator);
}

/// The client runs 6 ticks ahead of the server. Entity 9 is only in a scene, which is drawn beside the prediction.
void test_predicted_world(void) {
    static Machine client;
    Heap heap = {0};
    int guesses = 0;
    open_machine(&client, &heap);
    legato_world_predictor_options options = legato_default_world_predictor_options();
    options.allocator = counting_allocator(&heap);
    options.input_size = sizeof(int32_t);
    options.players = 2;
    options.guess = guess_still;
    options.context = &guesses;
    legato_world_predictor* predictor = legato_world_predictor_create(&options, NULL);
    legato_scene_options remote = legato_default_scene_options();
    remote.state = dot_layout();
    remote.max_entities = 4;
    legato_scene* scene = legato_scene_create(&remote, NULL);
    const size_t allocations = heap.allocations;

    World server = {{0}, 0};
    const int32_t own = 1;
    CHECK(legato_world_predictor_hold(predictor, 0, &own) == LEGATO_REPLACED);
    CHECK(legato_world_predictor_hold(predictor, 2, &own) == LEGATO_INVALID);
    const legato_tick_rate rate = {60, 1};
    for (int64_t tick = 1; tick <= 100; ++tick) {
        const int32_t inputs[2] = {tick > 6, tick >= 20 && tick < 30 ? 5 : 0};
        run_tick(&server, inputs);
        legato_world_predictor_push(predictor, 1, (legato_inputs){tick, &inputs[1], 1});
        World* predicted = &client.saved[legato_world_predictor_reconcile(predictor, tick)];
        legato_world_predictor_judge(predictor, predicted->hash == server.hash);
        *predicted = server;

        const Dot far_away = {(float)tick};
        legato_scene_push(scene, stamp_at(legato_time_of_tick(rate, tick)), 9, &far_away, NULL);
        const legato_render_time time = legato_make_render_time(legato_time_of_tick(rate, tick - 2));
        legato_scene_advance(scene, &time);

        const legato_pace pace = {.first_tick = tick + 6,
                                  .tick_count = 1,
                                  .alpha = 1,
                                  .elapsed = LEGATO_SECOND / 60,
                                  .known = true,
                                  .jumped = tick == 1};
        const legato_rollback_plan plan = legato_world_predictor_advance(predictor, &pace);
        follow(&client, &plan, NULL);
        CHECK(legato_predicted_scene_advance(client.present, &plan, scene, &time));
    }
    legato_scene_destroy(scene); // What was drawn from it must outlive it.
    CHECK(legato_predicted_scene_get_entities(client.present).count == 3);
    CHECK(drawn_x(client.present, 0) == 100 && drawn_x(client.present, 1) == 50 && drawn_x(client.present, 9) == 98);
    const legato_inputs pending = legato_world_predictor_get_pending(predictor, 0, 4);
    CHECK(pending.first_tick == 103 && pending.count == 4 && ((const int32_t*)pending.items)[3] == 1);
    const legato_world_predictor_stats stats = legato_world_predictor_get_stats(predictor);
    CHECK(stats.rollbacks >= 10 && stats.rollbacks < 30 && stats.ahead == 6 && guesses > 0 &&
          heap.allocations == allocations);
    legato_world_predictor_destroy(predictor);
    close_machine(&client);
    CHECK(heap.bytes == 0);
}

/// The client predicted two sounds. The server's snapshot has one of them, and another that the client missed.
void test_server_events(void) {
    legato_tick_events_options options = legato_default_tick_events_options();
    options.event_size = 1;
    legato_tick_events* sounds = legato_tick_events_create(&options, NULL);
    for (int64_t tick = 1; tick <= 12; ++tick) {
        legato_tick_events_begin_tick(sounds, tick);
        if (tick == 3) CHECK(legato_tick_events_push(sounds, tick, 1, "a", false) == LEGATO_ADDED);
        if (tick == 5) CHECK(legato_tick_events_push(sounds, tick, 2, "b", false) == LEGATO_ADDED);
    }
    CHECK(legato_tick_events_advance_without_plan(sounds, NULL).count == 2);

    legato_tick_events_begin_snapshot(sounds, 1, 9);
    legato_tick_events_push(sounds, 3, 1, "a", false);
    legato_tick_events_push(sounds, 6, 3, "c", false);
    const legato_rollback_plan plan = {.first_tick = 10, .tick_count = 4, .confirmed = 9};
    const legato_due_tick_events due = legato_tick_events_advance(sounds, &plan);
    CHECK(due.count == 2 && due.items[0].undone && *(const char*)due.items[0].data == 'b');
    CHECK(!due.items[1].undone && due.items[1].late && due.items[1].key == 3 && due.items[1].age == 7);
    legato_tick_events_destroy(sounds);
}
