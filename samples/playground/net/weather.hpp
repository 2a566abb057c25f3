#pragma once

#include "sim/link.hpp"

#include <string>
#include <vector>

namespace playground {

/// How bad the simulated network is, in each direction, in the units of the flags and the sliders.
struct Weather {
    static constexpr float max_delay_ms = 500, max_jitter_ms = 200, max_percent = 90;

    std::shared_ptr<const legato::sim::Trace> network{}; ///< The rest is added to this.
    float delay_ms = 0, jitter_ms = 0, loss_percent = 0, duplicates_percent = 0;

    [[nodiscard]] legato::sim::LinkOptions link() const;
};

/// The synthetic networks that `legato lab` has.
[[nodiscard]] const std::vector<std::shared_ptr<const legato::sim::Trace>>& builtin_networks();

/// A built-in network, null for "none", or else a file that `legato lab` reads, whose warnings are printed.
/// Throws std::runtime_error with the file, line and cause.
[[nodiscard]] std::shared_ptr<const legato::sim::Trace> find_network(const std::string& name);

} // namespace playground
