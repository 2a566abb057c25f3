#pragma once

// What both predictors share.

#include <legato/core/outcome.hpp>

#include <cstdint>

namespace legato {

/// The context of a move function that needs none.
struct NoContext {
    friend constexpr bool operator==(NoContext, NoContext) = default;
};

/// What a state from the server did to a prediction.
struct Correction {
    Outcome outcome = Outcome::added; ///< Whether the state was taken.
    bool moved = false;               ///< The present state changed, in a field that blends.
    std::int32_t replayed = 0;        ///< Steps that were run again.
    double distance = 0;              ///< How far the present state moved. It is 0 unless the rules have `measured_by`.
};

/// Counters of a Predictor or a HeldInputPredictor, since construction or reset().
struct PredictionStats {
    std::uint64_t accepted = 0;    ///< States from the server that were taken.
    std::uint64_t refused = 0;     ///< Those that were not.
    std::uint64_t replayed = 0;    ///< Steps that were run again for them.
    std::uint64_t corrections = 0; ///< Those that moved the present state.
    std::uint64_t overflows = 0;   ///< Inputs forgotten while still needed. If this rises, so should `capacity`.
    double last_distance = 0;      ///< Of the latest correction.
    double max_distance = 0;       ///< Of the longest.
    double total_distance = 0;     ///< Of all of them together.
};

namespace detail {

constexpr Correction count(PredictionStats& stats, const Correction& correction) noexcept {
    ++(accepted(correction.outcome) ? stats.accepted : stats.refused);
    stats.replayed += static_cast<std::uint64_t>(correction.replayed);
    if (correction.moved) {
        ++stats.corrections;
        stats.last_distance = correction.distance;
        stats.total_distance += correction.distance;
        if (correction.distance > stats.max_distance) stats.max_distance = correction.distance;
    }
    return correction;
}

} // namespace detail
} // namespace legato
