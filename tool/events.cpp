#include "tool/events.hpp"

#include "formats/number.hpp"

#include <legato/core/blend.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <istream>
#include <ostream>

namespace legato::tool {
namespace {

constexpr std::size_t longest_line = 256;
constexpr double longest_setting_ms = 60'000;
constexpr std::int64_t largest_time_us = 9'000'000'000'000'000;

} // namespace

std::optional<Duration> time_setting(std::string_view flag, std::optional<double> ms) {
    if (!ms) return std::nullopt;
    if (*ms >= 0 && *ms <= longest_setting_ms) return from_seconds(*ms / 1000);
    formats::fail(fmt::format("{} takes 0 to {:.0f} ms, not {}", flag, longest_setting_ms, *ms));
}

Events::Events(const Console& console) : in_{*console.in.rdbuf()}, out_{console.out} {}

bool Events::next() {
    while (read_line()) {
        rest_ = line_;
        kind_ = word();
        if (!kind_.empty()) return true;
    }
    return false;
}

std::int64_t Events::integer(std::string_view name) {
    const std::string_view text = field(name);
    const std::optional<std::int64_t> value = formats::parse_integer(text);
    if (!value || *value > largest_time_us || *value < -largest_time_us)
        fail(fmt::format("{} must be a whole number within ±9e15, not {}", name, formats::excerpt(text)));
    return *value;
}

double Events::coordinate(std::string_view name) {
    const std::string_view text = field(name);
    const std::optional<double> value = formats::parse_number(text);
    if (!value || !is_finite(*value))
        fail(fmt::format("{} must be a number within ±1e27, not {}", name, formats::excerpt(text)));
    return *value;
}

void Events::expect_end(std::string_view count) {
    if (const std::string_view extra = word(); !extra.empty())
        fail(fmt::format("{} follows the {} fields", formats::excerpt(extra), count));
}

void Events::fail(std::string cause) const { throw formats::Failure{{"standard input", number_, std::move(cause)}}; }

// The protocol is ASCII, so without its zero bytes and its byte order mark, UTF-16 reads the same as UTF-8.
bool Events::read_line() {
    line_.clear();
    ++number_;
    for (std::size_t length = 0; length <= 2 * longest_line && line_.size() <= longest_line; ++length) {
        if (in_.in_avail() <= 0) out_.flush();
        const int byte = in_.sbumpc();
        if (byte == std::char_traits<char>::eof()) return !line_.empty();
        if (byte == 0) continue;
        const bool second_half = byte == '\n' && after_return_;
        after_return_ = byte == '\r';
        if (second_half) continue;
        if (byte == '\n' || byte == '\r') return true;
        line_ += static_cast<char>(byte);
        if (line_ == "\xEF\xBB\xBF" || line_ == "\xFF\xFE" || line_ == "\xFE\xFF") line_.clear();
    }
    fail(fmt::format("the line is longer than {} characters", longest_line));
}

std::string_view Events::word() {
    constexpr std::string_view blanks = " \t";
    rest_.remove_prefix(std::min(rest_.find_first_not_of(blanks), rest_.size()));
    const std::string_view found = rest_.substr(0, rest_.find_first_of(blanks));
    rest_.remove_prefix(found.size());
    return found;
}

std::string_view Events::field(std::string_view name) {
    const std::string_view text = word();
    if (text.empty()) fail(fmt::format("{} is missing", name));
    return text;
}

} // namespace legato::tool
