// The cost of a frame of RenderClock, with its share of the arrivals, on the built-in networks.

#include "sim/networks.hpp"
#include "sim/score.hpp"

#include <legato/remote/render_clock.hpp>

#include <benchmark/benchmark.h>

namespace {

using namespace legato;
using namespace std::chrono_literals;

/// What games write: 100 ms behind a running mean of the offset between the two clocks.
class MeanOffsetClock {
public:
    void observe(LocalTime now, GameTime stamp) {
        const Duration offset = stamp.time_since_epoch() - now.time_since_epoch();
        offset_ = offset_ ? *offset_ + (offset - *offset_) / 16 : offset;
    }

    [[nodiscard]] std::optional<RenderTime> advance(LocalTime now) const {
        if (!offset_) return std::nullopt;
        return GameTime{now.time_since_epoch() + *offset_ - 100ms};
    }

private:
    std::optional<Duration> offset_;
};

template <class Clock>
void clock_frames(benchmark::State& state) {
    std::vector<sim::Schedule> schedules;
    double frames = 0;
    for (const sim::Trace& network : sim::builtin_networks()) {
        schedules.emplace_back(network, TickRate{static_cast<std::int32_t>(state.range(0))}, sim::Pacing{});
        frames += static_cast<double>(schedules.back().frames.size());
    }

    for ([[maybe_unused]] auto iteration : state) {
        for (const sim::Schedule& schedule : schedules) {
            Clock clock;
            std::size_t next = 0;
            for (const sim::Frame& frame : schedule.frames) {
                for (; next < frame.arrived; ++next)
                    clock.observe(sim::local_time(schedule.arrivals[next].seen), schedule.arrivals[next].stamp);
                benchmark::DoNotOptimize(clock.advance(sim::local_time(frame.time)));
            }
        }
    }
    state.counters["each"] = {frames, benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

// The argument is the send rate.
BENCHMARK(clock_frames<RenderClock>)->Name("clock/legato")->Arg(20)->Arg(60);
BENCHMARK(clock_frames<MeanOffsetClock>)->Name("clock/mean_offset")->Arg(20)->Arg(60);

} // namespace
