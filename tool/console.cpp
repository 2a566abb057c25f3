#include "tool/console.hpp"

#include "tool/escape.hpp"

#include <ostream>

namespace legato::tool {

void Console::warn(const formats::Warning& warning) const {
    err << "warning: " << escape_terminal(to_string(warning)) << '\n';
}

} // namespace legato::tool
