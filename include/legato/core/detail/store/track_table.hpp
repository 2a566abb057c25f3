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
#include <iterator>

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

        const Slot slot = ids_.find_next(id);
        if (stamp.time <= newest_end_ || !try_append(listener, slot, stamp.time, state, marks)) [[unlikely]]
            return counts_.count(insert(listener, slot, stamp.time, id, state, marks));
        note_write(slot, stamp.time);
        return Outcome::added;
    }

    /// `push` for each item, for a listener whose `admit_stamp` takes every stamp. Gives the worst of the Outcomes.
    /// With ids in no order, a push waits for three misses of the cache in turn: for its slot, its track and its
    /// record. So this takes the items in blocks, and asks for each of the three for a whole block at once.
    template <class Items>
    LEGATO_FLATTEN Outcome push_all(auto& listener, Stamp stamp, const Items& items, auto& id_of, auto& state_of) {
        const bool in_order = follow(listener, stamp) && stamp.time > newest_end_;
        std::array<Slot, push_block> found{};
        Outcome worst = Outcome::added;
        for (auto item = std::begin(items); item != std::end(items);) {
            const std::size_t count = look_ahead(item, std::end(items), id_of, found);
            std::size_t done = 0;
            for (; in_order && done < count; ++done, ++item) {
                auto&& element = *item; // A range may make it on the spot, and `state` may lie inside it.
                const State& state = std::invoke(state_of, element);
                if (!is_finite<State, Rules>(state) || !try_append(listener, found[done], stamp.time, state, {})) break;
            }
            if (done > 0) note_write(found[done - 1], stamp.time);
            // Any other push may free slots, so the rest of the block finds its own.
            for (; done < count; ++done, ++item)
                worst = (std::max)(worst,
                                   push_one(listener, stamp, std::invoke(id_of, *item), std::invoke(state_of, *item)));
        }
        return worst;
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

    /// Takes back every write after `limit`. The records are counted as `reason`.
    LEGATO_NOINLINE void erase_after(auto& listener, GameTime limit, Outcome reason) {
        ends_.drop_newest(ends_.size() - ends_.count_until(limit));
        newest_ = newest_end_ = ends_.empty() ? earliest_time : ends_.back().time;
        for (Slot slot = ids_.next_used(0); slot != no_slot; slot = ids_.next_used(slot + 1)) {
            counts_.add(reason, tracks_[slot].erase_after(limit));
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
    /// Items that `push_all` looks up at once: more than the misses that a core can have in flight.
    static constexpr std::size_t push_block = 32;

    /// Finds the slots of up to a block of items, and tells how many.
    template <class Iterator, class End>
    std::size_t look_ahead(Iterator item, End end, auto& id_of, std::array<Slot, push_block>& found) {
        std::size_t count = 0;
        for (; count < push_block && item != end; ++count, ++item)
            found[count] = ids_.find_next(std::invoke(id_of, *item));
        if (found[count - 1] - found[0] == count - 1) return count; // A straight run needs no hints.
        for (std::size_t i = 0; i < count; ++i)
            if (found[i] != no_slot) prefetch(tracks_[found[i]]);
        for (std::size_t i = 0; i < count; ++i)
            if (found[i] != no_slot) tracks_[found[i]].prefetch_next();
        return count;
    }

    LEGATO_NOINLINE LEGATO_FLATTEN Outcome push_one(auto& listener, Stamp stamp, const Id& id, const State& state) {
        return push(listener, stamp, id, state, {});
    }

    /// The usual push: a known id gets a newer state, after the last end of a snapshot. False for any other.
    bool try_append(auto& listener, Slot slot, GameTime time, const State& state, Marks marks) {
        if (slot == no_slot) return false;
        auto& track = tracks_[slot];
        if (!track.can_append(time) || !listener.has_room(*this, slot, 1)) return false;
        listener.on_update(*this, slot, track.open_at(), time);
        track.append(time, state, marks);
        listener.on_append(*this, slot, time);
        return true;
    }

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
    // NOLINTNEXTLINE(performance-unnecessary-value-param)
    LEGATO_NOINLINE Outcome insert(auto& listener, Slot known, GameTime time, Id id, State state, Marks marks) {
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

} // namespace legato::detail
