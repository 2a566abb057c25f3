#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace legato::formats {

/// What one line of ping's output says, on Linux, macOS, BusyBox or Windows.
struct PingLine {
    enum class Kind { other, start, reply, loss, summary };

    Kind kind = Kind::other;
    std::optional<std::uint16_t> sequence; ///< Windows has none.
    std::optional<double> printed_ms;      ///< When the line was printed, with -D or --apple-time.
    bool time_of_day = false;              ///< `printed_ms` starts again at midnight.
    bool duplicate = false;
    double round_trip_ms = 0;         ///< Of a reply.
    std::int64_t transmitted = 0;     ///< Of a summary.
    std::optional<double> elapsed_ms; ///< Of a summary on Linux.
};

[[nodiscard]] PingLine parse_ping_line(std::string_view line);

} // namespace legato::formats
