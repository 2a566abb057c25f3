// Plays two peers against each other over network traces, and prints the table of docs/rollback.md.

#include "bench/match_trace.hpp"
#include "sim/duel.hpp"
#include "sim/networks.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <exception>
#include <span>
#include <string_view>
#include <vector>

namespace {

using namespace legato;

constexpr std::string_view usage = R"(usage: legato_rollback [--csv] [--fixed-frames] [TRACE...]
Plays two peers over each trace, or over the built-in networks, with input delays of 0 and 2 ticks.
  --csv           Print CSV. The rows named `all` hold the means.
  --fixed-frames  Run 60 frames a second, as with vertical sync. By default a frame starts when a tick is due.
)";

struct Row {
    std::string trace;
    std::int64_t input_delay = 0;
    double stalled_pct = 0, depth = 0, imbalance = 0, ticks_per_s = 0;
};

std::vector<Row> measure(std::span<const sim::Trace> traces, bool paced_frames) {
    std::vector<Row> rows;
    const auto count = static_cast<double>(traces.size());
    for (const std::int64_t delay : {0, 2}) {
        Row all{"all", delay};
        for (const sim::Trace& trace : traces) {
            const sim::DuelScore score = sim::play_duel(trace, {{delay, delay}, paced_frames});
            rows.push_back({trace.name, delay, score.stalled_pct, score.depth(), score.imbalance(), score.ticks_per_s});
            for (const auto figure : {&Row::stalled_pct, &Row::depth, &Row::imbalance, &Row::ticks_per_s})
                all.*figure += rows.back().*figure / count;
        }
        rows.push_back(all);
    }
    return rows;
}

/// A file's name as one cell that a spreadsheet takes for text.
std::string csv_cell(std::string_view text) {
    std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
    for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
    return text.find_first_of(",\"\r\n") == std::string_view::npos ? cell : '"' + cell + '"';
}

void print(std::span<const Row> rows, bool csv) {
    std::fputs(csv ? "trace,input_delay,stalled_pct,depth,imbalance,ticks_per_s\n"
                   : "| Trace | Input delay | Stalled (%) | Depth | Imbalance | Ticks a second |\n"
                     "|---|--:|--:|--:|--:|--:|\n",
               stdout);
    for (const auto& [trace, delay, stalled, depth, imbalance, ticks] : rows) {
        if (csv)
            fmt::print("{},{},{:.3f},{:.3f},{:.3f},{:.3f}\n", csv_cell(trace), delay, stalled, depth, imbalance, ticks);
        else
            fmt::print("| {} | {} | {:.2f} | {:.2f} | {:.2f} | {:.2f} |\n", trace, delay, stalled, depth, imbalance,
                       ticks);
    }
}

} // namespace

int main(int argc, char** argv) try {
    bool csv = false, paced_frames = true;
    std::vector<sim::Trace> traces;
    for (const std::string_view argument : std::span{argv + 1, argv + argc}) {
        if (argument == "--help" || argument == "-h") {
            fmt::print("{}", usage);
            return 0;
        }
        if (argument == "--csv") {
            csv = true;
        } else if (argument == "--fixed-frames") {
            paced_frames = false;
        } else if (argument.starts_with("--")) {
            fmt::print(stderr, "legato_rollback: there is no flag {}\n{}", argument, usage);
            return 2;
        } else {
            traces.push_back(bench::read_match_trace(argument, 2 * sim::duel_warm_up));
        }
    }
    if (traces.empty()) {
        traces = sim::builtin_networks();
        fmt::print(csv ? stderr : stdout, "These networks are synthetic.\n\n");
    }
    print(measure(traces, paced_frames), csv);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "legato_rollback: %s\n", error.what());
    return 1;
}
