#pragma once

// What every blend rule can do.
//
// A rule for one value derives from Inert, and hides the operations in which it takes part. A combinator, which is a
// rule made of other rules, derives from the bare Rule and inherits nothing. So an operation that it fails to pass on
// does not compile.
//
// To add an operation, give it a default in Inert and a line in HasEveryOperation. The compiler then names each
// combinator that lacks it. The C interface has one more, in src/c/state_rule.hpp.

#include <legato/core/detail/base/finite.hpp>
#include <legato/core/detail/base/macros.hpp>
#include <legato/core/time.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>

namespace legato::detail {

/// A place between two states.
struct Between {
    double t = 0;         ///< 0 at the older state, 1 at the newer.
    Duration span{};      ///< The time from one to the other.
    bool cubic = false;   ///< Hermite was asked for.
    bool at_rest = false; ///< An end was standing still, whatever its velocity says.
};

/// How a rule came by its distance or its parent. Of two rules in a list, the one with the higher rank is asked.
enum Rank : int {
    lacks,    ///< It has none.
    implicit, ///< A bare number or vector has a distance, but does not lend it to a struct that holds it.
    inner,    ///< From the rules of a member or of an element.
    named,    ///< The game named it in these rules.
};

/// The rank that a struct takes from one of its members.
constexpr Rank lent(Rank of_member) noexcept { return of_member >= inner ? inner : lacks; }

/// What bridging must remember for a rule set.
struct Census {
    std::size_t quads = 0; ///< One for each field that is guessed, or for each four numbers of a wider one.
    bool custom = false;   ///< Some field has a blend function of the game's.
    bool cubic = false;    ///< Some field may follow a curve between two snapshots.
};

/// Where `for_each_guessed` has found a field.
struct FieldPlace {
    std::size_t quad = 0; ///< Its first, counted as in Census.
    bool blends = true;   ///< False if it steps between the two states at hand.
    bool whole = false;   ///< Its numbers are shown as doubles, but are stored as integers.
};

/// Stands for the velocity of a field that declares none.
struct NoRates {};

/// Marks a type as a rule, and gives it nothing.
struct Rule {};

template <class T>
concept IsRule = std::is_base_of_v<Rule, T>;

struct NoParent {};

/// The rule that does nothing.
struct Inert : Rule {
    /// Whether the rule is one for states of type T.
    template <class T>
    static constexpr bool fits = true;
    /// Whether `distance` means anything.
    static constexpr Rank measures = lacks;
    /// Whether `parent_rule` means anything.
    static constexpr Rank has_parent = lacks;
    /// It declares a velocity.
    static constexpr bool moves = false;

    /// Blends a and b into `out`, which starts as a copy of a.
    template <class T>
    constexpr void mix(T& /*out*/, const T& /*a*/, const T& /*b*/, Between) const {}
    /// Moves along the declared velocities.
    template <class T>
    constexpr void extrapolate(T& /*state*/, double /*seconds*/) const {}
    /// Calls `visit(rule)` for each rule of this one struct that `extrapolate` would apply to `state`.
    template <class T, class Visit>
    constexpr void for_each_mover(const T& /*state*/, const Visit&) const {}
    /// Moves along velocities that are given as a second state, whose fields are rates.
    template <class T>
    constexpr void displace(T& /*state*/, const T& /*rates*/, double /*seconds*/) const {}
    /// Adds `share` of the way from `from` to `to`.
    template <class T>
    constexpr void shift(T& /*state*/, const T& /*from*/, const T& /*to*/, double /*share*/) const {}
    template <class T>
    [[nodiscard]] constexpr double distance(const T&, const T&) const {
        return 0;
    }
    template <class T>
    [[nodiscard]] constexpr bool finite(const T&) const {
        return true;
    }
    /// A teleport lies between the two.
    template <class T>
    [[nodiscard]] constexpr bool breaks(const T&, const T&) const {
        return false;
    }
    /// Nothing of the two may blend, by a teleport or a change of parent that this struct itself declares.
    template <class T>
    [[nodiscard]] constexpr bool cuts(const T&, const T&) const {
        return false;
    }
    /// Copies from `source` each member and element, at any depth, that is cut between a and b.
    template <class T>
    constexpr void copy_cut(T& /*out*/, const T& /*source*/, const T& /*a*/, const T& /*b*/) const {}
    /// The two are equal in all that blends. False where that cannot be told.
    template <class T>
    [[nodiscard]] constexpr bool same(const T&, const T&) const {
        return true;
    }
    template <class T>
    [[nodiscard]] constexpr Census census() const {
        return {};
    }
    /// Calls `visit(place, rule, out, a, b, rates)` for each field that bridging guesses, with the rule for its value,
    /// its value in each of the three states, and its declared velocity in `b`.
    template <class T, class Visit>
    constexpr void for_each_guessed(T& /*out*/, const T& /*a*/, const T& /*b*/, FieldPlace, const Visit&) const {}
    /// What knows the state's parent and pose: see parent_rule.hpp.
    [[nodiscard]] constexpr NoParent parent_rule() const { return {}; }
};

struct IgnoreRule {
    constexpr void operator()(const auto&...) const {}
};

template <class R, class T>
concept HasEveryOperation = requires(const R& rule, T& out, const T& in, double number) {
    { R::template fits<T> } -> std::convertible_to<bool>;
    { R::measures } -> std::convertible_to<Rank>;
    { R::has_parent } -> std::convertible_to<Rank>;
    { R::moves } -> std::convertible_to<bool>;
    rule.mix(out, in, in, Between{});
    rule.extrapolate(out, number);
    rule.for_each_mover(in, IgnoreRule{});
    rule.displace(out, in, number);
    rule.shift(out, in, in, number);
    rule.distance(in, in);
    rule.finite(in);
    rule.breaks(in, in);
    rule.cuts(in, in);
    rule.copy_cut(out, in, in, in);
    rule.same(in, in);
    rule.template census<T>();
    rule.for_each_guessed(out, in, in, FieldPlace{}, IgnoreRule{});
    rule.parent_rule();
};

} // namespace legato::detail
