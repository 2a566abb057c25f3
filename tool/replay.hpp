#pragma once

#include "tool/console.hpp"

#include <string>

namespace legato::tool {

struct ReplayOptions {
    std::string file;
    bool csv = false;
};

/// `legato replay`: what an .osr file holds, for people or as one row of CSV.
void run_replay(const ReplayOptions& options, const Console& console);

} // namespace legato::tool
