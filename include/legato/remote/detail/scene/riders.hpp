#pragma once

#include <legato/core/parent.hpp>
#include <legato/remote/detail/scene/roster.hpp>
#include <legato/remote/detail/scene/transfer.hpp>

namespace legato::detail {

/// Places the entities of a scene that have a parent, parents first.
template <class Id, class State, const auto& Rules>
class Riders {
    using Entities = Roster<Id, State>;
    using Entity = SceneEntity<State>;
    static constexpr std::uint8_t unplaced = UINT8_MAX;

public:
    Riders(std::size_t limit, std::pmr::memory_resource* memory) : waiting_{memory}, transfers_(limit, memory) {
        waiting_.reserve(limit);
    }

    /// Has each entity follow the group of the one at the top of its chain.
    static void set_paces(Entities& roster) {
        for (Slot slot = 0; slot < roster.ids().extent(); ++slot) {
            if (!roster.ids().used(slot)) continue;
            Slot top = slot;
            for (int depth = 0; depth < max_parent_depth; ++depth) {
                const Slot parent = parent_of(roster, roster[top]);
                if (parent == no_slot) break;
                top = parent;
            }
            roster[slot].pace = roster[top].group;
        }
    }

    /// Takes the entity for `place` if it has a parent at its time, is about to, or is still easing away from one.
    bool take(Entity& entity, Slot slot, Bracket<State> around) {
        const bool rides = entity.in_transfer || parent_rule().parent_of(around.a->state) != nullptr ||
                           changes_parent<Rules, State>(*around.a, around.b, entity.drawn.time);
        if (rides) {
            if (entity.depth == 0) transfers_[slot].reset();
            const bool was_placed = entity.drawn.source != Source::none && !entity.drawn.orphaned;
            waiting_.push_back({slot, around, was_placed});
        }
        entity.depth = rides ? unplaced : 0;
        entity.drawn.orphaned = false;
        return rides;
    }

    /// Draws those that were taken, and tells how many are orphans. `read(slot, around, out)` gives a relative state.
    template <class Read>
    LEGATO_NOINLINE std::size_t place(Entities& roster, bool jumped, Read read) {
        std::size_t orphans = 0;
        for (std::uint8_t depth = 1; !waiting_.empty(); ++depth) {
            const bool too_deep = depth > max_parent_depth;
            std::erase_if(waiting_, [&](const Waiting& rider) {
                if (!too_deep && !parents_placed(roster, rider, depth)) return false;
                Entity& entity = roster[rider.slot];
                Sample<State> sample;
                read(rider.slot, rider.around, sample);
                if (too_deep || !enter_world<Rules, State>(sample, *rider.around.a, rider.around.b, entity.drawn.time,
                                                           world_of(roster))) {
                    parent_rule().copy_pose(sample.state, entity.drawn.state);
                    entity.drawn.orphaned = true;
                    ++orphans;
                } else {
                    ease(roster, rider, jumped, sample.state);
                }
                static_cast<Sample<State>&>(entity.drawn) = std::move(sample);
                entity.depth = depth;
                return true;
            });
        }
        return orphans;
    }

private:
    struct Waiting {
        Slot slot;
        Bracket<State> around;
        bool was_placed; ///< In the last frame.
    };

    static constexpr auto parent_rule() { return rule<State, Rules>.parent_rule(); }

    static auto world_of(const Entities& roster) {
        return [&roster](const Id& id) {
            const Entity* parent = roster.find_shown(id);
            return parent != nullptr ? &parent->drawn.state : nullptr;
        };
    }

    /// Bends `placed`, this frame's state in the world, by the rider's transfer.
    void ease(Entities& roster, const Waiting& rider, bool jumped, State& placed) {
        Entity& entity = roster[rider.slot];
        const GameTime time = entity.drawn.time;
        const auto [a, b] = rider.around;
        const Record<State>& ahead = changes_parent<Rules, State>(*a, b, time) ? *b : *a;
        const auto* id = parent_rule().parent_of(ahead.state);
        const Entity* parent = id != nullptr ? roster.find_shown(*id) : nullptr;

        auto& transfer = transfers_[rider.slot];
        transfer.ride(parent != nullptr ? roster.slot_of(*parent) : no_slot, time,
                      parent != nullptr ? parent->drawn.time : time, ahead.time);
        if (transfer.easing(time) && (jumped || !rider.was_placed || teleported(entity, a->time))) transfer.stop();
        if (transfer.easing(time)) {
            // The transfer stands in for the blend between the two parents.
            State goal = ahead.state;
            if (&ahead == a || !enter_world<Rules>(goal, world_of(roster))) goal = placed;
            transfer.apply(placed, goal, entity.drawn.state, time);
        }
        entity.in_transfer = transfer.busy(time);
    }

    /// A marked teleport lies between the last frame and the record at `until`.
    static bool teleported(const Entity& entity, GameTime until) {
        const auto& records = entity.track.records();
        for (std::size_t i = records.count_until(entity.drawn.from); i < records.size() && records[i].time <= until;
             ++i)
            if (i == 0 || cut(records[i - 1].marks, records[i].marks)) return true;
        return false;
    }

    /// One that has yet to spawn goes by its newest state.
    static Slot parent_of(const Entities& roster, const Entity& entity) {
        const Record<State>* newest = entity.shown ? nullptr : entity.track.last_of({dawn, never});
        const auto* parent = parent_rule().parent_of(newest != nullptr ? newest->state : entity.drawn.state);
        return parent != nullptr && (entity.shown || newest != nullptr) ? roster.ids().find(*parent) : no_slot;
    }

    static bool parents_placed(const Entities& roster, const Waiting& rider, std::uint8_t depth) {
        const auto placed = [&](const State& state) {
            const auto* id = parent_rule().parent_of(state);
            const Entity* parent = id != nullptr ? roster.find_shown(*id) : nullptr;
            return parent == nullptr || parent->depth < depth;
        };
        const auto [a, b] = rider.around;
        return placed(a->state) &&
               (!changes_parent<Rules, State>(*a, b, roster[rider.slot].drawn.time) || placed(b->state));
    }

    std::pmr::vector<Waiting> waiting_;
    std::pmr::vector<Transfer<State, Rules>> transfers_;
};

} // namespace legato::detail
