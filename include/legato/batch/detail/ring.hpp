#pragma once

#include <legato/core/absence.hpp>
#include <legato/core/detail/base/saturate.hpp>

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

/// The newest rows, sorted by stamp. One row's cells can be set aside as the spare, which has no stamp.
class Ring {
public:
    Ring(std::size_t slot_count, std::size_t capacity, std::pmr::memory_resource* memory);

    /// It was moved from. It reads as empty, and needs `restore` before a write.
    [[nodiscard]] bool hollow() const noexcept { return rows_.empty(); }
    void restore();

    struct Place {
        std::size_t row = 0;
        bool is_new = false;
    };
    /// Finds the row of `stamp`, or makes one with vacant cells, dropping the oldest if need be.
    /// Gives nothing if the new row would then be the oldest, with no row to carry poses from.
    std::optional<Place> place(GameTime stamp) noexcept;
    /// Keeps the oldest `count` rows.
    void truncate(std::size_t count) noexcept { size_ = count; }
    void clear() noexcept;

    /// Sets the spare aside with flags of zero, dropping the oldest row if need be.
    void take_spare() noexcept;
    void release_spare() noexcept { has_spare_ = false; }
    /// Makes the spare the newest row, with the flags that it has.
    void append_spare(GameTime stamp) noexcept;
    [[nodiscard]] bool has_spare() const noexcept { return has_spare_ && !hollow(); }
    [[nodiscard]] Cells spare() noexcept { return cells(capacity_ - 1); }
    [[nodiscard]] ConstCells spare() const noexcept { return cells(capacity_ - 1); }

    /// How many rows have a stamp before `time`, or up to and including it.
    [[nodiscard]] std::size_t count_before(GameTime time) const noexcept;
    [[nodiscard]] std::size_t count_until(GameTime time) const noexcept;
    [[nodiscard]] std::size_t size() const noexcept { return hollow() ? 0 : size_; }
    [[nodiscard]] std::size_t capacity() const noexcept { return capacity_; }
    [[nodiscard]] bool full() const noexcept { return size_ + (has_spare_ ? 1U : 0U) == capacity_; }
    [[nodiscard]] std::size_t slot_count() const noexcept { return slot_count_; }
    /// Cells in a row: the slots, rounded up to whole tiles.
    [[nodiscard]] std::size_t width() const noexcept {
        return (slot_count_ + tile_width - 1) / tile_width * tile_width;
    }
    /// The stamp of the newest row, or `earliest_time`.
    [[nodiscard]] GameTime newest() const noexcept { return size() == 0 ? earliest_time : rows_[size_ - 1].stamp; }
    /// The earliest stamp of the rows that have been dropped, or `never`.
    [[nodiscard]] GameTime first_dropped() const noexcept { return first_dropped_; }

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

    /// Asserts the invariants of the rows and of their cells.
    void validate() const;

private:
    void drop_oldest() noexcept;
    /// Moves the unused row `from` to `row`, and gives it its stamp.
    void insert(std::size_t from, std::size_t row, GameTime stamp) noexcept;
    void validate_cell(std::size_t row, std::size_t slot) const;

    std::size_t slot_count_, capacity_, size_ = 0;
    bool has_spare_ = false;
    GameTime first_dropped_ = never;
    std::pmr::vector<Row> rows_; ///< Those in use, then the unused. The last is the spare, if there is one.
    std::pmr::vector<Tile> tiles_;
    std::pmr::vector<std::uint16_t> flags_;
    std::pmr::vector<float> ages_;
};

} // namespace legato::detail::batch
