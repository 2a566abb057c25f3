// Plays a client against a server over network traces, and prints the tables of docs/sync.md.

#include "bench/match_trace.hpp"
#include "sim/loop/curve.hpp"
#include "sim/networks.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <exception>
#include <string_view>
#include <vector>

namespace {

using namespace legato;
using namespace legato::sim::loop;
using namespace std::chrono_literals;

constexpr std::string_view usage = "usage: legato_loop [TRACE...]\n"
                                   "Plays a client against a server over each trace, or over the built-in networks.\n";

void print_traces(std::span<const sim::Trace> traces) {
    fmt::print("| Trace | Added delay (ms) | Missed (%) | Jumps | Corrections | Unexplained |\n"
               "|---|--:|--:|--:|--:|--:|\n");
    for (const sim::Trace& trace : traces) {
        const MatchResult result = play_match(trace);
        fmt::print("| {} | {:.1f} | {:.2f} | {} | {} | {} |\n", trace.name, result.delay_ms, result.missed_pct,
                   result.jumps, result.corrections, result.unexplained);
    }
}

void print_shoves_and_shots(std::span<const sim::Trace> traces) {
    fmt::print("\n| Trace | Shoves settled | Pop (m) | Settled error (m) | Shots past the limit (%) | Rewind error (m) "
               "| Without stamps (m) |\n|---|--:|--:|--:|--:|--:|--:|\n");
    for (const sim::Trace& trace : traces) {
        const MatchResult result = play_match(trace, {.shove_every = 10s});
        fmt::print("| {} | {} of {} | {:.1g} | {:.1g} | {:.2f} | {:.1g} | {:.2f} |\n", trace.name, result.settled,
                   result.shoves, result.worst_pop, result.settled_error,
                   100.0 * result.beyond_limit / std::max(result.shots, 1), result.rewind_error,
                   result.unstamped_error);
    }
}

void print_curves(std::span<const sim::Trace> traces) {
    const Curve least = fixed_curve(traces, sim::pacings, Anchor::least);
    const Curve median = fixed_curve(traces, sim::pacings, Anchor::median);
    fmt::print("\n| Fixed buffer (ticks) | Over the least delay: added (ms) | Missed (%) | Over the median: added (ms) "
               "| Missed (%) |\n|--:|--:|--:|--:|--:|\n");
    for (std::size_t i = 0; i < least.size(); ++i)
        fmt::print("| {} | {:.1f} | {:.2f} | {:.1f} | {:.2f} |\n", i + 1, least[i].delay_ms, least[i].missed_pct,
                   median[i].delay_ms, median[i].missed_pct);

    fmt::print("\n| `reliability` (ms) | Added delay (ms) | Missed (%) | Fixed over the least, at that delay (%) "
               "| Fixed over the median (%) |\n|--:|--:|--:|--:|--:|\n");
    for (const auto reliability : {5ms, 10ms, 20ms, 40ms, 80ms}) {
        const Point point = paced_point(traces, sim::pacings, {.reliability = reliability});
        const auto beside = [&](const Curve& curve) {
            const std::optional<double> missed = missed_at(curve, point.delay_ms);
            return missed ? fmt::format("{:.2f}", *missed) : "off the curve";
        };
        fmt::print("| {}{} | {:.1f} | {:.2f} | {} | {} |\n", reliability.count(),
                   reliability == TickPacerOptions{}.reliability ? " (default)" : "", point.delay_ms, point.missed_pct,
                   beside(least), beside(median));
    }
}

} // namespace

int main(int argc, char** argv) try {
    std::vector<sim::Trace> traces;
    for (const char* argument : std::span{argv + 1, argv + argc}) {
        if (std::string_view{argument} == "--help" || std::string_view{argument} == "-h") {
            fmt::print("{}", usage);
            return 0;
        }
        traces.push_back(bench::read_match_trace(argument, 2 * warm_up));
    }
    if (traces.empty()) {
        traces = sim::builtin_networks();
        fmt::print("These networks are synthetic.\n\n");
    }
    print_traces(traces);
    print_shoves_and_shots(traces);
    print_curves(traces);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "legato_loop: %s\n", error.what());
    return 1;
}
