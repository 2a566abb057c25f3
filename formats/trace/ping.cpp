// The output of ping, fping and PsPing.

#include "formats/number.hpp"
#include "formats/trace/ping_run.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace legato::formats {
namespace {

/// "host : 40.0 54.0 - 46.0", with which `fping -C` ends. With -q it prints nothing else.
struct FpingList {
    std::string_view host, times;
};

std::optional<FpingList> find_fping_list(std::string_view line) {
    const std::size_t split = line.find(" : ");
    if (split == std::string_view::npos) return std::nullopt;
    const FpingList list{trim(line.substr(0, split)), trim(line.substr(split + 3))};
    if (list.host.empty() || list.host.find(' ') != std::string_view::npos || find_timestamp(list.host) ||
        list.times.find_first_not_of("0123456789.- ") != std::string_view::npos ||
        std::ranges::count(list.times, ' ') < 2)
        return std::nullopt;
    return list;
}

void take_fping_list(std::string_view times, const Line& source, PingLog& log) {
    while (!times.empty()) {
        const std::string_view word = times.substr(0, times.find(' '));
        times = trim(times.substr(word.size()));
        const auto time = parse_number(word);
        if (!time && word != "-") fail(source.number, fmt::format("{} is not a round trip", excerpt(word)));
        log.take({.kind = time ? PingLine::Kind::reply : PingLine::Kind::loss, .round_trip_ms = time.value_or(0)},
                 source);
    }
}

} // namespace

bool looks_like_ping(std::string_view text) {
    Lines lines{text};
    while (const auto source = lines.next()) {
        if (find_fping_list(source->text)) return true;
        const PingLine line = parse_ping_line(source->text.substr(0, first_reply_length(source->text)));
        const bool is_start = line.kind == PingLine::Kind::start && source->text.find('(') != std::string_view::npos;
        if (is_start || line.kind == PingLine::Kind::reply || line.kind == PingLine::Kind::summary || line.sequence)
            return true;
    }
    return false;
}

Draft read_ping(std::string_view text, const TraceHints& hints) {
    PingLog log;
    std::string host = lower_case(hints.delay_column.value_or("")), other_host;
    bool found_host = false, stamps_trail = false;
    const auto is_wanted = [&](const std::string& named) {
        if (named.empty()) return true;
        if (host.empty()) host = named;
        if (named != host) other_host = named;
        found_host = found_host || named == host;
        return named == host;
    };
    Lines lines{text};
    while (const auto source = lines.next()) {
        if (const auto list = find_fping_list(source->text)) {
            const bool repeats_lines = found_host;
            if (is_wanted(lower_case(list->host)) && !repeats_lines) take_fping_list(list->times, *source, log);
            continue;
        }
        for (std::string_view rest = source->text; !rest.empty();) {
            const std::string_view part = rest.substr(0, first_reply_length(rest));
            rest.remove_prefix(part.size());
            const PingLine line = parse_ping_line(part, stamps_trail);
            if (line.kind == PingLine::Kind::reply) stamps_trail = line.stamp_trails;
            if (is_wanted(line.host)) log.take(line, {part, source->number});
        }
    }
    if (!other_host.empty() && !found_host)
        fail(fmt::format("--delay-column is {}, but fping's hosts are others, such as {}", excerpt(host),
                         excerpt(other_host)));
    Draft draft = log.finish(hints);
    if (!other_host.empty() && !hints.delay_column) {
        draft.warnings.push_back({{},
                                  0,
                                  fmt::format("fping probed several hosts, and only {} was used. Choose another, "
                                              "such as {}, with --delay-column HOST",
                                              excerpt(host), excerpt(other_host))});
    }
    return draft;
}

} // namespace legato::formats
