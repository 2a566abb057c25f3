#pragma once

#include <legato/core/detail/rules/glide.hpp>

#include <algorithm>

namespace legato::detail {

/// A platform that is drawn at another time than its rider is not where the rider stepped on or off. This takes the
/// rider across that gap. It lasts as long as the two times are apart, so it is never faster than the platform moves.
template <class State, const auto& Rules>
class Boarding {
public:
    /// Bends `placed`, this frame's state in the world. `last` is what the last frame drew, and `lag` is the time
    /// between the rider and its parent. If `continuous`, a Scene has taken care of any change of parent.
    void apply(State& placed, const State& last, Duration elapsed, Duration lag, bool continuous) {
        constexpr auto parents = rule<State, Rules>.parent_rule();
        if (is_teleport<State, Rules>(last, placed)) return restart(placed, lag);

        const Duration gap = (std::max)(lag, std::exchange(lag_, lag));
        glide_.advance(options(), elapsed);
        if (!parents.same_parent(last, placed) && !(continuous && gap == Duration::zero() && !glide_.easing())) {
            const double frames = (std::min)(to_seconds(elapsed) / to_seconds(frame_), most_frames);
            State expected = placed, earlier = last;
            parents.copy_pose(earlier, earlier_);
            parents.copy_pose(expected, shift<State, Rules>(last, earlier, last, frames));
            duration_ = std::clamp(gap, shortest, longest);
            glide_.reset();
            glide_.correct(options(), expected, placed);
        }
        glide_.apply(placed);
        if (elapsed <= Duration::zero()) return;
        earlier_ = last;
        frame_ = elapsed;
    }

    /// The rider has appeared here.
    void restart(const State& placed, Duration lag) {
        glide_.reset();
        earlier_ = placed;
        lag_ = lag;
    }

private:
    static constexpr Duration shortest = std::chrono::milliseconds{100}, longest = std::chrono::seconds{2};
    /// The rider's speed is measured over one frame, and trusted for this many of that length.
    static constexpr double most_frames = 4;

    [[nodiscard]] SmoothingOptions options() const noexcept { return {.fade = EaseOver{duration_}}; }

    Glide<State, Rules> glide_; ///< In the world.
    State earlier_{};           ///< Drawn `frame_` before the last frame.
    Duration frame_ = shortest, lag_{}, duration_ = shortest;
};

} // namespace legato::detail
