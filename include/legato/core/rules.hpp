#pragma once

// How a game says what blending means for its state:
//
//     constexpr auto legato_rules(const Player*) {
//         return legato::fields(legato::linear(&Player::position).moving(&Player::velocity),
//                               legato::angle(&Player::yaw));
//     }
//
// Declare it beside the type. A field with no rule takes the older sample's value.
// A rule called with no member, such as `linear()`, is for a whole value: an element of `each`, or a state.

#include <legato/core/detail/rules/combinators.hpp>
#include <legato/core/pose.hpp>

#include <numbers>

namespace legato {
namespace detail {

/// Stands for the rules of a type that has none.
struct NoRules : Inert {};

template <class Member>
concept IsMember = std::is_member_object_pointer_v<Member>;

/// A bare function counts as a custom rule.
template <class Rules>
constexpr auto as_rule(const Rules& rules) {
    if constexpr (IsRule<Rules>)
        return rules;
    else
        return Custom<std::decay_t<const Rules>>{{}, rules};
}

template <class Owner, class Value, class Inner>
constexpr auto field(Value Owner::* member, Inner inner) {
    return Field<Owner, Value, Inner>{{}, member, inner};
}

template <class Owner, class Value>
constexpr auto periodic(Value Owner::* member, Periodic rule) {
    static_assert(WholeVector<Value>,
                  "legato: angle(), angle_degrees() and cyclic() take a number, or a vector with no other members");
    if constexpr (WholeVector<Value>)
        return field(member, rule);
    else
        return field(member, Inert{});
}

template <class First, class... Rest>
constexpr auto chain(const First& first, const Rest&... rest) {
    if constexpr (sizeof...(Rest) == 0)
        return first;
    else
        return Both<First, decltype(chain(rest...))>{{}, first, chain(rest...)};
}

/// Matching member names is not enough to take a whole type for a vector: {x, y, z, w} may be a quaternion,
/// and {x, y, yaw} has more to it.
template <class T>
concept SurelyVector = Numeric<T> && (!FoundByName<T> || (dimension<T> < 4 && sizeof(T) == sizeof(Numbers<T>)));

/// Never chosen. Given a lone overload, GCC 16 asks for its return type even where it cannot be called, and then warns
/// if that is the very function that is being defined.
void legato_rules() = delete;

template <class T>
constexpr auto find_rules() {
    if constexpr (requires(const T* state) { legato_rules(state); })
        return as_rule(legato_rules(static_cast<const T*>(nullptr)));
    else if constexpr (std::is_same_v<T, Quat> || requires { requires Components<T>::is_rotation; })
        return Rotation{};
    else if constexpr (SurelyVector<T>)
        return Linear{};
    else
        return NoRules{};
}

/// The rule that measures a T. Its `measures` is `lacks` if there is none.
template <class T>
constexpr auto metric_of() {
    if constexpr (decltype(find_rules<T>())::measures != lacks)
        return find_rules<T>();
    else if constexpr (Numeric<T>)
        return Linear{};
    else if constexpr (Indexed<T>)
        return Each<decltype(metric_of<Element<T>>())>{{}, metric_of<Element<T>>()};
    else
        return Inert{};
}

} // namespace detail

/// The rules that views use for T unless given others: what `legato_rules(const T*)` returns, found by
/// argument-dependent lookup. Numbers, vectors, Quat and Pose need none.
template <class T>
inline constexpr auto rules_of = detail::find_rules<T>();

/// The rules of a struct. With no arguments, every field steps.
template <class... Rules>
[[nodiscard]] constexpr auto fields(const Rules&... rules) {
    constexpr bool all_rules = (detail::IsRule<Rules> && ...);
    static_assert(all_rules, "legato: fields() takes rules, such as legato::linear(&T::position), not bare members");
    if constexpr (all_rules && sizeof...(Rules) > 0)
        return detail::chain(rules...);
    else
        return detail::Inert{};
}

/// A straight line, for a number or a vector. Integers round to the nearest, and stop at the ends of their type.
///
/// Follow it, or `angle`, `cyclic` or `rotation`, with `.moving(&T::velocity, scale = 1)` to declare the field's
/// velocity, which drives extrapolation and `hermite` and is itself blended linearly. The velocity times `scale` is in
/// the field's units per second. For a rotation it is a world-space axis, in radians per second.
/// To give the velocity an acceleration, declare it `moving` too:
///
///     fields(linear(&T::position).moving(&T::velocity), linear(&T::velocity).moving(&T::acceleration))
[[nodiscard]] constexpr auto linear() { return detail::Linear{}; }
/// The same, for a member.
template <class Owner, class Value>
[[nodiscard]] constexpr auto linear(Value Owner::* member) {
    static_assert(detail::Numeric<Value>, "legato: linear() takes a number or a vector of them. For another "
                                          "type use nested(), each() or custom(), or specialise legato::Components");
    static_assert(!detail::Numeric<Value> || detail::Blendable<Value>,
                  "legato: this type has members beside x, y, z and w, which linear() would leave out. Use nested() "
                  "with a rule for each, or specialise legato::Components");
    return detail::field(member, std::conditional_t<detail::Blendable<Value>, detail::Linear, detail::Inert>{});
}

/// The shortest way round, in radians. The result is not wrapped: from 3 to -3 it passes 3.2.
[[nodiscard]] constexpr auto angle() { return detail::Periodic{{}, 2 * std::numbers::pi}; }
/// The same, for a member.
template <class Owner, class Value>
[[nodiscard]] constexpr auto angle(Value Owner::* member) {
    return detail::periodic(member, angle());
}

/// The same, in any unit: `full_turn` is 65536 for a 16-bit angle. An integer wraps where it would leave its type.
[[nodiscard]] constexpr auto angle(double full_turn) {
    LEGATO_ASSERT(full_turn > 0 && detail::within(full_turn), "angle() takes a full turn above zero");
    return detail::Periodic{{}, full_turn};
}
/// The same, for a member.
template <class Owner, class Value, class Number>
[[nodiscard]] constexpr auto angle(Value Owner::* member, Number full_turn) {
    return detail::periodic(member, angle(static_cast<double>(full_turn)));
}

/// The same, in degrees.
[[nodiscard]] constexpr auto angle_degrees() { return detail::Periodic{{}, 360}; }
/// The same, for a member.
template <class Owner, class Value>
[[nodiscard]] constexpr auto angle_degrees(Value Owner::* member) {
    return detail::periodic(member, angle_degrees());
}

/// A looping phase in [0, period), such as an animation's. It runs forward through the end of the loop.
/// Only a step back of under a quarter of the period is taken for one, so that a clip can also play in reverse.
[[nodiscard]] constexpr auto cyclic(double period = 1) {
    LEGATO_ASSERT(period > 0 && period <= detail::largest, "cyclic() takes a period above zero");
    return detail::Periodic{{}, period, period / 4, true};
}
/// The same, for a member.
template <class Owner, class Value, class Number = double>
[[nodiscard]] constexpr auto cyclic(Value Owner::* member, Number period = 1) {
    return detail::periodic(member, cyclic(static_cast<double>(period)));
}

/// The shortest arc between two unit quaternions, within 0.02 degrees of slerp.
[[nodiscard]] constexpr auto rotation() { return detail::Rotation{}; }
/// The same, for a member.
template <class Owner, class Value>
[[nodiscard]] constexpr auto rotation(Value Owner::* member) {
    constexpr bool fits = detail::Rotation::fits<Value>;
    static_assert(fits, "legato: rotation() takes a quaternion: a type with x, y, z and w, or with legato::Components. "
                        "For one angle use angle()");
    return detail::field(member, std::conditional_t<fits, detail::Rotation, detail::Inert>{});
}

/// The older sample's value, as for a field with no rule. Naming a field also has it checked for NaN.
template <class Owner, class Value>
[[nodiscard]] constexpr auto step(Value Owner::* member) {
    return detail::field(member, detail::Step{});
}

/// The newer sample's value, from the first instant after the older sample. For a weapon, a pose or a flag that the
/// game shows together with the motion that leads to it. Nothing steps early into a teleport.
[[nodiscard]] constexpr auto step_to_newer() { return detail::StepToNewer{}; }
/// The same, for a member.
template <class Owner, class Value>
[[nodiscard]] constexpr auto step_to_newer(Value Owner::* member) {
    return detail::field(member, step_to_newer());
}

/// A member that has rules of its own, or is given some here. Its velocities, distance, teleports and parent count
/// for the whole state.
template <class Owner, class Value, class Rules = decltype(rules_of<Value>)>
[[nodiscard]] constexpr auto nested(Value Owner::* member, const Rules& rules = rules_of<Value>) {
    using Inner = decltype(detail::as_rule(rules));
    static_assert(!std::is_same_v<Inner, detail::NoRules>,
                  "legato: nested() found no rules for the member's type. Declare legato_rules(const Type*) first");
    static_assert(Inner::template fits<Value>, "legato: nested() was given rules for another type");
    return detail::field(member, detail::as_rule(rules));
}

/// An array, blended element by element. Anything with `size()` and `[]` will do.
/// Its distance is that of the element which is furthest off.
template <class Rules>
    requires(!detail::IsMember<Rules>)
[[nodiscard]] constexpr auto each(const Rules& rules) {
    return detail::Each<decltype(detail::as_rule(rules))>{{}, detail::as_rule(rules)};
}
/// The same, for a member.
template <class Owner, detail::Indexed Array, class Rules = decltype(rules_of<detail::Element<Array>>)>
[[nodiscard]] constexpr auto each(Array Owner::* member, const Rules& rules = rules_of<detail::Element<Array>>) {
    static_assert(!std::is_base_of_v<detail::NoRules, Rules>,
                  "legato: each() found no rules for the elements. Pass some, or declare legato_rules(const Type*)");
    static_assert(decltype(each(rules))::template fits<Array>, "legato: each() was given rules for another type");
    return detail::field(member, each(rules));
}

/// The game's own function: `blend(a, b, t)`, or `blend(a, b, t, Duration span)`, with t a float or a double.
/// To extrapolate, add `(value, seconds)`, or `(value, velocity, seconds)` for a velocity that is pushed beside it.
template <class Blend, class Extrapolate = detail::Still>
    requires(!detail::IsMember<Blend>)
[[nodiscard]] constexpr auto custom(Blend blend, Extrapolate extrapolate = {}) {
    return detail::Custom<Blend, Extrapolate>{{}, blend, extrapolate};
}
/// The same, for a member.
template <class Owner, class Value, class Blend, class Extrapolate = detail::Still>
[[nodiscard]] constexpr auto custom(Value Owner::* member, Blend blend, Extrapolate extrapolate = {}) {
    static_assert(detail::Custom<Blend>::template fits<Value>,
                  "legato: custom() takes a function (a, b, t) that returns the member's type");
    return detail::field(member, custom(blend, extrapolate));
}

/// Applies `rules` only while `test(older, newer)` holds, such as the same clip at both ends. Otherwise they step.
template <class Test, class... Rules>
[[nodiscard]] constexpr auto when(Test test, const Rules&... rules) {
    return detail::When<Test, decltype(fields(rules...))>{{}, fields(rules...), test};
}

/// Blends each field of `rules` that is `moving` along a cubic curve through both velocities.
/// It is far closer on smooth paths, and overshoots at a collision.
template <class Rules>
[[nodiscard]] constexpr auto hermite(const Rules& rules) {
    static_assert(Rules::moves,
                  "legato: hermite() needs a declared velocity: linear(&T::position).moving(&T::velocity)");
    return detail::Hermite<Rules>{rules};
}

/// Keeps `ReadMode::bridge` from guessing the fields of `rules`, such as health or the travel of a door. They blend as
/// usual, and hold past the newest snapshot.
template <class... Rules>
[[nodiscard]] constexpr auto unguessed(const Rules&... rules) {
    return detail::Unguessed<decltype(fields(rules...))>{fields(rules...)};
}

/// Names the field on which distance is measured, for snapping and adaptive decay: a number, a vector, a struct whose
/// own rules name a field, or an array of those.
template <class Owner, class Value>
[[nodiscard]] constexpr auto measured_by(Value Owner::* member) {
    using Metric = decltype(detail::metric_of<Value>());
    static_assert(Metric::measures != detail::lacks,
                  "legato: a distance is measured on a number, a vector, or a struct whose rules name a field. "
                  "Add measured_by() to the rules of the member's type");
    return detail::Measure<Owner, Value, Metric>{{}, member, detail::metric_of<Value>()};
}

/// Nothing blends between two samples in which this field differs. Add one to it at each teleport: the cut then
/// survives the loss of any packet.
template <class Owner, class Counter>
[[nodiscard]] constexpr auto teleport_counter(Counter Owner::* member) {
    return detail::TeleportCounter<Owner, Counter>{{}, member};
}

/// Nothing blends between two samples that are further apart than `limit`. For a wire format with no room for a
/// counter. Leave a margin: lost packets make honest moves longer.
template <class Owner, class Value, class Number>
[[nodiscard]] constexpr auto teleport_distance(Value Owner::* member, Number limit) {
    LEGATO_ASSERT(limit > 0, "teleport_distance() takes a limit above zero");
    return detail::TeleportDistance<Owner, decltype(measured_by(member))>{
        {}, measured_by(member), static_cast<double>(limit)};
}

/// A pose moves in a straight line, turns along the shortest arc, and is measured by its position.
constexpr auto legato_rules(const Pose*) {
    return fields(linear(&Pose::position), rotation(&Pose::rotation), measured_by(&Pose::position));
}

} // namespace legato
