// Draws motions over networks, and prints the tables of docs/bridging.md.

#include "bench/screen/leave_out.hpp"
#include "sim/engines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <exception>
#include <map>
#include <numeric>

namespace {

using namespace legato;
using namespace legato::bench;
using namespace std::chrono_literals;

constexpr std::string_view usage =
    "usage: legato_screen [--networks TRACE...] [--motions MOTION...] [--save FILE | --against FILE]\n"
    "Scores what is drawn of each motion over each network. With no files of a kind, it takes synthetic ones.\n"
    "To check an idea, --save the scores, change the library, and run the same cases --against them.\n";

void print_by(std::string_view kind, const std::vector<std::string>& names, const ScreenCases& cases,
              const Scores& bridging, const Scores& holding, const Scores& teeworlds) {
    print_head(kind);
    for (const std::string& name : names) {
        const sim::ScreenScore a = cases.with(name, bridging), b = cases.with(name, holding),
                               c = cases.with(name, teeworlds);
        fmt::print("| {} | {:.0f}, {:.0f}, {:.0f} | {:.2f}, {:.2f}, {:.2f} | {:.1f}, {:.1f}, {:.1f} | {:.1f}, {:.1f}, "
                   "{:.1f} |\n",
                   name, a.lag_ms, b.lag_ms, c.lag_ms, a.glitch_pct, b.glitch_pct, c.glitch_pct, a.wobble_pct,
                   b.wobble_pct, c.wobble_pct, a.stray_ms, b.stray_ms, c.stray_ms);
    }
}

/// Adds, for a shot in each frame, how far the server's rewind is from what was drawn, in metres.
void shoot(const ScreenCase& one, ReadMode mode, std::vector<double>& misses) {
    constexpr TickRate ticks{60}; // Each send rate divides it.
    LagCompensator<int, sim::Point> server{{.rate = ticks, .max_entities = 1, .max_rewind = 10s}};
    sim::SceneViewer viewer{{.mode = mode}};
    std::int64_t tick = 0;
    std::size_t next = 0;
    for (const sim::Frame& frame : one.schedule.frames) {
        for (; next < frame.arrived; ++next) {
            const sim::Arrival& arrival = one.schedule.arrivals[next];
            viewer.receive(sim::local_time(arrival.seen), arrival.stamp, one.truth.at(arrival.stamp));
        }
        const std::optional<sim::Shown> shown = viewer.draw(sim::local_time(frame.time));
        const GameTime judged = frame.time + one.schedule.min_delay + ticks.interval();
        for (; ticks.time_of(tick) <= judged; ++tick) {
            const GameTime stamp = std::chrono::floor<std::chrono::microseconds>(ticks.time_of(tick));
            server.push(stamp, 0, one.truth.at(stamp));
        }
        if (!shown || frame.time < sim::warm_up_end) continue;
        if (const auto seen = server.rewind(judged, viewer.sight()).sample(0))
            misses.push_back(sim::distance(seen->state, shown->position));
    }
}

void print_rewinds(const ScreenCases& cases) {
    fmt::print("\n| Rewind against what was drawn (cm) | Bridging: mean | 99th percentile | Holding: mean | 99th "
               "percentile |\n|---|--:|--:|--:|--:|\n");
    for (const std::string& motion : cases.motions()) {
        fmt::print("| {} |", motion);
        for (const ReadMode mode : {ReadMode::bridge, ReadMode::hold}) {
            std::vector<double> misses;
            for (const ScreenCase& one : cases.all())
                if (one.motion == motion) shoot(one, mode, misses);
            if (misses.empty()) misses.push_back(0);
            std::ranges::sort(misses);
            const double mean = std::accumulate(misses.begin(), misses.end(), 0.0) / static_cast<double>(misses.size());
            fmt::print(" {:.1f} | {:.1f} |", 100 * mean, 100 * misses[misses.size() * 99 / 100]);
        }
        fmt::print("\n");
    }
}

void print_tables(const ScreenCases& cases, const Scores& bridging) {
    const Scores holding = cases.score_legato({.mode = ReadMode::hold});
    const Scores teeworlds =
        cases.score([](const ScreenCase& one) { return sim::LineViewer{sim::TeeworldsClock{one.send_rate}}; });

    print_head("Policy");
    print_row("A fixed 100 ms, as in Source",
              sim::pool(cases.score([](const ScreenCase&) { return sim::LineViewer<sim::SourceClock>{}; })));
    print_row("Teeworlds", sim::pool(teeworlds));
    print_row("legato, holding", sim::pool(holding));
    print_row("legato, bridging", sim::pool(bridging));
    print_row("With a declared velocity", sim::pool(cases.score([](const ScreenCase& one) {
                  return sim::SceneViewer{{.velocities = &one.truth}};
              })));
    for (const auto cap : {250ms, 50ms})
        print_row(fmt::format("With `max_guess` of {} ms", cap.count()),
                  sim::pool(cases.score_legato({.max_guess = cap})));
    for (const auto price : {10ms, 20ms})
        print_row(fmt::format("With `smoothness` of {} ms", price.count()),
                  sim::pool(cases.score_legato({.clock = {.smoothness = price}})));

    fmt::print("\nEach cell below has bridging, then holding, then Teeworlds.\n");
    print_by("Motion", cases.motions(), cases, bridging, holding, teeworlds);
    print_by("Network", cases.networks(), cases, bridging, holding, teeworlds);
    print_left_out_price(cases, teeworlds);
    print_rewinds(cases);
}

int run(std::span<char*> arguments) {
    std::map<std::string_view, std::vector<std::string>> flags{
        {"--networks", {}}, {"--motions", {}}, {"--save", {}}, {"--against", {}}};
    std::vector<std::string>* values = nullptr;
    bool understood = true;
    for (const std::string_view argument : arguments) {
        if (flags.contains(argument))
            values = &flags[argument];
        else if (values != nullptr && !argument.starts_with("--"))
            values->emplace_back(argument);
        else
            understood = false;
    }
    const auto &save = flags["--save"], &against = flags["--against"];
    if (!understood || (values != nullptr && values->empty()) || save.size() + against.size() > 1) {
        fmt::print(stderr, "{}", usage);
        return 2;
    }

    const ScreenCases cases{flags["--networks"], flags["--motions"]};
    const Scores bridging = cases.score_legato({});
    if (!save.empty())
        save_scores(cases, bridging, save[0]);
    else if (!against.empty())
        print_against(cases, bridging, against[0]);
    else
        print_tables(cases, bridging);
    return 0;
}

} // namespace

int main(int argc, char** argv) {
    try {
        return run({argv + 1, argv + argc});
    } catch (const std::exception& error) {
        std::fprintf(stderr, "error: %s\n", error.what());
        return 1;
    }
}
