#include "formats/trace/ping_fields.hpp"

#include "formats/number.hpp"
#include "formats/text.hpp"
#include "formats/units.hpp"

#include <algorithm>
#include <string>

namespace legato::formats {

std::optional<double> PingField::milliseconds() const {
    const std::string_view unit = trim(after);
    if (is_hop_limit() || is_sequence()) return std::nullopt;
    if (is_bound) return value / 2;
    const std::string_view word = unit.substr(0, unit.find_first_of(" ,.("));
    if (const auto named = unit_named(word)) return value * in_milliseconds(*named);
    // In every translation the unit is milliseconds: "m", "ms", "milisegundos" or a word in another script.
    if (word == "m" || word.starts_with("ms") || word.starts_with("mil") || word.starts_with("??")) return value;
    if (!word.empty() && is_beyond_ascii(word.front())) return value;
    return std::nullopt;
}

std::vector<PingField> find_fields(std::string_view text) {
    std::vector<PingField> fields;
    for (std::size_t at = text.find_first_of("=<"); at != std::string_view::npos; at = text.find_first_of("=<")) {
        const std::string_view before = trim(text.substr(0, at));
        const std::string_view key = before.substr(before.find_last_of(" \t:,") + 1);
        const bool is_bound = text[at] == '<';
        const std::string_view start = text;
        text.remove_prefix(std::min(text.find_first_not_of(' ', at + 1), text.size()));
        const auto value = take_number(text);
        if (!value || key.empty()) continue;
        if (!fields.empty() && fields.back().after.data() == start.data())
            fields.back().after = start.substr(0, static_cast<std::size_t>(key.data() - start.data()));
        fields.push_back({key, *value, is_bound, text});
    }
    return fields;
}

std::optional<double> take_number(std::string_view& text) {
    std::string digits{text.substr(0, text.find_first_not_of("0123456789.,"))};
    if (digits.ends_with(',')) digits.pop_back();
    text.remove_prefix(digits.size());
    std::ranges::replace(digits, ',', '.');
    return parse_number(digits);
}

std::optional<double> number_after(std::string_view text, std::string_view key) {
    const std::size_t at = text.find(key);
    if (at == std::string_view::npos) return std::nullopt;
    text.remove_prefix(at + key.size());
    return take_number(text);
}

std::optional<double> first_number(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_of("0123456789"), text.size()));
    return take_number(text);
}

std::optional<double> last_integer(std::string_view text) {
    text = text.substr(0, text.find_last_of("0123456789") + 1);
    return parse_number(text.substr(text.find_last_not_of("0123456789") + 1));
}

} // namespace legato::formats
