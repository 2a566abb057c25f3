#pragma once

#include <legato/core/detail/rules/glide.hpp>
#include <legato/core/outcome.hpp>
#include <legato/core/smoothing.hpp>

namespace legato {

/// Turns a jump of a state into a short glide on screen, and never touches the state itself.
///
/// It draws the logical state plus an offset that fades, so ordinary motion is not dragged. Fields that step show the
/// logical value at once. A custom blend function has no subtraction, so there it blends from the state that was last
/// drawn toward the logical one.
template <class State, const auto& Rules = rules_of<State>>
class ErrorSmoother {
public:
    /// Uses the default options.
    ErrorSmoother() = default;
    /// It never allocates.
    explicit ErrorSmoother(const SmoothingOptions& options) : options_{detail::checked_smoothing(options, true)} {}

    /// The logical state jumped from `before` to `after`; both describe the same instant. What is drawn does not move.
    /// A running ease is folded into the new one, but runs on undisturbed if nothing that blends has changed.
    /// A teleport, by the rules or the snap distance, ends the ease. A state that is not finite is `invalid`.
    Outcome correct(const State& before, const State& after) {
        if constexpr (!detail::measurable<State, Rules>) detail::checked_smoothing(options_, false);
        return glide_.correct(options_, before, after);
    }
    /// The same, with the length of the jump: for a snap distance or an AdaptiveDecay, if the rules cannot measure.
    Outcome correct(const State& before, const State& after, double distance) {
        return glide_.correct(options_, before, after, distance);
    }

    /// Once a frame, with the frame's length. Negative time counts as none.
    void advance(Duration elapsed) { glide_.advance(options_, elapsed); }

    /// What to draw for this logical state. When not easing, that is exactly `logical`.
    [[nodiscard]] State sample(State logical) const {
        glide_.apply(logical);
        return logical;
    }

    /// Whether what is drawn is still on its way to the logical state.
    [[nodiscard]] bool easing() const noexcept { return glide_.easing(); }

    /// Ends the ease at once: for a teleport, a respawn or a new level.
    void reset() noexcept { glide_.reset(); }

    /// The options in force.
    [[nodiscard]] const SmoothingOptions& options() const noexcept { return options_; }
    /// Ends the ease and takes new options. Options that are not `valid()` are `invalid`, and change nothing.
    Outcome set_options(const SmoothingOptions& options) {
        if (!options.valid()) return Outcome::invalid;
        options_ = options;
        reset();
        return Outcome::replaced;
    }

private:
    SmoothingOptions options_;
    detail::Glide<State, Rules> glide_;
};

} // namespace legato
