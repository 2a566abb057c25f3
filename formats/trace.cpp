#include "formats/trace.hpp"

#include "formats/gzip.hpp"
#include "formats/trace/draft.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace legato::formats {
namespace {

/// The format is told from this much of a file, so that a large one of the wrong kind is refused at once.
constexpr std::size_t head_bytes = std::size_t{64} * 1024;
constexpr std::array<std::string_view, 4> column_names{"send_ms", "delay_ms", "stamp_ms", "arrival_ms"};

[[noreturn]] void refuse(std::string_view head) {
    const auto names_axes = [](const Header& row) {
        return (row.has("x") && row.has("y")) || (row.has("tx") && row.has("ty")) ? 1 : 0;
    };
    if (const auto motion = find_header(head, names_axes))
        fail(motion->line.number, "this is a motion, not a network trace; give it with --motion");
    if (const auto header = find_header(head, column_names)) {
        fail(header->line.number, fmt::format("the header {} needs both send_ms and delay_ms, or both stamp_ms and "
                                              "arrival_ms. Or name its columns with --time-column and --delay-column",
                                              excerpt(header->line.text)));
    }
    const auto first = Lines{trim(head)}.next();
    fail(fmt::format("not a network trace: it starts with {}. Expected the output of ping, fping, PsPing, "
                     "Test-Connection, PingPlotter or irtt, a Mahimahi file, or a table. If it is a table, name its "
                     "columns with --time-column and --delay-column",
                     excerpt(first ? first->text : "")));
}

TraceFormat detect(std::string_view head, const TraceHints& hints) {
    const auto header = find_header(head, column_names);
    if (header && header->has("send_ms") && header->has("delay_ms"))
        return hints.describe_a_table() ? TraceFormat::latency_table : TraceFormat::delay_table;
    if (header && header->has("stamp_ms") && header->has("arrival_ms") && !hints.delay_column)
        return TraceFormat::arrival_log;
    if (trim(head).starts_with('{')) return TraceFormat::irtt;
    if (looks_like_ping_plotter(head)) return TraceFormat::ping_plotter;
    if (looks_like_test_connection(head)) return TraceFormat::test_connection;
    if (looks_like_ping(head)) return TraceFormat::ping;
    if (!hints.delay_column && looks_like_mahimahi(head)) return TraceFormat::mahimahi;
    if (find_latency_header(head, hints)) return TraceFormat::latency_table;
    refuse(head);
}

Draft read_draft(TraceFormat format, std::string_view text, const TraceHints& hints) {
    const std::string_view head = text.substr(0, 3 * head_bytes); // Decoding can triple the bytes of the head.
    switch (format) {
    case TraceFormat::delay_table: return read_delay_table(text, *find_header(head, column_names));
    case TraceFormat::arrival_log: return read_arrival_log(text, *find_header(head, column_names));
    case TraceFormat::latency_table: {
        const auto header = find_latency_header(head, hints);
        if (!header) refuse(head);
        return read_latency_table(text, *header, hints);
    }
    case TraceFormat::ping: return read_ping(text, hints);
    case TraceFormat::test_connection: return read_test_connection(text, hints);
    case TraceFormat::ping_plotter: return read_ping_plotter(text, hints);
    case TraceFormat::irtt: return read_irtt(text);
    case TraceFormat::mahimahi: break;
    }
    return read_mahimahi(text);
}

/// One command line serves several files, so a flag that does not fit one of them is no error.
void warn_of_unused_hints(TraceFile& file, const TraceHints& hints) {
    using enum TraceFormat;
    const bool is_table = file.format == latency_table || file.format == ping_plotter;
    const bool is_ping = file.format == ping || file.format == test_connection;
    const auto unused = [&](bool given, const char* flag) {
        if (given)
            file.warnings.push_back(
                {{}, 0, fmt::format("{} does not apply to {}, and was not used", flag, to_string(file.format))});
    };
    if (is_table) return;
    unused(hints.probe_interval_ms && !is_ping, "--probe-interval");
    unused(hints.time_column.has_value(), "--time-column");
    unused(hints.delay_column && file.format != ping, "--delay-column");
    unused(hints.time_unit.has_value(), "--time-unit");
    unused(hints.delay_unit.has_value(), "--delay-unit");
    unused(hints.round_trip && !(is_ping && *hints.round_trip),
           hints.round_trip == true ? "--round-trip" : "--one-way");
}

Duration whole_microseconds(double ms) {
    return std::chrono::microseconds{static_cast<std::int64_t>(std::floor(ms * 1000 + 0.5))};
}

std::vector<sim::Probe> checked_probes(Draft& draft) {
    draft.sort();
    if (draft.least_delay() < 0) fail("a delay is negative");
    std::vector<sim::Probe> probes;
    probes.reserve(draft.probes.size());
    for (const DraftProbe& probe : draft.probes) {
        if (std::chrono::duration<double, std::milli>{probe.delay_ms.value_or(0)} > max_trace_duration) {
            fail(probe.line, fmt::format("a delay of {:.6g} ms is too long to be true. For times from two clocks, give "
                                         "stamp_ms,arrival_ms",
                                         *probe.delay_ms));
        }
        probes.push_back({.sent = whole_microseconds(probe.sent_ms - draft.probes.front().sent_ms)});
        if (probe.delay_ms) probes.back().delay = whole_microseconds(*probe.delay_ms);
    }
    if (probes.back().sent == Duration{}) fail("a trace needs at least two probes, sent at different times");
    return probes;
}

} // namespace

const char* to_string(TraceFormat format) noexcept {
    switch (format) {
    case TraceFormat::delay_table: return "send_ms,delay_ms table";
    case TraceFormat::arrival_log: return "stamp_ms,arrival_ms log";
    case TraceFormat::latency_table: return "latency table";
    case TraceFormat::ping: return "ping output";
    case TraceFormat::test_connection: return "Test-Connection output";
    case TraceFormat::ping_plotter: return "PingPlotter export";
    case TraceFormat::irtt: return "irtt JSON";
    case TraceFormat::mahimahi: return "Mahimahi file";
    }
    return "unknown";
}

Result<TraceFile> parse_trace(std::string_view bytes, std::string_view name, const TraceHints& hints) {
    return reading(name, [&] {
        std::string unpacked;
        if (is_gzip(bytes)) bytes = unpacked = gunzip(bytes, max_trace_bytes);
        require_text(bytes);
        TraceFile file;
        file.format = detect(decode_text(bytes.substr(0, head_bytes)), hints);
        Draft draft = read_draft(file.format, decode_text(bytes), hints);
        file.trace = {.name = short_name(name), .probes = checked_probes(draft)};
        file.assumptions = std::move(draft.assumptions);
        file.warnings = std::move(draft.warnings);
        warn_of_unused_hints(file, hints);
        for (Warning& warning : file.warnings) warning.file = name;
        return file;
    });
}

Result<TraceFile> read_trace(const std::filesystem::path& path, const TraceHints& hints) {
    const auto bytes = read_file(path, max_trace_bytes);
    return bytes ? parse_trace(bytes.value(), path.string(), hints) : bytes.error();
}

Duration probe_spacing(const sim::Trace& trace) {
    std::vector<double> gaps;
    for (std::size_t i = 1; i < trace.probes.size(); ++i) {
        gaps.push_back(to_seconds(trace.probes[i].sent - trace.probes[i - 1].sent));
    }
    return gaps.empty() ? Duration{} : from_seconds(median(std::move(gaps)));
}

} // namespace legato::formats
