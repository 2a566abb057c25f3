#pragma once

#include <legato/core/detail/base/identical.hpp>
#include <legato/core/detail/rules/glide.hpp>
#include <legato/predict/correction.hpp>
#include <legato/predict/detail/game.hpp>
#include <legato/predict/detail/tick_log.hpp>
#include <legato/predict/tick_pair.hpp>

#include <algorithm>
#include <concepts>
#include <optional>
#include <span>
#include <utility>

namespace legato {

/// Settings of a Predictor.
struct PredictorOptions {
    /// Unacknowledged inputs kept, from 1 to 65,536: the tick rate times the worst round trip. With too few, acks
    /// come too late to be replayed, and are `stale`.
    std::size_t capacity = 256;
    /// How corrections are hidden.
    SmoothingOptions smoothing{};
};

/// What a Predictor's move function may take as its last argument.
struct PredictorStep {
    /// The tick that is being run.
    std::int64_t tick = 0;
    /// The tick is being run again, or was skipped and is being filled in. Its effects may have been played already,
    /// or may be new: push them to a TickEvents, which plays each once.
    bool replay = false;
};

/// The inputs that the server has not acknowledged, oldest first. `inputs[i]` is for tick `first_tick + i`.
template <class Input>
struct PendingInputs {
    std::int64_t first_tick = 0;     ///< Of the oldest.
    std::span<const Input> inputs{}; ///< One for each tick.

    /// The newest `count` of them, for a packet of limited size.
    [[nodiscard]] constexpr PendingInputs newest(std::size_t count) const noexcept {
        if (count >= inputs.size()) return *this;
        return {detail::tick_after(first_tick, static_cast<std::int64_t>(inputs.size() - count)), inputs.last(count)};
    }
};

/// The local player, for a server that takes one input per tick. Inputs act at once. When the server's state for a
/// past tick differs, the later inputs are replayed on it, and what is drawn glides to the result.
///
/// `Move` is the game's move function for one tick. It may be a lambda with no captures:
///
///     void move(State&, const Input& [, const Context&] [, legato::PredictorStep]);
///
/// In each frame: `reconcile` for each packet, `predict` for each tick, `advance`, and then `drawn`.
template <class State, class Input, auto Move, class Context = NoContext, const auto& Rules = rules_of<State>>
class Predictor {
    static_assert(!std::is_same_v<Input, bool>, "legato: inputs are given as a span, so wrap a bool in a struct");

public:
    /// Uses the default options.
    Predictor() : Predictor{PredictorOptions{}} {}
    /// Takes all its memory from `memory`, at once.
    explicit Predictor(const PredictorOptions& options,
                       std::pmr::memory_resource* memory = std::pmr::get_default_resource())
        : smoothing_{detail::checked_smoothing(options.smoothing, detail::measurable<State, Rules>)},
          log_{options.capacity, memory} {}

    /// Runs one tick. The first may have any number. After that:
    /// - Ticks that were skipped are first run with the last input, as the server does. More than `capacity` are not.
    ///   If the server has told of one of them already, as after a freeze, only those after it are run.
    /// - An earlier tick takes back the inputs from that tick on, and is `replaced`.
    /// - The newest tick again is a `duplicate`, and an acknowledged one is `stale`.
    /// - An input that leads to a state that is not finite is `invalid`, and its tick counts as skipped.
    Outcome predict(std::int64_t tick, Input input) { // NOLINT(performance-unnecessary-value-param): may be pending.
        log_.restore();
        const Outcome outcome = started_ ? seek(tick) : start(tick);
        if (!accepted(outcome)) return outcome;
        if (!run(input, false)) return Outcome::invalid;
        if (early_ && detail::ticks_between(tick, early_->tick) <= 0) early_.reset();
        glide_.cut(previous_, state());
        return outcome;
    }

    /// The server had `truth` after it simulated `tick`. There is no replay if that is just what was predicted and
    /// the context has not changed. The newest ack may come again, with another state. Refused are an ack for a tick
    /// that has not run (`premature`), one from before the last ack, a teleport or the inputs kept (`stale`), and a
    /// state that is not finite (`invalid`). A `premature` ack is kept aside, in case its tick is about to be skipped.
    Correction reconcile(std::int64_t tick, const State& truth) {
        return reconcile(tick, truth, [](const State& a, const State& b) { return detail::identical(a, b); });
    }
    /// The same, where `agrees(predicted, truth)` says what is close enough: for a state that is sent quantised.
    template <std::predicate<const State&, const State&> Agrees>
    Correction reconcile(std::int64_t tick, const State& truth, Agrees agrees) {
        log_.restore();
        Correction correction{.outcome = is_finite<State, Rules>(truth) ? acknowledge(tick) : Outcome::invalid};
        if (correction.outcome == Outcome::premature) keep_early(tick, truth);
        if (!accepted(correction.outcome)) return detail::count(stats_, correction);
        if (!started_)
            place(truth);
        else if (outdated_ || !agrees(std::as_const(log_.states().front()), truth))
            replay(truth, correction);
        return detail::count(stats_, correction);
    }

    /// Once a frame, with the frame's length and `FixedStep::alpha()`. With no alpha, the newest tick is drawn.
    void advance(Duration elapsed, double alpha = 1) {
        glide_.advance(smoothing_, elapsed);
        alpha_ = alpha;
    }

    /// What to draw: between the last two ticks, plus what is left of the corrections.
    [[nodiscard]] State drawn() const {
        State result = unsmoothed();
        glide_.apply(result);
        return result;
    }

    /// The prediction for the newest tick. Game logic reads this one.
    [[nodiscard]] const State& state() const noexcept { return log_.hollow() ? previous_ : log_.newest(); }
    /// Put these in every packet, so that a lost one costs nothing. Valid until the next call that is not const.
    [[nodiscard]] PendingInputs<Input> pending() const noexcept { return {log_.tick(1), log_.inputs()}; }
    /// The newest tick that has run, if any.
    [[nodiscard]] std::optional<std::int64_t> tick() const noexcept {
        return started_ ? std::optional{log_.tick(log_.size())} : std::nullopt;
    }
    /// The newest tick that the server has acknowledged, if any.
    [[nodiscard]] std::optional<std::int64_t> acknowledged() const noexcept { return acked_; }
    /// Whether what is drawn is still gliding after a correction.
    [[nodiscard]] bool easing() const noexcept { return glide_.easing(); }
    /// Figures for a net graph.
    [[nodiscard]] PredictionStats stats() const noexcept { return stats_; }

    /// What the move function reads besides the input. Replays use the newest.
    [[nodiscard]] const Context& context() const noexcept { return context_; }
    /// If it differs, the next ack is replayed even if it agrees.
    void set_context(const Context& context) {
        if (!detail::identical(context_, context)) edit_context() = context;
    }
    /// Always counts as a change. Call it too when something changes that the context points to.
    Context& edit_context() noexcept {
        outdated_ = true;
        return context_;
    }

    /// While inactive (dead, stunned), the state follows the server alone. Inputs are not applied, but they are still
    /// pending, since the server may be active again by the time that they arrive.
    void set_active(bool active) noexcept { outdated_ |= std::exchange(active_, active) != active; }
    /// As last set. It starts true.
    [[nodiscard]] bool active() const noexcept { return active_; }

    /// Moves at once and drops the pending inputs. Acks for the ticks so far are `stale`, so none can undo it.
    Outcome teleport(const State& state) {
        if (!is_finite<State, Rules>(state)) return Outcome::invalid;
        log_.drop_oldest(log_.size());
        place(state);
        teleported_ = started_;
        return Outcome::replaced;
    }

    /// Ends the ease and takes new options. Options that are not `valid()` are `invalid`, and change nothing.
    Outcome set_smoothing(const SmoothingOptions& options) {
        if (!options.valid()) return Outcome::invalid;
        smoothing_ = detail::checked_smoothing(options, detail::measurable<State, Rules>);
        glide_.reset();
        return Outcome::replaced;
    }

    /// As newly made, for a new match or a server that has restarted. Only the context stays.
    void reset() {
        log_.restart(0);
        place(State{});
        last_input_ = Input{};
        acked_.reset();
        alpha_ = 1;
        started_ = teleported_ = outdated_ = false;
        active_ = true;
        stats_ = {};
    }

private:
    struct Ack {
        std::int64_t tick = 0;
        State state{};
    };

    [[nodiscard]] State unsmoothed() const { return detail::between_ticks<Rules>(previous_, state(), alpha_); }

    /// The log must hold no input.
    void place(const State& state) {
        log_.restore();
        previous_ = log_.states().front() = state;
        early_.reset();
        glide_.reset();
    }

    /// Adds a tick, unless its state would not be finite.
    bool run(const Input& input, bool replay) {
        State next = state();
        if (active_) detail::run_move<Move>(next, input, context_, PredictorStep{log_.tick(log_.size() + 1), replay});
        if (!is_finite<State, Rules>(next)) return false;
        if (log_.size() == log_.capacity()) {
            log_.drop_oldest(1);
            teleported_ = false;
            ++stats_.overflows;
        }
        previous_ = state();
        log_.push(input, next);
        last_input_ = input;
        return true;
    }

    /// An ack from before the first input is where the prediction starts, unless its tick makes no sense.
    Outcome start(std::int64_t tick) {
        started_ = true;
        outdated_ = false;
        if (acked_ && !can_fill(detail::ticks_between(*acked_, tick))) acked_.reset();
        log_.restart(acked_.value_or(detail::tick_after(tick, -1)));
        const Outcome outcome = seek(tick);
        glide_.reset();
        return outcome;
    }

    [[nodiscard]] bool can_fill(std::int64_t ahead) const noexcept {
        return ahead >= 1 && ahead <= static_cast<std::int64_t>(log_.capacity());
    }

    [[nodiscard]] std::int64_t ticks_ahead(std::int64_t tick) const noexcept {
        return detail::ticks_between(log_.tick(log_.size()), tick);
    }

    /// Keeps the newest, unless that is too far off to be of the same run: a wild tick must not keep out true ones.
    void keep_early(std::int64_t tick, const State& truth) {
        if (!early_ || !can_fill(detail::ticks_between(tick, early_->tick))) early_ = Ack{tick, truth};
    }

    /// Goes on from the server's state for a tick that was skipped.
    void resume(const Ack& ack) {
        log_.restart(ack.tick);
        log_.states().front() = ack.state;
        acked_ = ack.tick;
        teleported_ = outdated_ = false;
    }

    /// Makes `tick` the next one to run.
    Outcome seek(std::int64_t tick) {
        const std::int64_t ahead = ticks_ahead(tick);
        if (ahead == 1) [[likely]]
            return Outcome::added;
        if (ahead == 0) return Outcome::duplicate;
        if (acked_ && detail::ticks_between(*acked_, tick) <= 0) return Outcome::stale;

        const State before = state();
        if (early_ && ticks_ahead(early_->tick) > 0 && ticks_ahead(early_->tick) < ahead) resume(*early_);
        const std::int64_t last = detail::tick_after(tick, -1), kept = detail::ticks_between(log_.base(), last);
        if (can_fill(ticks_ahead(tick))) {
            for (std::int64_t left = ticks_ahead(tick) - 1; left > 0 && run(last_input_, true);) --left;
        } else if (kept >= 0 && kept < static_cast<std::int64_t>(log_.size())) {
            log_.keep_oldest(static_cast<std::size_t>(kept));
        }
        if (log_.tick(log_.size()) != last) log_.restart(last);
        previous_ = state();
        glide_.correct(smoothing_, before, state());
        return ahead > 0 ? Outcome::added : Outcome::replaced;
    }

    /// Drops the inputs up to `tick`, if an ack for it can be replayed.
    Outcome acknowledge(std::int64_t tick) {
        if (started_) {
            const std::int64_t count = detail::ticks_between(log_.base(), tick);
            if (count < (teleported_ ? 1 : 0)) return Outcome::stale;
            if (count > static_cast<std::int64_t>(log_.size())) return Outcome::premature;
            log_.drop_oldest(static_cast<std::size_t>(count));
            teleported_ = false;
        } else if (acked_ && detail::ticks_between(*acked_, tick) < 0) {
            return Outcome::stale;
        }
        return std::exchange(acked_, tick) == tick ? Outcome::replaced : Outcome::added;
    }

    /// Runs the pending inputs again, from the log's first state. Out of line, so that `Move` is inlined here.
    LEGATO_NOINLINE void rerun() {
        State* out = log_.states().data();
        State next = *out;
        PredictorStep step{log_.base(), true};
        for (const Input& input : log_.inputs()) {
            step.tick = detail::tick_after(step.tick, 1);
            detail::run_move<Move>(next, input, context_, step);
            *++out = next;
        }
    }

    void replay(const State& truth, Correction& correction) {
        const State before = state(), shown = unsmoothed();
        const std::span<State> states = log_.states();
        states.front() = truth;
        outdated_ = false;
        if (active_) {
            rerun();
            correction.replayed = static_cast<std::int32_t>(log_.size());
        }
        if (!active_ || !is_finite<State, Rules>(state())) std::fill(states.begin() + 1, states.end(), states.front());

        // With no input left, the tick before is unknown, so it moves along with the newest.
        previous_ = log_.size() == 0 ? shift<State, Rules>(previous_, before, state(), 1) : states[log_.size() - 1];
        if (log_.size() == 0) detail::copy_cut<Rules>(previous_, state(), before, state());
        if (!is_finite<State, Rules>(previous_)) previous_ = state();
        detail::measure<Rules>(correction, before, state());
        glide_.correct(smoothing_, shown, unsmoothed());
    }

    SmoothingOptions smoothing_;
    detail::TickLog<State, Input> log_;
    State previous_{}; ///< The tick before the newest, for drawing only.
    Input last_input_{};
    Context context_{};
    detail::Glide<State, Rules> glide_;
    std::optional<std::int64_t> acked_;
    std::optional<Ack> early_; ///< For a tick that has not run.
    double alpha_ = 1;
    bool started_ = false; ///< A tick has run.
    bool active_ = true;
    bool outdated_ = false;   ///< The log was predicted under another context, or while inactive.
    bool teleported_ = false; ///< The log's base state comes from a teleport, which the ack of its tick predates.
    PredictionStats stats_;
};

} // namespace legato
