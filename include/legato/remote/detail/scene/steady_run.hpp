#pragma once

// Most entities, in most frames, only move on between two snapshots, and those are the same two as their neighbour's.
// Their records then lie side by side in the pool, so a run of them needs no search and one division in all.
// The results are those of `read_sample`, to the bit.

#include <legato/remote/detail/scene/lives.hpp>

namespace legato::detail {

template <class Id, class State, const auto& Rules>
class SteadyRun {
    using Table = SceneTable<Id, State, Rules>;
    using Entities = Lives<Id, State, Rules>;

public:
    /// Draws the slots from `slot` on that are on screen, in step, and due no spawn or despawn. Gives the first that
    /// is not. `pace_of(slot)` is the delay group that it follows, and `counts` is indexed by Source.
    template <class PaceOf, class Counts>
    LEGATO_NOINLINE LEGATO_FLATTEN Slot draw(const Table& table, Entities& lives, const DelayGroups& groups, Slot slot,
                                             PaceOf pace_of, Duration reach, Counts& counts) {
        std::size_t later = later_;
        GameTime last_from = never;
        for (const Slot extent = table.ids().extent(); slot < extent;) {
            const TimeStep step = groups.step(pace_of(slot));
            if (!keeps_step(lives, slot, step)) break;
            const Bracket<State> around = table.track(slot).around(step.now, later);
            if (around.a == nullptr) break;

            // A run is tried only from the second of two entities with the same stamp, since trying costs a call.
            if (std::exchange(last_from, around.a->time) == around.a->time && blends_freely<Rules>(around, step.now)) {
                const Slot end = blend_run(table, lives, slot, pace_of, step, later);
                counts[Source::interpolated] += end - slot;
                slot = end;
                continue;
            }
            Drawn<State>& drawn = lives.drawn(slot++);
            drawn.time = step.now;
            drawn.at_rest = around.rests(step.now);
            read_sample<Rules, State>(drawn, around, step.now, {.reach = reach});
            ++counts[drawn.source];
        }
        later_ = later;
        return slot;
    }

private:
    static bool keeps_step(const Entities& lives, Slot slot, TimeStep step) noexcept {
        return lives.steady(slot, step.now) && lives.drawn(slot).time == step.before;
    }

    /// Blends `slot`, which has `later` records after its time, and those after it in its tile that have the same two
    /// stamps in the same two rows. Gives the first that has not.
    template <class PaceOf>
    LEGATO_NOINLINE LEGATO_FLATTEN static Slot blend_run(const Table& table, Entities& lives, Slot slot, PaceOf pace_of,
                                                         TimeStep step, std::size_t later) {
        const auto& leader = table.track(slot).records();
        const Record<State>* a = &leader[leader.size() - later - 1];
        const Record<State>* b = &leader[leader.size() - later];
        const GameTime from = a->time, to = b->time;
        const Between at = between(from, to, step.now);
        const std::size_t pace = pace_of(slot), next_row = leader.slot(leader.size());

        for (const Slot end = (std::min)(table.ids().extent(), table.storage().tile_end(slot));;) {
            Drawn<State>& drawn = lives.drawn(slot);
            drawn.source = Source::interpolated;
            drawn.from = from;
            drawn.to = to;
            drawn.time = step.now;
            drawn.at_rest = false;
            mix_into<Rules>(drawn.state, a->state, b->state, at);

            ++slot;
            if (slot == end || pace_of(slot) != pace || !keeps_step(lives, slot, step)) return slot;
            const auto& records = table.track(slot).records();
            if (records.size() <= later || records.slot(records.size()) != next_row) return slot;
            ++a;
            ++b;
            if (a->time != from || b->time != to || !a->has_state() || !b->has_state() ||
                !blends_freely<Rules, State>({a, b}, step.now))
                return slot;
        }
    }

    std::size_t later_ = 0; ///< The guess for `Track::around`.
};

} // namespace legato::detail
