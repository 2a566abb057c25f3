#include <legato/batch/detail/ring.hpp>

#include "flags.hpp"

#include <algorithm>
#include <cmath>

namespace legato::detail::batch {

Ring::Ring(std::size_t slot_count, std::size_t capacity, std::pmr::memory_resource* memory)
    : slot_count_{slot_count}, capacity_{capacity}, rows_{memory}, tiles_{memory}, flags_{memory}, ages_{memory} {
    LEGATO_ASSERT(slot_count >= 1 && slot_count <= std::size_t{1} << 24, "a PoseBatch holds from 1 to 2^24 entities");
    LEGATO_ASSERT(capacity >= 2 && capacity <= 1024, "a PoseBatch has a capacity from 2 to 1024");
    LEGATO_ASSERT(width() / tile_width <= tiles_.max_size() / capacity,
                  "the PoseBatch does not fit in the address space");
    restore();
}

void Ring::restore() {
    if (!hollow()) return;
    tiles_.resize(capacity_ * (width() / tile_width));
    flags_.resize(capacity_ * width());
    ages_.resize(flags_.size());
    rows_.resize(capacity_);
    for (std::size_t row = 0; row < capacity_; ++row) rows_[row].offset = row * width();
    clear();
}

void Ring::clear() noexcept {
    size_ = 0;
    has_spare_ = false;
    first_dropped_ = never;
}

std::size_t Ring::count_before(GameTime time) const noexcept {
    const Row* rows = rows_.data();
    return static_cast<std::size_t>(std::ranges::lower_bound(rows, rows + size(), time, {}, &Row::stamp) - rows);
}

std::size_t Ring::count_until(GameTime time) const noexcept {
    const std::size_t before = count_before(time);
    return before < size() && rows_[before].stamp == time ? before + 1 : before;
}

std::optional<Ring::Place> Ring::place(GameTime stamp) noexcept {
    std::size_t row = count_before(stamp);
    if (row < size_ && rows_[row].stamp == stamp) return Place{row, false};
    if (full()) {
        if (row < 2) return std::nullopt;
        drop_oldest();
        --row;
    }
    insert(size_, row, stamp);
    std::fill_n(cells(row).flags, width(), flag::blank);
    return Place{row, true};
}

void Ring::take_spare() noexcept {
    if (full()) drop_oldest();
    has_spare_ = true;
    std::fill_n(spare().flags, width(), std::uint16_t{0});
}

void Ring::append_spare(GameTime stamp) noexcept {
    has_spare_ = false;
    insert(capacity_ - 1, size_, stamp);
}

void Ring::drop_oldest() noexcept {
    first_dropped_ = std::min(first_dropped_, rows_[0].stamp);
    std::rotate(rows_.data(), rows_.data() + 1, rows_.data() + size_);
    --size_;
}

void Ring::insert(std::size_t from, std::size_t row, GameTime stamp) noexcept {
    std::rotate(rows_.data() + row, rows_.data() + from, rows_.data() + from + 1);
    rows_[row].stamp = stamp;
    rows_[row].absent = Absent::not_sent();
    ++size_;
}

void Ring::validate() const {
    if (hollow()) return;
    LEGATO_ASSERT(size_ + (has_spare_ ? 1U : 0U) <= capacity_, "the ring has more rows than places");
    for (std::size_t row = 0; row < capacity_; ++row) {
        LEGATO_ASSERT(std::ranges::count(rows_, row * width(), &Row::offset) == 1, "each row has cells of its own");
        if (row >= size_) continue;
        const auto& [stamp, absent, offset] = rows_[row];
        LEGATO_ASSERT(row == 0 || rows_[row - 1].stamp < stamp, "the rows' stamps must rise");
        LEGATO_ASSERT(absent.meaning != Absent::Meaning::unchanged || absent.baseline < stamp,
                      "a baseline must lie before its row");
        for (std::size_t slot = 0; slot < width(); ++slot) validate_cell(row, slot);
    }
}

void Ring::validate_cell(std::size_t row, std::size_t slot) const {
    const ConstCells own = cells(row);
    const auto is = [&](unsigned bits) { return (own.flags[slot] & bits) != 0; };
    LEGATO_ASSERT(slot < slot_count_ || is(flag::vacant), "a cell past the last slot must be vacant");
    LEGATO_ASSERT(!is(flag::sent) || !is(flag::blank), "a pose that was sent is neither carried nor vacant");
    LEGATO_ASSERT(is(flag::sent) || !is(flag::teleport), "only a pose that was sent has a teleport mark");
    LEGATO_ASSERT(!is(flag::vacant) || is(flag::carried), "nothing may blend into a vacant cell");
    if (is(flag::vacant)) return;

    float length = 0;
    for (std::size_t i = 3; i < 7; ++i) length += own.pose(slot)[i * tile_width] * own.pose(slot)[i * tile_width];
    LEGATO_ASSERT(std::abs(length - 1) < 1e-5F, "a stored rotation must have unit length");
    if (row == 0 || is(flag::sent)) return;

    const ConstCells before = cells(row - 1);
    LEGATO_ASSERT((before.flags[slot] & flag::dead) == 0, "only a pose that was sent begins a life");
    if (!is(flag::carried)) {
        LEGATO_ASSERT(rows_[row].absent.meaning == Absent::Meaning::unchanged && !is(flag::refused | flag::despawned),
                      "only an entity that is absent from a delta is unchanged");
        return;
    }
    LEGATO_ASSERT(own.ages[slot] > 0, "a carried pose is older than its row");
    for (std::size_t i = 0; i < 7 * tile_width; i += tile_width)
        LEGATO_ASSERT(own.pose(slot)[i] == before.pose(slot)[i], "a carried pose is that of the row before");
}

} // namespace legato::detail::batch
