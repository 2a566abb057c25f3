#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

namespace legato::detail {

/// Puts `value` at the front of a newest-first array that has `count` values, and gives the new count.
template <class T, std::size_t Size>
std::size_t push_front(std::array<T, Size>& values, std::size_t count, const T& value) noexcept {
    std::shift_right(values.begin(), values.end(), 1);
    values.front() = value;
    return std::min(count + 1, Size);
}

/// The value that `rank` others of the first `count` are below.
template <class T, std::size_t Size>
T ranked(std::array<T, Size> values, std::size_t count, std::size_t rank) noexcept {
    std::nth_element(values.data(), values.data() + rank, values.data() + count);
    return values[rank];
}

} // namespace legato::detail
