#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace legato {
namespace detail {

template <class T>
concept Real = std::same_as<T, float> || std::same_as<T, double>;

template <class V>
concept LowerCase = Real<decltype(V::x)> && Real<decltype(V::y)>;
template <class V>
concept UpperCase = !LowerCase<V> && Real<decltype(V::X)> && Real<decltype(V::Y)>;

/// Calls `use` with the members x, y, z and w, as far as the vector has them.
template <class V, class Use>
constexpr auto with_members(V& v, Use use) {
    if constexpr (LowerCase<std::remove_const_t<V>>) {
        if constexpr (requires { v.z + v.w; })
            return use(v.x, v.y, v.z, v.w);
        else if constexpr (requires { v.z + v.z; })
            return use(v.x, v.y, v.z);
        else
            return use(v.x, v.y);
    } else {
        if constexpr (requires { v.Z + v.W; })
            return use(v.X, v.Y, v.Z, v.W);
        else if constexpr (requires { v.Z + v.Z; })
            return use(v.X, v.Y, v.Z);
        else
            return use(v.X, v.Y);
    }
}

} // namespace detail

/// How legato reads and writes a vector or a quaternion. It already knows float, double, arrays of them, and any type
/// with public members `x, y[, z[, w]]` or `X, Y[, Z[, W]]`. For another type, specialise it with:
///
///     static std::array<float, 3> get(const V&);    // float or double, any size; x, y, z, w for a quaternion
///     static void set(V&, const std::array<float, 3>&);
///     static constexpr bool is_rotation = true;     // only for a quaternion
template <class V>
struct Components {};

template <detail::Real V>
struct Components<V> {
    static constexpr std::array<V, 1> get(V value) noexcept { return {value}; }
    static constexpr void set(V& value, const std::array<V, 1>& numbers) noexcept { value = numbers[0]; }
};

template <detail::Real Number, std::size_t N>
struct Components<std::array<Number, N>> {
    static constexpr std::array<Number, N> get(const std::array<Number, N>& array) noexcept { return array; }
    static constexpr void set(std::array<Number, N>& array, const std::array<Number, N>& numbers) noexcept {
        array = numbers;
    }
};

template <detail::Real Number, std::size_t N>
struct Components<Number[N]> {
    static constexpr std::array<Number, N> get(const Number (&array)[N]) noexcept { return std::to_array(array); }
    static constexpr void set(Number (&array)[N], const std::array<Number, N>& numbers) noexcept {
        for (std::size_t i = 0; i < N; ++i) array[i] = numbers[i];
    }
};

template <class V>
    requires detail::LowerCase<V> || detail::UpperCase<V>
struct Components<V> {
    static constexpr bool found_by_name = true;

    static constexpr auto get(const V& v) noexcept {
        return detail::with_members(v, [](auto... members) { return std::array{members...}; });
    }
    template <class Numbers>
    static constexpr void set(V& v, const Numbers& numbers) noexcept {
        detail::with_members(v, [&numbers](auto&... members) {
            std::size_t i = 0;
            ((members = numbers[i++]), ...);
        });
    }
};

namespace detail {

template <class V>
concept Numeric = requires(const V& v) { Components<V>::get(v); };

/// A std::array of the numbers in a vector.
template <class V>
using Numbers = decltype(Components<V>::get(std::declval<const V&>()));
template <class V>
using Scalar = typename Numbers<V>::value_type;

/// How many numbers a type holds; 0 if it is no vector.
template <class V>
inline constexpr std::size_t dimension = 0;
template <Numeric V>
inline constexpr std::size_t dimension<V> = std::tuple_size_v<Numbers<V>>;

template <class V>
constexpr Numbers<V> numbers(const V& v) {
    return Components<V>::get(v);
}

/// Builds an array from `element(i)`, unrolled so that it stays in registers at any level of optimisation.
template <class Number, std::size_t N, class Element>
constexpr std::array<Number, N> generate(Element element) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
        return std::array<Number, N>{static_cast<Number>(element(I))...};
    }(std::make_index_sequence<N>{});
}

template <class Number, class V>
constexpr std::array<Number, dimension<V>> numbers_as(const V& v) {
    return generate<Number, dimension<V>>([own = numbers(v)](std::size_t i) { return own[i]; });
}

/// Sets each number of `v` to `element(i)`.
template <class V, class Element>
constexpr void assign(V& v, Element element) {
    Components<V>::set(v, generate<Scalar<V>, dimension<V>>(element));
}

} // namespace detail
} // namespace legato
