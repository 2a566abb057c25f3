// Reading: finds each slot's two poses, and blends them.

#if defined(LEGATO_BATCH_SAMPLE) == defined(HWY_TARGET_TOGGLE) // Once for each target.
#ifdef LEGATO_BATCH_SAMPLE
#undef LEGATO_BATCH_SAMPLE
#else
#define LEGATO_BATCH_SAMPLE
#endif

#include "lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace legato::detail::batch::HWY_NAMESPACE {

HWY_INLINE Floats lerp(Floats a, Floats b, Floats t) { return hn::MulAdd(hn::Sub(b, a), t, a); }

/// A share of the way from one pose to the next, with the terms of the rotation's blend that depend on nothing else.
struct Share {
    Floats t, half_u, half_u3, u2;
};

HWY_INLINE Share share(Floats t) {
    const Floats half_u = hn::Sub(t, floats(0.5F)), u2 = hn::Mul(hn::Mul(half_u, half_u), floats(4));
    return {t, half_u, hn::Mul(hn::Mul(half_u, u2), floats(1.0F / 15)), hn::Mul(u2, floats(0.4F))};
}

/// The rotation follows detail::slerp, which explains the terms. Written as a lerp, equal ends give a constant.
HWY_INLINE Poses blend(const Poses& a, const Poses& b, const Share& at) {
    const Floats one = floats(1), cosine = dot(a.q, b.q), gap = hn::Sub(one, hn::Abs(cosine));
    const Floats h2 = hn::Mul(gap, hn::MulAdd(gap, hn::MulAdd(gap, floats(0.0378F), floats(0.079F)), floats(0.5F)));
    const Floats middle = hn::Mul(hn::NegMulAdd(h2, at.u2, one), hn::NegMulAdd(h2, floats(1.0F / 15), one));
    const Floats side = hn::Mul(hn::NegMulAdd(h2, at.half_u3, at.half_u), hn::NegMulAdd(h2, floats(0.4F), one));
    const Floats t = hn::Add(floats(0.5F), hn::Div(side, middle));

    const Floats flip = hn::And(cosine, hn::SignBit(df));
    return {lerp(a.x, b.x, at.t), lerp(a.y, b.y, at.t), lerp(a.z, b.z, at.t),
            normalised({lerp(a.q.x, hn::Xor(b.q.x, flip), t), lerp(a.q.y, hn::Xor(b.q.y, flip), t),
                        lerp(a.q.z, hn::Xor(b.q.z, flip), t), lerp(a.q.w, hn::Xor(b.q.w, flip), t)})};
}

struct Drawn {
    Poses poses;
    Ints sources;
};

HWY_INLINE Ints all(Source source) { return ints(static_cast<std::int32_t>(source)); }

HWY_INLINE Drawn nothing() {
    const Floats zero = floats(0);
    return {{zero, zero, zero, {zero, zero, zero, floats(1)}}, all(Source::none)};
}

/// Lanes in which nothing keeps the pose described by `from` from blending into that described by `to`.
HWY_INLINE Mask flows(Ints from, Ints to) {
    return lacks(hn::Or(only(hn::Xor(from, to), flag::teleport_count), only(to, flag::teleport)), -1);
}

/// Draws one vector of slots after another, at one time.
class Sampler {
public:
    HWY_INLINE explicit Sampler(const Reading& reading)
        : ring_{*reading.ring}, time_{reading.time}, row_{reading.row},
          end_{reading.verbatim == Source::none ? ring_.size() : row_ + 1}, from_{ring_.cells(row_)},
          to_{ring_.cells(std::min(row_ + 1, end_ - 1))}, verbatim_{reading.verbatim},
          since_{nanoseconds(ring_[row_].stamp, time_)},
          common_{share(row_ + 1 < end_ ? fraction(since_, nanoseconds(time_, ring_[row_ + 1].stamp)) : floats(0))} {}

    HWY_INLINE Drawn operator()(std::size_t slot) const {
        const Ints from = load_flags(from_.flags + slot), to = load_flags(to_.flags + slot);
        const Mask in_both_rows = lacks(hn::Or(only(from, flag::dead), only(hn::Or(from, to), flag::carried)), -1);
        if (row_ + 1 < end_ && hn::AllTrue(df, hn::And(in_both_rows, flows(from, to)))) {
            return {blend(load_poses(from_.pose(slot)), load_poses(to_.pose(slot)), common_),
                    all(Source::interpolated)};
        }
        return lane_by_lane(slot, from);
    }

private:
    static HWY_INLINE Floats fraction(Floats since, Floats until) { return hn::Div(since, hn::Add(since, until)); }

    /// Each lane looks ahead to its own next pose, and gives up at a teleport or the end of its entity.
    HWY_INLINE Drawn lane_by_lane(std::size_t slot, Ints from) const {
        const Mask alive = lacks(from, flag::dead);
        if (hn::AllFalse(df, alive)) return nothing();

        const Poses start = load_poses(from_.pose(slot));
        const Floats age = hn::IfThenZeroElse(lacks(from, flag::carried), hn::LoadU(df, from_.ages + slot));
        const Floats since = hn::Add(since_, age);
        Poses end = start;
        Floats until = floats(1);
        Mask wanted = alive, bracketed = hn::Eq(since, floats(0));
        for (std::size_t row = row_ + 1; row < end_ && !hn::AllFalse(df, wanted); ++row) {
            const ConstCells cells = ring_.cells(row);
            const Ints to = load_flags(cells.flags + slot);
            const Mask found = hn::And(hn::And(wanted, lacks(to, flag::carried)), flows(from, to));
            wanted = hn::And(wanted, lacks(hn::Xor(to, ints(flag::carried)), flag::carried | flag::dead));
            if (hn::AllFalse(df, found)) continue;
            end = select(found, load_poses(cells.pose(slot)), end);
            until = hn::IfThenElse(found, nanoseconds(time_, ring_[row].stamp), until);
            bracketed = hn::Or(bracketed, found);
        }

        const Ints sources = verbatim_ == Source::none ? select(bracketed, all(Source::interpolated), all(Source::held))
                                                       : all(verbatim_);
        const Poses poses = blend(start, end, share(fraction(since, until)));
        if (hn::AllTrue(df, alive)) return {poses, sources};
        return {select(alive, poses, nothing().poses), select(alive, sources, all(Source::none))};
    }

    const Ring& ring_;
    GameTime time_;
    std::size_t row_, end_;
    ConstCells from_, to_;
    Source verbatim_;
    Floats since_;
    Share common_;
};

struct NoSampler {
    HWY_INLINE Drawn operator()(std::size_t /*slot*/) const { return nothing(); }
};

HWY_INLINE void store_sources(Ints sources, Source* to) {
    const hn::Rebind<std::uint8_t, FloatTag> d8;
    hn::StoreU(hn::DemoteTo(d8, sources), d8, reinterpret_cast<std::uint8_t*>(to));
}

/// Writes a vector that straddles an end of the range: `count` of its lanes, from `first_lane` on.
template <class Output>
HWY_NOINLINE void write_part(const Output& output, const Drawn& drawn, std::size_t first_lane, std::size_t count,
                             std::size_t index, Source* sources) {
    output.write_part(drawn, first_lane, count, index);
    Source all_lanes[lanes];
    store_sources(drawn.sources, all_lanes);
    if (sources != nullptr) std::copy_n(all_lanes + first_lane, count, sources + index);
}

template <class Output, class Draw>
HWY_INLINE void draw_range(const Reading& reading, const Draw& draw, const Output& output) {
    const std::size_t first = reading.first, end = first + reading.count;
    Source* const sources = reading.sources;
    for (std::size_t slot = first - first % lanes; slot < end; slot += lanes) {
        const Drawn drawn = draw(slot);
        if (HWY_LIKELY(slot >= first && slot + lanes <= end)) {
            output.write(drawn, slot - first);
            if (sources != nullptr) store_sources(drawn.sources, sources + (slot - first));
        } else {
            const std::size_t begin = std::max(slot, first);
            write_part(output, Drawn{drawn}, begin - slot, std::min(slot + lanes, end) - begin, begin - first, sources);
        }
    }
}

template <class Output, class Span>
void sample(const Reading& reading, const Span& span) {
    if (reading.ring == nullptr) return draw_range(reading, NoSampler{}, Output{span});
    draw_range(reading, Sampler{reading}, Output{span});
}

} // namespace legato::detail::batch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
