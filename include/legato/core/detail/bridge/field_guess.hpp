#pragma once

// The guess of bridging, for one field of up to four numbers. It knows no state and no rule: it takes offsets between
// values, and gives offsets to add. Times are seconds, and velocities are per second.

#include <legato/core/detail/base/finite.hpp>
#include <legato/core/detail/bridge/constants.hpp>
#include <legato/core/detail/bridge/quad.hpp>

#include <algorithm>
#include <cmath>
#include <span>

namespace legato::detail {

/// What learning needs to know of the time since the snapshot before. `Number` is float, or Quad for four fields.
template <class Number>
struct Pacing {
    Number interval{0.1F};
    Number change_share{};   ///< Turns the difference of the last two velocities into a change per interval.
    Number motion_share{};   ///< The share of the last snapshot in what is remembered of the motion,
    Number surprise_share{}; ///< and of the surprise.
};

/// How often one entity is sent.
class SendPace {
public:
    /// Takes the time since the snapshot before, which is above zero. If nothing has `changed()` in it, it may be the
    /// heartbeat of a rest, which says nothing of how long the entity goes unsent while it moves.
    template <class Changed>
    void observe(float gap, const Changed& changed) {
        if (magnitude(gap) != magnitude(settled_gap_)) resettle(gap, changed());
    }

    [[nodiscard]] float gap() const noexcept { return gap_; }
    [[nodiscard]] float interval() const noexcept { return pacing_.interval; }
    [[nodiscard]] const Pacing<float>& pacing() const noexcept { return pacing_; }
    /// Turns surprise into risk, which is one over the horizon.
    [[nodiscard]] float risk_scale() const noexcept { return risk_scale_; }
    /// The last gap was a rest or an outage, and tells nothing of how good guesses are.
    [[nodiscard]] bool lapsed() const noexcept { return gap_ > bridging::lapse * interval(); }
    /// The longest glide that is not hurried. What is seldom sent is often far off, and would otherwise pop.
    [[nodiscard]] float rush_beyond() const noexcept {
        return greater(bridging::rush_beyond, bridging::rush_intervals * interval());
    }
    /// If the link has gone on for longer than this without the entity, it is no longer sent.
    [[nodiscard]] float patience() const noexcept { return (std::max)(2.5F * interval(), 1.5F * longest_); }

private:
    void resettle(float gap, bool changed) noexcept;

    Pacing<float> pacing_;
    float gap_ = 0, longest_ = 0.1F, risk_scale_ = 17.4F;
    float settled_gap_ = 0; ///< One more gap of this length would change nothing.
};

/// The numbers that are learned of a field. `Number` is float, or Quad for four fields.
template <class Number>
struct FieldFit {
    Number speed2{}, last_speed2{};
    Number surprise{bridging::first_surprise}; ///< About how often a guess one interval ahead is a glitch.
    Number moves{};                            ///< Snapshots that it has learned from. A float stops growing by itself.
    Number vv{}, vc{}, vm{}, cm{}, cc{};       ///< Fading sums of the products of velocity, change and the next mean.
    Number keep{1}, bend{};
    Number rested{};
};

/// Learns how a field moves, and guesses how it goes on. Its velocity over the next interval is taken to be
/// `keep * velocity + bend * change`, with the two weights fitted by least squares.
class FieldGuess {
public:
    /// The arguments of a `learn` that is put off.
    struct Lesson {
        Quad mean;
        FieldGuess* guess = nullptr;
        const SendPace* pace = nullptr;
    };

    /// Takes the mean velocity since the snapshot before.
    void learn(Quad mean, const SendPace& pace) noexcept;
    /// The same for many fields, and faster: those that keep moving go four at a time.
    static void learn(std::span<const Lesson> lessons) noexcept;
    /// The same with a declared velocity. The change is then how that differs from the mean. So `bend` falls to -1 if
    /// the declared velocity is of no use, and the guess goes by the mean.
    void learn(Quad mean, Quad declared, const SendPace& pace) noexcept;

    /// Nothing is known of how the field moves now: it is new, or has teleported. What was learned is kept.
    void forget_velocity() noexcept {
        velocity_ = change_ = next_ = {};
        moving_ = known_ = false;
    }
    /// The same, but for a declared velocity.
    void start(Quad declared) noexcept;

    /// The field is a vector, and so may be the entity's position.
    void mark_vector() noexcept { is_vector_ = true; }
    [[nodiscard]] bool is_vector() const noexcept { return is_vector_; }

    /// False if the guess is that it stands still.
    [[nodiscard]] bool moving() const noexcept { return moving_; }
    /// One over the horizon.
    [[nodiscard]] float risk(const SendPace& pace) const noexcept {
        return (fit_.surprise * (declared_ ? bridging::declared_surprise : 1) + bridging::least_surprise) *
               pace.risk_scale();
    }
    /// How far ahead it is worth guessing.
    [[nodiscard]] float reach(const SendPace& pace) const noexcept {
        return (std::max)({bridging::reach_share / risk(pace), bridging::least_reach, pace.interval()});
    }
    /// It has moved lately, so its `risk` may set the delay.
    [[nodiscard]] bool has_say() const noexcept { return fit_.moves > 0 && fit_.rested < bridging::longest_rest; }
    /// How much `risk` is then to be believed, from 0 to 1.
    [[nodiscard]] float weight() const noexcept { return (std::min)(fit_.moves, 32.0F) / 32; }
    /// The square of its typical speed while it moves. Zero if it never has.
    [[nodiscard]] float speed2() const noexcept { return fit_.speed2; }

    /// The mean velocity that it expects over the next interval.
    [[nodiscard]] Quad next() const noexcept { return next_; }

    /// The way from the newest snapshot to the guess, `ahead` of it.
    [[nodiscard]] Quad way(float ahead, const SendPace& pace) const noexcept {
        return ahead <= pace.interval() ? near_way(ahead, pace.interval()) : far_way(ahead, pace.interval());
    }
    /// The same for at most one interval. A field with a declared velocity sets out as declared.
    [[nodiscard]] Quad near_way(float ahead, float interval) const noexcept {
        if (!declared_) return next_ * ahead;
        return (next_ - change_ * (greater(fit_.bend, 0) * (1 - ahead / interval))) * ahead;
    }

private:
    /// Learns from how wrong the last guess was. Returns whether `mean` is a velocity to go on with.
    bool score(Quad mean, const SendPace& pace) noexcept;
    /// False, with nothing learned, if one of them stops or leaps.
    static bool learn_four(const std::array<const Lesson*, 4>& lessons) noexcept;
    void go_on(Quad velocity, Quad change) noexcept;
    [[nodiscard]] Quad far_way(float ahead, float interval) const noexcept;

    Quad velocity_, change_, next_;
    FieldFit<float> fit_;
    bool known_ = false; ///< `velocity_` was measured.
    bool moving_ = false;
    bool declared_ = false;
    bool blocked_ = false; ///< It stood still in the last snapshot, though it declared a velocity.
    bool is_vector_ = false;
};

} // namespace legato::detail
