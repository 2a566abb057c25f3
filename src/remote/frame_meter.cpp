#include <legato/remote/detail/clock/frame_meter.hpp>

#include <legato/core/detail/base/saturate.hpp>

#include <algorithm>
#include <utility>

namespace legato::detail {
namespace {

using namespace std::chrono_literals;

// None of these is fitted.
constexpr Duration longest_frame = 500ms; // A longer one is a freeze.
constexpr int beat_support = 256;         // Frames.
constexpr double beat_memory = 32;        // Frames.
constexpr int beat_parts = 12;            // A frame is on the beat to within one part in this many.
constexpr double beat_kept = 0.75;        // With this share of frames on it, there is a beat.
constexpr double beat_lost = 0.5;         // With less than this, another is tried.
constexpr double wait_memory = 16;        // Snapshots.
constexpr double blind_wait = 0.7;        // Frames. The socket is read a little after the clock.

} // namespace

Duration FrameMeter::step_to(LocalTime now) noexcept {
    LocalTime from = last_.value_or(now);
    if (now < from) {
        // One frame in the past is a glitch. A second that goes on from it means that the local clock was set back.
        if (!stray_ || now <= *stray_) {
            stray_ = now;
            return {};
        }
        from = *stray_;
    }
    last_ = now;
    stray_.reset();

    const std::optional<LocalTime> arrival = std::exchange(arrival_, std::nullopt);
    const Duration step = sub(now, from);
    if (step == Duration{} || step > longest_frame) return {};
    learn_beat(step);
    if (arrival) learn_wait(sub(now, *arrival), step);
    return step;
}

std::optional<Duration> FrameMeter::beat() const noexcept {
    return on_beat_ > beat_kept ? std::optional{beat_} : std::nullopt;
}

double FrameMeter::blind_share() const noexcept { return least_wait_ > blind_wait ? least_wait_ : 0; }

// It falls at once and rises slowly, so it keeps to the shortest waits.
void FrameMeter::learn_wait(Duration wait, Duration step) noexcept {
    const double share = std::clamp(to_seconds(wait) / to_seconds(step), 0.0, 1.0);
    least_wait_ = std::min(share, least_wait_ + (share - least_wait_) / wait_memory);
}

void FrameMeter::learn_beat(Duration step) noexcept {
    const bool agrees = std::chrono::abs(step - beat_) <= beat_ / beat_parts;
    on_beat_ += ((agrees ? 1 : 0) - on_beat_) / beat_memory;
    if (agrees) {
        support_ = std::min(support_ + 1, beat_support);
        beat_ += (step - beat_) / support_;
    } else if (on_beat_ < beat_lost) {
        support_ = 1;
        beat_ = step;
    }
}

} // namespace legato::detail
