#pragma once

#include "tool/console.hpp"

#include <optional>

namespace legato::tool {

/// Times are milliseconds. What is not given keeps the library's default.
struct DrawOptions {
    std::optional<double> smoothness{}, max_guess{};
    bool hold = false;
};

/// `legato draw`: reads snapshots and frames as lines of text, and answers each frame with what a Scene draws.
void run_draw(const DrawOptions& options, const Console& console);

} // namespace legato::tool
