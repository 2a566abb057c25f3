#pragma once

#include <legato/core/absence.hpp>
#include <legato/core/detail/base/remade.hpp>
#include <legato/core/detail/store/validate.hpp>
#include <legato/core/entities.hpp>
#include <legato/core/history.hpp>
#include <legato/remote/detail/scene/scene_playhead.hpp>
#include <legato/remote/scene_options.hpp>

#include <memory_resource>
#include <optional>
#include <span>

namespace legato {

/// A whole remote world on one timeline. Push what packets say, in any order; call `advance` once a frame; then read
/// what is on screen. It allocates only when it is made. It can be moved, but not copied.
/// A move leaves an empty scene with the same options, which allocates again when it is next used.
template <class Id, class State, class Event = NoEvent, const auto& Rules = rules_of<State>>
class Scene {
    static_assert(detail::IsRule<detail::RuleType<State, Rules>>);
    static constexpr bool has_events = !std::is_same_v<Event, NoEvent>;

public:
    /// Uses the default options.
    Scene() : Scene{SceneOptions{}} {}
    /// All its memory comes from `memory`.
    explicit Scene(const SceneOptions& options, std::pmr::memory_resource* memory = std::pmr::get_default_resource())
        : parts_{options, memory} {}

    /// An entity's state in a snapshot. The first one spawns it, as does the first after a despawn.
    Outcome push(Stamp stamp, const Id& id, const State& state, Marks marks = {}) {
        auto& [table, playhead] = parts_.made();
        return table.push(playhead, stamp, id, state, marks);
    }

    /// `push` for each item of a packet, and faster, most of all when the order of ids varies. `id_of` and `state_of`
    /// are members of an item, or functions of one. It gives the worst Outcome, which is `accepted` only if all were.
    template <class Items, class IdOf, class StateOf>
    Outcome push_all(Stamp stamp, const Items& items, IdOf id_of, StateOf state_of) {
        auto& [table, playhead] = parts_.made();
        return table.push_all(playhead, stamp, items, id_of, state_of);
    }

    /// The entity died or left the area of interest. It is drawn until its time reaches `stamp`.
    /// A state with the same stamp is its last; one with a later stamp begins another life.
    Outcome despawn(Stamp stamp, const Id& id) {
        auto& [table, playhead] = parts_.made();
        return table.despawn(playhead, stamp, id);
    }

    /// Says what it means that an entity was not pushed with this stamp. Call it once all the snapshot's packets are
    /// in. Without it, such an entity was merely not sent.
    Outcome end_snapshot(Stamp stamp, Absent absent) {
        auto& [table, playhead] = parts_.made();
        return table.end_snapshot(playhead, stamp, absent);
    }

    /// An event comes out once for each `id`, however often it is pushed. With an owner, it keeps that entity's time.
    Outcome push_event(Stamp stamp, EventId id, const Event& event, const std::optional<Id>& owner = {}) {
        static_assert(has_events, "legato: name the type of the events: legato::Scene<Id, State, Event>");
        auto& [table, playhead] = parts_.made();
        const Outcome timely = table.admit(playhead, stamp, detail::Write::announcement);
        return table.counts().count(accepted(timely) ? playhead.push_event(table, {id, stamp.time, event, owner})
                                                     : timely);
    }

    /// Puts an id in a delay group; all start in group 0. If it is on screen, it runs a little slow or fast until it
    /// is in step. An id that is not known is `invalid`: push its first state before this.
    Outcome set_group(const Id& id, std::size_t group) {
        LEGATO_ASSERT(group < max_delay_groups, "a delay group is a number from 0 to 7");
        auto& [table, playhead] = parts_.made();
        const detail::Slot slot = table.ids().find(id);
        if (slot == detail::no_slot) return Outcome::invalid;
        playhead.frame().set_group(slot, static_cast<std::uint8_t>(group));
        return Outcome::replaced;
    }

    /// Ends every ease and takes new options, in a scene that was made with `smoothing`.
    /// Options that are not `valid()` are `invalid`, and change nothing.
    Outcome set_smoothing(const SmoothingOptions& options) {
        return parts_.made().playhead.frame().set_smoothing(options);
    }

    /// Draws the frame at `time`, which is the clock's answer. A time that goes back counts as standing still.
    /// A new epoch, or no time after there was one, despawns everything and drops the events that were waiting.
    /// A scene that was made with another mode allocates in the first frame that bridges.
    void advance(const std::optional<RenderTime>& time, ReadMode mode) {
        auto& [table, playhead] = parts_.made();
        playhead.advance(table, time, mode);
    }
    /// The same, in the mode of the options.
    void advance(const std::optional<RenderTime>& time) { advance(time, parts_.options().mode); }

    /// How well it has been guessing, for `RenderClock::advance`: that of the delay group which is guessed best. The
    /// other groups stay as far behind the clock as suits them. It is `{}` unless the scene bridges.
    [[nodiscard]] Foresight foresight() const noexcept {
        const Parts* parts = parts_.get();
        return parts != nullptr ? parts->playhead.frame().foresight() : Foresight{};
    }

    /// Calls `visit(id, state)` or `visit(id, state, drawn)` for each entity on screen, in no set order.
    template <class Visit>
    void for_each(Visit&& visit) const {
        const Parts* parts = parts_.get();
        if (parts == nullptr) return;
        const auto& ids = parts->table.ids();
        const auto& lives = parts->playhead.lives();
        for (detail::Slot slot = 0; slot < ids.extent(); ++slot)
            if (lives.shown(slot)) detail::visit_entity(visit, ids[slot], lives.drawn(slot));
    }

    /// Null unless the entity is on screen. Valid until the next call that is not const.
    [[nodiscard]] const Drawn<State>* find(const Id& id) const {
        const Parts* parts = parts_.get();
        if (parts == nullptr) return nullptr;
        const detail::Slot slot = parts->playhead.lives().if_shown(parts->table.ids().find(id));
        return slot != detail::no_slot ? &parts->playhead.lives().drawn(slot) : nullptr;
    }

    /// The two snapshots that the last frame drew an entity from, as they were pushed, for what a game blends itself.
    /// Nothing unless the entity is on screen, or if later pushes have dropped them for want of `capacity`.
    [[nodiscard]] std::optional<SnapshotPair<State>> snapshots(const Id& id) const {
        const Drawn<State>* drawn = find(id);
        if (drawn == nullptr) return std::nullopt;
        const auto& table = parts_.get()->table;
        const auto& track = table.track(table.ids().find(id));
        const auto *from = track.find(drawn->from), *to = track.find(drawn->to);
        if (from == nullptr && drawn->from == drawn->time) // A guess, from the snapshot before it.
            if (const std::size_t passed = track.records().count_until(drawn->time); passed > 0)
                from = to = &track.records()[passed - 1];
        if (from == nullptr || to == nullptr || !from->has_state() || !to->has_state()) return std::nullopt;
        return SnapshotPair<State>{*from, *to, from == to ? 0 : detail::between(from->time, to->time, drawn->time).t};
    }

    /// An entity at any time that its kept snapshots cover, if it was alive then: for a trail, or for where a shot was
    /// fired from. It extrapolates if the scene's mode is `extrapolate`, and guesses as the last frame did if that
    /// bridged. It never eases, and moves nothing on screen.
    [[nodiscard]] std::optional<Drawn<State>> sample(const Id& id, GameTime time) const {
        const Parts* parts = parts_.get();
        if (parts == nullptr) return std::nullopt;
        const Duration reach = parts->playhead.frame().reach(parts_.options().mode);
        const auto read = [parts, reach](const auto& track, GameTime when, Drawn<State>& out) {
            const auto found = detail::read_alive<Rules>(track, when, reach, out);
            const auto own = static_cast<detail::Slot>(&track - &parts->table.track(0));
            parts->playhead.frame().guess(parts->table, own, out, when);
            return found;
        };
        const detail::Slot slot = parts->table.ids().find(id);
        auto drawn = detail::sample_world<Rules>(parts->table, slot, time, detail::Orphans::placed, read);
        if (drawn) drawn->spawned = parts->table.track(slot).life_start(time);
        return drawn;
    }

    /// The spawns and despawns of the last frame. Those of one id are in order. Valid until the next `advance`.
    [[nodiscard]] std::span<const Change<Id, State>> changes() const noexcept {
        if (const Parts* parts = parts_.get()) return parts->playhead.lives().changes();
        return {};
    }

    /// The events that fell due in the last frame, in the order of their times. Valid until the next `advance`.
    [[nodiscard]] std::span<const TimedEvent<Id, Event>> events() const noexcept {
        if (const Parts* parts = parts_.get()) return parts->playhead.events().due();
        return {};
    }

    /// How the last frame was drawn, and what became of the pushes.
    [[nodiscard]] SceneStats stats() const noexcept {
        const Parts* parts = parts_.get();
        if (parts == nullptr) return {};
        SceneStats stats = parts->playhead.stats();
        const detail::OutcomeCounts& counts = parts->table.counts();
        stats.reordered = counts[Outcome::inserted];
        stats.repeated = counts[Outcome::replaced] + counts[Outcome::duplicate];
        stats.stale = counts[Outcome::stale];
        stats.premature = counts[Outcome::premature];
        stats.invalid = counts[Outcome::invalid];
        stats.full = counts[Outcome::full];
        stats.unknown_baselines = parts->table.unknown_baselines();
        return stats;
    }

    /// Forgets everything, and reports no despawns. With a RenderClock, reset only that: the scene follows.
    void reset() {
        auto& [table, playhead] = parts_.made();
        table.reset(playhead);
        playhead.reset();
    }

private:
    friend struct detail::Inspector;

    /// What has arrived, and what is on screen.
    struct Parts {
        Parts(const SceneOptions& options, std::pmr::memory_resource* memory)
            : table{detail::checked_count(options.max_entities),
                    detail::checked_capacity(options.capacity),
                    {options.max_entities, options.capacity, memory},
                    memory},
              playhead{options, memory} {}

        detail::SceneTable<Id, State, Rules> table;
        detail::ScenePlayhead<Id, State, Event, Rules> playhead;
    };

    void validate() const {
        const Parts* parts = parts_.get();
        if (parts == nullptr) return;
        parts->table.validate();
        parts->playhead.validate(parts->table);
    }

    detail::Remade<Parts, SceneOptions> parts_;
};

} // namespace legato
