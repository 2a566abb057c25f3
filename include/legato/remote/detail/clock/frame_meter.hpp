#pragma once

#include <legato/core/time.hpp>

#include <optional>

namespace legato::detail {

/// Turns frame times into steps that can be trusted, and notices when frames keep a beat.
class FrameMeter {
public:
    /// The time to play in the frame at `now`. Zero for the first frame, after a freeze, and if time has not risen.
    Duration step_to(LocalTime now) noexcept;

    /// A snapshot was timed at `now`.
    void note_arrival(LocalTime now) noexcept { arrival_ = now; }
    /// The share of a frame for which every snapshot waits before a frame sees it. It is near 1 in a game that reads
    /// its clock before its socket, and is otherwise 0.
    [[nodiscard]] double blind_share() const noexcept;

    /// The length of a frame, if nearly all have the same.
    [[nodiscard]] std::optional<Duration> beat() const noexcept;

private:
    void learn_beat(Duration step) noexcept;
    void learn_wait(Duration wait, Duration step) noexcept;

    std::optional<LocalTime> last_;
    std::optional<LocalTime> stray_;   ///< The last frame's time, if it was before `last_`.
    std::optional<LocalTime> arrival_; ///< Of the last snapshot since the last frame.
    double least_wait_ = 0;            ///< In frames.
    Duration beat_{};
    int support_ = 0;    ///< How many frames have agreed with the beat, up to a limit.
    double on_beat_ = 0; ///< The recent share of such frames.
};

} // namespace legato::detail
