#pragma once

// Arithmetic that is right for floats and integers alike, and the members of a vector that its names do not cover.

#include <legato/core/components.hpp>
#include <legato/core/detail/base/finite.hpp>

#include <bit>
#include <cstdint>
#include <limits>

namespace legato::detail {

/// An integer in two's complement, where sums and differences wrap.
template <Integer Number>
constexpr std::uint64_t wrapped(Number value) noexcept {
    return static_cast<std::uint64_t>(value); // NOLINT(bugprone-signed-char-misuse): an int8_t is a number here.
}

/// `to - from`. Integers subtract exactly first, so 64-bit coordinates keep their low bits.
template <class Number>
constexpr double gap_between(Number from, Number to) noexcept {
    if constexpr (Real<Number>) {
        return static_cast<double>(to) - static_cast<double>(from);
    } else {
        const auto a = wrapped(from), b = wrapped(to);
        return to >= from ? static_cast<double>(b - a) : -static_cast<double>(a - b);
    }
}

/// `value + offset`. An integer moves by the nearest whole number, and stops at the ends of its type.
template <class Number>
constexpr Number offset_by(Number value, double offset) noexcept {
    if constexpr (Real<Number>) {
        return static_cast<Number>(static_cast<double>(value) + offset);
    } else {
        if (is_nan(offset)) return value;
        const bool up = offset >= 0;
        const Number end = up ? (std::numeric_limits<Number>::max)() : (std::numeric_limits<Number>::min)();
        const double length = (up ? offset : -offset) + 0.5;
        if (length >= (up ? gap_between(value, end) : gap_between(end, value))) return end;
        const auto start = wrapped(value), steps = static_cast<std::uint64_t>(length);
        return static_cast<Number>(up ? start + steps : start - steps);
    }
}

/// Sets each number of `v` to `element(i)`. Integers take the nearest value that they can hold.
template <class V, class Element>
constexpr void assign(V& v, Element element) {
    Components<V>::set(v, generate<Scalar<V>, dimension<V>>([&element](std::size_t i) {
                           if constexpr (Real<Scalar<V>> || !Real<decltype(element(i))>)
                               return element(i);
                           else
                               return offset_by(Scalar<V>{}, static_cast<double>(element(i)));
                       }));
}

/// `to = from`, also for a C array.
template <class V>
constexpr void copy_value(V& to, const V& from) {
    if constexpr (std::is_array_v<V>)
        for (std::size_t i = 0; i < std::extent_v<V>; ++i) copy_value(to[i], from[i]);
    else
        to = from;
}

// A struct that is known by its members x and y may hold more, as the rectangle {x, y, w, h} does.

template <class V>
concept FoundByName = requires { Components<V>::found_by_name; };

template <class Number>
struct Exactly {
    template <std::same_as<Number> T>
    operator T() const;
};

template <class V>
inline constexpr std::size_t room_for_numbers = sizeof(V) / sizeof(Scalar<V>);

template <class V, std::size_t... I>
constexpr bool lists_only_numbers(std::index_sequence<I...>) {
    return requires { V{(static_cast<void>(I), Exactly<Scalar<V>>{})...}; };
}

template <class V, class Number = Scalar<V>>
concept Rectangle = sizeof(V) == 4 * sizeof(Number) &&
                    (Coordinates<decltype(V::h), Number> || Coordinates<decltype(V::H), Number> ||
                     Coordinates<decltype(V::height), Number> || Coordinates<decltype(V::Height), Number>);

/// Every byte of it belongs to a number of one type.
template <class V>
concept OnlyNumbers = std::is_trivially_copyable_v<V> && sizeof(V) % sizeof(Scalar<V>) == 0 &&
                      (Rectangle<V> || (std::is_aggregate_v<V> &&
                                        lists_only_numbers<V>(std::make_index_sequence<room_for_numbers<V>>{})));

template <class V>
concept NamesItsPadding = requires { sizeof(V::pad); } || requires { sizeof(V::_pad); } || requires {
    sizeof(V::pad_);
} || requires { sizeof(V::padding); } || requires { sizeof(V::_padding); } || requires { sizeof(V::unused); };

/// It has members beside x, y, z and w. The fourth lane of a 3-vector that is padded for SIMD is none.
template <class V>
constexpr bool has_unnamed_members() {
    if constexpr (FoundByName<V>) {
        constexpr std::size_t named = sizeof(Numbers<V>) + (std::is_polymorphic_v<V> ? sizeof(void*) : 0);
        if constexpr (sizeof(V) <= named || (NamesItsPadding<V> && sizeof(V) - named == sizeof(Scalar<V>)))
            return false;
        else if constexpr (sizeof(V) - named < alignof(V))
            return dimension<V> != 3 && OnlyNumbers<V>;
        else
            return true;
    } else {
        return false;
    }
}

/// Components reads all of it.
template <class V>
concept WholeVector = Numeric<V> && !has_unnamed_members<V>();
/// It has more members than Components reads, and `all_numbers` reaches them.
template <class V>
concept WideVector = Numeric<V> && has_unnamed_members<V>() && OnlyNumbers<V>;

/// The numbers of a vector, with those of a WideVector in the order of its members.
template <class V>
constexpr auto all_numbers(const V& v) {
    if constexpr (WideVector<V>)
        return std::bit_cast<std::array<Scalar<V>, room_for_numbers<V>>>(v);
    else
        return numbers(v);
}

/// Sets each of `all_numbers` to `element(i)`.
template <class V, class Element>
constexpr void assign_all(V& v, Element element) {
    if constexpr (WideVector<V>)
        v = std::bit_cast<V>(generate<Scalar<V>, room_for_numbers<V>>(element));
    else
        Components<V>::set(v, generate<Scalar<V>, dimension<V>>(element));
}

/// Each of `all_numbers`, times `scale`.
template <class V>
constexpr auto scaled(const V& v, double scale) {
    const auto own = all_numbers(v);
    return generate<double, std::tuple_size_v<decltype(own)>>(
        [&own, scale](std::size_t i) { return static_cast<double>(own[i]) * scale; });
}

/// The mean of a velocity over `seconds` in which it gains `acceleration` times `scale` each second.
template <std::size_t N, std::size_t M>
constexpr std::array<double, N> mean_rates(std::array<double, N> rates, const std::array<double, M>& acceleration,
                                           double scale, double seconds) {
    constexpr std::size_t count = N <= M ? N : M; // NOLINT(misc-redundant-expression): N may be M.
    for (std::size_t i = 0; i < count; ++i) rates[i] += acceleration[i] * scale * seconds / 2;
    return rates;
}

} // namespace legato::detail
