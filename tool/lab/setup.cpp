#include "tool/lab/setup.hpp"

#include "formats/trace.hpp"
#include "sim/networks.hpp"
#include "tool/lab/crowd.hpp"
#include "tool/lab/path.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace legato::tool::lab {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t max_traces = 32;
constexpr std::size_t max_probes = 4'000'000;     ///< Of all traces together.
constexpr double max_steps = 4'000'000;           ///< Frames, or snapshots, of all traces together.
constexpr std::size_t max_kept_poses = 8'000'000; ///< Entities times capacity.

/// A shorter trace leaves next to nothing to score after the warm-up.
constexpr Duration least_scorable = sim::warm_up_end.time_since_epoch() + 1s;
/// With less, a figure of 1% rests on a handful of probes.
constexpr Duration least_telling = 30s;
constexpr std::size_t least_probes = 500;

template <class Number>
void require_range(std::string_view flag, Number value, int least, int most) {
    if (!(value >= least && value <= most))
        formats::fail(fmt::format("{} is {}, but must be from {} to {}", flag, value, least, most));
}

/// A display sold as 60 Hz runs at 59.94. Frames in exact step with the snapshots would be a case that no game meets.
sim::Pacing pacing_of(double fps) {
    const double frame_us = 1e6 / fps * (fps == std::floor(fps) ? 1.001 : 1);
    return {.step = std::chrono::microseconds{std::llround(frame_us)}};
}

sim::Trace repeated(const sim::Trace& trace, Duration spacing) {
    const Duration period = trace.duration() + spacing;
    sim::Trace longer{.name = trace.name};
    for (Duration sent{}; sent <= least_telling; sent += 1ms)
        longer.probes.push_back({sent, trace.delay_at(sent % period)});
    return longer;
}

/// Why a trace cannot tell much about a game that sends every `interval`. Empty if it can.
std::string weakness(const sim::Trace& trace, Duration spacing, Duration interval) {
    std::string causes;
    if (spacing > interval * 3 / 2) {
        causes += fmt::format("the probes are too sparse: {:.4g} ms apart, so each stands for {:.2g} snapshots, short "
                              "stalls are missed, and one lost probe becomes an outage",
                              1000 * to_seconds(spacing), to_seconds(spacing) / to_seconds(interval));
    }
    if (trace.duration() < least_telling || trace.probes.size() < least_probes) {
        causes += fmt::format("{}there are too few probes to show rare stalls: {} over {:.3g} s{}",
                              causes.empty() ? "" : "; and ", trace.probes.size(), to_seconds(trace.duration()),
                              spacing < 500us ? " (are the times milliseconds?)" : "");
    }
    return causes;
}

/// Two minutes of probes, as dense as the snapshots where the tool allows it. A default irtt server refuses less than
/// 10 ms.
std::string how_to_record(Duration interval) {
    const std::int64_t ms = std::min<std::int64_t>(interval / 1ms, 20);
    return fmt::format("To record a better trace, run `ping -D -i {0} -c {1} HOST > trace.txt` on Linux, `ping "
                       "--apple-time -i {0} -c {1} HOST > trace.txt` on macOS, or `irtt client -i {2}ms -d 2m -o "
                       "trace.json HOST` on any system, with `irtt server` on HOST",
                       static_cast<double>(ms) / 1000, 120'000 / ms, std::max<std::int64_t>(ms, 10));
}

Network read_network(const std::string& path, const formats::TraceHints& hints, TickRate send_rate) {
    formats::TraceFile file = formats::read_trace(path, hints).value();
    const Duration spacing = formats::probe_spacing(file.trace), interval = send_rate.interval();
    const std::string origin =
        fmt::format("{}, {:.5g} s", to_string(file.format), std::round(10 * to_seconds(file.trace.duration())) / 10);
    Network network{std::move(file.trace), origin, std::move(file.assumptions), std::move(file.warnings)};

    if (const std::string causes = weakness(network.trace, spacing, interval); !causes.empty())
        network.warnings.push_back({path, 0, fmt::format("{}. {}", causes, how_to_record(interval))});
    if (file.format == formats::TraceFormat::arrival_log && std::chrono::abs(spacing - interval) > interval / 10) {
        network.assumptions.push_back(fmt::format(
            "the game will send at --send-rate, not {:.3g} times a second as logged", 1 / to_seconds(spacing)));
    }
    if (network.trace.duration() < least_scorable) {
        network.trace = repeated(network.trace, spacing);
        network.assumptions.push_back(
            fmt::format("the trace is too short to score, so it repeats for {} s", least_telling / 1s));
    }
    return network;
}

void add_with_own_name(std::vector<Network>& networks, Network network) {
    const std::string stem = network.trace.name;
    const auto taken = [&](const Network& other) { return other.trace.name == network.trace.name; };
    for (int copy = 2; std::ranges::any_of(networks, taken); ++copy)
        network.trace.name = fmt::format("{} ({})", stem, copy);
    networks.push_back(std::move(network));
}

std::vector<Network> read_networks(const LabOptions& options, TickRate send_rate, const Progress& progress) {
    std::vector<Network> networks;
    std::size_t probes = 0;
    double seconds = 0;
    const double rate = std::max(options.fps, options.send_rate);
    for (const std::string& path : options.traces) {
        progress.show("Reading", networks.size(), options.traces.size());
        add_with_own_name(networks, read_network(path, options.hints, send_rate));
        probes += networks.back().trace.probes.size();
        seconds += to_seconds(networks.back().trace.duration());
        if (probes > max_probes)
            formats::fail(fmt::format("the traces hold too many probes: the limit is {} together", max_probes));
        if (seconds * rate > max_steps) {
            formats::fail(fmt::format("too much to replay: {:.0f} s at {} a second, and the limit is {} frames or "
                                      "snapshots. Give fewer or shorter traces, or a lower --fps or --send-rate",
                                      seconds, rate, max_steps));
        }
    }
    return networks;
}

std::vector<Network> builtin_networks(std::uint64_t seed) {
    std::vector<Network> networks;
    for (sim::Trace& trace : sim::builtin_networks(seed)) {
        trace.name = "synthetic-" + trace.name;
        const std::string origin = fmt::format("synthetic, seed {}, {} s", seed, trace.duration() / 1s);
        networks.push_back({std::move(trace), origin});
    }
    return networks;
}

} // namespace

Setup set_up(const LabOptions& options, const Progress& progress) {
    require_range("--send-rate", options.send_rate, 1, 240);
    require_range("--fps", options.fps, 10, 1000);
    require_range("--entities", options.entities, 1, 100'000);
    if (const auto ms = options.hints.probe_interval_ms; ms && (std::isnan(*ms) || *ms < 0.1 || *ms > 600'000))
        formats::fail(fmt::format("--probe-interval is {}, but must be from 0.1 to 600000 milliseconds", *ms));
    if (options.traces.size() > max_traces) formats::fail(fmt::format("too many traces: the limit is {}", max_traces));

    const TickRate send_rate{static_cast<std::int32_t>(std::lround(options.send_rate * 1000)), 1000};
    if (const std::size_t most = max_kept_poses / capacity_for(send_rate);
        static_cast<std::size_t>(options.entities) > most)
        formats::fail(fmt::format("--entities is {}, but at this send rate the limit is {}", options.entities, most));
    formats::Motion motion = options.motion ? formats::read_motion(*options.motion, options.motion_time_unit).value()
                                            : builtin_motion(options.seed);
    return {.networks =
                options.traces.empty() ? builtin_networks(options.seed) : read_networks(options, send_rate, progress),
            .motion = std::move(motion),
            .send_rate = send_rate,
            .pacing = pacing_of(options.fps),
            .entities = static_cast<std::size_t>(options.entities),
            .summary = fmt::format("{:g} snapshots a second, {:g} fps, {} {}", options.send_rate, options.fps,
                                   options.entities, options.entities == 1 ? "entity" : "entities")};
}

} // namespace legato::tool::lab
