#pragma once

#include <legato/core/blend.hpp>
#include <legato/core/easing.hpp>

#include <utility>

namespace legato {
namespace detail {

/// The ends are exact, and a teleport or a change of parent is shown at once.
template <const auto& Rules, class State>
[[nodiscard]] constexpr State between_ticks(const State& previous, const State& current, double alpha,
                                            Duration span = {}) {
    if (alpha >= 1 || is_cut<Rules>(previous, current)) return current;
    auto result = blend<State, Rules>(previous, current, unit(alpha), span);
    copy_cut<Rules>(result, current, previous, current);
    return result;
}

} // namespace detail

/// The last two ticks of something that is simulated at a fixed rate, for drawing between them.
/// A Predictor has this built in.
template <class State, const auto& Rules = rules_of<State>>
class TickPair {
public:
    /// Stands at `State{}`.
    TickPair() = default;
    /// Stands at `state`.
    explicit TickPair(const State& state) : previous_{state}, current_{state} {}

    /// After each tick. After a rollback, push each tick that is run again, so that both are redone.
    void push(State state) { previous_ = std::exchange(current_, std::move(state)); }

    /// What to draw at `FixedStep::alpha()`, which is clamped to [0, 1].
    [[nodiscard]] State sample(double alpha) const { return detail::between_ticks<Rules>(previous_, current_, alpha); }

    /// The state after the tick before the last.
    [[nodiscard]] const State& previous() const noexcept { return previous_; }
    /// The state after the last tick.
    [[nodiscard]] const State& current() const noexcept { return current_; }

    /// Stands at `state`: for a spawn, a teleport, or the start of a rollback.
    void reset(const State& state = {}) { previous_ = current_ = state; }

private:
    State previous_{}, current_{};
};

} // namespace legato
