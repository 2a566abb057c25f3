#include "formats/osu/fields.hpp"

#include "formats/number.hpp"
#include "formats/result.hpp"
#include "formats/text.hpp"

#include <fmt/format.h>

#include <cmath>

namespace legato::formats::osu {

Fields::Fields(std::string_view line, char separator) noexcept {
    for (std::string_view& field : fields_) {
        const std::size_t end = line.find(separator);
        field = trim(line.substr(0, end));
        if (end == std::string_view::npos) break;
        line.remove_prefix(end + 1);
    }
}

void Fields::cut(std::size_t index, char mark) noexcept {
    fields_[index] = trim(fields_[index].substr(0, fields_[index].find(mark)));
}

double Fields::number(std::size_t index, std::string_view name) {
    if (bad()) return 0;
    const auto value = parse_number(text(index));
    if (value && std::abs(*value) <= INT32_MAX) return *value;
    if (!has(index))
        refuse(fmt::format("{} is missing", name));
    else
        refuse(fmt::format("{} is {}, which is {}", name, excerpt(text(index)), value ? "too large" : "not a number"));
    return 0;
}

std::int32_t Fields::integer(std::size_t index, std::string_view name) {
    const double value = number(index, name);
    if (value != std::trunc(value))
        refuse(fmt::format("{} is {}, which is not a whole number", name, excerpt(text(index))));
    return static_cast<std::int32_t>(value);
}

void Fields::refuse(std::string cause) {
    if (!bad()) cause_ = std::move(cause);
}

GameTime to_time(double milliseconds) noexcept {
    constexpr std::int64_t million = 1'000'000;
    const double whole = std::floor(milliseconds);
    std::int64_t fraction = std::llround((milliseconds - whole) * million);
    if (fraction == 0 && milliseconds != whole) ++fraction;
    if (fraction == million) --fraction;
    return GameTime{Duration{static_cast<std::int64_t>(whole) * million + fraction}};
}

} // namespace legato::formats::osu
