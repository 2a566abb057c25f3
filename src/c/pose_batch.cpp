#include "convert.hpp"

#include <legato/batch/pose_batch.hpp>

using namespace legato;
using namespace legato::c;

struct legato_pose_batch : Handle {
    static void check(Check& check, const legato_pose_batch_options& options) {
        check.count(options.max_entities, "max_entities", 1);
        check.count(options.capacity, "capacity", 2, 1024);
        check.that(options.mode == LEGATO_READ_HOLD || options.mode == LEGATO_READ_BRIDGE,
                   "mode must be LEGATO_READ_HOLD or LEGATO_READ_BRIDGE");
        check.duration(options.max_guess, "max_guess");
        check.room(options.max_entities, options.capacity, 0);
    }

    static bool are_floats(const float* first, std::size_t count, std::size_t stride, std::size_t floats) {
        return (first != nullptr || count == 0) && stride >= floats * sizeof(float) && stride % sizeof(float) == 0;
    }

    template <class Float>
    static std::optional<BasicPoseSpan<Float>> span_of(const legato_poses* poses) {
        if (poses == nullptr || !is_unused(poses->reserved) ||
            !are_floats(poses->positions, poses->count, poses->position_stride, 3) ||
            !are_floats(poses->rotations, poses->count, poses->rotation_stride, 4))
            return std::nullopt;
        return BasicPoseSpan<Float>{poses->count,           poses->positions,
                                    poses->position_stride, poses->rotations,
                                    poses->rotation_stride, poses->w_first ? QuatOrder::wxyz : QuatOrder::xyzw};
    }

    explicit legato_pose_batch(const legato_pose_batch_options& options)
        : Handle{options.allocator}, self{{.max_entities = options.max_entities,
                                           .capacity = options.capacity,
                                           .mode = static_cast<ReadMode>(options.mode),
                                           .max_guess = Duration{options.max_guess}},
                                          &memory} {}

    /// Nothing if those slots are not all there.
    [[nodiscard]] std::optional<BatchRead> read_of(std::size_t first, std::size_t count, legato_source* sources) const {
        if (first > self.size() || count > self.size() - first) return std::nullopt;
        return BatchRead{first, {reinterpret_cast<Source*>(sources), sources == nullptr ? 0 : count}};
    }

    PoseBatch self;
};

const char* legato_get_vector_target() { return PoseBatch::vector_target(); }

legato_pose_batch_options legato_default_pose_batch_options() {
    const PoseBatchOptions defaults;
    return {.max_entities = defaults.max_entities,
            .capacity = defaults.capacity,
            .mode = static_cast<legato_read_mode>(defaults.mode),
            .max_guess = to_c(defaults.max_guess),
            .internal = made_from_defaults};
}

legato_pose_batch* legato_pose_batch_create(const legato_pose_batch_options* options, legato_error* error) {
    return create<legato_pose_batch>(options, error);
}

void legato_pose_batch_destroy(legato_pose_batch* batch) { destroy(batch); }

legato_outcome legato_pose_batch_push(legato_pose_batch* batch, legato_stamp stamp, const legato_poses* poses,
                                      const legato_batch_push* details) {
    const legato_batch_push given = details == nullptr ? legato_batch_push{} : *details;
    const auto span = legato_pose_batch::span_of<const float>(poses);
    const auto absent = absent_of(given.absent, given.baseline);
    if (!span || !absent || !is_unused(given.reserved)) return LEGATO_INVALID;
    const auto integers = [&span](const auto* first) {
        return first == nullptr ? IntegerSpan{} : IntegerSpan{span->size(), first, sizeof *first};
    };
    return to_c(batch->self.push(from_c(stamp), *span,
                                 {integers(given.slot_of_each), given.first, integers(given.teleport_counts),
                                  integers(given.teleports), *absent}));
}

legato_outcome legato_pose_batch_despawn(legato_pose_batch* batch, legato_stamp stamp, size_t slot) {
    return to_c(batch->self.despawn(from_c(stamp), slot));
}

void legato_pose_batch_advance(legato_pose_batch* batch, const legato_render_time* time) {
    batch->self.advance(from_c(time));
}

legato_foresight legato_pose_batch_get_foresight(const legato_pose_batch* batch) {
    return to_c(batch->self.foresight());
}

bool legato_pose_batch_draw(const legato_pose_batch* batch, size_t first, const legato_poses* out,
                            legato_source* sources) {
    const auto span = legato_pose_batch::span_of<float>(out);
    const auto read = span ? batch->read_of(first, span->size(), sources) : std::nullopt;
    if (read) batch->self.draw(*span, *read);
    return read.has_value();
}

bool legato_pose_batch_draw_matrices(const legato_pose_batch* batch, size_t first, float* matrices, size_t count,
                                     size_t stride, legato_source* sources) {
    const auto read = batch->read_of(first, count, sources);
    if (!read || !legato_pose_batch::are_floats(matrices, count, stride, 16)) return false;
    batch->self.draw_matrices({count, matrices, stride}, *read);
    return true;
}

legato_pose_batch_stats legato_pose_batch_get_stats(const legato_pose_batch* batch) {
    const PoseBatchStats stats = batch->self.stats();
    return {.pushes = stats.pushes,
            .reordered = stats.reordered,
            .stale = stats.stale,
            .premature = stats.premature,
            .invalid = stats.invalid,
            .out_of_range = stats.out_of_range,
            .delay = to_c(stats.delay)};
}

void legato_pose_batch_reset(legato_pose_batch* batch) { batch->self.reset(); }
