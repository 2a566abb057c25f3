#pragma once

#include <legato/core/foresight.hpp>
#include <legato/core/sample.hpp>
#include <legato/core/smoothing.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace legato {

/// A scene's delay groups are numbered from 0 to one less than this.
inline constexpr std::size_t max_delay_groups = 8;

/// The sizes of a Scene, and how it draws.
struct SceneOptions {
    /// Ids known at once, counting those that have arrived and not yet spawned. A push for one more is `full`.
    /// The scene allocates `max_entities * capacity` snapshots when it is made.
    std::size_t max_entities = 4096;
    /// Snapshots kept for each entity, at least 2. Too few for the delay, and entities are drawn `clamped`.
    std::size_t capacity = default_capacity;
    /// Events that wait for their time. A push of one more is `full`.
    std::size_t max_events = 1024;
    /// For frames that name no mode.
    ReadMode mode = ReadMode::hold;
    /// How far `ReadMode::extrapolate` runs past an entity's newest snapshot before it stands still.
    Duration max_extrapolation = default_max_extrapolation;
    /// When late data moves what was drawn, ease onto the new path. Without it the entity snaps there.
    std::optional<SmoothingOptions> smoothing{};
    /// How far each group is drawn behind the clock. Where none is given, it is learned from how often the group's
    /// entities are updated, and is zero for entities that are in every snapshot.
    std::array<std::optional<Duration>, max_delay_groups> group_delays{};
    /// The most that a learned delay can be. Entities that are updated more rarely than this stand still in between.
    Duration max_group_delay = std::chrono::seconds{2};
    /// How far `ReadMode::bridge` may guess past an entity's newest snapshot. It stops sooner where guesses are poor.
    Duration max_guess = default_max_guess;
    /// The same for one group, in place of `max_guess`. At zero the group holds, at the delay that holding needs.
    std::array<std::optional<Duration>, max_delay_groups> group_max_guess{};
};

/// Figures for a net graph. The counters run from construction or reset(), across epochs.
struct SceneStats {
    std::size_t entities = 0;                              ///< Drawn in the last frame. The next four are among them.
    std::size_t extrapolated = 0;                          ///< Past their newest snapshot, and moving.
    std::size_t held = 0;                                  ///< Standing still for want of a snapshot to move toward.
    std::size_t clamped = 0;                               ///< Drawn at their oldest snapshot: raise `capacity`.
    std::size_t orphaned = 0;                              ///< Riders that could not be placed.
    std::size_t waiting_events = 0;                        ///< Arrived, and not yet due.
    std::array<Duration, max_delay_groups> group_delays{}; ///< How far each group was behind the clock.

    std::uint64_t reordered = 0;   ///< Pushes taken after something newer.
    std::uint64_t repeated = 0;    ///< Pushes that were `replaced` or `duplicate`.
    std::uint64_t stale = 0;       ///< Pushes refused as too old.
    std::uint64_t premature = 0;   ///< Snapshots and events dropped for lying more than `max_lead` ahead.
    std::uint64_t invalid = 0;     ///< Pushes refused for a NaN or an impossible baseline.
    std::uint64_t full = 0;        ///< Pushes refused at a cap.
    std::uint64_t late_events = 0; ///< Events that came out flagged as late.
    /// Times that an entity was called unchanged since a snapshot in which its state is not known.
    /// While this rises, ask the server for a full snapshot.
    std::uint64_t unknown_baselines = 0;
};

} // namespace legato
