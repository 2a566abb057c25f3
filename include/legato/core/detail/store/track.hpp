#pragma once

// All that is known of one id, over all its lives. What a track says depends on what has arrived, never on the order.

#include <legato/core/detail/store/closings.hpp>
#include <legato/core/detail/store/read.hpp>

namespace legato::detail {

/// How a record came to be. The last two are inferred from an absence, and are inferred again when late data comes.
enum class Told : std::uint8_t { sent, unchanged, gone };

template <class State>
struct Record : Snapshot<State> {
    Told told = Told::sent;
    bool despawned = false; ///< The game said so. Nothing at the same stamp takes that back.

    [[nodiscard]] bool has_state() const noexcept { return told != Told::gone; }
    [[nodiscard]] bool ends() const noexcept { return despawned || told == Told::gone; }
};

/// The entity exists in [start, end).
struct Life {
    GameTime start = never, end = never;
};

/// The records of one life around a time. `a` is after the time only before the oldest record.
template <class State>
struct Bracket {
    const Record<State>* a = nullptr;
    const Record<State>* b = nullptr;
};

/// Reads a bracket whose `a` has a state. An entity that is known to be unchanged stands exactly still.
template <const auto& Rules, class State>
LEGATO_FLATTEN void read(Sample<State>& out, Bracket<State> around, GameTime time, Duration reach) {
    const auto [a, b] = around;
    out.from = a->time;
    out.to = b != nullptr && time != a->time ? b->time : a->time;
    if (a->told == Told::unchanged) reach = {};

    if (time < a->time) {
        out.state = a->state;
        out.source = Source::clamped;
    } else if (b == nullptr || time == a->time || !joined<Rules, State>(*a, *b)) {
        out.source = read_past<Rules, State>(out.state, *a, time, reach);
    } else if (b->told == Told::unchanged && rule<State, Rules>.same(a->state, b->state)) {
        out.state = a->state;
        out.source = Source::interpolated;
    } else {
        Between at = between(a->time, b->time, time);
        at.at_rest = a->told == Told::unchanged || b->told == Told::unchanged;
        mix_into<Rules>(out.state, a->state, b->state, at);
        out.source = Source::interpolated;
    }
}

template <class State, class Slots>
class Track {
public:
    Track() = default;
    explicit Track(Slots storage, std::size_t first = 0) : ring_{std::move(storage), first} {}

    [[nodiscard]] const Ring<Slots>& records() const noexcept { return ring_; }
    /// The latest end of a life whose record has been dropped.
    [[nodiscard]] GameTime forgotten_end() const noexcept { return forgotten_end_; }

    /// A state at `time` would only lengthen the last life.
    [[nodiscard]] bool continues(GameTime time) const noexcept {
        return !ring_.empty() && time > ring_.back().time && !ring_.back().ends();
    }

    /// The state that one at `time` would follow as the newest of its life; null if it would not.
    [[nodiscard]] const Record<State>* followed_by(GameTime time) const noexcept {
        if (ring_.empty()) return nullptr;
        const auto [a, b] = around(time);
        return a->time < time && !a->ends() && b == nullptr ? a : nullptr;
    }

    /// The usual push: one that `continues`.
    void append(GameTime time, const State& state, Marks marks) {
        if (ring_.full()) forget_oldest();
        Record<State>& record = ring_.append(time);
        record.state = state;
        record.marks = marks;
        record.told = Told::sent;
        record.despawned = false;
    }

    Outcome put(GameTime time, const State& state, Marks marks) {
        const auto [outcome, record] = place(time);
        if (record == nullptr) return outcome;
        const bool was_inferred = outcome == Outcome::replaced && record->told != Told::sent;
        record->state = state;
        record->marks = marks;
        record->told = Told::sent;
        return was_inferred ? Outcome::inserted : outcome;
    }

    Outcome despawn(GameTime time) {
        // The dead are missing from snapshots, so a despawn that is slow to come finds its time pushed out by a rest.
        if (time <= forgotten_ && time >= forgotten_sent_ && !ring_.empty() && ring_[0].told == Told::unchanged)
            time = ring_[0].time;
        const auto [outcome, record] = place(time);
        if (record == nullptr) return outcome;
        if (record->despawned) return Outcome::duplicate;
        if (record->told != Told::sent) record->told = Told::gone;
        record->despawned = true;
        const bool newest = record == &ring_.back();
        drop_inferred_after(time);
        return newest ? Outcome::added : Outcome::inserted;
    }

    /// Infers again what the closings from `time` on say of this id.
    /// False if the first of them names a baseline at which the entity's state is not known.
    bool settle(const Closings& closings, GameTime time) {
        const std::size_t first = closings.count_before(time);
        const bool known = first == closings.size() || infer(closings[first]);
        for (std::size_t i = first + 1; i < closings.size(); ++i) infer(closings[i]);
        return known;
    }

    /// The track must not be empty. If `time` lies in no life, `a` may have no state.
    [[nodiscard]] Bracket<State> around(GameTime time) const noexcept { return split_at(ring_.count_until(time)); }

    /// The same, with a guess at how many records lie after `time`, which it corrects. One entity's number is mostly
    /// the next one's, and a right guess touches no other record.
    [[nodiscard]] Bracket<State> around(GameTime time, std::size_t& later) const noexcept {
        if (later > 0 && later < ring_.size()) {
            const Record<State>& a = ring_[ring_.size() - later - 1];
            const Record<State>& b = ring_[ring_.size() - later];
            if (a.time <= time && time < b.time && b.has_state()) [[likely]]
                return {&a, &b};
        }
        const std::size_t passed = ring_.count_until(time);
        later = ring_.size() - passed;
        return split_at(passed);
    }

    /// The first and the last state of a life; null if they have all been dropped.
    [[nodiscard]] const Record<State>* first_of(Life life) const noexcept {
        return of(life, ring_.count_before(life.start));
    }
    [[nodiscard]] const Record<State>* last_of(Life life) const noexcept {
        const std::size_t passed = ring_.count_until(life.end);
        const Record<State>* last = of(life, passed - 1);
        return last != nullptr ? last : of(life, passed - 2);
    }

    /// Visits the lives in order.
    template <class Visit>
    void for_each_life(Visit visit) const {
        for_each_life(dawn, forgotten_start_, visit);
    }
    /// The same from `time` on, given the start of the life that was going on just before it, or `never`.
    template <class Visit>
    void for_each_life(GameTime time, GameTime start, Visit visit) const {
        for (std::size_t i = ring_.count_before(time); i < ring_.size(); ++i) {
            const Record<State>& record = ring_[i];
            if (start == never && record.has_state()) start = record.time;
            if (start != never && record.ends()) visit(Life{std::exchange(start, never), record.time});
        }
        if (start != never) visit(Life{start, never});
    }

    void forget_oldest() noexcept {
        const Record<State>& oldest = ring_[0];
        forgotten_ = oldest.time;
        if (oldest.told == Told::sent) forgotten_sent_ = oldest.time;
        if (oldest.ends()) {
            forgotten_start_ = never;
            forgotten_end_ = oldest.time;
        } else if (forgotten_start_ == never) {
            forgotten_start_ = oldest.time;
        }
        ring_.drop_oldest(1);
    }

    /// Drops the records after `time`, and tells how many.
    std::size_t drop_after(GameTime time) {
        const std::size_t count = ring_.size() - ring_.count_until(time);
        for (std::size_t i = 0; i < count; ++i) ring_.erase(ring_.size() - 1);
        return count;
    }

    /// Moves the records to other slots, enough for them, from the same memory resource.
    void move_to(Slots storage) {
        Ring<Slots> moved{std::move(storage)};
        for (std::size_t i = 0; i < ring_.size(); ++i) moved.append(ring_[i].time) = std::move(ring_[i]);
        ring_ = std::move(moved);
    }

    void clear() noexcept {
        ring_.clear();
        forgotten_ = forgotten_sent_ = forgotten_end_ = dawn;
        forgotten_start_ = never;
    }

private:
    [[nodiscard]] Bracket<State> split_at(std::size_t passed) const noexcept {
        if (passed == 0) return {&ring_[0], nullptr};
        const bool has_next = passed < ring_.size() && ring_[passed].has_state();
        return {&ring_[passed - 1], has_next ? &ring_[passed] : nullptr};
    }

    [[nodiscard]] const Record<State>* of(Life life, std::size_t index) const noexcept {
        if (index >= ring_.size()) return nullptr;
        const Record<State>& record = ring_[index];
        return record.has_state() && record.time >= life.start && record.time <= life.end ? &record : nullptr;
    }

    /// Finds the record for `time`, or makes one that says `gone`.
    std::pair<Outcome, Record<State>*> place(GameTime time) {
        if (time <= forgotten_) return {Outcome::stale, nullptr};
        if (ring_.full() && time > ring_[0].time && ring_[ring_.count_until(time) - 1].time != time) forget_oldest();
        const auto placed = ring_.place(time);
        if (placed.outcome == Outcome::added || placed.outcome == Outcome::inserted) {
            placed.entry->told = Told::gone;
            placed.entry->despawned = false;
        }
        return {placed.outcome, placed.entry};
    }

    /// Their closings may have been forgotten, and then `settle` would leave them to stand for a new life.
    void drop_inferred_after(GameTime time) {
        const std::size_t first = ring_.count_until(time);
        std::size_t end = first;
        while (end < ring_.size() && ring_[end].told != Told::sent && !ring_[end].despawned) ++end;
        if (end > first) ring_.erase(first, end - first);
    }

    bool infer(const Closing& closing) {
        const std::size_t index = ring_.count_before(closing.time);
        if (index < ring_.size() && ring_[index].time == closing.time) {
            if (index == 0 && forgotten_start_ != never) return true; // What it rests on has been dropped.
            if (ring_[index].told == Told::sent || ring_[index].despawned) return true;
            ring_.erase(index);
        }
        if (index == 0 || ring_[index - 1].ends()) return true;

        if (closing.absent.meaning == Absent::Meaning::gone) place(closing.time);
        if (closing.absent.meaning != Absent::Meaning::unchanged) return true;
        if (ring_[index - 1].time < closing.absent.baseline) return false;

        Record<State> copy = ring_[state_at(closing.absent.baseline, index - 1)];
        copy.time = closing.time;
        copy.told = Told::unchanged;
        copy.marks.teleport = false;
        if (Record<State>* record = place(closing.time).second) *record = std::move(copy);
        return true;
    }

    /// The record at the baseline, since the entity may have moved away and back. Failing that, the last one.
    [[nodiscard]] std::size_t state_at(GameTime baseline, std::size_t last) const noexcept {
        if (baseline < ring_[0].time) return last;
        std::size_t index = last;
        while (index > 0 && ring_[index].time > baseline && !ring_[index - 1].ends()) --index;
        return ring_[index].time == baseline ? index : last;
    }

    Ring<Slots> ring_;
    GameTime forgotten_ = dawn;        ///< The time of the last record that was dropped.
    GameTime forgotten_sent_ = dawn;   ///< That of the last one that was sent.
    GameTime forgotten_start_ = never; ///< Of the life that was going on there, if any.
    GameTime forgotten_end_ = dawn;
};

} // namespace legato::detail
