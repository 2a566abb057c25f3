// Scores the render clock alone, for docs/render-clock.md.

#include "formats/trace.hpp"
#include "sim/engines.hpp"
#include "sim/networks.hpp"
#include "sim/score.hpp"

#include <legato/remote/render_clock.hpp>

#include <fmt/format.h>

#include <cstdio>

namespace {

using namespace legato;
using namespace std::chrono_literals;

template <class Clock>
void print_row(std::string_view name, std::span<const sim::Schedule> schedules, const Clock& fresh) {
    std::vector<sim::Score> scores;
    for (const sim::Schedule& schedule : schedules) scores.push_back(sim::play(schedule, Clock{fresh}));
    const sim::Score all = sim::pool(scores);
    fmt::print("| {} | {:.1f} ms | {:.2f}% | {:.1f}% | {} |\n", name, all.delay_ms, all.bad_pct, all.wobble_pct,
               all.backward_steps);
}

void run(std::span<char* const> paths) {
    std::vector<sim::Trace> traces = paths.empty() ? sim::builtin_networks(1) : std::vector<sim::Trace>{};
    for (const char* path : paths) traces.push_back(formats::read_trace(path).value().trace);
    std::vector<sim::Schedule> schedules;
    for (const sim::Trace& trace : traces) {
        if (trace.duration() < 10s) formats::fail(trace.name + " is too short to score: it needs 10 s");
        for (const int rate : {20, 60})
            for (const sim::Pacing& pacing : sim::pacings) schedules.emplace_back(trace, TickRate{rate}, pacing);
    }

    fmt::print("| Clock{} | Delay | Bad frames | Wobble | Backward steps |\n|---|---:|---:|---:|---:|\n",
               paths.empty() ? ", on synthetic networks" : "");
    print_row("A fixed 100 ms, in the style of Source", schedules, sim::SourceClock{});
    print_row("legato", schedules, RenderClock{});
    print_row("legato, `smoothness` of 4 ms", schedules, RenderClock{{.smoothness = 4ms}});
    print_row("legato, `smoothness` of 50 ms", schedules, RenderClock{{.smoothness = 50ms}});
}

} // namespace

int main(int argc, char** argv) {
    try {
        run({argv + 1, argv + argc});
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "error: %s\nusage: legato_playout [TRACE...]\n", error.what());
        return 1;
    }
}
