#pragma once

#include "formats/result.hpp"

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace legato::formats {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20U;

/// The bytes of a file. One that is missing, a folder, a pipe, a device, empty or over `max_bytes` is refused before
/// any of it is read.
Result<std::string> read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// What to call a file: its name without the folder, ".gz" and the extension.
[[nodiscard]] std::string short_name(const std::filesystem::path& path);

/// Throws a Failure that names the cause if `bytes` are an archive, a workbook or otherwise no text.
void require_text(std::string_view bytes);

} // namespace legato::formats
