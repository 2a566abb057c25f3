#include "formats/trace/draft.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace legato::formats {
namespace {

/// A network does not hold one packet this much longer than the next. A clock was set, or a server restarted.
constexpr double max_step_ms = 60'000;
/// Nor does it deliver a packet after one that was sent this much later.
constexpr double max_reordering_ms = 10'000;

std::optional<double> unless_blank(double cell) { return std::isnan(cell) ? std::nullopt : std::optional{cell}; }

double arrival_of(const DraftProbe& probe) { return probe.sent_ms + probe.delay_ms.value_or(0); }

/// A game that is stopped leaves its last row half written, with a number that lacks its last digits.
void drop_torn_row(Draft& draft) {
    if (draft.probes.size() < 2) return;
    const DraftProbe &last = draft.probes.back(), &before = draft.probes[draft.probes.size() - 2];
    const bool stamp_is_cut =
        before.sent_ms - last.sent_ms > max_reordering_ms || (!last.delay_ms && last.sent_ms < before.sent_ms);
    const bool arrival_is_cut = last.delay_ms && before.delay_ms && *before.delay_ms - *last.delay_ms >= 1000;
    if (!stamp_is_cut && !arrival_is_cut) return;
    draft.warnings.push_back({{}, last.line, "the file ends in the middle of this row, which was left out"});
    draft.probes.pop_back();
}

void require_one_timeline(std::vector<DraftProbe> probes) {
    std::erase_if(probes, [](const DraftProbe& probe) { return !probe.delay_ms; });
    std::ranges::sort(probes, {}, [](const DraftProbe& probe) { return std::pair{arrival_of(probe), probe.line}; });
    for (std::size_t i = 1; i < probes.size(); ++i) {
        const double step = probes[i].sent_ms - probes[i - 1].sent_ms;
        if (step < -max_reordering_ms || std::abs(*probes[i].delay_ms - *probes[i - 1].delay_ms) > max_step_ms) {
            fail(probes[i].line,
                 fmt::format("the stamp moves by {:.6g} s since line {}, and the arrival by {:.6g} s. If a "
                             "clock restarted here, split the log in two",
                             step / 1000, probes[i - 1].line,
                             (arrival_of(probes[i]) - arrival_of(probes[i - 1])) / 1000));
        }
    }
}

/// Of the rows for one stamp, a client uses the first to arrive.
void merge_duplicates(std::vector<DraftProbe>& probes) {
    std::size_t kept = 0;
    for (const DraftProbe& probe : probes) {
        DraftProbe& last = probes[kept];
        if (probe.sent_ms != last.sent_ms) {
            probes[++kept] = probe;
        } else if (probe.delay_ms && (!last.delay_ms || probe.delay_ms < last.delay_ms)) {
            last = probe;
        }
    }
    probes.resize(kept + 1);
}

/// The time between stamps, if they keep to a beat.
std::optional<double> steady_interval(const std::vector<DraftProbe>& probes) {
    std::vector<double> gaps;
    for (std::size_t i = 1; i < probes.size(); ++i) gaps.push_back(probes[i].sent_ms - probes[i - 1].sent_ms);
    if (gaps.empty()) return std::nullopt;
    const double usual = median(gaps);
    double on_beat = 0, singles = 0, singles_ms = 0;
    for (const double gap : gaps) {
        const double beats = std::max(std::round(gap / usual), 1.0);
        if (std::abs(gap / usual - beats) > 0.25) continue;
        ++on_beat;
        if (beats > 1) continue;
        ++singles;
        singles_ms += gap;
    }
    // The mean undoes rounding: stamps 16, 17 and 17 ms apart are 60 a second.
    return on_beat >= 0.9 * static_cast<double>(gaps.size()) ? std::optional{singles_ms / singles} : std::nullopt;
}

/// A log has no row for a snapshot that never came.
void add_losses(Draft& draft) {
    const auto interval = steady_interval(draft.probes);
    if (!interval) {
        draft.assumptions.emplace_back("no row is missing: the stamps are too uneven for a lost snapshot to show");
        return;
    }
    const std::vector<DraftProbe> logged = std::exchange(draft.probes, {});
    draft.add(logged.front());
    for (std::size_t i = 1; i < logged.size(); ++i) {
        const double from = logged[i - 1].sent_ms, gap = logged[i].sent_ms - from;
        const auto beats = static_cast<int>(std::min(std::round(gap / *interval), 2.0 * max_rows));
        for (int beat = 1; beat < beats; ++beat) draft.add({from + gap * beat / beats, std::nullopt, logged[i].line});
        draft.add(logged[i]);
    }
    draft.assumptions.push_back(
        fmt::format("the server sends {:.4g} snapshots a second, so {} missing stamps are losses", 1000 / *interval,
                    draft.probes.size() - logged.size()));
}

} // namespace

Draft read_delay_table(std::string_view text, const Header& header) {
    const std::array columns{Column{"send_ms"}, Column{"delay_ms", true}};
    Draft draft;
    const Table table = read_table(text, header, columns, draft.warnings);
    draft.probes.reserve(table.rows());
    for (std::size_t row = 0; row < table.rows(); ++row) {
        if (table.at(row, 1) < 0) {
            fail(table.lines[row], fmt::format("delay_ms is {}. Leave it empty for a lost packet; for times from two "
                                               "clocks, give stamp_ms,arrival_ms",
                                               table.at(row, 1)));
        }
        draft.add({table.at(row, 0), unless_blank(table.at(row, 1)), table.lines[row]});
    }
    draft.sort();
    const auto twin = std::ranges::adjacent_find(draft.probes, {}, &DraftProbe::sent_ms);
    if (twin != draft.probes.end()) {
        draft.warnings.push_back({{},
                                  (twin + 1)->line,
                                  fmt::format("send_ms is the same as on line {}; if the file holds two recordings, "
                                              "split it",
                                              twin->line)});
    }
    return draft;
}

Draft read_arrival_log(std::string_view text, const Header& header) {
    const std::array columns{Column{"stamp_ms"}, Column{"arrival_ms", true}};
    Draft draft;
    {
        const Table table = read_table(text, header, columns, draft.warnings);
        draft.probes.reserve(table.rows());
        for (std::size_t row = 0; row < table.rows(); ++row) {
            draft.add({table.at(row, 0), unless_blank(table.at(row, 1) - table.at(row, 0)), table.lines[row]});
        }
        if (table.unterminated) drop_torn_row(draft);
    }
    require_one_timeline(draft.probes);
    draft.sort();
    merge_duplicates(draft.probes);
    draft.remove_drift();
    if (const double least = draft.least_delay(); least < 0 || least > 1000) {
        draft.rebase(0);
        draft.assumptions.emplace_back("the two clocks differ, so delays count from the fastest snapshot");
    }
    add_losses(draft);
    return draft;
}

} // namespace legato::formats
