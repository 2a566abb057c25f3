#include "tool/progress.hpp"

#include <fmt/format.h>

#include <ostream>

namespace legato::tool {
namespace {

constexpr std::size_t line_width = 40;

} // namespace

Progress::~Progress() {
    if (console_.interactive) console_.err << '\r' << std::string(line_width, ' ') << '\r' << std::flush;
}

void Progress::show(std::string_view task, std::size_t done, std::size_t total) const {
    if (!console_.interactive) return;
    console_.err << fmt::format("\r{:<{}}", fmt::format("{} {}%", task, 100 * done / total), line_width) << std::flush;
}

} // namespace legato::tool
