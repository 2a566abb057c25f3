// legato's own part of a frame between two peers, beside a game's part: its world is copied for each load and save.

#include <legato/rollback/rollback.hpp>

#include <benchmark/benchmark.h>

#include <vector>

namespace {

struct BenchPad {
    std::uint16_t buttons = 0;
    std::int8_t x = 0, y = 0;
};

/// Every frame takes a packet whose newest input proves the oldest of 8 guesses wrong, and makes a packet.
void rollback_frame(benchmark::State& state) {
    using namespace legato;
    Rollback<BenchPad> match;
    std::vector<char> world(static_cast<std::size_t>(state.range(0)));
    std::vector saved(match.slot_count(), world);
    RollbackReport report = Rollback<BenchPad>{{.self = 1}}.report(0);
    std::vector<BenchPad> pads(65'536 + 8);
    for (std::size_t i = 0; i < pads.size(); ++i) pads[i].buttons = static_cast<std::uint16_t>(i);

    LocalTime now{};
    const Duration frame = TickRate{60}.interval();
    report.lead = 8;
    const auto play = [&] {
        if (const std::int64_t newest = match.tick() - 7; newest >= 1) {
            const std::int64_t first = std::max<std::int64_t>(newest - 7, 1);
            report.tick = report.peers[0].last_tick = report.peers[1].last_tick = newest;
            match.observe(now, 1, report);
            match.push(1, first,
                       {&pads[static_cast<std::uint16_t>(first)], static_cast<std::size_t>(newest - first + 1)});
        }
        match.hold(0, pads[static_cast<std::uint16_t>(match.tick())]);
        for (const auto& step : match.advance(now += frame).steps) {
            benchmark::DoNotOptimize(step.inputs.data());
            if (step.checksum) match.push_checksum(step.tick, 1);
            if (world.empty()) continue;
            if (step.load) world = saved[*step.load];
            if (step.save) saved[*step.save] = world;
        }
        auto packet = std::pair{match.pending(0, 1), match.report(1)};
        benchmark::DoNotOptimize(packet);
    };
    for (int i = 0; i < 100; ++i) play();
    const std::uint64_t before = match.stats().replayed;
    for ([[maybe_unused]] auto _ : state) play();
    const double depth = static_cast<double>(match.stats().replayed - before) / static_cast<double>(state.iterations());
    state.counters["depth"] = depth;
    if (depth < 7.99) state.SkipWithError("the frames did not roll back 8 ticks");
}
BENCHMARK(rollback_frame)->ArgName("world_bytes")->Arg(0)->Arg(65'536);

} // namespace
