#pragma once

#include <legato/core/parent.hpp>
#include <legato/rollback/detail/boarding.hpp>
#include <legato/rollback/detail/names.hpp>
#include <legato/rollback/detail/path_reader.hpp>
#include <legato/rollback/predicted_scene_options.hpp>

#include <span>

namespace legato::detail {

/// The time in which an entity is drawn.
enum class Tense : std::uint8_t { hidden, present, slewing, past };

/// The entities of a PredictedScene. Each frame has three passes: every entity finds its time and reads its path
/// there, new entities of the Scene are taken in, and all are placed in the world, parents first.
template <class Id, class State, const auto& Rules>
class PredictedStage {
    static constexpr bool has_parent = RuleType<State, Rules>::has_parent;
    struct NoBoarding {};

public:
    struct Entity {
        Drawn<State> drawn{};
        State logical{}; ///< On its path at `drawn.time`, with no glide. A rider's pose is relative.
        Glide<State, Rules> glide{};
        std::conditional_t<has_parent, Boarding<State, Rules>, NoBoarding> boarding{};
        Id server_id{};
        std::optional<GameTime> life{};         ///< When it spawned in the Scene, while that shows it.
        std::optional<GameTime> hidden_until{}; ///< It has ended here, so the Scene's copy is not drawn before this.
        Duration idle{};                        ///< Since the game last named it.
        int overtime = 0;                       ///< Frames, up to 2, that simulated it after `predicted` was cleared.
        Tense tense = Tense::hidden;
        bool predicted = true;
        bool merged = false;   ///< Another entity has taken its place.
        bool spawning = false; ///< In this frame.
        bool placed = false;   ///< In this frame.
    };

    PredictedStage(const PredictedSceneOptions& options, std::pmr::memory_resource* memory)
        : smoothing_{checked_smoothing(options.smoothing, measurable<State, Rules>)},
          memory_span_{options.rate.time_of(static_cast<std::int64_t>(options.capacity)).time_since_epoch()},
          present_{options.rate, options.slew}, names_{checked_count(options.max_entities), memory},
          paths_{options.max_entities, options.capacity, memory}, entities_(options.max_entities, memory),
          changes_{memory} {
        changes_.reserve(2 * options.max_entities);
    }

    Outcome push(std::int64_t tick, const Id& id, const State& state) {
        if (!plausible_tick(tick) || !is_finite<State, Rules>(state)) {
            ++stats_.invalid;
            return Outcome::invalid;
        }
        const Slot slot = enlist(id);
        return slot != no_slot ? paths_.push(slot, tick, state) : Outcome::full;
    }

    Outcome link(const Id& key, const Id& server_id) {
        const Slot own = enlist(key), other = names_.find(server_id);
        if (own == no_slot) return Outcome::full;
        if (own == other) return Outcome::duplicate;
        if (names_.has_alias(own) || (other != no_slot && names_.has_alias(other))) return Outcome::invalid;

        // The one on screen goes on, so that nothing spawns twice.
        const bool server_first = other != no_slot && shown(other) && !shown(own);
        const Slot kept = server_first ? other : own, dropped = server_first ? own : other;
        if (dropped != no_slot) {
            paths_.merge(kept, dropped);
            entities_[kept].predicted = entities_[own].predicted && entities_[other].predicted;
            entities_[dropped].merged = true;
        }
        names_.set_alias(kept, server_first ? key : server_id);
        entities_[kept].server_id = server_id;
        return Outcome::added;
    }

    Outcome set_predicted(const Id& id, bool predicted) {
        const Slot slot = enlist(id);
        if (slot == no_slot) return Outcome::full;
        if (std::exchange(entities_[slot].predicted, predicted) != predicted) entities_[slot].overtime = 0;
        return Outcome::replaced;
    }

    void set_smoothing(const SmoothingOptions& options) {
        smoothing_ = checked_smoothing(options, measurable<State, Rules>);
        for (Entity& entity : entities_) entity.glide.reset();
    }

    template <class Past>
    void advance(TickRange ticks, Duration elapsed, double alpha, const Past& past) {
        changes_.clear();
        if (!plausible_tick(ticks.first) || !plausible_tick(ticks.last())) return;
        present_.advance(ticks.last(), elapsed, alpha);
        for (Slot slot = 0; slot < names_.extent(); ++slot) {
            if (!names_.used(slot)) continue;
            paths_.forget_unpushed(slot, ticks);
            Entity& entity = entities_[slot];
            if (!ticks.empty() && !entity.predicted && simulated(slot) && entity.overtime < 2) ++entity.overtime;
            if (!update(slot, past)) names_.erase(slot);
        }
        paths_.end_frame();
        past.for_each([&](const Id& id) {
            if (names_.find(id) != no_slot) return;
            if (const Slot slot = enlist(id); slot != no_slot) update(slot, past);
        });

        stats_.entities = stats_.predicted = stats_.slewing = stats_.easing = 0;
        for_each_shown([this](Slot slot) { place(slot); });
    }

    template <class Visit>
    void for_each_shown(Visit visit) const {
        for (Slot slot = 0; slot < names_.extent(); ++slot)
            if (names_.used(slot) && shown(slot)) visit(slot);
    }
    /// `no_slot` unless it is on screen.
    [[nodiscard]] Slot find_shown(const Id& id) const {
        const Slot slot = names_.find(id);
        return slot != no_slot && shown(slot) ? slot : no_slot;
    }
    [[nodiscard]] const Id& name(Slot slot) const noexcept { return names_[slot]; }
    [[nodiscard]] const Drawn<State>& drawn(Slot slot) const noexcept { return entities_[slot].drawn; }
    [[nodiscard]] std::span<const PredictedChange<Id, State>> changes() const noexcept { return changes_; }
    [[nodiscard]] const PredictedSceneStats& stats() const noexcept { return stats_; }
    [[nodiscard]] bool moved_from() const noexcept { return entities_.empty(); }

    void reset() {
        for (Slot slot = 0; slot < names_.extent(); ++slot)
            if (names_.used(slot)) names_.erase(slot);
        present_.reset();
        changes_.clear();
        stats_ = {};
    }

private:
    /// How much later than predicted the server may end an entity, before the Scene's copy is shown after all.
    static constexpr Duration grace = std::chrono::milliseconds{250};

    [[nodiscard]] bool shown(Slot slot) const noexcept { return entities_[slot].tense != Tense::hidden; }
    [[nodiscard]] bool simulated(Slot slot) const noexcept { return paths_.at(slot, present_.now().tick) != nullptr; }

    /// Finds or makes the entity that the game has named. `no_slot` if there is no room.
    Slot enlist(const Id& id) {
        Slot slot = names_.find(id);
        if (slot == no_slot) {
            slot = names_.insert(id);
            if (slot == no_slot) {
                ++stats_.full;
                return no_slot;
            }
            entities_[slot] = Entity{.server_id = id};
            paths_.clear(slot);
        }
        entities_[slot].idle = {};
        return slot;
    }

    void hide(Slot slot, bool withdrawn = false) {
        Entity& entity = entities_[slot];
        if (std::exchange(entity.tense, Tense::hidden) == Tense::hidden) return;
        const Drawn<State>& last = entity.drawn;
        changes_.push_back({{ChangeKind::despawn, names_[slot], last.time, last.spawned, last.state}, withdrawn});
        stats_.withdrawn += withdrawn ? 1U : 0U;
    }

    /// Moves an entity on by one frame. False if it can be forgotten.
    template <class Past>
    bool update(Slot slot, const Past& past) {
        Entity& entity = entities_[slot];
        const Drawn<State>* remote = past.find(entity.server_id);
        const bool life_ended = entity.life && (remote == nullptr || remote->spawned != entity.life);
        if (entity.merged || (life_ended && !simulated(slot))) {
            hide(slot);
            return false;
        }
        if (life_ended) {
            entity.hidden_until.reset();
            if (!entity.predicted) hide(slot);
        }
        entity.life = remote != nullptr ? std::optional{remote->spawned} : std::nullopt;

        const auto [tense, time] = choose_time(slot, remote, past);
        if (tense != Tense::hidden) {
            follow_path(slot, tense, time, remote, past);
            return true;
        }
        hide(slot, entity.predicted && entity.tense != Tense::past &&
                       paths_.at(slot, present_.at(entity.drawn.time).tick) == nullptr);
        // Its copy may yet turn up in the Scene, and must be known then.
        entity.idle = add(entity.idle, present_.elapsed());
        const bool awaited = past.time || names_.has_alias(slot) || !entity.predicted;
        return remote != nullptr || simulated(slot) || (awaited && entity.idle <= memory_span_);
    }

    template <class Past>
    std::pair<Tense, GameTime> choose_time(Slot slot, const Drawn<State>* remote, const Past& past) {
        Entity& entity = entities_[slot];
        const GameTime now = present_.now().time;
        const bool ahead = entity.tense == Tense::present || entity.tense == Tense::slewing;

        if (entity.predicted && (ahead || simulated(slot))) {
            const bool behind = entity.tense == Tense::slewing || entity.tense == Tense::past;
            const Moment moment = behind ? present_.at(present_.hurry(entity.drawn.time)) : present_.now();
            if (paths_.first_from(slot, moment.tick, present_.now().tick) != nullptr) {
                entity.hidden_until.reset();
                return {moment.time < now ? Tense::slewing : Tense::present, moment.time};
            }
            entity.hidden_until = add(now, grace);
        } else if (ahead) {
            const GameTime time = present_.linger(entity.drawn.time);
            if (remote != nullptr && time <= remote->time) return {Tense::past, remote->time};
            const bool expected = remote == nullptr && past.time && time > *past.time;
            if (expected || past.sample(entity.server_id, time)) return {Tense::slewing, time};
            entity.hidden_until = add(time, grace);
        } else if (remote != nullptr && remote->time > entity.hidden_until) {
            return {Tense::past, remote->time};
        }
        return {Tense::hidden, now};
    }

    /// Reads the path at `time`. If it has changed where the last frame read it, the entity glides.
    template <class Past>
    void follow_path(Slot slot, Tense tense, GameTime time, const Drawn<State>* remote, const Past& past) {
        Entity& entity = entities_[slot];
        const Tense was = std::exchange(entity.tense, tense);
        const PathReader<State, Rules> path{paths_, present_, slot, !entity.predicted && entity.overtime < 2};
        const auto read = [&](const Moment& moment, bool with_scene) {
            return path.read(moment, with_scene ? past.sample(entity.server_id, moment.time) : std::nullopt);
        };
        const Moment moment = present_.at(time);

        entity.spawning = was == Tense::hidden;
        if (entity.spawning) {
            entity.glide.reset();
            entity.drawn.spawned = tense == Tense::past ? remote->spawned : time;
        } else if (was != Tense::past || tense != Tense::past) {
            const bool stays = was == Tense::present && tense == Tense::present;
            correct(entity, read(was == Tense::present ? present_.before() : present_.at(entity.drawn.time), !stays));
        }

        const State next = tense == Tense::past ? past.relative(*remote)
                                                : read(moment, tense == Tense::slewing).value_or(entity.logical);
        if (tense == Tense::past && !entity.spawning && was != Tense::past)
            if (const auto own = read(moment, true)) entity.glide.correct(smoothing_, *own, next);
        entity.glide.cut(entity.logical, next);
        entity.glide.advance(smoothing_, present_.elapsed());
        entity.logical = next;

        Drawn<State>& drawn = entity.drawn;
        const bool in_scene = tense == Tense::past;
        drawn.time = time;
        drawn.source = in_scene ? remote->source : Source::interpolated;
        drawn.from = in_scene ? remote->from : present_.time_of(moment.tick - 1);
        drawn.to = in_scene ? remote->to : present_.time_of(moment.tick);
        drawn.at_rest = in_scene && remote->at_rest;
        drawn.orphaned = in_scene && remote->orphaned;
        entity.placed = false;
    }

    /// The path now has `again` where the last frame read `logical`.
    void correct(Entity& entity, const std::optional<State>& again) {
        if (!again) return;
        if (!is_cut<Rules>(entity.logical, *again) && !rule<State, Rules>.same(entity.logical, *again)) {
            ++stats_.corrections;
            stats_.max_distance = (std::max)(stats_.max_distance, rule<State, Rules>.distance(entity.logical, *again));
        }
        entity.glide.correct(smoothing_, entity.logical, *again);
        entity.logical = *again;
    }

    /// Gives an entity what is drawn of it.
    void place(Slot slot) {
        Entity& entity = entities_[slot];
        if (std::exchange(entity.placed, true)) return;
        State state = entity.logical;
        entity.glide.apply(state);
        if constexpr (has_parent) mount(entity, state);
        entity.drawn.state = std::move(state);

        const Drawn<State>& drawn = entity.drawn;
        if (entity.spawning)
            changes_.push_back({{ChangeKind::spawn, names_[slot], drawn.time, drawn.spawned, drawn.state}});
        ++stats_.entities;
        stats_.predicted += entity.tense == Tense::present ? 1U : 0U;
        stats_.slewing += entity.tense == Tense::slewing ? 1U : 0U;
        stats_.easing += entity.glide.easing() ? 1U : 0U;
    }

    /// Moves a rider's state into the world, by where its parent is drawn. An orphan stays where it was.
    void mount(Entity& entity, State& state) {
        constexpr auto parents = rule<State, Rules>.parent_rule();
        Duration lag{};
        if (parents.parent_of(state) != nullptr && !entity.drawn.orphaned) {
            const Slot parent = parent_of(entity);
            entity.drawn.orphaned = true;
            if (parent != no_slot && rooted(parent)) {
                place(parent);
                const Drawn<State>& frame = entities_[parent].drawn;
                const auto world = to_world<State, Rules>(state, frame.state);
                entity.drawn.orphaned = !is_finite<State, Rules>(world);
                state = world;
                lag = sub((std::max)(frame.time, entity.drawn.time), (std::min)(frame.time, entity.drawn.time));
            }
            if (entity.drawn.orphaned) parents.copy_pose(state, entity.spawning ? entity.logical : entity.drawn.state);
        }
        if (entity.spawning || entity.drawn.orphaned)
            entity.boarding.restart(state, lag);
        else
            entity.boarding.apply(state, entity.drawn.state, present_.elapsed(), lag, entity.tense == Tense::past);
    }

    [[nodiscard]] Slot parent_of(const Entity& entity) const {
        const auto* id = rule<State, Rules>.parent_rule().parent_of(entity.logical);
        return id != nullptr ? find_shown(*id) : no_slot;
    }

    /// The chain from this parent up is no cycle, and short enough to carry one more.
    [[nodiscard]] bool rooted(Slot slot) const {
        for (int depth = 0; depth < max_parent_depth && slot != no_slot; ++depth) slot = parent_of(entities_[slot]);
        return slot == no_slot;
    }

    SmoothingOptions smoothing_;
    Duration memory_span_; ///< How long an entity that is not on screen is remembered.
    Present present_;
    Names<Id> names_;
    PredictedPaths<State> paths_;
    std::pmr::vector<Entity> entities_;
    std::pmr::vector<PredictedChange<Id, State>> changes_;
    PredictedSceneStats stats_;
};

} // namespace legato::detail
