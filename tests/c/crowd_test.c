// A frame blends its entities a block at a time. It must draw what a read of each one by itself gives.

#include "check.h"

enum { WALKERS = 70, ON_FOOT = -1 };

typedef struct Walker {
    float position[3], rotation[4], velocity[3];
    int16_t parent;
    uint16_t yaw;
    uint8_t weapon, teleports;
    uint16_t model;
} Walker;

/// Every ninth boards the first for a while, and each teleports now and then.
static Walker walker_at(int id, int tick) {
    const float turn = 0.1F * (float)(tick + id);
    return (Walker){.position = {(float)id, 10 * sinf(turn), (float)tick},
                    .rotation = {0, sinf(turn), 0, cosf(turn)},
                    .velocity = {0, 20 * cosf(turn), 20},
                    .parent = id % 9 == 4 && (tick + id) % 10 < 5 ? 0 : ON_FOOT,
                    .yaw = (uint16_t)(9000 * tick + id),
                    .weapon = (uint8_t)(tick + id),
                    .teleports = (uint8_t)((tick + id) / 13),
                    .model = (uint16_t)(tick * id)};
}

/// Each snapshot has every `period`th walker.
static void expect_as_sampled(legato_layout layout, int period) {
    legato_scene_options options = legato_default_scene_options();
    options.state = layout;
    options.max_entities = WALKERS;
    legato_scene* scene = legato_scene_create(&options, NULL);
    size_t blended = 0;
    for (int tick = 0; tick < 30; ++tick) {
        for (int id = tick % period; id < WALKERS; id += period) {
            const Walker walker = walker_at(id, tick);
            CHECK(legato_scene_push(scene, stamp_at(50 * MS * tick), id, &walker, NULL) == LEGATO_ADDED);
        }
        const legato_render_time time = legato_make_render_time((50 * (tick - period) - 20) * MS);
        legato_scene_advance(scene, &time);
        for (legato_id id = 0; id < WALKERS; ++id) {
            legato_drawn drawn, alone;
            if (!legato_scene_find(scene, id, &drawn)) continue;
            CHECK(legato_scene_sample(scene, id, drawn.time, &alone));
            CHECK(drawn.source == alone.source && drawn.from == alone.from && drawn.to == alone.to);
            CHECK(memcmp(drawn.state, alone.state, layout.size) == 0);
            blended += drawn.source == LEGATO_SOURCE_INTERPOLATED;
        }
    }
    CHECK(blended > (size_t)15 * WALKERS);
    legato_scene_destroy(scene);
}

/// A rider is guessed and glided in its parent's frame, just as a walker on foot is in the world.
static void expect_a_rider_bridged_as_on_foot(legato_layout layout) {
    legato_scene_options options = legato_default_scene_options();
    options.state = layout;
    options.mode = LEGATO_READ_BRIDGE;
    legato_scene* scene = legato_scene_create(&options, NULL);
    for (int frame = 0; frame < 200; ++frame) {
        for (int id = 0; id < 3 && frame % 5 == 0; ++id) {
            const float x = id == 0 ? 100 : sinf(0.05F * (float)frame);
            const Walker walker = {.position = {x}, .rotation = {0, 0, 0, 1}, .parent = id == 1 ? 0 : ON_FOOT};
            legato_scene_push(scene, stamp_at(10 * MS * frame), id, &walker, NULL);
        }
        const legato_render_time time = legato_make_render_time((10 * frame + 3) * MS);
        legato_scene_advance(scene, &time);
        legato_drawn rider, on_foot;
        if (!legato_scene_find(scene, 1, &rider) || !legato_scene_find(scene, 2, &on_foot)) continue;
        CHECK_NEAR(((const Walker*)rider.state)->position[0] - 100, ((const Walker*)on_foot.state)->position[0], 1e-4);
    }
    CHECK(legato_scene_get_stats(scene).extrapolated == 2);
    legato_scene_destroy(scene);
}

void test_crowd(void) {
    legato_field fields[] = {legato_make_field(offsetof(Walker, position), LEGATO_FLOAT, 3, LEGATO_LINEAR),
                             legato_make_field(offsetof(Walker, rotation), LEGATO_FLOAT, 4, LEGATO_ROTATION),
                             legato_make_field(offsetof(Walker, yaw), LEGATO_UINT16, 1, LEGATO_ANGLE),
                             legato_make_field(offsetof(Walker, weapon), LEGATO_UINT8, 1, LEGATO_STEP_TO_NEWER),
                             legato_make_field(offsetof(Walker, teleports), LEGATO_UINT8, 1, LEGATO_TELEPORT_COUNTER),
                             legato_make_field(offsetof(Walker, parent), LEGATO_INT16, 1, LEGATO_PARENT)};
    fields[2].period = 65536;
    fields[5].no_parent = ON_FOOT;
    for (int period = 1; period <= 3; period += 2) { // States that are kept in place, and states in cells.
        expect_as_sampled(legato_make_layout(offsetof(Walker, rotation) + sizeof(float), fields, 1), period);
        expect_as_sampled(legato_make_layout(offsetof(Walker, rotation) + 2 * sizeof(float), fields, 1), period);
        expect_as_sampled(legato_make_layout(offsetof(Walker, velocity), fields, 2), period);
        expect_as_sampled(legato_make_layout(sizeof(Walker), fields, 5), period);
    }

    fields[0].flags = fields[1].flags = LEGATO_RELATIVE;
    expect_a_rider_bridged_as_on_foot(LEGATO_LAYOUT(Walker, fields));

    fields[0].velocity_type = LEGATO_FLOAT;
    fields[0].velocity_offset = offsetof(Walker, velocity);
    legato_layout layout = LEGATO_LAYOUT(Walker, fields);
    expect_as_sampled(layout, 1);
    layout.hermite = true;
    expect_as_sampled(layout, 1);
}
