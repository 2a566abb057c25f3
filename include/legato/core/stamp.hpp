#pragma once

// What a clock hands to the views that it drives. A plain GameTime converts to either, for games with their own clock.

#include <legato/core/detail/base/saturate.hpp>
#include <legato/core/detail/bridge/outlook.hpp>
#include <legato/core/time.hpp>

#include <algorithm>
#include <cstdint>
#include <utility>

namespace legato {

/// Counts timelines. A clock starts at 1, and adds one when server time restarts and when it is reset.
/// A view that meets a higher epoch forgets what it holds, and refuses a lower one. 0 means "whichever is current",
/// so a view that has had only plain times keeps them when it meets its first epoch.
using Epoch = std::uint32_t;

/// The time of a snapshot, and the timeline that it lies on.
struct Stamp {
    GameTime time{}; ///< When the server took the snapshot.
    Epoch epoch = 0; ///< 0 means whichever is current.
    /// Tells one RenderClock from another, since each counts epochs from 1. A view that meets the stamps of another
    /// clock forgets what it holds. 0 means any clock. Comparisons leave this out.
    std::uint32_t clock = 0;

    /// Time zero, in whichever epoch is current.
    constexpr Stamp() noexcept = default;
    /// For a game with its own clock.
    constexpr Stamp(GameTime when, Epoch timeline = 0) noexcept : time{when}, epoch{timeline} {}

    /// Another instant on the same timeline, such as that of an event which the packet repeats.
    [[nodiscard]] constexpr Stamp at(GameTime when) const noexcept {
        Stamp other = *this;
        other.time = when;
        return other;
    }

    friend constexpr bool operator==(Stamp a, Stamp b) noexcept { return a.time == b.time && a.epoch == b.epoch; }
};

/// The time to draw in one frame.
struct RenderTime {
    GameTime time{}; ///< The instant to show.
    Epoch epoch = 0; ///< 0 means whichever is current.
    /// Time did not flow here from the last frame: it skipped ahead, or a new epoch began. Cut trails and blurs.
    bool jumped = false;
    /// The clock has seen a packet stamped at or after this time. An entity that has no state this new is not waiting
    /// for the network: it is sent more rarely. Comparisons leave this out.
    bool buffered = false;
    /// The total time for which the clock has stood still in this epoch, in stalls and pauses. Meanwhile, views use it
    /// to finish their eases and to play out their delay groups. Comparisons leave this out.
    Duration waited{};
    /// Internal: what a clock that was given a Foresight tells its views. Comparisons leave this out.
    detail::Outlook outlook{};

    /// Time zero, in whichever epoch is current.
    constexpr RenderTime() noexcept = default;
    /// For a game with its own clock.
    constexpr RenderTime(GameTime when, Epoch timeline = 0, bool jump = false) noexcept
        : time{when}, epoch{timeline}, jumped{jump} {}

    friend constexpr bool operator==(RenderTime a, RenderTime b) noexcept {
        return a.time == b.time && a.epoch == b.epoch && a.jumped == b.jumped;
    }
};

namespace detail {

enum class EpochStep { same, newer, older };

/// Moves a view's epoch up to `seen`, and tells how the two compared. Its first epoch is the `same`: what it
/// holds had plain times, which lie on whichever timeline is current.
constexpr EpochStep follow(Epoch& own, Epoch seen) noexcept {
    if (seen == own || seen == 0) return EpochStep::same;
    if (seen < own) return EpochStep::older;
    return std::exchange(own, seen) == 0 ? EpochStep::same : EpochStep::newer;
}

/// The timeline that a view's contents lie on: an epoch of one clock.
struct TimelineId {
    Epoch epoch = 0;
    std::uint32_t clock = 0;
};

/// The same for a stamp, which may also come from a new clock. Whatever its epoch, that is a `newer` timeline.
constexpr EpochStep follow(TimelineId& own, Stamp seen) noexcept {
    if (seen.clock != own.clock && seen.clock != 0) [[unlikely]] {
        if (std::exchange(own.clock, seen.clock) != 0) {
            own.epoch = seen.epoch;
            return EpochStep::newer;
        }
    }
    return follow(own.epoch, seen.epoch);
}

/// The latest time that the clock is known to have had packets for.
constexpr GameTime heard_by_clock(const RenderTime& time) noexcept {
    if (time.outlook.horizon > 0) return sub(time.time, (std::max)(time.outlook.ahead, Duration::zero()));
    return time.buffered ? time.time : earliest_time;
}

constexpr bool same_timeline(Epoch a, Epoch b) noexcept { return a == b || a == 0 || b == 0; }

} // namespace detail
} // namespace legato
