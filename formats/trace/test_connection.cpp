// The table that PowerShell's Test-Connection prints. Its column names and status words are not translated.
//   PowerShell 7:           Ping Source Address Latency BufferSize Status
//   Windows PowerShell 5:   Source Destination IPV4Address IPV6Address Bytes Time(ms)

#include "formats/number.hpp"
#include "formats/trace/ping_run.hpp"

#include <algorithm>

namespace legato::formats {
namespace {

enum class Shell { unknown, version_5, version_7 };

/// PowerShell 7 colours its header.
std::string plain_row(const Line& line) {
    constexpr std::size_t max_row_length = 1000;
    return plain_text(line.text.substr(0, max_row_length));
}

std::vector<std::string_view> words_of(std::string_view line) {
    Rows rows{line, ' ', 0};
    return rows.next() ? rows.cells() : std::vector<std::string_view>{};
}

Shell shell_of_header(std::span<const std::string_view> words) {
    const auto has = [&](std::string_view word) { return std::ranges::count(words, word) > 0; };
    if (has("Source") && has("Latency") && has("Status")) return Shell::version_7;
    return has("Source") && has("Bytes") && has("Time(ms)") ? Shell::version_5 : Shell::unknown;
}

PingLine probe_line(std::optional<double> round_trip_ms) {
    // Times are rounded down to whole milliseconds, so 0 is ping's "<1ms".
    if (!round_trip_ms) return {.kind = PingLine::Kind::loss};
    return {.kind = PingLine::Kind::reply, .round_trip_ms = *round_trip_ms == 0 ? 0.5 : *round_trip_ms};
}

PingLine read_row_7(std::span<const std::string_view> words) {
    if (words.size() < 5) return {};
    const auto id = parse_integer(words[0]);
    // With a TCP port, the column before the status says whether it connected.
    const std::string_view latency = words[words.size() - 3];
    if (!id || (latency != "*" && !parse_number(latency))) return {};
    PingLine line = probe_line(words.back() == "Success" ? parse_number(latency) : std::nullopt);
    line.sequence = static_cast<std::uint16_t>(*id);
    return line;
}

PingLine read_row_5(std::span<const std::string_view> words) {
    if (words.size() > 2 && words[0] == "Test-Connection" && words[1] == ":") return probe_line(std::nullopt);
    if (words.size() < 4 || words[0] == "+" || !parse_integer(words[words.size() - 2])) return {};
    const auto time = parse_number(words.back());
    return time ? probe_line(time) : PingLine{};
}

} // namespace

bool looks_like_test_connection(std::string_view text) {
    Lines lines{text};
    while (const auto line = lines.next()) {
        if (shell_of_header(words_of(plain_row(*line))) != Shell::unknown) return true;
    }
    return false;
}

Draft read_test_connection(std::string_view text, const TraceHints& hints) {
    PingLog log;
    Shell shell = Shell::unknown;
    Lines lines{text};
    while (const auto source = lines.next()) {
        const std::string row = plain_row(*source);
        auto found = find_timestamp(row);
        const std::vector<std::string_view> words = words_of(found ? found->rest : row);
        if (const Shell named = shell_of_header(words); named != Shell::unknown) shell = named;
        PingLine line = shell == Shell::version_7 ? read_row_7(words) : read_row_5(words);
        if (found && line.kind != PingLine::Kind::nothing) line.printed = std::move(found->stamp);
        if (shell != Shell::unknown || line.kind == PingLine::Kind::loss) log.take(line, *source);
    }
    Draft draft = log.finish(hints);
    if (shell == Shell::version_5) {
        draft.assumptions.emplace_back("every lost probe is in the file. Windows PowerShell reports one as an error, "
                                       "which only `*> FILE` saves");
    }
    return draft;
}

} // namespace legato::formats
