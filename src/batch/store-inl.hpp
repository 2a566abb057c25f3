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
    const Four p = load_across({input.positions[index], input.positions.stride});
    const Four q = load_across({input.rotations[index], input.rotations.stride});
    return {p.x, p.y, p.z, input.order == QuatOrder::xyzw ? q : Four{q.y, q.z, q.w, q.x}};
}

/// Reads `count` poses, and not a byte more.
HWY_INLINE Poses load_last_structs(const Input& input, std::size_t index, std::size_t count) {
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

/// The low 32 bits of `count` integers, or zeros if the game gave none.
HWY_INLINE Ints load_integers(const IntegerSpan& span, std::size_t index, std::size_t count) {
    if (span.size() == 0) return ints(0);
    std::uint64_t wide[lanes] = {};
    SpanAccess::read(span, index, count, wide);
    std::int32_t narrow[lanes];
    for (std::size_t lane = 0; lane < lanes; ++lane) narrow[lane] = static_cast<std::int32_t>(wide[lane]);
    return hn::LoadU(di, narrow);
}

HWY_INLINE Ints sent_flags(const BatchPush& details, std::size_t index, std::size_t count) {
    const Ints counts = only(load_integers(details.teleport_counts, index, count), flag::teleport_count);
    const Mask flows = lacks(load_integers(details.teleports, index, count), -1);
    return hn::Or(counts, select(flows, ints(flag::sent), ints(flag::sent | flag::teleport)));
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

inline Stored store(Cells cells, std::size_t slots, const ConstPoseSpan& span, const BatchPush& details) {
    const Input input = SpanAccess::open(span);
    const std::size_t size = span.size(), first = std::min(details.first, slots);
    const bool consecutive = details.slots.size() == 0;
    Stored stored;
    Ints overwritten = ints(0);

    for (std::size_t index = 0, count = 0; index < size; index += count) {
        // A short first step brings consecutive slots in line with the tiles.
        const std::size_t slot = first + index;
        count = std::min(consecutive ? lanes - slot % lanes : lanes, size - index);
        Poses poses = index + lanes < size ? load_structs(input, index) : load_last_structs(input, index, count);
        const Mask good = usable(poses);
        poses.q = normalised(poses.q);
        const Ints flags = sent_flags(details, index, count);

        if (consecutive && count == lanes && slot + lanes <= slots && hn::AllTrue(df, good)) {
            const Ints before = load_flags(cells.flags + slot);
            overwritten = hn::Or(overwritten, before);
            store_flags(hn::Or(flags, only(before, flag::despawned)), cells.flags + slot);
            store_poses(poses, cells.pose(slot));
            continue;
        }

        Tile tile;
        std::uint16_t lane_flags[lanes];
        std::uint64_t lane_slots[lanes];
        store_poses(poses, tile.columns);
        store_flags(select(good, flags, ints(0)), lane_flags);
        if (!consecutive) SpanAccess::read(details.slots, index, count, lane_slots);
        for (std::size_t lane = 0; lane < count; ++lane) {
            const std::uint64_t to = consecutive ? slot + lane : lane_slots[lane];
            if (to < slots) {
                store_cell(cells, static_cast<std::size_t>(to), tile.columns + lane, lane_flags[lane], stored);
            } else {
                ++stored.out_of_range;
            }
        }
    }
    stored.replaced |= !hn::AllTrue(df, lacks(overwritten, flag::sent));
    return stored;
}

} // namespace legato::detail::batch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
