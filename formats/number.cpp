#include "formats/number.hpp"

#include "formats/text.hpp"

#include <charconv>
#include <cmath>
#include <locale>
#include <sstream>

namespace legato::formats {
namespace {

using std::from_chars;

#ifndef __cpp_lib_to_chars
/// libc++ has no from_chars for doubles. A stream in the classic locale reads the same numbers, more slowly.
std::from_chars_result from_chars(const char* first, const char* last, double& number) {
    const std::string_view text{first, last};
    std::istringstream stream{std::string{text}};
    stream.imbue(std::locale::classic());
    const bool is_decimal =
        !text.starts_with('+') && text.find_first_not_of("0123456789.eE+-") == std::string_view::npos;
    if (is_decimal && stream >> number && stream.eof()) return {last, std::errc{}};
    return {first, std::errc::invalid_argument};
}
#endif

template <class Number>
std::optional<Number> parse(std::string_view text) noexcept {
    text = trim(text);
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    Number number{};
    const auto [end, error] = from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
    return number;
}

} // namespace

std::optional<double> parse_number(std::string_view text) noexcept {
    const auto number = parse<double>(text);
    return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<std::int64_t> parse_integer(std::string_view text) noexcept { return parse<std::int64_t>(text); }

} // namespace legato::formats
