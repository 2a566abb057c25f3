#pragma once

#include <legato/core/foresight.hpp>
#include <legato/core/sample.hpp>
#include <legato/core/smoothing.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>

namespace legato {

/// The settings of a RemoteView.
struct RemoteViewOptions {
    /// Snapshots kept, at least 2. Too few for the delay, and reads come back `clamped`.
    std::size_t capacity = default_capacity;
    /// The mode of `sample` and `advance`, unless the call gives another.
    ReadMode mode = ReadMode::hold;
    /// How far `ReadMode::extrapolate` runs past the newest snapshot before it stands still.
    /// Longer hides longer stalls, and runs further through walls.
    Duration max_extrapolation = default_max_extrapolation;
    /// When late data moves what `advance` drew, ease onto the new path. Without it the entity snaps there.
    /// `ReadMode::bridge` has a glide of its own, and does not use this.
    std::optional<SmoothingOptions> smoothing{};
    /// How far `ReadMode::bridge` may guess past the newest snapshot. It stops sooner where guesses are poor.
    Duration max_guess = default_max_guess;
};

/// Figures for a net graph. The counters run from construction or reset(), across epochs.
struct RemoteViewStats {
    std::uint64_t frames = 0;       ///< Calls of `advance` that gave a state. The next three are among them.
    std::uint64_t extrapolated = 0; ///< Past the newest snapshot, and moving.
    std::uint64_t held = 0;         ///< Standing still, since no newer snapshot had come.
    std::uint64_t clamped = 0;      ///< Drawn at the oldest snapshot: raise `capacity`.

    std::uint64_t reordered = 0; ///< Pushes taken after something newer.
    std::uint64_t repeated = 0;  ///< Pushes that were `replaced`.
    std::uint64_t stale = 0;     ///< Pushes refused as too old.
    std::uint64_t invalid = 0;   ///< Pushes refused for a NaN.
};

} // namespace legato
