#pragma once

#include <legato/core/time.hpp>

#include <cstddef>
#include <memory_resource>
#include <span>
#include <vector>

namespace legato::detail {

/// A list of time intervals under a binary tree of their hulls.
///
/// Each interval lies around its object's start, and the list is in order of start. So all of a run of future objects
/// end after now, and if their hull has begun then one of them has; likewise for the past. A search therefore opens
/// almost no node in vain, however long the holds and whoever overtakes, and new intervals need no sorting.
class IntervalTree {
public:
    struct Interval {
        GameTime first, last;
    };

    IntervalTree() = default;
    IntervalTree(std::size_t size, std::pmr::memory_resource* memory);

    /// After writing through this, call one of the `refresh`.
    [[nodiscard]] Interval& operator[](std::size_t place) noexcept { return nodes_[nodes_.size() / 2 + place]; }
    [[nodiscard]] Interval operator[](std::size_t place) const noexcept { return nodes_[nodes_.size() / 2 + place]; }
    void refresh() noexcept;
    void refresh(std::size_t place) noexcept;

    /// Writes the places of the intervals that touch `query`, in order, and returns their number.
    /// `found` has room for the whole list.
    [[nodiscard]] std::size_t find(Interval query, std::span<std::size_t> found) const noexcept;

private:
    void join(std::size_t node) noexcept;

    std::pmr::vector<Interval> nodes_; ///< Node 1 is the root, and node n is above 2n and 2n + 1.
};

} // namespace legato::detail
