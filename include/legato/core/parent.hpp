#pragma once

// Poses that are relative to another entity: a rider on a platform, a sword in a hand.

#include <legato/core/detail/store/read.hpp>

#include <optional>

namespace legato {

/// The longest chain of parents above an entity.
inline constexpr int max_parent_depth = 8;

namespace detail {

template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;

struct Unturned {};

/// Moves a position and a rotation out of their parent's frame.
template <class Position, class Turn>
void leave_frame(Position& position, Turn& turn, const Position& origin, const Turn& frame) {
    auto offset = numbers_as<double>(position);
    if constexpr (dimension<Turn> == 4 && dimension<Position> == 3) {
        offset = rotate(numbers_as<double>(frame), offset);
        assign(turn,
               [q = multiply(numbers_as<double>(frame), numbers_as<double>(turn))](std::size_t i) { return q[i]; });
    } else if constexpr (dimension<Turn> == 1 && dimension<Position> == 2) {
        const double radians = numbers_as<double>(frame)[0], sine = std::sin(radians), cosine = std::cos(radians);
        offset = {offset[0] * cosine - offset[1] * sine, offset[0] * sine + offset[1] * cosine};
        assign(turn, [sum = numbers_as<double>(turn)[0] + radians](std::size_t) { return sum; });
    } else {
        static_assert(std::is_same_v<Turn, Unturned>,
                      "legato: relative_to() takes a 3-D position with a quaternion, or a 2-D one with an angle");
    }
    assign(position, [&offset, start = numbers_as<double>(origin)](std::size_t i) { return start[i] + offset[i]; });
}

template <class Owner, class Parent, class Position, class Turn, bool KnowsRoot = is_optional<Parent>>
struct Link : MemberRule<Owner> {
    static constexpr bool has_parent = true;

    Parent Owner::* parent;
    Position Owner::* position;
    Turn Owner::* turn;
    Parent none{};

    /// The value of the parent field that means "no parent". A std::optional field needs none.
    [[nodiscard]] constexpr auto unless(Parent no_parent) const {
        return Link<Owner, Parent, Position, Turn, true>{{}, parent, position, turn, no_parent};
    }

    [[nodiscard]] constexpr const Link& link() const {
        static_assert(KnowsRoot,
                      "legato: say which id means no parent: relative_to(...).unless(id), or make the parent "
                      "field a std::optional");
        return *this;
    }
    /// Null for a state in the world.
    [[nodiscard]] constexpr auto parent_of(const Owner& state) const {
        if constexpr (is_optional<Parent>)
            return state.*parent == none || !(state.*parent) ? nullptr : &*(state.*parent);
        else
            return state.*parent == none ? nullptr : &(state.*parent);
    }
    [[nodiscard]] constexpr bool same_parent(const Owner& a, const Owner& b) const { return a.*parent == b.*parent; }

    void to_world(Owner& child, const Owner& frame) const {
        Position& own = child.*position;
        const Position& origin = frame.*position;
        if constexpr (!std::is_same_v<Turn, Unturned>) {
            leave_frame(own, child.*turn, origin, frame.*turn);
        } else if constexpr (Numeric<Position>) {
            Unturned unturned;
            leave_frame(own, unturned, origin, unturned);
        } else {
            leave_frame(own.position, own.rotation, origin.position, origin.rotation);
        }
    }
    constexpr void copy_pose(Owner& to, const Owner& from) const {
        to.*position = from.*position;
        if constexpr (!std::is_same_v<Turn, Unturned>) to.*turn = from.*turn;
    }
};

/// Moves one state into the world. False if its parent is missing; then it is unchanged.
/// `world_of(id)` gives a pointer to that entity's state in the world, or an optional.
template <const auto& Rules, class State, class WorldOf>
bool enter_world(State& state, WorldOf&& world_of) {
    const auto& link = rule<State, Rules>.link();
    const auto* parent = link.parent_of(state);
    if (parent == nullptr) return true;
    const auto frame = world_of(*parent);
    if (!frame) return false;
    State moved = state;
    link.to_world(moved, *frame);
    if (!is_finite<State, Rules>(moved)) return false; // Rotations of absurd length grow along a chain.
    state = moved;
    return true;
}

/// `time` lies in a change from one parent to another.
template <const auto& Rules, class State>
bool changes_parent(const Snapshot<State>& a, const Snapshot<State>* b, GameTime time) {
    return b != nullptr && time > a.time && !rule<State, Rules>.link().same_parent(a.state, b->state) &&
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
template <class Owner, class Parent, class Position>
[[nodiscard]] constexpr auto relative_to(Parent Owner::* parent, Position Owner::* pose) {
    static_assert(
        detail::Numeric<Position> || requires(Position p) { p.position, p.rotation; },
        "legato: relative_to() takes a vector, a struct with position and rotation, or those two as separate members");
    return detail::Link<Owner, Parent, Position, detail::Unturned>{{}, parent, pose, nullptr};
}

/// The same, with a 3-D position and a quaternion, or a 2-D position and an angle in radians, from x toward y.
template <class Owner, class Parent, class Position, class Turn>
[[nodiscard]] constexpr auto relative_to(Parent Owner::* parent, Position Owner::* position, Turn Owner::* rotation) {
    return detail::Link<Owner, Parent, Position, Turn>{{}, parent, position, rotation};
}

} // namespace legato
