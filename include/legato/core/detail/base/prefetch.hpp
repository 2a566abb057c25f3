#pragma once

#include <legato/core/detail/base/macros.hpp>

namespace legato::detail {

/// Hints that the first and the last bytes of `object` will soon be used. It does nothing where there is no such hint.
template <class T>
LEGATO_INLINE inline void prefetch([[maybe_unused]] const T& object) noexcept {
#if defined(__GNUC__)
    const auto* bytes = reinterpret_cast<const char*>(&object);
    __builtin_prefetch(bytes);
    __builtin_prefetch(bytes + sizeof(T) - 1);
#endif
}

} // namespace legato::detail
