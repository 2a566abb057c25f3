// A client in C that draws one running player, from snapshots that come 20 times a second.

// [state]
#include <legato/legato.h>

typedef struct Player {
    float origin[3], velocity[3];
    float angles[3];
    int weapon;
} Player;

static const legato_field player_fields[] = {
    {.offset = offsetof(Player, origin),
     .type = LEGATO_FLOAT,
     .count = 3,
     .rule = LEGATO_LINEAR,
     .velocity_type = LEGATO_FLOAT,
     .velocity_offset = offsetof(Player, velocity)},
    {.offset = offsetof(Player, angles), .type = LEGATO_FLOAT, .count = 3, .rule = LEGATO_ANGLE_DEGREES},
};
// [/state]

#include <stdio.h>

typedef struct Packet {
    legato_game_time time;
    int count;
    legato_id ids[8];
    Player players[8];
} Packet;

static legato_render_clock* render_clock;
static legato_scene* scene;
static float drawn_x;

static void draw(legato_id id, const Player* player) {
    if (id == 1) drawn_x = player->origin[0];
}

static bool start(void) {
    // [create]
    legato_error error;
    const legato_render_clock_options clock_options = legato_default_render_clock_options();
    render_clock = legato_render_clock_create(&clock_options, &error);

    legato_scene_options options = legato_default_scene_options();
    options.state = LEGATO_LAYOUT(Player, player_fields);
    options.max_entities = 64;
    scene = render_clock ? legato_scene_create(&options, &error) : NULL;
    if (!scene) fprintf(stderr, "legato: %s\n", error.message);
    // [/create]
    return scene != NULL;
}

// [loop]
static void on_packet(legato_local_time now, const Packet* packet) {
    legato_stamp stamp;
    if (!legato_render_clock_observe(render_clock, now, packet->time, &stamp)) return;
    for (int i = 0; i < packet->count; ++i) legato_scene_push(scene, stamp, packet->ids[i], &packet->players[i], NULL);
    legato_scene_end_snapshot(scene, stamp, LEGATO_ABSENT_GONE, 0);
}

static void on_frame(legato_local_time now) {
    const legato_foresight foresight = legato_scene_get_foresight(scene);
    const legato_render_time time = legato_render_clock_advance(render_clock, now, &foresight);
    legato_scene_advance(scene, &time);

    const legato_entities players = legato_scene_get_entities(scene);
    for (size_t i = 0; i < players.count; ++i) draw(players.items[i].id, players.items[i].state);
}
// [/loop]

int main(void) {
    if (!start()) return 1;
    for (int ms = 0; ms <= 2000; ms += 10) {
        const Player player = {.origin = {(float)ms / 100}, .velocity = {10}};
        const Packet packet = {ms * LEGATO_MILLISECOND, 1, {1}, {player}};
        if (ms % 50 == 0) on_packet(ms * LEGATO_MILLISECOND, &packet);
        on_frame(ms * LEGATO_MILLISECOND);
    }
    const double delay = (double)legato_render_clock_get_stats(render_clock).delay / 1e9;
    printf("At 2 s the player is drawn at %.2f m, with an interpolation delay of %.0f ms\n", (double)drawn_x,
           delay * 1e3);
    legato_scene_destroy(scene);
    legato_render_clock_destroy(render_clock);

    const double error = (double)drawn_x - 10 * (2 - delay);
    return error > -0.01 && error < 0.01 ? 0 : 1;
}
