#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace legato::formats {

/// Valid UTF-8 with no byte order mark, from UTF-8 or from UTF-16 of either order, with a mark or without.
/// What cannot be decoded becomes U+FFFD.
[[nodiscard]] std::string decode_text(std::string_view bytes);

/// `bytes` with everything that is not UTF-8 replaced by U+FFFD.
[[nodiscard]] std::string valid_utf8(std::string_view bytes);

[[nodiscard]] constexpr bool is_digit(char c) noexcept { return c >= '0' && c <= '9'; }
[[nodiscard]] constexpr bool is_letter(char c) noexcept { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
[[nodiscard]] constexpr bool is_beyond_ascii(char c) noexcept { return (c & 0x80) != 0; }
[[nodiscard]] std::size_t count_beyond_ascii(std::string_view bytes) noexcept;

struct Line {
    std::string_view text;  ///< Without its ending.
    std::size_t number = 0; ///< From 1.
};

/// Walks the lines of a text, which may end in LF, CRLF or CR: `while (const auto line = lines.next())`.
/// It borrows the text. A copy goes on from the same place.
class Lines {
public:
    explicit Lines(std::string_view text) noexcept : rest_{text} {}
    std::optional<Line> next() noexcept;

private:
    std::string_view rest_;
    std::size_t number_ = 0;
};

/// `text` without blanks at either end, no-break spaces included.
[[nodiscard]] std::string_view trim(std::string_view text) noexcept;

/// `text` with its ASCII letters in lower case.
[[nodiscard]] std::string lower_case(std::string_view text);

/// One short line without a terminal's colours, and with ASCII for no-break spaces and for the wide punctuation of
/// Chinese and Japanese.
[[nodiscard]] std::string plain_text(std::string_view line);

void replace_all(std::string& text, std::string_view from, std::string_view to);

} // namespace legato::formats
