#pragma once

// The pieces of a line in an .osu file. Internal to its reader.

#include <legato/core/time.hpp>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace legato::formats::osu {

/// The first fields of a line, between commas. A read that fails gives 0 and marks the line as bad, so a parser can
/// read all that it needs and check once. A file may hold a million bad lines, which is too many to throw for.
class Fields {
public:
    explicit Fields(std::string_view line, char separator = ',') noexcept;

    /// Trimmed, and empty if the line has no such field.
    [[nodiscard]] std::string_view text(std::size_t index) const noexcept { return fields_[index]; }
    [[nodiscard]] bool has(std::size_t index) const noexcept { return !text(index).empty(); }
    /// Ends a field at its first `mark`.
    void cut(std::size_t index, char mark) noexcept;

    /// `name` says what the field is, in the cause.
    double number(std::size_t index, std::string_view name);
    std::int32_t integer(std::size_t index, std::string_view name);

    /// Marks the line as bad. The first cause stands.
    void refuse(std::string cause);
    [[nodiscard]] bool bad() const noexcept { return !cause_.empty(); }
    [[nodiscard]] const std::string& cause() const noexcept { return cause_; }

private:
    std::array<std::string_view, 8> fields_;
    std::string cause_;
};

/// The nearest nanosecond, but a whole millisecond only for a time that is exactly one. Editors write times such as
/// 2000.00000000001, and a point there must not take hold of the note at 2000.
[[nodiscard]] GameTime to_time(double milliseconds) noexcept;

} // namespace legato::formats::osu
