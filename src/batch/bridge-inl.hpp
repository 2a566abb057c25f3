// One frame of ReadMode::bridge. Each vector of slots learns from the rows that are new, measures how far they have
// moved its path from where it was last drawn, and is then drawn: the read that holds, plus the guess, plus the glide.

#if defined(LEGATO_BATCH_BRIDGE) == defined(HWY_TARGET_TOGGLE) // Once for each target.
#ifdef LEGATO_BATCH_BRIDGE
#undef LEGATO_BATCH_BRIDGE
#else
#define LEGATO_BATCH_BRIDGE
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

/// Asks for one vector's share of a tile.
template <class AnyTile>
HWY_INLINE void prefetch_share(const AnyTile& tile, Part part) {
    constexpr std::size_t lines = sizeof(AnyTile) / sizeof(Column),
                          share = (lines * lanes + tile_width - 1) / tile_width;
    const auto* const first = reinterpret_cast<const char*>(&tile) + lines * part.first / tile_width * sizeof(Column);
    for (std::size_t line = 0; line < share; ++line) hwy::Prefetch(first + line * sizeof(Column));
}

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

/// Learns from the poses of `row` that are newer than any before. Gives those lanes.
HWY_INLINE Mask learn_row(const BridgePass& frame, const Kept& kept, std::size_t row) {
    const auto& [slot, part, course, fit] = kept;
    const Ring& ring = *frame.now.ring;
    const ConstCells cells = ring.cells(row), before = ring.cells(row > 0 ? row - 1 : 0);
    const Ints to = load_flags(cells.flags + slot), from = load_flags(before.flags + slot);

    // The oldest row also stands for the rows that were dropped, whose poses it carries.
    const Floats row_age = floats(seconds_between(ring[row].stamp, frame.learned));
    const Floats carried = hn::IfThenZeroElse(lacks(from, flag::carried), hn::LoadU(df, before.ages + slot));
    const Floats age = row > 0 ? row_age : hn::MulAdd(carried, floats(1e-9F), row_age);
    // An age is a sum of floats, so the same stamp is one that is very close.
    const Floats known_age = part(course.age), margin = known_age * floats(1e-4F);
    const Mask fresh = hn::And(lacks(to, row > 0 ? flag::carried : flag::vacant), age < known_age - margin);
    const Mask broken = row > 0 ? breaks(from, to) : fresh;

    // A break counts even if it comes late, so long as it lies in the interval over which the velocity was measured.
    const Mask recent = hn::Or(age <= known_age + margin, age < (known_age + part(fit.gap)) * floats(1 - 1e-4F));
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
    const Paces pace = observe(part, course, fit, flows, gap);
    const Floats per_second = where(flows, floats(1) / gap);
    const Poses a = load_poses(before.pose(slot)), b = load_poses(cells.pose(slot));
    const Three way = scaled(way_between(a, b), per_second), turn = scaled(turn_between(a.q, b.q), per_second);
    const Mask at_rest = lacks(to, flag::sent);
    learn(part, fit.position, flows, way, pace);
    const FieldRisk position = set_course(part, course.position, fit.position, flows, at_rest, pace);
    learn(part, fit.rotation, flows, turn, pace);
    const FieldRisk rotation = set_course(part, course.rotation, fit.rotation, flows, at_rest, pace);

    const Mask travels = position.weight > floats(0); // Then the position sets the delay.
    part.set(flows, fit.risk, hn::IfThenElse(travels, position.risk, rotation.risk));
    part.set(flows, fit.weight, hn::IfThenElse(travels, position.weight, rotation.weight));
    return fresh;
}

/// Stops guessing the lanes of `idle` that are no longer sent. Gives those lanes.
HWY_INLINE Mask withdraw(const BridgePass& frame, const Kept& kept, Mask idle, Floats past) {
    const auto& [slot, part, course, fit] = kept;
    constexpr float silence = std::chrono::duration<float>{longest_silence}.count();
    Mask abandoned =
        hn::Or(part(course.age) + floats(frame.heard) > part(course.patience), past > floats(frame.cap + silence));
    if (frame.waited > 0) {
        const Floats waited = part.set(idle, fit.waited, part(fit.waited) + floats(frame.waited));
        abandoned = hn::Or(abandoned, waited > floats(silence));
    }
    const Mask guessed = part(course.position.reach) + part(course.rotation.reach) > floats(0);
    abandoned = hn::And(hn::And(abandoned, guessed), hn::And(idle, past > floats(0)));
    if (HWY_LIKELY(!any(abandoned))) return abandoned;
    part.set(abandoned, course.position.reach, floats(0));
    part.set(abandoned, course.rotation.reach, floats(0));
    return abandoned;
}

/// How far to guess each lane of a read that is `past` its newest pose.
HWY_INLINE Floats to_guess(const Drawn& read, Floats past, float cap) {
    return where(hn::RebindMask(df, read.sources == all(Source::held)), hn::Min(hn::Max(past, floats(0)), floats(cap)));
}

/// Measures how far the last frame drew the lanes of `mask` from where their path now lies.
HWY_INLINE void begin_glides(const BridgePass& frame, const Kept& kept, Mask mask, const Drawn& then, Floats past) {
    const auto& [slot, part, course, fit] = kept;
    Poses path = then.poses;
    if (const Floats ahead = to_guess(then, past, frame.cap); any(ahead > floats(0))) {
        const Floats interval = part(course.interval);
        path = offset_by(path, way(part, course.position, fit.position, ahead, interval),
                         way(part, course.rotation, fit.rotation, ahead, interval));
    }
    const Poses drawn = load_poses(frame.poses[slot / tile_width].columns + part.first);
    begin_glide(part, course.position, mask, way_between(path, drawn), part(fit.position.speed2));
    begin_glide(part, course.rotation, mask, turn_between(path.q, drawn.q), part(fit.rotation.speed2));
}

/// Draws a read that holds, with its guess, and with the glides of the lanes that go on from the last frame.
HWY_INLINE void draw_bridged(const BridgePass& frame, const Kept& kept, const Drawn& now, Floats past, Mask goes_on) {
    const auto& [slot, part, course, fit] = kept;
    const Floats ahead = to_guess(now, past, frame.cap), interval = part(course.interval);
    const Three moved =
        glide(part, course.position, goes_on, frame.step, way(part, course.position, fit.position, ahead, interval));
    const Three turned =
        glide(part, course.rotation, goes_on, frame.step, way(part, course.rotation, fit.rotation, ahead, interval));
    store_poses(offset_by(now.poses, moved, turned), frame.poses[slot / tile_width].columns + part.first);

    // A clock waits exactly at the reach, so rounding must not decide that case.
    const Floats reach = hn::Min(hn::Max(part(course.position.reach), part(course.rotation.reach)), floats(frame.cap));
    store_sources(
        select(hn::And(ahead > floats(0), past <= reach * floats(1 + 1e-5F)), all(Source::extrapolated), now.sources),
        frame.sources + slot);
}

/// The lanes with nothing between the rows before `first` and `end` across which a glide must not go on.
HWY_INLINE Mask unbroken(const Ring& ring, std::size_t first, std::size_t end, std::size_t slot) {
    Mask broken = hn::FirstN(df, 0);
    for (std::size_t row = first; row < end; ++row)
        broken = hn::Or(broken,
                        breaks(load_flags(ring.cells(row - 1).flags + slot), load_flags(ring.cells(row).flags + slot)));
    return hn::Not(broken);
}

inline Risks bridge(const BridgePass& shared) {
    const BridgePass frame = shared; // A copy, which no store can alias.
    const Ring& ring = *frame.now.ring;
    const bool follows = frame.then.ring != nullptr, learns = frame.first_row < frame.end_row;
    const Sampler now{frame.now}, then{follows ? frame.then : frame.now};
    const float since_now = seconds_between(frame.learned, frame.now.time);
    const float since_then = seconds_between(frame.learned, frame.then.time);
    // The rows that time has passed since the last frame, and those that have come late.
    const std::size_t first_passed = std::max<std::size_t>(std::min(frame.then.row + 1, frame.first_row), 1);
    const std::size_t tiles = ring.width() / tile_width;
    Floats risks = floats(0), weights = floats(0);

    for (std::size_t slot = 0; slot < ring.width(); slot += lanes) {
        const std::size_t tile = slot / tile_width, coming = std::min(tile + 2, tiles - 1);
        const Kept kept{slot, {slot % tile_width}, frame.courses[tile], frame.fits[tile]};
        const Part part = kept.part;
        prefetch_share(frame.courses[coming], part);
        prefetch_share(frame.poses[coming], part);

        Mask fresh = hn::FirstN(df, 0);
        if (learns) {
            prefetch_share(frame.fits[coming], part);
            part.set(kept.course.age, part(kept.course.age) + floats(frame.aged));
            for (std::size_t row = frame.first_row; row < frame.end_row; ++row)
                fresh = hn::Or(fresh, learn_row(frame, kept, row));
            const Mask alive = lacks(load_flags(ring.cells(frame.end_row - 1).flags + slot), flag::dead);
            const Floats weight =
                where(hn::And(alive, part(kept.course.age) <= floats(bridging::longest_rest)), part(kept.fit.weight));
            risks = hn::MulAdd(part(kept.fit.risk), weight, risks);
            weights = weights + weight;
        }

        const Floats age = part(kept.course.age), past = age + floats(since_now);
        const Mask withdrawn = withdraw(frame, kept, hn::Not(fresh), past);
        Mask goes_on = hn::FirstN(df, 0);
        if (follows) {
            // A newer pose cannot move what was drawn between two older ones.
            const Ints last = load_sources(frame.sources + slot);
            const Mask blended = hn::RebindMask(df, last == all(Source::interpolated));
            const Mask moved =
                hn::Or(hn::FirstN(df, frame.rewritten ? lanes : 0), hn::Or(withdrawn, hn::AndNot(blended, fresh)));
            if (any(moved)) begin_glides(frame, kept, moved, then.draw(slot), age + floats(since_then));
            goes_on = hn::And(has(last, -1), unbroken(ring, first_passed, frame.now.row + 1, slot));
        }
        const Drawn read = now.draw(slot);
        goes_on = hn::And(goes_on, has(read.sources, -1));
        draw_bridged(frame, kept, read, past, goes_on);
    }
    return {hn::GetLane(hn::SumOfLanes(df, risks)), hn::GetLane(hn::SumOfLanes(df, weights))};
}

} // namespace legato::detail::batch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
