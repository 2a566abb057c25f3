#pragma once

// Tests for NaN and infinity that read the bits. A game's -ffast-math turns std::isfinite into `true`.

#include <legato/core/components.hpp>

#include <bit>
#include <cstdint>
#include <type_traits>

namespace legato::detail {

/// Clang knows a test of the bits for what it is, and under -ffast-math folds that too, unless it cannot follow them.
template <class Bits>
constexpr Bits hidden_from_optimiser(Bits bits) noexcept {
#if defined(__clang__) && __FINITE_MATH_ONLY__
    if (!std::is_constant_evaluated()) __asm__("" : "+r"(bits));
#endif
    return bits;
}

/// The size of a number as an integer that sorts NaN last.
template <Real Number>
constexpr auto magnitude(Number value) noexcept {
    if constexpr (std::is_same_v<Number, float>)
        return hidden_from_optimiser(std::bit_cast<std::uint32_t>(value)) & 0x7FFF'FFFFU;
    else
        return hidden_from_optimiser(std::bit_cast<std::uint64_t>(value)) & 0x7FFF'FFFF'FFFF'FFFFU;
}

template <Real Number>
inline constexpr std::uint64_t infinite_magnitude =
    std::is_same_v<Number, float> ? 0x7F80'0000U : 0x7FF0'0000'0000'0000U;

template <Real Number>
constexpr bool is_nan(Number value) noexcept {
    return magnitude(value) > infinite_magnitude<Number>;
}

/// Neither NaN nor infinite.
template <Real Number>
constexpr bool is_number(Number value) noexcept {
    return magnitude(value) < infinite_magnitude<Number>;
}

/// Past this size, blending or extrapolating a float could overflow, so such a value counts as infinite.
inline constexpr double largest = 1e27;

/// No number of `v` is NaN or larger than `limit`. Integers always pass.
template <class V>
constexpr bool within(const V& v, double limit = largest) {
    bool fine = true;
    if constexpr (Real<Scalar<V>>) {
        const auto bound = magnitude(static_cast<Scalar<V>>(limit));
        for (const auto number : numbers(v)) fine &= magnitude(number) <= bound;
    }
    return fine;
}

} // namespace legato::detail
