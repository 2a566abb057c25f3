#pragma once

#include <legato/core/parent.hpp>
#include <legato/remote/detail/roster.hpp>

namespace legato::detail {

/// Places the entities of a scene that have a parent, parents first.
template <class Id, class State, const auto& Rules>
class Riders {
    using Entities = Roster<Id, State>;
    using Entity = SceneEntity<State>;
    static constexpr std::uint8_t unplaced = UINT8_MAX;

public:
    Riders(std::size_t limit, std::pmr::memory_resource* memory) : waiting_{memory} { waiting_.reserve(limit); }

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

    /// Takes the entity for `place` if it has a parent at its time, or is about to.
    bool take(Entity& entity, Slot slot, Bracket<State> around) {
        const bool rides = link().parent_of(around.a->state) != nullptr ||
                           changes_parent<Rules, State>(*around.a, around.b, entity.drawn.time);
        entity.depth = rides ? unplaced : 0;
        entity.drawn.orphaned = false;
        if (rides) waiting_.push_back({slot, around});
        return rides;
    }

    /// Draws those that were taken, and tells how many are orphans. `read(slot, around, out)` gives a relative state.
    template <class Read>
    LEGATO_NOINLINE std::size_t place(Entities& roster, Read read) {
        std::size_t orphans = 0;
        for (std::uint8_t depth = 1; !waiting_.empty(); ++depth) {
            const bool too_deep = depth > max_parent_depth;
            std::erase_if(waiting_, [&](const Waiting& rider) {
                if (!too_deep && !parents_placed(roster, rider, depth)) return false;
                Entity& entity = roster[rider.slot];
                Sample<State> sample;
                read(rider.slot, rider.around, sample);
                const auto world_of = [&roster](const Id& id) {
                    const Entity* parent = roster.find_shown(id);
                    return parent != nullptr ? &parent->drawn.state : nullptr;
                };
                if (too_deep ||
                    !enter_world<Rules, State>(sample, *rider.around.a, rider.around.b, entity.drawn.time, world_of)) {
                    link().copy_pose(sample.state, entity.drawn.state);
                    entity.drawn.orphaned = true;
                    ++orphans;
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
    };

    static constexpr const auto& link() { return rule<State, Rules>.link(); }

    /// One that has yet to spawn goes by its newest state.
    static Slot parent_of(const Entities& roster, const Entity& entity) {
        const Record<State>* newest = entity.shown ? nullptr : entity.track.last_of({dawn, never});
        const auto* parent = link().parent_of(newest != nullptr ? newest->state : entity.drawn.state);
        return parent != nullptr && (entity.shown || newest != nullptr) ? roster.ids().find(*parent) : no_slot;
    }

    static bool parents_placed(const Entities& roster, const Waiting& rider, std::uint8_t depth) {
        const auto placed = [&](const State& state) {
            const auto* id = link().parent_of(state);
            const Entity* parent = id != nullptr ? roster.find_shown(*id) : nullptr;
            return parent == nullptr || parent->depth < depth;
        };
        const auto [a, b] = rider.around;
        return placed(a->state) &&
               (!changes_parent<Rules, State>(*a, b, roster[rider.slot].drawn.time) || placed(b->state));
    }

    std::pmr::vector<Waiting> waiting_;
};

} // namespace legato::detail
