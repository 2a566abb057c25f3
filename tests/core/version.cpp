// Prints the version, which the test compares with the build's.

#include <legato/core/version.hpp>

#include <cstdio>

static_assert(LEGATO_VERSION_NUMBER / 100 == legato::version.major * 100 + legato::version.minor);
static_assert(legato::Version{1, 10} > legato::Version{1, 9, 5});

int main() { std::printf("%d.%d.%d\n", legato::version.major, legato::version.minor, legato::version.patch); }
