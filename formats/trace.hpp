#pragma once

#include "formats/file.hpp"
#include "formats/result.hpp"
#include "formats/trace/hints.hpp"
#include "sim/trace.hpp"

#include <chrono>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace legato::formats {

inline constexpr std::size_t max_trace_bytes = 256 * mebibyte;
inline constexpr std::chrono::hours max_trace_duration{4};

enum class TraceFormat { delay_table, arrival_log, latency_table, ping, test_connection, ping_plotter, irtt, mahimahi };

/// A name for people, such as "ping output".
[[nodiscard]] const char* to_string(TraceFormat format) noexcept;

struct TraceFile {
    /// Named after the file. It starts at zero, has two probes or more, and at least one of them arrived.
    /// Times are whole microseconds, and no delay is negative.
    sim::Trace trace;
    TraceFormat format = TraceFormat::delay_table;
    std::vector<std::string> assumptions; ///< What the file does not tell, and what was taken in its place.
    std::vector<Warning> warnings;
};

/// Reads a recording of a network in any TraceFormat, which it tells by content. It may be packed with gzip.
Result<TraceFile> read_trace(const std::filesystem::path& path, const TraceHints& hints = {});
Result<TraceFile> parse_trace(std::string_view bytes, std::string_view name, const TraceHints& hints = {});

/// The median time from one probe to the next. Zero with fewer than two.
[[nodiscard]] Duration probe_spacing(const sim::Trace& trace);

} // namespace legato::formats
