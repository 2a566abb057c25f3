#pragma once

// The writing side of a recording: which tapes there are, and how much of them is kept.

#include <legato/core/stamp.hpp>
#include <legato/playback/detail/event_log.hpp>
#include <legato/playback/detail/span_index.hpp>
#include <legato/playback/detail/tape.hpp>
#include <legato/playback/recording_options.hpp>

namespace legato::detail {

template <class Id, class State, class Event>
class Archive {
    /// A late packet is corrected by this many later ends of snapshots.
    static constexpr std::size_t closings_kept = 128;

public:
    Archive(const RecordingOptions& options, std::pmr::memory_resource* memory)
        : ids_{checked_count(options.max_entities), memory}, tapes_{memory}, spans_{memory},
          events_{std::is_same_v<Event, NoEvent> ? 1 : checked_count(options.max_events), memory},
          closings_{std::pmr::vector<Closing>(closings_kept, memory)}, keep_{options.keep},
          budget_{options.max_snapshots} {
        LEGATO_ASSERT(!keep_ || *keep_ > Duration::zero(), "a recording's keep must be above zero");
        LEGATO_ASSERT(budget_ >= 1 && budget_ <= std::size_t{1} << 31, "max_snapshots must be from 1 to 2^31");
    }

    [[nodiscard]] bool empty() const noexcept { return first_ == never; }
    [[nodiscard]] GameTime start() const noexcept { return (std::max)(first_, horizon_); }
    [[nodiscard]] GameTime end() const noexcept { return last_; }
    [[nodiscard]] const EventLog<Id, Event>& events() const noexcept { return events_; }

    [[nodiscard]] const Tape<State>* find(const Id& id) const {
        const Slot slot = ids_.find(id);
        return slot != no_slot ? &tapes_[slot] : nullptr;
    }
    /// Calls `visit(id, tape)` for each tape that reaches into `span`.
    template <class Visit>
    void for_each(TimeSpan span, Visit visit) const {
        for (Slot slot = spans_.next(0, span); slot != no_slot; slot = spans_.next(slot + 1, span))
            visit(ids_[slot], tapes_[slot]);
    }

    Outcome push(Stamp stamp, const Id& id, const State& state, Marks marks) {
        const Outcome outcome = write(stamp, id, [&](auto& track) { return track.put(stamp.time, state, marks); });
        if (accepted(outcome)) slide_to(stamp.time);
        return outcome;
    }

    Outcome despawn(Stamp stamp, const Id& id) {
        return write(stamp, id, [&](auto& track) { return track.despawn(stamp.time); });
    }

    Outcome close(Stamp stamp, Absent absent) {
        if (const Outcome timely = admit(stamp); !accepted(timely)) return timely;
        Outcome outcome = cover(stamp.time, add_closing(closings_, stamp.time, absent));
        if (!accepted(outcome)) return outcome;
        slide_to(stamp.time);
        const bool in_order = outcome == Outcome::added;
        const TimeSpan onward{stamp.time, never};
        for (Slot slot = spans_.next(0, onward); slot != no_slot; slot = spans_.next(slot + 1, onward)) {
            if (in_order && tapes_[slot].track().records().back().time == stamp.time) continue;
            if (!accepted(write_tape(slot, stamp.time, [](auto&) { return Outcome::added; }))) outcome = Outcome::full;
        }
        return outcome;
    }

    Outcome push_event(Stamp stamp, TimedEvent<Id, Event> timed) {
        if (const Outcome timely = admit(stamp); !accepted(timely)) return timely;
        if (events_.full()) events_.forget_before(horizon_);
        const Outcome outcome = cover(stamp.time, events_.push(std::move(timed)));
        if (accepted(outcome) && ids_.extent() == 0 && closings_.empty())
            slide_to(stamp.time); // Events are all there is.
        return outcome;
    }

    void reset() noexcept {
        clear();
        epoch_ = 0;
    }

private:
    void clear() noexcept {
        for (Tape<State>& tape : tapes_) tape.clear();
        has_slack_ = true;
        ids_.clear();
        spans_.clear();
        events_.clear();
        closings_.clear();
        first_ = doubted_ = never;
        last_ = newest_ = horizon_ = swept_ = dawn;
    }

    Outcome admit(Stamp stamp) {
        const EpochStep epoch = follow(epoch_, stamp.epoch);
        if (epoch == EpochStep::older) return Outcome::stale;
        if (epoch == EpochStep::newer) clear();
        if (stamp.time == dawn || stamp.time == never) return Outcome::invalid;
        if (stamp.time < horizon_) return Outcome::stale;

        // One false stamp must not push all that is kept out of the window. A second, soon after it, is believed.
        if (newest_ != dawn && sub(stamp.time, newest_) > max_lead) {
            const Duration since = sub(stamp.time, std::exchange(doubted_, stamp.time));
            if (since <= Duration::zero() || since > max_lead) return Outcome::premature;
        }
        return Outcome::added;
    }

    /// Runs `edit(track)` on the id's track, with room for one more record.
    template <class Edit>
    Outcome write(Stamp stamp, const Id& id, Edit edit) {
        if (const Outcome timely = admit(stamp); !accepted(timely)) return timely;
        Slot slot = ids_.find_next(id);
        if (slot == no_slot) {
            if (ids_.full()) sweep();
            if (ids_.full()) return Outcome::full;
            if (slot = ids_.insert(id); slot == tapes_.size()) tapes_.emplace_back(tapes_.get_allocator().resource());
            tapes_[slot].clear();
        }
        return cover(stamp.time, write_tape(slot, stamp.time, edit));
    }

    template <class Edit>
    Outcome write_tape(Slot slot, GameTime time, Edit edit) {
        Tape<State>& tape = tapes_[slot];
        tape.forget_before(horizon_);
        const bool fits = make_room(tape, 1 + closings_.size() - closings_.count_until(time));
        const Outcome outcome = fits ? tape.write(time, closings_, edit) : Outcome::full;
        file(slot);
        return outcome;
    }

    /// Tapes keep their memory when they lose records, until another needs it.
    bool make_room(Tape<State>& tape, std::size_t count) {
        if (tape.reserve(count, budget_)) return true;
        if (!std::exchange(has_slack_, false)) return false;
        for (Tape<State>& other : tapes_) other.trim(budget_);
        return tape.reserve(count, budget_);
    }

    /// Follows a change of a tape: notes the times that it covers, or frees its id.
    void file(Slot slot) {
        const auto& records = tapes_[slot].track().records();
        if (records.empty()) {
            ids_.erase(slot);
            return spans_.set(slot, {});
        }
        // Both ends are left open where they can be, so that a steady write changes neither.
        spans_.set(slot, {records[0].time < horizon_ ? dawn : records[0].time,
                          records.back().ends() ? records.back().time : never});
    }

    /// Widens the recording to a time that was written.
    Outcome cover(GameTime time, Outcome outcome) {
        if (!accepted(outcome)) return outcome;
        first_ = (std::min)(first_, time);
        last_ = (std::max)(last_, time);
        return outcome;
    }

    /// The window follows snapshots. Despawns and events may be announced ahead of their time.
    void slide_to(GameTime time) {
        if (!keep_ || time <= newest_) return;
        newest_ = time;
        doubted_ = never;
        horizon_ = sub(time, *keep_);
        if (sub(horizon_, swept_) > *keep_ / 8) sweep();
    }

    /// Frees the ids and events that have left the window.
    void sweep() {
        if (std::exchange(swept_, horizon_) == horizon_) return;
        events_.forget_before(horizon_);
        has_slack_ = true;
        for (Slot slot = 0; slot < ids_.extent(); ++slot) {
            if (!ids_.used(slot)) continue;
            tapes_[slot].forget_before(horizon_);
            file(slot);
        }
    }

    IdTable<Id> ids_;
    std::pmr::vector<Tape<State>> tapes_;
    SpanIndex spans_;
    EventLog<Id, Event> events_;
    Closings closings_;
    std::optional<Duration> keep_;
    std::size_t budget_;     ///< Records that may still be allocated.
    bool has_slack_ = false; ///< Records have been dropped since the tapes were last trimmed.
    GameTime first_ = never, last_ = dawn;
    GameTime newest_ = dawn, horizon_ = dawn, swept_ = dawn; ///< Of the window, if there is one.
    GameTime doubted_ = never;
    Epoch epoch_ = 0;
};

} // namespace legato::detail
