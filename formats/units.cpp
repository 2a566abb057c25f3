#include "formats/units.hpp"

#include "formats/text.hpp"

#include <algorithm>
#include <array>

namespace legato::formats {
namespace {

struct UnitFacts {
    double ms;
    std::array<std::string_view, 7> names; ///< The first is for people.
};

/// In the order of TimeUnit. Both the micro sign and the Greek letter are in use.
constexpr std::array<UnitFacts, 4> unit_facts{{
    {1000, {"seconds", "s", "sec", "secs", "second"}},
    {1, {"milliseconds", "ms", "msec", "msecs", "millis", "millisecond"}},
    {1e-3, {"microseconds", "us", "usec", "usecs", "micros", "\u00B5s", "\u03BCs"}},
    {1e-6, {"nanoseconds", "ns", "nsec", "nsecs", "nanos"}},
}};

} // namespace

const char* to_string(TimeUnit unit) noexcept { return unit_facts[static_cast<std::size_t>(unit)].names[0].data(); }

double in_milliseconds(TimeUnit unit) noexcept { return unit_facts[static_cast<std::size_t>(unit)].ms; }

std::optional<TimeUnit> unit_named(std::string_view word) {
    for (std::size_t unit = 0; unit < unit_facts.size() && !word.empty(); ++unit) {
        if (std::ranges::count(unit_facts[unit].names, word) > 0) return static_cast<TimeUnit>(unit);
    }
    return std::nullopt;
}

std::optional<TimeUnit> unit_of_unix_time(double time) noexcept {
    constexpr double year_2001_ms = 1e12, year_2096_ms = 4e12;
    for (std::size_t unit = 0; unit < unit_facts.size(); ++unit) {
        const double ms = time * unit_facts[unit].ms;
        if (ms >= year_2001_ms && ms <= year_2096_ms) return static_cast<TimeUnit>(unit);
    }
    return std::nullopt;
}

ColumnName::ColumnName(std::string_view cell) {
    char before = ' ';
    const auto in_word = [](char c) { return is_letter(c) || is_digit(c) || is_beyond_ascii(c); };
    constexpr std::size_t max_name_length = 200;
    for (const char c : plain_text(cell.substr(0, max_name_length))) {
        const bool hump = before >= 'a' && before <= 'z' && c >= 'A' && c <= 'Z';
        if (in_word(c) && (!in_word(before) || hump)) words.emplace_back();
        if (in_word(c)) words.back() += c;
        before = c;
    }
    for (std::string& word : words) {
        word = lower_case(word);
        // Before other words, "us" is a country, "ns" a name server and "s" a possessive.
        const bool may_be_unit = &word == &words.back() || word == "ms" || word.size() > 2;
        if (const auto named = unit_named(word); named && may_be_unit) unit = named;
    }
}

bool ColumnName::says(std::initializer_list<std::string_view> choices) const {
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (std::ranges::count(choices, words[i]) > 0) return true;
        if (i > 0 && std::ranges::count(choices, words[i - 1] + words[i]) > 0) return true;
    }
    return false;
}

int ColumnName::merit_as_time() const {
    if (says({"timestamp", "datetime", "epoch", "unixtime", "ts", "send", "sendtime", "senttime", "sentat"})) return 2;
    return says({"time", "t", "date", "elapsed", "stamp", "when", "utc"}) ? 1 : 0;
}

} // namespace legato::formats
