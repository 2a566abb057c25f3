#include "formats/trace/ping_line.hpp"

#include "formats/text.hpp"
#include "formats/trace/ping_fields.hpp"
#include "formats/units.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace legato::formats {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::size_t max_line_length = 1000;

/// Losses that have no full stop to show them, or that carry a time as a reply does.
constexpr std::array<std::string_view, 6> loss_phrases{"timed out",       "unreachable", "general failure",
                                                       "transmit failed", "ttl expired", "no response"};

bool has(std::string_view text, std::string_view phrase) { return text.find(phrase) != npos; }

std::int64_t as_count(double number) { return static_cast<std::int64_t>(std::min(number, 1e15)); }

/// A tool that cannot write a letter writes a question mark.
bool is_wordy(char c) { return is_letter(c) || is_beyond_ascii(c) || c == '?'; }

/// Takes "[1723489200.16]" or a Unix time off the front of `text`.
bool take_seconds(std::string_view& text, PingLine& line) {
    const bool bracket = text.starts_with('[');
    std::string_view rest = text.substr(bracket ? 1 : 0);
    const bool whole = !has(rest.substr(0, rest.find_first_not_of("0123456789.,")), ".");
    const auto number = take_number(rest);
    const auto unit = number ? unit_of_unix_time(*number) : std::nullopt;
    const bool is_stamp = unit || (bracket && !whole && rest.starts_with(']'));
    if (!number || !is_stamp) return false;
    const double scale = in_milliseconds(unit.value_or(TimeUnit::seconds));
    line.printed = {.ms = *number * scale, .resolution = whole ? scale : 0, .absolute = true};
    text = rest;
    return true;
}

/// Takes off a timestamp, and whatever else lies on that side of the line.
void take_timestamp(std::string_view& text, PingLine& line, bool stamps_trail) {
    // The stamp of `ping -D` is better than any that a logger puts before it.
    for (std::size_t at = text.find('['); at != npos; at = text.find('[', at + 1)) {
        std::string_view rest = text.substr(at);
        if (!has(rest, "=") && !has(rest, " : ")) break;
        if (!unit_of_unix_time(number_after(rest, "[").value_or(0)) || !take_seconds(rest, line)) continue;
        text = rest;
        return;
    }
    if (take_seconds(text, line)) return;
    auto found = find_timestamp(text);
    if (!found) return;
    line.printed = std::move(found->stamp);
    line.stamp_trails = !has(found->rest, "=") && (stamps_trail || has(found->before, "="));
    text = line.stamp_trails ? found->before.substr(0, found->before.find_last_not_of(" \t[(|,;@-") + 1) : found->rest;
}

/// "host : [3], 64 bytes, 46.0 ms (47.5 avg, 0% loss)", "host : [4], timed out (...)" or its summary.
bool read_fping(std::string_view text, PingLine& line) {
    const std::size_t split = text.rfind(" : ");
    if (split == npos) return false;
    const std::string_view host = trim(text.substr(0, split)), rest = text.substr(split + 3);
    if (const auto sent = number_after(rest, "xmt/rcv/%loss = ")) {
        line.kind = PingLine::Kind::summary;
        line.transmitted = as_count(*sent);
        if (const auto received = number_after(rest.substr(rest.find('=')), "/")) line.received = as_count(*received);
    } else if (const auto sequence = number_after(rest, "["); sequence && has(rest, "], ")) {
        const auto time = number_after(rest, "bytes, ");
        line.kind = time ? PingLine::Kind::reply : PingLine::Kind::loss;
        line.sequence = static_cast<std::uint16_t>(as_count(*sequence));
        line.round_trip_ms = time.value_or(0);
        line.duplicate = has(rest, "duplicate");
    } else {
        return false;
    }
    line.host = host.substr(host.find_last_of(" ]") + 1);
    return true;
}

/// "40 packets transmitted, 37 received, +2 errors, 7.5% packet loss, time 7800ms". It is read outward from the
/// percentage, since a prefix may hold numbers and commas too.
bool read_unix_summary(std::string_view text, PingLine& line) {
    std::vector<std::string_view> parts;
    for (std::size_t end = 0; end != npos; text.remove_prefix(std::min(end + 2, text.size()))) {
        end = text.find(", ");
        if (const std::string_view part = trim(text.substr(0, end)); !has(part, "+") || parts.empty())
            parts.push_back(part);
    }
    const auto percent = std::ranges::find_if(
        parts, [](std::string_view part) { return has(part, "%") && std::ranges::any_of(part, is_wordy); });
    if (percent - parts.begin() < 2 || percent == parts.end()) {
        // A summary that was cut short still tells how many were sent.
        const auto sent = has(parts[0], "packets transmitted") ? last_integer(parts[0]) : std::nullopt;
        line.transmitted = as_count(sent.value_or(0));
        return sent.has_value();
    }
    const auto sent = last_integer(percent[-2]), received = first_number(percent[-1]);
    if (!sent || !received || *received > *sent) return false;
    line.transmitted = as_count(*sent);
    line.received = as_count(*received);
    if (percent + 1 != parts.end() && !percent[1].empty() && !is_digit(percent[1].back())) // A unit ends it.
        line.elapsed_ms = first_number(percent[1]);
    return true;
}

/// Windows: "Sent = 40, Received = 37, Lost = 3", and "Minimum = 40ms, Maximum = 136ms, Average = 54ms".
bool read_windows_summary(std::string_view text, std::span<const PingField> fields, PingLine& line) {
    if (fields.size() < 3) return false;
    fields = fields.last(3);
    const auto is_of_reply = [](const PingField& field) { return field.is_hop_limit() || field.is_sequence(); };
    if (!has(text, "= ") || std::ranges::any_of(fields, is_of_reply)) return false;
    const bool are_times = std::ranges::all_of(fields, [](const PingField& f) { return f.after.starts_with("ms"); });
    if (!are_times && fields[0].value == fields[1].value + fields[2].value) {
        line.kind = PingLine::Kind::summary;
        line.transmitted = as_count(fields[0].value);
        line.received = as_count(fields[1].value);
    }
    return true;
}

/// Unix gives the sequence number, the hop limit and the time. Windows gives the size, the time and the hop limit, or
/// over IPv6 the time alone. A logger may add fields of its own on either side, and some of them may be times.
std::optional<std::size_t> find_round_trip(std::span<const PingField> fields) {
    const auto is_time = [&](std::size_t i) { return i < fields.size() && fields[i].milliseconds(); };
    const auto place_of = [&](auto is) {
        return static_cast<std::size_t>(std::ranges::find_if(fields, is) - fields.begin());
    };
    const std::size_t hops = place_of(&PingField::is_hop_limit), sequence = place_of(&PingField::is_sequence);
    if (hops < fields.size() && hops < sequence && is_time(hops - 1)) return hops - 1;
    const std::size_t anchor = std::min(hops, sequence);
    for (std::size_t i = anchor + 1; i < fields.size(); ++i) {
        if (is_time(i)) return i;
    }
    for (std::size_t i = anchor; i-- > 0;) {
        if (is_time(i) && (i + 1 == anchor || fields[i].key == "time")) return i;
    }
    return std::nullopt;
}

void read_fields(std::string_view text, std::span<const PingField> fields, PingLine& line) {
    const auto named = std::ranges::find_if(fields, &PingField::is_sequence);
    const auto spaced = number_after(text, "icmp_seq ");
    if (named != fields.end() || spaced) line.sequence = as_count(spaced ? *spaced : named->value);

    const auto at = find_round_trip(fields);
    if (!at || (!line.sequence && fields.size() == 1 && !has(text, ":"))) return;
    // Translations of Linux's ping have their own words for the sequence number and the hop limit.
    const bool is_windows = *at + 1 < fields.size() && fields[*at + 1].is_hop_limit();
    if (!line.sequence && *at >= 2 && !is_windows && fields[*at - 1].value <= 255)
        line.sequence = as_count(fields[*at - 2].value);
    line.kind = PingLine::Kind::reply;
    line.round_trip_ms = fields[*at].milliseconds().value_or(0);
    line.fields = fields.size();
    line.duplicate = has(text, "dup!") || has(text, "!)");
}

/// "Reply from host: 40.00ms" or "Connecting to host:443: from here:50000: 40.00ms".
bool read_psping(std::string_view text, PingLine& line) {
    const std::size_t colon = text.rfind(": ");
    std::string_view rest = colon == npos ? "" : text.substr(colon + 2);
    const auto time = take_number(rest);
    if (!time || trim(rest) != "ms" || !(has(text, "from ") || has(text, "connecting to "))) return false;
    line.kind = PingLine::Kind::reply;
    line.round_trip_ms = *time;
    return true;
}

/// In Shift JIS and Big5, the second byte of a full stop is a B or a C.
bool ends_as_sentence(std::string_view text) {
    if (text.ends_with('.') || text.ends_with("??") || is_beyond_ascii(text.back())) return true;
    return (text.ends_with('b') || text.ends_with('c')) && is_beyond_ascii(text[text.size() - 2]);
}

/// For a line that is neither a reply nor a summary.
PingLine::Kind kind_of_words(std::string_view original, std::string_view text, const PingLine& line) {
    using Kind = PingLine::Kind;
    // A reply with no time was cut off, or was too small to carry one. It was not lost.
    if (line.sequence) return has(text, "ttl=") || has(text, "bytes from") ? Kind::nothing : Kind::loss;
    if (std::ranges::count_if(text, is_wordy) < 5 || has(text, "ping: send")) return Kind::nothing;
    // PsPing gives the error of a connection on the next line.
    if (has(text, "connecting to") && text.ends_with(':')) return Kind::nothing;

    const bool has_digit = std::ranges::any_of(text, is_digit);
    if (has_digit && text.ends_with(':')) return Kind::heading;
    if (has_digit && (has(original, "PING6(") || (has(original, "PING ") && !has(original, "PING :"))))
        return Kind::start;
    if (text.starts_with("ping") && (has(text, "bytes of data") || has(text, "data bytes"))) return Kind::start;
    return ends_as_sentence(text) && !has(text, "=") ? Kind::sentence : Kind::unknown;
}

} // namespace

PingLine parse_ping_line(std::string_view line, bool stamps_trail) {
    const std::string plain = lower_case(plain_text(trim(line).substr(0, max_line_length)));
    std::string_view text = plain;
    PingLine result;
    take_timestamp(text, result, stamps_trail);
    text = trim(text);
    if (read_fping(text, result) || read_psping(text, result)) return result;

    const std::vector<PingField> fields = find_fields(text);
    if (read_windows_summary(text, fields, result)) return result;
    read_fields(text, fields, result);
    if (!result.sequence && std::ranges::any_of(loss_phrases, [&](auto phrase) { return has(text, phrase); }) &&
        !has(text, "ping: send")) {
        result.kind = PingLine::Kind::loss;
    } else if (result.kind == PingLine::Kind::reply) {
        return result;
    } else if (!result.sequence && read_unix_summary(text, result)) {
        result.kind = PingLine::Kind::summary;
    } else {
        result.kind = kind_of_words(line.substr(0, max_line_length), text, result);
    }
    result.answered = has(text, ":") && std::ranges::any_of(text, is_digit);
    result.counts_from_zero = (has(text, "): ") && has(text, "data bytes")) || has(text, "ping6(");
    result.warm_ups = as_count(number_after(text, "(warmup ").value_or(0));
    return result;
}

std::size_t first_reply_length(std::string_view line) {
    constexpr std::size_t two_short_replies = 60;
    if (line.size() < two_short_replies) return line.size();
    const std::string text = lower_case(line.substr(0, max_line_length));
    const std::size_t first = text.find("ttl=");
    if (first == npos || text.find("ttl=", first + 1) == npos) return line.size();

    // The reply ends with its hop limit on Windows, and elsewhere with the time that follows.
    const std::vector<PingField> fields = find_fields(text);
    auto last = std::ranges::find_if(fields, &PingField::is_hop_limit);
    if (last == fields.end()) return line.size();
    const bool windows = last != fields.begin() && last[-1].milliseconds();
    if (!windows && last + 1 != fields.end()) ++last;
    const auto end = static_cast<std::size_t>(last->after.data() - text.data());
    return windows ? end : std::min(text.find_first_of("0123456789[", end), text.size());
}

} // namespace legato::formats
