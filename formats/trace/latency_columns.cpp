#include "formats/trace/latency_columns.hpp"

#include "formats/number.hpp"
#include "formats/timestamp.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace legato::formats {
namespace {

/// 2 if a name surely means a delay, 1 if it may, and else 0.
int merit_as_delay(const ColumnName& name) {
    if (name.says({"jitter", "loss", "count", "id", "seq", "number", "status"}) || name.words.size() > 5) return 0;
    if (name.says({"rtt", "rttms", "latency", "latencyms", "delay", "roundtrip", "responsetime", "owd", "oneway"}))
        return 2;
    return name.says({"ping", "pingms", "pingtime", "lag"}) ? 1 : 0;
}

/// The column that a flag gives, by name or by number.
std::optional<std::size_t> position_given(const Header& header, const std::string& given) {
    for (std::size_t i = 0; i < header.cells.size(); ++i) {
        if (lower_case(header.cells[i]) == lower_case(trim(given))) return i;
    }
    const std::int64_t number = parse_integer(given).value_or(0);
    if (number < 1 || number > std::ssize(header.cells)) return std::nullopt;
    return static_cast<std::size_t>(number - 1);
}

std::size_t require_position(const Header& header, const std::string& given, const char* flag) {
    if (const auto position = position_given(header, given)) return *position;
    fail(header.line.number, fmt::format("{} is {}, but the table has no such column. Give a name from its header, or "
                                         "a number from 1 to {}",
                                         flag, excerpt(given), header.cells.size()));
}

/// The column with the most merit, if any has some.
std::optional<std::size_t> best_column(const Header& header, const std::function<int(std::size_t)>& merit_of,
                                       const char* what, const char* flag) {
    std::vector<int> merits(header.cells.size());
    for (std::size_t i = 0; i < merits.size(); ++i) merits[i] = merit_of(i);
    const auto best = std::ranges::max_element(merits), rival = std::find(best + 1, merits.end(), *best);
    const auto name = [&](auto at) { return excerpt(header.cells[static_cast<std::size_t>(at - merits.begin())]); };
    if (*best == 0) return std::nullopt;
    if (rival != merits.end()) {
        fail(header.line.number, fmt::format("both {} and {} could be the {}; choose one with {} NAME", name(best),
                                             name(rival), what, flag));
    }
    return static_cast<std::size_t>(best - merits.begin());
}

std::optional<std::size_t> column_saying(const Header& header, std::initializer_list<std::string_view> words) {
    for (std::size_t i = 0; i < header.cells.size(); ++i) {
        const ColumnName name{header.cells[i]};
        const bool is_other = merit_as_delay(name) > 0 || (name.merit_as_time() > 0 && !name.says({"timeout"})) ||
                              name.unit ||
                              name.says({"source", "src", "local", "client", "total", "count", "rate", "percent"});
        if (name.says(words) && !is_other) return i;
    }
    return std::nullopt;
}

bool is_value(std::string_view cell) { return !cell.empty() && (is_digit(cell.front()) || find_timestamp(cell)); }

/// A title may name the latency too, but the row below a header has no more cells, and a value among them.
bool heads_data(std::string_view text, const Header& row) {
    Rows below = rows_below(text, row);
    if (!below.next() || below.cells().size() > row.cells.size() || std::ranges::none_of(below.cells(), is_value))
        return false;
    // The empty cell of a lost probe is not counted, so the first rows may be narrow.
    for (int more = 100; more > 0 && below.cells().size() == 1 && row.cells.size() > 1; --more) {
        if (!below.next()) return false;
    }
    return below.cells().size() > 1 || row.cells.size() == 1;
}

int merit_as_header(std::string_view text, const Header& row, const TraceHints& hints) {
    bool names_delay = false, names_time = false;
    for (const std::string& cell : row.cells) {
        const bool badly_split =
            cell.find_first_of(row.separator == ' ' || row.cells.size() == 1 ? ";\t|," : ";\t|") != std::string::npos;
        if (badly_split || is_value(cell)) return 0;
        const ColumnName name{cell};
        names_delay = names_delay || merit_as_delay(name) > 0;
        names_time = names_time || (name.merit_as_time() > 0 && merit_as_delay(name) == 0);
    }
    const bool is_given = hints.delay_column && position_given(row, *hints.delay_column);
    if (!names_delay && !is_given && (!hints.delay_column || row.cells.size() < 2)) return 0;
    const int evidence = (names_time ? 1 : 0) + (heads_data(text, row) ? 2 : 0);
    return evidence == 0 ? 0 : evidence + (names_delay ? 1 : 0) + (is_given ? 1 : 0);
}

} // namespace

std::optional<Header> find_latency_header(std::string_view text, const TraceHints& hints) {
    auto header = find_header(text, [&](const Header& row) { return merit_as_header(text, row, hints); });
    if (header || !hints.delay_column) return header;
    return imply_header(text,
                        [](std::span<const std::string_view> cells) { return std::ranges::any_of(cells, is_value); });
}

LatencyColumns choose_columns(std::string_view text, const Header& header, const TraceHints& hints) {
    Rows rows = rows_below(text, header);
    rows.next();
    const auto first_cell = [&](std::size_t i) {
        return i < rows.cells().size() ? rows.cells()[i] : std::string_view{};
    };

    LatencyColumns columns;
    const auto delay =
        hints.delay_column
            ? require_position(header, *hints.delay_column, "--delay-column")
            : best_column(
                  header,
                  [&](std::size_t i) {
                      return find_timestamp(first_cell(i)) ? 0 : merit_as_delay(ColumnName{header.cells[i]});
                  },
                  "delay", "--delay-column");
    if (!delay) fail(header.line.number, "no column is named as a delay; choose one with --delay-column NAME");
    columns.delay = *delay;

    const auto merit_as_time = [&](std::size_t i) {
        const ColumnName name{header.cells[i]};
        if (i == columns.delay) return 0;
        if (find_timestamp(first_cell(i))) return 3 + name.merit_as_time();
        return parse_local_number(first_cell(i)) && merit_as_delay(name) == 0 ? name.merit_as_time() : 0;
    };
    columns.time = hints.time_column ? require_position(header, *hints.time_column, "--time-column")
                                     : best_column(header, merit_as_time, "time", "--time-column");
    if (columns.time == columns.delay) fail(header.line.number, "the time and the delay must be two columns");
    columns.status = column_saying(header, {"status", "result"});
    columns.arrived =
        column_saying(header, {"success", "successful", "reachable", "ok", "alive", "online", "received"});
    columns.lost = column_saying(header, {"lost", "timeout", "timedout", "failed", "dropped"});
    columns.host = column_saying(header, {"host", "hostname", "target", "destination", "dest", "dst", "server"});
    if (!columns.host) columns.host = column_saying(header, {"ip", "address", "url"});
    return columns;
}

} // namespace legato::formats
