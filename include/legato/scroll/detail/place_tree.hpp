#pragma once

#include <legato/core/detail/base/platform.hpp>

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

namespace legato::detail {

/// Finds the objects that can be on screen, whatever the field's place and whatever factor is on its positions.
///
/// The objects lie in order of place, a few to a leaf, under a binary tree of their bounds. So a search opens almost no
/// node in vain, however long the holds, whoever overtakes, and however often the field turns round.
class PlaceTree {
public:
    /// At a factor of 1, an object is on screen while the field's place is from `low - before` to `high + after`.
    /// A factor divides the two margins, and a negative one also swaps them.
    struct Extent {
        double low, high, before, after;
    };
    /// The places of the field from `low` to `high`, at any factor of one sign whose size is at least `1 / reach`.
    struct Query {
        double low = 0, high = 0, reach = 0;
        bool mirrored = false;
    };

    PlaceTree() = default;
    PlaceTree(std::size_t size, std::pmr::memory_resource* memory);

    /// Takes an extent for each object, and puts them in order of place unless they are `ordered` already.
    template <class ExtentOf>
    void fill(bool ordered, ExtentOf extent_of) noexcept {
        for (std::size_t object = 0; object < order_.size(); ++object) order_[object] = {extent_of(object).low, object};
        clear(ordered);
        for (std::size_t place = 0; place < order_.size(); ++place) add(place, extent_of(order_[place].object));
        join_all();
    }

    /// Writes, in rising order, every object that `query` touches and a few beside them. Returns their number.
    /// `found` has room for all objects.
    [[nodiscard]] std::size_t find(const Query& query, std::span<std::size_t> found) noexcept;

private:
    /// `widest` holds every object below the node, and each of them holds `narrowest`.
    struct Node {
        Extent widest, narrowest;
    };
    struct Entry {
        double low;
        std::size_t object;
    };

    void clear(bool ordered) noexcept;
    void add(std::size_t place, const Extent& extent) noexcept;
    void join_all() noexcept;
    void restore_order(std::span<std::size_t> places) noexcept;

    std::pmr::vector<Node> nodes_; ///< Node 1 is the root, and node n is above 2n and 2n + 1.
    std::pmr::vector<Entry> order_;
    std::pmr::vector<std::uint64_t> marks_; ///< A bit for each object. All are 0 between calls.
    bool ordered_ = true;
};

} // namespace legato::detail
