#pragma once

// Rules that are made of other rules: for a field, a list of fields, a condition, an array.

#include <legato/core/detail/rules/value_rules.hpp>

#include <algorithm>
#include <iterator>

namespace legato::detail {

template <class Owner, class Value, class Inner, class Velocity>
struct Moving;

/// A rule that reads members of Owner.
template <class Owner>
struct MemberRule : Rule {
    template <class T>
    static constexpr bool fits = std::is_base_of_v<Owner, T>;
};

/// Applies `inner` to one member.
template <class Owner, class Value, class Inner>
struct Field : MemberRule<Owner> {
    static constexpr int measures = Inner::measures == 2 ? 1 : 0;
    static constexpr bool moves = Inner::moves;

    Value Owner::* member;
    Inner inner;

    /// Declares the field's velocity, per second. For a rotation it is a world-space axis, in radians per second.
    /// It drives extrapolation and `hermite`, and is itself blended linearly.
    template <class Velocity, class VelocityOwner>
    [[nodiscard]] constexpr auto moving(Velocity VelocityOwner::* velocity) const {
        static_assert(
            requires { requires Inner::template moves_by<Value, Velocity>; },
            "legato: moving() follows linear, angle, cyclic or rotation, and takes a velocity with as many numbers as "
            "the field, or three for a rotation");
        using Derived = std::conditional_t<std::is_base_of_v<Owner, VelocityOwner>, VelocityOwner, Owner>;
        return Moving<Derived, Value, Inner, Velocity>{{{}, member, inner}, velocity};
    }

    template <class T>
    constexpr void mix(T& out, const T& a, const T& b, Between at) const {
        inner.mix(out.*member, a.*member, b.*member, at);
    }
    template <class T>
    constexpr void extrapolate(T& state, double seconds) const {
        inner.extrapolate(state.*member, seconds);
    }
    template <class T>
    constexpr void displace(T& state, const T& rates, double seconds) const {
        inner.displace(state.*member, rates.*member, seconds);
    }
    template <class T>
    constexpr void shift(T& state, const T& from, const T& to, double share) const {
        inner.shift(state.*member, from.*member, to.*member, share);
    }
    template <class T>
    [[nodiscard]] constexpr double distance(const T& a, const T& b) const {
        return inner.distance(a.*member, b.*member);
    }
    template <class T>
    [[nodiscard]] constexpr bool finite(const T& state) const {
        return inner.finite(state.*member);
    }
    template <class T>
    [[nodiscard]] constexpr bool breaks(const T& a, const T& b) const {
        return inner.breaks(a.*member, b.*member);
    }
    template <class T>
    [[nodiscard]] constexpr bool same(const T& a, const T& b) const {
        return inner.same(a.*member, b.*member);
    }
};

/// A field with a declared velocity.
template <class Owner, class Value, class Inner, class Velocity>
struct Moving : Field<Owner, Value, Inner> {
    static constexpr bool moves = true;

    Velocity Owner::* velocity;

    template <class T>
    LEGATO_INLINE constexpr void mix(T& out, const T& a, const T& b, Between at) const {
        const auto value = this->member;
        if (at.cubic && !at.at_rest && at.span > Duration::zero())
            this->inner.cubic(out.*value, a.*value, a.*velocity, b.*value, b.*velocity, at);
        else
            this->inner.mix(out.*value, a.*value, b.*value, at);
        Linear{}.mix(out.*velocity, a.*velocity, b.*velocity, at);
    }
    template <class T>
    constexpr void extrapolate(T& state, double seconds) const {
        this->inner.displace(state.*(this->member), state.*velocity, seconds);
    }
    template <class T>
    [[nodiscard]] constexpr bool finite(const T& state) const {
        return this->inner.finite(state.*(this->member)) && within(state.*velocity);
    }
};

/// One rule, then another. A list of fields is a chain of these.
template <class First, class Rest>
struct Both : Rule {
    template <class T>
    static constexpr bool fits = First::template fits<T> && Rest::template fits<T>;
    static constexpr int measures = (std::max)(First::measures, Rest::measures);
    static constexpr bool moves = First::moves || Rest::moves;
    static constexpr bool has_parent = First::has_parent || Rest::has_parent;

    First first;
    Rest rest;

    template <class T>
    constexpr void mix(T& out, const T& a, const T& b, Between at) const {
        first.mix(out, a, b, at);
        rest.mix(out, a, b, at);
    }
    template <class T>
    constexpr void extrapolate(T& state, double seconds) const {
        first.extrapolate(state, seconds);
        rest.extrapolate(state, seconds);
    }
    template <class T>
    constexpr void displace(T& state, const T& rates, double seconds) const {
        first.displace(state, rates, seconds);
        rest.displace(state, rates, seconds);
    }
    template <class T>
    constexpr void shift(T& state, const T& from, const T& to, double share) const {
        first.shift(state, from, to, share);
        rest.shift(state, from, to, share);
    }
    template <class T>
    [[nodiscard]] constexpr double distance(const T& a, const T& b) const {
        if constexpr (First::measures == measures)
            return first.distance(a, b);
        else
            return rest.distance(a, b);
    }
    template <class T>
    [[nodiscard]] constexpr bool finite(const T& state) const {
        return first.finite(state) && rest.finite(state);
    }
    template <class T>
    [[nodiscard]] constexpr bool breaks(const T& a, const T& b) const {
        return first.breaks(a, b) || rest.breaks(a, b);
    }
    template <class T>
    [[nodiscard]] constexpr bool same(const T& a, const T& b) const {
        return first.same(a, b) && rest.same(a, b);
    }
    [[nodiscard]] constexpr const auto& link() const {
        if constexpr (First::has_parent)
            return first.link();
        else
            return rest.link();
    }
};

/// Applies the base only while `test` holds for the two ends.
template <class Test, class Inner>
struct When : Inner {
    template <class T>
    static constexpr bool fits =
        Inner::template fits<T> && std::is_invocable_r_v<bool, const Test&, const T&, const T&>;

    Test test;

    template <class T>
    constexpr void mix(T& out, const T& a, const T& b, Between at) const {
        if (test(a, b)) Inner::mix(out, a, b, at);
    }
    template <class T>
    constexpr void extrapolate(T& state, double seconds) const {
        if (test(state, state)) Inner::extrapolate(state, seconds);
    }
    template <class T>
    constexpr void displace(T& state, const T& rates, double seconds) const {
        if (test(state, state)) Inner::displace(state, rates, seconds);
    }
    template <class T>
    constexpr void shift(T& state, const T& from, const T& to, double share) const {
        if (test(to, from) && test(from, state)) Inner::shift(state, from, to, share);
    }
    template <class T>
    [[nodiscard]] constexpr bool breaks(const T& a, const T& b) const {
        return test(a, b) && Inner::breaks(a, b);
    }
};

template <class Inner>
struct Hermite : Inner {
    template <class T>
    constexpr void mix(T& out, const T& a, const T& b, Between at) const {
        at.cubic = true;
        Inner::mix(out, a, b, at);
    }
};

template <class Array>
concept Indexed = requires(Array& array) {
    std::size(array);
    array[0];
};
template <class Array>
using Element = std::remove_cvref_t<decltype(std::declval<Array&>()[0])>;

/// Applies `inner` to the elements of an array, paired by index. Those with no partner step.
template <class Inner>
struct Each : Rule {
    template <class Array>
    static constexpr bool fits = requires { requires Inner::template fits<Element<Array>>; };
    static constexpr bool moves = Inner::moves;

    Inner inner;

    template <class Array>
    constexpr void mix(Array& out, const Array& a, const Array& b, Between at) const {
        for (std::size_t i = 0; i < shared(a, b); ++i) inner.mix(out[i], a[i], b[i], at);
    }
    template <class Array>
    constexpr void extrapolate(Array& state, double seconds) const {
        for (std::size_t i = 0; i < std::size(state); ++i) inner.extrapolate(state[i], seconds);
    }
    template <class Array>
    constexpr void displace(Array& state, const Array& rates, double seconds) const {
        for (std::size_t i = 0; i < shared(state, rates); ++i) inner.displace(state[i], rates[i], seconds);
    }
    template <class Array>
    constexpr void shift(Array& state, const Array& from, const Array& to, double share) const {
        for (std::size_t i = 0; i < shared(state, from, to); ++i) inner.shift(state[i], from[i], to[i], share);
    }
    template <class Array>
    [[nodiscard]] constexpr bool finite(const Array& state) const {
        for (std::size_t i = 0; i < std::size(state); ++i)
            if (!inner.finite(state[i])) return false;
        return true;
    }
    template <class Array>
    [[nodiscard]] constexpr bool breaks(const Array& a, const Array& b) const {
        for (std::size_t i = 0; i < shared(a, b); ++i)
            if (inner.breaks(a[i], b[i])) return true;
        return false;
    }
    template <class Array>
    [[nodiscard]] constexpr bool same(const Array& a, const Array& b) const {
        for (std::size_t i = 0; i < shared(a, b); ++i)
            if (!inner.same(a[i], b[i])) return false;
        return std::size(a) == std::size(b);
    }

private:
    template <class... Arrays>
    static constexpr std::size_t shared(const Arrays&... arrays) {
        return (std::min)({static_cast<std::size_t>(std::size(arrays))...});
    }
};

/// Names the member on which distance is measured.
template <class Owner, class Value, class Metric>
struct Measure : MemberRule<Owner> {
    static constexpr int measures = 2;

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
};

template <class Owner, class Counter>
struct TeleportCounter : MemberRule<Owner> {
    Counter Owner::* member;

    template <class T>
    [[nodiscard]] constexpr bool breaks(const T& a, const T& b) const {
        return a.*member != b.*member;
    }
};

} // namespace legato::detail
