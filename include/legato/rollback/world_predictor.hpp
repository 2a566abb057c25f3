#pragma once

#include <legato/core/blend.hpp>
#include <legato/core/detail/base/identical.hpp>
#include <legato/predict/predictor.hpp>
#include <legato/rollback/detail/player_inputs.hpp>
#include <legato/rollback/plan.hpp>
#include <legato/sync/tick_pacer.hpp>

#include <concepts>

namespace legato {

/// Predicts a whole world ahead of its server. The game owns the world and `slot_count()` saved copies of it, and is
/// told what to load, run and save. A frame has at most one replay, from the newest snapshot.
///
///     if (const auto slot = predictor.reconcile(snapshot.tick)) saved[*slot] = snapshot.world;
///
///     predictor.hold(me, pad);
///     for (const auto& step : predictor.advance(pacer.advance(now)).steps) run(step);
///     send(predictor.pending(me).newest(16));
template <class Input>
class WorldPredictor {
    static_assert(std::is_default_constructible_v<Input> && std::is_copy_assignable_v<Input>,
                  "legato: an input must be default-constructible and copyable");
    static_assert(!std::is_same_v<Input, bool>, "legato: inputs are given as a span, so wrap a bool in a struct");

public:
    /// Makes up the input of a tick that is `age` ticks after the last one known, which had `last`.
    using Guess = Input (*)(const Input& last, std::int64_t age);

    /// Uses the default options.
    WorldPredictor() : WorldPredictor{WorldPredictorOptions{}} {}
    /// Takes all its memory from `memory`, at once.
    explicit WorldPredictor(const WorldPredictorOptions& options,
                            std::pmr::memory_resource* memory = std::pmr::get_default_resource())
        : planner_{options, memory}, players_{memory}, used_{memory}, status_{memory}, steps_{memory} {
        reset();
    }

    /// How many saved worlds the game must keep. Every slot is below this.
    [[nodiscard]] std::size_t slot_count() const noexcept { return planner_.slot_count(); }

    /// A snapshot has come of the server's world after `tick`. Write it into the saved world in the slot that this
    /// returns. The slot holds what was predicted for that tick, or the nearest world before it, so an entity that the
    /// snapshot leaves out keeps its predicted state. There is no slot if a newer snapshot has come.
    ///
    /// The next frame replays from it, unless you `judge` its entities and they all agree. A snapshot from after the
    /// present, as at the start or after a freeze, counts only if the next frame reaches it.
    [[nodiscard]] std::optional<std::size_t> reconcile(std::int64_t tick) noexcept {
        return moved_from() ? std::nullopt : planner_.open(tick);
    }

    /// Gives an entity of that saved world its true state, and tells whether `agrees(predicted, truth)` held. A state
    /// that is not finite is counted and left out.
    template <class State, std::predicate<const State&, const State&> Agrees>
    bool judge(State& predicted, const State& truth, Agrees agrees) {
        if (!is_finite(truth)) {
            ++planner_.stats().invalid;
            return false;
        }
        const bool agreed = is_finite(predicted) && agrees(std::as_const(predicted), truth);
        const bool measured = !agreed && is_finite(predicted);
        planner_.judge(agreed, measured ? detail::rule<State, rules_of<State>>.distance(predicted, truth) : 0);
        predicted = truth;
        return agreed;
    }
    /// The same for a part that the game compares itself, such as the score, or an entity that only one world has.
    void judge(bool agrees) noexcept { planner_.judge(agrees, 0); }

    /// A local player's input from now on. Each new tick takes it.
    void hold(std::size_t player, const Input& input) {
        LEGATO_ASSERT(player < planner_.options().players, "there is no such player");
        if (!moved_from()) players_[player].held = input;
    }

    /// Another player's inputs from `first_tick` on, as the server relays them. Ticks that have none are
    /// guessed, and a right guess costs no replay. The outcome is that of the newest. One that a snapshot has passed is
    /// `stale`, but guesses start from it. A local player's are a `duplicate`, and an unknown player's are `invalid`.
    Outcome push(std::size_t player, std::int64_t first_tick, std::span<const Input> inputs) {
        if (player >= players_.size() || inputs.empty() || !detail::plausible_tick(first_tick)) {
            ++planner_.stats().invalid;
            return Outcome::invalid;
        }
        if (players_[player].held) return Outcome::duplicate;
        const std::int64_t horizon = planner_.horizon().value_or(first_tick + std::ssize(inputs));
        Outcome outcome = Outcome::stale;
        for (std::int64_t tick = first_tick; const Input& input : inputs) {
            if (tick > horizon + spare_ticks) {
                ++planner_.stats().premature;
                return Outcome::premature;
            }
            outcome = players_[player].inputs.relay(tick++, input);
        }
        return outcome;
    }
    /// The same, for one tick.
    Outcome push(std::size_t player, std::int64_t tick, const Input& input) { return push(player, tick, {&input, 1}); }

    /// How a missing input is guessed. By default, and with null, it repeats the last one known.
    void set_guess(Guess guess) noexcept { guess_ = guess; }

    /// Once a frame, with the answer of a TickPacer. There are no steps until that and a snapshot have come.
    /// `confirmed` is the tick of the newest snapshot. The plan is valid until the next call that is not const.
    [[nodiscard]] RollbackPlan<Input> advance(const std::optional<Pace>& pace) {
        RollbackPlan<Input> plan{.ticks = {planner_.head() + 1, 0}};
        if (pace && !moved_from() && detail::plausible_tick(pace->ticks.first) &&
            detail::plausible_tick(pace->ticks.last()))
            follow(*pace, plan);
        plan.confirmed = planner_.base().value_or(plan.ticks.last());
        return plan;
    }

    /// A local player's inputs since the newest snapshot. Put them in every packet, for the server's InputBuffer.
    /// Valid until the next call that is not const.
    [[nodiscard]] PendingInputs<Input> pending(std::size_t player) const noexcept {
        if (player >= players_.size()) return {};
        const Player& own = players_[player];
        const std::int64_t end = own.made.last() + 1;
        const std::int64_t first = std::clamp(planner_.base().value_or(own.made.first - 1) + 1, own.made.first, end);
        return {first, own.inputs.span({first, end - first})};
    }

    /// The tick of the newest snapshot, if any.
    [[nodiscard]] std::optional<std::int64_t> acknowledged() const noexcept { return planner_.base(); }
    /// The options that it was made with.
    [[nodiscard]] const WorldPredictorOptions& options() const noexcept { return planner_.options(); }
    /// Figures for a net graph.
    [[nodiscard]] WorldPredictorStats stats() const noexcept { return planner_.stats(); }

    /// As newly made, for a new match or a server that has restarted. Only the guess stays.
    void reset() {
        planner_.reset();
        const std::size_t count = options().players, cap = static_cast<std::size_t>(options().window);
        players_.reserve(count);
        while (players_.size() < count)
            players_.push_back(
                {{cap + 2 * static_cast<std::size_t>(spare_ticks), players_.get_allocator().resource()}});
        for (Player& player : players_) {
            player.inputs.clear();
            player.held.reset();
            player.made = {};
        }
        used_.resize(cap * count);
        status_.resize(cap * count);
        steps_.resize(cap);
    }

private:
    struct Player {
        detail::PlayerInputs<Input> inputs;
        std::optional<Input> held{}; ///< Only a local player has one.
        TickRange made{};            ///< The ticks of a local player's that `inputs` holds.
    };

    /// Inputs are kept for this many ticks past the cap, and past the present.
    static constexpr std::int64_t spare_ticks = 64;

    [[nodiscard]] bool moved_from() const noexcept { return players_.empty(); }

    /// Where the inputs of a tick begin in `used_` and `status_`.
    [[nodiscard]] std::size_t row(std::int64_t tick) const noexcept {
        return detail::ring_index(tick, steps_.size()) * players_.size();
    }

    void follow(const Pace& pace, RollbackPlan<Input>& plan) {
        const TickRange window = planner_.begin(pace.ticks.last());
        for (std::size_t player = 0; player < players_.size(); ++player) {
            if (players_[player].held && !pace.ticks.empty()) record(players_[player], pace.ticks);
            if (planner_.base()) choose_inputs(player, window);
        }
        const detail::SnapshotPlanner::Course course = planner_.finish(window);

        std::size_t count = 0;
        for (const std::int64_t tick : course.ticks)
            steps_[count++] = {.tick = tick,
                               .run = true,
                               .save = planner_.save(tick),
                               .replay = tick - course.ticks.first < course.replayed,
                               .inputs = {used_.data() + row(tick), players_.size()},
                               .status = {status_.data() + row(tick), players_.size()}};
        if (course.load && count == 0) steps_[count++] = {.tick = course.ticks.last()};
        if (course.load) steps_.front().load = course.load;

        plan = {.steps = {steps_.data(), count},
                .ticks = course.ticks,
                .replayed = course.replayed,
                .elapsed = pace.elapsed,
                .alpha = course.stalled ? 1 : pace.alpha,
                .stalled = course.stalled};
    }

    /// Gives the new ticks the held input. Those that the pace skipped repeat the one before, as on the server.
    static void record(Player& player, TickRange ticks) {
        const std::int64_t oldest = ticks.last() - player.inputs.capacity() + 1;
        std::int64_t first = ticks.first;
        if (!player.made.empty() && player.made.first < ticks.first) {
            const Input last = *player.inputs.find(player.made.last());
            for (std::int64_t tick = (std::max)(player.made.last() + 1, oldest); tick < ticks.first; ++tick)
                player.inputs.store(tick, last);
            first = player.made.first;
        }
        for (std::int64_t tick = (std::max)(ticks.first, oldest); tick <= ticks.last(); ++tick)
            player.inputs.store(tick, *player.held);
        first = (std::max)(first, oldest);
        player.made = {first, ticks.last() - first + 1};
    }

    /// Fills in one player's input for each tick of the window, and notes if a tick was run with another.
    void choose_inputs(std::size_t player, TickRange window) {
        detail::PlayerInputs<Input>& inputs = players_[player].inputs;
        inputs.set_floor(window.first - 1);
        // In a long outage, a local player's new inputs take the place of the window's. What was run then stands.
        const TickRange made = players_[player].made;
        const bool outrun = made.count == inputs.capacity() && made.first > window.first;
        const Input* last = &inputs.anchor();
        std::int64_t last_tick = inputs.anchor_tick();
        for (const std::int64_t tick : window) {
            const bool was_run = tick <= planner_.head();
            if (was_run && outrun) continue;
            if (const Input* known = inputs.find(tick)) {
                last = known;
                last_tick = tick;
            }
            const bool guessed = last_tick != tick,
                       by_game = guessed && guess_ != nullptr && last_tick != inputs.unknown;
            const Input input = by_game ? guess_(*last, tick - last_tick) : *last;
            Input& used = used_[row(tick) + player];
            if (was_run && !detail::identical(used, input)) planner_.invalidate();
            used = input;
            status_[row(tick) + player] = guessed ? InputStatus::guessed : InputStatus::known;
        }
    }

    detail::SnapshotPlanner planner_;
    std::pmr::vector<Player> players_;
    std::pmr::vector<Input> used_; ///< A ring with a row of inputs for each tick since the newest snapshot.
    std::pmr::vector<InputStatus> status_;
    std::pmr::vector<RollbackStep<Input>> steps_;
    Guess guess_ = nullptr;
};

} // namespace legato
