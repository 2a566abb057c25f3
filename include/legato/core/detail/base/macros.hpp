#pragma once

#include <legato/core/detail/base/platform.hpp>

// Rules hold member pointers as values. They fold to constants only where the whole rule set is inlined.
// Clang flattens one level only, so a long function further down asks for it itself.
#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define LEGATO_FLATTEN [[gnu::flatten]]
#define LEGATO_INLINE [[gnu::always_inline]]
#define LEGATO_NOINLINE [[gnu::noinline]]
#else
#define LEGATO_FLATTEN
#define LEGATO_INLINE
#define LEGATO_NOINLINE
#endif
