#pragma once

// Units of time, and the names of the columns that carry them.

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace legato::formats {

enum class TimeUnit { seconds, milliseconds, microseconds, nanoseconds };

[[nodiscard]] const char* to_string(TimeUnit unit) noexcept;
[[nodiscard]] double in_milliseconds(TimeUnit unit) noexcept;

/// The unit that a word in lower case names, such as "s", "msec" or "nanoseconds".
[[nodiscard]] std::optional<TimeUnit> unit_named(std::string_view word);

/// The unit in which `time` is a Unix time of these decades. The ranges are a factor of 1000 apart.
[[nodiscard]] std::optional<TimeUnit> unit_of_unix_time(double time) noexcept;

/// The name of a column, taken apart: "RoundTripTime (ms)" is round, trip and time, in milliseconds.
struct ColumnName {
    std::vector<std::string> words{}; ///< In lower case.
    std::optional<TimeUnit> unit{};

    explicit ColumnName(std::string_view cell);

    /// Whether one of its words, or two in a row, are among `choices`.
    [[nodiscard]] bool says(std::initializer_list<std::string_view> choices) const;
    /// 2 if it surely names when a row was taken, 1 if it may, and else 0.
    [[nodiscard]] int merit_as_time() const;
};

} // namespace legato::formats
