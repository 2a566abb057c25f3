#pragma once

#include <legato/core/detail/base/finite.hpp>
#include <legato/core/detail/base/macros.hpp>

#include <array>
#include <cstddef>

// Left to themselves, GCC and Clang keep four floats in four registers, or pass them through memory.
#if defined(__has_builtin) && (defined(__SSE2__) || defined(__aarch64__))
#if __has_builtin(__builtin_shufflevector)
#define LEGATO_VECTOR_QUADS
#endif
#endif

namespace legato::detail {

#ifdef LEGATO_VECTOR_QUADS

using FourFloats [[gnu::vector_size(16)]] = float;
using FourInts [[gnu::vector_size(16)]] = std::int32_t;

#else

struct FourFloats {
    float first, second, third, fourth;

    float operator[](std::size_t i) const noexcept { return std::array{first, second, third, fourth}[i]; }
};

#endif

/// Up to four numbers, and zeros for the rest.
class Quad {
public:
    Quad() = default;
    Quad(float x, float y, float z, float w) noexcept : own_{x, y, z, w} {}
    /// The same in every place, so that one formula serves for a float and for a Quad.
    Quad(float all) noexcept : own_{all, all, all, all} {}

    [[nodiscard]] float operator[](std::size_t i) const noexcept { return own_[i]; }

    friend Quad operator+(const Quad& a, const Quad& b) noexcept {
        return pairwise(a, b, [](auto x, auto y) { return x + y; });
    }
    friend Quad operator-(const Quad& a, const Quad& b) noexcept {
        return pairwise(a, b, [](auto x, auto y) { return x - y; });
    }
    friend Quad operator*(const Quad& a, const Quad& b) noexcept {
        return pairwise(a, b, [](auto x, auto y) { return x * y; });
    }
    friend Quad operator/(const Quad& a, const Quad& b) noexcept {
        return pairwise(a, b, [](auto x, auto y) { return x / y; });
    }
    friend Quad lesser(const Quad& a, const Quad& b) noexcept {
        return pairwise(a, b.in_one_register(), [](auto x, auto y) { return x < y ? x : y; });
    }
    friend Quad greater(const Quad& a, const Quad& b) noexcept {
        return pairwise(a, b.in_one_register(), [](auto x, auto y) { return x > y ? x : y; });
    }

    /// False for NaN, also under -ffast-math. No number may be negative.
    friend bool all_between(const Quad& quad, const Quad& low, const Quad& high) noexcept {
#ifdef LEGATO_VECTOR_QUADS
        const auto bits = [](const Quad& of) { return __builtin_bit_cast(FourInts, of.own_); };
        const FourInts outside = (bits(quad) < bits(low)) | (bits(quad) > bits(high));
        const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(outside);
        return (halves[0] | halves[1]) == 0;
#else
        for (std::size_t i = 0; i < 4; ++i)
            if (magnitude(quad[i]) < magnitude(low[i]) || magnitude(quad[i]) > magnitude(high[i])) return false;
        return true;
#endif
    }

    /// The numbers at these four places. Places 4 to 7 are those of `b`.
    template <std::size_t X, std::size_t Y, std::size_t Z, std::size_t W>
    static Quad pick(const Quad& a, const Quad& b) noexcept {
#ifdef LEGATO_VECTOR_QUADS
        return Quad{__builtin_shufflevector(a.own_, b.own_, X, Y, Z, W)};
#else
        const auto at = [&](std::size_t i) { return i < 4 ? a[i] : b[i - 4]; };
        return {at(X), at(Y), at(Z), at(W)};
#endif
    }

    template <std::size_t X, std::size_t Y, std::size_t Z, std::size_t W>
    static Quad pick(const Quad& a) noexcept {
#ifdef LEGATO_VECTOR_QUADS
        const auto bits = __builtin_bit_cast(FourInts, a.own_); // SSE shuffles integers without a copy.
        return Quad{__builtin_bit_cast(FourFloats, __builtin_shufflevector(bits, bits, X, Y, Z, W))};
#else
        return pick<X, Y, Z, W>(a, a);
#endif
    }

    /// The same numbers. g++ would shuffle a quad that it has just loaded by loading each number again.
    [[nodiscard]] Quad in_one_register() const noexcept {
        FourFloats own = own_;
#if defined(LEGATO_VECTOR_QUADS) && defined(__SSE2__) && !defined(__clang__)
        __asm__("" : "+x"(own));
#endif
        return Quad{own};
    }

private:
    explicit Quad(const FourFloats& own) noexcept : own_{own} {}

    template <class Operation>
    LEGATO_INLINE static Quad pairwise(const Quad& a, const Quad& b, Operation operation) noexcept {
#ifdef LEGATO_VECTOR_QUADS
        return Quad{operation(a.own_, b.own_)};
#else
        return {operation(a[0], b[0]), operation(a[1], b[1]), operation(a[2], b[2]), operation(a[3], b[3])};
#endif
    }

    FourFloats own_{};
};

template <std::size_t X, std::size_t Y, std::size_t Z, std::size_t W>
Quad pick(const Quad& quad) noexcept {
    return Quad::pick<X, Y, Z, W>(quad);
}

inline float lesser(float a, float b) noexcept { return a < b ? a : b; }
inline float greater(float a, float b) noexcept { return a > b ? a : b; }

inline std::array<Quad, 4> transposed(const std::array<Quad, 4>& rows) noexcept {
    const Quad a = Quad::pick<0, 4, 1, 5>(rows[0], rows[1]), b = Quad::pick<2, 6, 3, 7>(rows[0], rows[1]);
    const Quad c = Quad::pick<0, 4, 1, 5>(rows[2], rows[3]), d = Quad::pick<2, 6, 3, 7>(rows[2], rows[3]);
    return {Quad::pick<0, 1, 4, 5>(a, c), Quad::pick<2, 3, 6, 7>(a, c), Quad::pick<0, 1, 4, 5>(b, d),
            Quad::pick<2, 3, 6, 7>(b, d)};
}

/// The sum of its numbers, in every place.
inline Quad sum(const Quad& quad) noexcept {
    const Quad halves = quad + pick<2, 3, 0, 1>(quad);
    return halves + pick<1, 0, 3, 2>(halves);
}

inline float dot(const Quad& a, const Quad& b) noexcept { return sum(a * b)[0]; }

/// The sum of each of four quads, for about the cost of two.
inline Quad sums(const Quad& a, const Quad& b, const Quad& c, const Quad& d) noexcept {
    const Quad ab = Quad::pick<0, 1, 4, 5>(a, b) + Quad::pick<2, 3, 6, 7>(a, b);
    const Quad cd = Quad::pick<0, 1, 4, 5>(c, d) + Quad::pick<2, 3, 6, 7>(c, d);
    return Quad::pick<0, 2, 4, 6>(ab, cd) + Quad::pick<1, 3, 5, 7>(ab, cd);
}

/// Of their first three numbers.
inline Quad cross(const Quad& a, const Quad& b) noexcept {
    return pick<1, 2, 0, 3>(a * pick<1, 2, 0, 3>(b) - pick<1, 2, 0, 3>(a) * b);
}

/// As quaternions, the product of `a` without its last number, and `b`.
inline Quad axis_times(const Quad& a, const Quad& b) noexcept {
    const Quad signed_last{1, 1, 1, -1};
    return (pick<0, 1, 2, 0>(a) * pick<3, 3, 3, 0>(b) + pick<1, 2, 0, 1>(a) * pick<2, 0, 1, 1>(b)) * signed_last -
           pick<2, 0, 1, 2>(a) * pick<1, 2, 0, 2>(b);
}

} // namespace legato::detail
