// A pose in each lane of a vector, and the moves between that form and memory.

#if defined(LEGATO_BATCH_LANES) == defined(HWY_TARGET_TOGGLE) // Once for each target.
#ifdef LEGATO_BATCH_LANES
#undef LEGATO_BATCH_LANES
#else
#define LEGATO_BATCH_LANES
#endif

#include "flags.hpp"
#include "kernels.hpp"

#include <legato/core/detail/base/saturate.hpp>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace legato::detail::batch::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, tile_width>;
inline constexpr FloatTag df;
inline constexpr hn::Rebind<std::int32_t, FloatTag> di;
inline constexpr hn::Rebind<std::uint16_t, FloatTag> d16;
inline constexpr std::size_t lanes = hn::MaxLanes(df);

using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<decltype(di)>;
using Mask = hn::Mask<FloatTag>;

struct Four {
    Floats x, y, z, w;
};

struct Poses {
    Floats x, y, z;
    Four q;
};

HWY_INLINE Floats floats(float value) { return hn::Set(df, value); }
HWY_INLINE Ints ints(std::int32_t value) { return hn::Set(di, value); }
HWY_INLINE Floats line(Floats x, float constant, float slope) { return hn::MulAdd(x, floats(slope), floats(constant)); }
HWY_INLINE Floats nanoseconds(GameTime from, GameTime to) { return floats(static_cast<float>(sub(to, from).count())); }

HWY_INLINE Ints load_flags(const std::uint16_t* flags) { return hn::PromoteTo(di, hn::LoadU(d16, flags)); }
HWY_INLINE void store_flags(Ints value, std::uint16_t* flags) { hn::StoreU(hn::DemoteTo(d16, value), d16, flags); }
HWY_INLINE Ints only(Ints flags, std::int32_t bits) { return hn::And(flags, ints(bits)); }
HWY_INLINE Mask lacks(Ints flags, std::int32_t bits) { return hn::RebindMask(df, hn::Eq(only(flags, bits), ints(0))); }
HWY_INLINE Mask has(Ints flags, std::int32_t bits) { return hn::Not(lacks(flags, bits)); }

HWY_INLINE Ints select(Mask mask, Ints yes, Ints no) { return hn::IfThenElse(hn::RebindMask(di, mask), yes, no); }

HWY_INLINE Poses select(Mask mask, const Poses& yes, const Poses& no) {
    return {hn::IfThenElse(mask, yes.x, no.x),
            hn::IfThenElse(mask, yes.y, no.y),
            hn::IfThenElse(mask, yes.z, no.z),
            {hn::IfThenElse(mask, yes.q.x, no.q.x), hn::IfThenElse(mask, yes.q.y, no.q.y),
             hn::IfThenElse(mask, yes.q.z, no.q.z), hn::IfThenElse(mask, yes.q.w, no.q.w)}};
}

HWY_INLINE Floats dot(const Four& a, const Four& b) {
    return hn::Add(hn::MulAdd(a.x, b.x, hn::Mul(a.y, b.y)), hn::MulAdd(a.z, b.z, hn::Mul(a.w, b.w)));
}

HWY_INLINE Four scaled(const Four& q, Floats scale) {
    return {hn::Mul(q.x, scale), hn::Mul(q.y, scale), hn::Mul(q.z, scale), hn::Mul(q.w, scale)};
}

HWY_INLINE Floats load_column(const float* tile, std::size_t column) {
    return hn::Load(df, tile + column * tile_width);
}

HWY_INLINE Poses load_poses(const float* tile) {
    return {load_column(tile, 0),
            load_column(tile, 1),
            load_column(tile, 2),
            {load_column(tile, 3), load_column(tile, 4), load_column(tile, 5), load_column(tile, 6)}};
}

HWY_INLINE void store_poses(const Poses& poses, float* tile) {
    hn::Store(poses.x, df, tile);
    hn::Store(poses.y, df, tile + tile_width);
    hn::Store(poses.z, df, tile + 2 * tile_width);
    hn::Store(poses.q.x, df, tile + 3 * tile_width);
    hn::Store(poses.q.y, df, tile + 4 * tile_width);
    hn::Store(poses.q.z, df, tile + 5 * tile_width);
    hn::Store(poses.q.w, df, tile + 6 * tile_width);
}

/// How many slots ahead memory is asked for. The loops are too long for the processor to get that far by itself.
inline constexpr std::size_t lookahead = 4 * tile_width;

template <class AnyCells>
HWY_INLINE void prefetch_ahead(const AnyCells& cells, std::size_t slot, std::size_t slot_count) {
    if (slot % tile_width != 0 || slot + lookahead >= slot_count) return;
    const float* const tile = cells.tiles[(slot + lookahead) / tile_width].columns;
    for (std::size_t column = 0; column < 7; ++column) hwy::Prefetch(tile + column * tile_width);
}

// load_across reads four floats from each of `lanes` structs, and store_across writes the first `Count` of them.
#if HWY_TARGET == HWY_SCALAR

HWY_INLINE Four load_across(Strided<const float> from) {
    return {floats(from.first[0]), floats(from.first[1]), floats(from.first[2]), floats(from.first[3])};
}

template <std::size_t Count>
HWY_INLINE void store_across(const Four& four, Strided<float> to) {
    const float values[] = {hn::GetLane(four.x), hn::GetLane(four.y), hn::GetLane(four.z), hn::GetLane(four.w)};
    std::memcpy(to.first, values, Count * sizeof(float));
}

#else

inline constexpr hn::Full128<float> d4;

/// Transposes each 128-bit block of the four vectors.
HWY_INLINE Four transposed(const Four& rows) {
    const Floats a = hn::InterleaveLower(df, rows.x, rows.z), b = hn::InterleaveUpper(df, rows.x, rows.z);
    const Floats c = hn::InterleaveLower(df, rows.y, rows.w), d = hn::InterleaveUpper(df, rows.y, rows.w);
    return {hn::InterleaveLower(df, a, c), hn::InterleaveUpper(df, a, c), hn::InterleaveLower(df, b, d),
            hn::InterleaveUpper(df, b, d)};
}

/// Struct `index` in the first block, struct `index + 4` in the second, and so on.
template <class Tag>
HWY_INLINE hn::Vec<Tag> load_blocks(Tag tag, Strided<const float> from, std::size_t index) {
    if constexpr (hn::MaxLanes(Tag{}) == 4) {
        return hn::LoadU(tag, from[index]);
    } else {
        constexpr hn::Half<Tag> half;
        return hn::Combine(tag, load_blocks(half, from, index + hn::MaxLanes(half)), load_blocks(half, from, index));
    }
}

template <std::size_t Count>
HWY_INLINE void store_block(hn::Vec128<float> block, float* to) {
    if constexpr (Count == 4) {
        hn::StoreU(block, d4, to);
    } else {
        const hn::Full64<float> d2;
        hn::StoreU(hn::LowerHalf(d2, block), d2, to);
        to[2] = hn::GetLane(hn::UpperHalf(d2, block));
    }
}

template <std::size_t Count, class Tag>
HWY_INLINE void store_blocks(hn::Vec<Tag> blocks, Tag /*tag*/, Strided<float> to, std::size_t index) {
    if constexpr (hn::MaxLanes(Tag{}) == 4) {
        store_block<Count>(blocks, to[index]);
    } else {
        constexpr hn::Half<Tag> half;
        store_blocks<Count>(hn::LowerHalf(half, blocks), half, to, index);
        store_blocks<Count>(hn::UpperHalf(half, blocks), half, to, index + hn::MaxLanes(half));
    }
}

HWY_INLINE Four load_across(Strided<const float> from) {
    return transposed(
        {load_blocks(df, from, 0), load_blocks(df, from, 1), load_blocks(df, from, 2), load_blocks(df, from, 3)});
}

template <std::size_t Count>
HWY_INLINE void store_across(const Four& four, Strided<float> to) {
    const Four structs = transposed(four);
    store_blocks<Count>(structs.x, df, to, 0);
    store_blocks<Count>(structs.y, df, to, 1);
    store_blocks<Count>(structs.z, df, to, 2);
    store_blocks<Count>(structs.w, df, to, 3);
}

#endif

} // namespace legato::detail::batch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
