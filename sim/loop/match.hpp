#pragma once

// Plays the game of game.hpp over a trace, and measures it from outside. docs/sync.md gives the method.

#include "sim/score.hpp"
#include "sim/trace.hpp"

#include <legato/sync/tick_pacer.hpp>

#include <cstdint>
#include <optional>

namespace legato::sim::loop {

struct MatchOptions {
    Pacing pacing{};
    std::int64_t ticks_per_snapshot = 3;
    TickPacerOptions pacer{};
    /// In place of the pacer, the client is told the server's time and runs this far ahead of it.
    std::optional<Duration> fixed_lead{};
    /// How often the server moves the player by `shove_distance`. Zero for never.
    Duration shove_every{};
};

inline constexpr float shove_distance = 2;
inline constexpr Duration warm_up = std::chrono::seconds{5};

/// All of it is from after the warm-up. Distances are in metres. A *surprise* is a missed input or a shove.
struct MatchResult {
    double delay_ms = 0; ///< Mean time from making an input until its tick on the server, less the trace's least delay.
    double missed_pct = 0; ///< Of the server's ticks.
    int jumps = 0;         ///< Of the client's ticks.

    int corrections = 0;
    int unexplained = 0;      ///< Corrections with no surprise since the last snapshot.
    double worst_pop = 0;     ///< How far a snapshot moved the drawn player within one instant.
    double worst_speed = 0;   ///< Of the drawn player over one frame, in metres a second.
    int shoves = 0;           ///< Those with a second or more left to play.
    int settled = 0;          ///< Shoves that had a calm frame before the next: one with no surprise unknown or fading.
    double settled_error = 0; ///< The worst distance between the drawn player and the server's, in calm frames.

    int shots = 0;              ///< One for each input that came in time.
    int beyond_limit = 0;       ///< Shots that asked for more than the server's limit of rewind.
    double rewind_error = 0;    ///< Of the others, the worst distance between the rewound target and the drawn one.
    double unstamped_error = 0; ///< The same, had the client sent its time without its two stamps.
};

/// The trace must be longer than the warm-up, and have a probe that arrived.
[[nodiscard]] MatchResult play_match(const Trace& trace, const MatchOptions& options = {});

} // namespace legato::sim::loop
