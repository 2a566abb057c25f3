#pragma once

#include <legato/core/detail/base/platform.hpp>

#include <cstddef>
#include <cstdint>

namespace legato {

/// Settings of a WorldPredictor.
struct WorldPredictorOptions {
    /// The number of players whose inputs the simulation reads, local ones too. From 1 to 1,024.
    std::size_t players = 1;
    /// The most ticks that the world runs past the newest snapshot, and so the most that one frame runs. From 1 to
    /// 1,024. Make it more than the round trip plus the time between snapshots: at the limit, the world waits.
    std::int64_t window = 32;
    /// The world is saved only after ticks that are a multiple of this, from 1 to `window`. If the server sends a
    /// snapshot after every third tick, say 3. A snapshot of another tick has no prediction to be judged against.
    std::int64_t snapshot_interval = 1;
};

/// Counters of a WorldPredictor, since construction or reset().
struct WorldPredictorStats {
    std::uint64_t snapshots = 0;     ///< Snapshots that were taken.
    std::uint64_t stale = 0;         ///< Snapshots that were refused, since a newer one had come.
    std::uint64_t premature = 0;     ///< Snapshots and relayed inputs from further ahead than can be true.
    std::uint64_t invalid = 0;       ///< States that were not finite, and inputs of a player that does not exist.
    std::uint64_t disagreements = 0; ///< Entities that were judged to differ from their prediction.
    std::uint64_t rollbacks = 0;     ///< Frames that went back to a snapshot.
    std::uint64_t replayed = 0;      ///< Ticks that were run again in them.
    std::uint64_t stalls = 0;        ///< Frames in which the world waited at `window`.
    std::int64_t ahead = 0;          ///< Ticks from the newest snapshot to the world, in the last frame.
    double last_distance = 0;        ///< How far off the last entity that differed was. It needs `measured_by`.
    double max_distance = 0;         ///< The furthest that any was.
};

} // namespace legato
