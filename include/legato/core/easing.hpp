#pragma once

#include <legato/core/detail/base/callable.hpp>
#include <legato/core/detail/base/finite.hpp>

#include <cstddef>
#include <new>
#include <type_traits>

namespace legato {
namespace detail {

/// Clamps to [0, 1]. NaN gives 0.
constexpr double unit(double t) noexcept { return is_nan(t) || t <= 0 ? 0 : (t < 1 ? t : 1); }

} // namespace detail

/// Curves from 0 to 1. Each clamps its argument to [0, 1].
namespace ease {

/// Constant speed.
constexpr double linear(double t) noexcept { return detail::unit(t); }

/// No speed at either end. The usual pick for a correction.
constexpr double smoothstep(double t) noexcept {
    t = detail::unit(t);
    return t * t * (3 - 2 * t);
}

/// Starts slowly and arrives at speed.
constexpr double in_quad(double t) noexcept { return detail::unit(t) * detail::unit(t); }

/// Starts more slowly still, and arrives hard: a pickup pulled in. Bad for corrections.
constexpr double in_cubic(double t) noexcept { return in_quad(t) * detail::unit(t); }

/// Reacts at once and lands softly.
constexpr double out_cubic(double t) noexcept { return 1 - in_cubic(1 - detail::unit(t)); }

/// Soft at both ends.
constexpr double in_out_quad(double t) noexcept {
    t = detail::unit(t);
    return t < 0.5 ? 2 * in_quad(t) : 1 - 2 * in_quad(1 - t);
}

} // namespace ease

/// Holds one of `ease`, or any function of a float or a double, without allocating.
/// The argument is clamped to [0, 1]. The result is not, so a curve may overshoot.
class Easing {
public:
    /// The linear curve.
    constexpr Easing() noexcept = default;
    /// One of the curves above, or a function of your own.
    constexpr Easing(double (*function)(double)) noexcept : function_{function} {}

    /// The same, from a lambda with no captures.
    template <class Curve>
        requires(!std::is_same_v<Curve, Easing> && std::is_invocable_r_v<double, const Curve&, double>)
    Easing(Curve curve) noexcept {
        static_assert(std::is_trivially_copyable_v<Curve> && sizeof(Curve) <= room && alignof(Curve) <= alignof(double),
                      "legato: an easing may capture up to 32 bytes of plain data; capture a pointer to more");
        ::new (static_cast<void*>(captured_)) Curve(curve);
        call_ = [](const void* stored, double t) {
            const Curve& function = *std::launder(static_cast<const Curve*>(stored));
            return static_cast<double>(function(static_cast<detail::Parameter<Curve, 0, double>>(t)));
        };
    }

    /// The share of the way at `t`, which runs from 0 to 1.
    [[nodiscard]] constexpr double operator()(double t) const {
        return call_ != nullptr ? call_(captured_, detail::unit(t)) : function_(detail::unit(t));
    }

private:
    static constexpr std::size_t room = 32;

    double (*function_)(double) = ease::linear;
    double (*call_)(const void*, double) = nullptr;
    alignas(double) unsigned char captured_[room]{};
};

} // namespace legato
