#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace legato::formats {

[[nodiscard]] constexpr bool is_gzip(std::string_view bytes) noexcept { return bytes.starts_with("\x1F\x8B"); }

/// The content of a gzip file. Throws a Failure if it is damaged, or as soon as it passes `max_bytes`.
[[nodiscard]] std::string gunzip(std::string_view bytes, std::size_t max_bytes);

} // namespace legato::formats
