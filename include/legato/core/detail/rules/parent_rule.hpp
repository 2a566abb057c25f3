#pragma once

// What `parent_rule()` returns: the part of a rule set that knows a state's parent and pose. Each has five operations.
//
//     parent_of(state)         a pointer to the parent's id, or null for a state in the world
//     same_parent(a, b)        the two poses are in one frame, so they can be blended
//     to_world(child, frame)   moves the child's pose out of the frame of its parent, whose pose is in the world
//     to_local(child, frame)   the reverse
//     copy_pose(to, from)      copies the pose, and nothing else

#include <legato/core/detail/rules/numbers.hpp>
#include <legato/core/detail/rules/quaternion.hpp>

#include <cmath>
#include <iterator>
#include <optional>

namespace legato::detail {

template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;

/// Stands for the rotation of a pose that has none.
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
        static_assert(Real<Scalar<Turn>>, "legato: relative_to() takes an angle in radians, as a float or a double");
        const double radians = numbers_as<double>(frame)[0], sine = std::sin(radians), cosine = std::cos(radians);
        offset = {offset[0] * cosine - offset[1] * sine, offset[0] * sine + offset[1] * cosine};
        assign(turn, [sum = numbers_as<double>(turn)[0] + radians](std::size_t) { return sum; });
    } else {
        static_assert(std::is_same_v<Turn, Unturned>,
                      "legato: relative_to() takes a 3-D position with a quaternion, or a 2-D one with an angle");
    }
    assign(position, [&offset, start = numbers(origin)](std::size_t i) { return offset_by(start[i], offset[i]); });
}

/// The reverse. `leave_frame` names what it cannot take.
template <class Position, class Turn>
void enter_frame(Position& position, Turn& turn, const Position& origin, const Turn& frame) {
    auto offset = numbers_as<double>(position);
    for (std::size_t i = 0; i < offset.size(); ++i) offset[i] = gap_between(numbers(origin)[i], numbers(position)[i]);
    if constexpr (dimension<Turn> == 4 && dimension<Position> == 3) {
        const auto back = conjugate(numbers_as<double>(frame));
        offset = rotate(back, offset);
        assign(turn, [q = multiply(back, numbers_as<double>(turn))](std::size_t i) { return q[i]; });
    } else if constexpr (dimension<Turn> == 1 && dimension<Position> == 2) {
        const double radians = numbers_as<double>(frame)[0], sine = std::sin(radians), cosine = std::cos(radians);
        offset = {offset[0] * cosine + offset[1] * sine, offset[1] * cosine - offset[0] * sine};
        assign(turn, [rest = numbers_as<double>(turn)[0] - radians](std::size_t) { return rest; });
    }
    assign(position, [&offset](std::size_t i) { return offset[i]; });
}

/// The members that `relative_to` named.
template <class Owner, class Parent, class Position, class Turn, bool KnowsRoot>
struct ParentRule {
    Parent Owner::* parent;
    Position Owner::* position;
    Turn Owner::* turn;
    Parent none{};

    [[nodiscard]] constexpr auto parent_of(const Owner& state) const {
        require_root();
        if constexpr (is_optional<Parent>)
            return state.*parent == none || !(state.*parent) ? nullptr : &*(state.*parent);
        else
            return state.*parent == none ? nullptr : &(state.*parent);
    }
    [[nodiscard]] constexpr bool same_parent(const Owner& a, const Owner& b) const {
        require_root();
        return a.*parent == b.*parent;
    }
    void to_world(Owner& child, const Owner& frame) const {
        with_poses(child, frame, [](auto&... parts) { leave_frame(parts...); });
    }
    void to_local(Owner& child, const Owner& frame) const {
        with_poses(child, frame, [](auto&... parts) { enter_frame(parts...); });
    }
    constexpr void copy_pose(Owner& to, const Owner& from) const {
        copy_value(to.*position, from.*position);
        if constexpr (!std::is_same_v<Turn, Unturned>) copy_value(to.*turn, from.*turn);
    }

private:
    /// Calls `move` with the child's position and rotation, and then the frame's.
    template <class Move>
    void with_poses(Owner& child, const Owner& frame, Move move) const {
        Position& own = child.*position;
        const Position& origin = frame.*position;
        if constexpr (!std::is_same_v<Turn, Unturned>) {
            move(own, child.*turn, origin, frame.*turn);
        } else if constexpr (Numeric<Position>) {
            Unturned unturned;
            move(own, unturned, origin, unturned);
        } else {
            move(own.position, own.rotation, origin.position, origin.rotation);
        }
    }

    static constexpr void require_root() {
        static_assert(KnowsRoot,
                      "legato: say which id means no parent: relative_to(...).unless(id), or make the parent "
                      "field a std::optional");
    }
};

/// The parent that a nested struct names is the parent of the struct that holds it.
template <class Owner, class Value, class Inner>
struct MemberParent {
    Value Owner::* member;
    Inner rule;

    [[nodiscard]] constexpr auto parent_of(const Owner& state) const { return rule.parent_of(state.*member); }
    [[nodiscard]] constexpr bool same_parent(const Owner& a, const Owner& b) const {
        return rule.same_parent(a.*member, b.*member);
    }
    void to_world(Owner& child, const Owner& frame) const { rule.to_world(child.*member, frame.*member); }
    void to_local(Owner& child, const Owner& frame) const { rule.to_local(child.*member, frame.*member); }
    constexpr void copy_pose(Owner& to, const Owner& from) const { rule.copy_pose(to.*member, from.*member); }
};

/// A state whose parts name a parent each. They blend, but no store can place them in the world.
struct SeveralParents {
    template <class T>
    static constexpr void refuse() {
        static_assert(sizeof(T) == 0, "legato: an entity has one parent, but these rules have relative_to() in each() "
                                      "or in two nested() members. Make each part an entity of its own");
    }
    template <class T>
    void to_world(T&, const T&) const {}
    template <class T>
    void to_local(T&, const T&) const {}
    template <class T>
    constexpr void copy_pose(T&, const T&) const {}
};

template <class First, class Second>
struct TwoParents : SeveralParents {
    First first;
    Second second;

    template <class T>
    [[nodiscard]] constexpr auto parent_of(const T& state) const {
        refuse<T>();
        return first.parent_of(state);
    }
    template <class T>
    [[nodiscard]] constexpr bool same_parent(const T& a, const T& b) const {
        return first.same_parent(a, b) && second.same_parent(a, b);
    }
};

template <class Inner>
struct ElementParents : SeveralParents {
    Inner rule;

    template <class Array>
    [[nodiscard]] constexpr auto parent_of(const Array& array) const {
        refuse<Array>();
        return rule.parent_of(array[0]);
    }
    template <class Array>
    [[nodiscard]] constexpr bool same_parent(const Array& a, const Array& b) const {
        for (std::size_t i = 0; i < std::size(a) && i < std::size(b); ++i)
            if (!rule.same_parent(a[i], b[i])) return false;
        return true;
    }
};

} // namespace legato::detail
