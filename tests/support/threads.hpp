#pragma once

#include <gtest/gtest.h>

/// Skips the test where no thread can be started.
#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
#define LEGATO_NEED_THREADS() GTEST_SKIP() << "this WebAssembly has no threads"
#else
#define LEGATO_NEED_THREADS() static_cast<void>(0)
#endif
