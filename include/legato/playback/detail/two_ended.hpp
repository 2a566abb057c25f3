#pragma once

#include <legato/core/detail/base/platform.hpp>

#include <algorithm>
#include <cstddef>
#include <memory_resource>
#include <span>
#include <vector>

namespace legato::detail {

/// An array with spare room before its first element too, so that it can be filled oldest first or newest first.
/// Unlike a deque it is contiguous, and allocates nothing while its size is steady.
template <class T>
class TwoEnded {
public:
    explicit TwoEnded(std::pmr::memory_resource* memory) : items_{memory} {}

    [[nodiscard]] std::span<const T> items() const noexcept { return std::span{items_}.subspan(first_); }
    [[nodiscard]] std::size_t size() const noexcept { return items_.size() - first_; }

    /// Moves whichever side of `index` is shorter.
    void insert(std::size_t index, T item) {
        if (index >= size() - index) {
            if (items_.size() == items_.capacity() && first_ > size()) reclaim_front();
            items_.insert(at(index), std::move(item));
            return;
        }
        if (first_ == 0) { // Copies of the item fill the spare room, since T may have no default.
            const std::size_t spare = size() / 2 + 1;
            items_.insert(items_.begin(), spare, item);
            first_ = spare;
        }
        --first_;
        *std::move(at(1), at(index + 1), at(0)) = std::move(item);
    }

    void erase(std::size_t index) {
        if (index >= size() - index) {
            items_.erase(at(index));
            return;
        }
        std::move_backward(at(0), at(index), at(index + 1));
        ++first_;
    }

    void drop_first(std::size_t count) noexcept { first_ += count; }

    void clear() noexcept {
        items_.clear();
        first_ = 0;
    }

private:
    [[nodiscard]] auto at(std::size_t index) noexcept {
        return items_.begin() + static_cast<std::ptrdiff_t>(first_ + index);
    }

    void reclaim_front() {
        items_.erase(items_.begin(), at(0));
        first_ = 0;
    }

    std::pmr::vector<T> items_;
    std::size_t first_ = 0;
};

} // namespace legato::detail
