#include <legato/playback/frame_stable_clock.hpp>

#include "rate.hpp"

#include <legato/core/assert.hpp>
#include <legato/core/detail/base/saturate.hpp>

#include <algorithm>
#include <cmath>

namespace legato {
namespace {

constexpr Duration catching_up_gap = std::chrono::milliseconds{200};

Duration distance(GameTime a, GameTime b) noexcept { return detail::sub(std::max(a, b), std::min(a, b)); }

} // namespace

FrameStableClock::FrameStableClock(const FrameStableClockOptions& options) : options_{options} {
    LEGATO_ASSERT(options.step > Duration::zero(), "FrameStableClock's step must be positive");
    LEGATO_ASSERT(options.max_steps > 0, "FrameStableClock's max_steps must be at least 1");
}

Outcome FrameStableClock::set_options(const FrameStableClockOptions& options) noexcept {
    if (options.step <= Duration::zero() || options.max_steps <= 0) return Outcome::invalid;
    options_ = options;
    return Outcome::replaced;
}

void FrameStableClock::reset() noexcept { *this = FrameStableClock{options_}; }

bool FrameStableClock::take_step(const Playhead& playhead, detail::FrameWalk* replay) noexcept {
    const auto time = replay != nullptr ? ask(*replay, playhead.time) : propose(playhead.time);
    waiting_ = !time;
    if (!time) {
        ++stats_.waits;
        return false;
    }

    const Duration elapsed = stats_.steps > 0 ? detail::sub(*time, last_.time) : Duration::zero();
    const bool rewinding = elapsed == Duration::zero() ? last_.rewinding : elapsed < Duration::zero();
    const double rate = std::copysign(detail::finite_rate(playhead), rewinding ? -1.0 : 1.0);
    last_ = {.time = *time, .elapsed = elapsed, .rate = rate, .rewinding = rewinding};
    catching_up_ = distance(*time, playhead.time) > catching_up_gap;
    ++stats_.steps;
    return true;
}

GameTime FrameStableClock::propose(GameTime goal) const noexcept {
    const GameTime time = last_.time;
    if (!options_.stable || stats_.steps == 0) return goal;
    if (options_.gameplay_start && time < *options_.gameplay_start) return std::min(goal, *options_.gameplay_start);
    if (distance(time, goal) <= detail::add(options_.step, options_.step / 5)) return goal;
    return goal > time ? detail::add(time, options_.step) : detail::sub(time, options_.step);
}

std::optional<GameTime> FrameStableClock::ask(detail::FrameWalk& replay, GameTime goal) const noexcept {
    auto time = replay.step(propose(goal));
    if (!options_.stable) {
        // If the replay refuses on the way, go as far as it went, or the two would part.
        for (auto next = time; next && *time != goal;) {
            next = replay.step(goal);
            if (next) time = next;
        }
    } else if (!time) {
        // The same step would be refused for ever, however far the playhead went on.
        if (const auto beyond = replay.way_out(goal)) time = replay.step(*beyond);
    }
    return time;
}

} // namespace legato
