#pragma once

// What every blend rule can do. A rule derives from Rule and hides the operations in which it takes part.

#include <legato/core/components.hpp>
#include <legato/core/time.hpp>

#include <bit>
#include <cstdint>
#include <type_traits>

// Rules hold member pointers as values. They fold to constants only where the whole rule set is inlined.
// Clang flattens one level only, so a long function further down asks for it itself.
#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define LEGATO_FLATTEN [[gnu::flatten]]
#define LEGATO_INLINE [[gnu::always_inline]]
#define LEGATO_NOINLINE [[gnu::noinline]]
#else
#define LEGATO_FLATTEN
#define LEGATO_INLINE
#define LEGATO_NOINLINE
#endif

namespace legato::detail {

/// A place between two states.
struct Between {
    double t = 0;         ///< 0 at the older state, 1 at the newer.
    Duration span{};      ///< The time from one to the other.
    bool cubic = false;   ///< Hermite was asked for.
    bool at_rest = false; ///< An end was standing still, whatever its velocity says.
};

struct Rule {
    /// Whether the rule is one for states of type T.
    template <class T>
    static constexpr bool fits = true;
    /// 0: it has no distance. 1: it has one of its own. 2: the game named it.
    static constexpr int measures = 0;
    /// It declares a velocity.
    static constexpr bool moves = false;
    /// It names a parent. Then `link()` gives the rule that does.
    static constexpr bool has_parent = false;

    /// Blends a and b into `out`, which starts as a copy of a.
    template <class T>
    constexpr void mix(T& /*out*/, const T& /*a*/, const T& /*b*/, Between) const {}
    /// Moves along the declared velocities.
    template <class T>
    constexpr void extrapolate(T& /*state*/, double /*seconds*/) const {}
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
    /// The two are equal in all that blends. False where that cannot be told.
    template <class T>
    [[nodiscard]] constexpr bool same(const T&, const T&) const {
        return true;
    }
};

template <class T>
concept IsRule = std::is_base_of_v<Rule, T>;

/// The size of a number as an integer that sorts NaN last. Unlike std::isfinite, it survives -ffast-math.
template <Real Number>
constexpr auto magnitude(Number value) noexcept {
    if constexpr (std::is_same_v<Number, float>)
        return std::bit_cast<std::uint32_t>(value) & 0x7FFF'FFFFU;
    else
        return std::bit_cast<std::uint64_t>(value) & 0x7FFF'FFFF'FFFF'FFFFU;
}

/// Past this size, blending or extrapolating a float could overflow, so such a value counts as infinite.
inline constexpr double largest = 1e27;

/// No number of `v` is NaN or larger than `limit`.
template <class V>
constexpr bool within(const V& v, double limit = largest) {
    const auto bound = magnitude(static_cast<Scalar<V>>(limit));
    bool fine = true;
    for (const auto number : numbers(v)) fine &= magnitude(number) <= bound;
    return fine;
}

} // namespace legato::detail
