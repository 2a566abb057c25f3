#pragma once

#include "formats/trace.hpp"

#include <fmt/format.h>

namespace legato::bench {

/// Reads a trace to play a match over, and prints its warnings. Throws if it cannot be read, or is too short.
inline sim::Trace read_match_trace(std::string_view path, Duration least) {
    formats::TraceFile file = formats::read_trace(path).value();
    for (const formats::Warning& warning : file.warnings) fmt::print(stderr, "warning: {}\n", to_string(warning));
    if (file.trace.duration() < least)
        throw formats::Failure{{std::string{path}, 0, fmt::format("a match needs a trace of {} s", to_seconds(least))}};
    return std::move(file.trace);
}

} // namespace legato::bench
