#pragma once

#include <legato/core/time.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>

namespace legato {

/// How much a Recording keeps, and how it reads.
struct RecordingOptions {
    /// How much is kept, counted back from the newest snapshot: a few seconds for a kill cam. By default, everything.
    std::optional<Duration> keep{};
    /// Different ids in what is kept. A push for one more is `full`.
    std::size_t max_entities = 65'536;
    /// Snapshots that are kept, over all entities. Each takes the size of a state plus about 16 bytes.
    /// The first snapshot that would not fit is `full`, for all its entities.
    std::size_t max_snapshots = 16'000'000;
    /// Events in what is kept.
    std::size_t max_events = 65'536;
    /// Give it the Scene's value if that uses `ReadMode::extrapolate`. At zero, an entity holds at its newest snapshot.
    Duration max_extrapolation{};
    /// A rider whose parent is missing stays where it last was in the world, as in a Scene. Without this its pose is
    /// left relative to that parent.
    bool place_orphans = false;
};

/// The counters run from construction or reset().
struct RecordingStats {
    std::size_t entities = 0;    ///< Ids that are stored.
    std::size_t snapshots = 0;   ///< Stored, over all entities.
    std::size_t events = 0;      ///< Stored.
    std::uint64_t stale = 0;     ///< Pushes refused as older than `keep`, or from an earlier epoch.
    std::uint64_t premature = 0; ///< Pushes refused for lying more than `max_lead` ahead.
    std::uint64_t invalid = 0;   ///< Pushes refused for a NaN or an impossible stamp.
    std::uint64_t full = 0;      ///< Pushes refused at a cap.
};

} // namespace legato
