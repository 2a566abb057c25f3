#include "formats/trace/ping_line.hpp"

#include "formats/number.hpp"
#include "formats/text.hpp"

#include <algorithm>
#include <array>
#include <string>

namespace legato::formats {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::size_t max_line_length = 1000;

/// How Windows tells of a lost probe, in English, German, French and Spanish. Accented letters are avoided, since a
/// console saves them in its own code page.
constexpr std::array<std::string_view, 14> loss_phrases{
    "timed out",         "unreachable",      "general failure",    "transmit failed",       "ttl expired",
    "berschreitung der", "nicht erreichbar", "allgemeiner fehler", "attente de la demande", "impossible de joindre",
    "faillance g",       "tiempo de espera", "inaccesible",        "error general"};

/// Takes a number off the front of `text`.
std::optional<double> take_number(std::string_view& text) {
    std::string digits{text.substr(0, text.find_first_not_of("0123456789.,"))};
    if (digits.ends_with(',')) digits.pop_back();
    text.remove_prefix(digits.size());
    std::ranges::replace(digits, ',', '.');
    return parse_number(digits);
}

std::optional<double> number_after(std::string_view text, std::string_view key) {
    const std::size_t at = text.find(key);
    if (at == npos) return std::nullopt;
    text.remove_prefix(at + key.size());
    return take_number(text);
}

/// "time=22.5 ms", "Zeit=22ms" or "time<1ms". The summary's "Minimum = 21ms" has a space, and does not match.
std::optional<double> round_trip(std::string_view text) {
    for (std::size_t at = text.find_first_of("=<"); at != npos; at = text.find_first_of("=<", at + 1)) {
        std::string_view rest = text.substr(at + 1);
        const auto number = take_number(rest);
        rest = trim(rest);
        if (number && (rest.starts_with("ms") || rest.starts_with("мс")))
            return text[at] == '<' ? *number / 2 : *number;
    }
    return std::nullopt;
}

std::optional<std::uint16_t> sequence(std::string_view text) {
    for (const std::string_view key : {"seq=", "icmp_seq ", "icmp_req="}) {
        const auto number = number_after(text, key);
        if (number && *number < 1e15) return static_cast<std::uint16_t>(static_cast<std::uint64_t>(*number));
    }
    return std::nullopt;
}

/// "[1723489200.167948]" or "14:03:59.167948", at the start of the line.
void read_timestamp(std::string_view text, PingLine& line) {
    if (text.starts_with('[')) {
        text.remove_prefix(1);
        const auto seconds = take_number(text);
        if (seconds && text.starts_with(']')) line.printed_ms = *seconds * 1000;
    } else if (text.size() > 9 && text[2] == ':' && text[5] == ':' && text[8] == '.') {
        const auto hours = parse_number(text.substr(0, 2)), minutes = parse_number(text.substr(3, 2));
        text.remove_prefix(6);
        const auto seconds = take_number(text);
        if (hours && minutes && seconds) line.printed_ms = ((*hours * 60 + *minutes) * 60 + *seconds) * 1000;
        line.time_of_day = true;
    }
}

} // namespace

PingLine parse_ping_line(std::string_view line) {
    const std::string lower = lower_case(trim(line).substr(0, max_line_length));
    std::string_view text = lower;
    const auto has = [&](std::string_view phrase) { return text.find(phrase) != npos; };

    PingLine result;
    result.sequence = sequence(text);
    read_timestamp(text, result);
    if (const auto time = round_trip(text); time && (result.sequence || has(":"))) {
        result.kind = PingLine::Kind::reply;
        result.round_trip_ms = *time;
        result.duplicate = has("dup!");
    } else if (result.sequence) {
        // A reply with no time was cut off, or was too small to carry one. It was not lost.
        if (!has("bytes from")) result.kind = PingLine::Kind::loss;
    } else if (has("packets transmitted")) {
        result.kind = PingLine::Kind::summary;
        result.elapsed_ms = number_after(text, ", time ");
        result.transmitted = static_cast<std::int64_t>(std::min(take_number(text).value_or(0), 1e15));
    } else if (std::ranges::any_of(loss_phrases, has) && !text.starts_with("ping: send")) {
        result.kind = PingLine::Kind::loss;
    } else if (text.starts_with("ping") && (has("bytes of data") || has("data bytes"))) {
        result.kind = PingLine::Kind::start;
    }
    return result;
}

} // namespace legato::formats
