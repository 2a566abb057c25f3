// What Highway's headers need from its library, where there is only one target.

#include <hwy/targets.h>

#include <cstdio>
#include <cstdlib>

namespace hwy {

// NOLINTNEXTLINE(modernize-avoid-variadic-functions): Highway declares it so.
void Abort(const char* file, int line, const char* format, ...) {
    std::fprintf(stderr, "%s:%d: Highway: %s\n", file, line, format);
    std::abort();
}

int64_t SupportedTargets() { return HWY_STATIC_TARGET; }

void SetSupportedTargetsForTest(int64_t /*targets*/) {}

} // namespace hwy
