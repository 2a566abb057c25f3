#pragma once

// A lag compensator's part in its TrackTable: where the records live, and what is known to be missing from them.

#include <legato/core/detail/store/track_table.hpp>

#include <memory_resource>
#include <vector>

namespace legato::detail {

/// A TrackTable's storage: a ring of a fixed size for each slot. A rewind reads few entities, so each has its own run
/// of memory.
template <class State>
class RingTracks {
    using Records = std::pmr::vector<Record<State>>;

public:
    RingTracks(std::size_t max_entities, std::size_t capacity, std::pmr::memory_resource* memory) : tracks_{memory} {
        tracks_.reserve(max_entities);
        while (tracks_.size() < max_entities) tracks_.emplace_back(Records(capacity, memory));
    }

    [[nodiscard]] Track<State, Records>& operator[](Slot slot) noexcept { return tracks_[slot]; }
    [[nodiscard]] const Track<State, Records>& operator[](Slot slot) const noexcept { return tracks_[slot]; }
    [[nodiscard]] GameTime life_start(Slot slot, GameTime time) const noexcept {
        return tracks_[slot].life_start(time);
    }
    void open(Slot slot, Slot /*neighbour*/) noexcept { tracks_[slot].clear(); }

private:
    std::pmr::vector<Track<State, Records>> tracks_;
};

/// Frees the ids that no rewind can reach, and knows how far back the history of every entity is whole.
class Retention : public TableListener {
public:
    explicit Retention(Duration max_rewind) noexcept : max_rewind_{max_rewind} {}

    /// A read from this time on misses nothing that was pushed.
    [[nodiscard]] GameTime complete_from() const noexcept { return (std::max)(rings_complete_from_, last_forgotten_); }

    /// A push is the server's present, so the ids that despawned more than `max_rewind` before it can go.
    Outcome admit_stamp(auto& table, GameTime time, Write write) {
        if (const GameTime limit = sub(time, max_rewind_); write == Write::snapshot && first_death_ < limit)
            forget_dead(table, limit);
        return Outcome::added;
    }

    void on_clear(const auto& /*table*/) noexcept { *this = Retention{max_rewind_}; }

    void on_append(const auto& table, Slot slot, GameTime /*time*/) noexcept {
        rings_complete_from_ = (std::max)(rings_complete_from_, table.track(slot).complete_from());
    }

    void on_rewrite(auto& table, Slot slot, GameTime time) {
        const auto& records = table.track(slot).records();
        if (records.empty()) return table.erase(slot);
        if (records.back().ends()) first_death_ = (std::min)(first_death_, records.back().time);
        on_append(table, slot, time);
    }

    /// The true records that false ones pushed out are gone, but the history from here on will be whole.
    void on_outvoted(const auto& /*table*/, GameTime time) noexcept {
        last_forgotten_ = (std::min)(last_forgotten_, time);
        rings_complete_from_ = time;
    }

private:
    void forget_dead(auto& table, GameTime limit) {
        first_death_ = never;
        for (Slot slot = table.ids().next_used(0); slot != no_slot; slot = table.ids().next_used(slot + 1)) {
            const auto& last = table.track(slot).records().back();
            if (!last.ends()) continue;
            if (last.time >= limit) {
                first_death_ = (std::min)(first_death_, last.time);
            } else {
                last_forgotten_ = (std::max)(last_forgotten_, last.time);
                table.erase(slot);
            }
        }
    }

    Duration max_rewind_;
    GameTime first_death_ = never; ///< No id that is still known despawned before this.
    GameTime last_forgotten_ = earliest_time;
    GameTime rings_complete_from_ = earliest_time;
};

} // namespace legato::detail
