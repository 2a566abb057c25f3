#pragma once

#include <legato/core/absence.hpp>
#include <legato/core/entities.hpp>
#include <legato/core/parent.hpp>
#include <legato/playback/detail/archive.hpp>
#include <legato/playback/recording_options.hpp>

#include <memory_resource>
#include <optional>

namespace legato {

/// The history of a world, for a kill cam or a rewind. It is written as a Scene is, and read at any time in any order.
/// It has no playhead, so any number of cameras can share it. Reads never allocate; writes do while it grows.
template <class Id, class State, class Event = NoEvent, const auto& Rules = rules_of<State>>
class Recording {
    static_assert(detail::IsRule<detail::RuleType<State, Rules>>);

public:
    Recording() : Recording{RecordingOptions{}} {}
    explicit Recording(const RecordingOptions& options,
                       std::pmr::memory_resource* memory = std::pmr::get_default_resource())
        : archive_{options, memory} {}

    /// These four mean what they do in a Scene. A new epoch begins a new recording.
    Outcome push(Stamp stamp, const Id& id, const State& state, Marks marks = {}) {
        if (!is_finite<State, Rules>(state)) return count(Outcome::invalid);
        return count(archive_.push(stamp, id, state, marks));
    }
    Outcome despawn(Stamp stamp, const Id& id) { return count(archive_.despawn(stamp, id)); }
    Outcome end_snapshot(Stamp stamp, Absent absent) { return count(archive_.close(stamp, absent)); }
    Outcome push_event(Stamp stamp, EventId id, const Event& event, const std::optional<Id>& owner = {}) {
        static_assert(!std::is_same_v<Event, NoEvent>,
                      "legato: name the type of the events: legato::Recording<Id, State, Event>");
        return count(archive_.push_event(stamp, {id, stamp.time, event, owner}));
    }

    [[nodiscard]] bool empty() const noexcept { return archive_.empty(); }
    /// The first and the last time that it covers; both zero while it is empty. Nothing exists before the first.
    [[nodiscard]] GameTime start_time() const noexcept { return empty() ? GameTime{} : archive_.start(); }
    [[nodiscard]] GameTime end_time() const noexcept { return empty() ? GameTime{} : archive_.end(); }

    /// The entity at `time`, if it was alive then. An orphan's pose is left relative to its parent.
    [[nodiscard]] std::optional<Drawn<State>> sample(const Id& id, GameTime time) const {
        return read(archive_.find(id), time, 0);
    }

    /// Calls `visit(id, state)` or `visit(id, state, drawn)` for each entity that was alive at `time`.
    template <class Visit>
    void for_each(GameTime time, Visit&& visit) const {
        archive_.for_each({time, time}, [&](const Id& id, const detail::Tape<State>& tape) {
            if (const auto drawn = read(&tape, time, 0)) detail::visit_entity(visit, id, *drawn);
        });
    }

    /// Calls `visit(const TimedEvent&)` for each event that a playhead passes on its way from one time to another, in
    /// the order that it meets them. Going back they are `undone`. At an event's own time, it has happened.
    template <class Visit>
    void for_each_event(GameTime from, GameTime to, Visit&& visit) const {
        const auto [low, high] = window(from, to);
        const auto passed = archive_.events().between(low, high);
        for (std::size_t i = 0; i < passed.size(); ++i) {
            TimedEvent<Id, Event> timed = passed[to < from ? passed.size() - 1 - i : i];
            timed.undone = to < from;
            visit(std::as_const(timed));
        }
    }

    /// Calls `visit(const Change&)` for each entity that comes or goes on the way from one time to another. Going
    /// back, an entity spawns where it died and despawns where it was born. The changes of one id are in order.
    template <class Visit>
    void for_each_change(GameTime from, GameTime to, Visit&& visit) const {
        const auto passed = window(from, to);
        const bool back = to < from;
        archive_.for_each({passed.first, passed.second}, [&](const Id& id, const detail::Tape<State>& tape) {
            auto lives = tape.lives_from((std::max)(passed.first, archive_.start()));
            lives = {lives.begin(), std::partition_point(lives.begin(), lives.end(), [&](detail::Life life) {
                         return life.start <= passed.second;
                     })};
            for (std::size_t i = 0; i < 2 * lives.size(); ++i) {
                const std::size_t edge = back ? 2 * lives.size() - 1 - i : i;
                const detail::Life life = lives[edge / 2];
                const bool birth = edge % 2 == 0;
                const GameTime time = birth ? (std::max)(life.start, archive_.start()) : life.end;
                if (time <= passed.first || time > passed.second) continue;
                const auto* record = birth ? tape.track().first_of(life) : tape.track().last_of(life);
                const Change<Id, State> change{birth != back ? ChangeKind::spawn : ChangeKind::despawn, id, time,
                                               life.start, record != nullptr ? record->state : State{}};
                visit(change);
            }
        });
    }

    /// Tells `sink` all that is stored, id by id, through `push`, `despawn` and `push_event` as above.
    /// The sink can be the game's file writer, or another Recording that takes a clip.
    template <class Sink>
    void copy_to(Sink& sink) const {
        archive_.for_each(detail::all_time, [&](const Id& id, const detail::Tape<State>& tape) {
            const auto& records = tape.track().records();
            for (std::size_t i = 0; i < records.size(); ++i) {
                if (records[i].has_state()) sink.push(Stamp{records[i].time}, id, records[i].state, records[i].marks);
                if (records[i].ends()) sink.despawn(Stamp{records[i].time}, id);
            }
        });
        if constexpr (!std::is_same_v<Event, NoEvent>)
            for (const auto& timed : archive_.events().between(detail::dawn, detail::never))
                sink.push_event(Stamp{timed.time}, timed.id, timed.event, timed.owner);
    }

    [[nodiscard]] RecordingStats stats() const {
        RecordingStats stats = refused_;
        stats.events = archive_.events().size();
        archive_.for_each(detail::all_time, [&](const Id&, const detail::Tape<State>& tape) {
            ++stats.entities;
            stats.snapshots += tape.track().records().size();
        });
        return stats;
    }

    /// Forgets everything, and keeps its memory for the next recording.
    void reset() noexcept {
        archive_.reset();
        refused_ = {};
    }

private:
    /// The part (low, high] of a playhead's way that the recording covers.
    [[nodiscard]] std::pair<GameTime, GameTime> window(GameTime from, GameTime to) const noexcept {
        const GameTime low = (std::max)((std::min)(from, to), detail::sub(archive_.start(), Duration{1}));
        return {low, (std::max)(low, (std::min)((std::max)(from, to), detail::sub(detail::never, Duration{1})))};
    }

    [[nodiscard]] std::optional<Drawn<State>> read(const detail::Tape<State>* tape, GameTime time, int depth) const {
        std::optional<Drawn<State>> drawn;
        const detail::Life* life = tape != nullptr && time >= archive_.start() ? tape->life_at(time) : nullptr;
        if (life == nullptr) return drawn;

        const detail::Bracket<State> around = tape->track().around(time);
        detail::read<Rules, State>(drawn.emplace(), around, time, {});
        drawn->time = time;
        drawn->spawned = life->start;
        if constexpr (detail::RuleType<State, Rules>::has_parent) {
            drawn->orphaned = !detail::enter_world<Rules, State>(*drawn, *around.a, around.b, time, [&](const Id& id) {
                const auto parent = depth < max_parent_depth ? read(archive_.find(id), time, depth + 1) : std::nullopt;
                return parent && !parent->orphaned ? std::optional{parent->state} : std::nullopt;
            });
        }
        return drawn;
    }

    Outcome count(Outcome outcome) noexcept {
        refused_.stale += outcome == Outcome::stale ? 1U : 0U;
        refused_.premature += outcome == Outcome::premature ? 1U : 0U;
        refused_.invalid += outcome == Outcome::invalid ? 1U : 0U;
        refused_.full += outcome == Outcome::full ? 1U : 0U;
        return outcome;
    }

    detail::Archive<Id, State, Event> archive_;
    RecordingStats refused_;
};

} // namespace legato
