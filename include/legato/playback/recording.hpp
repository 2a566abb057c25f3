#pragma once

#include <legato/core/absence.hpp>
#include <legato/core/detail/base/remade.hpp>
#include <legato/core/detail/store/validate.hpp>
#include <legato/core/detail/store/world_pose.hpp>
#include <legato/core/entities.hpp>
#include <legato/playback/detail/time_index.hpp>
#include <legato/playback/recording_options.hpp>

#include <functional>
#include <memory_resource>
#include <optional>

namespace legato {

/// The history of a world, for a kill cam or a rewind. It is written as a Scene is, and read at any time in any order.
/// It has no playhead, so any number of cameras can share it. Reads never allocate; writes do while it grows.
/// A move leaves an empty recording with the same options.
template <class Id, class State, class Event = NoEvent, const auto& Rules = rules_of<State>>
class Recording {
    static_assert(detail::IsRule<detail::RuleType<State, Rules>>);

public:
    /// Uses the default options.
    Recording() : Recording{RecordingOptions{}} {}
    /// All its memory comes from `memory`.
    explicit Recording(const RecordingOptions& options,
                       std::pmr::memory_resource* memory = std::pmr::get_default_resource())
        : parts_{options, memory} {
        LEGATO_ASSERT(options.max_extrapolation >= Duration::zero(), "max_extrapolation must not be negative");
    }

    /// As in a Scene. A new epoch begins a new recording.
    Outcome push(Stamp stamp, const Id& id, const State& state, Marks marks = {}) {
        auto& [table, index] = parts_.made();
        return index.cover(table, stamp.time, detail::Write::snapshot, table.push(index, stamp, id, state, marks));
    }
    /// As in a Scene.
    Outcome despawn(Stamp stamp, const Id& id) {
        auto& [table, index] = parts_.made();
        return index.cover(table, stamp.time, detail::Write::announcement, table.despawn(index, stamp, id));
    }
    /// As in a Scene.
    Outcome end_snapshot(Stamp stamp, Absent absent) {
        auto& [table, index] = parts_.made();
        return index.cover(table, stamp.time, detail::Write::snapshot, table.end_snapshot(index, stamp, absent));
    }
    /// As in a Scene.
    template <class Items, class IdOf, class StateOf>
    Outcome push_all(Stamp stamp, const Items& items, IdOf id_of, StateOf state_of) {
        Outcome worst = Outcome::added;
        for (const auto& item : items)
            worst = (std::max)(worst, push(stamp, std::invoke(id_of, item), std::invoke(state_of, item)));
        return worst;
    }
    /// As in a Scene.
    Outcome push_event(Stamp stamp, EventId id, const Event& event, const std::optional<Id>& owner = {}) {
        static_assert(!std::is_same_v<Event, NoEvent>,
                      "legato: name the type of the events: legato::Recording<Id, State, Event>");
        auto& [table, index] = parts_.made();
        return index.push_event(table, stamp, {id, stamp.time, event, owner});
    }

    /// Nothing has been taken since it was made or reset, or since its epoch began.
    [[nodiscard]] bool empty() const noexcept { return parts_.get() == nullptr || index().empty(); }
    /// The first time that it covers, or zero while it is empty. Nothing exists before this.
    [[nodiscard]] GameTime start_time() const noexcept { return empty() ? GameTime{} : index().start(); }
    /// The last time that it covers, or zero while it is empty.
    [[nodiscard]] GameTime end_time() const noexcept { return empty() ? GameTime{} : index().end(); }

    /// The entity at `time`, if it was alive then. An orphan's pose is left relative, unless `place_orphans` is set.
    [[nodiscard]] std::optional<Drawn<State>> sample(const Id& id, GameTime time) const {
        return empty() ? std::nullopt : sample_slot(table().ids().find(id), time);
    }

    /// Calls `visit(id, state)` or `visit(id, state, drawn)` for each entity that was alive at `time`.
    template <class Visit>
    void for_each(GameTime time, Visit&& visit) const {
        if (empty()) return;
        index().for_each({time, time}, [&](detail::Slot slot) {
            if (const auto drawn = sample_slot(slot, time)) detail::visit_entity(visit, table().ids()[slot], *drawn);
        });
    }

    /// Calls `visit(const TimedEvent&)` for each event that a playhead passes on its way from one time to another, in
    /// the order that it meets them. Going back they are `undone`. At an event's own time, it has happened.
    template <class Visit>
    void for_each_event(GameTime from, GameTime to, Visit&& visit) const {
        if (empty()) return;
        const Way way = way_between(from, to);
        const auto passed = index().events().between(way.after, way.until);
        for (std::size_t i = 0; i < passed.size(); ++i) {
            TimedEvent<Id, Event> timed = passed[way.backward ? passed.size() - 1 - i : i];
            timed.undone = way.backward;
            visit(std::as_const(timed));
        }
    }

    /// Calls `visit(const Change&)` for each entity that comes or goes on the way from one time to another. Going
    /// back, an entity spawns where it died and despawns where it was born. The changes of one id are in order.
    template <class Visit>
    void for_each_change(GameTime from, GameTime to, Visit&& visit) const {
        if (empty()) return;
        const Way way = way_between(from, to);
        index().for_each({way.after, way.until}, [&](detail::Slot slot) {
            const detail::Tape<State>& tape = table().track(slot);
            const std::size_t first = tape.first_life_from(way.after);
            const std::size_t last = tape.first_life_from(detail::add(way.until, Duration{1}));
            for (std::size_t i = 0; i <= last - first; ++i)
                visit_changes(slot, tape.life(way.backward ? last - i : first + i), way, visit);
        });
    }

    /// Tells `sink` all that lies from `start_time()` on, id by id, through `push`, `despawn` and `push_event` as
    /// above. If it has `end_snapshot`, that marks the start and the newest snapshot. The sink can be the game's file
    /// writer, which must keep the Marks whole, or another Recording that takes a clip.
    template <class Sink>
    void copy_to(Sink& sink) const {
        if (empty()) return;
        const auto mark = [&sink]([[maybe_unused]] GameTime time) {
            if constexpr (requires { sink.end_snapshot(Stamp{}, Absent{}); })
                sink.end_snapshot(Stamp{time}, Absent::not_sent());
        };
        mark(start_time());
        index().for_each(detail::all_time, [&](detail::Slot slot) { copy_tape(slot, sink); });
        if constexpr (!std::is_same_v<Event, NoEvent>)
            for_each_event(detail::earliest_time, detail::never, [&](const TimedEvent<Id, Event>& timed) {
                sink.push_event(Stamp{timed.time}, timed.id, timed.event, timed.owner);
            });
        if (index().newest_snapshot() > start_time()) mark(index().newest_snapshot());
    }

    /// What is stored, and what was refused.
    [[nodiscard]] RecordingStats stats() const {
        if (parts_.get() == nullptr) return {};
        const detail::OutcomeCounts& counts = table().counts();
        return {.entities = table().ids().size(),
                .snapshots = index().records(),
                .events = index().events().size(),
                .stale = counts[Outcome::stale],
                .premature = counts[Outcome::premature],
                .invalid = counts[Outcome::invalid],
                .full = counts[Outcome::full]};
    }

    /// Forgets everything, and keeps its memory for the next recording.
    void reset() noexcept {
        if (Parts* parts = parts_.get()) parts->table.reset(parts->index);
    }

private:
    friend struct detail::Inspector;

    struct Parts {
        /// A late packet is corrected by this many later ends of snapshots.
        static constexpr std::size_t ends_kept = 128;

        Parts(const RecordingOptions& options, std::pmr::memory_resource* memory)
            : table{detail::checked_count(options.max_entities), ends_kept, detail::Tapes<State>{memory}, memory},
              index{options, memory} {}

        detail::RecordingTable<Id, State, Rules> table;
        detail::TimeIndex<Id, State, Event, Rules> index;
    };

    /// The times in (after, until] that a playhead passes.
    struct Way {
        GameTime after, until;
        bool backward;
    };

    // Not for a recording that has been moved from, which is `empty()`.
    [[nodiscard]] const auto& table() const noexcept { return parts_.get()->table; }
    [[nodiscard]] const auto& index() const noexcept { return parts_.get()->index; }

    /// The part of a playhead's way that the recording covers.
    [[nodiscard]] Way way_between(GameTime from, GameTime to) const noexcept {
        const GameTime after = (std::max)((std::min)(from, to), detail::sub(start_time(), Duration{1}));
        const GameTime until = (std::min)((std::max)(from, to), detail::sub(detail::never, Duration{1}));
        return {after, (std::max)(after, until), to < from};
    }

    /// Visits the birth and the death of one life, if they lie on the way.
    template <class Visit>
    void visit_changes(detail::Slot slot, detail::Life life, Way way, Visit& visit) const {
        if (life.start == detail::never || life.end < start_time()) return;
        for (const bool birth : {!way.backward, way.backward}) {
            const GameTime time = birth ? (std::max)(life.start, start_time()) : life.end;
            if (time <= way.after || time > way.until) continue;
            const auto* record = birth ? table().track(slot).first_of(life) : table().track(slot).last_of(life);
            const Change<Id, State> change{birth != way.backward ? ChangeKind::spawn : ChangeKind::despawn,
                                           table().ids()[slot], time, life.start,
                                           record != nullptr ? record->state : State{}};
            visit(change);
        }
    }

    template <class Sink>
    void copy_tape(detail::Slot slot, Sink& sink) const {
        const Id& id = table().ids()[slot];
        const detail::Tape<State>& tape = table().track(slot);
        const GameTime start = start_time();

        // An entity that was last sent before the window begins is given as it stood at the start.
        const auto* at_start = tape.find(start);
        Drawn<State> drawn;
        if (const auto around = detail::read_alive<Rules>(tape, start, parts_.options().max_extrapolation, drawn);
            at_start == nullptr && around.a != nullptr) {
            const bool stands = around.a->marks.at_rest || drawn.source == Source::held;
            sink.push(Stamp{start}, id, drawn.state,
                      Marks{.teleport_count = around.a->marks.teleport_count, .at_rest = stands});
        }
        const auto& records = tape.records();
        for (std::size_t i = records.count_before(start); i < records.size(); ++i) {
            if (records[i].has_state()) sink.push(Stamp{records[i].time}, id, records[i].state, records[i].marks);
            if (records[i].ends()) sink.despawn(Stamp{records[i].time}, id);
        }
    }

    [[nodiscard]] std::optional<Drawn<State>> sample_slot(detail::Slot slot, GameTime time) const {
        const RecordingOptions& options = parts_.options();
        const auto read = [&, start = start_time()](const detail::Tape<State>& tape, GameTime when, Drawn<State>& out) {
            return when < start ? detail::Bracket<State>{}
                                : detail::read_alive<Rules>(tape, when, options.max_extrapolation, out);
        };
        const auto orphans = options.place_orphans ? detail::Orphans::placed : detail::Orphans::relative;
        auto drawn = detail::sample_world<Rules>(table(), slot, time, orphans, read);
        if (drawn) drawn->spawned = table().storage().life_start(slot, time);
        return drawn;
    }

    void validate() const {
        if (parts_.get() == nullptr) return;
        table().validate();
        index().validate(table());
    }

    detail::Remade<Parts, RecordingOptions> parts_;
};

} // namespace legato
