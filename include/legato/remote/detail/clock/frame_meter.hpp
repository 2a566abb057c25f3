#pragma once

#include <legato/core/time.hpp>

#include <optional>

namespace legato::detail {

/// Turns frame times into steps that can be trusted, and notices when frames keep a beat.
class FrameMeter {
public:
    /// The time to play in the frame at `now`. Zero for the first frame, after a freeze, and if time has not risen.
    Duration step_to(LocalTime now) noexcept;

    /// The length of a frame, if nearly all have the same.
    [[nodiscard]] std::optional<Duration> beat() const noexcept;

private:
    void learn_beat(Duration step) noexcept;

    std::optional<LocalTime> last_;
    std::optional<LocalTime> stray_; ///< The last frame's time, if it was before `last_`.
    Duration beat_{};
    int support_ = 0;    ///< How many frames have agreed with the beat, up to a limit.
    double on_beat_ = 0; ///< The recent share of such frames.
};

} // namespace legato::detail
