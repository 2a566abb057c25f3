#pragma once

#include <legato/core/detail/base/platform.hpp>

namespace legato {

/// Called, in every build, on a programmer's mistake such as a capacity of 0. Bad data never leads here.
/// legato's own prints the message and aborts. To replace it, define this function in the game. It must not return.
[[noreturn]] void assert_failed(const char* message, const char* file, int line);

} // namespace legato

#define LEGATO_ASSERT(condition, message)                                                                              \
    ((condition) ? static_cast<void>(0) : ::legato::assert_failed(message, __FILE__, __LINE__))

// The library's checks of its own invariants, which a build with NDEBUG leaves out.
#ifdef NDEBUG
#define LEGATO_DEBUG_ASSERT(condition, message) static_cast<void>(sizeof(!(condition)))
#else
#define LEGATO_DEBUG_ASSERT(condition, message) LEGATO_ASSERT(condition, message)
#endif
