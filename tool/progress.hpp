#pragma once

#include "tool/console.hpp"

#include <cstddef>
#include <string_view>

namespace legato::tool {

/// One line on a terminal that tells how far the work is, and is wiped at the end. Elsewhere it prints nothing.
class Progress {
public:
    explicit Progress(const Console& console) noexcept : console_{console} {}
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress();

    void show(std::string_view task, std::size_t done, std::size_t total) const;

private:
    const Console& console_;
};

} // namespace legato::tool
