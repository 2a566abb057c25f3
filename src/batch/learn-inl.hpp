// Bridging learns from the rows that are new: how each slot moves, and how well it has been guessed.

#if defined(LEGATO_BATCH_LEARN) == defined(HWY_TARGET_TOGGLE) // Once for each target.
#ifdef LEGATO_BATCH_LEARN
#undef LEGATO_BATCH_LEARN
#else
#define LEGATO_BATCH_LEARN
#endif

#include "guess-inl.hpp"
#include "sample-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace legato::detail::batch::HWY_NAMESPACE {

/// What bridging keeps of one vector of slots.
struct Kept {
    std::size_t slot;
    Part part;
    CourseTile& course;
    FitTile& fit;
};

HWY_INLINE Kept kept_of(const BridgePass& frame, std::size_t slot) {
    return {slot, {slot % tile_width}, frame.courses[slot / tile_width], frame.fits[slot / tile_width]};
}

/// Asks for one vector's share of a tile.
template <class AnyTile>
HWY_INLINE void prefetch_share(const AnyTile& tile, Part part) {
    constexpr std::size_t share = (sizeof(AnyTile) / sizeof(Column) * lanes + tile_width - 1) / tile_width;
    const char* const first = reinterpret_cast<const char*>(&tile) + part.first * (sizeof(AnyTile) / tile_width);
    for (std::size_t line = 0; line < share; ++line) hwy::Prefetch(first + line * sizeof(Column));
}

/// The frame goes in a few short loops over a block of slots that stays in the cache. The processor overlaps their
/// turns, which it cannot do for one long loop.
struct Block {
    static constexpr std::size_t most = 16 * tile_width;

    std::size_t first = 0, end = 0;
    std::size_t tiles_ahead = 0;                        ///< How far ahead memory is asked for.
    std::array<Column, most / tile_width> fresh;        ///< 1 for a slot that has learned from a newer pose, else 0.
    std::array<Columns, most / tile_width> ways, turns; ///< The mean velocities of the vectors that are `in_step`.
    std::array<bool, most / lanes> in_step{};           ///< A vector takes the short way through the last new row.

    [[nodiscard]] static std::size_t tile_of(std::size_t slot) { return slot % most / tile_width; }
    [[nodiscard]] bool& in_step_at(std::size_t slot) { return in_step[slot % most / lanes]; }
    [[nodiscard]] Column& fresh_of(std::size_t slot) { return fresh[tile_of(slot)]; }
};

/// What a former entity has taught says nothing of the one that takes its slot.
HWY_NOINLINE inline void start_afresh(const Kept& kept, Mask mask) {
    static constexpr FitTile blank{};
    for (std::size_t at = 0; at < sizeof(FitTile); at += sizeof(Column)) {
        auto& column = *reinterpret_cast<Column*>(reinterpret_cast<char*>(&kept.fit) + at);
        kept.part.set(mask, column,
                      kept.part(*reinterpret_cast<const Column*>(reinterpret_cast<const char*>(&blank) + at)));
    }
    kept.part.set(mask, kept.course.interval, floats(SendPace{}.interval()));
}

HWY_NOINLINE inline void forget_velocities(const Kept& kept, Mask mask) {
    forget_velocity(kept.part, kept.course.position, kept.fit.position, mask);
    forget_velocity(kept.part, kept.course.rotation, kept.fit.rotation, mask);
}

/// The lanes in which nothing blends from a cell with the flags `from` into the next.
HWY_INLINE Mask breaks(Ints from, Ints to) { return has(hn::Or(only(from, flag::dead), cut(from, to)), -1); }

/// An age is a sum of floats, so two that differ by less than this share are those of one stamp.
inline constexpr float same_age = 1e-4F;

struct Moves {
    Three way, turn;
};

/// The mean velocities from one vector of poses to another.
HWY_INLINE Moves moves_between(const float* from, const float* to, Floats per_second) {
    const Poses a = load_poses(from), b = load_poses(to);
    return {scaled(way_between(a, b), per_second), scaled(turn_between(a.q, b.q), per_second)};
}

/// The position sets the delay, unless it stands still.
template <class Lanes>
HWY_INLINE void note_risk(const Kept& kept, Lanes mask, const Paces& pace) {
    const auto& [slot, part, course, fit] = kept;
    const Floats position = weight_of(part, fit.position);
    const Mask travels = position > floats(0);
    part.set(mask, fit.risk,
             risk_of(hn::IfThenElse(travels, part(fit.position.surprise), part(fit.rotation.surprise)), pace));
    part.set(mask, fit.weight, hn::IfThenElse(travels, position, weight_of(part, fit.rotation)));
}

/// Learns from the poses of `row` that are newer than any before. Gives those lanes.
HWY_NOINLINE inline Mask learn_row(const BridgePass& frame, const Kept& kept, std::size_t row) {
    const auto& [slot, part, course, fit] = kept;
    const Ring& ring = *frame.now.ring;
    const ConstCells cells = ring.cells(row), before = ring.cells(row > 0 ? row - 1 : 0);
    const Ints to = load_flags(cells.flags + slot), from = load_flags(before.flags + slot);

    // The oldest row also stands for the rows that were dropped, whose poses it carries.
    const Floats row_age = floats(seconds_between(ring[row].stamp, frame.learned));
    const Floats carried = hn::IfThenZeroElse(lacks(from, flag::carried), hn::LoadU(df, before.ages + slot));
    const Floats age = row > 0 ? row_age : hn::MulAdd(carried, floats(1e-9F), row_age);
    const Floats known_age = part(course.age), margin = known_age * floats(same_age);
    const Mask fresh = hn::And(lacks(to, row > 0 ? flag::carried : flag::vacant), age < known_age - margin);
    const Mask broken = row > 0 ? breaks(from, to) : fresh;

    // A break counts even if it comes late, so long as it lies in the interval over which the velocity was measured.
    const Mask recent = hn::Or(age <= known_age + margin, age < (known_age + part(fit.gap)) * floats(1 - same_age));
    const Mask empty = row > 0 ? hn::And(has(from, flag::dead), has(to, flag::vacant)) : hn::FirstN(df, 0);
    if (const Mask ended = hn::AndNot(empty, hn::And(broken, recent)); HWY_UNLIKELY(any(ended))) {
        if (const Mask born = hn::And(fresh, has(from, flag::dead)); any(born)) start_afresh(kept, born);
        forget_velocities(kept, ended);
    }
    if (!any(fresh)) return fresh;
    part.set(fresh, course.age, age);
    part.set(fresh, fit.waited, floats(0));
    const Mask flows = hn::AndNot(broken, fresh);
    if (!any(flows)) return fresh;

    const Floats gap = (carried + nanoseconds(ring[row - 1].stamp, ring[row].stamp)) * floats(1e-9F);
    const auto [way, turn] = moves_between(before.pose(slot), cells.pose(slot), where(flows, floats(1) / gap));
    const Paces pace = observe(part, course, fit, flows, gap, is_speed(dot(way, way) + dot(turn, turn)));
    const Mask sent = has(to, flag::sent);
    learn(part, course.position, fit.position, flows, sent, way, pace);
    learn(part, course.rotation, fit.rotation, flows, sent, turn, pace);
    note_risk(kept, flows, pace);
    return fresh;
}

/// A row whose poses follow those of the row before it.
struct Step {
    ConstCells before, cells;
    Floats age, per_second;
    Paces pace; ///< Of a slot that is in every row.
    /// Above zero if the last frame was guessed so far past the row before, and this is the only new one.
    float was_ahead;
};

/// Whether the vector's lanes are all in both rows, and have been coming at that very rate.
HWY_INLINE bool is_in_step(const Kept& kept, const Step& step) {
    const auto& [slot, part, course, fit] = kept;
    const Ints from = load_flags(step.before.flags + slot), to = load_flags(step.cells.flags + slot);
    const Ints amiss =
        hn::Or(hn::Or(only(from, flag::dead | flag::carried), hn::AndNot(to, ints(flag::sent))), cut(from, to));
    const Floats gap = step.pace.gap, interval = part(course.interval);
    const Floats drift =
        hn::Max(hn::Max(hn::Abs(part(fit.gap) - gap), hn::Abs(part(fit.longest) - gap)), hn::Abs(interval - gap));
    const Mask fresh = step.age < part(course.age) * floats(1 - same_age);
    return hn::AllTrue(df, hn::And(hn::And(lacks(amiss, -1), fresh), drift <= gap * floats(same_age)));
}

/// The first part of the short way: the mean velocities. If the last frame was guessed from the row before, the glides
/// follow from the offsets, with no read, and are left to be measured.
HWY_INLINE void take_step(const Kept& kept, const Step& step, Block& block) {
    const auto& [slot, part, course, fit] = kept;
    part.set(course.age, step.age);
    part.set(fit.waited, floats(0));
    part.set(block.fresh_of(slot), floats(1));
    const auto [way, turn] = moves_between(step.before.pose(slot), step.cells.pose(slot), step.per_second);
    part.set(block.ways[Block::tile_of(slot)], way);
    part.set(block.turns[Block::tile_of(slot)], turn);
    if (step.was_ahead <= 0) return;

    const Floats was_ahead = floats(step.was_ahead);
    part.set(course.position.glide_direction,
             minus(drawn_offset(part, course.position, was_ahead), scaled(way, was_ahead)));
    const Three drawn = drawn_offset(part, course.rotation, was_ahead), due = scaled(turn, was_ahead);
    part.set(course.rotation.glide_direction, plus_scaled(minus(drawn, due), cross(due, drawn), floats(0.5F)));
}

/// The second part, for one field of the block's vectors that are in step.
HWY_NOINLINE inline void learn_steps(const BridgePass& frame, Block& block, const Paces& shared, bool rotations) {
    const Paces pace = shared; // A copy, which no store can alias.
    const auto course_of = rotations ? &CourseTile::rotation : &CourseTile::position;
    const auto fit_of = rotations ? &FitTile::rotation : &FitTile::position;
    const Columns* means = &(rotations ? block.turns : block.ways)[Block::tile_of(block.first)];
    const bool* in_step = &block.in_step_at(block.first);
    const std::size_t tiles_ahead = block.tiles_ahead;
    CourseTile* course = frame.courses + block.first / tile_width;
    FitTile* const end = frame.fits + block.end / tile_width;
    for (FitTile* fit = frame.fits + block.first / tile_width; fit < end; ++fit, ++course, ++means) {
        for (Part part{0}; part.first < tile_width; part.first += lanes) {
            prefetch_share(fit[tiles_ahead].*fit_of, part);
            if (*in_step++) learn_all(part, course->*course_of, fit->*fit_of, part(*means), pace);
        }
    }
}

HWY_INLINE Mask is_guessed(const Kept& kept) {
    return kept.part(kept.course.position.reach) + kept.part(kept.course.rotation.reach) > floats(0);
}

HWY_NOINLINE inline void learn_block(const BridgePass& frame, Block& block, std::size_t row) {
    const Ring& ring = *frame.now.ring;
    const std::size_t before = row > 0 ? row - 1 : 0;
    const Floats gap = floats(seconds_between(ring[before].stamp, ring[row].stamp));
    const Step step{
        ring.cells(before), ring.cells(row),         floats(seconds_between(ring[row].stamp, frame.learned)),
        floats(1) / gap,    paces_of(gap, gap, gap), frame.was_ahead};
    const bool first = row == frame.first_row;
    const Floats aged = floats(first ? frame.aged : 0);

    for (std::size_t slot = block.first; slot < block.end; slot += lanes) {
        const Kept kept = kept_of(frame, slot);
        const Part part = kept.part;
        const std::size_t coming = slot / tile_width + block.tiles_ahead;
        prefetch_share(frame.courses[coming], part);
        prefetch_share(step.before.tiles[coming], part);
        prefetch_share(step.cells.tiles[coming], part);
        hwy::Prefetch(&frame.fits[coming].gap);
        hwy::Prefetch(&frame.fits[coming].longest);
        part.set(kept.course.age, part(kept.course.age) + aged);
        block.in_step_at(slot) = row > 0 && is_in_step(kept, step);
        if (block.in_step_at(slot)) {
            take_step(kept, step, block);
        } else {
            const Floats fresh = where(learn_row(frame, kept_of(frame, slot), row), floats(1));
            part.set(block.fresh_of(slot), first ? fresh : hn::Max(fresh, part(block.fresh_of(slot))));
        }
    }
    for (const bool rotations : {false, true}) learn_steps(frame, block, step.pace, rotations);

    for (std::size_t slot = block.first; slot < block.end; slot += lanes) {
        if (!block.in_step_at(slot)) continue;
        const auto [own, part, course, fit] = kept_of(frame, slot);
        note_risk({own, part, course, fit}, EveryLane{}, step.pace);
        if (step.was_ahead <= 0) continue;
        begin_glide(part, course.position, EveryLane{}, part(course.position.glide_direction),
                    part(fit.position.speed2));
        begin_glide(part, course.rotation, EveryLane{}, part(course.rotation.glide_direction),
                    part(fit.rotation.speed2));
    }
}

HWY_NOINLINE inline void survey_block(const BridgePass& frame, const Block& block, Survey& total) {
    const std::uint16_t* const newest = frame.now.ring->cells(frame.end_row - 1).flags;
    Floats risks = floats(0), weights = floats(0), oldest = floats(0), patience = floats(total.patience);
    for (std::size_t slot = block.first; slot < block.end; slot += lanes) {
        const Kept kept = kept_of(frame, slot);
        const Part part = kept.part;
        const Mask counts = hn::And(lacks(load_flags(newest + slot), flag::dead),
                                    part(kept.course.age) <= floats(bridging::longest_rest));
        const Floats weight = where(counts, part(kept.fit.weight));
        risks = hn::MulAdd(part(kept.fit.risk), weight, risks);
        weights = weights + weight;

        const Mask guessed = is_guessed(kept);
        oldest = hn::Max(oldest, where(guessed, part(kept.course.age)));
        patience =
            hn::IfThenElse(guessed, hn::Min(patience, part(kept.course.patience) - part(kept.course.age)), patience);
    }
    total.risks += hn::GetLane(hn::SumOfLanes(df, risks));
    total.weights += hn::GetLane(hn::SumOfLanes(df, weights));
    total.oldest = std::max(total.oldest, hn::GetLane(hn::MaxOfLanes(df, oldest)));
    total.patience = std::min(total.patience, hn::GetLane(hn::MinOfLanes(df, patience)));
}

} // namespace legato::detail::batch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
