#pragma once

#include <legato/core/detail/store/id_table.hpp>
#include <legato/core/detail/store/track.hpp>
#include <legato/playback/detail/pages.hpp>
#include <legato/playback/detail/two_ended.hpp>

namespace legato::detail {

/// One id's part of a recording: a track that grows, and the times at which its lives end. With those, a life is found
/// by a search, however long it is.
template <class State>
class Tape : public Track<State, Pages<Record<State>>> {
    using Slots = Pages<Record<State>>;
    using Base = Track<State, Slots>;

public:
    Tape(Slot slot, std::pmr::memory_resource* memory)
        : Base{Slots{static_cast<std::uint8_t>(slot), memory}}, ends_{memory} {}

    using Base::records;

    /// The lives are numbered in order. This is the number of the first that has not ended before `time`.
    [[nodiscard]] std::size_t first_life_from(GameTime time) const noexcept {
        const auto ends = ends_.items();
        return static_cast<std::size_t>(std::lower_bound(ends.begin(), ends.end(), time) - ends.begin());
    }
    /// Its start is `never` if there was no such life: after the last despawn, or between two despawns in a row.
    [[nodiscard]] Life life(std::size_t number) const noexcept {
        const auto ends = ends_.items();
        const std::size_t first = number == 0 ? 0 : records().count_until(ends[number - 1]);
        const bool lived = first < records().size() && records()[first].has_state();
        return {lived ? this->life_start_at(first) : never, number < ends.size() ? ends[number] : never};
    }

    /// Follows a write at `time`, which may have changed the record there and those at later ends of snapshots.
    void reindex(GameTime time, const SnapshotEnds& snapshot_ends) {
        reindex(time);
        if (!records().empty()) reindex(records()[0].time); // Where a despawn goes whose own time has been dropped.
        for (std::size_t i = snapshot_ends.count_until(time); i < snapshot_ends.size(); ++i)
            reindex(snapshot_ends[i].time);
        // A despawn also erases the inferred ends that directly follow it.
        const std::size_t next = first_life_from(add(time, Duration{1}));
        while (next < ends_.size() && !ends_at(ends_.items()[next])) ends_.erase(next);
    }

    /// Drops what no read from `time` on needs.
    void drop_before(GameTime time) {
        const auto& all = records();
        while (!all.empty() && (all[0].ends() ? all[0].time < time : all.size() > 1 && all[1].time < time)) {
            if (all[0].ends()) ends_.drop_first(1);
            this->drop_oldest();
        }
    }

    void trim() { this->storage().trim(records().slot(0), records().size()); }

    /// Keeps its memory. `offset` staggers the tapes, so that they do not all need a page in the same snapshot.
    void restart(std::size_t offset) noexcept {
        this->storage().rewind();
        this->clear(offset % Slots::page_size);
        ends_.clear();
    }

    void validate() const {
        Base::validate();
        std::size_t count = 0;
        for (std::size_t i = 0; i < records().size(); ++i) {
            if (!records()[i].ends()) continue;
            LEGATO_ASSERT(count < ends_.size() && ends_.items()[count] == records()[i].time,
                          "the end of a life is missing from a tape's index");
            ++count;
        }
        LEGATO_ASSERT(count == ends_.size(), "a tape's index has an end that the tape has not");
    }

private:
    [[nodiscard]] bool ends_at(GameTime time) const noexcept {
        const Record<State>* record = this->find(time);
        return record != nullptr && record->ends();
    }

    void reindex(GameTime time) {
        const std::size_t index = first_life_from(time);
        const bool listed = index < ends_.size() && ends_.items()[index] == time;
        if (listed == ends_at(time)) return;
        if (listed)
            ends_.erase(index);
        else
            ends_.insert(index, time);
    }

    TwoEnded<GameTime> ends_;
};

/// A TrackTable's storage.
template <class State>
class Tapes {
public:
    explicit Tapes(std::pmr::memory_resource* memory) : tapes_{memory} {}

    [[nodiscard]] std::size_t size() const noexcept { return tapes_.size(); }
    [[nodiscard]] Tape<State>& operator[](Slot slot) noexcept { return tapes_[slot]; }
    [[nodiscard]] const Tape<State>& operator[](Slot slot) const noexcept { return tapes_[slot]; }

    [[nodiscard]] GameTime life_start(Slot slot, GameTime time) const noexcept {
        return tapes_[slot].life(tapes_[slot].first_life_from(add(time, Duration{1}))).start;
    }

    void open(Slot slot, Slot /*neighbour*/) {
        if (slot == tapes_.size()) tapes_.emplace_back(slot, tapes_.get_allocator().resource());
        tapes_[slot].restart(slot);
    }

private:
    std::pmr::vector<Tape<State>> tapes_;
};

} // namespace legato::detail
