#pragma once

#include <legato/core/time.hpp>

#include <optional>
#include <string>
#include <vector>

namespace legato::sim {

/// One packet sent to measure a network.
struct Probe {
    Duration sent{};                 ///< Counted from the start of the trace.
    std::optional<Duration> delay{}; ///< One way. Nothing if the packet was lost.

    friend bool operator==(const Probe&, const Probe&) = default;
};

/// How a network behaved over time.
struct Trace {
    std::string name{};
    bool synthetic = false;      ///< Generated, not recorded. Say so wherever it is shown.
    std::vector<Probe> probes{}; ///< In order of `sent`.

    /// When the last probe was sent.
    [[nodiscard]] Duration duration() const noexcept { return probes.empty() ? Duration{} : probes.back().sent; }
    /// The delay, or the loss, of the probe sent nearest to `time`: the earlier one on a tie.
    [[nodiscard]] std::optional<Duration> delay_at(Duration time) const noexcept;
    /// The smallest delay. Nothing if no probe arrived.
    [[nodiscard]] std::optional<Duration> min_delay() const noexcept;
};

} // namespace legato::sim
