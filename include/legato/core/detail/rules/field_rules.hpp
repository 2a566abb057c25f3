#pragma once

// Rules that read members of a struct.

#include <legato/core/detail/rules/parent_rule.hpp>
#include <legato/core/detail/rules/value_rules.hpp>

namespace legato::detail {

/// Copies the whole of `source` if `rule` cuts a from b, and otherwise the parts of it that are cut.
template <class Inner, class T>
constexpr void copy_if_cut(const Inner& rule, T& out, const T& source, const T& a, const T& b) {
    if (rule.cuts(a, b))
        copy_value(out, source);
    else
        rule.copy_cut(out, source, a, b);
}

template <class Owner, class Value, class Inner, class Velocity>
struct Moving;

/// Applies `rule` to one member.
template <class Owner, class Value, class Inner>
struct Field : Rule {
    template <class T>
    static constexpr bool fits = std::is_base_of_v<Owner, T>;
    static constexpr Rank measures = lent(Inner::measures);
    static constexpr Rank has_parent = lent(Inner::has_parent);
    static constexpr bool moves = Inner::moves;

    Value Owner::* member;
    Inner rule;

    /// Public, and documented in core/rules.hpp.
    template <class Velocity, class VelocityOwner, class Number = double>
    [[nodiscard]] constexpr auto moving(Velocity VelocityOwner::* velocity, Number scale = 1) const {
        constexpr bool follows = requires { requires Inner::template moves_by<Value, Velocity>; };
        static_assert(follows || std::is_same_v<Inner, Inert>, // An inert field has given its error already.
                      "legato: moving() follows linear, angle, cyclic or rotation, and takes a velocity with as many "
                      "numbers as the field, or three for a rotation");
        LEGATO_ASSERT(within(static_cast<double>(scale)), "moving() takes a finite scale");
        using Derived = std::conditional_t<std::is_base_of_v<Owner, VelocityOwner>, VelocityOwner, Owner>;
        if constexpr (follows)
            return Moving<Derived, Value, Inner, Velocity>{{{}, member, rule}, velocity, static_cast<double>(scale)};
        else
            return *this;
    }

    template <class T>
    constexpr void mix(T& out, const T& a, const T& b, Between at) const {
        rule.mix(out.*member, a.*member, b.*member, at);
    }
    template <class T>
    constexpr void extrapolate(T& state, double seconds) const {
        rule.extrapolate(state.*member, seconds);
    }
    template <class T, class Visit>
    constexpr void for_each_mover(const T&, const Visit& visit) const {
        if constexpr (moves) visit(*this);
    }
    template <class T>
    constexpr void displace(T& state, const T& rates, double seconds) const {
        rule.displace(state.*member, rates.*member, seconds);
    }
    template <class T>
    constexpr void shift(T& state, const T& from, const T& to, double share) const {
        rule.shift(state.*member, from.*member, to.*member, share);
    }
    template <class T>
    [[nodiscard]] constexpr double distance(const T& a, const T& b) const {
        return rule.distance(a.*member, b.*member);
    }
    template <class T>
    [[nodiscard]] constexpr bool finite(const T& state) const {
        return rule.finite(state.*member);
    }
    template <class T>
    [[nodiscard]] constexpr bool breaks(const T& a, const T& b) const {
        return rule.breaks(a.*member, b.*member);
    }
    template <class T>
    [[nodiscard]] constexpr bool cuts(const T&, const T&) const {
        return false;
    }
    template <class T>
    constexpr void copy_cut(T& out, const T& source, const T& a, const T& b) const {
        copy_if_cut(rule, out.*member, source.*member, a.*member, b.*member);
    }
    template <class T>
    [[nodiscard]] constexpr bool same(const T& a, const T& b) const {
        return rule.same(a.*member, b.*member);
    }
    template <class T>
    [[nodiscard]] constexpr Census census() const {
        return rule.template census<std::remove_cv_t<Value>>();
    }
    template <class T, class Visit>
    LEGATO_INLINE constexpr void for_each_guessed(T& out, const T& a, const T& b, FieldPlace place,
                                                  const Visit& visit) const {
        rule.for_each_guessed(out.*member, a.*member, b.*member, place, visit);
    }
    [[nodiscard]] constexpr auto parent_rule() const {
        return MemberParent<Owner, Value, decltype(rule.parent_rule())>{member, rule.parent_rule()};
    }
};

/// A field with a declared velocity.
template <class Owner, class Value, class Inner, class Velocity>
struct Moving : Field<Owner, Value, Inner> {
    static constexpr bool moves = true;

    Velocity Owner::* velocity;
    double scale; ///< From the velocity's unit to the field's units per second.

    /// The velocity, in the field's units per second.
    template <class T>
    [[nodiscard]] constexpr auto rates(const T& state) const {
        return scaled(state.*velocity, scale);
    }

    template <class T>
    LEGATO_INLINE constexpr void mix(T& out, const T& a, const T& b, Between at) const {
        const auto value = this->member;
        if (at.cubic && !at.at_rest && at.span > Duration::zero())
            this->rule.cubic(out.*value, a.*value, rates(a), b.*value, rates(b), at);
        else
            this->rule.mix(out.*value, a.*value, b.*value, at);
        Linear{}.mix(out.*velocity, a.*velocity, b.*velocity, at);
    }
    template <class T>
    constexpr void extrapolate(T& state, double seconds) const {
        this->rule.displace(state.*(this->member), rates(state), seconds);
    }
    /// The same, while the velocity itself changes by `acceleration` of its own units per second.
    template <class T, std::size_t N>
    constexpr void extrapolate(T& state, double seconds, const std::array<double, N>& acceleration) const {
        this->rule.displace(state.*(this->member), mean_rates(rates(state), acceleration, scale, seconds), seconds);
    }
    template <class T, class Visit>
    constexpr void for_each_mover(const T&, const Visit& visit) const {
        visit(*this);
    }
    template <class T, class Visit>
    LEGATO_INLINE constexpr void for_each_guessed(T& out, const T& a, const T& b, FieldPlace place,
                                                  const Visit& visit) const {
        visit(place, this->rule, out.*(this->member), a.*(this->member), b.*(this->member), rates(b));
    }
    template <class T>
    [[nodiscard]] constexpr bool finite(const T& state) const {
        return this->rule.finite(state.*(this->member)) && Linear{}.finite(state.*velocity);
    }
};

/// A rule that reads members of Owner, and blends none.
template <class Owner>
struct MemberRule : Inert {
    template <class T>
    static constexpr bool fits = std::is_base_of_v<Owner, T>;
};

/// Names the member on which distance is measured.
template <class Owner, class Value, class Metric>
struct Measure : MemberRule<Owner> {
    static constexpr Rank measures = named;

    Value Owner::* member;
    Metric metric;

    template <class T>
    [[nodiscard]] constexpr double distance(const T& a, const T& b) const {
        return metric.distance(a.*member, b.*member);
    }
};

template <class Owner, class Measured>
struct TeleportDistance : MemberRule<Owner> {
    Measured measured;
    double limit;

    template <class T>
    [[nodiscard]] constexpr bool breaks(const T& a, const T& b) const {
        return measured.distance(a, b) > limit;
    }
    template <class T>
    [[nodiscard]] constexpr bool cuts(const T& a, const T& b) const {
        return breaks(a, b);
    }
};

template <class Owner, class Counter>
struct TeleportCounter : MemberRule<Owner> {
    Counter Owner::* member;

    template <class T>
    [[nodiscard]] constexpr bool breaks(const T& a, const T& b) const {
        return a.*member != b.*member;
    }
    template <class T>
    [[nodiscard]] constexpr bool cuts(const T& a, const T& b) const {
        return breaks(a, b);
    }
};

/// What `relative_to` returns.
template <class Owner, class Parent, class Position, class Turn, bool KnowsRoot = is_optional<Parent>>
struct RelativeTo : MemberRule<Owner> {
    static constexpr Rank has_parent = named;

    ParentRule<Owner, Parent, Position, Turn, KnowsRoot> members;

    /// Public, and documented in core/parent.hpp.
    [[nodiscard]] constexpr auto unless(Parent no_parent) const {
        return RelativeTo<Owner, Parent, Position, Turn, true>{
            {}, {members.parent, members.position, members.turn, no_parent}};
    }

    template <class T>
    [[nodiscard]] constexpr bool cuts(const T& a, const T& b) const {
        return !members.same_parent(a, b);
    }
    [[nodiscard]] constexpr auto parent_rule() const { return members; }
};

} // namespace legato::detail
