#pragma once

// What a rule set can do, as plain functions. The views do exactly this.
// Each uses the type's own rules, or others: `blend<Player, smooth>(a, b, t, span)`.

#include <legato/core/rules.hpp>

namespace legato {
namespace detail {

/// Rules that do not suit State give one short error here, and a rule that does nothing, so no more errors follow.
template <class State, class Rules>
constexpr auto checked(const Rules& given) {
    using Given = decltype(as_rule(given));
    static_assert(std::is_default_constructible_v<State> && std::is_copy_assignable_v<State>,
                  "legato: a state must be default-constructible and copyable");
    static_assert(!std::is_same_v<Given, NoRules>,
                  "legato: this state has no blend rules. Beside its type, and before this use, declare: "
                  "constexpr auto legato_rules(const T*) { return legato::fields(legato::linear(&T::position)); }");
    static_assert(Given::template fits<State>,
                  "legato: these rules are for another type than the state, or a function in them cannot take it");
    constexpr bool complete = !Given::template fits<State> || HasEveryOperation<Given, State>;
    static_assert(complete, "legato: a rule that is made of other rules must pass on every operation: see rule.hpp");
    if constexpr (Given::template fits<State> && complete)
        return as_rule(given);
    else
        return Inert{};
}

/// The rule object behind a `Rules` template argument.
template <class State, const auto& Rules>
inline constexpr auto rule = checked<State>(Rules);
template <class State, const auto& Rules>
using RuleType = decltype(checked<State>(Rules));

/// The rules declare a velocity. The rule of the C interface can tell that only from a state.
template <const auto& Rules, class State>
constexpr bool has_velocity([[maybe_unused]] const State& state) {
    if constexpr (requires { rule<State, Rules>.moves_in(state); })
        return rule<State, Rules>.moves_in(state);
    else
        return RuleType<State, Rules>::moves;
}

/// Blends into `out`, which is neither a nor b.
template <const auto& Rules, class State>
LEGATO_FLATTEN constexpr void mix_into(State& out, const State& a, const State& b, Between at) {
    out = a;
    rule<State, Rules>.mix(out, a, b, at);
}

/// Nothing of the two may blend: the state as a whole has teleported, or changed its parent.
template <const auto& Rules, class State>
[[nodiscard]] LEGATO_FLATTEN constexpr bool is_cut(const State& a, const State& b) {
    return rule<State, Rules>.cuts(a, b);
}

/// Gives `out` what `source` has wherever a and b may not blend. In a state that holds several bodies, that is only
/// the bodies that teleported or changed their parent.
template <const auto& Rules, class State>
LEGATO_FLATTEN constexpr void copy_cut(State& out, const State& source, const State& a, const State& b) {
    copy_if_cut(rule<State, Rules>, out, source, a, b);
}

} // namespace detail

/// The state a share `t` of the way from a to b. `span` is the time between them, which only Hermite and custom
/// functions use.
template <class State, const auto& Rules = rules_of<State>>
[[nodiscard]] constexpr State blend(const State& a, const State& b, double t, Duration span = {}) {
    State out{};
    detail::mix_into<Rules>(out, a, b, {.t = t, .span = span});
    return out;
}

/// The state after moving along its declared velocities.
template <class State, const auto& Rules = rules_of<State>>
[[nodiscard]] LEGATO_FLATTEN constexpr State extrapolate(State state, Duration elapsed) {
    detail::rule<State, Rules>.extrapolate(state, to_seconds(elapsed));
    return state;
}

/// `state + (to - from) * share`, by each field's rule. Fields that step keep the value in `state`.
/// A custom function has no subtraction, so there the result is `blend(to, state, 1 - share)`.
template <class State, const auto& Rules = rules_of<State>>
[[nodiscard]] LEGATO_FLATTEN constexpr State shift(State state, const State& from, const State& to, double share) {
    detail::rule<State, Rules>.shift(state, from, to, share);
    return state;
}

/// The distance on the field that `measured_by` names. Numbers, vectors and Pose need no naming.
/// If only members or elements name one, it is the greatest of their distances.
template <class State, const auto& Rules = rules_of<State>>
[[nodiscard]] LEGATO_FLATTEN constexpr double distance_between(const State& a, const State& b) {
    static_assert(detail::RuleType<State, Rules>::measures > 0,
                  "legato: to measure distance, add legato::measured_by(&T::position) to the rules");
    return detail::rule<State, Rules>.distance(a, b);
}

/// No field that has a rule holds a NaN, an infinity, or a number past 1e27, which blending could overflow.
template <class State, const auto& Rules = rules_of<State>>
[[nodiscard]] LEGATO_FLATTEN constexpr bool is_finite(const State& state) {
    return detail::rule<State, Rules>.finite(state);
}

/// `teleport_counter` or `teleport_distance` says that the two must not blend.
template <class State, const auto& Rules = rules_of<State>>
[[nodiscard]] LEGATO_FLATTEN constexpr bool is_teleport(const State& older, const State& newer) {
    return detail::rule<State, Rules>.breaks(older, newer);
}

} // namespace legato
