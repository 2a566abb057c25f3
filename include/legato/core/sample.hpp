#pragma once

#include <legato/core/time.hpp>

#include <cstddef>
#include <cstdint>

namespace legato {

/// How a drawn state was made.
enum class Source : std::uint8_t {
    none,         ///< It was not: there is nothing to draw, or the game's fallback was used.
    interpolated, ///< From the snapshots around the time, or one exactly at it. All is well.
    extrapolated, ///< Past the newest snapshot, along its velocity.
    held,         ///< Past the newest snapshot, or past the cap on extrapolation, and standing still.
    clamped,      ///< Before the oldest snapshot, so it shows a later instant than was asked for.
    newest,       ///< The newest snapshot as it is, on request.
};

/// Its name, for logs.
[[nodiscard]] constexpr const char* to_string(Source source) noexcept {
    switch (source) {
    case Source::none: return "none";
    case Source::interpolated: return "interpolated";
    case Source::extrapolated: return "extrapolated";
    case Source::held: return "held";
    case Source::clamped: return "clamped";
    case Source::newest: return "newest";
    }
    return "unknown";
}

/// A state read at some time.
template <class State>
struct Sample {
    State state{};                ///< What to draw.
    Source source = Source::none; ///< How it was made.
    /// The stamp of the older of the two snapshots that were blended. With both a server can rewind to exactly this
    /// state.
    GameTime from{};
    GameTime to{}; ///< That of the newer. It equals `from` if only one was used.
};

/// What a push says about a snapshot, beside its state.
struct Marks {
    /// Nothing blends into this snapshot. The mark is lost if the snapshot is: on a lossy link, count instead.
    bool teleport = false;
    /// How often the entity has teleported, sent in every snapshot. It may wrap.
    /// Nothing blends between two snapshots whose counts differ.
    std::uint8_t teleport_count = 0;
    /// The entity stands still here, whatever its velocity says: it is not extrapolated, and Hermite blends next to it
    /// are straight. `Absent::unchanged_since` implies it.
    bool at_rest = false;
};

/// A state as it was pushed.
template <class State>
struct Snapshot {
    GameTime time{}; ///< Its stamp.
    State state{};   ///< A rider's pose is relative.
    Marks marks{};   ///< What the push said beside the state.
};

/// The two snapshots behind a sample, as they were pushed. They are one and the same if only one was used.
template <class State>
struct SnapshotPair {
    Snapshot<State> from{}; ///< The older.
    Snapshot<State> to{};   ///< The newer.
    double t = 0;           ///< Where the sample's time lies: 0 at `from`, 1 at `to`. It is 0 if they are the same.
};

/// What a read does about the newest snapshot.
enum class ReadMode : std::uint8_t {
    hold,        ///< Interpolate, and stand still past the newest. Right for anything that can turn at once.
    extrapolate, ///< Interpolate, and go on along the velocity up to a cap. Right for vehicles and shots.
    newest,      ///< Ignore the time, and give the newest as it is. For debugging, and to see what legato saves you.
    bridge,      ///< Interpolate, guess past the newest from how the entity has moved, and glide back when wrong.
};

/// Snapshots kept for each entity by default: the render clock's greatest delay at up to 128 a second.
inline constexpr std::size_t default_capacity = 64;

/// How far extrapolation goes by default.
inline constexpr Duration default_max_extrapolation = std::chrono::milliseconds{250};

} // namespace legato
