#pragma once

// The frames that the page can replay.

#include "tool/lab/playout.hpp"

#include <array>
#include <cstddef>
#include <vector>

namespace legato::tool::lab {

/// What one policy drew in a stretch.
struct Take {
    std::vector<sim::Point> positions;
    std::vector<Duration> delays;
    std::vector<std::size_t> glitches; ///< Frames from the start of the stretch, counting those that were not kept.
};

/// The frames from `first` up to `last`, of which the page keeps every `Footage::stride`-th.
struct Stretch {
    std::size_t first = 0, last = 0;
    GameTime start{};
    std::vector<sim::Point> truth{};
    std::vector<Take> takes{}; ///< By policy.
};

/// A whole trace if the page has room for it, and otherwise the stretches around its worst stalls.
struct Footage {
    std::size_t stride = 1; ///< So that about 60 frames a second are kept.
    std::vector<Stretch> stretches;
    /// When the longest stall of a default clock begins. Nothing if it never stalls.
    std::optional<GameTime> worst_stall;

    /// Adds the next policy's take to each stretch.
    void add(const Playout& playout);
};

/// Chooses the stretches by the stalls of `holding`, which must have scored frames, and fills in the truth.
/// The page shares its room between `networks`.
[[nodiscard]] Footage plan_footage(const Playout& holding, const sim::Route& route, Duration step,
                                   std::size_t networks);

} // namespace legato::tool::lab
