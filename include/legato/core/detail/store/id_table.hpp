#pragma once

#include <legato/core/assert.hpp>

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstdint>
#include <functional>
#include <memory_resource>
#include <vector>

namespace legato::detail {

/// A place in an IdTable. It stays an id's own until that is erased.
using Slot = std::uint32_t;
inline constexpr Slot no_slot = UINT32_MAX;

constexpr std::size_t checked_count(std::size_t count) {
    LEGATO_ASSERT(count >= 1 && count <= std::size_t{1} << 24,
                  "max_entities and max_events must be from 1 to 16,777,216");
    return count;
}

/// Gives each id a small number, for arrays to be indexed by. It allocates only when it is made.
template <class Id>
class IdTable {
    static_assert(std::equality_comparable<Id> && std::is_invocable_v<std::hash<Id>, const Id&>,
                  "legato: an id needs operator== and a std::hash. Integers and enums have both");

public:
    IdTable(std::size_t limit, std::pmr::memory_resource* memory)
        : buckets_(std::bit_ceil(limit * 2), no_slot, memory), cells_(limit, memory), free_{memory},
          shift_{64 - std::countr_zero(buckets_.size())} {
        free_.reserve(limit);
    }

    [[nodiscard]] Slot find(const Id& id) const { return buckets_[bucket_of(id)]; }

    /// As `find`, and faster when ids are asked for in the order in which they first came, as snapshots list them.
    [[nodiscard]] Slot find_next(const Id& id) {
        const Slot guess = last_found_ + 1;
        return last_found_ = guess < extent_ && cells_[guess].used && cells_[guess].id == id ? guess : find(id);
    }

    /// The id must be new, and the table not full.
    Slot insert(const Id& id) {
        const Slot slot = free_.empty() ? extent_++ : free_.back();
        if (!free_.empty()) free_.pop_back();
        cells_[slot] = {id, true};
        return buckets_[bucket_of(id)] = slot;
    }

    void erase(Slot slot) {
        // Later members of the run move up into the hole, unless that would put them before their home.
        const std::size_t mask = buckets_.size() - 1;
        std::size_t hole = bucket_of(cells_[slot].id);
        for (std::size_t next = (hole + 1) & mask; buckets_[next] != no_slot; next = (next + 1) & mask) {
            if (((next - home(cells_[buckets_[next]].id)) & mask) < ((next - hole) & mask)) continue;
            buckets_[hole] = buckets_[next];
            hole = next;
        }
        buckets_[hole] = no_slot;
        cells_[slot].used = false;
        free_.push_back(slot);
    }

    void clear() noexcept {
        if (extent_ > 0) std::fill(buckets_.begin(), buckets_.end(), no_slot);
        free_.clear();
        extent_ = 0;
    }

    [[nodiscard]] bool full() const noexcept { return free_.empty() && extent_ == cells_.size(); }
    /// Every slot in use is below this.
    [[nodiscard]] Slot extent() const noexcept { return extent_; }
    [[nodiscard]] bool used(Slot slot) const noexcept { return cells_[slot].used; }
    [[nodiscard]] const Id& operator[](Slot slot) const noexcept { return cells_[slot].id; }

private:
    struct Cell {
        Id id{};
        bool used = false;
    };

    [[nodiscard]] std::size_t home(const Id& id) const {
        const std::uint64_t hash = std::hash<Id>{}(id);
        return static_cast<std::uint32_t>(((hash ^ (hash >> 32)) * 0x9E37'79B9'7F4A'7C15U) >> shift_);
    }

    /// The bucket that holds the id, or the empty one where it would go.
    [[nodiscard]] std::size_t bucket_of(const Id& id) const {
        std::size_t bucket = home(id);
        while (buckets_[bucket] != no_slot && !(cells_[buckets_[bucket]].id == id))
            bucket = (bucket + 1) & (buckets_.size() - 1);
        return bucket;
    }

    std::pmr::vector<Slot> buckets_;
    std::pmr::vector<Cell> cells_;
    std::pmr::vector<Slot> free_;
    int shift_;
    Slot extent_ = 0, last_found_ = no_slot;
};

} // namespace legato::detail
