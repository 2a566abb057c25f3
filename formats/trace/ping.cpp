// The output of ping, fping and PsPing.

#include "formats/trace/ping_run.hpp"

#include <fmt/format.h>

namespace legato::formats {

bool looks_like_ping(std::string_view text) {
    Lines lines{text};
    while (const auto source = lines.next()) {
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
    bool found_host = false;
    Lines lines{text};
    while (const auto source = lines.next()) {
        for (std::string_view rest = source->text; !rest.empty();) {
            const std::string_view part = rest.substr(0, first_reply_length(rest));
            rest.remove_prefix(part.size());
            const PingLine line = parse_ping_line(part);
            if (host.empty()) host = line.host;
            found_host = found_host || line.host == host;
            if (line.host.empty() || line.host == host) {
                log.take(line, {part, source->number});
            } else {
                other_host = line.host;
            }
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
