// The three forms in which a vector of drawn poses goes to the game. A part of a vector goes by way of a copy.

#if defined(LEGATO_BATCH_OUTPUTS) == defined(HWY_TARGET_TOGGLE) // Once for each target.
#ifdef LEGATO_BATCH_OUTPUTS
#undef LEGATO_BATCH_OUTPUTS
#else
#define LEGATO_BATCH_OUTPUTS
#endif

#include "sample-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace legato::detail::batch::HWY_NAMESPACE {

struct ColumnOutput {
    PoseColumns out;

    HWY_INLINE void write(const Drawn& drawn, std::size_t index) const {
        hn::StoreU(drawn.poses.x, df, out.x.data() + index);
        hn::StoreU(drawn.poses.y, df, out.y.data() + index);
        hn::StoreU(drawn.poses.z, df, out.z.data() + index);
        hn::StoreU(drawn.poses.q.x, df, out.qx.data() + index);
        hn::StoreU(drawn.poses.q.y, df, out.qy.data() + index);
        hn::StoreU(drawn.poses.q.z, df, out.qz.data() + index);
        hn::StoreU(drawn.poses.q.w, df, out.qw.data() + index);
    }

    void write_part(const Drawn& drawn, std::size_t first_lane, std::size_t count, std::size_t index) const {
        Tile tile;
        store_poses(drawn.poses, tile.columns);
        const float* from = tile.columns + first_lane;
        std::size_t offset = 0;
        for (const std::span<float> column : {out.x, out.y, out.z, out.qx, out.qy, out.qz, out.qw}) {
            std::copy_n(from + offset, count, column.data() + index);
            offset += tile_width;
        }
    }
};

struct PoseOutput {
    SpanAccess::Poses<float> out;

    explicit PoseOutput(const PoseSpan& span) : out{SpanAccess::open(span)} {}

    HWY_INLINE void write(const Drawn& drawn, std::size_t index) const {
        const auto& [x, y, z, q] = drawn.poses;
        store_across<3>({x, y, z, z}, {out.positions[index], out.positions.stride});
        store_across<4>(out.order == QuatOrder::xyzw ? q : Four{q.w, q.x, q.y, q.z},
                        {out.rotations[index], out.rotations.stride});
    }

    void write_part(const Drawn& drawn, std::size_t first_lane, std::size_t count, std::size_t index) const {
        float positions[lanes * 3], rotations[lanes * 4];
        PoseOutput{{lanes, positions, 3 * sizeof(float), rotations, 4 * sizeof(float), out.order}}.write(drawn, 0);
        for (std::size_t i = 0; i < count; ++i) {
            std::copy_n(positions + 3 * (first_lane + i), 3, out.positions[index + i]);
            std::copy_n(rotations + 4 * (first_lane + i), 4, out.rotations[index + i]);
        }
    }
};

struct MatrixOutput {
    Strided<float> out;

    explicit MatrixOutput(const MatrixSpan& span) : out{SpanAccess::open(span)} {}

    HWY_INLINE void write(const Drawn& drawn, std::size_t index) const {
        // An empty slot holds Pose{}, whose matrix is zero but for the diagonal.
        const Floats one = hn::IfThenZeroElse(lacks(drawn.sources, -1), floats(1)), zero = floats(0);
        const auto& [x, y, z, w] = drawn.poses.q;
        const Floats x2 = hn::Add(x, x), y2 = hn::Add(y, y), z2 = hn::Add(z, z);
        const Floats xx = hn::Mul(x, x2), yy = hn::Mul(y, y2), zz = hn::Mul(z, z2);
        const Floats wx = hn::Mul(w, x2), wy = hn::Mul(w, y2), wz = hn::Mul(w, z2);
        float* const to = out[index];
        store_across<4>({hn::Sub(one, hn::Add(yy, zz)), hn::MulAdd(x, y2, wz), hn::MulSub(x, z2, wy), zero},
                        {to, out.stride});
        store_across<4>({hn::MulSub(x, y2, wz), hn::Sub(one, hn::Add(xx, zz)), hn::MulAdd(y, z2, wx), zero},
                        {to + 4, out.stride});
        store_across<4>({hn::MulAdd(x, z2, wy), hn::MulSub(y, z2, wx), hn::Sub(one, hn::Add(xx, yy)), zero},
                        {to + 8, out.stride});
        store_across<4>({drawn.poses.x, drawn.poses.y, drawn.poses.z, one}, {to + 12, out.stride});
    }

    void write_part(const Drawn& drawn, std::size_t first_lane, std::size_t count, std::size_t index) const {
        float matrices[lanes * 16];
        MatrixOutput{{lanes, matrices, 16 * sizeof(float)}}.write(drawn, 0);
        for (std::size_t i = 0; i < count; ++i) std::copy_n(matrices + 16 * (first_lane + i), 16, out[index + i]);
    }
};

} // namespace legato::detail::batch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
