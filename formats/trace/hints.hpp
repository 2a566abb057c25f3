#pragma once

#include "formats/units.hpp"

#include <optional>
#include <string>

namespace legato::formats {

/// What the user knows and a trace does not say. Each is a flag of the lab, by which the readers' messages name it.
struct TraceHints {
    std::optional<double> probe_interval_ms{}; ///< For a file with no exact times.
    std::optional<std::string> time_column{};  ///< A name, or a number from 1.
    std::optional<std::string> delay_column{}; ///< The same. For fping a host, and for PingPlotter a hop.
    std::optional<TimeUnit> time_unit{}, delay_unit{};
    std::optional<bool> round_trip{}; ///< False if a table's delays are one way.

    [[nodiscard]] bool describe_a_table() const noexcept {
        return time_column || delay_column || time_unit || delay_unit || round_trip;
    }
};

} // namespace legato::formats
