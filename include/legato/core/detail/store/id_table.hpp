#pragma once

#include <legato/core/assert.hpp>

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstdint>
#include <functional>
#include <memory_resource>
#include <optional>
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
/// It is a hash table with linear probing, at most half full, whose buckets hold slots. Freed slots are reused first,
/// so the slots in use stay close to zero.
template <class Id>
class IdTable {
    static_assert(std::equality_comparable<Id> && std::is_invocable_v<std::hash<Id>, const Id&>,
                  "legato: an id needs operator== and a std::hash. Integers and enums have both");
    static_assert(std::copyable<Id>, "legato: an id must be copyable");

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
        return last_found_ = guess < extent_ && cells_[guess] && *cells_[guess] == id ? guess : find(id);
    }

    /// The id must be new, and the table not full.
    Slot insert(const Id& id) {
        LEGATO_DEBUG_ASSERT(!full() && find(id) == no_slot, "an inserted id must be new, and must fit");
        const Slot slot = free_.empty() ? extent_++ : free_.back();
        if (!free_.empty()) free_.pop_back();
        cells_[slot] = id;
        return buckets_[bucket_of(id)] = slot;
    }

    void erase(Slot slot) {
        LEGATO_DEBUG_ASSERT(slot < extent_ && used(slot), "only a slot that is in use can be erased");
        // Later members of the run move up into the hole, unless that would put them before their home.
        const std::size_t mask = buckets_.size() - 1;
        std::size_t hole = bucket_of(*cells_[slot]);
        for (std::size_t next = (hole + 1) & mask; buckets_[next] != no_slot; next = (next + 1) & mask) {
            if (((next - home(*cells_[buckets_[next]])) & mask) < ((next - hole) & mask)) continue;
            buckets_[hole] = buckets_[next];
            hole = next;
        }
        buckets_[hole] = no_slot;
        cells_[slot].reset();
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
    [[nodiscard]] bool used(Slot slot) const noexcept { return cells_[slot].has_value(); }
    [[nodiscard]] const Id& operator[](Slot slot) const noexcept { return *cells_[slot]; }
    [[nodiscard]] std::size_t size() const noexcept { return extent_ - free_.size(); }

    /// The first slot in use from `slot` on, or `no_slot`.
    [[nodiscard]] Slot next_used(Slot slot) const noexcept {
        while (slot < extent_ && !used(slot)) ++slot;
        return slot < extent_ ? slot : no_slot;
    }

    void validate() const {
        std::size_t in_use = 0;
        for (Slot slot = next_used(0); slot != no_slot; slot = next_used(slot + 1), ++in_use)
            LEGATO_ASSERT(find((*this)[slot]) == slot, "an id cannot be found at its own slot");
        const auto empty_buckets = static_cast<std::size_t>(std::count(buckets_.begin(), buckets_.end(), no_slot));
        LEGATO_ASSERT(in_use == size() && in_use == buckets_.size() - empty_buckets, "a slot or a bucket has leaked");
        for (const Slot slot : free_) LEGATO_ASSERT(slot < extent_ && !used(slot), "a free slot is in use");
    }

private:
    /// Fibonacci hashing: `std::hash` of an integer is often the integer itself, and this spreads such runs evenly.
    [[nodiscard]] std::size_t home(const Id& id) const {
        const std::uint64_t hash = std::hash<Id>{}(id);
        return static_cast<std::uint32_t>(((hash ^ (hash >> 32)) * 0x9E37'79B9'7F4A'7C15U) >> shift_);
    }

    /// The bucket that holds the id, or the empty one where it would go.
    [[nodiscard]] std::size_t bucket_of(const Id& id) const {
        std::size_t bucket = home(id);
        while (buckets_[bucket] != no_slot && !(*cells_[buckets_[bucket]] == id))
            bucket = (bucket + 1) & (buckets_.size() - 1);
        return bucket;
    }

    std::pmr::vector<Slot> buckets_;
    std::pmr::vector<std::optional<Id>> cells_; ///< The id of each slot below `extent_` that is in use.
    std::pmr::vector<Slot> free_;
    int shift_;
    Slot extent_ = 0, last_found_ = no_slot;
};

} // namespace legato::detail
