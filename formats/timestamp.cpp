#include "formats/timestamp.hpp"

#include "formats/text.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

namespace legato::formats {
namespace {

constexpr double minute_ms = 60'000, hour_ms = 60 * minute_ms, day_ms = 24 * hour_ms;

/// Takes a run of `least` to `most` digits off the front of `text`.
std::optional<int> take_digits(std::string_view& text, std::size_t least, std::size_t most) {
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    if (digits.size() < least || digits.size() > most) return std::nullopt;
    int value = 0;
    for (const char digit : digits) value = 10 * value + (digit - '0');
    text.remove_prefix(digits.size());
    return value;
}

/// Takes one of `marks` off the front of `text`, if a digit follows it.
bool take_mark(std::string_view& text, std::string_view marks) {
    if (text.size() < 2 || marks.find(text[0]) == std::string_view::npos || !is_digit(text[1])) return false;
    text.remove_prefix(1);
    return true;
}

/// Takes a date off the end of `text`, if there is one.
void take_date(std::string_view& text, Timestamp& stamp) {
    const std::string_view before = text.substr(0, text.find_last_not_of(" tT_,-") + 1);
    const std::string_view date = before.substr(before.find_last_not_of("0123456789-/.") + 1);
    std::string_view rest = date;
    std::array<int, 3> parts{};
    for (std::size_t i = 0; i < parts.size(); ++i) {
        parts[i] = i == 0 || take_mark(rest, "-/.") ? take_digits(rest, 1, 4).value_or(-1) : -1;
        if (parts[i] < 0) return;
    }
    if (rest.size() > 1) return; // Some locales end a date with a full stop.
    text = before.substr(0, before.size() - date.size());

    using namespace std::chrono;
    const auto iso = year{parts[0]} / parts[1] / parts[2];
    stamp.absolute = parts[0] >= 1000 && parts[1] <= 12 && parts[2] <= 31 && iso.ok();
    if (stamp.absolute) {
        stamp.ms += day_ms * static_cast<double>(sys_days{iso}.time_since_epoch().count());
    } else {
        stamp.date = date;
    }
}

/// Takes ".250" off the front of `text`. A comma is a decimal mark only where it cannot be the end of a cell.
void take_fraction(std::string_view& text, Timestamp& stamp) {
    const std::size_t end = std::min(text.find_first_not_of("0123456789", 1), text.size());
    if (text.starts_with(',') && end < text.size() && is_letter(text[std::min(end + 1, text.size() - 1)]) &&
        end == 3) // "22:04:13,64 bytes from"
        return;
    if (!take_mark(text, ".,")) return;
    for (; !text.empty() && is_digit(text.front()); text.remove_prefix(1)) {
        stamp.resolution /= 10;
        stamp.ms += stamp.resolution * (text.front() - '0');
    }
}

/// Takes "PM", "Z" or "+01:00" off the front of `text`.
void take_half_day_or_zone(std::string_view& text, int hours, Timestamp& stamp) {
    std::string_view rest = text.starts_with("\u202F") ? text.substr(3) : trim(text);
    const std::string word = lower_case(rest.substr(0, 2));
    if ((word == "am" || word == "pm") && (rest.size() == 2 || !is_letter(rest[2]))) {
        stamp.ms += hour_ms * (hours % 12 - hours + (word == "pm" ? 12 : 0));
        text = rest.substr(2);
    } else if (text.starts_with('Z') || text.starts_with('z')) {
        text.remove_prefix(1);
    } else if (const double sign = rest.starts_with('-') ? -1 : 1; take_mark(rest, "+-")) {
        const auto packed = take_digits(rest, 4, 4);
        const auto zone_hours = packed ? std::optional{*packed / 100} : take_digits(rest, 2, 2);
        if (!zone_hours) return;
        const int zone_minutes = packed                 ? *packed % 100
                                 : take_mark(rest, ":") ? take_digits(rest, 2, 2).value_or(0)
                                                        : 0;
        stamp.ms -= sign * (hour_ms * *zone_hours + minute_ms * zone_minutes);
        text = rest;
    }
}

std::optional<FoundTimestamp> timestamp_at(std::string_view text, std::size_t start) {
    std::string_view rest = text.substr(start);
    const auto hours = take_digits(rest, 1, 2);
    const auto minutes = take_mark(rest, ":") ? take_digits(rest, 2, 2) : std::nullopt;
    if (!hours || !minutes || *hours > 24 || *minutes > 59) return std::nullopt;
    const auto seconds = take_mark(rest, ":") ? take_digits(rest, 2, 2) : std::nullopt;
    // More groups make it an IPv6 or hardware address.
    if (seconds > 60 || (rest.size() > 1 && rest[0] == ':' && (is_digit(rest[1]) || rest[1] == ':')))
        return std::nullopt;

    Timestamp stamp{.ms = hour_ms * *hours + minute_ms * *minutes + 1000.0 * seconds.value_or(0),
                    .resolution = seconds ? 1000 : minute_ms};
    std::string_view before = text.substr(0, start);
    take_date(before, stamp);
    if (!seconds && !stamp.absolute && stamp.date.empty()) return std::nullopt;
    if (seconds) take_fraction(rest, stamp);
    take_half_day_or_zone(rest, *hours, stamp);
    return FoundTimestamp{std::move(stamp), before, rest};
}

} // namespace

std::optional<FoundTimestamp> find_timestamp(std::string_view text) {
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char before = at == 0 ? ' ' : text[at - 1];
        const bool in_a_word = is_letter(before) && before != 't' && before != 'T';
        if (!is_digit(text[at]) || is_digit(before) || before == ':' || before == '.' || in_a_word) continue;
        if (auto found = timestamp_at(text, at)) return found;
    }
    return std::nullopt;
}

double Timeline::place(const Timestamp& stamp) {
    double ms = stamp.ms;
    if (!stamp.absolute && last_) {
        ms += day_ms * std::round((*last_ - ms) / day_ms);
        // Another date with no midnight between is at least a day away.
        if (stamp.date != date_ && std::floor(ms / day_ms) == std::floor(*last_ / day_ms)) ms += day_ms;
    }
    resolution_ = last_ ? std::min(resolution_, stamp.resolution) : stamp.resolution;
    date_ = stamp.date;
    last_ = ms;
    return ms;
}

} // namespace legato::formats
