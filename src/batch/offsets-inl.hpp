// Offsets between poses, as core/detail/bridge/offsets.hpp has them, and the columns in which bridging keeps them.

#if defined(LEGATO_BATCH_OFFSETS) == defined(HWY_TARGET_TOGGLE) // Once for each target.
#ifdef LEGATO_BATCH_OFFSETS
#undef LEGATO_BATCH_OFFSETS
#else
#define LEGATO_BATCH_OFFSETS
#endif

#include "lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace legato::detail::batch::HWY_NAMESPACE {

/// A way, or a turn as a world-space axis whose length is the angle.
struct Three {
    Floats x, y, z;
};

HWY_INLINE Three minus(const Three& a, const Three& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Three scaled(const Three& a, Floats s) { return {a.x * s, a.y * s, a.z * s}; }
HWY_INLINE Three plus_scaled(const Three& a, const Three& b, Floats s) {
    return {hn::MulAdd(b.x, s, a.x), hn::MulAdd(b.y, s, a.y), hn::MulAdd(b.z, s, a.z)};
}
HWY_INLINE Floats dot(const Three& a, const Three& b) { return hn::MulAdd(a.x, b.x, hn::MulAdd(a.y, b.y, a.z * b.z)); }

HWY_INLINE Three cross(const Three& a, const Three& b) {
    return {hn::MulSub(a.y, b.z, a.z * b.y), hn::MulSub(a.z, b.x, a.x * b.z), hn::MulSub(a.x, b.y, a.y * b.x)};
}

/// Zero in the other lanes, whatever they held.
HWY_INLINE Floats where(Mask mask, Floats value) { return hn::IfThenElseZero(mask, value); }
HWY_INLINE Three where(Mask mask, const Three& a) { return {where(mask, a.x), where(mask, a.y), where(mask, a.z)}; }
/// Stands in for a mask that is known to be all true, so that the usual case compiles to no blends.
struct EveryLane {};
template <class Value>
HWY_INLINE Value where(EveryLane /*mask*/, const Value& value) {
    return value;
}

HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(df, mask); }

HWY_INLINE Three way_between(const Poses& from, const Poses& to) {
    return {to.x - from.x, to.y - from.y, to.z - from.z};
}

/// Equal rotations give exactly zero: unfused, the products cancel in pairs.
HWY_INLINE Three turn_between(const Four& from, const Four& to) {
    const Three axis{(to.x * from.w - to.w * from.x) + (to.z * from.y - to.y * from.z),
                     (to.y * from.w - to.w * from.y) + (to.x * from.z - to.z * from.x),
                     (to.z * from.w - to.w * from.z) + (to.y * from.x - to.x * from.y)};
    const Floats w = dot(from, to), cosine = hn::Abs(w);
    return scaled(axis, hn::CopySignToAbs(line(cosine, 28, 2) / line(cosine, 9, 6), w));
}

/// The series of cosine and sine, for up to 80 degrees.
HWY_INLINE Four small_rotation(const Three& turn, Floats angle2) {
    const Floats angle4 = angle2 * angle2;
    const Floats scale = hn::MulAdd(angle4, line(angle2, 1.0F / 3840, -1.0F / 645120), line(angle2, 0.5F, -1.0F / 48));
    const Floats cosine = hn::MulAdd(angle4, line(angle2, 1.0F / 384, -1.0F / 46080), line(angle2, 1, -1.0F / 8));
    return {turn.x * scale, turn.y * scale, turn.z * scale, cosine};
}

/// Takes whole turns off, and doubles a quarter of the rest twice.
HWY_NOINLINE inline Four large_rotation(const Three turn) {
    constexpr float pi = std::numbers::pi_v<float>;
    const Floats angle = hn::Sqrt(hn::Max(dot(turn, turn), floats(1e-20F)));
    const Floats rest = hn::NegMulAdd(hn::Round(angle * floats(0.5F / pi)), floats(2 * pi), angle);
    const Floats sane = where(hn::Abs(rest) < floats(2 * pi), rest);
    const Three quarter = where(hn::Abs(sane) > floats(0), scaled(turn, sane * floats(0.25F) / angle));
    Four q = small_rotation(quarter, dot(quarter, quarter));
    for (int i = 0; i < 2; ++i) {
        const Three axis{q.x, q.y, q.z}, doubled = scaled(axis, q.w + q.w);
        q = {doubled.x, doubled.y, doubled.z, q.w * q.w - dot(axis, axis)};
    }
    return scaled(q, floats(1) / hn::Sqrt(dot(q, q)));
}

/// No offset gives that very pose.
HWY_INLINE Poses offset_by(const Poses& poses, const Three& way, const Three& turn) {
    const Floats angle2 = dot(turn, turn);
    Four a = small_rotation(turn, angle2);
    if (const Mask large = angle2 > floats(2); HWY_UNLIKELY(any(large))) {
        const Four wide = large_rotation(turn);
        a = {hn::IfThenElse(large, wide.x, a.x), hn::IfThenElse(large, wide.y, a.y), hn::IfThenElse(large, wide.z, a.z),
             hn::IfThenElse(large, wide.w, a.w)};
    }
    const Four& b = poses.q;
    return {poses.x + way.x,
            poses.y + way.y,
            poses.z + way.z,
            {hn::MulAdd(a.w, b.x, a.x * b.w) + hn::MulSub(a.y, b.z, a.z * b.y),
             hn::MulAdd(a.w, b.y, a.y * b.w) + hn::MulSub(a.z, b.x, a.x * b.z),
             hn::MulAdd(a.w, b.z, a.z * b.w) + hn::MulSub(a.x, b.y, a.y * b.x),
             hn::MulSub(a.w, b.w, a.x * b.x) - hn::MulAdd(a.y, b.y, a.z * b.z)}};
}

/// One vector's part of any column of a tile.
struct Part {
    std::size_t first;

    HWY_INLINE Floats operator()(const Column& column) const { return hn::Load(df, column.values.data() + first); }
    HWY_INLINE Three operator()(const Columns& columns) const {
        return {(*this)(columns[0]), (*this)(columns[1]), (*this)(columns[2])};
    }

    HWY_INLINE void set(Column& column, Floats value) const { hn::Store(value, df, column.values.data() + first); }
    HWY_INLINE void set(Columns& columns, const Three& value) const {
        set(columns[0], value.x), set(columns[1], value.y), set(columns[2], value.z);
    }

    template <class To, class Value>
    HWY_INLINE Value set(EveryLane /*mask*/, To& to, const Value& value) const {
        set(to, value);
        return value;
    }

    /// Changes only the lanes of `mask`, and gives what all of them then hold.
    HWY_INLINE Floats set(Mask mask, Column& column, Floats value) const {
        value = hn::IfThenElse(mask, value, (*this)(column));
        set(column, value);
        return value;
    }
    HWY_INLINE Three set(Mask mask, Columns& columns, const Three& value) const {
        return {set(mask, columns[0], value.x), set(mask, columns[1], value.y), set(mask, columns[2], value.z)};
    }
};

} // namespace legato::detail::batch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
