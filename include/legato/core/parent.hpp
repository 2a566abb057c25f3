#pragma once

// Poses that are relative to another entity: a rider on a platform, a sword in a hand.

#include <legato/core/blend.hpp>

#include <optional>

namespace legato {

/// The longest chain of parents above an entity.
inline constexpr int max_parent_depth = 8;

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
