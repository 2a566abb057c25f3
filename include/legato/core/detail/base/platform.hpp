#pragma once

// What legato needs of a platform. Every header reaches this one first, so that a failure is one error with its cause.

#if defined(_MSVC_LANG) && _MSVC_LANG < 202002L
#error "legato's C++ headers need C++20. From C or an older C++, include <legato/legato.h>"
#elif !defined(_MSVC_LANG) && (!defined(__cplusplus) || __cplusplus <= 201703L)
// GCC and Clang go on after #error, to hundreds more. Only a missing file stops them.
#include "legato's C++ headers need C++20. From C or an older C++, include <legato/legato.h>"
#endif

// Apple's libc++ has std::pmr from these versions. For an older system a game builds in silence, and then fails to
// load. A game that links a libc++ of its own may define LEGATO_OWN_LIBCXX.
#if !defined(LEGATO_OWN_LIBCXX) &&                                                                                     \
    ((defined(__ENVIRONMENT_MAC_OS_X_VERSION_MIN_REQUIRED__) &&                                                        \
      __ENVIRONMENT_MAC_OS_X_VERSION_MIN_REQUIRED__ < 140000) ||                                                       \
     (defined(__ENVIRONMENT_IPHONE_OS_VERSION_MIN_REQUIRED__) &&                                                       \
      __ENVIRONMENT_IPHONE_OS_VERSION_MIN_REQUIRED__ < 170000) ||                                                      \
     (defined(__ENVIRONMENT_TV_OS_VERSION_MIN_REQUIRED__) && __ENVIRONMENT_TV_OS_VERSION_MIN_REQUIRED__ < 170000))
#error "legato uses std::pmr, which needs macOS 14, iOS 17 or tvOS 17. Raise the deployment target"
#endif
