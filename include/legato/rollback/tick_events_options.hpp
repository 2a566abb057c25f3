#pragma once

#include <legato/core/detail/base/platform.hpp>

#include <cstddef>
#include <cstdint>

namespace legato {

/// Settings of TickEvents.
struct TickEventsOptions {
    /// Events in the ticks that are not yet confirmed, from 1 to 1,048,576. More are refused as `full`.
    std::size_t max_events = 256;
    /// A replay may move an event by this many ticks, from 0 to 1,000, and it is still the same one. An event that
    /// vanishes is undone only once the world is this far past it.
    std::int64_t tolerance = 2;
};

/// When an event is played.
enum class EventTiming : std::uint8_t {
    at_once,        ///< As soon as it is predicted. It may be undone.
    when_confirmed, ///< Once its tick is confirmed: for a knockout, a goal or a change of scene.
};

/// The enumerator's name.
[[nodiscard]] constexpr const char* to_string(EventTiming timing) noexcept {
    return timing == EventTiming::at_once ? "at_once" : "when_confirmed";
}

/// Counters of TickEvents.
struct TickEventsStats {
    std::uint64_t played = 0; ///< Events that were played, the late ones too.
    std::uint64_t late = 0;   ///< First seen in a replay.
    std::uint64_t undone = 0; ///< Played, and then taken back.
    std::uint64_t full = 0;   ///< Refused, since `max_events` were kept.
};

} // namespace legato
