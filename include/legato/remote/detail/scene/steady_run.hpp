#pragma once

// Most entities, in most frames, only move on between two snapshots, and those are the same two as their neighbour's.
// Their records then lie side by side in the pool, so a run of them needs no search and one division in all.
// The results are those of `read_sample`, to the bit.

#include <legato/remote/detail/scene/lives.hpp>

namespace legato::detail {

/// Rules that are described at run time, as in the C interface, cost a dispatch for each field. They bring a `Mixer`,
/// which gathers blends in `add` and does many at a time, the last of them in `finish`.
template <class State, const auto& Rules>
concept DescribedAtRunTime = requires { typename RuleType<State, Rules>::Mixer; };

template <class State, const auto& Rules>
struct Mixer {
    static void add(State& out, const State& a, const State& b, const Between& at) { mix_into<Rules>(out, a, b, at); }
    static void finish() noexcept {}
};

template <class State, const auto& Rules>
    requires DescribedAtRunTime<State, Rules>
struct Mixer<State, Rules> : RuleType<State, Rules>::Mixer {};

template <class Id, class State, const auto& Rules>
class SteadyRun {
    using Table = SceneTable<Id, State, Rules>;
    using Entities = Lives<Id, State, Rules>;

public:
    /// Draws the slots from `slot` on that are on screen, in step, due no spawn or despawn, and no riders. Gives the
    /// first that is not. `pace_of(slot)` is the delay group that it follows, `rides(slot, bracket)` tells a rider, and
    /// `counts` is indexed by Source.
    template <class PaceOf, class Rides, class Counts>
    LEGATO_NOINLINE LEGATO_FLATTEN Slot draw(const Table& table, Entities& lives, const DelayGroups& groups, Slot slot,
                                             PaceOf pace_of, Rides rides, Duration reach, Counts& counts) {
        Mixer<State, Rules> mixer;
        std::size_t later = later_;
        GameTime last_from = never;
        for (const Slot extent = table.ids().extent(); slot < extent;) {
            const TimeStep step = groups.step(pace_of(slot));
            if (!keeps_step(lives, slot, step)) break;
            const Bracket<State> around = table.track(slot).around(step.now, later);
            if (around.a == nullptr || rides(slot, around)) break;

            // A run is tried only from the second of two entities with the same stamp, since trying costs a call.
            if (std::exchange(last_from, around.a->time) == around.a->time && blends_freely<Rules>(around, step.now)) {
                const Slot end = blend_run(table, lives, slot, pace_of, rides, step, later, mixer);
                counts[Source::interpolated] += end - slot;
                slot = end;
                continue;
            }
            Drawn<State>& drawn = lives.drawn(slot++);
            if (DescribedAtRunTime<State, Rules> && blends_freely<Rules>(around, step.now)) {
                mark_blended(drawn, around.a->time, around.b->time, step.now);
                mixer.add(drawn.state, around.a->state, around.b->state, between(drawn.from, drawn.to, step.now));
            } else {
                drawn.time = step.now;
                drawn.at_rest = around.rests(step.now);
                read_sample<Rules, State>(drawn, around, step.now, {.reach = reach});
            }
            ++counts[drawn.source];
        }
        mixer.finish();
        later_ = later;
        return slot;
    }

private:
    static bool keeps_step(const Entities& lives, Slot slot, TimeStep step) noexcept {
        return lives.steady(slot, step.now) && lives.drawn(slot).time == step.before;
    }

    static void mark_blended(Drawn<State>& drawn, GameTime from, GameTime to, GameTime now) noexcept {
        drawn.source = Source::interpolated;
        drawn.from = from;
        drawn.to = to;
        drawn.time = now;
        drawn.at_rest = false;
    }

    /// Blends `slot`, which has `later` records after its time, and those after it in its tile that have the same two
    /// stamps in the same two rows. Gives the first that has not.
    template <class PaceOf, class Rides>
    LEGATO_NOINLINE LEGATO_FLATTEN static Slot blend_run(const Table& table, Entities& lives, Slot slot, PaceOf pace_of,
                                                         Rides rides, TimeStep step, std::size_t later,
                                                         Mixer<State, Rules>& mixer) {
        const auto& leader = table.track(slot).records();
        const Record<State>* a = &leader[leader.size() - later - 1];
        const Record<State>* b = &leader[leader.size() - later];
        const GameTime from = a->time, to = b->time;
        const Between at = between(from, to, step.now);
        const std::size_t pace = pace_of(slot), next_row = leader.slot(leader.size());

        for (const Slot end = (std::min)(table.ids().extent(), table.storage().tile_end(slot));;) {
            Drawn<State>& drawn = lives.drawn(slot);
            mark_blended(drawn, from, to, step.now);
            mixer.add(drawn.state, a->state, b->state, at);

            ++slot;
            if (slot == end || pace_of(slot) != pace || !keeps_step(lives, slot, step)) return slot;
            const auto& records = table.track(slot).records();
            if (records.size() <= later || records.slot(records.size()) != next_row) return slot;
            ++a;
            ++b;
            if (a->time != from || b->time != to || !a->has_state() || !b->has_state() ||
                !blends_freely<Rules, State>({a, b}, step.now) || rides(slot, Bracket<State>{a, b}))
                return slot;
        }
    }

    std::size_t later_ = 0; ///< The guess for `Track::around`.
};

} // namespace legato::detail
