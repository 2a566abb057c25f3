// PingPlotter's export: the hops under "Host Information", then under "Sample Information" a row for each probe, with
// its time and a round trip for each hop.

#include "formats/number.hpp"
#include "formats/timestamp.hpp"
#include "formats/trace/draft.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace legato::formats {
namespace {

constexpr std::string_view hosts_title = "Host Information", samples_title = "Sample Information";

/// The number of the last hop that is listed.
std::int64_t count_hops(std::string_view hosts) {
    std::int64_t hops = 0;
    Lines lines{hosts};
    while (const auto line = lines.next()) {
        const std::string_view text = line->text.substr(line->text.starts_with('"') ? 1 : 0);
        hops = std::max(hops, parse_integer(text.substr(0, text.find_first_of(",;\t\""))).value_or(0));
    }
    return hops;
}

} // namespace

bool looks_like_ping_plotter(std::string_view text) {
    const std::size_t samples = text.find(samples_title);
    return samples != std::string_view::npos && text.find(hosts_title) < samples;
}

Draft read_ping_plotter(std::string_view text, const TraceHints& hints) {
    const std::size_t hosts = text.find(hosts_title), samples = text.find(samples_title);
    const auto header = imply_header(text, [&](std::span<const std::string_view> cells) {
        return cells.size() > 1 && cells[0].data() > text.data() + samples && find_timestamp(cells[0]);
    });
    if (!header) fail("there is no row with a time below \"Sample Information\"");

    const std::int64_t hops = count_hops(text.substr(hosts, samples - hosts));
    const std::int64_t hop = hints.delay_column ? parse_integer(*hints.delay_column).value_or(0) : hops;
    if (hops == 0 || hops >= std::ssize(header->cells))
        fail(header->line.number,
             fmt::format("{} hops are listed, but this row has {}", hops, header->cells.size() - 1));
    if (hop < 1 || hop > hops)
        fail(fmt::format("--delay-column is {}, but must be a hop from 1 to {}", excerpt(*hints.delay_column), hops));

    Draft draft = read_latency_table(text, *header,
                                     {.probe_interval_ms = hints.probe_interval_ms,
                                      .time_column = "1",
                                      .delay_column = std::to_string(hop + 1),
                                      .delay_unit = hints.delay_unit.value_or(TimeUnit::milliseconds),
                                      .round_trip = hints.round_trip.value_or(true)});
    if (!hints.delay_column)
        draft.assumptions.push_back(
            fmt::format("the server is the last hop, {}; if not, give --delay-column HOP", hop));
    return draft;
}

} // namespace legato::formats
