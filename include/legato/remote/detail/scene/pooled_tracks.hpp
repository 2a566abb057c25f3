#pragma once

// Where a scene's records live: one block, allocated at once and touched only as entities come.
//
// The block is cut into tiles of neighbouring entities. Row k of a tile holds slot k of each of their rings, so a
// snapshot is written, and a frame read, as a few straight runs of memory, however long the rings are. A tile that has
// no entity is never touched, so the system need not back it.

#include <legato/core/detail/store/track_table.hpp>

#include <algorithm>
#include <memory>
#include <memory_resource>
#include <vector>

namespace legato::detail {

/// The slots of one entity's ring.
template <class T>
struct Column {
    T* top = nullptr;
    std::uint32_t stride = 0, rows = 0;

    [[nodiscard]] std::size_t size() const noexcept { return rows; }
    [[nodiscard]] T& operator[](std::size_t row) const noexcept { return top[row * stride]; }
};

/// A TrackTable's storage.
template <class State>
class PooledTracks {
    using Slots = Column<Record<State>>;
    /// The size that a tile aims for. Wider tiles give the processor's prefetcher longer runs. But where the system
    /// uses huge pages, one entity makes its whole tile resident.
    static constexpr std::size_t tile_bytes = std::size_t{1} << 20;

public:
    PooledTracks(std::size_t max_entities, std::size_t capacity, std::pmr::memory_resource* memory)
        : block_{nullptr,
                 {memory, max_entities, capacity,
                  (std::max)(tile_bytes / sizeof(Record<State>) / capacity, std::size_t{16})}},
          tracks_{memory} {
        LEGATO_ASSERT(capacity <= SIZE_MAX / sizeof(Record<State>) / max_entities,
                      "max_entities * capacity snapshots do not fit in the address space");
        block_.reset(std::pmr::polymorphic_allocator<Record<State>>{memory}.allocate(max_entities * capacity));
        tracks_.reserve(max_entities);
    }

    [[nodiscard]] Track<State, Slots>& operator[](Slot slot) noexcept { return tracks_[slot]; }
    [[nodiscard]] const Track<State, Slots>& operator[](Slot slot) const noexcept { return tracks_[slot]; }
    [[nodiscard]] GameTime life_start(Slot slot, GameTime time) const noexcept {
        return tracks_[slot].life_start(time);
    }

    /// The first slot of the next tile. Up to there, a slot's record in any row directly follows its neighbour's.
    [[nodiscard]] Slot tile_end(Slot slot) const noexcept {
        const auto width = static_cast<Slot>(block_.get_deleter().tile_width);
        return (slot / width + 1) * width;
    }

    /// The track starts in the row that `neighbour` has just written, so that the two go round together.
    void open(Slot slot, Slot neighbour) {
        std::size_t row = 0;
        if (neighbour != no_slot)
            if (const auto& records = tracks_[neighbour].records(); !records.empty())
                row = records.slot(records.size() - 1);
        if (slot < tracks_.size()) return tracks_[slot].clear(row);

        LEGATO_DEBUG_ASSERT(slot == tracks_.size(), "new slots are given out in order");
        Layout& layout = block_.get_deleter();
        const Slots column = layout.column(block_.get(), slot);
        for (std::size_t i = 0; i < column.size(); ++i) std::construct_at(&column[i]);
        ++layout.made;
        tracks_.emplace_back(column, row);
    }

private:
    /// The shape of the block, and its deleter.
    struct Layout {
        std::pmr::memory_resource* memory;
        std::size_t columns, rows, tile_width;
        std::size_t made = 0; ///< The columns whose records have been constructed.

        [[nodiscard]] Slots column(Record<State>* block, std::size_t index) const noexcept {
            const std::size_t first = index / tile_width * tile_width, width = (std::min)(tile_width, columns - first);
            return {block + first * rows + (index - first), static_cast<std::uint32_t>(width),
                    static_cast<std::uint32_t>(rows)};
        }

        void operator()(Record<State>* block) const noexcept {
            for (std::size_t index = 0; index < made; ++index)
                for (std::size_t row = 0; row < rows; ++row) std::destroy_at(&column(block, index)[row]);
            std::pmr::polymorphic_allocator<Record<State>>{memory}.deallocate(block, columns * rows);
        }
    };

    std::unique_ptr<Record<State>, Layout> block_;
    std::pmr::vector<Track<State, Slots>> tracks_;
};

template <class Id, class State, const auto& Rules>
using SceneTable = TrackTable<Id, State, Rules, PooledTracks<State>>;

/// Gives a slot a fresh element in an array that has room reserved for every slot. It grows only as slots are first
/// used, so that the rest of its memory stays untouched.
template <class T>
void renew(std::pmr::vector<T>& array, Slot slot) {
    if (slot == array.size())
        array.emplace_back();
    else
        array[slot] = T{};
}

} // namespace legato::detail
