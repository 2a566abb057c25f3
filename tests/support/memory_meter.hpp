#pragma once

#include <cstddef>
#include <memory_resource>

namespace legato::test {

/// The heap, with a count of the bytes that pass through it.
class MemoryMeter : public std::pmr::memory_resource {
public:
    std::size_t taken = 0; ///< Ever.
    std::size_t held = 0;  ///< Taken and not given back.

private:
    void* do_allocate(std::size_t bytes, std::size_t alignment) override {
        taken += bytes;
        held += bytes;
        return std::pmr::new_delete_resource()->allocate(bytes, alignment);
    }
    void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override {
        held -= bytes;
        std::pmr::new_delete_resource()->deallocate(block, bytes, alignment);
    }
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

} // namespace legato::test
