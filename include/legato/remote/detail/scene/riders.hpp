#pragma once

// The rule of world_pose.hpp for a whole frame. Parents are placed first, so each entity is read only once.

#include <legato/core/detail/store/world_pose.hpp>
#include <legato/remote/detail/scene/lives.hpp>
#include <legato/remote/detail/scene/transfer.hpp>

namespace legato::detail {

template <class Id, class State, const auto& Rules>
class Riders {
    using Table = SceneTable<Id, State, Rules>;
    using Entities = Lives<Id, State, Rules>;

public:
    /// An entity that is to be drawn in this frame.
    struct Entry {
        Slot slot;
        Bracket<State> around;
        bool just_spawned;
    };

    Riders(std::size_t max_entities, std::pmr::memory_resource* memory) : waiting_{memory}, rides_{memory} {
        waiting_.reserve(max_entities);
        rides_.reserve(max_entities);
    }

    void open(Slot slot) { renew(rides_, slot); }

    /// The entity at the top of a slot's chain of parents, which may be the slot itself.
    [[nodiscard]] static Slot root_of(const Table& table, const Entities& lives, Slot slot) {
        for (int depth = 0; depth < max_parent_depth; ++depth) {
            const Slot parent = parent_slot(table, lives, slot);
            if (parent == no_slot) break;
            slot = parent;
        }
        return slot;
    }

    /// False if `take` would do nothing: the last frame did not take the entity, and neither snapshot has a parent.
    [[nodiscard]] bool may_take([[maybe_unused]] Slot slot, [[maybe_unused]] Bracket<State> around) const {
        if constexpr (RuleType<State, Rules>::has_parent)
            return rides_[slot].depth != 0 || parent_of<Rules>(around.a->state) ||
                   (around.b != nullptr && parent_of<Rules>(around.b->state));
        else
            return false;
    }

    /// Keeps an entity for `draw` if it has a parent at its time, is about to, or is still easing away from one.
    bool take(const Entry& entry, Drawn<State>& drawn) {
        Ride& ride = rides_[entry.slot];
        const bool rides = ride.in_transfer || static_cast<bool>(parent_of<Rules>(entry.around.a->state)) ||
                           changes_parent<Rules>(entry.around, drawn.time);
        if (rides) {
            if (ride.depth == 0) ride.transfer.reset();
            ride.was_placed = !entry.just_spawned && !drawn.orphaned;
            waiting_.push_back(entry);
        }
        ride.depth = 0;
        ride.waiting = rides;
        drawn.orphaned = false;
        return rides;
    }

    /// Draws those that were taken, and tells how many are orphans. `read(entry, out)` gives a relative sample.
    template <class Read>
    LEGATO_NOINLINE std::size_t draw(const Table& table, Entities& lives, bool jumped, Read read) {
        std::size_t orphans = 0;
        for (std::uint8_t depth = 1; !waiting_.empty(); ++depth) {
            const bool too_deep = depth > max_parent_depth;
            std::erase_if(waiting_, [&](const Entry& rider) {
                if (!too_deep && !parents_placed(table, lives, rider, depth)) return false;
                Drawn<State>& drawn = lives.drawn(rider.slot);
                Sample<State> sample;
                read(rider, sample);
                drawn.orphaned =
                    too_deep || !enter_world<Rules>(sample, rider.around, drawn.time, world_of(table, lives, drawn));
                if (drawn.orphaned)
                    copy_pose<Rules>(sample.state, drawn.state);
                else
                    ease(table, lives, rider, jumped, sample.state);
                static_cast<Sample<State>&>(drawn) = std::move(sample);
                orphans += drawn.orphaned ? 1U : 0U;
                rides_[rider.slot].depth = depth;
                rides_[rider.slot].waiting = false;
                return true;
            });
        }
        return orphans;
    }

    void validate() const {
        LEGATO_ASSERT(waiting_.empty(), "a rider was taken and not drawn");
        for (const Ride& ride : rides_)
            LEGATO_ASSERT(!ride.waiting && ride.depth <= max_parent_depth + 1, "a rider was left unplaced");
    }

private:
    struct Ride {
        std::uint8_t depth = 0;  ///< The pass that last placed it, which is one more than its parent's. 0 in the world.
        bool waiting = false;    ///< It has been taken in this frame, and not yet placed.
        bool was_placed = false; ///< The last frame drew this life, and not as an orphan.
        bool in_transfer = false; ///< Its transfer was busy in the last frame.
        Transfer<State, Rules> transfer;
    };

    /// Looks up parents for `enter_world`, and passes a rest of theirs on to the rider.
    static auto world_of(const Table& table, const Entities& lives, Drawn<State>& rider) {
        return [&table, &lives, &rider](const auto& id) -> const State* {
            const Slot parent = lives.if_shown(find_parent(table, id));
            if (parent == no_slot) return nullptr;
            rider.at_rest |= lives.drawn(parent).at_rest;
            return &lives.drawn(parent).state;
        };
    }

    static Slot shown_parent(const Table& table, const Entities& lives, const State& state) {
        const auto id = parent_of<Rules>(state);
        return id ? lives.if_shown(find_parent(table, *id)) : no_slot;
    }

    /// One that has yet to spawn goes by its newest state.
    static Slot parent_slot(const Table& table, const Entities& lives, Slot slot) {
        const State* state = &lives.drawn(slot).state;
        if (!lives.shown(slot)) {
            const Record<State>* newest = table.track(slot).last_of({earliest_time, never});
            if (newest == nullptr) return no_slot;
            state = &newest->state;
        }
        const auto id = parent_of<Rules>(*state);
        return id ? find_parent(table, *id) : no_slot;
    }

    [[nodiscard]] bool parents_placed(const Table& table, const Entities& lives, const Entry& rider,
                                      std::uint8_t depth) const {
        const auto placed = [&](const Snapshot<State>* snapshot) {
            const Slot parent = shown_parent(table, lives, snapshot->state);
            return parent == no_slot || (!rides_[parent].waiting && rides_[parent].depth < depth);
        };
        return placed(rider.around.a) &&
               (!changes_parent<Rules>(rider.around, lives.drawn(rider.slot).time) || placed(rider.around.b));
    }

    /// Bends `placed`, this frame's state in the world, by the rider's transfer.
    void ease(const Table& table, Entities& lives, const Entry& rider, bool jumped, State& placed) {
        Drawn<State>& last = lives.drawn(rider.slot);
        const GameTime time = last.time;
        const auto [a, b] = rider.around;
        const Snapshot<State>& ahead = changes_parent<Rules>(rider.around, time) ? *b : *a;
        const Slot parent = shown_parent(table, lives, ahead.state);

        Ride& ride = rides_[rider.slot];
        ride.transfer.ride(parent, time, parent != no_slot ? lives.drawn(parent).time : time, ahead.time);
        if (ride.transfer.easing(time) &&
            (jumped || !ride.was_placed || teleported(table.track(rider.slot).records(), last.from, a->time)))
            ride.transfer.stop();
        if (ride.transfer.easing(time)) {
            // The transfer stands in for the blend between the two parents.
            State goal = ahead.state;
            if (&ahead == a || !enter_world<Rules>(goal, world_of(table, lives, last))) goal = placed;
            ride.transfer.apply(placed, goal, last.state, time);
        }
        ride.in_transfer = ride.transfer.busy(time);
    }

    /// A marked teleport lies in (from, until].
    template <class Records>
    static bool teleported(const Records& records, GameTime from, GameTime until) {
        for (std::size_t i = records.count_until(from); i < records.size() && records[i].time <= until; ++i)
            if (i == 0 || cut(records[i - 1].marks, records[i].marks)) return true;
        return false;
    }

    std::pmr::vector<Entry> waiting_;
    std::pmr::vector<Ride> rides_;
};

} // namespace legato::detail
