// Plays one match over a bad link with each netcode. What they draw must be equal, and right.

#include "check.h"
#include "game.h"

enum { SECONDS = 8, FRAME_MS = 13, FRAMES = SECONDS * 1000 / FRAME_MS, SNAPSHOTS = SECONDS * 20 + 1 };

void move_player(Entity* player, Command command) {
    player->velocity[0] = command.forward;
    player->velocity[1] = command.right;
    for (int i = 0; i < 2; ++i) player->origin[i] += player->velocity[i] / 64;
}

/// Where the target is at any time. It teleports at 5 s.
static double target_x(double seconds) { return 10 * sin(seconds) + (seconds >= 5 ? 500 : 0); }

static void simulate(Snapshot* world, Command command) {
    const int64_t tick = ++world->tick;
    const double t = (double)tick / 60, flight = t - 2;
    move_player(&world->entities[PLAYER], command);
    if (tick == 200) world->entities[PLAYER].origin[0] += 3; // A shove that the client cannot predict.

    const float half = (float)t / 2;
    world->entities[PLATFORM] = (Entity){.origin = {100, 0, (float)t},
                                         .velocity = {0, 0, 1},
                                         .orientation = {0, 0, sinf(half), cosf(half)},
                                         .spin = {0, 0, 1},
                                         .parent = NO_PARENT};
    const bool aboard = t >= 3;
    world->entities[RIDER] = (Entity){.origin = {aboard ? 2 : 98, 0, aboard ? 0 : 3},
                                      .orientation = {0, 0, 0, 1},
                                      .parent = aboard ? PLATFORM : NO_PARENT};
    world->entities[GRENADE] = (Entity){.origin = {0, 0, (float)(20 * flight - 5 * flight * flight)},
                                        .velocity = {0, 0, (float)(20 - 10 * flight)},
                                        .gravity = {0, 0, -10},
                                        .orientation = {0, 0, 0, 1},
                                        .parent = NO_PARENT};
    world->entities[TARGET] = (Entity){.origin = {(float)target_x(t)},
                                       .velocity = {(float)(10 * cos(t))},
                                       .orientation = {0, 0, 0, 1},
                                       .angles = {0, (float)(tick * 5 % 360), 0},
                                       .stride = (float)(tick % 40) / 40,
                                       .tile = {(int32_t)tick * 10, tick < 400 ? 0 : 9000},
                                       .tile_speed = {2400, 0},
                                       .health = 1000 - (int32_t)tick,
                                       .aim = (uint16_t)(tick * 700),
                                       .parent = NO_PARENT,
                                       .weapon = (uint8_t)(tick / 50),
                                       .teleports = t >= 5,
                                       .model = 7};
    for (int id = 0; id < ENTITY_COUNT; ++id) world->present[id] = id != GRENADE || (flight >= 0 && flight < 4);
    world->sound = tick % 30 == 0;
}

/// When a packet that is sent at `ms` arrives, or -1 if it is lost. Nothing gets through for a while at 4 s.
static int arrival(int ms) {
    const uint32_t hash = (uint32_t)ms * 2654435761U;
    if (hash >> 28U == 0 || (ms >= 4000 && ms < 4300)) return -1;
    return ms + 30 + (int)((hash >> 8U) % 25);
}

typedef struct Transcript {
    Frame frames[FRAMES];
    Entity judged[FRAMES]; ///< The target, as the server finds it for each frame's sight.
    bool was_judged[FRAMES];
    Snapshot sent[SNAPSHOTS];
    Entity last_player; ///< On the server.
} Transcript;

static void play(const Netcode* netcode, legato_read_mode mode, Transcript* out) {
    const legato_local_time boot = 1000 * LEGATO_SECOND;
    Heap heap = {0};
    void* net = netcode->open(mode, counting_allocator(&heap));
    const size_t allocations = heap.allocations;
    Snapshot world = {.entities = {{.orientation = {0, 0, 0, 1}, .parent = NO_PARENT}}};
    int frames = 0, snapshots = 0;

    for (int ms = 1; frames < FRAMES; ++ms) {
        for (int i = frames > 5 ? frames - 5 : 0; i < frames; ++i) {
            if (arrival((i + 1) * FRAME_MS) != ms) continue;
            netcode->server_receive(net, ms * MS, &out->frames[i].packet);
            if (out->frames[i].sight.stamped)
                out->was_judged[i] = netcode->server_rewind(net, ms * MS, &out->frames[i].sight, &out->judged[i]);
        }
        if ((world.tick + 1) * 1000 <= (int64_t)ms * 60) {
            simulate(&world, netcode->server_take(net, world.tick + 1));
            netcode->server_finish(net, ms * MS, &world);
            if (world.tick % 3 == 0) out->sent[snapshots++] = world;
        }
        for (int i = snapshots > 2 ? snapshots - 2 : 0; i < snapshots; ++i)
            if (arrival((i + 1) * 50) == ms) netcode->client_receive(net, boot + ms * MS, &out->sent[i]);
        if (ms % FRAME_MS == 0) {
            const Command command = {ms < 7000 ? 8 : 0, ms < 7000 && ms / 500 % 2 ? -4 : 0};
            netcode->client_frame(net, boot + ms * MS, command, &out->frames[frames++]);
        }
    }
    out->last_player = world.entities[PLAYER];
    CHECK(heap.allocations == allocations);
    netcode->close(net);
    CHECK(heap.bytes == 0);
}

static void check_equal(const Entity* a, const Entity* b) {
    enum { FLOATS = offsetof(Entity, tile) / sizeof(float) };
    float p[FLOATS], q[FLOATS];
    memcpy(p, a, sizeof p);
    memcpy(q, b, sizeof q);
    for (int i = 0; i < FLOATS; ++i) CHECK_NEAR(p[i], q[i], slack);
    CHECK_NEAR(a->tile[0], b->tile[0], ceil(slack));
    CHECK_NEAR(a->aim, b->aim, ceil(slack));
    CHECK_NEAR(a->health, b->health, ceil(slack));
    CHECK(a->tile[1] == b->tile[1] && a->tile_speed[0] == b->tile_speed[0] && a->parent == b->parent);
    CHECK(a->weapon == b->weapon && a->teleports == b->teleports && a->model == b->model);
}

static void check_same(const Transcript* c, const Transcript* cpp) {
    for (int i = 0; i < FRAMES; ++i) {
        const Frame *a = &c->frames[i], *b = &cpp->frames[i];
        CHECK_NEAR(a->time, b->time, slack * 1e6);
        CHECK(a->spawns == b->spawns && a->despawns == b->despawns && a->sounds == b->sounds);
        CHECK(a->packet.first_tick == b->packet.first_tick && a->packet.count == b->packet.count);
        CHECK(memcmp(a->packet.commands, b->packet.commands, sizeof a->packet.commands) == 0);
        CHECK(memcmp(a->sources, b->sources, sizeof a->sources) == 0 && c->was_judged[i] == cpp->was_judged[i]);
        for (int id = 0; id < ENTITY_COUNT; ++id) check_equal(&a->entities[id], &b->entities[id]);
        check_equal(&a->player, &b->player);
        check_equal(&a->replayed_rider, &b->replayed_rider);
        check_equal(&c->judged[i], &cpp->judged[i]);
    }
}

static void check_right(const Transcript* match, legato_read_mode mode) {
    int spawns = 0, despawns = 0, sounds = 0, judged = 0, guessed = 0;
    for (int i = 0; i < FRAMES; ++i) {
        const Frame* frame = &match->frames[i];
        spawns += frame->spawns;
        despawns += frame->despawns;
        sounds += frame->sounds;
        judged += match->was_judged[i];
        guessed += frame->sources[TARGET] == LEGATO_SOURCE_EXTRAPOLATED;
        if (mode != LEGATO_READ_HOLD || frame->sources[TARGET] != LEGATO_SOURCE_INTERPOLATED) continue;

        const double t = (double)frame->time / 1e9;
        CHECK_NEAR(frame->entities[TARGET].origin[0], target_x(t), 0.01);
        if (t > 5) CHECK_NEAR(frame->entities[RIDER].origin[1], 2 * sin(t), 0.01);
        if (match->was_judged[i]) check_equal(&match->judged[i], &frame->entities[TARGET]);
    }
    for (int i = 0; i < SNAPSHOTS; ++i) // Each that arrived is played once.
        sounds -= arrival((i + 1) * 50) >= 0 ? match->sent[i].sound : 0;
    CHECK(spawns == 4 && despawns == 1 && sounds == 0 && judged > FRAMES / 2);
    CHECK((guessed > 0) == (mode != LEGATO_READ_HOLD));
    CHECK(match->last_player.origin[0] > 50);
    CHECK_NEAR(match->frames[FRAMES - 1].player.origin[0], match->last_player.origin[0], 1e-4);
}

void test_match(void) {
    static Transcript c, cpp;
    const legato_read_mode modes[] = {LEGATO_READ_HOLD, LEGATO_READ_EXTRAPOLATE, LEGATO_READ_BRIDGE};
    for (int i = 0; i < 3; ++i) {
        printf("mode %d\n", modes[i]);
        memset(&c, 0, sizeof c);
        memset(&cpp, 0, sizeof cpp);
        play(&c_netcode, modes[i], &c);
        play(&cpp_netcode, modes[i], &cpp);
        check_same(&c, &cpp);
        check_right(&c, modes[i]);
    }
}
