#pragma once

#include "formats/result.hpp"

#include <iosfwd>

namespace legato::tool {

/// Where a command reads and writes. Each command is `void run_X(const XOptions&, const Console&)`, and ends in
/// failure by throwing: `formats::fail(cause)`, or `value()` of a Result that has none.
struct Console {
    std::istream& in;
    std::ostream& out;        ///< Results.
    std::ostream& err;        ///< Warnings and progress.
    bool interactive = false; ///< `err` is a terminal.

    void warn(const formats::Warning& warning) const;
};

} // namespace legato::tool
