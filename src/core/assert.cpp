// Alone in its object file, so that the linker leaves it out when the game defines its own.

#include <legato/core/assert.hpp>

#include <cstdio>
#include <cstdlib>

void legato::assert_failed(const char* message, const char* file, int line) {
    std::fprintf(stderr, "%s:%d: legato: %s\n", file, line, message);
    std::abort();
}
