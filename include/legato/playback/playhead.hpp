#pragma once

#include <legato/core/time.hpp>

namespace legato {

/// Where a song or a replay viewer stands, and how it moves. A seek is only a change of `time`.
struct Playhead {
    GameTime time{}; ///< The position on the timeline.
    /// Timeline seconds per real second. Negative plays in reverse. NaN and infinity count as 1.
    double rate = 1;
    bool paused = false; ///< Time stands still, whatever the rate.
};

} // namespace legato
