#include "formats/number.hpp"

#include "formats/text.hpp"

#include <charconv>
#include <cmath>

namespace legato::formats {
namespace {

template <class Number>
std::optional<Number> parse(std::string_view text) noexcept {
    text = trim(text);
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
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
