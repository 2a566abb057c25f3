// The limit: the poses that `batch` reads and writes, in its layout and on its vector target, with no arithmetic.
// It is spared the flags and ages, and the turning of structs into columns.

#include "bench/frame/frame.hpp"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bench/frame/stream.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace legato::bench::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Rows hold tiles of 8 entities by 7 columns. Joining their bits keeps each of the loads alive.
template <std::size_t Rows>
void join(const float* const* from, float* out, std::size_t entities) {
    const hn::CappedTag<float, 8> d;
    const float* rows[Rows];
    std::memcpy(static_cast<void*>(rows), static_cast<const void*>(from), sizeof rows);
    for (std::size_t id = 0; id < entities; id += hn::Lanes(d)) {
        for (std::size_t column = 0; column < 7; ++column) {
            const std::size_t at = id / 8 * 56 + column * 8 + id % 8;
            auto bits = hn::Load(d, rows[0] + at);
            for (std::size_t row = 1; row < Rows; ++row) bits = hn::Or(bits, hn::Load(d, rows[row] + at));
            hn::StoreU(bits, d, out + column * entities + id);
        }
    }
}

void read_rows(const float* const* rows, std::size_t period, float* out, std::size_t entities) {
    period == 1 ? join<2>(rows, out, entities) : join<4>(rows, out, entities);
}

/// Takes the seven floats of a pose, as they lie, from every eight of the input.
void write_row(const float* units, float* row, std::size_t entities) {
    const hn::CappedTag<float, 8> d;
    for (std::size_t id = 0; id < entities; id += hn::Lanes(d))
        for (std::size_t column = 0; column < 7; ++column)
            hn::Store(hn::LoadU(d, units + id * 8 + column * hn::Lanes(d)), d, row + id * 7 + column * hn::Lanes(d));
}

} // namespace legato::bench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include <hwy/aligned_allocator.h>

namespace legato::bench {

HWY_EXPORT(read_rows);
HWY_EXPORT(write_row);

namespace {

class Stream {
public:
    explicit Stream(const World& world)
        : entities_{world.entities()}, period_{world.period()},
          rows_{hwy::AllocateAligned<float>(ring_size * 7 * entities_)}, out_(7 * entities_) {
        std::memset(rows_.get(), 0, ring_size * 7 * entities_ * sizeof(float));
    }

    void push(GameTime /*stamp*/, std::span<const Unit> units) {
        float* const to = row(++newest_);
        if (period_ == 1) return HWY_DYNAMIC_DISPATCH(write_row)(&units[0].position.x, to, entities_);

        std::memcpy(to, row(newest_ - 1), 7 * entities_ * sizeof(float));
        for (const Unit& unit : units) {
            float* const cell = to + std::size_t{unit.id} / 8 * 56 + unit.id % 8;
            for (int i = 0; i < 3; ++i) cell[std::ptrdiff_t{8} * i] = unit.position[i];
            for (int i = 0; i < 4; ++i) cell[std::ptrdiff_t{8} * (3 + i)] = unit.rotation[i];
        }
    }

    /// Reads the row before the render time, and those up to each entity's next snapshot.
    void draw(GameTime /*time*/) {
        const std::size_t from = newest_ - period_ - 1;
        const float* const rows[] = {row(from), row(from + 1), row(from + 2), row(from + 3)};
        HWY_DYNAMIC_DISPATCH(read_rows)(rows, period_, out_.data(), entities_);
    }

private:
    float* row(std::size_t index) { return rows_.get() + index % ring_size * 7 * entities_; }

    std::size_t entities_, period_, newest_ = 0;
    hwy::AlignedFreeUniquePtr<float[]> rows_;
    std::vector<float> out_;
};

LEGATO_FRAME_BENCHMARK(stream, Stream);

} // namespace
} // namespace legato::bench
#endif
