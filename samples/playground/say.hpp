#pragma once

#include <algorithm>
#include <cstdio>
#include <string>

namespace playground {

/// Prints a line at once, from any thread. Control characters, which a file or its name may hold, become `?`.
inline void say(std::string line, std::FILE* stream = stdout) {
    std::ranges::replace_if(line, [](unsigned char c) { return (c < ' ' && c != '\n') || c == 0x7f; }, '?');
    line += '\n';
    std::fputs(line.c_str(), stream);
    std::fflush(stream);
}

} // namespace playground
