#include "formats/text.hpp"

#include <algorithm>
#include <array>

namespace legato::formats {
namespace {

using namespace std::string_view_literals;

constexpr char32_t replacement = 0xFFFD;

char32_t byte_at(std::string_view bytes, std::size_t index) { return static_cast<unsigned char>(bytes[index]); }

bool is_surrogate(char32_t code) { return code >= 0xD800 && code <= 0xDFFF; }

void append_utf8(std::string& text, char32_t code) {
    constexpr std::array<char32_t, 4> leads{0, 0xC0, 0xE0, 0xF0};
    unsigned tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    text += static_cast<char>(leads[tail] | (code >> (6 * tail)));
    while (tail-- > 0) text += static_cast<char>(0x80U | ((code >> (6 * tail)) & 0x3FU));
}

/// The length of the well-formed character that `bytes` starts with, or 0.
std::size_t utf8_length(std::string_view bytes) {
    constexpr std::array<char32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
    const char32_t lead = byte_at(bytes, 0);
    if (lead < 0x80) return 1;
    const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (lead < 0xC0 || lead > 0xF4 || bytes.size() < length) return 0;
    char32_t code = lead & (0x7FU >> length);
    for (std::size_t i = 1; i < length; ++i) {
        if ((byte_at(bytes, i) & 0xC0U) != 0x80) return 0;
        code = (code << 6U) | (byte_at(bytes, i) & 0x3FU);
    }
    return code < least[length] || code > 0x10FFFF || is_surrogate(code) ? 0 : length;
}

/// `high` is the place of the high byte within each pair.
std::string from_utf16(std::string_view bytes, std::size_t high) {
    const auto unit = [&](std::size_t at) -> char32_t {
        return at + 1 < bytes.size() ? (byte_at(bytes, at + high) << 8U) | byte_at(bytes, at + 1 - high) : replacement;
    };
    std::string text;
    text.reserve(bytes.size() / 2);
    for (std::size_t at = 0; at < bytes.size(); at += 2) {
        char32_t code = unit(at);
        if ((code & 0xFC00U) == 0xD800 && (unit(at + 2) & 0xFC00U) == 0xDC00) {
            code = 0x10000 + ((code & 0x3FFU) << 10U) + (unit(at + 2) & 0x3FFU);
            at += 2;
        }
        append_utf8(text, is_surrogate(code) ? replacement : code);
    }
    return text;
}

/// Latin text in UTF-16 shows itself without a mark: most high bytes are zero.
bool looks_like_utf16(std::string_view bytes, std::size_t high) {
    const std::size_t pairs = std::min<std::size_t>(bytes.size() / 2, 256);
    std::size_t latin = 0;
    for (std::size_t i = 0; i < pairs; ++i) {
        if (bytes[2 * i + high] == '\0' && bytes[2 * i + 1 - high] != '\0') ++latin;
    }
    return 2 * latin > pairs;
}

} // namespace

std::size_t count_beyond_ascii(std::string_view bytes) noexcept {
    return static_cast<std::size_t>(std::ranges::count_if(bytes, is_beyond_ascii));
}

std::string valid_utf8(std::string_view bytes) {
    std::string text;
    // Room for every such byte to be replaced: to grow a large text would double it.
    text.reserve(bytes.size() + 2 * count_beyond_ascii(bytes));
    while (!bytes.empty()) {
        std::size_t good = 0;
        while (good < bytes.size()) {
            const std::size_t length = utf8_length(bytes.substr(good));
            if (length == 0) break;
            good += length;
        }
        text += bytes.substr(0, good);
        if (good == bytes.size()) break;
        append_utf8(text, replacement);
        bytes.remove_prefix(good + 1);
    }
    return text;
}

std::string decode_text(std::string_view bytes) {
    if (bytes.starts_with("\xFF\xFE")) return from_utf16(bytes.substr(2), 1);
    if (bytes.starts_with("\xFE\xFF")) return from_utf16(bytes.substr(2), 0);
    if (looks_like_utf16(bytes, 1)) return from_utf16(bytes, 1);
    if (looks_like_utf16(bytes, 0)) return from_utf16(bytes, 0);
    while (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
    return valid_utf8(bytes);
}

std::optional<Line> Lines::next() noexcept {
    if (rest_.empty()) return std::nullopt;
    std::size_t length = 0;
    while (length < rest_.size() && rest_[length] != '\n' && rest_[length] != '\r') ++length;
    const Line line{.text = rest_.substr(0, length), .number = ++number_};
    rest_.remove_prefix(length);
    if (rest_.starts_with('\r')) rest_.remove_prefix(1);
    if (rest_.starts_with('\n')) rest_.remove_prefix(1);
    return line;
}

std::string_view trim(std::string_view text) noexcept {
    constexpr std::string_view no_break = "\xC2\xA0"sv;
    const auto blank = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
    while (!text.empty() && (blank(text.front()) || text.starts_with(no_break))) {
        text.remove_prefix(blank(text.front()) ? 1 : no_break.size());
    }
    while (!text.empty() && (blank(text.back()) || text.ends_with(no_break))) {
        text.remove_suffix(blank(text.back()) ? 1 : no_break.size());
    }
    return text;
}

std::string lower_case(std::string_view text) {
    std::string lower{text};
    for (char& c : lower) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return lower;
}

std::string plain_text(std::string_view line) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 8> signs{{{"\uFF0C", ", "},
                                                                                  {"\u3001", ", "},
                                                                                  {"\uFF1A", ": "},
                                                                                  {"\uFF1D", "="},
                                                                                  {"\uFF05", "%"},
                                                                                  {"\uFF08", "("},
                                                                                  {"\uFF09", ")"},
                                                                                  {"\u00A0", " "}}};
    std::string text{line};
    for (const auto& [from, to] : signs) replace_all(text, from, to);
    for (auto at = text.find("\x1B["); at != std::string::npos; at = text.find("\x1B[", at))
        text.erase(at, std::min(text.find_first_not_of("0123456789;", at + 2), text.size()) + 1 - at);
    return text;
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
}

} // namespace legato::formats
