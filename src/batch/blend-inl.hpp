// The blend of two poses. It has no division and no root, whose latency would leave the processor idle.

#if defined(LEGATO_BATCH_BLEND) == defined(HWY_TARGET_TOGGLE) // Once for each target.
#ifdef LEGATO_BATCH_BLEND
#undef LEGATO_BATCH_BLEND
#else
#define LEGATO_BATCH_BLEND
#endif

#include "lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace legato::detail::batch::HWY_NAMESPACE {

/// How far along the chord between two unit quaternions to go, to have turned through the share `t` of their arc.
/// `gap` is 1 - cos(2h), for an arc of 2h. With u = 2t - 1, the answer is 1/2 + tan(uh) / (2 tan(h)).
/// This minimax fit gives a rotation within 0.006 degrees of that, and is exact at both ends.
HWY_INLINE Floats along_chord(Floats t, Floats gap) {
    const Floats u = line(t, -1, 2), u2 = hn::Mul(u, u), bow = hn::MulSub(u, u2, u);
    const Floats first = line(u2, 0.0094734503F, 0.0086256954F);
    const Floats second = hn::MulAdd(u2, line(u2, 0.016690069F, 0.0093254587F), floats(0.012281388F));
    const Floats fit = hn::MulAdd(gap, hn::MulAdd(gap, second, first), floats(0.085652107F));
    return hn::MulAdd(hn::Mul(bow, gap), fit, t);
}

/// The factor that brings the point `s` of the way along that chord back to unit length. With e = s (1 - s) gap,
/// which is at most 1/4, it is 1 / sqrt(1 - 2e). This minimax fit is within 3.2e-7.
HWY_INLINE Floats to_unit_length(Floats s, Floats gap) {
    const Floats e = hn::Mul(hn::NegMulAdd(s, s, s), gap), e2 = hn::Mul(e, e);
    const Floats low = hn::MulAdd(e2, line(e, 1.4903009F, 2.8159479F), line(e, 1, 1.0000993F));
    const Floats high = hn::MulAdd(e2, line(e, -134.89394F, 285.64784F), line(e, -0.40316559F, 45.177537F));
    return hn::MulAdd(hn::Mul(e2, e2), high, low);
}

/// Equal ends give that very pose at any `t`, so an entity at rest does not shimmer.
HWY_INLINE Poses blend(const Poses& a, const Poses& b, Floats t) {
    constexpr float rounded_one = 1 - 5e-7F; // No rotation's product with itself is rounded to less.
    const Floats cosine = dot(a.q, b.q), gap = hn::Max(hn::Sub(floats(rounded_one), hn::Abs(cosine)), floats(0));
    const Floats sign = hn::CopySignToAbs(floats(1), cosine);
    const Floats s = along_chord(t, gap), scale = to_unit_length(s, gap);
    return {hn::MulAdd(hn::Sub(b.x, a.x), t, a.x), hn::MulAdd(hn::Sub(b.y, a.y), t, a.y),
            hn::MulAdd(hn::Sub(b.z, a.z), t, a.z),
            scaled({hn::MulAdd(hn::MulSub(b.q.x, sign, a.q.x), s, a.q.x),
                    hn::MulAdd(hn::MulSub(b.q.y, sign, a.q.y), s, a.q.y),
                    hn::MulAdd(hn::MulSub(b.q.z, sign, a.q.z), s, a.q.z),
                    hn::MulAdd(hn::MulSub(b.q.w, sign, a.q.w), s, a.q.w)},
                   scale)};
}

} // namespace legato::detail::batch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
