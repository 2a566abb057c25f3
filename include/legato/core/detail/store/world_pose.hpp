#pragma once

// The one rule for parents. A rider is placed on its parent's pose in the world. It is an orphan if that parent is not
// there, or if the chain above it is a cycle or longer than `max_parent_depth`. An orphan stays where it was last
// placed, and carries its own riders.
//
// A Scene's frame applies this parents first, and remembers the last pose. `WorldReader` applies it to one entity at
// any time, and looks the last pose up.

#include <legato/core/detail/store/id_table.hpp>
#include <legato/core/detail/store/track.hpp>
#include <legato/core/entities.hpp>
#include <legato/core/parent.hpp>

#include <optional>

namespace legato::detail {

/// The id that a state's pose is relative to; null for a state in the world.
template <const auto& Rules, class State>
constexpr auto parent_of(const State& state) {
    return rule<State, Rules>.parent_rule().parent_of(state);
}

template <const auto& Rules, class State>
constexpr bool same_parent(const State& a, const State& b) {
    return rule<State, Rules>.parent_rule().same_parent(a, b);
}

template <const auto& Rules, class State>
constexpr void copy_pose(State& to, const State& from) {
    rule<State, Rules>.parent_rule().copy_pose(to, from);
}

/// The slot of a parent, or `no_slot` if the table does not know it.
template <class Table, class Parent>
Slot find_parent(const Table& table, const Parent& parent) {
    constexpr bool fits = std::is_convertible_v<const Parent&, typename Table::Id>;
    static_assert(fits, "legato: the parent field must have the type of the ids");
    if constexpr (fits)
        return table.ids().find(parent);
    else
        return no_slot;
}

/// Moves one state into the world. False if its parent is missing; then it is unchanged.
/// `world_of(id)` gives a pointer to that entity's state in the world, or an optional.
template <const auto& Rules, class State, class WorldOf>
bool enter_world(State& state, WorldOf&& world_of) {
    const auto parent = parent_of<Rules>(state);
    if (!parent) return true;
    const auto frame = world_of(*parent);
    if (!frame) return false;
    State moved = state;
    rule<State, Rules>.parent_rule().to_world(moved, *frame);
    if (!is_finite<State, Rules>(moved)) return false; // Rotations of absurd length grow along a chain.
    state = moved;
    return true;
}

/// `time` lies in a change from one parent to another.
template <const auto& Rules, class State>
bool changes_parent(Bracket<State> around, GameTime time) {
    const auto [a, b] = around;
    return b != nullptr && time > a->time && !same_parent<Rules>(a->state, b->state) && !cut(a->marks, b->marks);
}

/// Moves into the world a sample that was read at `time`. Across a change of parent, both ends are placed by where
/// their parents are now, and then blended, so the entity does not jump.
template <const auto& Rules, class State, class WorldOf>
bool enter_world(Sample<State>& sample, Bracket<State> around, GameTime time, WorldOf&& world_of) {
    if (changes_parent<Rules>(around, time)) {
        State from = around.a->state, to = around.b->state;
        if (enter_world<Rules>(from, world_of) && enter_world<Rules>(to, world_of) &&
            !is_teleport<State, Rules>(from, to)) {
            Between at = between(around.a->time, around.b->time, time);
            at.at_rest = true; // The two velocities are in different frames.
            mix_into<Rules>(sample.state, from, to, at);
            sample.source = Source::interpolated;
            return true;
        }
    }
    return enter_world<Rules>(sample.state, world_of);
}

/// What a WorldReader does with an orphan.
enum class Orphans : std::uint8_t {
    placed,   ///< It has its last pose in the world.
    relative, ///< It has its pose as it was pushed. Its riders are still placed on its last pose in the world.
    left_out, ///< It is not given, and nor are its riders.
};

/// Reads one entity of a TrackTable into the world. Make one for each read.
/// `read(track, time, drawn)` fills in a relative sample and gives its Bracket, whose `a` is null if there is none.
template <const auto& Rules, class Table, class Read>
class WorldReader {
    using State = typename Table::State;

public:
    WorldReader(const Table& table, Orphans orphans, const Read& read) noexcept
        : table_{table}, read_{read}, orphans_{orphans} {}

    /// `slot` may be `no_slot`. `spawned` is left to the caller.
    [[nodiscard]] std::optional<Drawn<State>> sample(Slot slot, GameTime time) {
        std::optional<Drawn<State>> drawn{std::in_place};
        const Placement placement = locate(slot, time, 0, *drawn);
        drawn->time = time;
        drawn->orphaned = placement != Placement::placed;
        if (placement == Placement::absent || (drawn->orphaned && orphans_ == Orphans::left_out))
            drawn.reset();
        else if constexpr (has_parent)
            if (drawn->orphaned && orphans_ == Orphans::placed) recall_pose(slot, time, drawn->state);
        return drawn;
    }

private:
    static constexpr bool has_parent = RuleType<State, Rules>::has_parent;

    enum class Placement : std::uint8_t { absent, placed, parent_missing, too_deep };

    /// Unless it is `placed`, the pose in `out` is relative. `depth` counts the riders below this entity.
    Placement locate(Slot slot, GameTime time, int depth, Drawn<State>& out) {
        if (slot == no_slot) return Placement::absent;
        const Bracket<State> around = read_(table_.track(slot), time, out);
        if (around.a == nullptr) return Placement::absent;
        if constexpr (has_parent) {
            bool too_deep = false;
            const auto world_of = [&](const auto& id) -> std::optional<State> {
                const Slot above = find_parent(table_, id);
                Drawn<State> parent;
                const Placement placement =
                    depth < max_parent_depth ? locate(above, time, depth + 1, parent) : Placement::too_deep;
                too_deep |= placement == Placement::too_deep;
                out.at_rest |= parent.at_rest;
                if (placement == Placement::placed) return parent.state;
                if (placement != Placement::parent_missing || orphans_ == Orphans::left_out) return std::nullopt;
                recall_pose(above, time, parent.state);
                return parent.state;
            };
            const bool entered = enter_world<Rules, State>(out, around, time, world_of);
            if (!entered && !too_deep && changes_parent<Rules>(around, time)) // The next parent's chain counts too.
                too_deep = too_deep_since(slot, time, depth) != never;
            if (too_deep && entered) read_(table_.track(slot), time, out);
            if (too_deep || !entered) return too_deep ? Placement::too_deep : Placement::parent_missing;
        }
        return Placement::placed;
    }

    /// Gives an orphan the pose at which it was last placed. If it never was, that is its first pose, as it was pushed.
    void recall_pose(Slot slot, GameTime time, State& state) {
        const GameTime born = table_.storage().life_start(slot, time);
        for (Drawn<State> then; looks_back_ > 0;) {
            --looks_back_;
            const GameTime since = orphaned_since(slot, time, born);
            if (since <= born) break;
            time = sub(since, Duration{1});
            const Placement placement = locate(slot, time, 0, then); // Its riders of now do not count.
            if (placement == Placement::placed) return copy_pose<Rules>(state, then.state);
            if (placement == Placement::absent) break;
        }
        if (const auto* first = table_.track(slot).first_of({born, never})) copy_pose<Rules>(state, first->state);
    }

    /// A time since which the entity has been an orphan for its present reason. It may have had another before.
    [[nodiscard]] GameTime orphaned_since(Slot slot, GameTime time, GameTime born) const {
        if (const GameTime since = too_deep_since(slot, time, 0); since != never) return since;
        const auto& records = table_.track(slot).records();
        const std::size_t passed = records.count_until(time);
        if (passed == 0) return born;
        const Record<State>& now = records[passed - 1];
        const auto parent = parent_of<Rules>(now.state);
        if (!parent) return add(now.time, Duration{1}); // It is the next parent that cannot be placed.
        return aboard_since(slot, time, (std::max)(born, death_before(find_parent(table_, *parent), time)));
    }

    /// When the newest link was made in a chain that is too long at `time`, or `never` if there is no such chain.
    /// Any ancestor makes a link by its birth, or by starting to board.
    [[nodiscard]] GameTime too_deep_since(Slot slot, GameTime time, int depth) const {
        if (slot == no_slot) return never;
        const Bracket<State> around = table_.track(slot).alive_at(time);
        if (around.a == nullptr) return never;
        const auto above = [&](const State& state) -> GameTime {
            const auto parent = parent_of<Rules>(state);
            if (!parent) return never;
            if (depth == max_parent_depth) return earliest_time;
            return too_deep_since(find_parent(table_, *parent), time, depth + 1);
        };
        if (const GameTime since = above(around.a->state); since != never)
            return aboard_since(slot, time, (std::max)(since, table_.storage().life_start(slot, time)));
        if (!changes_parent<Rules>(around, time)) return never;
        return (std::max)(above(around.b->state), add(around.a->time, Duration{1}));
    }

    /// When the entity got the parent that it has at `time`, or `from` if that is later. `from` lies in the same life.
    /// Recent records are read one by one, and older ones are bisected to bound the work. So a rider that left this
    /// parent and came back long ago may be found at either boarding.
    [[nodiscard]] GameTime aboard_since(Slot slot, GameTime time, GameTime from) const {
        constexpr std::size_t recent = 64;
        const auto& records = table_.track(slot).records();
        const std::size_t passed = records.count_until(time);
        if (passed == 0) return from;
        const State& now = records[passed - 1].state;
        const auto aboard = [&](std::size_t index) { return same_parent<Rules>(records[index].state, now); };
        std::size_t low = std::clamp(records.count_until(from), std::size_t{1}, passed) - 1, high = passed - 1;
        for (; high > low && passed - high < recent; --high)
            if (!aboard(high - 1)) return records[high].time;
        if (aboard(low)) return from;
        while (high - low > 1) {
            const std::size_t middle = low + (high - low) / 2;
            (aboard(middle) ? high : low) = middle;
        }
        return records[high].time;
    }

    /// The end of the last life of an id that is dead at `time`. Otherwise `earliest_time`.
    [[nodiscard]] GameTime death_before(Slot slot, GameTime time) const {
        if (slot == no_slot) return earliest_time;
        const auto& records = table_.track(slot).records();
        std::size_t passed = records.count_until(time);
        if (passed == 0 || !records[passed - 1].ends()) return earliest_time;
        while (passed > 1 && !records[passed - 1].has_state() && records[passed - 2].ends()) --passed;
        return records[passed - 1].time;
    }

    const Table& table_;
    const Read& read_;
    Orphans orphans_;
    int looks_back_ = 8 * max_parent_depth; ///< Bounds the work, whatever tangle of parents the network sends.
};

/// The entity in `slot` at `time`, as WorldReader gives it.
template <const auto& Rules, class Table, class Read>
[[nodiscard]] auto sample_world(const Table& table, Slot slot, GameTime time, Orphans orphans, const Read& read) {
    return WorldReader<Rules, Table, Read>{table, orphans, read}.sample(slot, time);
}

/// The usual `read` of a WorldReader: the track's own records around the time.
template <const auto& Rules, class State, class Slots>
Bracket<State> read_alive(const Track<State, Slots>& track, GameTime time, Duration reach, Drawn<State>& out) {
    const Bracket<State> around = track.alive_at(time);
    if (around.a == nullptr) return around;
    read_sample<Rules, State>(out, around, time, {.reach = reach});
    out.at_rest = around.rests(time);
    return around;
}

} // namespace legato::detail
