#pragma once

#include <legato/core/entities.hpp>
#include <legato/core/smoothing.hpp>

#include <cstddef>
#include <cstdint>

namespace legato {

/// Settings of a PredictedScene.
struct PredictedSceneOptions {
    /// The simulation's tick rate. A Scene beside it must stamp the state after tick n with `rate.time_of(n)`.
    TickRate rate{60};
    /// Entities known at once, counting those of a Scene beside it, and those that ended in the last `capacity` ticks.
    std::size_t max_entities = 512;
    /// Ticks kept of each entity, from 2 to 65,536. It should cover the longest replay.
    std::size_t capacity = 64;
    /// How an entity glides when a replay moves it. The snap distance applies to each entity by itself.
    SmoothingOptions smoothing{};
    /// How much slower or faster an entity runs while it changes between the present and a Scene's time, above 0 and
    /// at most 1. At 0.25 the change takes four times the gap. A higher value is quicker, but easier to notice.
    double slew = 0.25;
};

/// Figures of a PredictedScene. The counters run from construction or reset().
struct PredictedSceneStats {
    std::size_t entities = 0;      ///< Drawn in the last frame. The next three are among them.
    std::size_t predicted = 0;     ///< In the present.
    std::size_t slewing = 0;       ///< Between the present and the Scene's time.
    std::size_t easing = 0;        ///< Still gliding after a correction.
    std::uint64_t corrections = 0; ///< Times that an entity was found to have been drawn in the wrong place.
    double max_distance = 0;       ///< The longest of them. It needs `measured_by` in the rules.
    std::uint64_t withdrawn = 0;   ///< Entities that a replay took off the screen.
    std::uint64_t invalid = 0;     ///< Pushes refused for a NaN or a wild tick.
    std::uint64_t full = 0;        ///< Times that there was no room for an entity.
};

/// An entity came on screen, or left it. `state` is as it was first or last drawn.
template <class Id, class State>
struct PredictedChange : Change<Id, State> {
    /// A despawn, since a replay showed that the entity was not there. Remove it quietly, with no explosion.
    bool withdrawn = false;
};

} // namespace legato
