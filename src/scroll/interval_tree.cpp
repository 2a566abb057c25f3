#include <legato/scroll/detail/interval_tree.hpp>

#include <legato/core/detail/base/saturate.hpp>

#include <algorithm>
#include <bit>

namespace legato::detail {

IntervalTree::IntervalTree(std::size_t size, std::pmr::memory_resource* memory)
    : nodes_(2 * std::bit_ceil(size), Interval{never, earliest_time}, memory) {}

void IntervalTree::join(std::size_t node) noexcept {
    const Interval &a = nodes_[2 * node], &b = nodes_[2 * node + 1];
    nodes_[node] = {std::min(a.first, b.first), std::max(a.last, b.last)};
}

void IntervalTree::refresh() noexcept {
    for (std::size_t node = nodes_.size() / 2; node > 1; --node) join(node - 1);
}

void IntervalTree::refresh(std::size_t place) noexcept {
    for (std::size_t node = (nodes_.size() / 2 + place) / 2; node > 0; node /= 2) join(node);
}

std::size_t IntervalTree::find(Interval query, std::span<std::size_t> found) const noexcept {
    if (found.empty()) return 0;
    const std::size_t leaves = nodes_.size() / 2;
    std::size_t count = 0, node = 1;
    while (true) {
        if (nodes_[node].first <= query.last && nodes_[node].last >= query.first) {
            if (node < leaves) {
                node *= 2;
                continue;
            }
            if (node - leaves < found.size()) found[count++] = node - leaves;
        }
        node >>= std::countr_one(node); // Up, for as long as this is a right child.
        if (node == 0) return count;
        ++node;
    }
}

} // namespace legato::detail
