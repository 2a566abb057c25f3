#pragma once

#include <legato/core/time.hpp>

namespace legato {

/// How much of an error to keep, by its size: a small one, which nobody sees, may linger, and a large one is cleared
/// sooner. Give it to SmoothingOptions, or use it alone on an offset of your own:
///
///     offset *= decay.retain_continuous(length(offset), elapsed);
///
/// The defaults are from Glenn Fiedler's "State Synchronization", for positions in metres.
struct AdaptiveDecay {
    double keep_small = 0.95; ///< The share of a small error that is left after 1/60 s, from 0 to 1.
    double keep_large = 0.85; ///< The same for a large error. Sizes in between get a share in between.
    double small_at = 0.25;   ///< Errors up to this size are small, in the game's unit of distance.
    double large_at = 1;      ///< Errors from this size on are large.

    /// Both shares are from 0 to 1, and `0 <= small_at <= large_at`, all finite. Using one that is not valid asserts.
    [[nodiscard]] bool valid() const noexcept;

    /// The share left after `elapsed`, at the rate for an error of this size. The sign of `size` is ignored, and NaN
    /// counts as large. Negative time gives 1.
    [[nodiscard]] double retain(double size, Duration elapsed) const;

    /// The same, but the rate follows the error as it shrinks. Applied once a frame, this gives one result at every
    /// frame rate, which `retain` does not.
    [[nodiscard]] double retain_continuous(double size, Duration elapsed) const;
};

} // namespace legato
