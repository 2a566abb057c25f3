#include "sim/loop/curve.hpp"

#include "sim/loop/game.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace legato::sim::loop {
namespace {

Duration delay_of(const Trace& trace, Anchor anchor) {
    std::vector<Duration> delays;
    for (const Probe& probe : trace.probes)
        if (probe.delay) delays.push_back(*probe.delay);
    const auto chosen = delays.begin() + (anchor == Anchor::median ? std::ssize(delays) / 2 : 0);
    std::ranges::nth_element(delays, chosen);
    return *chosen;
}

template <class OptionsFor>
Point mean_point(std::span<const Trace> traces, std::span<const Pacing> frames, OptionsFor options_for) {
    const auto cases = static_cast<double>(traces.size() * frames.size());
    Point mean;
    for (const Trace& trace : traces) {
        MatchOptions options = options_for(trace);
        for (const Pacing& pacing : frames) {
            options.pacing = pacing;
            const MatchResult result = play_match(trace, options);
            mean.delay_ms += result.delay_ms / cases;
            mean.missed_pct += result.missed_pct / cases;
        }
    }
    return mean;
}

} // namespace

Point paced_point(std::span<const Trace> traces, std::span<const Pacing> frames, const TickPacerOptions& pacer) {
    return mean_point(traces, frames, [&](const Trace&) { return MatchOptions{.pacer = pacer}; });
}

Curve fixed_curve(std::span<const Trace> traces, std::span<const Pacing> frames, Anchor anchor) {
    Curve curve;
    Duration buffer{};
    for (Point& point : curve) {
        buffer += tick_rate.interval();
        point = mean_point(traces, frames, [&](const Trace& trace) {
            return MatchOptions{.fixed_lead = delay_of(trace, anchor) + buffer};
        });
    }
    return curve;
}

std::optional<double> missed_at(const Curve& curve, double delay_ms) {
    for (std::size_t i = 1; i < curve.size(); ++i) {
        const Point &from = curve[i - 1], &to = curve[i];
        if (from.delay_ms <= delay_ms && delay_ms <= to.delay_ms)
            return std::lerp(from.missed_pct, to.missed_pct,
                             (delay_ms - from.delay_ms) / (to.delay_ms - from.delay_ms));
    }
    return std::nullopt;
}

} // namespace legato::sim::loop
