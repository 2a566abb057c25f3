#pragma once

// Scroll speed for charts in which a faster tempo scrolls faster.

#include <legato/scroll/map.hpp>

#include <chrono>
#include <optional>

namespace legato {

/// The length of one beat: `BeatLength{1min} / bpm`. It is a rate, so it is not rounded to nanoseconds.
using BeatLength = std::chrono::duration<double, std::milli>;

/// From `time` on, a beat lasts `beat`.
struct TempoPoint {
    GameTime time{};       ///< When the tempo takes over.
    BeatLength beat{1000}; ///< Finite and above 0.
};

/// How tempos become multipliers.
struct TempoOptions {
    /// The greatest end time of any object. Later points are dropped, and do not sway the most common beat.
    std::optional<GameTime> end{};
    /// The beat that scrolls at multiplier 1. By default the most common one, so that most of any song has one speed.
    std::optional<BeatLength> base_beat{};
    /// Multiplies every point.
    double scale = 1;
};

/// The beat, to a microsecond, that is in force for the longest time in all between time 0 and `end`. A tempo that
/// is in force at `end` counts until the next one. The earliest wins a tie. With no valid point it is one second.
[[nodiscard]] BeatLength most_common_beat(std::span<const TempoPoint> tempos, std::optional<GameTime> end = {},
                                          std::pmr::memory_resource* memory = std::pmr::get_default_resource());

/// Builds a map with a point for each time in either list, whose multiplier is `scale * speed * base_beat / beat`.
/// The lists may be in any order. Before their first points the beat is one second and the speed is 1. If no point is
/// left, the map has one at time 0, with multiplier `scale`.
[[nodiscard]] ScrollMapResult make_scroll_map(std::span<const TempoPoint> tempos, std::span<const ScrollPoint> speeds,
                                              const TempoOptions& options = {},
                                              std::pmr::memory_resource* memory = std::pmr::get_default_resource());

} // namespace legato
