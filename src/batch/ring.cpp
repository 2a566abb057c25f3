#include <legato/batch/detail/ring.hpp>

#include "flags.hpp"

#include <algorithm>

namespace legato::detail::batch {

Ring::Ring(std::size_t slots, std::size_t capacity, std::pmr::memory_resource* memory)
    : slots_{slots}, rows_{memory}, tiles_{memory}, flags_{memory}, ages_{memory} {
    LEGATO_ASSERT(slots >= 1 && slots <= std::size_t{1} << 24, "a PoseBatch holds from 1 to 2^24 entities");
    LEGATO_ASSERT(capacity >= 2 && capacity <= 1024, "a PoseBatch has a capacity from 2 to 1024");
    const std::size_t tiles_per_row = (slots + tile_width - 1) / tile_width;
    LEGATO_ASSERT(tiles_per_row <= tiles_.max_size() / capacity, "the PoseBatch does not fit in the address space");

    rows_.resize(capacity);
    tiles_.resize(capacity * tiles_per_row);
    flags_.resize(tiles_.size() * tile_width);
    ages_.resize(flags_.size());
    for (std::size_t row = 0; row < capacity; ++row) rows_[row].offset = row * tiles_per_row * tile_width;
}

std::size_t Ring::count_before(GameTime time) const noexcept {
    const Row* rows = rows_.data();
    return static_cast<std::size_t>(std::ranges::lower_bound(rows, rows + size_, time, {}, &Row::stamp) - rows);
}

std::optional<Ring::Place> Ring::place(GameTime stamp) noexcept {
    std::size_t row = count_before(stamp);
    if (row < size_ && rows_[row].stamp == stamp) return Place{row, false};

    Row* rows = rows_.data();
    if (size_ < rows_.size()) {
        std::rotate(rows + row, rows + size_, rows + size_ + 1);
        ++size_;
    } else if (row >= 2) {
        std::rotate(rows, rows + 1, rows + row);
        --row;
    } else {
        return std::nullopt;
    }
    rows[row].stamp = stamp;
    rows[row].absent = Absent::not_sent();
    std::fill_n(cells(row).flags, flags_.size() / rows_.size(), flag::blank);
    return Place{row, true};
}

} // namespace legato::detail::batch
