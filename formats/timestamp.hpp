#pragma once

// Dates and times of day, as logs and spreadsheets write them.

#include <optional>
#include <string>
#include <string_view>

namespace legato::formats {

struct Timestamp {
    double ms = 0;         ///< From 1970 if `absolute`, else from midnight.
    double resolution = 0; ///< In milliseconds: 1000 for whole seconds.
    bool absolute = false;
    std::string date{}; ///< The digits of a date whose order cannot be told, such as 03/09/2024.
};

struct FoundTimestamp {
    Timestamp stamp;
    std::string_view before, rest; ///< What comes before it and after it.
};

/// The first time of day in `text`, such as 22:04:13.5 or 10:04:13 PM, with the date before it and the zone after it.
/// The seconds may be left out only after a date.
[[nodiscard]] std::optional<FoundTimestamp> find_timestamp(std::string_view text);

/// Puts the timestamps of one log on one axis. Those with no full date run on across midnight.
class Timeline {
public:
    /// In milliseconds, from any origin.
    double place(const Timestamp& stamp);
    /// The finest resolution of those placed, since a writer may drop a fraction that is zero. Zero before the first.
    [[nodiscard]] double resolution() const noexcept { return resolution_; }

private:
    std::optional<double> last_;
    std::string date_;
    double resolution_ = 0;
};

} // namespace legato::formats
