#include <legato/playback/detail/span_index.hpp>

#include <algorithm>
#include <bit>

namespace legato::detail {
namespace {

TimeSpan hull(TimeSpan a, TimeSpan b) noexcept { return {std::min(a.first, b.first), std::max(a.last, b.last)}; }

bool meet(TimeSpan a, TimeSpan b) noexcept { return std::max(a.first, b.first) <= std::min(a.last, b.last); }

} // namespace

void SpanIndex::set(Slot slot, TimeSpan span) {
    if (slot >= leaves()) grow(std::bit_ceil(std::size_t{slot} + 1));
    for (std::size_t node = leaves() + slot; node > 0 && tree_[node] != span; node /= 2) {
        tree_[node] = span;
        span = hull(span, tree_[node ^ 1]);
    }
}

Slot SpanIndex::next(Slot slot, TimeSpan wanted) const noexcept {
    if (slot >= leaves()) return no_slot;
    for (std::size_t node = leaves() + slot;;) {
        if (meet(tree_[node], wanted)) {
            if (node >= leaves()) return static_cast<Slot>(node - leaves());
            node *= 2;
        } else {
            node >>= std::countr_one(node); // Up to the nearest node that has a sibling to its right.
            if (node++ == 0) return no_slot;
        }
    }
}

void SpanIndex::clear() noexcept { tree_.clear(); }

void SpanIndex::grow(std::size_t count) {
    const std::size_t former = leaves();
    tree_.resize(2 * count);
    for (std::size_t i = 0; i < former; ++i) tree_[count + i] = tree_[former + i];
    for (std::size_t node = count - 1; node > 0; --node) tree_[node] = hull(tree_[2 * node], tree_[2 * node + 1]);
}

} // namespace legato::detail
