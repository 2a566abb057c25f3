#include "sim/trace.hpp"

#include <algorithm>

namespace legato::sim {

std::optional<Duration> Trace::delay_at(Duration time) const noexcept {
    if (probes.empty()) return std::nullopt;
    const auto after = std::ranges::lower_bound(probes, time, {}, &Probe::sent);
    if (after == probes.begin()) return after->delay;
    const auto before = after - 1;
    return after == probes.end() || time - before->sent <= after->sent - time ? before->delay : after->delay;
}

std::optional<Duration> Trace::min_delay() const noexcept {
    std::optional<Duration> least;
    for (const Probe& probe : probes)
        if (probe.delay && (!least || *probe.delay < *least)) least = probe.delay;
    return least;
}

} // namespace legato::sim
