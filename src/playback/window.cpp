#include <legato/playback/detail/window.hpp>

#include <algorithm>
#include <utility>

namespace legato::detail {

Window::Window(std::optional<Duration> keep) : keep_{keep} {
    LEGATO_ASSERT(!keep_ || *keep_ > Duration::zero(), "a recording's keep must be above zero");
}

Outcome Window::judge(GameTime time, bool is_snapshot) noexcept {
    if (time >= start_) return ahead_.is_premature(time, newest_) ? Outcome::premature : Outcome::added;

    // The window may have followed a few false stamps. If more keep coming from before its leap, it goes back to them.
    // One stale stamp is never enough, so the leap has a vote of its own.
    const Crowd crowd{.ahead = since_leap_ + 1, .next = leapt_to_, .newest = newest_};
    if (!is_snapshot || !behind_.outvotes(time, crowd)) return Outcome::stale;
    reset();
    move_to(time);
    return Outcome::added;
}

void Window::move_to(GameTime time) noexcept {
    if (sub(time, newest_) > StampGuard::longest_gap) {
        leapt_to_ = time;
        since_leap_ = 0;
    }
    ++since_leap_;
    newest_ = time;
    start_ = sub(time, keep_.value_or(Duration::max()));
    safe_until_ = add(time, max_lead);
}

bool Window::take_sweep(int parts) noexcept { return keep_ && sub(start_, swept_) > *keep_ / parts && take_sweep(); }

bool Window::take_sweep() noexcept { return std::exchange(swept_, start_) != start_; }

} // namespace legato::detail
