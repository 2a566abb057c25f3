#pragma once

#include <legato/core/detail/base/platform.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>

namespace legato::detail {

/// The slots of every entity's ring, in one block. Row k holds slot k of all of them, so a snapshot is written and a
/// frame is read as a few straight runs of memory, however long the rings are. Its address survives any move.
template <class T>
class RecordPool {
public:
    /// One entity's slots.
    struct Column {
        T* top = nullptr;
        std::uint32_t stride = 0, rows = 0;

        [[nodiscard]] std::size_t size() const noexcept { return rows; }
        [[nodiscard]] T& operator[](std::size_t row) const noexcept { return top[row * stride]; }
    };

    RecordPool(std::size_t columns, std::size_t rows, std::pmr::memory_resource* memory)
        : block_{std::pmr::polymorphic_allocator<T>{memory}.allocate(columns * rows), {memory, columns * rows}},
          columns_{static_cast<std::uint32_t>(columns)}, rows_{static_cast<std::uint32_t>(rows)} {
        std::uninitialized_value_construct_n(block_.get(), columns * rows);
    }

    [[nodiscard]] Column column(std::size_t index) const noexcept { return {block_.get() + index, columns_, rows_}; }

private:
    struct Release {
        std::pmr::memory_resource* memory;
        std::size_t count;

        void operator()(T* block) const noexcept {
            std::destroy_n(block, count);
            memory->deallocate(block, count * sizeof(T), alignof(T));
        }
    };

    std::unique_ptr<T, Release> block_;
    std::uint32_t columns_, rows_;
};

} // namespace legato::detail
