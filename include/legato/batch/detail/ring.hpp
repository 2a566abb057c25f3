#pragma once

#include <legato/core/absence.hpp>
#include <legato/core/time.hpp>

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <vector>

namespace legato::detail::batch {

/// The floats in a cache line, and in the widest vector.
inline constexpr std::size_t tile_width = 16;

/// The poses of neighbouring slots, as seven short columns. A row of tiles is one stream through memory, where
/// seven long columns would be seven.
struct alignas(64) Tile {
    float columns[7 * tile_width];
};

/// One stamp, with a cell for every slot. A slot that was not sent carries its last pose on, with that pose's age,
/// so a read never looks further back than one row, and dropping the oldest row loses no entity.
struct Row {
    GameTime stamp{};
    Absent absent = Absent::not_sent();
    /// Where the row's cells begin in the ring's arrays. Rows are reordered; cells never move.
    std::size_t offset = 0;
};

/// The cells of one row, by slot.
template <class TileType, class Flags, class Age>
struct BasicCells {
    TileType* tiles;
    Flags* flags;
    /// Nanoseconds from the stamp of a carried pose to that of the row. Unused in other cells.
    Age* ages;

    /// The slot's x. Each further component lies `tile_width` floats on.
    [[nodiscard]] auto* pose(std::size_t slot) const noexcept {
        return tiles[slot / tile_width].columns + slot % tile_width;
    }
};
using Cells = BasicCells<Tile, std::uint16_t, float>;
using ConstCells = BasicCells<const Tile, const std::uint16_t, const float>;

/// The newest rows, sorted by stamp.
class Ring {
public:
    Ring(std::size_t slots, std::size_t capacity, std::pmr::memory_resource* memory);

    struct Place {
        std::size_t row = 0;
        bool is_new = false;
    };
    /// Finds the row of `stamp`, or makes one with vacant cells, dropping the oldest if need be.
    /// Gives nothing if the new row would then be the oldest, with no row to carry poses from.
    std::optional<Place> place(GameTime stamp) noexcept;
    void clear() noexcept { size_ = 0; }

    /// How many rows have a stamp before `time`.
    [[nodiscard]] std::size_t count_before(GameTime time) const noexcept;
    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] std::size_t slots() const noexcept { return slots_; }

    Row& operator[](std::size_t row) noexcept { return rows_[row]; }
    const Row& operator[](std::size_t row) const noexcept { return rows_[row]; }

    [[nodiscard]] Cells cells(std::size_t row) noexcept {
        const std::size_t offset = rows_[row].offset;
        return {tiles_.data() + offset / tile_width, flags_.data() + offset, ages_.data() + offset};
    }
    [[nodiscard]] ConstCells cells(std::size_t row) const noexcept {
        const std::size_t offset = rows_[row].offset;
        return {tiles_.data() + offset / tile_width, flags_.data() + offset, ages_.data() + offset};
    }

private:
    std::size_t slots_, size_ = 0;
    std::pmr::vector<Row> rows_;
    std::pmr::vector<Tile> tiles_;
    std::pmr::vector<std::uint16_t> flags_;
    std::pmr::vector<float> ages_;
};

} // namespace legato::detail::batch
