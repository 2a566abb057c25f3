#include "tool/escape.hpp"

#include "formats/text.hpp"

#include <fmt/format.h>

#include <initializer_list>
#include <utility>

namespace legato::tool {
namespace {

std::string substitute(std::string_view text, std::initializer_list<std::pair<char, std::string_view>> table) {
    std::string result;
    result.reserve(text.size());
    for (const char c : formats::valid_utf8(text)) {
        std::string_view piece{&c, 1};
        for (const auto& [from, to] : table) {
            if (c == from) piece = to;
        }
        result += piece;
    }
    return result;
}

bool is_bidirectional_control(unsigned code) {
    return (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

} // namespace

std::string escape_html(std::string_view text) {
    return substitute(text, {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}, {'\'', "&#39;"}});
}

std::string escape_script_json(std::string_view json) { return substitute(json, {{'<', "\\u003c"}}); }

std::string escape_csv(std::string_view text) {
    std::string cell = escape_terminal(text);
    if (formats::trim(cell).find_first_of("=+-@") == 0) cell.insert(0, 1, '\'');
    if (cell.find_first_of(",;\"") == std::string::npos) return cell;
    return '"' + substitute(cell, {{'"', "\"\""}}) + '"';
}

std::string escape_terminal(std::string_view text) {
    const std::string valid = formats::valid_utf8(text);
    const auto byte = [&](std::size_t at) -> unsigned { return static_cast<unsigned char>(valid[at]); };
    std::string result;
    for (std::size_t at = 0; at < valid.size(); ++at) {
        const unsigned lead = byte(at);
        const unsigned wide = lead == 0xE2 ? 0x2000U | ((byte(at + 1) & 0x3FU) << 6U) | (byte(at + 2) & 0x3FU) : 0;
        if (lead < 0x20 || lead == 0x7F) {
            result += fmt::format("\\x{:02x}", lead);
        } else if (lead == 0xC2 && byte(at + 1) < 0xA0) {
            result += fmt::format("\\u{:04x}", byte(++at));
        } else if (is_bidirectional_control(wide)) {
            result += fmt::format("\\u{:04x}", wide);
            at += 2;
        } else {
            result += valid[at];
        }
    }
    return result;
}

} // namespace legato::tool
