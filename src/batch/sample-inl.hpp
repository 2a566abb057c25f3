// Reading: finds each slot's two poses, and hands their blend to an output.

#if defined(LEGATO_BATCH_SAMPLE) == defined(HWY_TARGET_TOGGLE) // Once for each target.
#ifdef LEGATO_BATCH_SAMPLE
#undef LEGATO_BATCH_SAMPLE
#else
#define LEGATO_BATCH_SAMPLE
#endif

#include "blend-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace legato::detail::batch::HWY_NAMESPACE {

struct Drawn {
    Poses poses;
    Ints sources;
};

HWY_INLINE Ints all(Source source) { return ints(static_cast<std::int32_t>(source)); }

HWY_INLINE Drawn nothing() {
    const Floats zero = floats(0);
    return {{zero, zero, zero, {zero, zero, zero, floats(1)}}, all(Source::none)};
}

/// Not zero in lanes where a teleport lies between the cells with these flags.
HWY_INLINE Ints cut(Ints from, Ints to) {
    return hn::Or(only(hn::Xor(from, to), flag::teleport_count), only(to, flag::teleport));
}

HWY_INLINE Floats share(Floats since, Floats until) { return hn::Div(since, hn::Add(since, until)); }

/// The lanes for which a despawn is announced at or before `time`.
HWY_NOINLINE inline Ints announced_dead(const Ring& ring, std::size_t slot, GameTime time) {
    std::uint16_t flags[lanes] = {};
    for (std::size_t lane = 0; lane < lanes; ++lane)
        if (ring.spare().flags[slot + lane] != 0 && Announcements::of(ring, slot + lane).at[0] <= time)
            flags[lane] = flag::despawned;
    return load_flags(flags);
}

/// Draws one vector of slots after another, at one time.
class Sampler {
public:
    HWY_INLINE explicit Sampler(const Reading& reading)
        : ring_{*reading.ring}, time_{reading.time}, slot_count_{ring_.slot_count()}, next_{reading.row + 1},
          end_{reading.verbatim == Source::none ? ring_.size() : next_}, from_{ring_.cells(reading.row)},
          to_{next_ < end_ ? ring_.cells(next_) : from_}, verbatim_{reading.verbatim},
          despawned_until_{reading.despawned_until}, past_newest_{time_ > ring_.newest() && !despawned_until_},
          since_{nanoseconds(ring_[reading.row].stamp, time_)},
          share_{next_ < end_ ? share(since_, nanoseconds(time_, ring_[next_].stamp)) : floats(0)} {}

    /// Whether every lane blends from the row before the time into the row after it.
    [[nodiscard]] HWY_INLINE bool in_step(std::size_t slot) const {
        const Ints from = load_flags(from_.flags + slot), to = load_flags(to_.flags + slot);
        const Ints missing = hn::Or(only(from, flag::dead | flag::carried), only(to, flag::carried));
        return next_ < end_ && hn::AllTrue(df, lacks(hn::Or(missing, cut(from, to)), -1));
    }

    /// The short way, for lanes that are in step.
    [[nodiscard]] HWY_INLINE Drawn together(std::size_t slot) const {
        prefetch_ahead(from_, slot, slot_count_);
        prefetch_ahead(to_, slot, slot_count_);
        return {blend(load_poses(from_.pose(slot)), load_poses(to_.pose(slot)), share_), all(Source::interpolated)};
    }

    /// Each lane looks ahead to its own next pose, and gives up at a teleport or the end of its entity.
    [[nodiscard]] HWY_INLINE Drawn lane_by_lane(std::size_t slot) const {
        Ints from = load_flags(from_.flags + slot);
        if (despawned_until_) from = hn::Or(from, announced_dead(ring_, slot, *despawned_until_));
        const Mask alive = lacks(from, flag::dead);
        if (hn::AllFalse(df, alive)) return nothing();

        prefetch_ahead(from_, slot, slot_count_);
        const Floats age = hn::IfThenZeroElse(lacks(from, flag::carried), hn::LoadU(df, from_.ages + slot));
        const Floats since = hn::Add(since_, age);
        Poses end = load_poses(from_.pose(slot));
        Floats until = floats(1);
        Mask wanted = alive, bracketed = hn::Eq(since, floats(0));
        bool blends = false;
        for (std::size_t row = next_; row < end_ && !hn::AllFalse(df, wanted); ++row) {
            const ConstCells cells = ring_.cells(row);
            const Ints to = load_flags(cells.flags + slot);
            const Mask found = hn::And(wanted, lacks(hn::Or(only(to, flag::carried), cut(from, to)), -1));
            wanted = hn::And(wanted, lacks(hn::Xor(to, ints(flag::carried)), flag::carried | flag::dead));
            if (hn::AllFalse(df, found)) continue;
            prefetch_ahead(cells, slot, slot_count_);
            end = select(found, load_poses(cells.pose(slot)), end);
            until = hn::IfThenElse(found, nanoseconds(time_, ring_[row].stamp), until);
            bracketed = hn::Or(bracketed, found);
            blends = true;
        }

        const Ints sources = verbatim_ == Source::none ? select(bracketed, all(Source::interpolated), all(Source::held))
                                                       : all(verbatim_);
        if (blends) end = blend(load_poses(from_.pose(slot)), end, share(since, until));
        if (hn::AllTrue(df, alive)) return {end, sources};
        return {select(alive, end, nothing().poses), select(alive, sources, all(Source::none))};
    }

    /// Whether every lane is alive and past the newest row.
    [[nodiscard]] HWY_INLINE bool all_held(std::size_t slot) const {
        return past_newest_ && hn::AllTrue(df, lacks(load_flags(from_.flags + slot), flag::dead));
    }

    /// The short way, for such lanes.
    [[nodiscard]] HWY_INLINE Drawn held(std::size_t slot) const {
        prefetch_ahead(from_, slot, slot_count_);
        return {load_poses(from_.pose(slot)), all(Source::held)};
    }

    [[nodiscard]] HWY_INLINE Drawn draw(std::size_t slot) const {
        return next_ < end_ && in_step(slot) ? together(slot) : lane_by_lane(slot);
    }

private:
    const Ring& ring_;
    GameTime time_;
    std::size_t slot_count_, next_, end_;
    ConstCells from_, to_;
    Source verbatim_;
    std::optional<GameTime> despawned_until_;
    bool past_newest_;
    Floats since_, share_;
};

HWY_INLINE void store_sources(Ints sources, Source* to) {
    const hn::Rebind<std::uint8_t, FloatTag> d8;
    hn::StoreU(hn::DemoteTo(d8, sources), d8, reinterpret_cast<std::uint8_t*>(to));
}

HWY_INLINE Ints load_sources(const Source* from) {
    const hn::Rebind<std::uint8_t, FloatTag> d8;
    return hn::PromoteTo(di, hn::LoadU(d8, reinterpret_cast<const std::uint8_t*>(from)));
}

HWY_INLINE Drawn load_drawn(const Tile* poses, const Source* sources, std::size_t slot) {
    return {load_poses(poses[slot / tile_width].columns + slot % tile_width), load_sources(sources + slot)};
}

HWY_NOINLINE inline Drawn draw_one_vector(const Reading& reading, std::size_t slot) {
    if (reading.bridged != nullptr) return load_drawn(reading.bridged->poses(), reading.bridged->sources(), slot);
    return reading.ring == nullptr ? nothing() : Sampler{reading}.lane_by_lane(slot);
}

/// Draws slots that need not fill a vector, or begin where one does.
template <class Output>
HWY_NOINLINE void draw_ragged(const Reading& reading, const Output& output, std::size_t begin, std::size_t end) {
    for (std::size_t slot = begin, count = 0; slot < end; slot += count) {
        const std::size_t lane = slot % lanes, index = slot - reading.first;
        count = std::min(lanes - lane, end - slot);
        const Drawn drawn = draw_one_vector(reading, slot - lane);
        output.write_part(drawn, lane, count, index);
        Source sources[lanes];
        store_sources(drawn.sources, sources);
        if (reading.sources != nullptr) std::copy_n(sources + lane, count, reading.sources + index);
    }
}

template <class Output>
HWY_INLINE void write(const Output& output, Source* sources, const Drawn& drawn, std::size_t index) {
    output.write(drawn, index);
    if (sources != nullptr) store_sources(drawn.sources, sources + index);
}

/// Draws whole vectors.
template <class Output, class Span>
HWY_INLINE void draw_whole(const Reading& reading, const Span& span, std::size_t begin, std::size_t end) {
    // Not const, or g++ keeps them in memory and not in registers.
    Output output{span};
    Source* const sources = reading.sources;
    const std::size_t first = reading.first;
    if (reading.bridged != nullptr) {
        const Tile* const poses = reading.bridged->poses();
        const Source* const drawn = reading.bridged->sources();
        for (std::size_t slot = begin; slot < end; slot += lanes)
            write(output, sources, load_drawn(poses, drawn, slot), slot - first);
        return;
    }
    Sampler sampler{reading};
    for (std::size_t slot = begin; slot < end;) {
        for (; slot < end && sampler.in_step(slot); slot += lanes)
            write(output, sources, sampler.together(slot), slot - first);
        for (; slot < end && !sampler.in_step(slot); slot += lanes)
            write(output, sources, sampler.lane_by_lane(slot), slot - first);
    }
}

template <class Output, class Span>
void sample(const Reading& reading, const Span& span) {
    const std::size_t first = reading.first, end = first + reading.count;
    const std::size_t whole_begin = hwy::RoundUpTo(first, lanes), whole_end = end - end % lanes;
    if (reading.ring == nullptr || whole_begin >= whole_end) return draw_ragged(reading, Output{span}, first, end);

    draw_ragged(reading, Output{span}, first, whole_begin);
    draw_whole<Output>(reading, span, whole_begin, whole_end);
    draw_ragged(reading, Output{span}, whole_end, end);
}

} // namespace legato::detail::batch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
