#pragma once

// Rules that are made of other rules: a list, a condition, an array. Each must pass on every operation: see rule.hpp.

#include <legato/core/detail/rules/field_rules.hpp>

#include <algorithm>
#include <iterator>

namespace legato::detail {

/// Both rules are Moving, and the second moves a member of the type that the first has for its velocity.
template <class Mover, class Other, class T>
concept MayAccelerate = requires(const Mover& mover, const Other& other, const T& state) {
    other.rates(state);
    requires std::same_as<decltype(state.*(mover.velocity)), decltype(state.*(other.member))>;
};

/// Extrapolates the fields of one struct. A velocity that is `moving` itself has an acceleration, and its position
/// follows that. Positions go first, since they need the velocities as they were.
template <class Rules, class T>
constexpr void extrapolate_together(const Rules& rules, T& state, double seconds) {
    const auto move_if = [&](bool velocities) {
        rules.for_each_mover(state, [&]<class Mover>(const Mover& mover) {
            bool is_velocity = false, moved = false;
            rules.for_each_mover(state, [&]<class Other>(const Other& other) {
                if constexpr (MayAccelerate<Other, Mover, T>)
                    is_velocity = is_velocity || &(state.*(other.velocity)) == &(state.*(mover.member));
            });
            if (is_velocity != velocities) return;
            rules.for_each_mover(state, [&]<class Other>(const Other& other) {
                if constexpr (MayAccelerate<Mover, Other, T>) {
                    if (moved || &(state.*(mover.velocity)) != &(state.*(other.member))) return;
                    mover.extrapolate(state, seconds, other.rates(state));
                    moved = true;
                }
            });
            if (!moved) mover.extrapolate(state, seconds);
        });
    };
    move_if(false);
    move_if(true);
}

/// One rule, then another. A list of fields is a chain of these.
template <class First, class Rest>
struct Both : Rule {
    template <class T>
    static constexpr bool fits = First::template fits<T> && Rest::template fits<T>;
    static constexpr Rank measures = (std::max)(First::measures, Rest::measures);
    static constexpr Rank has_parent = (std::max)(First::has_parent, Rest::has_parent);
    static constexpr bool moves = First::moves || Rest::moves;

    First first;
    Rest rest;

    template <class T>
    constexpr void mix(T& out, const T& a, const T& b, Between at) const {
        first.mix(out, a, b, at);
        rest.mix(out, a, b, at);
    }
    template <class T>
    constexpr void extrapolate(T& state, double seconds) const {
        extrapolate_together(*this, state, seconds);
    }
    template <class T, class Visit>
    constexpr void for_each_mover(const T& state, const Visit& visit) const {
        first.for_each_mover(state, visit);
        rest.for_each_mover(state, visit);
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
    /// Of several members with a distance of their own, the one that is furthest off counts.
    template <class T>
    [[nodiscard]] constexpr double distance(const T& a, const T& b) const {
        if constexpr (First::measures == inner && Rest::measures == inner)
            return (std::max)(first.distance(a, b), rest.distance(a, b));
        else if constexpr (First::measures == measures)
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
    [[nodiscard]] constexpr bool cuts(const T& a, const T& b) const {
        return first.cuts(a, b) || rest.cuts(a, b);
    }
    template <class T>
    constexpr void copy_cut(T& out, const T& source, const T& a, const T& b) const {
        first.copy_cut(out, source, a, b);
        rest.copy_cut(out, source, a, b);
    }
    template <class T>
    [[nodiscard]] constexpr bool same(const T& a, const T& b) const {
        return first.same(a, b) && rest.same(a, b);
    }
    template <class T>
    [[nodiscard]] constexpr Census census() const {
        const Census own = first.template census<T>(), others = rest.template census<T>();
        return {own.quads + others.quads, own.custom || others.custom, own.cubic || others.cubic};
    }
    template <class T, class Visit>
    LEGATO_INLINE constexpr void for_each_guessed(T& out, const T& a, const T& b, FieldPlace place,
                                                  const Visit& visit) const {
        first.for_each_guessed(out, a, b, place, visit);
        place.quad += first.template census<T>().quads;
        rest.for_each_guessed(out, a, b, place, visit);
    }
    [[nodiscard]] constexpr auto parent_rule() const {
        if constexpr (First::has_parent == inner && Rest::has_parent == inner)
            return TwoParents<decltype(first.parent_rule()), decltype(rest.parent_rule())>{
                {}, first.parent_rule(), rest.parent_rule()};
        else if constexpr (First::has_parent == has_parent)
            return first.parent_rule();
        else
            return rest.parent_rule();
    }
};

/// Applies `rule` only while `test` holds for the two ends.
template <class Test, class Inner>
struct When : Rule {
    template <class T>
    static constexpr bool fits =
        Inner::template fits<T> && std::is_invocable_r_v<bool, const Test&, const T&, const T&>;
    static constexpr Rank measures = Inner::measures;
    static constexpr Rank has_parent = Inner::has_parent;
    static constexpr bool moves = Inner::moves;

    Inner rule;
    Test test;

    template <class T>
    constexpr void mix(T& out, const T& a, const T& b, Between at) const {
        if (test(a, b)) rule.mix(out, a, b, at);
    }
    template <class T>
    constexpr void extrapolate(T& state, double seconds) const {
        if (test(state, state)) rule.extrapolate(state, seconds);
    }
    template <class T, class Visit>
    constexpr void for_each_mover(const T& state, const Visit& visit) const {
        if (test(state, state)) rule.for_each_mover(state, visit);
    }
    template <class T>
    constexpr void displace(T& state, const T& rates, double seconds) const {
        if (test(state, state)) rule.displace(state, rates, seconds);
    }
    template <class T>
    constexpr void shift(T& state, const T& from, const T& to, double share) const {
        if (test(to, from) && test(from, state)) rule.shift(state, from, to, share);
    }
    template <class T>
    [[nodiscard]] constexpr double distance(const T& a, const T& b) const {
        return rule.distance(a, b);
    }
    template <class T>
    [[nodiscard]] constexpr bool finite(const T& state) const {
        return rule.finite(state);
    }
    template <class T>
    [[nodiscard]] constexpr bool breaks(const T& a, const T& b) const {
        return test(a, b) && rule.breaks(a, b);
    }
    template <class T>
    [[nodiscard]] constexpr bool cuts(const T& a, const T& b) const {
        return test(a, b) && rule.cuts(a, b);
    }
    template <class T>
    constexpr void copy_cut(T& out, const T& source, const T& a, const T& b) const {
        if (test(a, b)) rule.copy_cut(out, source, a, b);
    }
    template <class T>
    [[nodiscard]] constexpr bool same(const T& a, const T& b) const {
        return rule.same(a, b);
    }
    template <class T>
    [[nodiscard]] constexpr Census census() const {
        return rule.template census<T>();
    }
    template <class T, class Visit>
    LEGATO_INLINE constexpr void for_each_guessed(T& out, const T& a, const T& b, FieldPlace place,
                                                  const Visit& visit) const {
        rule.for_each_guessed(out, a, b, {place.quad, place.blends && test(a, b)}, visit);
    }
    [[nodiscard]] constexpr auto parent_rule() const { return rule.parent_rule(); }
};

/// It changes only how fields blend, so it passes on the rest by inheriting it from the rule that it wraps.
template <class Inner>
struct Hermite : Inner {
    template <class T>
    constexpr void mix(T& out, const T& a, const T& b, Between at) const {
        at.cubic = true;
        Inner::mix(out, a, b, at);
    }
    template <class T>
    [[nodiscard]] constexpr Census census() const {
        Census own = Inner::template census<T>();
        own.cubic = true;
        return own;
    }
};

/// It hides its fields from bridging, and inherits the rest.
template <class Inner>
struct Unguessed : Inner {
    template <class T>
    [[nodiscard]] constexpr Census census() const {
        return {};
    }
    template <class T, class Visit>
    constexpr void for_each_guessed(T&, const T&, const T&, FieldPlace, const Visit&) const {}
};

template <class Array>
concept Indexed = requires(Array& array) {
    std::size(array);
    array[0];
};
template <class Array>
using Element = std::remove_cvref_t<decltype(std::declval<Array&>()[0])>;

/// How many elements bridging keeps room for. An array that owns memory has no size that its type tells.
template <class Array>
inline constexpr std::size_t guessed_elements =
    (std::max)(sizeof(Array) / sizeof(Element<Array>), std::size_t{std::is_trivially_destructible_v<Array> ? 0 : 32});

/// Applies `rule` to the elements of an array, paired by index. Those with no partner step.
template <class Inner>
struct Each : Rule {
    template <class Array>
    static constexpr bool fits = requires { requires Inner::template fits<Element<Array>>; };
    static constexpr Rank measures = (std::min)(Inner::measures, inner);
    static constexpr Rank has_parent = lent(Inner::has_parent);
    static constexpr bool moves = Inner::moves;

    Inner rule;

    template <class Array>
    constexpr void mix(Array& out, const Array& a, const Array& b, Between at) const {
        for (std::size_t i = 0; i < shared(a, b); ++i) rule.mix(out[i], a[i], b[i], at);
    }
    template <class Array>
    constexpr void extrapolate(Array& state, double seconds) const {
        for (std::size_t i = 0; i < std::size(state); ++i) rule.extrapolate(state[i], seconds);
    }
    template <class Array, class Visit>
    constexpr void for_each_mover(const Array&, const Visit& visit) const {
        if constexpr (moves) visit(*this);
    }
    template <class Array>
    constexpr void displace(Array& state, const Array& rates, double seconds) const {
        for (std::size_t i = 0; i < shared(state, rates); ++i) rule.displace(state[i], rates[i], seconds);
    }
    template <class Array>
    constexpr void shift(Array& state, const Array& from, const Array& to, double share) const {
        for (std::size_t i = 0; i < shared(state, from, to); ++i) rule.shift(state[i], from[i], to[i], share);
    }
    /// That of the element which is furthest off.
    template <class Array>
    [[nodiscard]] constexpr double distance(const Array& a, const Array& b) const {
        double furthest = 0;
        for (std::size_t i = 0; i < shared(a, b); ++i) furthest = (std::max)(furthest, rule.distance(a[i], b[i]));
        return furthest;
    }
    template <class Array>
    [[nodiscard]] constexpr bool finite(const Array& state) const {
        for (std::size_t i = 0; i < std::size(state); ++i)
            if (!rule.finite(state[i])) return false;
        return true;
    }
    template <class Array>
    [[nodiscard]] constexpr bool breaks(const Array& a, const Array& b) const {
        for (std::size_t i = 0; i < shared(a, b); ++i)
            if (rule.breaks(a[i], b[i])) return true;
        return false;
    }
    template <class Array>
    [[nodiscard]] constexpr bool cuts(const Array&, const Array&) const {
        return false;
    }
    template <class Array>
    constexpr void copy_cut(Array& out, const Array& source, const Array& a, const Array& b) const {
        for (std::size_t i = 0; i < shared(out, source, a, b); ++i) copy_if_cut(rule, out[i], source[i], a[i], b[i]);
    }
    template <class Array>
    [[nodiscard]] constexpr bool same(const Array& a, const Array& b) const {
        for (std::size_t i = 0; i < shared(a, b); ++i)
            if (!rule.same(a[i], b[i])) return false;
        return std::size(a) == std::size(b);
    }
    template <class Array>
    [[nodiscard]] constexpr Census census() const {
        const Census own = rule.template census<Element<Array>>();
        return {own.quads * guessed_elements<Array>, own.custom, own.cubic};
    }
    template <class Array, class Visit>
    LEGATO_INLINE constexpr void for_each_guessed(Array& out, const Array& a, const Array& b, FieldPlace place,
                                                  const Visit& visit) const {
        for (std::size_t i = 0; i < shared(out, b) && i < guessed_elements<Array>; ++i) {
            const bool paired = i < std::size(a);
            rule.for_each_guessed(out[i], paired ? a[i] : b[i], b[i], {place.quad, place.blends && paired}, visit);
            place.quad += rule.template census<Element<Array>>().quads;
        }
    }
    [[nodiscard]] constexpr auto parent_rule() const {
        return ElementParents<decltype(rule.parent_rule())>{{}, rule.parent_rule()};
    }

private:
    template <class... Arrays>
    static constexpr std::size_t shared(const Arrays&... arrays) {
        return (std::min)({static_cast<std::size_t>(std::size(arrays))...});
    }
};

static_assert(HasEveryOperation<Inert, Between>);
static_assert(HasEveryOperation<Field<Between, double, Inert>, Between>);
static_assert(HasEveryOperation<Both<Inert, Inert>, Between>);
static_assert(HasEveryOperation<When<Still, Inert>, Between>);
static_assert(HasEveryOperation<Each<Inert>, Between[1]>);

} // namespace legato::detail
