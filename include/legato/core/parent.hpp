#pragma once

// Poses that are relative to another entity: a rider on a platform, a sword in a hand.

#include <legato/core/detail/store/read.hpp>

#include <optional>

namespace legato {

/// The longest chain of parents above an entity.
inline constexpr int max_parent_depth = 8;

namespace detail {

/// Moves one state into the world. False if its parent is missing; then it is unchanged.
/// `world_of(id)` gives a pointer to that entity's state in the world, or an optional.
template <const auto& Rules, class State, class WorldOf>
bool enter_world(State& state, WorldOf&& world_of) {
    const auto parents = rule<State, Rules>.parent_rule();
    const auto* parent = parents.parent_of(state);
    if (parent == nullptr) return true;
    const auto frame = world_of(*parent);
    if (!frame) return false;
    State moved = state;
    parents.to_world(moved, *frame);
    if (!is_finite<State, Rules>(moved)) return false; // Rotations of absurd length grow along a chain.
    state = moved;
    return true;
}

/// `time` lies in a change from one parent to another.
template <const auto& Rules, class State>
bool changes_parent(const Snapshot<State>& a, const Snapshot<State>* b, GameTime time) {
    return b != nullptr && time > a.time && !rule<State, Rules>.parent_rule().same_parent(a.state, b->state) &&
           !cut(a.marks, b->marks);
}

/// Moves into the world a sample that was read at `time`, from a and (unless null) b. Across a change of parent,
/// both ends are placed by where their parents are now, and then blended, so the entity does not jump.
template <const auto& Rules, class State, class WorldOf>
bool enter_world(Sample<State>& sample, const Snapshot<State>& a, const Snapshot<State>* b, GameTime time,
                 WorldOf&& world_of) {
    if (changes_parent<Rules>(a, b, time)) {
        State from = a.state, to = b->state;
        if (enter_world<Rules>(from, world_of) && enter_world<Rules>(to, world_of) &&
            !is_teleport<State, Rules>(from, to)) {
            Between at = between(a.time, b->time, time);
            at.at_rest = true; // The two velocities are in different frames.
            mix_into<Rules>(sample.state, from, to, at);
            sample.source = Source::interpolated;
            return true;
        }
    }
    return enter_world<Rules>(sample.state, world_of);
}

} // namespace detail

/// A rule for `fields`: while `parent` names an entity, the pose is relative to that entity's.
/// `pose` is a number or a vector, or a struct with a `position` and a `rotation`, such as Pose.
/// It says nothing of how the pose blends: give that a rule too.
///
/// Follow it with `.unless(id)`, the value of `parent` that means "no parent". A std::optional field needs none:
///
///     relative_to(&Sword::holder, &Sword::pose).unless(0)
template <class Owner, class Parent, class Position>
[[nodiscard]] constexpr auto relative_to(Parent Owner::* parent, Position Owner::* pose) {
    static_assert(
        detail::Numeric<Position> || requires(Position p) { p.position, p.rotation; },
        "legato: relative_to() takes a vector, a struct with position and rotation, or those two as separate members");
    return detail::RelativeTo<Owner, Parent, Position, detail::Unturned>{{}, {parent, pose, nullptr}};
}

/// The same, with a 3-D position and a quaternion, or a 2-D position and an angle in radians, from x toward y.
template <class Owner, class Parent, class Position, class Turn>
[[nodiscard]] constexpr auto relative_to(Parent Owner::* parent, Position Owner::* position, Turn Owner::* rotation) {
    return detail::RelativeTo<Owner, Parent, Position, Turn>{{}, {parent, position, rotation}};
}

/// A rider with its pose moved into the world, by a parent whose own pose is in the world. The parent field stays.
/// A rider that names no parent is in the world already, and comes back as it is.
template <class State, const auto& Rules = rules_of<State>>
[[nodiscard]] State to_world(State rider, const State& parent) {
    static_assert(detail::RuleType<State, Rules>::has_parent, "legato: to_world() needs relative_to() in the rules");
    const auto parents = detail::rule<State, Rules>.parent_rule();
    if (parents.parent_of(rider) != nullptr) parents.to_world(rider, parent);
    return rider;
}

/// The reverse, for boarding: set the rider's parent field, and this makes its pose relative to that parent.
template <class State, const auto& Rules = rules_of<State>>
[[nodiscard]] State to_local(State rider, const State& parent) {
    static_assert(detail::RuleType<State, Rules>::has_parent, "legato: to_local() needs relative_to() in the rules");
    const auto parents = detail::rule<State, Rules>.parent_rule();
    if (parents.parent_of(rider) != nullptr) parents.to_local(rider, parent);
    return rider;
}

} // namespace legato
