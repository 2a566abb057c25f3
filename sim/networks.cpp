#include "sim/networks.hpp"

#include "sim/random.hpp"

#include <algorithm>
#include <array>

namespace legato::sim {
namespace {

using namespace std::chrono_literals;

constexpr Duration probe_interval = 10ms;

/// A network as a sum of the effects that real ones show. An `_every` is a mean, and zero turns the effect off.
struct Recipe {
    const char* name = "";
    Duration base{};
    Duration jitter{}; ///< Mean of an exponential wait for the medium.
    double loss = 0;
    Duration stall_every{}, stall{}; ///< The radio is away, for `stall` on average. Packets wait for it.
    Duration route_every{}, route{}; ///< The path changes to one that is up to `route` longer than the base.
    Duration queue_every{}, queue{}; ///< Other traffic fills a queue to up to `queue`, and then it drains.
};

constexpr std::array recipes{
    Recipe{.name = "wired", .base = 12ms, .jitter = 400us},
    Recipe{.name = "wifi", .base = 15ms, .jitter = 2ms, .loss = 0.001, .stall_every = 12s, .stall = 70ms},
    Recipe{.name = "busy-wifi", .base = 16ms, .jitter = 6ms, .loss = 0.01, .stall_every = 1500ms, .stall = 45ms},
    Recipe{.name = "mobile",
           .base = 28ms,
           .jitter = 5ms,
           .loss = 0.002,
           .stall_every = 8s,
           .stall = 140ms,
           .route_every = 30s,
           .route = 15ms},
    Recipe{.name = "satellite",
           .base = 22ms,
           .jitter = 4ms,
           .loss = 0.015,
           .stall_every = 15s,
           .stall = 60ms,
           .route_every = 15s,
           .route = 25ms},
    Recipe{.name = "congested", .base = 18ms, .jitter = 2ms, .loss = 0.005, .queue_every = 12s, .queue = 120ms},
};

Trace generate(const Recipe& recipe, Random random, Duration length) {
    const auto happens = [&](Duration every) {
        return every > Duration{} && random.chance(to_seconds(probe_interval) / to_seconds(every));
    };
    constexpr Duration queue_growth = probe_interval / 20, queue_drain = probe_interval / 5;

    Trace trace{.name = recipe.name, .synthetic = true};
    Duration stall_end{}, detour{}, queue{}, queue_peak{};
    for (Duration sent{}; sent <= length; sent += probe_interval) {
        if (happens(recipe.stall_every)) stall_end = sent + random.exponential(recipe.stall);
        if (happens(recipe.route_every)) detour = random.uniform(Duration{}, recipe.route);
        if (happens(recipe.queue_every)) queue_peak = random.uniform(recipe.queue / 4, recipe.queue);
        if (queue >= queue_peak) queue_peak = {};
        queue = queue < queue_peak ? queue + queue_growth : std::max(queue - queue_drain, Duration{});

        const Duration wait = std::max(stall_end - sent, Duration{}) + random.exponential(recipe.jitter);
        Probe probe{sent, std::chrono::floor<std::chrono::microseconds>(recipe.base + detour + queue + wait)};
        if (random.chance(recipe.loss)) probe.delay.reset();
        trace.probes.push_back(probe);
    }
    return trace;
}

} // namespace

std::vector<Trace> builtin_networks(std::uint64_t seed, Duration length) {
    Random seeds{seed};
    std::vector<Trace> traces;
    traces.reserve(recipes.size());
    for (const Recipe& recipe : recipes) traces.push_back(generate(recipe, Random{seeds.next()}, length));
    return traces;
}

} // namespace legato::sim
