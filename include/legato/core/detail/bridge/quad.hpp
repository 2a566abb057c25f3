#pragma once

#include <legato/core/detail/base/macros.hpp>

#include <array>
#include <cstddef>

namespace legato::detail {

#if defined(__GNUC__) && (defined(__SSE2__) || defined(__aarch64__))

// Left to themselves, GCC and Clang keep four floats in four registers, or pass them through memory.
using FourFloats [[gnu::vector_size(16)]] = float;

#else

struct FourFloats {
    float first, second, third, fourth;

    float operator[](std::size_t i) const noexcept { return std::array{first, second, third, fourth}[i]; }
    FourFloats operator+(const FourFloats& b) const noexcept {
        return {first + b.first, second + b.second, third + b.third, fourth + b.fourth};
    }
    FourFloats operator-(const FourFloats& b) const noexcept {
        return {first - b.first, second - b.second, third - b.third, fourth - b.fourth};
    }
    FourFloats operator*(const FourFloats& b) const noexcept {
        return {first * b.first, second * b.second, third * b.third, fourth * b.fourth};
    }
};

#endif

/// Up to four numbers, and zeros for the rest.
class Quad {
public:
    Quad() = default;
    Quad(float x, float y, float z, float w) noexcept : own_{x, y, z, w} {}

    [[nodiscard]] float operator[](std::size_t i) const noexcept { return own_[i]; }

    friend Quad operator+(const Quad& a, const Quad& b) noexcept { return Quad{a.own_ + b.own_}; }
    friend Quad operator-(const Quad& a, const Quad& b) noexcept { return Quad{a.own_ - b.own_}; }
    friend Quad operator*(const Quad& a, const Quad& b) noexcept { return Quad{a.own_ * b.own_}; }
    friend Quad operator*(const Quad& a, float s) noexcept { return a * Quad{s, s, s, s}; }

private:
    explicit Quad(const FourFloats& own) noexcept : own_{own} {}

    FourFloats own_{};
};

/// The numbers at these four places.
template <std::size_t X, std::size_t Y, std::size_t Z, std::size_t W>
Quad pick(const Quad& quad) noexcept {
    return {quad[X], quad[Y], quad[Z], quad[W]};
}

inline float dot(const Quad& a, const Quad& b) noexcept {
    const Quad products = a * b, halves = products + pick<2, 3, 2, 3>(products);
    return halves[0] + halves[1];
}

/// As quaternions: the rotation b, then a.
inline Quad compose(const Quad& a, const Quad& b) noexcept {
    const Quad signed_last{1, 1, 1, -1};
    return pick<3, 3, 3, 3>(a) * b - pick<2, 0, 1, 2>(a) * pick<1, 2, 0, 2>(b) +
           (pick<0, 1, 2, 0>(a) * pick<3, 3, 3, 0>(b) + pick<1, 2, 0, 1>(a) * pick<2, 0, 1, 1>(b)) * signed_last;
}

} // namespace legato::detail
