#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace legato::formats {

/// The finite number that is all of `text`, such as "-1.5" or "+2e3", whatever the locale. Blanks may surround it.
[[nodiscard]] std::optional<double> parse_number(std::string_view text) noexcept;

/// The same for a whole number.
[[nodiscard]] std::optional<std::int64_t> parse_integer(std::string_view text) noexcept;

} // namespace legato::formats
