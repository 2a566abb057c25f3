#pragma once

// Between the values of fields and the quads that bridging works on. The offset of a rotation is a world-space axis
// whose length is the angle, as an angular velocity is.

#include <legato/core/detail/bridge/field_bridge.hpp>
#include <legato/core/detail/rules/value_rules.hpp>

namespace legato::detail {

template <class V>
using Quads = std::array<Quad, NumericRule{}.census<V>().quads>;

/// Adding an offset rounds to a whole step.
template <class V>
concept Rounded = Numeric<V> && !Real<Scalar<V>>;

/// The steps by which an offset moves integers.
template <std::size_t N>
std::array<Quad, N> whole_steps(std::array<Quad, N> quads) noexcept {
    for (Quad& q : quads) q = Quad{std::round(q[0]), std::round(q[1]), std::round(q[2]), std::round(q[3])};
    return quads;
}

/// The first `Count` numbers are `element(i)`.
template <class V, std::size_t Count, class Element>
Quads<V> make_quads(Element element) {
    const auto at = [&](std::size_t i) { return i < Count ? static_cast<float>(element(i)) : 0.0F; };
    return generate<Quad, std::tuple_size_v<Quads<V>>>(
        [&](std::size_t quad) { return Quad{at(4 * quad), at(4 * quad + 1), at(4 * quad + 2), at(4 * quad + 3)}; });
}

template <std::size_t N>
float number_at(const std::array<Quad, N>& quads, std::size_t i) noexcept {
    return quads[i / 4][i % 4];
}

/// A velocity as quads. One that is too large for a float is far past any use, and stays so.
template <class V, std::size_t N>
Quads<V> rates_as_quads(const std::array<double, N>& rates) {
    return make_quads<V, N>([&](std::size_t i) { return std::clamp(rates[i], -1e30, 1e30); });
}

/// A velocity that is given as a value of the field's own type. That of a rotation is its x, y and z.
template <class R, class V>
Quads<V> rates_as_quads(const R&, const V& rate) {
    Quads<V> quads = rates_as_quads<V>(scaled(rate, 1));
    if constexpr (std::is_same_v<R, Rotation>) quads[0] = quads[0] * Quad{1, 1, 1, 0};
    return quads;
}

/// What `offset_between` is asked for. They differ for a looping phase, which travels forward.
enum class Offset { travel, error };

template <class V>
Quads<V> offset_between(const Linear&, const V& from, const V& to, Offset) {
    const auto p = all_numbers(from), q = all_numbers(to);
    return make_quads<V, std::tuple_size_v<decltype(p)>>([&](std::size_t i) {
        if constexpr (Real<Scalar<V>>)
            return q[i] - p[i];
        else
            return gap_between(p[i], q[i]);
    });
}

template <class V>
void add_offset(const Linear&, V& value, const Quads<V>& offset) {
    assign_all(value, [&offset, p = all_numbers(value)](std::size_t i) {
        if constexpr (Real<Scalar<V>>)
            return p[i] + static_cast<Scalar<V>>(number_at(offset, i));
        else
            return offset_by(p[i], static_cast<double>(number_at(offset, i)));
    });
}

template <class V>
Quads<V> offset_between(const Periodic& rule, const V& from, const V& to, Offset kind) {
    const auto p = numbers_as<double>(from), q = numbers_as<double>(to);
    const double expected = kind == Offset::travel ? rule.lean : 0;
    return make_quads<V, dimension<V>>([&](std::size_t i) { return rule.way(q[i] - p[i], expected); });
}

template <class V>
void add_offset(const Periodic& rule, V& value, const Quads<V>& offset) {
    rule.displace(value, generate<double, dimension<V>>([&](std::size_t i) { return number_at(offset, i); }), 1);
}

/// What `offset_between` would give for two values, from their offsets from a third.
template <class R>
Quad offset_from(const R&, const Quad& from, const Quad& to) noexcept {
    if constexpr (!std::is_same_v<R, Rotation>)
        return to - from;
    else // Turns do not commute. This is right to second order.
        return to - from + cross(from, to) * 0.5F;
}

template <class V>
Quad as_quad(const V& rotation) {
    const Q<float> q = numbers_as<float>(rotation);
    return Quad{q[0], q[1], q[2], q[3]}.in_one_register();
}

/// As `turn_between`, with no trigonometry: within 0.01 degrees up to a quarter turn, and 1% at a half turn.
template <class V>
LEGATO_INLINE inline Quads<V> offset_between(const Rotation& rule, const V& from, const V& to, Offset) {
    if (rule.same(from, to)) return {};
    const Quad a = as_quad(from), b = as_quad(to);
    const Quad turn = b * pick<3, 3, 3, 3>(a) - a * pick<3, 3, 3, 3>(b) + cross(a, b);
    const float along = dot(a, b), cosine = std::abs(along);
    return {turn * Quad{1, 1, 1, 0} * std::copysign((28 + 2 * cosine) / (9 + 6 * cosine), along)};
}

/// sin(angle / 2) / angle three times, and cos(angle / 2).
LEGATO_NOINLINE inline Quad wide_turn_scales(float angle2) noexcept {
    const float angle = std::sqrt((std::min)(angle2, bridging::most_speed2)), sine = std::sin(angle / 2) / angle;
    return {sine, sine, sine, std::cos(angle / 2)};
}

/// As `spin`, with no trigonometry up to 80 degrees.
template <class V>
void add_offset(const Rotation&, V& value, const Quads<V>& offset) {
    // The turn's first three numbers are sin(angle / 2) / angle times the offset, and its last is cos(angle / 2).
    const auto terms = [](float of_sine, float of_cosine) { return Quad{of_sine, of_sine, of_sine, of_cosine}; };
    const Quad angle2 = sum(offset[0] * offset[0]);
    const Quad high = terms(1.0F / 3840, 1.0F / 384) + terms(-1.0F / 645120, -1.0F / 46080) * angle2;
    Quad scales = terms(0.5F, 1) + terms(-1.0F / 48, -1.0F / 8) * angle2 + high * (angle2 * angle2);
    if (angle2[0] > 2) [[unlikely]]
        scales = wide_turn_scales(angle2[0]);

    if constexpr (std::is_same_v<Scalar<V>, float>) {
        const Quad start = as_quad(value);
        const Quad turned = axis_times(offset[0], start) * pick<0, 0, 0, 0>(scales) + start * pick<3, 3, 3, 3>(scales);
        Components<V>::set(value, Q<float>{turned[0], turned[1], turned[2], turned[3]});
    } else {
        const Quad turn = (offset[0] + Quad{0, 0, 0, 1}) * scales;
        Components<V>::set(
            value, multiply(numbers_as<Scalar<V>>(Q<float>{turn[0], turn[1], turn[2], turn[3]}), numbers(value)));
    }
}

} // namespace legato::detail
