// One frame of ReadMode::bridge. Each vector of slots learns from the rows that are new, measures how far they have
// moved its path from where it was last drawn, and is then drawn: the read that holds, plus the guess, plus the glide.

#if defined(LEGATO_BATCH_BRIDGE) == defined(HWY_TARGET_TOGGLE) // Once for each target.
#ifdef LEGATO_BATCH_BRIDGE
#undef LEGATO_BATCH_BRIDGE
#else
#define LEGATO_BATCH_BRIDGE
#endif

#include "learn-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace legato::detail::batch::HWY_NAMESPACE {

/// Stops guessing the lanes of `idle` that are no longer sent. Gives those lanes.
HWY_INLINE Mask withdraw(const BridgePass& frame, const Kept& kept, Mask idle, Floats past) {
    const auto& [slot, part, course, fit] = kept;
    if (!any(idle)) return idle;
    constexpr float silence = std::chrono::duration<float>{longest_silence}.count();
    Mask abandoned =
        hn::Or(part(course.age) + floats(frame.heard) > part(course.patience), past > floats(frame.cap + silence));
    if (frame.waited > 0) {
        const Floats waited = part.set(idle, fit.waited, part(fit.waited) + floats(frame.waited));
        abandoned = hn::Or(abandoned, waited > floats(silence));
    }
    abandoned = hn::And(hn::And(abandoned, is_guessed(kept)), hn::And(idle, past > floats(0)));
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

/// Draws a read that holds, with its guess and its glide.
HWY_INLINE void draw_bridged(const BridgePass& frame, const Kept& kept, const Drawn& now, Floats since,
                             std::size_t tiles_ahead) {
    const auto& [slot, part, course, fit] = kept;
    prefetch_share(frame.courses[slot / tile_width + tiles_ahead], part);
    prefetch_share(frame.poses[slot / tile_width + tiles_ahead], part);
    const Floats past = part(course.age) + since;
    const Floats ahead = to_guess(now, past, frame.cap), interval = part(course.interval);
    // A clock waits exactly at the reach, so rounding must not decide that case.
    const Floats reach = hn::Min(hn::Max(part(course.position.reach), part(course.rotation.reach)), floats(frame.cap));
    const Mask moving = hn::And(ahead > floats(0), past <= reach * floats(1 + 1e-5F));
    store_sources(select(moving, all(Source::extrapolated), now.sources), frame.sources + slot);

    const Floats beyond = rush_beyond(interval);
    const Mask shown = has(now.sources, -1);
    const Three turned = glide(part, course.rotation, shown, frame.step, beyond,
                               way(part, course.rotation, fit.rotation, ahead, interval));
    const Three moved = glide(part, course.position, shown, frame.step, beyond,
                              way(part, course.position, fit.position, ahead, interval));
    store_poses(offset_by(now.poses, moved, turned), frame.poses[slot / tile_width].columns + part.first);
}

/// The lanes with nothing between the rows before `first` and `end` across which a glide must not go on.
HWY_INLINE Mask unbroken(const Ring& ring, std::size_t first, std::size_t end, std::size_t slot) {
    Mask broken = hn::FirstN(df, 0);
    for (std::size_t row = first; row < end; ++row)
        broken = hn::Or(broken,
                        breaks(load_flags(ring.cells(row - 1).flags + slot), load_flags(ring.cells(row).flags + slot)));
    return hn::Not(broken);
}

/// Begins a glide where the path has moved, and ends one that would cross a break.
HWY_NOINLINE inline void reroute_block(const BridgePass& frame, Block& block) {
    const bool follows = frame.then.ring != nullptr;
    Sampler then{follows ? frame.then : frame.now};
    const float since_now = seconds_between(frame.learned, frame.now.time);
    const float since_then = seconds_between(frame.learned, frame.then.time);
    // The rows that time has passed since the last frame, and those that have come late.
    const std::size_t first_passed = std::max<std::size_t>(std::min(frame.then.row + 1, frame.first_row), 1);

    for (std::size_t slot = block.first; slot < block.end; slot += lanes) {
        if (frame.was_ahead > 0 && block.in_step_at(slot)) continue; // Its glides were begun as it learned.
        const Kept kept = kept_of(frame, slot);
        const Part part = kept.part;
        const Floats age = part(kept.course.age);
        const Mask fresh = part(block.fresh_of(slot)) > floats(0);
        const Mask withdrawn = withdraw(frame, kept, hn::Not(fresh), age + floats(since_now));
        Mask goes_on = hn::FirstN(df, 0);
        if (follows) {
            // A newer pose cannot move what was drawn between two older ones.
            const Ints last = load_sources(frame.sources + slot);
            const Mask overtaken = hn::AndNot(hn::RebindMask(df, last == all(Source::interpolated)), fresh);
            const Mask moved = hn::Or(hn::FirstN(df, frame.rewritten ? lanes : 0), hn::Or(withdrawn, overtaken));
            if (any(moved)) begin_glides(frame, kept, moved, then.draw(slot), age + floats(since_then));
            goes_on = hn::And(has(last, -1), unbroken(*frame.now.ring, first_passed, frame.now.row + 1, slot));
        }
        if (hn::AllTrue(df, goes_on)) continue;
        for (Column* size : {&kept.course.position.glide_size, &kept.course.rotation.glide_size})
            part.set(*size, where(goes_on, part(*size)));
    }
}

/// The short way, for a frame that lies past the newest row: it draws whole tiles whose slots are all alive, in that
/// row, and less than an interval past it. Gives the first slot that it leaves.
HWY_NOINLINE inline std::size_t draw_steady(const BridgePass& frame, const Block& block, std::size_t slot) {
    const ConstCells newest = frame.now.ring->cells(frame.now.row);
    const Floats ahead = floats(seconds_between(frame.learned, frame.now.time));
    const GlideStep step = frame.step; // A copy, which no store can alias.
    const std::size_t tiles_ahead = block.tiles_ahead;
    const std::uint16_t* flags = newest.flags + slot;
    const Tile* from = newest.tiles + slot / tile_width;
    CourseTile* course = frame.courses + slot / tile_width;
    Tile* to = frame.poses + slot / tile_width;
    Source* sources = frame.sources + slot;

    for (const std::size_t end = block.end; slot < end; slot += tile_width, ++from, ++course, ++to) {
        Mask steady = hn::FirstN(df, lanes);
        for (Part part{0}; part.first < tile_width; part.first += lanes, flags += lanes)
            steady = hn::And(hn::And(steady, lacks(load_flags(flags), flag::dead)),
                             hn::And(part(course->age) == floats(0), ahead <= part(course->interval)));
        if (!hn::AllTrue(df, steady)) break;

        for (Part part{0}; part.first < tile_width; part.first += lanes, sources += lanes) {
            prefetch_share(course[tiles_ahead], part);
            prefetch_share(from[tiles_ahead], part);
            prefetch_share(to[tiles_ahead], part);
            const Floats beyond = rush_beyond(part(course->interval));
            const Floats turning = hn::Min(ahead, part(course->rotation.reach));
            const Floats moving = hn::Min(ahead, part(course->position.reach));
            store_sources(select(turning + moving > floats(0), all(Source::extrapolated), all(Source::held)), sources);
            const Three turned =
                glide(part, course->rotation, EveryLane{}, step, beyond, scaled(part(course->rotation.next), turning));
            const Three moved =
                glide(part, course->position, EveryLane{}, step, beyond, scaled(part(course->position.next), moving));
            store_poses(offset_by(load_poses(from->columns + part.first), moved, turned), to->columns + part.first);
        }
    }
    return slot;
}

HWY_NOINLINE inline void draw_block(const BridgePass& shared, const Block& block) {
    BridgePass frame = shared; // A copy, which no store can alias.
    Sampler now{frame.now};    // Not const, or g++ keeps it in memory.
    const std::size_t tiles_ahead = block.tiles_ahead;
    const Floats since = floats(seconds_between(frame.learned, frame.now.time));
    for (std::size_t slot = block.first, end = block.end; slot < end; slot += lanes) {
        if (frame.steady && slot % tile_width == 0) slot = draw_steady(shared, block, slot);
        if (slot == end) break;
        const Drawn read = now.all_held(slot) ? now.held(slot) : now.draw(slot);
        draw_bridged(frame, kept_of(frame, slot), read, since, tiles_ahead);
    }
}

inline Survey bridge(const BridgePass& frame) {
    Survey survey;
    for (Block block; block.end < frame.width; block.first = block.end) {
        block.end = std::min(block.first + Block::most, frame.width);
        block.tiles_ahead = block.end + lookahead <= frame.width ? lookahead / tile_width : 0;
        for (std::size_t row = frame.first_row; row < frame.end_row; ++row) learn_block(frame, block, row);
        if (frame.first_row < frame.end_row) survey_block(frame, block, survey);
        if (frame.first_row < frame.end_row || frame.eventful) reroute_block(frame, block);
        draw_block(frame, block);
    }
    return survey;
}

} // namespace legato::detail::batch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
