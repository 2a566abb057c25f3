#pragma once

#include <legato/core/detail/base/macros.hpp>

namespace legato::detail {

/// Hints that the byte at `address` will soon be used. It does nothing where there is no such hint.
LEGATO_INLINE inline void prefetch_byte([[maybe_unused]] const void* address) noexcept {
#if defined(__GNUC__)
    __builtin_prefetch(address);
#endif
}

/// The same for the first and the last bytes of `object`.
template <class T>
LEGATO_INLINE inline void prefetch(const T& object) noexcept {
    prefetch_byte(&object);
    prefetch_byte(reinterpret_cast<const char*>(&object) + sizeof(T) - 1);
}

} // namespace legato::detail
