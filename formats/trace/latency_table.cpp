// A table of latency with someone's own column names, units and timestamps.

#include "formats/timestamp.hpp"
#include "formats/trace/latency_columns.hpp"
#include "formats/trace/send_times.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace legato::formats {
namespace {

class LatencyTable {
public:
    LatencyTable(std::string_view text, const Header& header, const TraceHints& hints)
        : header_{header}, hints_{hints}, columns_{choose_columns(text, header, hints)} {
        std::vector<Column> wanted;
        const auto want = [&](std::optional<std::size_t> position, bool may_be_blank, auto read) {
            const auto call = [this, read](std::string_view cell) { return (this->*read)(cell); };
            if (position) wanted.push_back({header.cells[*position], may_be_blank, position, call});
            return wanted.size() - 1;
        };
        time_at_ = want(columns_.time, false, &LatencyTable::read_time);
        delay_at_ = want(columns_.delay, true, &LatencyTable::read_delay);
        status_at_ = want(columns_.status, true, &LatencyTable::read_status);
        arrived_at_ = want(columns_.arrived, true, &LatencyTable::read_arrived);
        lost_at_ = want(columns_.lost, true, &LatencyTable::read_lost);
        host_at_ = want(columns_.host, true, &LatencyTable::read_host);
        table_ = read_table(text, header, wanted, draft_.warnings);
    }

    Draft draft() && {
        if (!hints_.delay_column && columns_.time && !hints_.time_column)
            assume(fmt::format("{} is when a probe was sent, and {} is its delay", name(*columns_.time),
                               name(columns_.delay)));
        add_probes();
        scale_delays();
        time_probes();
        return std::move(draft_);
    }

private:
    [[nodiscard]] std::string name(std::size_t column) const { return excerpt(header_.cells[column]); }
    void assume(std::string assumption) { draft_.assumptions.push_back(std::move(assumption)); }

    std::optional<double> read_time(std::string_view cell) {
        const auto found = find_timestamp(cell);
        ++(found ? clock_times_ : plain_times_);
        return found ? std::optional{timeline_.place(found->stamp)} : std::nullopt;
    }

    /// "40 ms" or "<1ms", in the unit of the first such cell.
    std::optional<double> read_delay(std::string_view cell) {
        const bool is_bound = cell.starts_with('<');
        const std::size_t digits = cell.find_last_of("0123456789") + 1;
        const auto unit = unit_named(lower_case(trim(cell.substr(digits))));
        if (!unit && (!is_bound || digits != cell.size())) return std::nullopt;
        const auto number = parse_local_number(trim(cell.substr(0, digits).substr(is_bound && digits > 0 ? 1 : 0)));
        if (!number) return std::nullopt;
        if (!unit_in_cells_) unit_in_cells_ = unit;
        return number->value * (is_bound ? 0.5 : 1) *
               (unit ? in_milliseconds(*unit) / in_milliseconds(*unit_in_cells_) : 1);
    }

    /// 1 for a loss. Numbers are left alone: 0 is success to some loggers and failure to others.
    std::optional<double> read_status(std::string_view cell) {
        const std::string word = lower_case(cell);
        return tells_of_failure(cell) || word == "false" || word == "down" || word == "no" ? 1 : 0;
    }

    std::optional<double> read_arrived(std::string_view cell) { return cell == "0" ? 1 : read_status(cell); }

    /// A number here may be a running count.
    std::optional<double> read_lost(std::string_view cell) {
        const std::string word = lower_case(cell);
        return word == "true" || word == "yes" ? 1 : 0;
    }

    /// 1 for any host but the first.
    std::optional<double> read_host(std::string_view cell) {
        if (host_.empty()) host_ = cell;
        return cell.empty() || cell == host_ ? 0 : 1;
    }

    void add_probes() {
        std::size_t other_hosts = 0;
        for (std::size_t row = 0; row < table_.rows(); ++row) {
            if (columns_.host && table_.at(row, host_at_) > 0) {
                if (other_hosts++ > 0) continue;
                draft_.warnings.push_back(
                    {{},
                     table_.lines[row],
                     fmt::format("this row is of another host; only those of {} were used", excerpt(host_))});
                continue;
            }
            const double delay = table_.at(row, delay_at_);
            const bool lost = std::isnan(delay) || (columns_.status && table_.at(row, status_at_) > 0) ||
                              (columns_.arrived && table_.at(row, arrived_at_) > 0) ||
                              (columns_.lost && table_.at(row, lost_at_) > 0);
            draft_.probes.push_back({columns_.time ? table_.at(row, time_at_) : 0,
                                     lost ? std::nullopt : std::optional{delay}, table_.lines[row]});
        }
    }

    [[nodiscard]] double usual_delay() const {
        std::vector<double> delays;
        for (const DraftProbe& probe : draft_.probes) {
            if (probe.delay_ms > 0) delays.push_back(*probe.delay_ms);
        }
        return delays.empty() ? 0 : median(std::move(delays));
    }

    TimeUnit delay_unit(double usual) {
        if (unit_in_cells_) return *unit_in_cells_;
        if (hints_.delay_unit) return *hints_.delay_unit;
        if (const auto unit = ColumnName{header_.cells[columns_.delay]}.unit) return *unit;
        constexpr double least_ms = 1, most_ms = 2000;
        if (usual > 0 && (usual < least_ms || usual > most_ms)) {
            fail(header_.line.number,
                 fmt::format("{} has no unit, and its usual value, {:.6g}, could be milliseconds or {}; give "
                             "--delay-unit s, ms, us or ns",
                             name(columns_.delay), usual, usual < least_ms ? "seconds" : "a finer unit"));
        }
        assume(fmt::format("{} is in milliseconds; if not, give --delay-unit", name(columns_.delay)));
        return TimeUnit::milliseconds;
    }

    bool is_round_trip() {
        if (hints_.round_trip) return *hints_.round_trip;
        const ColumnName named{header_.cells[columns_.delay]};
        if (named.says({"rtt", "rttms", "roundtrip"})) return true;
        if (named.says({"owd", "oneway"})) return false;
        const bool round_trip = !named.says({"delay"});
        assume(fmt::format("{} is {}; if not, give {}", name(columns_.delay), round_trip ? "a round trip" : "one way",
                           round_trip ? "--one-way" : "--round-trip"));
        return round_trip;
    }

    /// Some loggers write their timeout, or 9999, for a probe that never came back.
    void warn_of_a_ceiling(double usual, double unit_ms) {
        const DraftProbe& slowest = *std::ranges::max_element(draft_.probes, {}, &DraftProbe::delay_ms);
        const double value = slowest.delay_ms.value_or(0), ms = value * unit_ms;
        if (ms < 500 || value < 5 * usual || (std::fmod(ms, 500) != 0 && std::fmod(ms, 1000) != 999)) return;
        draft_.warnings.push_back(
            {{},
             slowest.line,
             fmt::format(
                 "{} is {}, which looks like a timeout but was taken for a delay. Leave it empty for a lost probe",
                 name(columns_.delay), value)});
    }

    void scale_delays() {
        const double usual = usual_delay(), unit_ms = in_milliseconds(delay_unit(usual));
        warn_of_a_ceiling(usual, unit_ms);
        const bool round_trip = is_round_trip();
        if (round_trip) assume(half_of_the_round_trip);
        // Loggers write -1 or 0 for a timeout. On a local network, 0 can be true.
        constexpr double least_distant_ms = 5;
        std::size_t marks = 0;
        for (DraftProbe& probe : draft_.probes) {
            if (!probe.delay_ms) continue;
            if (*probe.delay_ms == -1 || (*probe.delay_ms == 0 && usual * unit_ms >= least_distant_ms)) {
                probe.delay_ms.reset();
                ++marks;
            } else if (*probe.delay_ms < 0) {
                fail(probe.line,
                     fmt::format("{} is {}. Leave it empty for a lost probe", name(columns_.delay), *probe.delay_ms));
            } else {
                *probe.delay_ms *= round_trip ? unit_ms / 2 : unit_ms;
            }
        }
        if (marks > 0) assume(fmt::format("a delay of 0 or -1 marks a lost probe, of which there are {}", marks));
    }

    TimeUnit time_unit() {
        if (hints_.time_unit) return *hints_.time_unit;
        if (const auto unit = ColumnName{header_.cells[*columns_.time]}.unit) return *unit;
        const auto unit = unit_of_unix_time(draft_.probes.front().sent_ms);
        if (!unit) {
            fail(header_.line.number,
                 fmt::format("{} has no unit; give --time-unit s, ms, us or ns", name(*columns_.time)));
        }
        assume(
            fmt::format("{} is a Unix time in {}; if not, give --time-unit", name(*columns_.time), to_string(*unit)));
        return *unit;
    }

    /// Turns the times into milliseconds, and gives their resolution.
    double scale_times() {
        if (clock_times_ > 0 && plain_times_ > 0)
            fail(header_.line.number,
                 fmt::format("{} holds both times of day and plain numbers", name(*columns_.time)));
        if (clock_times_ > 0) return timeline_.resolution();
        const double unit_ms = in_milliseconds(time_unit()), origin = draft_.probes.front().sent_ms;
        const bool whole =
            std::ranges::all_of(draft_.probes, [](const DraftProbe& p) { return p.sent_ms == std::floor(p.sent_ms); });
        for (DraftProbe& probe : draft_.probes) probe.sent_ms = (probe.sent_ms - origin) * unit_ms;
        return whole ? unit_ms : 0;
    }

    void time_probes() {
        const auto as_told = [&] { send_evenly(draft_, *hints_.probe_interval_ms, "as --probe-interval says"); };
        if (!columns_.time) {
            if (hints_.probe_interval_ms) return as_told();
            fail(header_.line.number,
                 "no column is named as a time; give --probe-interval MS, or choose one with --time-column NAME");
        }
        const double resolution = scale_times();
        // A table that has the newest row first keeps that order among rows with one time.
        const double direction = draft_.probes.front().sent_ms > draft_.probes.back().sent_ms ? -1 : 1;
        std::ranges::sort(draft_.probes, {}, [&](const DraftProbe& probe) {
            return std::pair{probe.sent_ms, direction * static_cast<double>(probe.line)};
        });
        if (resolution >= coarse_resolution_ms)
            return hints_.probe_interval_ms ? as_told() : refine_send_times(draft_, resolution);
        if (hints_.probe_interval_ms) assume("the timestamps are right, so --probe-interval was not used");
    }

    const Header& header_;
    const TraceHints& hints_;
    LatencyColumns columns_;
    std::size_t time_at_ = 0, delay_at_ = 0, status_at_ = 0, arrived_at_ = 0, lost_at_ = 0,
                host_at_ = 0; ///< In `table_`.
    Table table_;
    Draft draft_;

    // What the cells showed as they were read.
    Timeline timeline_;
    std::size_t clock_times_ = 0, plain_times_ = 0;
    std::optional<TimeUnit> unit_in_cells_;
    std::string host_;
};

} // namespace

Draft read_latency_table(std::string_view text, const Header& header, const TraceHints& hints) {
    return LatencyTable{text, header, hints}.draft();
}

} // namespace legato::formats
