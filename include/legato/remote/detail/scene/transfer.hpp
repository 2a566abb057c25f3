#pragma once

#include <legato/core/detail/store/world_pose.hpp>

namespace legato::detail {

/// A parent in another delay group is drawn at another time than the rider that boards it, so it is not where the rider
/// stepped. This eases the rider across that gap while it comes into step, and likewise if it leaves before then.
template <class State, const auto& Rules>
class Transfer {
public:
    /// In this frame the rider is at `time`. From `stamp` on it rides `parent`, which is at `parent_time`.
    void ride(Slot parent, GameTime time, GameTime parent_time, GameTime stamp) noexcept {
        const Duration lag = sub((std::max)(time, parent_time), (std::min)(time, parent_time));
        const Duration span = (std::max)({lag, lag_, sub(end_, time)});
        begins_ = parent != parent_ && span > Duration::zero();
        if (begins_) {
            start_ = time;
            end_ = (std::max)(add(time, span), stamp);
        }
        parent_ = parent;
        lag_ = lag;
    }

    [[nodiscard]] bool easing(GameTime time) const noexcept { return time < end_; }
    /// A change of parent now would need easing.
    [[nodiscard]] bool busy(GameTime time) const noexcept { return easing(time) || lag_ > Duration::zero(); }

    /// Gives `out` the pose of `goal`, plus what is left of the gap. `last` is what the last frame drew.
    void apply(State& out, const State& goal, const State& last, GameTime time) {
        if (begins_) {
            if (is_teleport<State, Rules>(last, goal)) return stop();
            drawn_ = last;
            goal_ = goal;
        }
        State eased = goal;
        rule<State, Rules>.shift(eased, goal_, drawn_, 1 - between(start_, end_, time).t);
        if (is_finite<State, Rules>(eased)) copy_pose<Rules>(out, eased);
    }

    void stop() noexcept { end_ = earliest_time; }

    /// The rider is in the world, and in no transfer.
    void reset() noexcept {
        stop();
        parent_ = no_slot;
        lag_ = {};
    }

private:
    GameTime start_ = earliest_time, end_ = earliest_time;
    Duration lag_{}; ///< Between the rider and its parent.
    Slot parent_ = no_slot;
    bool begins_ = false;
    State drawn_{}, goal_{}; ///< At the start.
};

} // namespace legato::detail
