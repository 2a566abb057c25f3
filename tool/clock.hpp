#pragma once

#include "tool/console.hpp"

#include <optional>

namespace legato::tool {

/// RenderClockOptions in milliseconds. What is not given keeps the library's default.
struct ClockOptions {
    std::optional<double> smoothness{}, min_delay{}, max_delay{}, fixed_delay{}, extrapolation{};
    bool stats = false;
};

/// `legato clock`: reads arrivals and frames as lines of text, and answers each frame with its render time.
void run_clock(const ClockOptions& options, const Console& console);

} // namespace legato::tool
