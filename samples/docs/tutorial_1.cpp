// [program]
#include <legato/core.hpp>

#include <cstdio>

int main() { std::printf("A tick at 60 Hz lasts %.4f s\n", legato::to_seconds(legato::TickRate{60}.interval())); }
// [/program]
