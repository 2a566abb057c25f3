// The limit: the memory that `batch` reads and writes, in its layout and on its vector target, with no arithmetic.

#include "bench/frame/frame.hpp"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bench/frame/stream.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#ifndef LEGATO_BENCH_STREAM_ROW
#define LEGATO_BENCH_STREAM_ROW
namespace legato::bench {

constexpr std::size_t tile_width = 16;

/// One snapshot: poses in tiles of 16 entities by 7 columns, and for each entity its flags and its age.
struct Row {
    float* poses;
    std::uint16_t* flags;
    float* ages;

    [[nodiscard]] float* pose(std::size_t id) const {
        return poses + id / tile_width * 7 * tile_width + id % tile_width;
    }
};

} // namespace legato::bench
#endif

HWY_BEFORE_NAMESPACE();
namespace legato::bench::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, tile_width> d;
constexpr std::size_t lanes = hn::MaxLanes(d);

HWY_INLINE auto load_flags(const std::uint16_t* flags) {
    const hn::Rebind<std::uint16_t, decltype(d)> d16;
    return hn::BitCast(d, hn::PromoteTo(hn::RebindToSigned<decltype(d)>{}, hn::LoadU(d16, flags)));
}

/// Asks for memory as far ahead as `batch` does.
HWY_INLINE void prefetch_ahead(const float* first, std::size_t floats_each, std::size_t id, std::size_t entities) {
    if (id % tile_width != 0 || id + 5 * tile_width > entities) return;
    for (std::size_t line = 0; line < floats_each; ++line)
        hwy::Prefetch(first + (id + 4 * tile_width) * floats_each + line * tile_width);
}

/// Joining their bits keeps each of the loads alive.
template <std::size_t Rows>
void join(const std::array<Row, Rows> rows, float* out, std::size_t entities) {
    for (std::size_t id = 0; id + lanes <= entities; id += lanes) {
        for (const Row& row : rows) prefetch_ahead(row.poses, 7, id, entities);
        auto marks = Rows > 2 ? hn::LoadU(d, rows[0].ages + id) : hn::Zero(d);
        for (const Row& row : rows) marks = hn::Or(marks, load_flags(row.flags + id));
        for (std::size_t column = 0; column < 7; ++column) {
            auto bits = marks;
            for (const Row& row : rows) bits = hn::Or(bits, hn::Load(d, row.pose(id) + column * tile_width));
            hn::StoreU(bits, d, out + column * entities + id);
        }
    }
}

void read_two(const std::array<Row, 2>& rows, float* out, std::size_t entities) { join(rows, out, entities); }
void read_four(const std::array<Row, 4>& rows, float* out, std::size_t entities) { join(rows, out, entities); }

/// Takes seven floats, as they lie, from every eight of the input.
void write_whole(const float* units, Row row, std::size_t entities) {
    for (std::size_t id = 0; id + lanes <= entities; id += lanes) {
        prefetch_ahead(units, 8, id, entities);
        prefetch_ahead(row.poses, 7, id, entities);
        auto last = hn::LoadU(d, units + id * 8 + 7 * lanes);
        for (std::size_t column = 0; column < 7; ++column) {
            const auto bits = hn::Or(last, hn::LoadU(d, units + id * 8 + column * lanes));
            hn::Store(bits, d, row.pose(id) + column * tile_width);
        }
    }
}

/// Entities that were not sent keep their pose from the row before.
void carry(Row from, Row to, std::size_t entities) {
    for (std::size_t id = 0; id + lanes <= entities; id += lanes) {
        prefetch_ahead(from.poses, 7, id, entities);
        prefetch_ahead(to.poses, 7, id, entities);
        const auto marks = hn::Or(load_flags(from.flags + id), load_flags(to.flags + id));
        hn::StoreU(hn::Or(marks, hn::LoadU(d, from.ages + id)), d, to.ages + id);
        for (std::size_t at = 0; at < 7 * tile_width; at += tile_width)
            hn::Store(hn::Or(hn::Load(d, from.pose(id) + at), hn::Load(d, to.pose(id) + at)), d, to.pose(id) + at);
    }
}

} // namespace legato::bench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include <hwy/aligned_allocator.h>

namespace legato::bench {

HWY_EXPORT(read_two);
HWY_EXPORT(read_four);
HWY_EXPORT(write_whole);
HWY_EXPORT(carry);

namespace {

class Stream {
public:
    explicit Stream(const World& world)
        : entities_{world.entities()}, width_{hwy::RoundUpTo(entities_, tile_width)}, period_{world.period()},
          poses_{hwy::AllocateAligned<float>(ring_size * 7 * width_)}, flags_(ring_size * width_), ages_(flags_.size()),
          out_(7 * entities_) {
        std::fill_n(poses_.get(), ring_size * 7 * width_, 0.0F);
    }

    void push(GameTime /*stamp*/, std::span<const Unit> units) {
        const Row to = row(++newest_);
        std::fill_n(to.flags, entities_, std::uint16_t{1});
        if (period_ == 1)
            return HWY_DYNAMIC_DISPATCH(write_whole)(reinterpret_cast<const float*>(units.data()), to, entities_);

        for (const Unit& unit : units) {
            float* const cell = to.pose(unit.id);
            for (int i = 0; i < 3; ++i) cell[tile_width * static_cast<std::size_t>(i)] = unit.position[i];
            for (int i = 0; i < 4; ++i) cell[tile_width * static_cast<std::size_t>(3 + i)] = unit.rotation[i];
            to.flags[unit.id] = 2;
        }
        HWY_DYNAMIC_DISPATCH(carry)(row(newest_ - 1), to, entities_);
    }

    /// Reads the row before the render time, and those up to each entity's next snapshot.
    void draw(GameTime /*time*/) {
        const std::size_t from = newest_ - period_ - 1;
        if (period_ == 1) return HWY_DYNAMIC_DISPATCH(read_two)({row(from), row(from + 1)}, out_.data(), entities_);
        const std::array rows{row(from), row(from + 1), row(from + 2), row(from + 3)};
        HWY_DYNAMIC_DISPATCH(read_four)(rows, out_.data(), entities_);
    }

private:
    Row row(std::size_t index) {
        const std::size_t offset = index % ring_size * width_;
        return {poses_.get() + 7 * offset, flags_.data() + offset, ages_.data() + offset};
    }

    std::size_t entities_, width_, period_, newest_ = 0;
    hwy::AlignedFreeUniquePtr<float[]> poses_;
    std::vector<std::uint16_t> flags_;
    std::vector<float> ages_, out_;
};

LEGATO_FRAME_BENCHMARK(stream, Stream);

} // namespace
} // namespace legato::bench
#endif
