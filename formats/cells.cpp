#include "formats/cells.hpp"

#include "formats/number.hpp"
#include "formats/text.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

namespace legato::formats {
namespace {

/// Cells past this many in a row are not kept, which bounds the memory for one endless line.
constexpr std::size_t max_cells = 16'384;
constexpr std::size_t max_number_length = 64;

/// A spreadsheet's error cells, such as #N/A and #DIV/0!, begin as a comment does.
bool is_comment(std::string_view text) {
    if (text.starts_with("```")) return true; // The fence of a table that was pasted into a chat.
    if (!text.starts_with('#') || text.starts_with("#N/A")) return false;
    const std::size_t end = text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ/0", 1);
    return end == 1 || end == std::string_view::npos || (text[end] != '!' && text[end] != '?');
}

/// `cell` with an ASCII minus, and a space for each of the other signs that group thousands.
std::string plain_signs(std::string_view cell) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 6> signs{
        {{"\u2212", "-"}, {"\u00A0", " "}, {"\u202F", " "}, {"\u2009", " "}, {"\u2019", " "}, {"'", " "}}};
    std::string text{cell};
    for (const auto& [from, to] : signs) replace_all(text, from, to);
    return text;
}

/// Whether `whole` is digits that `mark` divides into thousands.
bool is_grouped(std::string_view whole, char mark) {
    if (whole.starts_with('-') || whole.starts_with('+')) whole.remove_prefix(1);
    if (whole.size() < 5 || whole.size() % 4 == 0 || whole.front() == '0') return false;
    for (std::size_t i = 0; i < whole.size(); ++i) {
        if ((whole.size() - i) % 4 == 0 ? whole[i] != mark : !is_digit(whole[i])) return false;
    }
    return true;
}

/// The value of `text` in a locale whose decimal mark is `decimal`.
std::optional<double> value_with(std::string_view text, char decimal) {
    const std::size_t split = std::min(text.find(decimal), text.size());
    std::string number{text.substr(0, split)};
    for (const char group : {' ', decimal == '.' ? ',' : '.'}) {
        if (number.find(group) == std::string::npos) continue;
        if (!is_grouped(number, group)) return std::nullopt;
        std::erase(number, group);
    }
    if (split < text.size()) number.append(1, '.').append(text.substr(split + 1));
    return parse_number(number);
}

} // namespace

bool Rows::next() {
    while (!rest_.empty()) {
        read_row();
        if (!cells_.empty() || open_quote_) return true;
    }
    return false;
}

void Rows::read_row() {
    cells_.clear();
    line_ = next_line_++;
    if (is_comment(rest_)) {
        rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
    }
    for (;; rest_.remove_prefix(1)) {
        const std::string_view cell = read_cell();
        if (cells_.size() < max_cells) cells_.push_back(cell);
        if (rest_.empty() || rest_.front() == '\r' || rest_.front() == '\n') break;
    }
    unterminated_ = rest_.empty();
    if (rest_.starts_with('\r')) rest_.remove_prefix(1);
    if (rest_.starts_with('\n')) rest_.remove_prefix(1);
    while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
}

bool Rows::ends_cell(char c) const noexcept {
    return c == separator_ || c == '\n' || c == '\r' || (separator_ == ' ' && c == '\t');
}

std::string_view Rows::read_cell() {
    while (rest_.starts_with(' ') || (separator_ != '\t' && rest_.starts_with('\t'))) rest_.remove_prefix(1);
    const std::string_view start = rest_;
    const std::string_view quoted = rest_.starts_with('"') ? read_quoted() : std::string_view{};
    std::size_t length = 0;
    while (length < rest_.size() && !ends_cell(rest_[length])) ++length;
    const bool only_quoted = trim(rest_.substr(0, length)).empty();
    rest_.remove_prefix(length);
    return trim(only_quoted ? quoted : start.substr(0, start.size() - rest_.size()));
}

std::string_view Rows::read_quoted() {
    std::size_t end = 1;
    for (; end < rest_.size(); ++end) {
        const std::string_view ahead = rest_.substr(end);
        if (ahead.starts_with("\"\"")) {
            ++end;
        } else if (ahead.starts_with('"')) {
            break;
        } else if (ahead.starts_with('\n') || (ahead.starts_with('\r') && !ahead.starts_with("\r\n"))) {
            ++next_line_;
        }
    }
    open_quote_ = end == rest_.size();
    const std::string_view content = rest_.substr(1, end - 1);
    rest_.remove_prefix(std::min(end + 1, rest_.size()));
    return content;
}

std::optional<LocalNumber> parse_local_number(std::string_view cell) {
    if (cell.size() > max_number_length) return std::nullopt;
    const std::string text = plain_signs(cell);
    const auto with_point = value_with(text, '.');
    const auto with_comma = value_with(text, ',');
    if (!with_point && !with_comma) return std::nullopt;
    if (!with_comma) return LocalNumber{*with_point, '.', {}};
    if (!with_point) return LocalNumber{*with_comma, ',', {}};
    if (text.find('.') != std::string::npos) return LocalNumber{*with_point, 0, with_comma};
    if (text.find(',') != std::string::npos) return LocalNumber{*with_comma, 0, with_point};
    return LocalNumber{*with_point, 0, {}};
}

} // namespace legato::formats
