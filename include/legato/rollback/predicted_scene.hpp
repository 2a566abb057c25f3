#pragma once

#include <legato/rollback/detail/predicted_stage.hpp>
#include <legato/rollback/detail/scene_past.hpp>
#include <legato/rollback/plan.hpp>

namespace legato {

/// Draws the entities of a world that rolls back, with a server or between peers. Each is drawn between its last two
/// ticks, and glides by itself when a replay moves it. If it is given a Scene, it also draws the Scene's entities. An
/// entity that is in both is drawn once, and changes smoothly between the predicted present and the Scene's delayed
/// time. It allocates only when it is made.
///
///     for (const auto& [id, body] : world.bodies) present.push(step.tick, id, body); // After every step.
///     present.advance(plan);                                                         // Once a frame.
///     present.for_each(draw);
template <class Id, class State, const auto& Rules = rules_of<State>>
class PredictedScene {
    static_assert(detail::IsRule<detail::RuleType<State, Rules>>);

public:
    /// Uses the default options.
    PredictedScene() : PredictedScene{PredictedSceneOptions{}} {}
    /// Takes all its memory from `memory`, at once.
    explicit PredictedScene(const PredictedSceneOptions& options,
                            std::pmr::memory_resource* memory = std::pmr::get_default_resource())
        : options_{options}, memory_{memory}, stage_{options, memory} {}

    /// An entity's state after `tick`. Push every entity after every step, replays too. The first push spawns it, and
    /// it ends with the first tick that runs without one. A replay must give an entity the same id, so build that of a
    /// spawn from what caused it, such as its owner and a count of shots.
    Outcome push(std::int64_t tick, const Id& id, const State& state) {
        return stage_.moved_from() ? Outcome::full : stage_.push(tick, id, state);
    }

    /// The entity that is predicted as `key` is the one that the server calls `server_id`. Either may come first, and
    /// either id finds it afterwards. It is reported as `key`, unless it is already on screen as `server_id` alone.
    /// The same link again is a `duplicate`, and one with an id that is linked to a third is `invalid`.
    Outcome link(const Id& key, const Id& server_id) {
        return stage_.moved_from() ? Outcome::full : stage_.link(key, server_id);
    }

    /// With false, the entity is drawn at the Scene's time even while it is pushed. If it is on screen, it runs slow
    /// until it has fallen back to that time. With true again, it runs fast until it is back in the present. The game
    /// may stop pushing it right after false: it does not stand still on the way.
    Outcome set_predicted(const Id& id, bool predicted) {
        return stage_.moved_from() ? Outcome::full : stage_.set_predicted(id, predicted);
    }

    /// Ends every glide and takes new options. Options that are not `valid()` are `invalid`, and change nothing.
    Outcome set_smoothing(const SmoothingOptions& options) {
        if (!options.valid()) return Outcome::invalid;
        stage_.set_smoothing(options_.smoothing = options);
        return Outcome::replaced;
    }

    /// Once a frame, after its steps. `ticks` are all that ran, replays too.
    void advance(TickRange ticks, Duration elapsed, double alpha) {
        if (!stage_.moved_from()) stage_.advance(ticks, elapsed, alpha, detail::NoPast<Id, State>{});
    }
    /// The same, from a plan.
    template <class Input>
    void advance(const RollbackPlan<Input>& plan) {
        advance(plan.ticks, plan.elapsed, plan.alpha);
    }

    /// The same, with the entities of a Scene of the same ids and states, which has just been advanced to `time`.
    /// One that is not predicted is drawn as the Scene has it. Draw from here only.
    template <class Remote>
    void advance(TickRange ticks, Duration elapsed, double alpha, const Remote& scene,
                 const std::optional<RenderTime>& time) {
        // Until its clock has started, the Scene's time lies before everything.
        const detail::ScenePast<Id, State, Rules, Remote> past{scene,
                                                               time ? time->time : GameTime{Duration{INT64_MIN}}};
        if (!stage_.moved_from()) stage_.advance(ticks, elapsed, alpha, past);
    }
    /// The same, from a plan.
    template <class Input, class Remote>
    void advance(const RollbackPlan<Input>& plan, const Remote& scene, const std::optional<RenderTime>& time) {
        advance(plan.ticks, plan.elapsed, plan.alpha, scene, time);
    }

    /// Calls `visit(id, state)` or `visit(id, state, drawn)` for each entity on screen, in no set order.
    /// A rider's pose is in the world.
    template <class Visit>
    void for_each(Visit&& visit) const {
        if (stage_.moved_from()) return;
        stage_.for_each_shown(
            [&](detail::Slot slot) { detail::visit_entity(visit, stage_.name(slot), stage_.drawn(slot)); });
    }

    /// Null unless the entity is on screen. Valid until the next call that is not const.
    [[nodiscard]] const Drawn<State>* find(const Id& id) const {
        const detail::Slot slot = stage_.moved_from() ? detail::no_slot : stage_.find_shown(id);
        return slot != detail::no_slot ? &stage_.drawn(slot) : nullptr;
    }

    /// The despawns of the last frame, and then its spawns. Valid until the next `advance`.
    [[nodiscard]] std::span<const PredictedChange<Id, State>> changes() const noexcept { return stage_.changes(); }

    /// The options in force.
    [[nodiscard]] const PredictedSceneOptions& options() const noexcept { return options_; }
    /// Figures for a net graph.
    [[nodiscard]] PredictedSceneStats stats() const noexcept { return stage_.stats(); }

    /// Forgets everything, and reports no despawns. Call it for a new match.
    void reset() {
        if (stage_.moved_from())
            *this = PredictedScene{options_, memory_};
        else
            stage_.reset();
    }

private:
    PredictedSceneOptions options_;
    std::pmr::memory_resource* memory_;
    detail::PredictedStage<Id, State, Rules> stage_;
};

} // namespace legato
