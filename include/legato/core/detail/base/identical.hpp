#pragma once

#include <legato/core/detail/base/platform.hpp>

#include <concepts>
#include <cstring>
#include <type_traits>

namespace legato::detail {

/// A standard container declares `==` even if its elements have none.
template <class T>
constexpr bool comparable() {
    if constexpr (requires { requires !std::is_same_v<typename T::value_type, T>; })
        return std::equality_comparable<T> && comparable<typename T::value_type>();
    else
        return std::equality_comparable<T>;
}

/// Surely the same value: by `==`, or else by its bytes. Padding can make equal values look different, so use this
/// only to skip work.
template <class T>
[[nodiscard]] constexpr bool identical(const T& a, const T& b) {
    if constexpr (comparable<T>() && !std::is_array_v<T>)
        return a == b;
    else if constexpr (std::is_trivially_copyable_v<T>) // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison)
        return !std::is_constant_evaluated() && std::memcmp(&a, &b, sizeof(T)) == 0;
    else
        return false;
}

} // namespace legato::detail
