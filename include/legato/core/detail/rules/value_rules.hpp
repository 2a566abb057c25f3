#pragma once

// Rules for one value: a number, a vector, an angle, a quaternion.
// Those that can follow a velocity also have `moves_by` and `cubic`, for Moving, which hands them an array of rates.

#include <legato/core/detail/base/callable.hpp>
#include <legato/core/detail/base/identical.hpp>
#include <legato/core/detail/rules/numbers.hpp>
#include <legato/core/detail/rules/quaternion.hpp>
#include <legato/core/detail/rules/rule.hpp>

#include <cmath>

namespace legato::detail {

/// How far a cubic Hermite curve has come at t. The slopes are velocities times the span.
constexpr double hermite(double gap, double slope_a, double slope_b, double t) noexcept {
    return t * (t * (3 - 2 * t) * gap + (1 - t) * ((1 - t) * slope_a - t * slope_b));
}

/// No member of it would be left out of a straight blend.
template <class V>
concept Blendable = WholeVector<V> || WideVector<V>;

template <class V, class Velocity>
concept VelocityOf = Blendable<Velocity> && dimension<V> == dimension<Velocity>; // NOLINT(misc-redundant-expression)

struct NumericRule : Inert {
    static constexpr Rank measures = implicit;

    template <class V>
    [[nodiscard]] constexpr bool finite(const V& v) const {
        return within(all_numbers(v));
    }
    template <class V>
    [[nodiscard]] constexpr Census census() const {
        return {.quads = (std::tuple_size_v<decltype(all_numbers(std::declval<const V&>()))> + 3) / 4};
    }
    template <class V>
    [[nodiscard]] constexpr bool same(const V& a, const V& b) const {
        return all_numbers(a) == all_numbers(b);
    }
};

/// A straight line. A velocity may have fewer numbers than a WideVector, whose other members then stand still.
struct Linear : NumericRule {
    template <class V>
    static constexpr bool fits = Blendable<V>;
    template <class V, class Velocity>
    static constexpr bool moves_by = VelocityOf<V, Velocity>;

    template <class V>
    constexpr void mix(V& out, const V& a, const V& b, Between at) const {
        assign_all(out, [p = all_numbers(a), q = all_numbers(b), t = at.t](std::size_t i) {
            if constexpr (Real<Scalar<V>>)
                return p[i] + (q[i] - p[i]) * static_cast<Scalar<V>>(t);
            else
                return offset_by(p[i], gap_between(p[i], q[i]) * t);
        });
    }
    template <class V, class Rates>
    constexpr void cubic(V& out, const V& a, const Rates& u, const V& b, const Rates& v, Between at) const {
        assign_all(out, [&, p = all_numbers(a), q = all_numbers(b), span = to_seconds(at.span)](std::size_t i) {
            const double gap = gap_between(p[i], q[i]);
            return offset_by(p[i], i < u.size() ? hermite(gap, u[i] * span, v[i] * span, at.t) : gap * at.t);
        });
    }
    template <class V, class Velocity>
    constexpr void displace(V& value, const Velocity& velocity, double seconds) const {
        assign_all(value, [p = all_numbers(value), way = scaled(velocity, seconds)](std::size_t i) {
            return i < way.size() ? offset_by(p[i], way[i]) : p[i];
        });
    }
    template <class V>
    constexpr void shift(V& value, const V& from, const V& to, double share) const {
        assign_all(value, [p = all_numbers(value), a = all_numbers(from), b = all_numbers(to), share](std::size_t i) {
            return offset_by(p[i], gap_between(a[i], b[i]) * share);
        });
    }
    template <class V, class Visit>
    LEGATO_INLINE constexpr void for_each_guessed(V& out, const V& a, const V& b, FieldPlace place,
                                                  const Visit& visit) const {
        visit(place, *this, out, a, b, NoRates{});
    }
    template <class V>
    [[nodiscard]] double distance(const V& a, const V& b) const {
        const auto p = numbers(a), q = numbers(b);
        double sum = 0;
        for (std::size_t i = 0; i < p.size(); ++i) sum += gap_between(p[i], q[i]) * gap_between(p[i], q[i]);
        return std::sqrt(sum);
    }
};

/// An angle or a looping phase. Each number of a vector is one, as in Euler angles.
struct Periodic : NumericRule {
    template <class V>
    static constexpr bool fits = WholeVector<V>;
    template <class V, class Velocity>
    static constexpr bool moves_by = VelocityOf<V, Velocity>;

    double period = 1;
    double lean = 0;    ///< Of all the ways round, the one nearest to this is taken. 0 picks the shortest.
    bool wraps = false; ///< Results are brought into [0, period).

    template <class V>
    void mix(V& out, const V& a, const V& b, Between at) const {
        store(out, [&, p = numbers_as<double>(a), q = numbers_as<double>(b)](std::size_t i) {
            return p[i] + way(q[i] - p[i], lean) * at.t;
        });
    }
    template <class V, class Velocity>
    void cubic(V& out, const V& a, const Velocity& va, const V& b, const Velocity& vb, Between at) const {
        store(out, [&, p = numbers_as<double>(a), q = numbers_as<double>(b), u = numbers_as<double>(va),
                    v = numbers_as<double>(vb), span = to_seconds(at.span)](std::size_t i) {
            return p[i] + hermite(way(q[i] - p[i], (u[i] + v[i]) / 2 * span), u[i] * span, v[i] * span, at.t);
        });
    }
    template <class V, class Velocity>
    void displace(V& value, const Velocity& velocity, double seconds) const {
        store(value, [p = numbers_as<double>(value), v = numbers_as<double>(velocity), seconds](std::size_t i) {
            return p[i] + v[i] * seconds;
        });
    }
    template <class V>
    void shift(V& value, const V& from, const V& to, double share) const {
        store(value, [&, p = numbers_as<double>(value), a = numbers_as<double>(from),
                      b = numbers_as<double>(to)](std::size_t i) { return p[i] + way(b[i] - a[i], 0) * share; });
    }
    template <class V, class Visit>
    LEGATO_INLINE constexpr void for_each_guessed(V& out, const V& a, const V& b, FieldPlace place,
                                                  const Visit& visit) const {
        visit(place, *this, out, a, b, NoRates{});
    }
    template <class V>
    [[nodiscard]] double distance(const V& a, const V& b) const {
        auto gaps = numbers_as<double>(b);
        const auto start = numbers_as<double>(a);
        for (std::size_t i = 0; i < gaps.size(); ++i) gaps[i] = way(gaps[i] - start[i], 0);
        return Linear{}.distance(decltype(gaps){}, gaps);
    }

    /// `gap`, give or take whole turns, as close to `expected` as it comes.
    [[nodiscard]] double way(double gap, double expected) const noexcept {
        return std::abs(gap - expected) <= period / 2 ? gap : expected + std::remainder(gap - expected, period);
    }

private:
    [[nodiscard]] double phase(double value) const noexcept { return value - period * std::floor(value / period); }

    template <Real Number>
    [[nodiscard]] Number narrow(double value) const noexcept {
        if (!wraps) return static_cast<Number>(value);
        const auto result = static_cast<Number>(phase(value));
        return result >= 0 && result < static_cast<Number>(period) ? result : 0; // Rounding can land on the end.
    }
    /// An integer also gives up whole turns to stay within its type, as a 16-bit angle does.
    template <Integer Number>
    [[nodiscard]] Number narrow(double value) const noexcept {
        constexpr auto least = static_cast<double>((std::numeric_limits<Number>::min)());
        constexpr auto most = static_cast<double>((std::numeric_limits<Number>::max)());
        double whole = std::round(value);
        if (wraps || whole < least || whole > most) whole = phase(whole);
        return offset_by(Number{}, whole > most ? whole - period : whole);
    }

    template <class V, class Element>
    void store(V& out, Element element) const {
        assign(out, [&](std::size_t i) { return narrow<Scalar<V>>(element(i)); });
    }
};

struct Rotation : NumericRule {
    template <class V>
    static constexpr bool fits = requires { requires WholeVector<V> && dimension<V> == 4 && Real<Scalar<V>>; };
    template <class V, class Velocity>
    static constexpr bool moves_by = VelocityOf<V3<double>, Velocity>;

    template <class V>
    void mix(V& out, const V& a, const V& b, Between at) const {
        if (at.t >= 0 && at.t <= 1) [[likely]]
            Components<V>::set(out, slerp(numbers(a), numbers(b), static_cast<Scalar<V>>(at.t)));
        else
            shift(out, a, b, at.t);
    }
    /// A cubic Bezier curve on the sphere, which leaves and arrives with the two angular velocities.
    template <class V, class Velocity>
    void cubic(V& out, const V& a, const Velocity& va, const V& b, const Velocity& vb, Between at) const {
        const double third = to_seconds(at.span) / 3;
        const auto first = numbers_as<double>(a), last = numbers_as<double>(b);
        std::array points{first, spin(first, axis(va), third), spin(last, axis(vb), -third), last};
        for (std::size_t count = 3; count > 0; --count)
            for (std::size_t i = 0; i < count; ++i) points[i] = slerp(points[i], points[i + 1], at.t);
        store(out, points[0]);
    }
    template <class V, class Velocity>
    void displace(V& value, const Velocity& velocity, double seconds) const {
        store(value, spin(numbers_as<double>(value), axis(velocity), seconds));
    }
    template <class V>
    void shift(V& value, const V& from, const V& to, double share) const {
        if (same(from, to)) return;
        store(value,
              spin(numbers_as<double>(value), turn_between(numbers_as<double>(from), numbers_as<double>(to)), share));
    }
    template <class V, class Visit>
    LEGATO_INLINE constexpr void for_each_guessed(V& out, const V& a, const V& b, FieldPlace place,
                                                  const Visit& visit) const {
        visit(place, *this, out, a, b, NoRates{});
    }
    /// In radians.
    template <class V>
    [[nodiscard]] double distance(const V& a, const V& b) const {
        return Linear{}.distance(V3<double>{}, turn_between(numbers_as<double>(a), numbers_as<double>(b)));
    }
    template <class V>
    [[nodiscard]] constexpr bool finite(const V& v) const {
        return within(v, 1e9); // Its square must fit too.
    }

private:
    template <class Velocity>
    static V3<double> axis(const Velocity& velocity) {
        const auto rates = numbers_as<double>(velocity);
        return {rates[0], rates[1], rates[2]};
    }
    template <class V>
    static void store(V& out, const Q<double>& q) {
        assign(out, [&q](std::size_t i) { return q[i]; });
    }
};

/// The older value.
struct Step : Inert {
    template <class V>
    constexpr void mix(V& out, const V& a, const V& /*b*/, Between) const {
        copy_value(out, a);
    }
    template <class V>
    [[nodiscard]] constexpr bool finite(const V& v) const {
        if constexpr (requires { requires Real<Scalar<V>>; })
            return within(all_numbers(v));
        else
            return true;
    }
};

/// The newer value, from the first instant after the older sample.
struct StepToNewer : Step {
    template <class V>
    constexpr void mix(V& out, const V& a, const V& b, Between at) const {
        copy_value(out, at.t > 0 ? b : a);
    }
};

struct Still {};

/// The game's own blend function, and perhaps its own way to extrapolate.
template <class Blend, class Extrapolate = Still>
struct Custom : Step {
    template <class V>
    static constexpr bool takes_span = std::is_invocable_r_v<V, const Blend&, const V&, const V&, float, Duration>;
    template <class V>
    static constexpr bool fits = takes_span<V> || std::is_invocable_r_v<V, const Blend&, const V&, const V&, float>;
    static constexpr bool moves = !std::is_same_v<Extrapolate, Still>;

    Blend blend;
    Extrapolate project{};

    template <class V>
    constexpr void mix(V& out, const V& a, const V& b, Between at) const {
        if constexpr (takes_span<V>)
            out = blend(a, b, static_cast<Parameter<Blend, 2, float>>(at.t), at.span);
        else
            out = blend(a, b, static_cast<Parameter<Blend, 2, float>>(at.t));
    }
    template <class V>
    constexpr void extrapolate(V& value, double seconds) const {
        if constexpr (std::is_invocable_v<const Extrapolate&, const V&, float>)
            value = project(value, static_cast<Parameter<Extrapolate, 1, float>>(seconds));
    }
    template <class V, class Visit>
    constexpr void for_each_mover(const V&, const Visit& visit) const {
        if constexpr (moves) visit(*this);
    }
    template <class V>
    constexpr void displace(V& value, const V& rates, double seconds) const {
        if constexpr (std::is_invocable_v<const Extrapolate&, const V&, const V&, float>)
            value = project(value, rates, static_cast<Parameter<Extrapolate, 2, float>>(seconds));
        else
            extrapolate(value, seconds);
    }
    /// With no arithmetic there is no offset, so this is the fixed-anchor form: a blend from `to` toward the value.
    template <class V>
    constexpr void shift(V& value, const V& from, const V& to, double share) const {
        if (!same(from, to)) mix(value, to, V{value}, Between{.t = 1 - share});
    }
    template <class V>
    [[nodiscard]] constexpr Census census() const {
        return {.custom = true};
    }
    template <class V, class Visit>
    LEGATO_INLINE constexpr void for_each_guessed(V& out, const V& a, const V& b, FieldPlace place,
                                                  const Visit& visit) const {
        visit(place, *this, out, a, b, NoRates{});
    }
    template <class V>
    [[nodiscard]] constexpr bool same(const V& a, const V& b) const {
        return identical(a, b);
    }
};

} // namespace legato::detail
