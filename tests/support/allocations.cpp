#include "tests/support/allocations.hpp"

#include <algorithm>
#include <cstdlib>
#include <new>

#ifdef _WIN32
#include <malloc.h>
#endif

namespace {

thread_local std::size_t count = 0;

void* acquire(std::size_t size, std::align_val_t alignment) noexcept {
    ++count;
    const auto boundary = std::max(static_cast<std::size_t>(alignment), sizeof(void*));
#ifdef _WIN32
    return _aligned_malloc(std::max<std::size_t>(size, 1), boundary);
#else
    void* block = nullptr;
    return posix_memalign(&block, boundary, std::max<std::size_t>(size, 1)) == 0 ? block : nullptr;
#endif
}

void* acquire_or_throw(std::size_t size, std::align_val_t alignment) {
    if (void* block = acquire(size, alignment)) return block;
    throw std::bad_alloc{};
}

void release(void* block) noexcept {
#ifdef _WIN32
    _aligned_free(block);
#else
    std::free(block);
#endif
}

constexpr std::align_val_t usual{alignof(std::max_align_t)};

} // namespace

std::size_t legato::test::allocations_so_far() noexcept { return count; }

// Every form is replaced, because a sanitizer's own array forms would not forward to ours.
void* operator new(std::size_t size) { return acquire_or_throw(size, usual); }
void* operator new[](std::size_t size) { return acquire_or_throw(size, usual); }
void* operator new(std::size_t size, std::align_val_t alignment) { return acquire_or_throw(size, alignment); }
void* operator new[](std::size_t size, std::align_val_t alignment) { return acquire_or_throw(size, alignment); }
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return acquire(size, usual); }
void* operator new[](std::size_t size, const std::nothrow_t&) noexcept { return acquire(size, usual); }
void operator delete(void* block) noexcept { release(block); }
void operator delete[](void* block) noexcept { release(block); }
void operator delete(void* block, std::size_t) noexcept { release(block); }
void operator delete[](void* block, std::size_t) noexcept { release(block); }
void operator delete(void* block, std::align_val_t) noexcept { release(block); }
void operator delete[](void* block, std::align_val_t) noexcept { release(block); }
void operator delete(void* block, std::size_t, std::align_val_t) noexcept { release(block); }
void operator delete[](void* block, std::size_t, std::align_val_t) noexcept { release(block); }
