#pragma once

#include <cstddef>

namespace legato::test {

/// How often this thread has called the global operator new, which the default memory resource also uses.
std::size_t allocations_so_far() noexcept;

/// The number of allocations that `work` makes.
template <class Work>
std::size_t allocations_in(Work&& work) {
    const std::size_t before = allocations_so_far();
    work();
    return allocations_so_far() - before;
}

} // namespace legato::test
