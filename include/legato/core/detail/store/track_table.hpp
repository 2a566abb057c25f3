#pragma once

// The write side of Scene, Recording and LagCompensator: which ids are known, a track for each, the timeline that they
// lie on, and what became of each write. The three differ only in where the records live and in what they do about a
// write, which are the table's `Storage` and a call's `listener`.

#include <legato/core/detail/store/id_table.hpp>
#include <legato/core/detail/store/stamp_guard.hpp>
#include <legato/core/detail/store/track.hpp>
#include <legato/core/stamp.hpp>

#include <array>
#include <functional>

namespace legato::detail {

/// How often writes had each Outcome. `added` is the usual one, and is not counted.
class OutcomeCounts {
public:
    Outcome count(Outcome outcome) noexcept {
        if (outcome != Outcome::added) add(outcome, 1);
        return outcome;
    }
    void add(Outcome outcome, std::uint64_t times) noexcept { counts_[static_cast<std::size_t>(outcome)] += times; }
    [[nodiscard]] std::uint64_t operator[](Outcome outcome) const noexcept {
        return counts_[static_cast<std::size_t>(outcome)];
    }

private:
    std::array<std::uint64_t, static_cast<std::size_t>(Outcome::full) + 1> counts_{};
};

/// What is being written. Snapshots move a timeline on, while a despawn or an event may be announced ahead.
enum class Write : std::uint8_t { snapshot, announcement };

/// What a table asks and tells the store that owns it. A store hides the calls in which it takes part.
struct TableListener {
    /// A new timeline begins, and the table is about to forget everything.
    static void on_clear(const auto& /*table*/) {}
    /// May refuse a stamp before anything is written.
    static Outcome admit_stamp(auto& /*table*/, GameTime, Write) { return Outcome::added; }
    /// An unknown id has come. May refuse it, or erase others to make room.
    static Outcome admit_id(auto& /*table*/, GameTime) { return Outcome::added; }
    /// That id has been given a slot, with an empty track.
    static void on_new_id(Slot) {}
    /// May refuse a write that would add up to so many records to a track.
    static bool has_room(auto& /*table*/, Slot, std::size_t /*records*/) { return true; }
    /// The newest state of a life is about to go from one stamp to a later one.
    static void on_update(const auto& /*table*/, Slot, GameTime /*previous*/, GameTime) {}
    /// A state was appended to a life. No life began or ended.
    static void on_append(auto& /*table*/, Slot, GameTime) {}
    /// A track may have changed in any way from this time on. It may now be empty.
    static void on_rewrite(auto& /*table*/, Slot, GameTime) {}
    /// A track's records after this time have proved false, and were erased.
    static void on_outvoted(const auto& /*table*/, GameTime) {}
    /// The first slot from this one on whose track may be alive at or after a time, or `no_slot`.
    static Slot next_alive(const auto& table, Slot slot, GameTime) { return table.ids().next_used(slot); }
};

/// `Storage` holds a Track for each slot. It has `[slot]`, and `open(slot, neighbour)` to give a slot an empty track.
template <class IdType, class StateType, const auto& Rules, class Storage>
class TrackTable {
public:
    using Id = IdType;
    using State = StateType;

    /// `ends_kept` is how many ends of snapshots still apply to a late write.
    TrackTable(std::size_t max_entities, std::size_t ends_kept, Storage storage, std::pmr::memory_resource* memory)
        : ids_{max_entities, memory}, tracks_{std::move(storage)},
          ends_{std::pmr::vector<SnapshotEnd>(ends_kept, memory)} {}

    [[nodiscard]] const IdTable<Id>& ids() const noexcept { return ids_; }
    [[nodiscard]] const auto& track(Slot slot) const noexcept { return tracks_[slot]; }
    [[nodiscard]] const Storage& storage() const noexcept { return tracks_; }
    [[nodiscard]] Storage& storage() noexcept { return tracks_; }
    [[nodiscard]] const SnapshotEnds& ends() const noexcept { return ends_; }
    /// The latest stamp that was taken.
    [[nodiscard]] GameTime newest() const noexcept { return newest_; }

    [[nodiscard]] const OutcomeCounts& counts() const noexcept { return counts_; }
    [[nodiscard]] OutcomeCounts& counts() noexcept { return counts_; }
    [[nodiscard]] std::uint64_t unknown_baselines() const noexcept { return unknown_baselines_; }

    /// Moves on to the timeline of a stamp. False if that is an earlier one.
    bool follow(auto& listener, Stamp stamp) {
        const EpochStep step = detail::follow(timeline_, stamp);
        if (step == EpochStep::newer) [[unlikely]]
            clear(listener);
        return step != EpochStep::older;
    }

    /// The first step of every write.
    Outcome admit(auto& listener, Stamp stamp, Write write) {
        return follow(listener, stamp) ? listener.admit_stamp(*this, stamp.time, write) : Outcome::stale;
    }

    Outcome push(auto& listener, Stamp stamp, const Id& id, const State& state, Marks marks) {
        if (!is_finite<State, Rules>(state)) return counts_.count(Outcome::invalid);
        if (const Outcome timely = admit(listener, stamp, Write::snapshot); !accepted(timely))
            return counts_.count(timely);

        const GameTime time = stamp.time;
        const Slot slot = ids_.find_next(id);
        if (slot == no_slot || time <= newest_end_ || !tracks_[slot].can_append(time)) [[unlikely]]
            return counts_.count(insert(listener, slot, time, id, state, marks));

        if (!listener.has_room(*this, slot, 1)) return counts_.count(Outcome::full);
        listener.on_update(*this, slot, tracks_[slot].open_at(), time);
        tracks_[slot].append(time, state, marks);
        note_write(slot, time);
        listener.on_append(*this, slot, time);
        return Outcome::added;
    }

    Outcome despawn(auto& listener, Stamp stamp, const Id& id) {
        if (const Outcome timely = admit(listener, stamp, Write::announcement); !accepted(timely))
            return counts_.count(timely);
        return counts_.count(rewrite(listener, ids_.find_next(id), stamp.time, id,
                                     [&](Slot slot) { return tracks_[slot].despawn(stamp.time); }));
    }

    Outcome end_snapshot(auto& listener, Stamp stamp, Absent absent) {
        Outcome outcome = admit(listener, stamp, Write::snapshot);
        if (accepted(outcome)) outcome = add_end(listener, {stamp.time, absent});
        return counts_.count(outcome);
    }

    /// Frees a slot for another id.
    void erase(Slot slot) {
        ids_.erase(slot);
        if (slot == last_written_) last_written_ = no_slot;
    }

    /// Takes back every write after `limit`. The records count as `premature`.
    LEGATO_NOINLINE void erase_after(auto& listener, GameTime limit) {
        ends_.drop_newest(ends_.size() - ends_.count_until(limit));
        newest_ = newest_end_ = ends_.empty() ? earliest_time : ends_.back().time;
        for (Slot slot = ids_.next_used(0); slot != no_slot; slot = ids_.next_used(slot + 1)) {
            counts_.add(Outcome::premature, tracks_[slot].erase_after(limit));
            if (const auto& records = tracks_[slot].records(); !records.empty())
                newest_ = (std::max)(newest_, records.back().time);
            listener.on_rewrite(*this, slot, limit);
        }
    }

    /// Forgets the timeline, and will adopt whichever epoch comes next. The counters run on.
    void leave_timeline(auto& listener) {
        clear(listener);
        timeline_ = {};
    }

    void reset(auto& listener) {
        leave_timeline(listener);
        counts_ = {};
        unknown_baselines_ = 0;
    }

    void validate() const {
        ids_.validate();
        ends_.validate();
        LEGATO_ASSERT(newest_end_ == (ends_.empty() ? earliest_time : ends_.back().time) && newest_end_ <= newest_,
                      "the table's cached newest end of a snapshot is out of date");
        LEGATO_ASSERT(last_written_ == no_slot || ids_.used(last_written_), "the last slot written is free");
        for (Slot slot = ids_.next_used(0); slot != no_slot; slot = ids_.next_used(slot + 1)) {
            tracks_[slot].validate();
            const auto& records = tracks_[slot].records();
            for (std::size_t i = 0; i < records.size(); ++i) {
                LEGATO_ASSERT(records[i].time <= newest_, "a record is newer than the table's newest stamp");
                LEGATO_ASSERT((!records[i].has_state() || is_finite<State, Rules>(records[i].state)),
                              "a stored state is not finite");
            }
        }
    }

private:
    LEGATO_NOINLINE void clear(auto& listener) {
        listener.on_clear(*this);
        ids_.clear();
        ends_.clear();
        guard_.reset();
        newest_ = newest_end_ = earliest_time;
        last_written_ = no_slot;
    }

    void note_write(Slot slot, GameTime time) noexcept {
        newest_ = (std::max)(newest_, time);
        last_written_ = slot;
    }

    /// A push that begins a life, comes late, or is repeated. It takes copies, so that the usual push can keep the
    /// game's values in registers.
    LEGATO_NOINLINE Outcome insert(auto& listener, Slot known, GameTime time, Id id, State state,
                                   Marks marks) {
        return rewrite(listener, known, time, id, [&](Slot slot) {
            if (const GameTime previous = tracks_[slot].update_before(time); previous != never)
                listener.on_update(*this, slot, previous, time);
            return tracks_[slot].insert(time, state, marks);
        });
    }

    /// Runs `edit(slot)`, which writes one record at `time`, and infers again all that follows it.
    Outcome rewrite(auto& listener, Slot slot, GameTime time, const Id& id, auto edit) {
        if (slot == no_slot) {
            if (const Outcome welcome = listener.admit_id(*this, time); !accepted(welcome)) return welcome;
            if (ids_.full()) return Outcome::full;
            slot = ids_.insert(id);
            tracks_.open(slot, last_written_);
            listener.on_new_id(slot);
        }
        auto& track = tracks_[slot];
        if (track.records().full() && guard_.outvotes(time, track.records(), newest_)) {
            counts_.add(Outcome::premature, track.erase_after(time));
            listener.on_outvoted(*this, time);
        }

        const Outcome outcome = listener.has_room(*this, slot, 1 + ends_after(time)) ? edit(slot) : Outcome::full;
        if (accepted(outcome)) {
            track.infer_from(ends_, time);
            note_write(slot, time);
        }
        if (accepted(outcome) || track.records().empty()) listener.on_rewrite(*this, slot, time);
        return outcome;
    }

    LEGATO_NOINLINE Outcome add_end(auto& listener, const SnapshotEnd& end) {
        const GameTime time = end.time;
        if (end.absent.meaning == Absent::Meaning::unchanged && end.absent.baseline >= time) return Outcome::invalid;
        if (ends_.full() && guard_.outvotes(time, ends_, newest_)) ends_.drop_newest(ends_after(time));
        const auto placed = ends_.place(time);
        if (placed.entry == nullptr) return placed.outcome;
        *placed.entry = end;
        newest_end_ = ends_.back().time;
        newest_ = (std::max)(newest_, time);

        // The newest end has inferred nothing so far, so there is nothing to take back.
        const bool is_newest = placed.outcome == Outcome::added;
        if (is_newest && end.absent.meaning == Absent::Meaning::not_sent) return placed.outcome;
        Outcome outcome = placed.outcome;
        for (Slot slot = listener.next_alive(*this, 0, time); slot != no_slot;
             slot = listener.next_alive(*this, slot + 1, time)) {
            if (is_newest && tracks_[slot].open_at() == time) continue; // It was in the snapshot.
            if (!apply_end(listener, slot, end, is_newest)) outcome = Outcome::full;
        }
        return outcome;
    }

    /// Infers what an end of a snapshot says of one id. False if there is no room for that.
    LEGATO_NOINLINE bool apply_end(auto& listener, Slot slot, const SnapshotEnd& end, bool is_newest) {
        auto& track = tracks_[slot];
        if (track.records().empty() || stays_dead(track.records().back(), end)) return true;
        if (!listener.has_room(*this, slot, 1 + ends_after(end.time))) return false;

        const bool only_rests =
            is_newest && end.absent.meaning == Absent::Meaning::unchanged && track.can_append(end.time);
        if (!track.infer_from(ends_, end.time)) ++unknown_baselines_;
        if (only_rests)
            listener.on_append(*this, slot, end.time);
        else
            listener.on_rewrite(*this, slot, end.time);
        return true;
    }

    /// An id whose newest record is `last` has nothing to learn from `end`.
    static bool stays_dead(const Record<State>& last, const SnapshotEnd& end) noexcept {
        const bool upheld = last.despawned || end.absent.meaning == Absent::Meaning::gone;
        return last.ends() && (last.time < end.time || (last.time == end.time && upheld));
    }

    [[nodiscard]] std::size_t ends_after(GameTime time) const noexcept {
        return ends_.size() - ends_.count_until(time);
    }

    IdTable<Id> ids_;
    Storage tracks_;
    SnapshotEnds ends_;
    GameTime newest_ = earliest_time;
    GameTime newest_end_ = earliest_time; ///< A write up to this time may change what was inferred.
    Slot last_written_ = no_slot;
    TimelineId timeline_;
    StampGuard guard_;
    OutcomeCounts counts_;
    std::uint64_t unknown_baselines_ = 0;
};

/// Pushes each item into a store, and ends the snapshot. Gives the first refusal, or else the Outcome of the end.
template <class Store, class Items, class IdOf, class StateOf>
LEGATO_FLATTEN Outcome push_snapshot(Store& store, Stamp stamp, const Items& items, IdOf& id_of, StateOf& state_of,
                                     Absent absent) {
    Outcome refusal = Outcome::added;
    for (const auto& item : items) {
        const Outcome outcome = store.push(stamp, std::invoke(id_of, item), std::invoke(state_of, item));
        if (!accepted(outcome) && accepted(refusal)) refusal = outcome;
    }
    const Outcome end = store.end_snapshot(stamp, absent);
    return accepted(refusal) ? end : refusal;
}

} // namespace legato::detail
