#pragma once

namespace legato {

/// Called, in every build, on a programmer's mistake such as a capacity of 0. Bad data never leads here.
/// legato's own prints the message and aborts. To replace it, define this function in the game. It must not return.
[[noreturn]] void assert_failed(const char* message, const char* file, int line);

} // namespace legato

#define LEGATO_ASSERT(condition, message)                                                                              \
    ((condition) ? static_cast<void>(0) : ::legato::assert_failed(message, __FILE__, __LINE__))
