#pragma once

// Between the values of fields and the quads that bridging works on. The offset of a rotation is a world-space axis
// whose length is the angle, as an angular velocity is.

#include <legato/core/detail/bridge/field_bridge.hpp>
#include <legato/core/detail/rules/value_rules.hpp>

namespace legato::detail {

template <class V>
using Quads = std::array<Quad, NumericRule{}.census<V>().quads>;

/// The first `Count` numbers are `element(i)`.
template <class V, std::size_t Count, class Element>
constexpr Quads<V> make_quads(Element element) {
    const auto at = [&](std::size_t i) { return i < Count ? static_cast<float>(element(i)) : 0.0F; };
    return generate<Quad, std::tuple_size_v<Quads<V>>>(
        [&](std::size_t quad) { return Quad{at(4 * quad), at(4 * quad + 1), at(4 * quad + 2), at(4 * quad + 3)}; });
}

template <std::size_t N>
constexpr float number_at(const std::array<Quad, N>& quads, std::size_t i) noexcept {
    const Quad& quad = quads[i / 4];
    return i % 4 == 0 ? quad.x : i % 4 == 1 ? quad.y : i % 4 == 2 ? quad.z : quad.w;
}

/// A velocity as quads. One that is too large for a float is far past any use, and stays so.
template <class V, std::size_t N>
constexpr Quads<V> rates_as_quads(const std::array<double, N>& rates) {
    return make_quads<V, N>([&](std::size_t i) { return std::clamp(rates[i], -1e30, 1e30); });
}

/// A velocity that is given as a value of the field's own type. That of a rotation is its x, y and z.
template <class R, class V>
constexpr Quads<V> rates_as_quads(const R&, const V& rate) {
    Quads<V> quads = rates_as_quads<V>(scaled(rate, 1));
    if constexpr (std::is_same_v<R, Rotation>) quads[0].w = 0;
    return quads;
}

/// What `offset_between` is asked for. They differ for a looping phase, which travels forward.
enum class Offset { travel, error };

template <class V>
constexpr Quads<V> offset_between(const Linear&, const V& from, const V& to, Offset) {
    const auto p = all_numbers(from), q = all_numbers(to);
    return make_quads<V, std::tuple_size_v<decltype(p)>>([&](std::size_t i) {
        if constexpr (Real<Scalar<V>>)
            return q[i] - p[i];
        else
            return gap_between(p[i], q[i]);
    });
}

template <class V>
constexpr void add_offset(const Linear&, V& value, const Quads<V>& offset) {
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

/// As `turn_between`, with no trigonometry: within 0.01 degrees up to a quarter turn, and 1% at a half turn.
template <class V>
Quads<V> offset_between(const Rotation& rule, const V& from, const V& to, Offset) {
    if (rule.same(from, to)) return {};
    const Q<float> turn = multiply(numbers_as<float>(to), conjugate(numbers_as<float>(from)));
    const float cosine = std::abs(turn[3]), scale = std::copysign((28 + 2 * cosine) / (9 + 6 * cosine), turn[3]);
    return {Quad{turn[0] * scale, turn[1] * scale, turn[2] * scale, 0}};
}

/// As `spin`, with no trigonometry up to 80 degrees.
template <class V>
void add_offset(const Rotation&, V& value, const Quads<V>& offset) {
    const Quad turn = offset[0];
    const float angle2 = turn.x * turn.x + turn.y * turn.y + turn.z * turn.z;
    float cosine = 1 - angle2 * (1.0F / 8 - angle2 * (1.0F / 384 - angle2 * (1.0F / 46080)));
    float scale = 0.5F - angle2 * (1.0F / 48 - angle2 * (1.0F / 3840 - angle2 * (1.0F / 645120)));
    if (angle2 > 2) [[unlikely]] {
        const float angle = std::sqrt((std::min)(angle2, bridging::most_speed2));
        cosine = std::cos(angle / 2);
        scale = std::sin(angle / 2) / angle;
    }
    const Q<float> by{turn.x * scale, turn.y * scale, turn.z * scale, cosine};
    Components<V>::set(value, multiply(numbers_as<Scalar<V>>(by), numbers(value)));
}

} // namespace legato::detail
