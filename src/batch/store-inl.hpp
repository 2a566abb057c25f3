// Pushing: from the game's structs into a row.

#if defined(LEGATO_BATCH_STORE) == defined(HWY_TARGET_TOGGLE) // Once for each target.
#ifdef LEGATO_BATCH_STORE
#undef LEGATO_BATCH_STORE
#else
#define LEGATO_BATCH_STORE
#endif

#include "lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace legato::detail::batch::HWY_NAMESPACE {

using Input = SpanAccess::Poses<const float>;

/// Reads a whole vector of poses. It reads one float past each position, so another pose must follow them.
HWY_INLINE Poses load_structs(const Input& input, std::size_t index) {
    Four p = load_across({input.positions[index], input.positions.stride});
    Four q = load_across({input.rotations[index], input.rotations.stride});
    return {p.x, p.y, p.z, input.order == QuatOrder::xyzw ? q : Four{q.y, q.z, q.w, q.x}};
}

/// Reads `count` poses, and not a byte more.
HWY_NOINLINE inline Poses load_last_structs(const Input& input, std::size_t index, std::size_t count) {
    float copies[lanes][8] = {};
    for (std::size_t lane = 0; lane < count; ++lane) {
        std::memcpy(copies[lane], input.positions[index + lane], 3 * sizeof(float));
        std::memcpy(copies[lane] + 4, input.rotations[index + lane], 4 * sizeof(float));
    }
    return load_structs({{copies[0], sizeof copies[0]}, {copies[0] + 4, sizeof copies[0]}, input.order}, 0);
}

HWY_INLINE Mask usable(const Poses& poses) {
    const Floats position = hn::MulAdd(poses.x, poses.x, hn::MulAdd(poses.y, poses.y, hn::Mul(poses.z, poses.z)));
    const Floats rotation = dot(poses.q, poses.q);
    return hn::And(hn::Lt(hn::Add(position, rotation), floats(longest_squared)),
                   hn::Gt(rotation, floats(shortest_rotation_squared)));
}

/// Rotations are nearly always close to unit length, where one step of Newton's method is as good as a root.
HWY_INLINE Four normalised(const Four& q) {
    const Floats squared = dot(q, q), quick = hn::NegMulAdd(squared, floats(0.5F), floats(1.5F));
    const Mask close = hn::Lt(hn::Abs(hn::Sub(squared, floats(1))), floats(2e-4F));
    if (HWY_LIKELY(hn::AllTrue(df, close))) return scaled(q, quick);
    return scaled(q, hn::IfThenElse(close, quick, hn::Div(floats(1), hn::Sqrt(squared))));
}

HWY_INLINE Ints sent_flags(const BatchPush& details, std::size_t index, std::size_t count) {
    if (details.teleport_counts.size() == 0 && details.teleports.size() == 0) return ints(flag::sent);
    std::uint64_t counts[lanes] = {}, teleports[lanes] = {};
    if (details.teleport_counts.size() != 0) SpanAccess::read(details.teleport_counts, index, count, counts);
    if (details.teleports.size() != 0) SpanAccess::read(details.teleports, index, count, teleports);
    std::uint16_t flags[lanes];
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        const std::uint16_t mark = teleports[lane] != 0 ? flag::sent | flag::teleport : flag::sent;
        flags[lane] = static_cast<std::uint16_t>(mark | (counts[lane] & flag::teleport_count));
    }
    return load_flags(flags);
}

/// Writes one cell from lane `lane` of a tile. Its flags are 0 if the pose is refused.
HWY_INLINE void store_cell(Cells cells, std::size_t slot, const float* pose, std::uint16_t flags, Stored& stored) {
    std::uint16_t& cell = cells.flags[slot];
    if (flags == 0) {
        cell |= flag::refused;
        ++stored.invalid;
        return;
    }
    stored.replaced |= (cell & flag::sent) != 0;
    cell = static_cast<std::uint16_t>(flags | (cell & flag::despawned));
    float* to = cells.pose(slot);
    for (std::size_t column = 0; column < 7; ++column) to[column * tile_width] = pose[column * tile_width];
}

/// Writes up to a vector of poses, from `index` on, each to any slot.
inline void store_scattered(Cells cells, std::size_t slot_count, const ConstPoseSpan& span, const BatchPush& details,
                            std::size_t index, std::span<const std::uint64_t> targets, Stored& stored) {
    const Input input = SpanAccess::open(span);
    Poses poses =
        index + lanes < span.size() ? load_structs(input, index) : load_last_structs(input, index, targets.size());
    std::uint16_t flags[lanes];
    store_flags(select(usable(poses), sent_flags(details, index, targets.size()), ints(0)), flags);
    poses.q = normalised(poses.q);
    Tile tile;
    store_poses(poses, tile.columns);

    for (std::size_t lane = 0; lane < targets.size(); ++lane) {
        if (targets[lane] < slot_count) {
            store_cell(cells, static_cast<std::size_t>(targets[lane]), tile.columns + lane, flags[lane], stored);
        } else {
            ++stored.out_of_range;
        }
    }
}

/// Writes whole vectors of poses to consecutive slots, from a `slot` at which a vector begins.
/// It stops short of the last pose, the last slot and any bad pose, and tells how many it wrote.
inline std::size_t store_run(Cells cells, std::size_t slot_count, const ConstPoseSpan& span, const BatchPush& details,
                             std::size_t index, std::size_t slot, Stored& stored) {
    Input input = SpanAccess::open(span);
    const std::size_t most = std::min(span.size() - index - 1, slot_count - slot);
    Ints overwritten = ints(0);
    std::size_t done = 0;
    for (; done + lanes <= most && SpanAccess::count_up(details.slot_of_each(), index + done, lanes, slot + done);
         done += lanes) {
        prefetch_ahead(cells, slot + done, slot_count);
        if (done + lookahead + lanes <= most)
            for (std::size_t lane = 0; lane < lanes; lane += 2)
                hwy::Prefetch(input.positions[index + done + lookahead + lane]);

        Poses poses = load_structs(input, index + done);
        if (!hn::AllTrue(df, usable(poses))) break;
        poses.q = normalised(poses.q);
        store_poses(poses, cells.pose(slot + done));

        std::uint16_t* const flags = cells.flags + slot + done;
        const Ints before = load_flags(flags);
        overwritten = hn::Or(overwritten, before);
        store_flags(hn::Or(sent_flags(details, index + done, lanes), only(before, flag::despawned)), flags);
    }
    stored.replaced |= !hn::AllTrue(df, lacks(overwritten, flag::sent));
    return done;
}

inline Stored store(Cells cells, std::size_t slot_count, const ConstPoseSpan& span, const BatchPush& details) {
    Stored stored;
    for (std::size_t index = 0; index < span.size();) {
        std::uint64_t targets[lanes];
        std::size_t count = std::min(lanes, span.size() - index);
        read_slots(details, index, count, targets);

        if (targets[0] < slot_count && targets[count - 1] == targets[0] + count - 1) {
            const auto slot = static_cast<std::size_t>(targets[0]);
            const std::size_t done =
                slot % lanes == 0 ? store_run(cells, slot_count, span, details, index, slot, stored) : 0;
            index += done;
            if (done > 0) continue;
            count = std::min(count, lanes - slot % lanes); // A short step brings the run in line with the vectors.
        }
        store_scattered(cells, slot_count, span, details, index, {targets, count}, stored);
        index += count;
    }
    return stored;
}

} // namespace legato::detail::batch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
