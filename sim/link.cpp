#include "sim/link.hpp"

#include <algorithm>

namespace legato::sim {

Deliveries Link::send(LocalTime now) {
    const LocalTime leaves = departure(now);
    const std::optional<Duration> traced = traced_delay(now);
    if (!traced || random_.chance(options_.loss)) return {};

    Deliveries deliveries{.count = random_.chance(options_.duplicates) ? 2U : 1U};
    for (std::size_t copy = 0; copy < deliveries.count; ++copy)
        deliveries.times[copy] = leaves + options_.delay + *traced + random_.uniform(Duration{}, options_.jitter);
    return deliveries;
}

void Link::set_options(LinkOptions options) {
    if (options.trace != options_.trace) trace_start_.reset();
    if (options.stall_every != options_.stall_every) next_stall_.reset();
    options_ = std::move(options);
}

LocalTime Link::departure(LocalTime now) {
    if (options_.stall_every > Duration{}) {
        if (!next_stall_) next_stall_ = now + random_.exponential(options_.stall_every);
        if (*next_stall_ <= now) {
            stall_end_ = std::max(stall_end_, *next_stall_ + options_.stall);
            next_stall_ = std::max(stall_end_, now) + random_.exponential(options_.stall_every);
        }
    }
    return std::max(now, stall_end_);
}

std::optional<Duration> Link::traced_delay(LocalTime now) {
    if (!options_.trace) return Duration{};
    if (!trace_start_) trace_start_ = now;
    const Duration length = options_.trace->duration();
    const Duration played = now - *trace_start_;
    return options_.trace->delay_at(played > length && length > Duration{} ? played % length : played);
}

} // namespace legato::sim
