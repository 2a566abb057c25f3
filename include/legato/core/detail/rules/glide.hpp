#pragma once

// One entity's share of a smoother. The options stay with the owner, so that a scene keeps one copy for all.

#include <legato/core/blend.hpp>
#include <legato/core/outcome.hpp>
#include <legato/core/smoothing.hpp>

namespace legato::detail {

/// How much of an offset is left. This is the part that does not depend on the state's type.
class Fade {
public:
    /// Starts over on an offset of this size, unless the options say to snap a jump that long.
    void begin(const SmoothingOptions& options, double jump, double size) noexcept;
    void advance(const SmoothingOptions& options, Duration elapsed);
    void reset() noexcept { *this = {}; }

    [[nodiscard]] bool running() const noexcept { return running_; }
    [[nodiscard]] double share() const noexcept { return share_; }
    [[nodiscard]] double size_left() const noexcept { return static_cast<double>(size_) * std::abs(share_); }

private:
    Duration elapsed_{};
    double share_ = 0;
    float size_ = 0;
    bool running_ = false;
};

/// The options have a snap distance or an AdaptiveDecay.
[[nodiscard]] inline bool needs_distance(const SmoothingOptions& options) noexcept {
    return options.snap_distance.has_value() || std::holds_alternative<AdaptiveDecay>(options.fade);
}

template <class State, const auto& Rules>
inline constexpr bool measurable = RuleType<State, Rules>::measures > 0;

/// Asserts that the options are valid, and that they need no distance unless one will be `known`.
SmoothingOptions checked_smoothing(const SmoothingOptions& options, bool known);

/// An offset that fades, kept as the two states between which it was taken.
template <class State, const auto& Rules>
class Glide {
public:
    /// The logical state jumped from `before` to `after`. `jump` is how far, for rules that cannot measure.
    Outcome correct(const SmoothingOptions& options, const State& before, const State& after,
                    std::optional<double> jump = {}) {
        if (!is_finite<State, Rules>(before) || !is_finite<State, Rules>(after) || (jump && !within(*jump)))
            return Outcome::invalid;
        cut(before, after);
        State joined = before;
        copy_cut<Rules>(joined, after, before, after);
        if (!is_cut<Rules>(before, after) && !rule<State, Rules>.same(joined, after))
            begin(options, joined, after, jump);
        return Outcome::added;
    }

    /// The logical state went on from a to b. Whatever teleported or changed its parent on the way loses its offset.
    void cut(const State& a, const State& b) {
        if (!easing()) return;
        copy_cut<Rules>(drawn_, logical_, a, b);
        if (is_cut<Rules>(a, b) || rule<State, Rules>.same(drawn_, logical_)) reset();
    }

    void advance(const SmoothingOptions& options, Duration elapsed) {
        if (easing()) fade_.advance(options, elapsed);
    }

    /// Turns a logical state into the one to draw.
    LEGATO_FLATTEN void apply(State& state) const {
        if (easing()) rule<State, Rules>.shift(state, logical_, drawn_, fade_.share());
    }

    [[nodiscard]] bool easing() const noexcept { return fade_.running(); }
    void reset() noexcept { fade_.reset(); }

private:
    void begin(const SmoothingOptions& options, const State& before, const State& after, std::optional<double> jump) {
        State drawn = before;
        apply(drawn);
        if (!is_finite<State, Rules>(drawn)) return reset();
        if (!needs_distance(options))
            fade_.begin(options, 0, 0);
        else if (jump) // Its direction is unknown, so it is taken to add to what is left.
            fade_.begin(options, std::abs(*jump), std::abs(*jump) + fade_.size_left());
        else
            fade_.begin(options, rule<State, Rules>.distance(before, after), rule<State, Rules>.distance(drawn, after));
        logical_ = after;
        drawn_ = std::move(drawn);
    }

    Fade fade_;
    State logical_{}, drawn_{}; ///< As they were just after the last jump.
};

} // namespace legato::detail
