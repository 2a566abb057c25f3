#pragma once

#include <legato/core/detail/base/identical.hpp>
#include <legato/core/detail/rules/glide.hpp>
#include <legato/core/stamp.hpp>
#include <legato/predict/correction.hpp>
#include <legato/predict/detail/game.hpp>
#include <legato/predict/detail/held_log.hpp>

#include <algorithm>
#include <optional>
#include <utility>

namespace legato {

/// Settings of a HeldInputPredictor.
struct HeldInputPredictorOptions {
    /// The share of the error that one sample removes, clamped to [0, 1]. More samples thus correct faster.
    /// Take 1 if the client's move function and inputs are exact, and less the noisier the samples are.
    double blend = 0.25;
    /// Hides the step that a sample makes. An error over its `snap_distance` is removed whole, and shown at once.
    SmoothingOptions smoothing{};
    /// The longest step that the move function can take, at least 1 ms. A longer frame is cut into equal steps.
    Duration max_step = std::chrono::milliseconds{50};
    /// The most time that one call simulates, up to a minute. A sample further from the present is refused.
    Duration max_age = std::chrono::seconds{2};
    /// Changes of input kept, from 1 to 65,536: enough for the age of a sample. The oldest stands for those before.
    std::size_t capacity = 32;
};

/// What a HeldInputPredictor's move function takes as its last argument.
struct HeldStep {
    float seconds = 0; ///< The step's length.
    Duration length{}; ///< The same, exactly.
    GameTime time{};   ///< When it ends.
    /// This time has been simulated before, so what happens in it may have been played already.
    bool replay = false;
};

/// Draws an entity in the present by moving it on, for a server that applies an input until the next one comes.
/// Each sample is brought up to date with the inputs that were held since its stamp, and the state moves toward that.
///
/// `Move` is the game's move function. It may be a lambda with no captures:
///
///     void move(State&, const Input& [, const Context&], legato::HeldStep);
///
/// Until a teleport or the first sample places the entity, its state is `State{}`.
template <class State, class Input, auto Move, class Context = NoContext, const auto& Rules = rules_of<State>>
class HeldInputPredictor {
public:
    /// Uses the default options.
    HeldInputPredictor() : HeldInputPredictor{HeldInputPredictorOptions{}} {}
    /// Takes all its memory from `memory`, at once.
    explicit HeldInputPredictor(const HeldInputPredictorOptions& options,
                                std::pmr::memory_resource* memory = std::pmr::get_default_resource())
        : options_{options}, log_{options.capacity, memory} {
        using namespace std::chrono_literals;
        detail::checked_smoothing(options.smoothing, detail::measurable<State, Rules>);
        LEGATO_ASSERT(detail::within(options.blend), "blend must be a finite number");
        LEGATO_ASSERT(options.max_step >= 1ms, "max_step must be at least 1 ms");
        LEGATO_ASSERT(options.max_age > 0s && options.max_age <= 1min, "max_age must be above zero, up to a minute");
    }

    /// The input from now on.
    void hold(const Input& input) {
        if (!detail::identical(input_, input)) log_.cut();
        input_ = input;
    }

    /// Once a frame, or once a tick: moves it up to `time`, which is on the timeline of the stamps. The first call
    /// only sets the time. No time, or an earlier time or epoch, does nothing. A new epoch forgets all but the state.
    void advance(const std::optional<RenderTime>& time) {
        if (!time || !enter({time->time, time->epoch})) return;
        const GameTime now = time->time;
        if (!time_ || (!running_ && now < *time_)) start(now);
        running_ = true;
        if (now <= *time_) return;

        const GameTime from = (std::max)(resume(now), detail::sub(now, options_.max_age));
        const std::int64_t steps = count_steps(now - from, options_.max_step);
        if (active_ && placed_ && from < now) {
            State next = state_;
            run(next, input_, from, now, steps, false);
            glide_.cut(state_, next);
            if (is_finite<State, Rules>(next)) state_ = std::move(next);
        }
        if (from < now) forgotten_ = (std::max)(forgotten_, log_.record(from, now, steps, input_, active_));
        glide_.advance(options_.smoothing, detail::sub(now, *time_));
        time_ = now;
    }

    /// The server had `truth` at `stamp`. Fields that do not blend, and velocities, are taken whole, and so is a first
    /// sample. A stamp a little ahead counts as now. Refused are a stamp that was seen (`duplicate`), one before the
    /// last, a teleport or `max_age` (`stale`), one over `max_age` ahead (`premature`), and a state that is not finite
    /// or does not stay so (`invalid`). If the next frame runs past a stamp that was well ahead, as after a freeze,
    /// it starts from that sample.
    Correction reconcile(Stamp stamp, const State& truth) { return detail::count(stats_, take(stamp, truth, nullptr)); }
    /// For an entity whose input the client learns from its samples: `input` has been held since `stamp`, and stays so.
    Correction reconcile(Stamp stamp, const State& truth, const Input& input) {
        return detail::count(stats_, take(stamp, truth, &input));
    }

    /// What to draw: the state, plus what is left of the corrections.
    [[nodiscard]] State drawn() const {
        State result = state_;
        glide_.apply(result);
        return result;
    }

    /// The prediction for `time()`. Game logic reads this one.
    [[nodiscard]] const State& state() const noexcept { return state_; }
    /// The one that is held.
    [[nodiscard]] const Input& input() const noexcept { return input_; }
    /// Nothing before the first frame or sample.
    [[nodiscard]] std::optional<GameTime> time() const noexcept { return time_; }
    /// Whether what is drawn is still gliding after a correction.
    [[nodiscard]] bool easing() const noexcept { return glide_.easing(); }
    /// Figures for a net graph.
    [[nodiscard]] PredictionStats stats() const noexcept { return stats_; }

    /// What `Move` reads besides the input. Replays use the newest, and `HeldStep::time` to look into its past.
    [[nodiscard]] const Context& context() const noexcept { return context_; }
    /// The context from now on. It causes no replay by itself.
    void set_context(const Context& context) { context_ = context; }

    /// While inactive (dead, stunned), the move function does not run, and each sample is taken whole.
    void set_active(bool active) noexcept {
        if (std::exchange(active_, active) != active) log_.cut();
    }
    /// As last set. It starts true.
    [[nodiscard]] bool active() const noexcept { return active_; }

    /// Moves at once. The input stays. Samples from before now are `stale`, so none can undo it.
    Outcome teleport(const State& state) {
        if (!is_finite<State, Rules>(state)) return Outcome::invalid;
        state_ = state;
        placed_ = true;
        early_.reset();
        teleported_ = time_.value_or(detail::earliest_time);
        glide_.reset();
        return Outcome::replaced;
    }

    /// Ends the ease and takes new options. Options that are not `valid()` are `invalid`, and change nothing.
    Outcome set_smoothing(const SmoothingOptions& options) {
        if (!options.valid()) return Outcome::invalid;
        options_.smoothing = detail::checked_smoothing(options, detail::measurable<State, Rules>);
        glide_.reset();
        return Outcome::replaced;
    }

    /// As newly made. Only the context stays.
    void reset() {
        forget();
        state_ = State{};
        input_ = Input{};
        timeline_ = {};
        active_ = true;
        stats_ = {};
    }

private:
    using Run = typename detail::HeldLog<Input>::Run;

    struct Early {
        GameTime time{};
        State state{};
        std::optional<Input> learned{};
    };

    /// Keeps the newest, unless that is too far off to be of the same run: a wild stamp must not keep out true ones.
    void keep_early(GameTime time, const State& truth, const Input* learned) {
        if (!running_ || detail::sub(time, *time_) <= options_.max_step) return;
        if (early_ && early_->time > time && detail::sub(early_->time, time) <= options_.max_age) return;
        early_ = Early{time, truth, learned != nullptr ? std::optional{*learned} : std::nullopt};
    }

    /// Where the frame that ends at `now` starts: at a sample from within it, or else at the last frame.
    GameTime resume(GameTime now) {
        if (!early_) return *time_;
        const Early early = *std::exchange(early_, std::nullopt);
        if (early.time > now) return *time_;
        state_ = early.state;
        placed_ = true;
        last_stamp_ = early.time;
        if (early.learned) hold(*early.learned);
        glide_.reset();
        return early.time;
    }

    /// A step may be 1% over, so that a stamp which was rounded does not add one.
    static std::int64_t count_steps(Duration length, Duration step) noexcept {
        return 1 + (length - (std::min)(length, step / 100)) / step;
    }

    void run(State& state, const Input& input, GameTime from, GameTime to, std::int64_t steps, bool replay) const {
        for (; steps > 0; --steps) {
            const Duration length = (to - from) / steps;
            from += length;
            const HeldStep step{static_cast<float>(to_seconds(length)), length, from, replay};
            detail::run_move<Move>(state, input, context_, step);
        }
    }

    /// Brings a state from `since` to the present, and gives the number of steps.
    std::int32_t project(State& state, GameTime since, const Input* learned) {
        std::int64_t total = 0;
        const auto replay = [&](const Run& part, GameTime from) {
            if (!part.active) return;
            const Duration usual = (std::max)(part.length / part.steps, shortest_step);
            const std::int64_t steps = count_steps(part.time - from, usual);
            run(state, learned != nullptr ? *learned : part.input, from, part.time, steps, true);
            total += steps;
        };
        if (!log_.empty())
            log_.since(since, replay);
        else if (since < *time_)
            replay(Run{*time_, (std::min)(options_.max_step, TickRate{60}.interval()), 1, true, input_}, since);
        return static_cast<std::int32_t>(total);
    }

    Correction take(Stamp stamp, const State& truth, const Input* learned) {
        Correction correction{.outcome = is_finite<State, Rules>(truth) ? admit(stamp) : Outcome::invalid};
        if (accepted(correction.outcome) || correction.outcome == Outcome::premature)
            keep_early(stamp.time, truth, learned);
        if (!accepted(correction.outcome)) return correction;
        const GameTime since = (std::min)(stamp.time, *time_);
        State goal = truth;
        if (active_) correction.replayed = project(goal, since, learned);
        if (!is_finite<State, Rules>(goal)) return {.outcome = Outcome::invalid};

        last_stamp_ = stamp.time;
        if (learned != nullptr) {
            log_.since(since, [learned](Run& part, GameTime) { part.input = *learned; });
            input_ = *learned;
        } else if (since < forgotten_) {
            ++stats_.overflows;
        }
        if (std::exchange(placed_, true))
            approach(goal, correction);
        else
            state_ = std::move(goal);
        return correction;
    }

    void approach(const State& goal, Correction& correction) {
        const auto& snap = options_.smoothing.snap_distance;
        State from = state_;
        detail::copy_cut<Rules>(from, goal, state_, goal);
        const bool whole = !active_ || (snap && detail::rule<State, Rules>.distance(from, goal) > *snap);
        const double left = whole ? 0 : 1 - detail::unit(options_.blend);
        const State before = std::exchange(state_, left > 0 ? shift<State, Rules>(goal, goal, from, left) : goal);
        detail::measure<Rules>(correction, before, state_);
        glide_.correct(options_.smoothing, before, state_);
    }

    Outcome admit(Stamp stamp) {
        if (!enter(stamp)) return Outcome::stale;
        if (stamp.time == last_stamp_) return Outcome::duplicate;
        if (!running_ && stamp.time > time_.value_or(detail::earliest_time)) time_ = stamp.time;
        if (!time_ || stamp.time < teleported_ || stamp.time < last_stamp_) return Outcome::stale;
        const Duration age = detail::sub(*time_, stamp.time);
        if (age > options_.max_age) return Outcome::stale;
        return age < -options_.max_age ? Outcome::premature : Outcome::added;
    }

    /// False for an earlier epoch.
    bool enter(Stamp stamp) {
        const detail::EpochStep step = detail::follow(timeline_, stamp);
        if (step == detail::EpochStep::newer) forget();
        return step != detail::EpochStep::older;
    }

    /// The first frame overrules the samples that set the time before it.
    void start(GameTime now) noexcept {
        time_ = now;
        teleported_ = (std::min)(teleported_, now);
        if (last_stamp_ > detail::add(now, options_.max_age)) last_stamp_.reset();
    }

    void forget() noexcept {
        log_.clear();
        glide_.reset();
        time_.reset();
        last_stamp_.reset();
        early_.reset();
        teleported_ = forgotten_ = detail::earliest_time;
        running_ = placed_ = false;
    }

    /// Bounds the steps of a replay, however short the frames were.
    static constexpr Duration shortest_step = std::chrono::milliseconds{1};

    HeldInputPredictorOptions options_;
    State state_{};
    Input input_{};
    Context context_{};
    detail::HeldLog<Input> log_;
    detail::Glide<State, Rules> glide_;
    std::optional<GameTime> time_, last_stamp_;
    std::optional<Early> early_;                  ///< A sample from well ahead of the last frame.
    GameTime teleported_ = detail::earliest_time; ///< When it last did.
    GameTime forgotten_ = detail::earliest_time;  ///< The inputs before this have left the log.
    detail::TimelineId timeline_;
    bool running_ = false; ///< A frame has set the time. Until then, samples do.
    bool placed_ = false;
    bool active_ = true;
    PredictionStats stats_;
};

} // namespace legato
