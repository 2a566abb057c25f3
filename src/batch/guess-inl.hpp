// SendPace, FieldGuess and FieldGlide of core/detail/bridge, for a vector of slots. The reasons are
// given there. Each branch of theirs is a mask here, and a test holds a batch to what a Scene draws.

#if defined(LEGATO_BATCH_GUESS) == defined(HWY_TARGET_TOGGLE) // Once for each target.
#ifdef LEGATO_BATCH_GUESS
#undef LEGATO_BATCH_GUESS
#else
#define LEGATO_BATCH_GUESS
#endif

#include "offsets-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace legato::detail::batch::HWY_NAMESPACE {

struct Paces {
    Floats gap, interval, change_share, risk_scale;
    Floats share;          ///< Of this snapshot in the fading sums,
    Floats surprise_share; ///< and in the surprise.

    [[nodiscard]] HWY_INLINE Mask lapsed() const { return gap > interval * floats(bridging::lapse); }
};

HWY_INLINE Paces paces_of(Floats gap, Floats last_gap, Floats interval) {
    return {gap,
            interval,
            (interval + interval) / (gap + last_gap),
            floats(1) / hn::Sqrt(interval * floats(bridging::usual_interval)),
            hn::Min(gap * floats(1 / bridging::motion_memory), floats(0.25F)),
            hn::Min(gap * floats(1 / bridging::surprise_memory), floats(0.25F))};
}

/// SendPace::observe, for the lanes of `mask`.
HWY_INLINE Paces observe(Part part, CourseTile& course, FitTile& fit, Mask mask, Floats gap, Mask changed) {
    const Floats last_gap = part(fit.gap), old = part(course.interval), longest = part(fit.longest);
    const Mask first = last_gap == floats(0);
    const Floats seen = hn::IfThenElse(first, gap, hn::Min(hn::Min(gap, last_gap), old + old));
    const Floats interval =
        part.set(hn::And(mask, hn::Abs(seen - old) > old * floats(1.0F / 64)), course.interval, seen);
    const Floats recent = hn::Max(longest * floats(0.97F), hn::Min(gap, longest + longest));
    const Floats slowest = part.set(hn::And(mask, changed), fit.longest, hn::IfThenElse(first, gap, recent));
    part.set(course.patience, hn::Max(interval * floats(2.5F), slowest * floats(1.5F)));
    part.set(mask, fit.gap, gap);
    return paces_of(gap, hn::IfThenElse(first, gap, last_gap), interval);
}

HWY_INLINE Mask is_speed(Floats speed2) {
    return hn::And(speed2 >= floats(bridging::least_speed2), speed2 <= floats(bridging::most_speed2));
}

HWY_INLINE Floats between_0_and_1(Floats value) { return hn::Min(hn::Max(value, floats(0)), floats(1)); }

/// Adds a sample to the sums, and solves for the weights.
template <class Lanes>
HWY_INLINE void fit_weights(Part part, const FieldCourse& course, FieldFit& fit, Lanes mask, const Three& mean,
                            Floats speed2, Floats moves, const Paces& pace) {
    const Three miss = minus(mean, part(course.next));
    const Floats miss2 = dot(miss, miss), old = part(fit.surprise);
    const Floats surprise = hn::Min(floats(4) * miss2 / speed2, floats(bridging::worst_surprise));
    const Floats rate = hn::Max(pace.surprise_share, floats(1) / (moves + floats(5)));
    part.set(mask, fit.surprise, hn::MulAdd(surprise + floats(1e-9F) - old, rate, old));

    const Three velocity = part(fit.velocity), change = part(fit.change);
    const Floats weight = floats(1) / hn::MulAdd(miss2, floats(bridging::miss_damping), speed2);
    const Floats kept = floats(1) - pace.share, faintest = floats(bridging::faintest_sum);
    const Floats vv = part.set(mask, fit.vv, hn::MulAdd(dot(velocity, velocity), weight, part(fit.vv) * kept)) +
                      floats(bridging::prior_keep);
    const Floats vm = part.set(mask, fit.vm, hn::MulAdd(dot(velocity, mean), weight, part(fit.vm) * kept)) +
                      floats(bridging::prior_keep);
    const Floats vc =
        part.set(mask, fit.vc, hn::MulAdd(dot(velocity, change), weight, hn::MulAdd(part(fit.vc), kept, faintest)));
    const Floats cc =
        part.set(mask, fit.cc, hn::MulAdd(dot(change, change), weight, hn::MulAdd(part(fit.cc), kept, faintest)));
    const Floats cm =
        part.set(mask, fit.cm, hn::MulAdd(dot(change, mean), weight, hn::MulAdd(part(fit.cm), kept, faintest)));

    const Floats determinant = hn::MulSub(vv, line(cc, bridging::prior_bend, 1.001F), vc * vc);
    const Floats bend = part.set(mask, fit.bend, between_0_and_1(hn::MulSub(cm, vv, vm * vc) / determinant));
    part.set(mask, fit.keep, between_0_and_1(hn::NegMulAdd(bend, vc, vm) / vv));
}

/// The lanes of `counts` take `mean` as their velocity. Those that also `follow` a known one fit their weights to it.
/// Gives the change of velocity.
template <class Lanes>
HWY_INLINE Three take_move(Part part, const FieldCourse& course, FieldFit& fit, Lanes counts, Lanes follow,
                           const Three& mean, Floats speed2, const Paces& pace) {
    const Floats moves = part.set(counts, fit.moves, part(fit.moves) + floats(1));
    const Floats old = part(fit.speed2), share = hn::Max(pace.share, floats(1) / moves);
    const Floats typical = part.set(counts, fit.speed2, hn::MulAdd(speed2 - old, share, old));
    if constexpr (std::is_same_v<Lanes, Mask>) follow = hn::And(follow, is_speed(typical));
    fit_weights(part, course, fit, follow, mean, typical, moves, pace);

    const Three change = scaled(minus(mean, part(fit.velocity)), pace.change_share);
    part.set(counts, fit.velocity, mean);
    const Floats most = pace.interval * floats(bridging::most_acceleration);
    const Floats most2 = most * most * typical, size2 = dot(change, change);
    const Mask sharp = size2 > most2;
    if (HWY_LIKELY(!any(sharp))) return change;
    return scaled(change, hn::IfThenElse(sharp, hn::Sqrt(most2 / size2), floats(1)));
}

HWY_INLINE Floats risk_of(Floats surprise, const Paces& pace) {
    return (surprise + floats(bridging::least_surprise)) * pace.risk_scale;
}

/// Zero where the field has no say.
HWY_INLINE Floats weight_of(Part part, const FieldFit& fit) {
    return where(part(fit.rested) < floats(bridging::longest_rest),
                 hn::Min(part(fit.moves) * floats(1.0F / 32), floats(1)));
}

/// Notes what the frames need of a fit that has just learned. Only the lanes that are `guessed` get a reach.
template <class Lanes>
HWY_INLINE void set_course(Part part, FieldCourse& course, const FieldFit& fit, Lanes mask, Lanes guessed,
                           const Paces& pace) {
    const Floats reach = hn::Max(floats(bridging::reach_share) / risk_of(part(fit.surprise), pace),
                                 hn::Max(pace.interval, floats(bridging::least_reach)));
    part.set(course.next, plus_scaled(scaled(part(fit.velocity), part(fit.keep)), part(fit.change), part(fit.bend)));
    part.set(mask, course.reach, where(guessed, reach));
}

/// FieldGuess::learn, for the lanes of `mask`. Those that were not `sent` are at rest, and are not guessed.
HWY_NOINLINE inline void learn(Part part, FieldCourse& course, FieldFit& fit, Mask mask, Mask sent, const Three mean,
                               const Paces& pace) {
    const Three before = part(fit.velocity);
    const Floats speed2 = dot(mean, mean);
    const Floats usual2 = hn::Max(part(fit.speed2) * floats(bridging::wild_speed * bridging::wild_speed),
                                  part(fit.last_speed2) * floats(4));
    const Mask moved = is_speed(speed2), was_moving = dot(before, before) > floats(0);
    const Mask wild = hn::And(moved, hn::And(part(fit.moves) >= floats(4), speed2 > usual2));
    const Mask active = hn::And(mask, hn::Or(moved, was_moving)), counts = hn::AndNot(wild, active);
    const Mask follow = hn::AndNot(pace.lapsed(), hn::And(counts, part(fit.known) > floats(0)));

    const Floats longer = hn::Min(part(fit.rested) + pace.gap, floats(bridging::longest_rest));
    part.set(mask, fit.rested, hn::IfThenZeroElse(moved, hn::IfThenElse(was_moving, pace.gap, longer)));
    part.set(mask, fit.last_speed2, where(moved, speed2));
    part.set(hn::AndNot(wild, mask), fit.known, floats(1));
    if (any(active)) {
        const Three change =
            take_move(part, course, fit, counts, follow, where(moved, mean), where(moved, speed2), pace);
        part.set(mask, fit.change, where(hn::And(follow, moved), change));
    }

    const Mask moving = hn::Or(hn::And(wild, was_moving), hn::AndNot(wild, moved));
    set_course(part, course, fit, mask, hn::And(sent, moving), pace);
}

/// The same for a vector whose lanes were all sent, and have not lapsed. It is short if all of them keep moving.
HWY_INLINE void learn_all(Part part, FieldCourse& course, FieldFit& fit, const Three& mean, const Paces& pace) {
    const Floats speed2 = dot(mean, mean), typical = part(fit.speed2) * part(fit.known);
    const Floats usual2 =
        hn::Min(typical * floats(bridging::wild_speed * bridging::wild_speed), floats(bridging::most_speed2));
    if (HWY_UNLIKELY(
            !hn::AllTrue(df, hn::And(speed2 <= usual2, hn::Min(speed2, typical) >= floats(bridging::least_speed2)))))
        return learn(part, course, fit, hn::FirstN(df, lanes), hn::FirstN(df, lanes), mean, pace);

    part.set(fit.rested, floats(0));
    part.set(fit.last_speed2, speed2);
    part.set(fit.change, take_move(part, course, fit, EveryLane{}, EveryLane{}, mean, speed2, pace));
    set_course(part, course, fit, EveryLane{}, EveryLane{}, pace);
}

HWY_INLINE void forget_velocity(Part part, FieldCourse& course, FieldFit& fit, Mask mask) {
    const Floats zero = floats(0);
    part.set(mask, fit.velocity, {zero, zero, zero});
    part.set(mask, fit.change, {zero, zero, zero});
    part.set(mask, fit.known, zero);
    part.set(mask, course.reach, zero);
}

/// FieldGuess::way, up to the reach. It is zero where `ahead` is.
HWY_INLINE Three way(Part part, const FieldCourse& course, const FieldFit& fit, Floats ahead, Floats interval) {
    ahead = hn::Min(ahead, part(course.reach));
    const Three next = part(course.next);
    const Mask further = ahead > interval;
    if (HWY_LIKELY(!any(further))) return scaled(next, ahead);

    const Floats keep = part(fit.keep), more = ahead / interval - floats(1), lost = (floats(1) - keep) * more;
    const Floats share = more * interval / (floats(2) + lost);
    const Floats run = hn::MulAdd(keep + keep, share, interval);
    const Floats curve = floats(0.8F) * part(fit.bend) * (more + floats(1)) * share;
    return plus_scaled(scaled(next, hn::IfThenElse(further, run, ahead)), part(fit.change), where(further, curve));
}

/// FieldGlide::begin.
template <class Lanes>
HWY_INLINE void begin_glide(Part part, FieldCourse& course, Lanes mask, const Three& offset, Floats speed2) {
    const Floats length2 = dot(offset, offset), size2 = length2 / speed2, size = hn::Sqrt(size2);
    const Mask glides =
        hn::And(speed2 >= floats(bridging::least_speed2), hn::And(size2 > floats(1e-12F), size2 <= floats(1e4F)));
    part.set(mask, course.glide_size, where(glides, size));
    part.set(mask, course.glide_direction, where(glides, scaled(offset, size * (speed2 / length2))));
}

/// The offset at which a field was drawn, if that was `ahead` of its newest pose by no more than an interval.
HWY_INLINE Three drawn_offset(Part part, const FieldCourse& course, Floats ahead) {
    return plus_scaled(scaled(part(course.next), hn::Min(ahead, part(course.reach))), part(course.glide_direction),
                       part(course.glide_size));
}

HWY_INLINE Floats rush_beyond(Floats interval) {
    return hn::Max(floats(bridging::rush_beyond), interval * floats(bridging::rush_intervals));
}

/// FieldGlide::advance for the lanes that go on, and `stop` for the rest. It adds what is left to `offset`.
template <class Lanes>
HWY_INLINE Three glide(Part part, FieldCourse& course, Lanes goes_on, const GlideStep& step, Floats beyond,
                       const Three& offset) {
    const Floats size = where(goes_on, part(course.glide_size));
    const Floats gone = hn::MulAdd(hn::Max(size - beyond, floats(0)), floats(step.rush),
                                   hn::Min(line(size, step.least, step.fade), floats(step.most)));
    const Floats left = hn::Max(size - gone, floats(0));
    part.set(course.glide_size, left);
    return plus_scaled(offset, part(course.glide_direction), left);
}

} // namespace legato::detail::batch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
