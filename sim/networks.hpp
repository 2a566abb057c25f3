#pragma once

#include "sim/trace.hpp"

#include <cstdint>
#include <vector>

namespace legato::sim {

/// Synthetic traces in the manner of common networks, calmest first: `wired`, `wifi`, `busy-wifi`, `mobile`,
/// `satellite` and `congested`. Each has a probe every 10 ms, in whole microseconds.
[[nodiscard]] std::vector<Trace> builtin_networks(std::uint64_t seed = 1, Duration length = std::chrono::seconds{120});

} // namespace legato::sim
