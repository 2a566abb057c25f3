#include <legato/scroll/detail/place_tree.hpp>

#include <algorithm>
#include <bit>
#include <utility>

namespace legato::detail {
namespace {

using Extent = PlaceTree::Extent;

constexpr std::size_t leaf_size = 4, word_bits = 64;
constexpr double beyond_all = 1e300;

Extent widest_of(const Extent& a, const Extent& b) noexcept {
    return {std::min(a.low, b.low), std::max(a.high, b.high), std::max(a.before, b.before), std::max(a.after, b.after)};
}

Extent narrowest_of(const Extent& a, const Extent& b) noexcept {
    return {std::max(a.low, b.low), std::min(a.high, b.high), std::min(a.before, b.before), std::min(a.after, b.after)};
}

} // namespace

PlaceTree::PlaceTree(std::size_t size, std::pmr::memory_resource* memory)
    : nodes_(2 * std::bit_ceil((size + leaf_size - 1) / leaf_size), memory), order_(size, memory),
      marks_(size / word_bits + 1, memory) {}

void PlaceTree::clear(bool ordered) noexcept {
    ordered_ = ordered;
    if (!ordered) std::sort(order_.begin(), order_.end(), [](Entry a, Entry b) { return a.low < b.low; });
    constexpr double any_margin = 1e150; // Finite at the greatest reach.
    std::fill(nodes_.begin(), nodes_.end(),
              Node{{beyond_all, -beyond_all, 0, 0}, {-beyond_all, beyond_all, any_margin, any_margin}});
}

void PlaceTree::add(std::size_t place, const Extent& extent) noexcept {
    Node& leaf = nodes_[nodes_.size() / 2 + place / leaf_size];
    leaf = {widest_of(leaf.widest, extent), narrowest_of(leaf.narrowest, extent)};
}

void PlaceTree::join_all() noexcept {
    for (std::size_t node = nodes_.size() / 2; node-- > 1;) {
        const Node &a = nodes_[2 * node], &b = nodes_[2 * node + 1];
        nodes_[node] = {widest_of(a.widest, b.widest), narrowest_of(a.narrowest, b.narrowest)};
    }
}

std::size_t PlaceTree::find(const Query& query, std::span<std::size_t> found) noexcept {
    const auto before = query.mirrored ? &Extent::after : &Extent::before;
    const auto after = query.mirrored ? &Extent::before : &Extent::after;
    const auto touches = [&](const Extent& extent) {
        return extent.low - extent.*before * query.reach <= query.high &&
               extent.high + extent.*after * query.reach >= query.low;
    };
    const std::size_t leaves = nodes_.size() / 2;
    std::size_t count = 0, node = 1, width = leaves;
    while (true) {
        if (touches(nodes_[node].widest)) {
            if (width > 1 && !touches(nodes_[node].narrowest)) {
                node *= 2;
                width /= 2;
                continue;
            }
            const std::size_t first = (node * width - leaves) * leaf_size;
            const std::size_t end = std::min(first + width * leaf_size, order_.size());
            for (std::size_t place = first; place < end; ++place) found[count++] = place;
        }
        const int climb = std::countr_one(node); // Up, for as long as this is a right child.
        node >>= climb;
        if (node == 0) break;
        width <<= climb;
        ++node;
    }
    if (!ordered_ && count > 0) restore_order(found.first(count));
    return count;
}

// Objects that are on screen together mostly lie close in the chart, and then a bitmap sorts them in linear time.
void PlaceTree::restore_order(std::span<std::size_t> places) noexcept {
    std::size_t first = SIZE_MAX, last = 0;
    for (std::size_t& place : places) {
        place = order_[place].object;
        first = std::min(first, place / word_bits);
        last = std::max(last, place / word_bits);
    }
    if (last - first > 8 * places.size()) return std::sort(places.begin(), places.end());
    for (const std::size_t object : places) marks_[object / word_bits] |= std::uint64_t{1} << object % word_bits;
    std::size_t count = 0;
    for (std::size_t word = first; word <= last; ++word)
        for (std::uint64_t bits = std::exchange(marks_[word], 0); bits != 0; bits &= bits - 1)
            places[count++] = word * word_bits + static_cast<std::size_t>(std::countr_zero(bits));
}

} // namespace legato::detail
