#include "formats/file.hpp"

#include "formats/gzip.hpp"
#include "formats/text.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <system_error>

namespace legato::formats {

namespace fs = std::filesystem;

Result<std::string> read_file(const fs::path& path, std::size_t max_bytes) {
    return reading(path.string(), [&] {
        if (path.empty()) fail("a file name is empty");
        std::error_code error;
        const fs::file_status status = fs::status(path, error);
        if (status.type() == fs::file_type::not_found) fail("no such file");
        if (error) fail("cannot be read: " + error.message());
        if (fs::is_directory(status)) fail("this is a folder; name a file in it");
        if (!fs::is_regular_file(status)) fail("this is a pipe or a device; save its content to a file first");

        const auto size = fs::file_size(path, error);
        if (error) fail("cannot be read: " + error.message());
        if (size == 0) fail("the file is empty");
        if (size > max_bytes) {
            fail(fmt::format("the file is too large: {} MiB, and the limit is {} MiB", (size + mebibyte - 1) / mebibyte,
                             max_bytes / mebibyte));
        }

        std::ifstream file{path, std::ios::binary};
        if (!file) fail("cannot be read: " + std::generic_category().message(errno));
        std::string bytes(static_cast<std::size_t>(size), '\0');
        if (!file.read(bytes.data(), static_cast<std::streamsize>(size))) fail("cannot be read to its end");
        return bytes;
    });
}

std::string short_name(const fs::path& path) {
    return (path.extension() == ".gz" ? path.stem() : path).stem().string();
}

void require_text(std::string_view bytes) {
    if (is_gzip(bytes)) fail("this file is compressed; unpack it with gunzip first");
    if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
        fail("this is a workbook or a zip archive; save the table as CSV, or unpack it");
    }
    const std::string head = decode_text(bytes.substr(0, 4096));
    if (head.find('\0') != std::string::npos) fail("this is not text in UTF-8 or UTF-16");
    // Such bytes can triple in decoding, and no table or log holds so many.
    if (count_beyond_ascii(bytes) > 16 * mebibyte) fail("this is not a table or a log: over 16 MiB of it is not ASCII");
    if (bytes.size() <= 4096 && trim(head).empty()) fail("the file is empty");
}

} // namespace legato::formats
