#pragma once

// The arithmetic of bridging, for one field of up to four numbers. It knows no state and no rule: it takes offsets
// between values, and gives offsets to add. Times are seconds, and velocities are per second.
// docs/bridging.md explains the method, and bench/screen measures it.

#include <legato/core/detail/base/finite.hpp>
#include <legato/core/detail/bridge/quad.hpp>
#include <legato/core/foresight.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

namespace legato::detail {

/// The constants of the method.
namespace bridging {

// Fitted to the recorded games and networks.
inline constexpr float motion_memory = 8;    ///< Of the fit and of the typical speed.
inline constexpr float surprise_memory = 45; ///< Long, since the delay follows it, and each change of delay shows.
inline constexpr float miss_damping =
    12; ///< A miss of one typical speed counts 1 / 13 in the fit, so bounces do not sway it.
inline constexpr float most_acceleration =
    5; ///< In typical speeds a second. More is a collision, which will not go on.
inline constexpr float worst_surprise = 2;
inline constexpr float least_surprise = 0.005F;
inline constexpr float declared_surprise = 1.2F; ///< Spends part of what a declared velocity gains on fewer glitches.
inline constexpr float reach_share = 0.8F;       ///< Of the horizon.
inline constexpr float least_reach = 0.1F;
inline constexpr float glide_time = 0.25F;  ///< The time constant of a glide,
inline constexpr float least_glide = 0.02F; ///< whose speed is this share of the typical speed more, so that it ends,
inline constexpr float most_glide = 0.35F;  ///< and at most this share, so that it does not show.
inline constexpr float rush_beyond = 0.1F;  ///< But what is further off than this much typical travel
inline constexpr float rush_time = 0.02F;   ///< goes with this time constant.

// Not fitted.
inline constexpr float first_surprise = 0.2F; ///< What is assumed of a newcomer, with the weight of five snapshots.
inline constexpr float wild_speed = 6;        ///< In typical speeds. A lone step this fast is a teleport with no mark.
inline constexpr float usual_interval = 0.033F; ///< At which surprise means the same as at any other.
inline constexpr float longest_rest = 5;        ///< After this, a field has no say in the delay.
inline constexpr float least_speed2 = 1e-20F,
                       most_speed2 = 1e30F; ///< Squares between these neither vanish nor overflow.

// Of the least squares.
inline constexpr float faintest_sum =
    1e-12F; ///< Cutting off here keeps denormal numbers, which are slow, out of the sums.
inline constexpr float prior_keep = 0.25F; ///< With little to go by, `keep` stays near 1,
inline constexpr float prior_bend = 1e-5F; ///< and `bend` near 0.

} // namespace bridging

/// How often one entity is sent.
class SendPace {
public:
    /// Takes the time since the snapshot before, which is above zero. If nothing `changed` in it, it may be the
    /// heartbeat of a rest, which says nothing of how long the entity goes unsent while it moves.
    void observe(float gap, bool changed) noexcept {
        const bool first = gap_ == 0;
        const float interval = first ? gap : (std::min)({gap, gap_, 2 * interval_}); // Loss only lengthens a gap.
        if (std::abs(interval - interval_) > interval_ / 64) {
            interval_ = interval;
            risk_scale_ = 1 / std::sqrt(interval * bridging::usual_interval);
        }
        if (changed) longest_ = first ? gap : (std::max)(longest_ * 0.97F, (std::min)(gap, 2 * longest_));
        change_share_ = 2 * interval_ / (gap + (first ? gap : gap_));
        gap_ = gap;
    }

    [[nodiscard]] float gap() const noexcept { return gap_; }
    [[nodiscard]] float interval() const noexcept { return interval_; }
    /// Turns the difference of the last two velocities into a change per interval.
    [[nodiscard]] float change_share() const noexcept { return change_share_; }
    /// Turns surprise into risk, which is one over the horizon.
    [[nodiscard]] float risk_scale() const noexcept { return risk_scale_; }
    /// The last gap was a rest or an outage, and tells nothing of how good guesses are.
    [[nodiscard]] bool lapsed() const noexcept { return gap_ > 4.5F * interval_; }
    /// If the link has gone on for longer than this without the entity, it is no longer sent.
    [[nodiscard]] float patience() const noexcept { return (std::max)(2.5F * interval_, 1.5F * longest_); }

private:
    float gap_ = 0, interval_ = 0.1F, longest_ = 0.1F, change_share_ = 0, risk_scale_ = 17.4F;
};

/// Learns how a field moves, and guesses how it goes on. Its velocity over the next interval is taken to be
/// `keep * velocity + bend * change`, with the two weights fitted by least squares.
class FieldGuess {
public:
    /// Takes the mean velocity since the snapshot before.
    LEGATO_INLINE void learn(Quad mean, const SendPace& pace) noexcept {
        const Quad before = velocity_;
        const bool had_velocity = known_;
        if (!score(mean, pace)) return;
        velocity_ = mean;
        change_ = had_velocity && !pace.lapsed() ? limited((mean - before) * pace.change_share(), pace) : Quad{};
    }

    /// The same with a declared velocity. The change is then how that differs from the mean. So `bend` falls to -1 if
    /// the declared velocity is of no use, and the guess goes by the mean.
    void learn(Quad mean, Quad declared, const SendPace& pace) noexcept {
        const bool set_off = !moving_ && rested_ > 0 && !blocked_, sound = is_speed(dot(declared, declared));
        declared_ = true;
        if (score(mean, pace)) {
            velocity_ = sound ? declared : Quad{};
            change_ = bend_ > 0 ? limited(velocity_ - mean, pace) : velocity_ - mean;
        } else if (set_off && sound) {
            start(declared);
        }
        blocked_ = sound && rested_ > 0; // If it has not moved by the next snapshot, it is pushing against a wall.
    }

    /// Nothing is known of how the field moves now: it is new, or has teleported. What was learned is kept.
    void forget_velocity() noexcept {
        velocity_ = change_ = {};
        moving_ = known_ = false;
    }
    /// The same, but for a declared velocity.
    void start(Quad declared) noexcept {
        forget_velocity();
        const float speed2 = dot(declared, declared);
        if (!is_speed(speed2)) return;
        velocity_ = declared;
        moving_ = true;
        if (moves_ == 0) speed2_ = speed2;
    }

    /// False if the guess is that it stands still.
    [[nodiscard]] bool moving() const noexcept { return moving_; }
    /// One over the horizon.
    [[nodiscard]] float risk(const SendPace& pace) const noexcept {
        return (surprise_ * (declared_ ? bridging::declared_surprise : 1) + bridging::least_surprise) *
               pace.risk_scale();
    }
    /// How far ahead it is worth guessing.
    [[nodiscard]] float reach(const SendPace& pace) const noexcept {
        return (std::max)({bridging::reach_share / risk(pace), bridging::least_reach, pace.interval()});
    }
    /// How much `risk` is to be believed, from 0 to 1.
    [[nodiscard]] float weight() const noexcept {
        return rested_ < bridging::longest_rest ? (std::min)(moves_ / 32, 1.0F) : 0;
    }
    /// The square of its typical speed while it moves. Zero if it never has.
    [[nodiscard]] float speed2() const noexcept { return speed2_; }

    /// The mean velocity that it expects over the next interval.
    [[nodiscard]] Quad next() const noexcept { return velocity_ * keep_ + change_ * bend_; }

    /// The way from the newest snapshot to the guess, `ahead` of it.
    [[nodiscard]] Quad way(float ahead, const SendPace& pace) const noexcept {
        const Quad next = this->next();
        const float interval = pace.interval();
        if (ahead <= interval) {
            if (!declared_ || bend_ <= 0) return next * ahead;
            return (next - change_ * (bend_ * (1 - ahead / interval))) * ahead; // It sets out as declared.
        }

        // Each further interval keeps a share of the velocity, and adds the change again. These are close to the sums.
        const float more = ahead / interval - 1, lost = (1 - keep_) * more;
        const float run = 1 + keep_ * more / (1 + 0.5F * lost);
        const float curve = (declared_ ? 1.6F : 0.8F) * (std::max)(bend_, 0.0F) * more * (more + 1) / (2 + lost);
        return (next * run + change_ * curve) * interval;
    }

private:
    static bool is_speed(float speed2) noexcept {
        return magnitude(speed2) >= magnitude(bridging::least_speed2) &&
               magnitude(speed2) <= magnitude(bridging::most_speed2);
    }

    [[nodiscard]] Quad limited(Quad change, const SendPace& pace) const noexcept {
        const float most = bridging::most_acceleration * pace.interval();
        const float most2 = most * most * speed2_, size2 = dot(change, change);
        return size2 > most2 ? change * std::sqrt(most2 / size2) : change;
    }

    /// Learns from how wrong the last guess was. Returns whether `mean` is a velocity to go on with.
    LEGATO_INLINE bool score(Quad mean, const SendPace& pace) noexcept {
        const float speed2 = dot(mean, mean), gap = pace.gap();
        const bool moved = is_speed(speed2);
        if (!moved && !moving_) { // A rest is no evidence that guesses are good.
            rested_ = (std::min)(rested_ + gap, bridging::longest_rest);
            known_ = true;
            last_speed2_ = 0;
            return false;
        }
        const float usual2 = (std::max)(bridging::wild_speed * bridging::wild_speed * speed2_, 4 * last_speed2_);
        last_speed2_ = moved ? speed2 : 0;
        rested_ = moved ? 0 : gap;
        if (moved && moves_ >= 4 && speed2 > usual2) {
            change_ = {};
            return false;
        }

        if (!moved) mean = {};
        moves_ = (std::min)(moves_ + 1, 1e6F);
        const float share = (std::min)(gap / bridging::motion_memory, 0.25F);
        if (moved || moves_ > 1) speed2_ += (last_speed2_ - speed2_) * (std::max)(share, 1 / moves_);
        if (known_ && !pace.lapsed() && is_speed(speed2_)) fit(mean, gap, share);
        if (!moved) velocity_ = change_ = {};
        known_ = true;
        return moving_ = moved;
    }

    LEGATO_INLINE void fit(Quad mean, float gap, float share) noexcept {
        // A miss of half the typical speed is a glitch, and a surprise of 1.
        const Quad miss = mean - next();
        const float miss2 = dot(miss, miss), surprise = (std::min)(4 * miss2 / speed2_, bridging::worst_surprise);
        surprise_ += (surprise + 1e-9F - surprise_) *
                     (std::max)((std::min)(gap / bridging::surprise_memory, 0.25F), 1 / (moves_ + 5));

        const float weight = 1 / (speed2_ + bridging::miss_damping * miss2), kept = 1 - share;
        vv_ = vv_ * kept + dot(velocity_, velocity_) * weight;
        vc_ = vc_ * kept + dot(velocity_, change_) * weight;
        cc_ = cc_ * kept + dot(change_, change_) * weight;
        vm_ = vm_ * kept + dot(velocity_, mean) * weight;
        cm_ = cm_ * kept + dot(change_, mean) * weight;
        if (moves_ < 16 || ++unsolved_ % 4 == 0) solve();
    }

    void solve() noexcept;

    Quad velocity_, change_;
    float keep_ = 1, bend_ = 0;
    float vv_ = 0, vc_ = 0, cc_ = 0, vm_ = 0, cm_ = 0; ///< Fading sums of products of velocity, change and next mean.
    float speed2_ = 0, last_speed2_ = 0;
    float surprise_ = bridging::first_surprise; ///< About how often a guess one interval ahead is a glitch.
    float moves_ = 0;                           ///< Snapshots that it has learned from.
    float rested_ = 0;
    std::uint8_t unsolved_ = 0;
    bool known_ = false; ///< `velocity_` was measured.
    bool moving_ = false;
    bool declared_ : 1 = false;
    bool blocked_ : 1 = false; ///< It stood still in the last snapshot, though it declared a velocity.
};

/// How much of any glide one frame takes away.
struct GlideStep {
    float fade = 0, least = 0, most = 0, rush = 0;

    GlideStep() = default;
    explicit GlideStep(Duration elapsed) noexcept;

    /// What is left of an offset of `size` seconds of typical travel.
    [[nodiscard]] float left_of(float size) const noexcept {
        const float gone =
            (std::min)(size * fade + least, most) + (std::max)(size - bridging::rush_beyond, 0.0F) * rush;
        return (std::max)(size - gone, 0.0F);
    }
};

/// The offset by which a field is drawn off its path, after a wrong guess.
class FieldGlide {
public:
    /// `speed2` is the square of the field's typical speed. What has never moved does not glide.
    void begin(Quad offset, float speed2) noexcept {
        set_offset(offset);
        measure(speed2);
    }
    /// The two halves of `begin`.
    void set_offset(Quad offset) noexcept { direction_ = offset; }
    void measure(float speed2) noexcept {
        const Quad offset = std::exchange(direction_, Quad{});
        const float size2 = dot(offset, offset);
        size_ = 0;
        if (speed2 < bridging::least_speed2 || magnitude(size2) > magnitude(bridging::most_speed2)) return;
        if (size2 <= speed2 * 1e-12F || size2 > speed2 * 1e4F) return; // Too little to see, or too much to cross.
        size_ = std::sqrt(size2 / speed2);
        direction_ = offset * (1 / size_);
    }
    void advance(const GlideStep& step) noexcept { size_ = step.left_of(size_); }
    void stop() noexcept { size_ = 0; }

    [[nodiscard]] bool running() const noexcept { return size_ > 0; }
    [[nodiscard]] Quad offset() const noexcept { return direction_ * size_; }

private:
    Quad direction_; ///< As long as the typical speed.
    float size_ = 0;
};

/// Pools the risks of many entities into a Foresight.
class RiskPool {
public:
    void add(float risk, float weight) noexcept {
        risks_ += risk * weight;
        weights_ += weight;
        filling_ = true;
    }
    /// Ends a frame. While nothing moves, the horizon stays what it was.
    void close() noexcept;
    /// The last frame added nothing.
    [[nodiscard]] bool empty() const noexcept { return empty_; }
    /// For entities that are guessed up to `cap` ahead.
    [[nodiscard]] Foresight foresight(Duration cap) const noexcept;

private:
    float risks_ = 0, weights_ = 0;
    float risk_ = bridging::first_surprise / bridging::usual_interval, weight_ = 0;
    bool filling_ = false, empty_ = true;
};

/// The Foresight of entities with this mean risk, which are guessed up to `cap` ahead.
[[nodiscard]] Foresight foresight_for(float risk, float weight, Duration cap) noexcept;

/// When the link has been silent for this long after guessing stopped, an entity goes back to its last true state.
inline constexpr Duration longest_silence = std::chrono::milliseconds{500};

} // namespace legato::detail
