#pragma once

#include "layout.hpp"

namespace legato::c {

/// The addresses of the items in an array of the game's.
struct ItemRange {
    struct Iterator {
        ConstBytes item;
        std::size_t stride;

        ConstBytes operator*() const noexcept { return item; }
        Iterator& operator++() noexcept { return item += stride, *this; }
        friend bool operator==(Iterator a, Iterator b) noexcept { return a.item == b.item; }
    };

    const legato_items& items;

    [[nodiscard]] Iterator begin() const noexcept { return {static_cast<ConstBytes>(items.first), items.stride}; }
    [[nodiscard]] Iterator end() const noexcept { return {*begin() + items.count * items.stride, items.stride}; }

    /// Each item has room for its id and its state.
    [[nodiscard]] bool holds(std::size_t state_size) const noexcept {
        const auto fits = [this](std::size_t offset, std::size_t size) {
            return size <= items.stride && offset <= items.stride - size;
        };
        return is_unused(items.reserved) && (items.first != nullptr || items.count == 0) &&
               items.id_type >= LEGATO_INT8 && items.id_type <= LEGATO_UINT64 &&
               fits(items.id_offset, with_type(items.id_type, [](auto id) { return sizeof id; })) &&
               fits(items.state_offset, state_size) && items.count <= SIZE_MAX / items.stride;
    }
};

} // namespace legato::c
