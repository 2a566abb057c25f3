#include "formats/trace.hpp"

#include "formats/trace/draft.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace legato::formats {
namespace {

/// The format is told from this much of a file, so that a large one of the wrong kind is refused at once.
constexpr std::size_t head_bytes = std::size_t{64} * 1024;
constexpr std::array<std::string_view, 4> column_names{"send_ms", "delay_ms", "stamp_ms", "arrival_ms"};

TraceFormat detect(std::string_view head) {
    const auto header = find_header(head, column_names);
    if (header && header->has("send_ms") && header->has("delay_ms")) return TraceFormat::delay_table;
    if (header && header->has("stamp_ms") && header->has("arrival_ms")) return TraceFormat::arrival_log;
    if (trim(head).starts_with('{')) return TraceFormat::irtt;
    if (looks_like_ping(head)) return TraceFormat::ping;
    if (looks_like_mahimahi(head)) return TraceFormat::mahimahi;
    if (header) {
        fail(header->line.number, fmt::format("the header {} needs both send_ms and delay_ms, or both stamp_ms and "
                                              "arrival_ms",
                                              excerpt(header->line.text)));
    }
    if (const auto motion = find_header(head, std::array<std::string_view, 1>{"t_ms"}); motion && motion->has("x")) {
        fail(motion->line.number, "this is a motion, not a network trace; give it with --motion");
    }
    const auto first = Lines{trim(head)}.next();
    fail(fmt::format("not a network trace: it starts with {}. Expected a table with the header send_ms,delay_ms or "
                     "stamp_ms,arrival_ms, the output of ping, irtt's JSON, or a Mahimahi file",
                     excerpt(first ? first->text : "")));
}

Draft read_draft(TraceFormat format, std::string_view text) {
    if (format == TraceFormat::ping) return read_ping(text);
    if (format == TraceFormat::irtt) return read_irtt(text);
    if (format == TraceFormat::mahimahi) return read_mahimahi(text);
    const Header header = *find_header(text.substr(0, 3 * head_bytes), column_names);
    return format == TraceFormat::delay_table ? read_delay_table(text, header) : read_arrival_log(text, header);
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
    case TraceFormat::ping: return "ping output";
    case TraceFormat::irtt: return "irtt JSON";
    case TraceFormat::mahimahi: return "Mahimahi file";
    }
    return "unknown";
}

Result<TraceFile> parse_trace(std::string_view bytes, std::string_view name) {
    return reading(name, [&] {
        require_text(bytes);
        TraceFile file;
        file.format = detect(decode_text(bytes.substr(0, head_bytes)));
        Draft draft = read_draft(file.format, decode_text(bytes));
        file.trace = {.name = std::filesystem::path{name}.stem().string(), .probes = checked_probes(draft)};
        file.assumptions = std::move(draft.assumptions);
        file.warnings = std::move(draft.warnings);
        for (Warning& warning : file.warnings) warning.file = name;
        return file;
    });
}

Result<TraceFile> read_trace(const std::filesystem::path& path) {
    const auto bytes = read_file(path, max_trace_bytes);
    return bytes ? parse_trace(bytes.value(), path.string()) : bytes.error();
}

Duration probe_spacing(const sim::Trace& trace) {
    std::vector<double> gaps;
    for (std::size_t i = 1; i < trace.probes.size(); ++i) {
        gaps.push_back(to_seconds(trace.probes[i].sent - trace.probes[i - 1].sent));
    }
    return gaps.empty() ? Duration{} : from_seconds(median(std::move(gaps)));
}

} // namespace legato::formats
