#pragma once

#include <legato/core/detail/base/platform.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace legato {

template <class V>
struct Components;

namespace detail {

template <class T>
concept Real = std::same_as<T, float> || std::same_as<T, double>;
template <class T>
concept Integer = std::integral<T> && !std::same_as<T, bool> && !std::is_const_v<T> && sizeof(T) <= 8;

/// An integer, or a class that Components reads as one number.
template <class T>
concept FixedPoint = Integer<T> || (std::is_class_v<T> && requires(const T& value) {
                         requires std::tuple_size_v<decltype(Components<T>::get(value))> == 1;
                     });

template <class A, class B>
concept Coordinates = std::same_as<A, B> && (Real<A> || FixedPoint<A>);
template <class V>
concept LowerCase = Coordinates<decltype(V::x), decltype(V::y)>;
template <class V>
concept UpperCase = !LowerCase<V> && Coordinates<decltype(V::X), decltype(V::Y)>;

/// Calls `use` with the members x, y, z and w, as far as the vector has them.
template <class V, class Use>
constexpr auto with_members(V& v, Use use) {
    if constexpr (LowerCase<std::remove_const_t<V>>) {
        if constexpr (!requires { requires std::same_as<decltype(V::x), decltype(V::z)>; })
            return use(v.x, v.y);
        else if constexpr (!requires { requires std::same_as<decltype(V::x), decltype(V::w)>; })
            return use(v.x, v.y, v.z);
        else
            return use(v.x, v.y, v.z, v.w);
    } else {
        if constexpr (!requires { requires std::same_as<decltype(V::X), decltype(V::Z)>; })
            return use(v.X, v.Y);
        else if constexpr (!requires { requires std::same_as<decltype(V::X), decltype(V::W)>; })
            return use(v.X, v.Y, v.Z);
        else
            return use(v.X, v.Y, v.Z, v.W);
    }
}

template <class Coordinate>
constexpr auto get_coordinate(const Coordinate& coordinate) {
    if constexpr (std::is_class_v<Coordinate>)
        return Components<Coordinate>::get(coordinate)[0];
    else
        return coordinate;
}

template <class Coordinate, class Number>
constexpr void set_coordinate(Coordinate& coordinate, Number number) {
    if constexpr (std::is_class_v<Coordinate>)
        Components<Coordinate>::set(coordinate, {number});
    else
        coordinate = number;
}

/// Builds an array from `element(i)`, unrolled so that it stays in registers at any level of optimisation.
template <class Number, std::size_t N, class Element>
constexpr std::array<Number, N> generate(Element element) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
        return std::array<Number, N>{static_cast<Number>(element(I))...};
    }(std::make_index_sequence<N>{});
}

template <class Array, class Coordinate, std::size_t N>
struct ArrayComponents {
    using Number = decltype(get_coordinate(std::declval<Coordinate>()));

    static constexpr std::array<Number, N> get(const Array& array) noexcept {
        std::array<Number, N> numbers{};
        for (std::size_t i = 0; i < N; ++i) numbers[i] = get_coordinate(array[i]);
        return numbers;
    }
    static constexpr void set(Array& array, const std::array<Number, N>& numbers) noexcept {
        for (std::size_t i = 0; i < N; ++i) set_coordinate(array[i], numbers[i]);
    }
};

/// The types that legato knows. They are a base of Components, so that no specialisation of a game's is ambiguous.
template <class V>
struct KnownComponents {};

template <class V>
    requires Real<V> || Integer<V>
struct KnownComponents<V> {
    static constexpr std::array<V, 1> get(V value) noexcept { return {value}; }
    static constexpr void set(V& value, const std::array<V, 1>& numbers) noexcept { value = numbers[0]; }
};

template <Real Number, std::size_t N>
struct KnownComponents<std::array<Number, N>> {
    static constexpr std::array<Number, N> get(const std::array<Number, N>& array) noexcept { return array; }
    static constexpr void set(std::array<Number, N>& array, const std::array<Number, N>& numbers) noexcept {
        array = numbers;
    }
};

template <FixedPoint Coordinate, std::size_t N>
struct KnownComponents<std::array<Coordinate, N>> : ArrayComponents<std::array<Coordinate, N>, Coordinate, N> {};

template <class Coordinate, std::size_t N>
    requires Real<Coordinate> || FixedPoint<Coordinate>
struct KnownComponents<Coordinate[N]> : ArrayComponents<Coordinate[N], Coordinate, N> {};

template <class V>
    requires LowerCase<V> || UpperCase<V>
struct KnownComponents<V> {
    static constexpr bool found_by_name = true;

    static constexpr auto get(const V& v) noexcept {
        return with_members(v, [](auto... members) { return std::array{get_coordinate(members)...}; });
    }
    template <class Numbers>
    static constexpr void set(V& v, const Numbers& numbers) noexcept {
        with_members(v, [&numbers](auto&... members) {
            std::size_t i = 0;
            (set_coordinate(members, numbers[i++]), ...);
        });
    }
};

} // namespace detail

/// How legato reads and writes a number, a vector or a quaternion. It already knows float, double, the integers, arrays
/// of them, and any type with public members `x, y[, z[, w]]` or `X, Y[, Z[, W]]`. For another, specialise it with:
///
///     static std::array<float, 3> get(const V&);    // float, double or an integer; x, y, z, w for a quaternion
///     static void set(V&, const std::array<float, 3>&);
///     static constexpr bool is_rotation = true;     // only for a quaternion
///
/// For a fixed-point class, give its raw integer as an array of one. Arrays and vectors of it are then known too.
template <class V>
struct Components : detail::KnownComponents<V> {};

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

template <class Number, class V>
constexpr std::array<Number, dimension<V>> numbers_as(const V& v) {
    return generate<Number, dimension<V>>([own = numbers(v)](std::size_t i) { return own[i]; });
}

} // namespace detail
} // namespace legato
