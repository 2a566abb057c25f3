#pragma once

#include <legato/core/time.hpp>

#include <fmt/format.h>

#include <cstdlib>
#include <string>

namespace legato::tool {

[[nodiscard]] constexpr double to_milliseconds(GameTime time) noexcept {
    return static_cast<double>(time.time_since_epoch().count()) / 1e6;
}

/// As "2:05.250".
[[nodiscard]] inline std::string song_time(GameTime time) {
    const std::int64_t whole = time.time_since_epoch() / std::chrono::milliseconds{1}, size = std::abs(whole);
    return fmt::format("{}{}:{:02}.{:03}", whole < 0 ? "-" : "", size / 60'000, size / 1000 % 60, size % 1000);
}

} // namespace legato::tool
