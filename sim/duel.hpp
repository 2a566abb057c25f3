#pragma once

// Two peers over a recorded network, and how often they stall and how deep they roll back.

#include "sim/trace.hpp"

#include <array>
#include <chrono>
#include <cstdint>

namespace legato::sim {

/// Nothing before this is scored.
inline constexpr std::chrono::seconds duel_warm_up{5};

struct DuelOptions {
    std::array<std::int64_t, 2> input_delays{};
    /// Each frame starts at `Rollback::next_tick_time()`. If false, frames come 60 times a second, as with vertical
    /// sync.
    bool paced_frames = true;
    int seeds = 5;
};

struct DuelScore {
    double stalled_pct = 0;         ///< Frames with no new tick, over both peers.
    std::array<double, 2> depths{}; ///< Ticks replayed for each change of the opponent's input.
    double ticks_per_s = 0;

    [[nodiscard]] double depth() const noexcept { return (depths[0] + depths[1]) / 2; }
    [[nodiscard]] double imbalance() const noexcept;
};

/// The window is 8. The second peer starts 200 ms late, its clock is 0.5% fast, and its packets take the trace from
/// the middle on. Each input changes to another of 16 values every 100 to 300 ms. The seeds are pooled.
/// The trace must be longer than the warm-up.
[[nodiscard]] DuelScore play_duel(const Trace& trace, const DuelOptions& options);

} // namespace legato::sim
