#pragma once

#include <legato/core/adaptive_decay.hpp>
#include <legato/core/easing.hpp>
#include <legato/core/time.hpp>

#include <optional>
#include <variant>

namespace legato {

/// An error is gone after a set time.
struct EaseOver {
    /// Up to an hour. Zero or less snaps. Longer is softer, but shows the wrong place for longer.
    Duration duration = std::chrono::milliseconds{100};
    Easing curve{}; ///< How the way is shared out over that time.
};

/// An error loses the same share in every 1/60 s, at any frame rate. The last 0.1% is dropped at once.
struct Decay {
    /// The share that is left after 1/60 s, clamped to [0, 0.999]. From 0.85 to 0.95 looks right; smaller is faster.
    double keep = 0.9;
};

/// How a jump is hidden: `{.fade = legato::Decay{0.85}, .snap_distance = 5}`.
struct SmoothingOptions {
    /// How a jump fades: over a fixed time, or by a share of what is left.
    std::variant<EaseOver, Decay, AdaptiveDecay> fade{};
    /// A jump longer than this is shown at once, in the game's unit of distance. Set it far above ordinary errors.
    std::optional<double> snap_distance{};

    /// Nothing is NaN, the duration is at most an hour, the snap distance is not negative and an AdaptiveDecay is
    /// valid. Constructors assert this, so check settings that come from a file.
    [[nodiscard]] bool valid() const noexcept;
};

/// Shows every jump at once.
inline constexpr SmoothingOptions no_smoothing{.fade = EaseOver{.duration = Duration::zero()}};

} // namespace legato
