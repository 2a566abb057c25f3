#include <legato/remote/render_clock.hpp>

#include <legato/core/detail/saturate.hpp>

#include <algorithm>

namespace legato {

using namespace std::chrono_literals;
using detail::add, detail::sub;

std::optional<Stamp> RenderClock::observe(LocalTime now, GameTime stamp) noexcept {
    const Duration transit = sub(now.time_since_epoch(), stamp.time_since_epoch());
    if (newest_ && (sub(transit_, transit) > 2s || sub(*newest_, stamp) > 2s)) {
        if (++doubts_ < 3) {
            ++stats_.refused;
            return std::nullopt;
        }
        ++epoch_;
        ++stats_.restarts;
        newest_ = render_ = std::nullopt;
    }
    doubts_ = 0;
    transit_ = newest_ ? std::min(transit, add(transit_, Duration{100us})) : transit;
    newest_ = std::max(newest_.value_or(stamp), stamp);
    ++stats_.snapshots;
    return Stamp{stamp, epoch_};
}

std::optional<RenderTime> RenderClock::advance(LocalTime now) noexcept {
    if (!newest_) return std::nullopt;
    const Duration step = std::max(sub(now, last_frame_), Duration{});
    last_frame_ = now;
    stats_.delay = stats_.target_delay = options_.fixed_delay.value_or(100ms);
    const GameTime limit = add(*newest_, options_.extrapolation);
    const GameTime target = std::min(sub(GameTime{sub(now.time_since_epoch(), transit_)}, stats_.delay), limit);
    const bool jumped = render_ ? step > 1s || sub(target, add(*render_, step)) > 150ms : epoch_ > 1;
    if (jumped || !render_)
        render_ = std::max(target, render_.value_or(target));
    else
        render_ = std::min(limit, add(*render_, std::clamp(sub(target, *render_), step - step / 11, step + step / 11)));
    stats_.jumps += jumped ? 1 : 0;
    return RenderTime{*render_, epoch_, jumped};
}

void RenderClock::reset() noexcept {
    const Epoch next = epoch_ + 1;
    *this = RenderClock{options_};
    epoch_ = next;
}

} // namespace legato
