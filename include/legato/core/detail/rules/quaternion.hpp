#pragma once

// Quaternion arithmetic on plain arrays, in the order x, y, z, w.

#include <legato/core/detail/base/platform.hpp>

#include <array>
#include <cmath>

namespace legato::detail {

template <class S>
using Q = std::array<S, 4>;
template <class S>
using V3 = std::array<S, 3>;

template <class S>
constexpr S dot(const Q<S>& a, const Q<S>& b) noexcept {
    return (a[0] * b[0] + a[2] * b[2]) + (a[1] * b[1] + a[3] * b[3]);
}

/// The rotation b, then a.
template <class S>
constexpr Q<S> multiply(const Q<S>& a, const Q<S>& b) noexcept {
    return {
        a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1], a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
        a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3], a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2]};
}

template <class S>
constexpr Q<S> conjugate(const Q<S>& q) noexcept {
    return {-q[0], -q[1], -q[2], q[3]};
}

template <class S>
constexpr V3<S> rotate(const Q<S>& q, const V3<S>& v) noexcept {
    const Q<S> turned = multiply(multiply(q, Q<S>{v[0], v[1], v[2], 0}), conjugate(q));
    return {turned[0], turned[1], turned[2]};
}

/// A quaternion of zeros stays zero.
template <class S>
Q<S> normalised(const Q<S>& q) noexcept {
    const S scale = 1 / std::sqrt(dot(q, q) + static_cast<S>(1e-30));
    return {q[0] * scale, q[1] * scale, q[2] * scale, q[3] * scale};
}

/// Shortest-arc slerp with no trigonometry, within 0.02 degrees for t in [0, 1]. `cosine` is a.b.
///
/// With u = 2t - 1, and h half the angle between a and b in four dimensions, slerp points along
/// (a + b) tan(h) + (b - a) tan(uh). Each tangent is replaced by x (1 - x^2 / 15) / (1 - 2 x^2 / 5), its Pade form,
/// and h^2 by a cubic in 1 - |a.b|. The denominators multiply out, since the result is normalised anyway.
template <class S>
Q<S> wide_slerp(const Q<S>& a, const Q<S>& b, S cosine, S t) noexcept {
    constexpr auto c = [](double value) { return static_cast<S>(value); };
    const S gap = std::abs(cosine) < 1 ? 1 - std::abs(cosine) : 0;
    const S h2 = gap * (c(0.5) + gap * (c(0.079) + gap * c(0.0378)));
    const S u = 2 * t - 1;
    const S middle = (1 - h2 * (c(0.4) * u * u)) * (1 - h2 * c(1.0 / 15));
    const S side = (u - h2 * (c(1.0 / 15) * u * u * u)) * (1 - h2 * c(0.4));
    const S of_a = middle - side;
    const S of_b = std::copysign(S{1}, cosine) * (middle + side);
    return normalised(Q<S>{a[0] * of_a + b[0] * of_b, a[1] * of_a + b[1] * of_b, a[2] * of_a + b[2] * of_b,
                           a[3] * of_a + b[3] * of_b});
}

/// The same. Up to 32 degrees, as between most snapshots, the weight sin(t angle) / sin(angle) is within 1e-5 of
/// t + (t - t^3) (g / 3 + 0.122 g^2), where g is 1 - |a.b|, and the result needs no normalising.
template <class S>
Q<S> slerp(const Q<S>& a, const Q<S>& b, S t) noexcept {
    const S cosine = dot(a, b), gap = 1 - std::abs(cosine);
    if (std::abs(gap) > static_cast<S>(0.04)) return wide_slerp(a, b, cosine, t);

    const S u = 1 - t;
    const S bulge = (t * u) * (gap * (static_cast<S>(1.0 / 3) + gap * static_cast<S>(0.122)));
    const S of_a = u + bulge * (1 + u), of_b = std::copysign(t + bulge * (1 + t), cosine);
    return {a[0] * of_a + b[0] * of_b, a[1] * of_a + b[1] * of_b, a[2] * of_a + b[2] * of_b, a[3] * of_a + b[3] * of_b};
}

/// Turns q about the fixed axis `turn`, by its length times `share`, in radians.
inline Q<double> spin(const Q<double>& q, const V3<double>& turn, double share) noexcept {
    const double length = std::hypot(turn[0], turn[1], turn[2]);
    if (length == 0) return q;
    const double half = length * share / 2;
    const double sine = std::sin(half);
    return multiply(
        Q<double>{turn[0] / length * sine, turn[1] / length * sine, turn[2] / length * sine, std::cos(half)}, q);
}

/// The shortest turn from one rotation to another, as an axis whose length is the angle.
inline V3<double> turn_between(const Q<double>& from, const Q<double>& to) noexcept {
    const Q<double> turn = multiply(to, conjugate(from));
    const double sine = std::hypot(turn[0], turn[1], turn[2]);
    if (sine == 0) return {};
    const double angle = std::copysign(2 * std::atan2(sine, std::abs(turn[3])), turn[3]);
    return {turn[0] / sine * angle, turn[1] / sine * angle, turn[2] / sine * angle};
}

} // namespace legato::detail
