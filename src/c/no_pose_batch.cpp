// In place of pose_batch.cpp, for a build without the vector path. No batch can be made, so the calls that take one
// are here only for the linker.

#include "handle.hpp"

const char* legato_get_vector_target() { return nullptr; }

legato_pose_batch_options legato_default_pose_batch_options() { return {}; }

legato_pose_batch* legato_pose_batch_create(const legato_pose_batch_options*, legato_error* error) {
    legato::c::Check{error}.that(false, "this legato was built without the vector path: turn on LEGATO_BUILD_BATCH");
    return nullptr;
}

void legato_pose_batch_destroy(legato_pose_batch*) {}
legato_outcome legato_pose_batch_push(legato_pose_batch*, legato_stamp, const legato_poses*, const legato_batch_push*) {
    return LEGATO_INVALID;
}
legato_outcome legato_pose_batch_despawn(legato_pose_batch*, legato_stamp, size_t) { return LEGATO_INVALID; }
void legato_pose_batch_advance(legato_pose_batch*, const legato_render_time*) {}
legato_foresight legato_pose_batch_get_foresight(const legato_pose_batch*) { return {}; }
bool legato_pose_batch_draw(const legato_pose_batch*, size_t, const legato_poses*, legato_source*) { return false; }
bool legato_pose_batch_draw_matrices(const legato_pose_batch*, size_t, float*, size_t, size_t, legato_source*) {
    return false;
}
legato_pose_batch_stats legato_pose_batch_get_stats(const legato_pose_batch*) { return {}; }
void legato_pose_batch_reset(legato_pose_batch*) {}
