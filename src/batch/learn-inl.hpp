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
    constexpr std::size_t lines = sizeof(AnyTile) / sizeof(Column),
                          share = (lines * lanes + tile_width - 1) / tile_width;
    const auto* const first = reinterpret_cast<const char*>(&tile) + lines * part.first / tile_width * sizeof(Column);
    for (std::size_t line = 0; line < share; ++line) hwy::Prefetch(first + line * sizeof(Column));
}

/// The frame goes in a few short loops over a block of slots that stays in the cache. The processor overlaps their
/// turns, which it cannot do for one long loop.
struct Block {
    static constexpr std::size_t most = 16 * tile_width;

    std::size_t first = 0, end = 0;
    std::size_t tiles_ahead = 0;                 ///< How far ahead memory is asked for.
    std::array<Column, most / tile_width> fresh; ///< 1 for a slot that has learned from a newer pose, else 0.

    [[nodiscard]] Column& fresh_of(std::size_t slot) { return fresh[slot % most / tile_width]; }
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
HWY_INLINE void note_risk(const Kept& kept, Lanes mask, const FieldRisk& position, const FieldRisk& rotation) {
    const Mask travels = position.weight > floats(0);
    kept.part.set(mask, kept.fit.risk, hn::IfThenElse(travels, position.risk, rotation.risk));
    kept.part.set(mask, kept.fit.weight, hn::IfThenElse(travels, position.weight, rotation.weight));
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
    const FieldRisk position = learn(part, course.position, fit.position, flows, sent, way, pace);
    note_risk(kept, flows, position, learn(part, course.rotation, fit.rotation, flows, sent, turn, pace));
    return fresh;
}

/// A row whose poses follow those of the row before it.
struct Step {
    ConstCells before, cells;
    Floats age, per_second;
    Paces pace; ///< Of a slot that is in every row.
};

/// The short way, for a vector whose lanes are all in both rows, and have been coming at that very rate.
HWY_INLINE bool learn_in_step(const Kept& kept, const Step& step) {
    const auto& [slot, part, course, fit] = kept;
    const Ints from = load_flags(step.before.flags + slot), to = load_flags(step.cells.flags + slot);
    const Ints amiss =
        hn::Or(hn::Or(only(from, flag::dead | flag::carried), hn::AndNot(to, ints(flag::sent))), cut(from, to));
    const Floats gap = step.pace.gap, interval = part(course.interval);
    const Floats drift =
        hn::Max(hn::Max(hn::Abs(part(fit.gap) - gap), hn::Abs(part(fit.longest) - gap)), hn::Abs(interval - gap));
    const Mask fresh = step.age < part(course.age) * floats(1 - same_age);
    if (!hn::AllTrue(df, hn::And(hn::And(lacks(amiss, -1), fresh), drift <= gap * floats(same_age)))) return false;

    part.set(course.age, step.age);
    part.set(fit.waited, floats(0));
    const auto [way, turn] = moves_between(step.before.pose(slot), step.cells.pose(slot), step.per_second);
    const FieldRisk position = learn_all(part, course.position, fit.position, way, step.pace);
    note_risk(kept, EveryLane{}, position, learn_all(part, course.rotation, fit.rotation, turn, step.pace));
    return true;
}

HWY_INLINE Mask is_guessed(const Kept& kept) {
    return kept.part(kept.course.position.reach) + kept.part(kept.course.rotation.reach) > floats(0);
}

HWY_NOINLINE inline void learn_block(const BridgePass& frame, Block& block, std::size_t row) {
    const Ring& ring = *frame.now.ring;
    const std::size_t before = row > 0 ? row - 1 : 0;
    const Floats gap = floats(seconds_between(ring[before].stamp, ring[row].stamp));
    const Step step{ring.cells(before), ring.cells(row), floats(seconds_between(ring[row].stamp, frame.learned)),
                    floats(1) / gap, paces_of(gap, gap, gap)};
    const bool first = row == frame.first_row;
    const Floats aged = floats(first ? frame.aged : 0);

    for (std::size_t slot = block.first; slot < block.end; slot += lanes) {
        const Kept kept = kept_of(frame, slot);
        const Part part = kept.part;
        prefetch_share(frame.courses[slot / tile_width + block.tiles_ahead], part);
        prefetch_share(frame.fits[slot / tile_width + block.tiles_ahead], part);
        part.set(kept.course.age, part(kept.course.age) + aged);
        if (row > 0 && learn_in_step(kept, step)) {
            part.set(block.fresh_of(slot), floats(1));
        } else {
            const Floats fresh = where(learn_row(frame, kept_of(frame, slot), row), floats(1));
            part.set(block.fresh_of(slot), first ? fresh : hn::Max(fresh, part(block.fresh_of(slot))));
        }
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
