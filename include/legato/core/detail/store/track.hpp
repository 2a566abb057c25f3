#pragma once

// All that is known of one id, over all its lives: one log, sorted by time, in which a despawn is a record like any
// other. A life runs from the first record with a state to the next record that ends it.
//
// The end of a snapshot adds a record for an id that the snapshot left out: `gone`, or a copy of its state at the
// baseline. Such records are inferred again when late data comes before them. So what a track says depends on what has
// arrived, and never on the order.

#include <legato/core/detail/base/prefetch.hpp>
#include <legato/core/detail/store/read.hpp>
#include <legato/core/detail/store/snapshot_ends.hpp>

namespace legato::detail {

/// How a record came to be.
enum class Origin : std::uint8_t {
    sent,      ///< The game pushed its state.
    unchanged, ///< Its state was copied from a baseline.
    gone,      ///< It has no state, and only ends a life.
};

template <class State>
struct Record : Snapshot<State> {
    // One byte for both, so that a record of a Pose fits in 40.
    Origin origin : 7 = Origin::sent;
    bool despawned : 1 = false; ///< The game said so. Nothing at the same stamp takes that back.

    [[nodiscard]] bool has_state() const noexcept { return origin != Origin::gone; }
    [[nodiscard]] bool ends() const noexcept { return despawned || origin == Origin::gone; }
    [[nodiscard]] bool inferred() const noexcept { return origin != Origin::sent && !despawned; }
};

/// The entity exists in [start, end).
struct Life {
    GameTime start = never, end = never;
};

/// `Slots` is where the records live. When they are used up, the oldest record is dropped.
template <class State, class Slots>
class Track {
public:
    /// `first` is the slot that the first record takes.
    explicit Track(Slots storage, std::size_t first = 0) : ring_{std::move(storage), first} {}

    [[nodiscard]] const Ring<Slots>& records() const noexcept { return ring_; }
    [[nodiscard]] Slots& storage() noexcept { return ring_.storage(); }

    /// The time of the newest record if its life goes on, and `never` otherwise. It touches no record.
    [[nodiscard]] GameTime open_at() const noexcept { return open_at_; }
    /// The latest end of a life whose record has been dropped.
    [[nodiscard]] GameTime dropped_end() const noexcept { return dropped_.end; }
    /// A read from this time on needs no record that has been dropped.
    [[nodiscard]] GameTime complete_from() const noexcept {
        return dropped_.open_life == never || ring_.empty() ? dropped_.newest : ring_[0].time;
    }

    // Writing

    /// A state at `time` would only lengthen the last life, and would push no other life's end out of the ring.
    [[nodiscard]] bool can_append(GameTime time) const noexcept {
        return time > open_at_ && (all_appended() || !(ring_.full() && ring_[0].ends()));
    }

    /// Asks the processor for the memory that `append` will write.
    LEGATO_INLINE void prefetch_next() const noexcept {
        if constexpr (!Growing<Slots>) prefetch(ring_[ring_.size()]);
    }

    /// The usual push.
    void append(GameTime time, const State& state, Marks marks) {
        LEGATO_DEBUG_ASSERT(can_append(time), "only a state that lengthens a life can be appended");
        if (!all_appended()) [[unlikely]] {
            if (ring_.full()) drop_oldest();
            ++appended_;
        } else {
            ring_.drop_oldest(1);
        }
        Record<State>& record = ring_.append(time);
        record.state = state;
        record.marks = marks;
        record.origin = Origin::sent;
        record.despawned = false;
        open_at_ = time;
    }

    /// Any push.
    Outcome insert(GameTime time, const State& state, Marks marks) {
        const auto [outcome, record] = record_at(time);
        if (record == nullptr) return outcome;
        const bool had_no_state_of_its_own = outcome == Outcome::replaced && record->origin != Origin::sent;
        record->state = state;
        record->marks = marks;
        record->origin = Origin::sent;
        refresh();
        return had_no_state_of_its_own ? Outcome::inserted : outcome;
    }

    Outcome despawn(GameTime time) {
        // Delta snapshots leave the dead out, so until a late despawn comes the entity seems to rest. If that rest has
        // pushed the despawn's time out of the ring, the life ends at the oldest record instead.
        const bool lost_to_a_rest = time <= dropped_.newest && time >= dropped_.newest_sent && !ring_.empty() &&
                                    ring_[0].origin == Origin::unchanged;
        if (lost_to_a_rest) time = ring_[0].time;

        const auto [outcome, record] = record_at(time);
        if (record == nullptr) return outcome;
        if (record->despawned) return Outcome::duplicate;
        if (record->origin != Origin::sent) record->origin = Origin::gone;
        record->despawned = true;
        const bool newest = record == &ring_.back();
        erase_inferred_after(time);
        refresh();
        return newest ? Outcome::added : Outcome::inserted;
    }

    /// Infers again what the ends of snapshots from `time` on say of this id.
    /// False if the first of them names a baseline at which the entity's state is not known.
    bool infer_from(const SnapshotEnds& ends, GameTime time) {
        const std::size_t first = ends.count_before(time);
        if (first == ends.size()) return true;
        const bool known = infer(ends[first]);
        for (std::size_t i = first + 1; i < ends.size(); ++i) infer(ends[i]);
        refresh();
        return known;
    }

    /// The track must not be empty.
    void drop_oldest() noexcept {
        const Record<State>& oldest = ring_[0];
        dropped_.newest = oldest.time;
        if (oldest.origin == Origin::sent) dropped_.newest_sent = oldest.time;
        if (oldest.ends()) [[unlikely]] {
            dropped_.open_life = never;
            dropped_.end = oldest.time;
        } else if (dropped_.open_life == never) {
            dropped_.open_life = oldest.time;
        }
        ring_.drop_oldest(1);
        if (ring_.empty()) open_at_ = never;
    }

    /// Takes back all that lies after `time`, as if it had never come, and tells how many records that was.
    std::size_t erase_after(GameTime time) {
        const std::size_t count = ring_.size() - ring_.count_until(time);
        ring_.drop_newest(count);
        if (dropped_.newest > time) dropped_ = {.open_life = dropped_.open_life <= time ? dropped_.open_life : never};
        refresh();
        return count;
    }

    void clear(std::size_t first = 0) noexcept {
        ring_.clear(first);
        dropped_ = {};
        refresh();
    }

    // Reading

    /// The records around `time` in a track that is not empty. `a` is null if the one before the time has no state.
    [[nodiscard]] Bracket<State> around(GameTime time) const noexcept { return split_at(ring_.count_until(time)); }

    /// The same, with a guess at how many records lie after `time`, which it corrects. One entity's number is mostly
    /// the next one's, and a right guess touches no other record.
    [[nodiscard]] Bracket<State> around(GameTime time, std::size_t& later) const noexcept {
        if (later > 0 && later < ring_.size()) {
            const Record<State>& a = ring_[ring_.size() - later - 1];
            const Record<State>& b = ring_[ring_.size() - later];
            if (a.time <= time && time < b.time && a.has_state() && b.has_state()) [[likely]]
                return {&a, &b};
        }
        const std::size_t passed = ring_.count_until(time);
        later = ring_.size() - passed;
        return split_at(passed);
    }

    /// The records around `time` if the entity was alive then. Otherwise `a` is null.
    [[nodiscard]] Bracket<State> alive_at(GameTime time) const noexcept {
        const std::size_t passed = ring_.count_until(time);
        const bool alive = passed > 0 ? !ring_[passed - 1].ends() : !ring_.empty() && dropped_.open_life <= time;
        return alive ? split_at(passed) : Bracket<State>{};
    }

    /// The record with exactly this stamp, or null.
    [[nodiscard]] const Record<State>* find(GameTime time) const noexcept {
        const std::size_t passed = ring_.count_until(time);
        return passed > 0 && ring_[passed - 1].time == time ? &ring_[passed - 1] : nullptr;
    }

    /// The time of the state that one at `time` would follow as the newest of its life, or `never`.
    [[nodiscard]] GameTime update_before(GameTime time) const noexcept {
        const auto [a, b] = alive_at(time);
        return a != nullptr && a->time < time && b == nullptr ? a->time : never;
    }

    /// When the life began in which `time` lies. It walks back through that life.
    [[nodiscard]] GameTime life_start(GameTime time) const noexcept {
        std::size_t first = ring_.count_until(time);
        while (first > 0 && !ring_[first - 1].ends()) --first;
        return life_start_at(first);
    }
    /// When the life began whose first kept record has this index.
    [[nodiscard]] GameTime life_start_at(std::size_t index) const noexcept {
        return index == 0 && dropped_.open_life != never ? dropped_.open_life : ring_[index].time;
    }

    /// The first and the last state of a life; null if they have all been dropped.
    [[nodiscard]] const Record<State>* first_of(Life life) const noexcept {
        return state_in(life, ring_.count_before(life.start));
    }
    [[nodiscard]] const Record<State>* last_of(Life life) const noexcept {
        const std::size_t passed = ring_.count_until(life.end);
        const Record<State>* last = state_in(life, passed - 1);
        return last != nullptr ? last : state_in(life, passed - 2);
    }

    /// Visits the lives in order.
    template <class Visit>
    void for_each_life(Visit visit) const {
        GameTime start = dropped_.open_life;
        for (std::size_t i = 0; i < ring_.size(); ++i) {
            const Record<State>& record = ring_[i];
            if (start == never && record.has_state()) start = record.time;
            if (start != never && record.ends()) visit(Life{std::exchange(start, never), record.time});
        }
        if (start != never) visit(Life{start, never});
    }

    void validate() const {
        ring_.validate();
        LEGATO_ASSERT(open_at_ == find_open_at(), "a track's cached newest time is out of date");
        LEGATO_ASSERT(dropped_.newest_sent <= dropped_.newest && dropped_.end <= dropped_.newest,
                      "a track remembers a record that it has not dropped");
        for (std::size_t i = 0; i < ring_.size(); ++i) {
            const Record<State>& record = ring_[i];
            LEGATO_ASSERT(record.time >= dropped_.newest, "a record is older than one that was dropped");
            if (record.origin != Origin::unchanged) continue;
            LEGATO_ASSERT(record.marks.at_rest && !record.marks.teleport && !record.despawned,
                          "an unchanged record must be a rest, and nothing else");
        }
    }

private:
    /// What is remembered of the records that were dropped for want of room. It leaves out those dropped unread, which
    /// began and ended nothing.
    struct Dropped {
        GameTime newest = earliest_time;      ///< A write up to this time is stale.
        GameTime newest_sent = earliest_time; ///< The last of them that the game pushed.
        GameTime open_life = never;           ///< The start of the life that goes on into the ring, if one does.
        GameTime end = earliest_time;         ///< The last end of a life.
    };

    [[nodiscard]] GameTime find_open_at() const noexcept {
        return ring_.empty() || ring_.back().ends() ? never : ring_.back().time;
    }
    /// Follows any change but an append.
    void refresh() noexcept {
        open_at_ = find_open_at();
        appended_ = 0;
    }

    /// The ring is full of sent states of a life whose start has been dropped, so its oldest record can go unread.
    /// When ids come in no order, that read would be the slowest part of a push: it misses every cache.
    [[nodiscard]] bool all_appended() const noexcept { return !Growing<Slots> && appended_ > ring_.capacity(); }

    [[nodiscard]] Bracket<State> split_at(std::size_t passed) const noexcept {
        const Record<State>& a = ring_[passed == 0 ? 0 : passed - 1];
        if (!a.has_state()) return {};
        const bool has_next = passed > 0 && passed < ring_.size() && ring_[passed].has_state();
        return {&a, has_next ? &ring_[passed] : nullptr};
    }

    /// The record at `index`, which may be out of range, if it is a state of this life.
    [[nodiscard]] const Record<State>* state_in(Life life, std::size_t index) const noexcept {
        if (index >= ring_.size()) return nullptr;
        const Record<State>& record = ring_[index];
        return record.has_state() && record.time >= life.start && record.time <= life.end ? &record : nullptr;
    }

    /// Finds the record for `time`, or makes one that says `gone`. Null if the time is too old.
    std::pair<Outcome, Record<State>*> record_at(GameTime time) {
        if (time <= dropped_.newest) return {Outcome::stale, nullptr};
        if (ring_.full() && time > ring_[0].time && find(time) == nullptr) drop_oldest();
        const auto placed = ring_.place(time);
        if (placed.outcome == Outcome::added || placed.outcome == Outcome::inserted) {
            placed.entry->origin = Origin::gone;
            placed.entry->despawned = false;
        }
        return {placed.outcome, placed.entry};
    }

    /// Erases the inferred records that directly follow a despawn. `infer_from` would miss those whose ends of
    /// snapshots are no longer kept, and they would read as a new life.
    void erase_inferred_after(GameTime time) {
        const std::size_t first = ring_.count_until(time);
        std::size_t end = first;
        while (end < ring_.size() && ring_[end].inferred()) ++end;
        if (end > first) ring_.erase(first, end - first);
    }

    /// Brings the record at one end of a snapshot up to date. False if the state at its baseline is not known.
    bool infer(const SnapshotEnd& end) {
        const std::size_t index = ring_.count_before(end.time);
        if (index < ring_.size() && ring_[index].time == end.time) {
            const bool source_dropped = index == 0 && dropped_.open_life != never;
            if (source_dropped || !ring_[index].inferred()) return true;
            ring_.erase(index);
        }
        const bool was_alive = index > 0 && !ring_[index - 1].ends();
        if (!was_alive) return true;

        switch (end.absent.meaning) {
        case Absent::Meaning::not_sent: break;
        case Absent::Meaning::gone: record_at(end.time); break;
        case Absent::Meaning::unchanged:
            if (ring_[index - 1].time < end.absent.baseline) return false;
            add_rest(end.time, ring_[index_of_baseline(end.absent.baseline, index - 1)]);
        }
        return true;
    }

    /// `rest` is a copy, since making room may drop or move the record that it was made from.
    void add_rest(GameTime time, Record<State> rest) {
        rest.time = time;
        rest.origin = Origin::unchanged;
        rest.marks.teleport = false; // The entity teleported into the baseline, and not again.
        rest.marks.at_rest = true;
        if (Record<State>* record = record_at(time).second) *record = std::move(rest);
    }

    /// The record at the baseline, since the entity may have moved away and back. Failing that, `last`.
    [[nodiscard]] std::size_t index_of_baseline(GameTime baseline, std::size_t last) const noexcept {
        if (baseline < ring_[0].time) return last;
        std::size_t index = last;
        while (index > 0 && ring_[index].time > baseline && !ring_[index - 1].ends()) --index;
        return ring_[index].time == baseline ? index : last;
    }

    Ring<Slots> ring_;
    GameTime open_at_ = never;
    std::uint32_t appended_ = 0; ///< Appends in a row, counted until `all_appended`.
    Dropped dropped_;
};

} // namespace legato::detail
