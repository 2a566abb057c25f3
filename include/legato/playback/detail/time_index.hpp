#pragma once

// All of a recording but its table of tracks: the times that it covers, which tapes reach into a time, and its events.
// It listens to the table's writes, drops what has left the window, and stops the recording when it is full.

#include <legato/core/detail/store/track_table.hpp>
#include <legato/playback/detail/event_log.hpp>
#include <legato/playback/detail/span_index.hpp>
#include <legato/playback/detail/tape.hpp>
#include <legato/playback/detail/window.hpp>
#include <legato/playback/recording_options.hpp>

namespace legato::detail {

template <class Id, class State, const auto& Rules>
using RecordingTable = TrackTable<Id, State, Rules, Tapes<State>>;

template <class Id, class State, class Event, const auto& Rules>
class TimeIndex : public TableListener {
    using Table = RecordingTable<Id, State, Rules>;
    /// Idle tapes are cut back this often in each length of the window. A tape that is written cuts itself back.
    static constexpr int sweeps_per_window = 8;

public:
    TimeIndex(const RecordingOptions& options, std::pmr::memory_resource* memory)
        : spans_{memory}, events_{std::is_same_v<Event, NoEvent> ? 1 : checked_count(options.max_events), memory},
          tallies_{memory}, window_{options.keep}, max_records_{options.max_snapshots} {
        LEGATO_ASSERT(max_records_ >= 1 && max_records_ <= std::size_t{1} << 31,
                      "max_snapshots must be from 1 to 2^31");
    }

    [[nodiscard]] bool empty() const noexcept { return covered_.first == never; }
    [[nodiscard]] GameTime start() const noexcept { return (std::max)(covered_.first, window_.start()); }
    [[nodiscard]] GameTime end() const noexcept { return (std::max)(covered_.last, window_.start()); }
    [[nodiscard]] GameTime newest_snapshot() const noexcept { return snapshot_.time; }
    [[nodiscard]] std::size_t records() const noexcept { return records_; }
    [[nodiscard]] const EventLog<Id, Event>& events() const noexcept { return events_; }

    /// Calls `visit(slot)` for each tape that reaches into `span`.
    template <class Visit>
    void for_each(TimeSpan span, Visit visit) const {
        for (Slot slot = spans_.next(0, span); slot != no_slot; slot = spans_.next(slot + 1, span)) visit(slot);
    }

    /// Follows every write: widens the recording to a stamp that was taken.
    Outcome cover(Table& table, GameTime time, Write write, Outcome outcome) {
        const bool overflowed = std::exchange(overflowed_, false);
        if (overflowed && write == Write::snapshot && time >= snapshot_.time && time > covered_.first)
            take_back(table, time);
        if (!accepted(outcome)) return outcome;
        covered_ = {(std::min)(covered_.first, time), (std::max)(covered_.last, time)};
        if (write == Write::snapshot) {
            if (time > snapshot_.time) snapshot_ = {time, 0, snapshot_.size};
            window_.slide_to(time);
            if (window_.take_sweep(sweeps_per_window)) sweep(table);
        }
        return outcome;
    }

    Outcome push_event(Table& table, Stamp stamp, TimedEvent<Id, Event> timed) {
        // Where events are all there is, they move the window.
        const Write write = table.ids().extent() == 0 && table.ends().empty() ? Write::snapshot : Write::announcement;
        Outcome outcome = table.admit(*this, stamp, write);
        if (accepted(outcome)) {
            if (events_.full()) events_.drop_before(window_.start());
            outcome = events_.push(std::move(timed));
        }
        return table.counts().count(cover(table, stamp.time, write, outcome));
    }

    // As a TableListener

    void on_clear(Table& table) noexcept {
        for (Slot slot = 0; slot < tallies_.size(); ++slot) {
            table.storage()[slot].restart(slot);
            tallies_[slot].records = 0;
        }
        records_ = 0;
        spans_.clear();
        events_.clear();
        window_.reset();
        covered_ = {};
        snapshot_ = {};
        taken_back_ = {};
        stopped_ = false;
    }

    Outcome admit_stamp(Table& table, GameTime time, Write write) {
        if (time == earliest_time || time == never) return Outcome::invalid;
        if (time >= taken_back_.first && time <= taken_back_.last) return Outcome::full;
        const Outcome timely = window_.admit(time, write == Write::snapshot);
        if (!accepted(timely) || time <= snapshot_.time) return timely;
        if (write == Write::snapshot) stopped_ = !has_room_for_snapshot(table, time);
        return stopped_ ? Outcome::full : timely;
    }

    Outcome admit_id(Table& table, GameTime /*time*/) {
        if (table.ids().full() && window_.take_sweep()) sweep(table);
        return Outcome::added;
    }

    void on_new_id(Slot slot) {
        if (slot == tallies_.size()) tallies_.emplace_back();
    }

    [[nodiscard]] bool has_room(const Table& /*table*/, Slot /*slot*/, std::size_t records) noexcept {
        const bool fits = records_ + records <= max_records_;
        overflowed_ = overflowed_ || !fits;
        return fits;
    }

    void on_append(Table& table, Slot slot, GameTime time) {
        if (time > snapshot_.time) snapshot_ = {time, 0, snapshot_.size};
        if (time == snapshot_.time) ++snapshot_.size;
        refile(table, slot);
        // Tapes keep their pages when they lose records, until those add up to more than the limit allows.
        const std::size_t part_used = 2 * Pages<Record<State>>::page_size * tallies_.size();
        if (backed_ > max_records_ + max_records_ / 4 + part_used) trim(table);
    }

    void on_rewrite(Table& table, Slot slot, GameTime time) {
        table.storage()[slot].reindex(time, table.ends());
        refile(table, slot);
    }

    [[nodiscard]] Slot next_alive(const Table& /*table*/, Slot slot, GameTime time) const noexcept {
        return spans_.next(slot, {time, never});
    }

    void validate(const Table& table) const {
        std::size_t records = 0, filed = 0;
        for_each(all_time, [&](Slot slot) {
            const auto& tape = table.track(slot).records();
            LEGATO_ASSERT(table.ids().used(slot) && !tape.empty(), "a free slot or an empty tape is in the index");
            const GameTime first = table.track(slot).life_start_at(0);
            LEGATO_ASSERT(spans_.next(slot, {first, first}) == slot &&
                              spans_.next(slot, {tape.back().time, tape.back().time}) == slot,
                          "a tape reaches further than the index says");
            records += tape.size();
            ++filed;
        });
        LEGATO_ASSERT(filed == table.ids().size(), "a tape is missing from the index");
        LEGATO_ASSERT(records == records_ && records <= max_records_, "the count of records is wrong");
        events_.validate();
    }

private:
    /// What a tape held when it was last counted.
    struct Tally {
        std::size_t records = 0, backed = 0;
    };

    /// The newest snapshot, and how many records it and the one before it added to lives that were going on.
    struct NewestSnapshot {
        GameTime time = earliest_time;
        std::size_t size = 0, size_before = 0;
    };

    /// A snapshot is refused whole if one like the last two would not fit, so that all entities stop at one instant.
    bool has_room_for_snapshot(Table& table, GameTime time) {
        const std::size_t expected = (std::max)((std::min)(snapshot_.size, snapshot_.size_before), std::size_t{1});
        if (records_ + expected <= max_records_) return true;
        window_.slide_to(time);
        if (window_.take_sweep()) sweep(table);
        return records_ + expected <= max_records_;
    }

    /// The newest snapshot was larger than expected, and only a part of it found room. That part goes too.
    LEGATO_NOINLINE void take_back(Table& table, GameTime time) {
        const GameTime limit = sub(time, Duration{1});
        table.erase_after(*this, limit, Outcome::full);
        table.counts().add(Outcome::full, events_.drop_after(limit));
        const auto events = events_.between(earliest_time, limit);
        covered_.last =
            (std::max)({covered_.first, table.newest(), events.empty() ? earliest_time : events.back().time});
        snapshot_ = {table.newest(), snapshot_.size_before, snapshot_.size_before};
        taken_back_ = {time, window_.endless() ? never : time};
        if (window_.take_sweep()) sweep(table);
    }

    /// Follows a change of a tape: cuts it back to the window, then notes the times that it covers or frees its id.
    void refile(Table& table, Slot slot) {
        Tape<State>& tape = table.storage()[slot];
        tape.drop_before(window_.start());
        recount(tape, slot);
        const auto& records = tape.records();
        if (records.empty()) {
            table.erase(slot);
            return spans_.set(slot, {});
        }
        // A life can begin before its first kept record, and a window that goes back uncovers that stretch.
        const GameTime first = tape.life_start_at(0);
        // Both ends are left open where they can be, so that a steady write changes neither.
        spans_.set(slot, {first < window_.start() ? earliest_time : first,
                          tape.open_at() == never ? records.back().time : never});
    }

    void recount(const Tape<State>& tape, Slot slot) noexcept {
        const Tally now{tape.records().size(), tape.records().storage().backed()};
        const Tally before = std::exchange(tallies_[slot], now);
        records_ = records_ - before.records + now.records;
        backed_ = backed_ - before.backed + now.backed;
    }

    /// Frees the ids and events that have left the window.
    LEGATO_NOINLINE void sweep(Table& table) {
        events_.drop_before(window_.start());
        for (Slot slot = table.ids().next_used(0); slot != no_slot; slot = table.ids().next_used(slot + 1))
            refile(table, slot);
    }

    LEGATO_NOINLINE void trim(Table& table) {
        for (Slot slot = 0; slot < tallies_.size(); ++slot) {
            table.storage()[slot].trim();
            recount(table.track(slot), slot);
        }
    }

    SpanIndex spans_;
    EventLog<Id, Event> events_;
    std::pmr::vector<Tally> tallies_; ///< One for each tape.
    Window window_;
    TimeSpan covered_;
    TimeSpan taken_back_; ///< Stamps that are refused, from that of a snapshot which did not fit.
    NewestSnapshot snapshot_;
    std::size_t max_records_;
    std::size_t records_ = 0, backed_ = 0; ///< The sums of the tallies.
    bool overflowed_ = false;              ///< The write in hand found no room for a record.
    bool stopped_ = false;                 ///< The last new snapshot found no room, so nothing after it is taken.
};

} // namespace legato::detail
