#include <legato/remote/detail/clock/frame_meter.hpp>

#include <legato/core/detail/base/saturate.hpp>

#include <algorithm>

namespace legato::detail {
namespace {

using namespace std::chrono_literals;

constexpr Duration longest_frame = 500ms; // A longer one is a freeze.
constexpr int beat_support = 256;
constexpr double beat_memory = 32; // Frames.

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

    const Duration step = sub(now, from);
    if (step == Duration{} || step > longest_frame) return {};
    learn_beat(step);
    return step;
}

std::optional<Duration> FrameMeter::beat() const noexcept {
    return on_beat_ > 0.75 ? std::optional{beat_} : std::nullopt;
}

void FrameMeter::learn_beat(Duration step) noexcept {
    const bool agrees = std::chrono::abs(step - beat_) <= beat_ / 12;
    on_beat_ += ((agrees ? 1 : 0) - on_beat_) / beat_memory;
    if (agrees) {
        support_ = std::min(support_ + 1, beat_support);
        beat_ += (step - beat_) / support_;
    } else if (on_beat_ < 0.5) {
        support_ = 1;
        beat_ = step;
    }
}

} // namespace legato::detail
