#pragma once

#include <legato/core/detail/base/platform.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <vector>

namespace legato::detail {

/// The slots of a Ring that grows a page at a time, so that growing never copies an entry. The ring goes round a table
/// of pages, and only the pages that it has reached are allocated.
template <class T>
class Pages {
    using Page = std::pmr::vector<T>;

public:
    /// Entries in a page. A short life wastes most of one, and each one is an allocation.
    static constexpr std::size_t page_size = 16;

    /// Rings that fill at the same pace would all double their tables in one frame. Each `phase` does so at another
    /// size.
    Pages(std::uint8_t phase, std::pmr::memory_resource* memory) : table_{memory}, phase_{phase} {}

    [[nodiscard]] std::size_t size() const noexcept { return table_.size() * page_size; }
    /// The slots that are allocated.
    [[nodiscard]] std::size_t backed() const noexcept { return backed_; }
    [[nodiscard]] T& operator[](std::size_t slot) noexcept { return table_[slot / page_size][slot % page_size]; }
    [[nodiscard]] const T& operator[](std::size_t slot) const noexcept {
        return table_[slot / page_size][slot % page_size];
    }

    /// As the concept Growing has it.
    std::size_t make_room(std::size_t head, std::size_t count, bool at_front) {
        // A page's worth stays free, so that the two ends of the ring never share one and the table can be cut there.
        if (count + page_size + size() / 1024 * phase_ >= size()) [[unlikely]] {
            if (!table_.empty()) std::rotate(table_.begin(), page_at(head / page_size), table_.end());
            table_.resize((std::max)(2 * table_.size(), std::size_t{2}));
            head %= page_size;
        }
        const std::size_t page = ((at_front ? head + size() - 1 : head + count) & (size() - 1)) / page_size;
        if (table_[page].empty()) [[unlikely]]
            back(page, head, count);
        return head;
    }

    /// Frees the pages that hold none of the ring's entries.
    void trim(std::size_t head, std::size_t count) {
        for (std::size_t page = 0; page < table_.size(); ++page) {
            if (table_[page].empty() || in_use(page, head, count)) continue;
            table_[page] = Page{table_.get_allocator()};
            backed_ -= page_size;
        }
        if (count == 0) table_ = decltype(table_){table_.get_allocator()};
    }

    /// For a ring that is empty: brings the allocated pages to the start of the table, where it will begin again.
    void rewind() noexcept {
        std::partition(table_.begin(), table_.end(), [](const Page& page) { return !page.empty(); });
    }

private:
    [[nodiscard]] auto page_at(std::size_t page) noexcept { return table_.begin() + static_cast<std::ptrdiff_t>(page); }

    [[nodiscard]] bool in_use(std::size_t page, std::size_t head, std::size_t count) const noexcept {
        const std::size_t past_head = (page - head / page_size) & (table_.size() - 1);
        return count > 0 && past_head * page_size < head % page_size + count;
    }

    /// Takes the page that the ring's oldest end left longest ago, or else allocates one.
    void back(std::size_t page, std::size_t head, std::size_t count) {
        const auto before = [this](std::size_t other) { return (other - 1) & (table_.size() - 1); };
        std::size_t spare = page;
        for (std::size_t left = before(head / page_size); !table_[left].empty() && !in_use(left, head, count);
             left = before(left))
            spare = left;
        if (spare != page) return table_[page].swap(table_[spare]);
        table_[page].resize(page_size);
        backed_ += page_size;
    }

    std::pmr::vector<Page> table_; ///< Its size is a power of two. A page is empty or whole.
    std::size_t backed_ = 0;
    std::uint8_t phase_; ///< The table doubles when all but this many 1024ths of it are used.
};

} // namespace legato::detail
