// A state of integers, as many engines send it.

#include <legato/legato.h>

#include <stdio.h>

// [state]
typedef struct Character {
    int32_t position[2], velocity[2];
    int32_t platform; // -1 while it stands on none.
    int32_t weapon, health;
    uint16_t aim;
    uint8_t respawns;
} Character;

static const legato_field character_fields[] = {
    {.offset = offsetof(Character, position),
     .type = LEGATO_INT32,
     .count = 2,
     .rule = LEGATO_LINEAR,
     .flags = LEGATO_MEASURED | LEGATO_RELATIVE,
     .velocity_type = LEGATO_INT32,
     .velocity_offset = offsetof(Character, velocity),
     .velocity_scale = 50.0 / 256},
    {.offset = offsetof(Character, platform), .type = LEGATO_INT32, .rule = LEGATO_PARENT, .no_parent = -1},
    {.offset = offsetof(Character, weapon), .type = LEGATO_INT32, .count = 2, .rule = LEGATO_STEP_TO_NEWER},
    {.offset = offsetof(Character, aim), .type = LEGATO_UINT16, .rule = LEGATO_ANGLE, .period = 65536},
    {.offset = offsetof(Character, respawns), .type = LEGATO_UINT8, .rule = LEGATO_TELEPORT_COUNTER},
};
// [/state]

int main(void) {
    legato_scene_options options = legato_default_scene_options();
    options.state = LEGATO_LAYOUT(Character, character_fields);
    options.max_entities = 2;
    legato_error error;
    legato_scene* scene = legato_scene_create(&options, &error);
    if (!scene) return fprintf(stderr, "legato: %s\n", error.message), 1;

    for (int i = 0; i < 2; ++i) {
        const legato_stamp stamp = {.time = 40 * LEGATO_MILLISECOND * i};
        const Character platform = {.position = {100 * i, 0}, .platform = -1};
        const Character rider = {.position = {5, 0}, .platform = 0, .weapon = i, .aim = i == 0 ? 65000 : 1000};
        legato_scene_push(scene, stamp, 0, &platform, NULL);
        legato_scene_push(scene, stamp, 1, &rider, NULL);
    }
    const legato_render_time halfway = legato_make_render_time(20 * LEGATO_MILLISECOND);
    legato_scene_advance(scene, &halfway);

    legato_drawn drawn;
    const Character* rider = legato_scene_find(scene, 1, &drawn) ? drawn.state : NULL;
    const bool right = rider && rider->position[0] == 55 && rider->weapon == 1 && rider->aim == 232;
    legato_scene_destroy(scene);
    return right ? 0 : 1;
}
