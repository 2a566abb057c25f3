#pragma once

// The one sorted ring behind every history. It does not care where its slots live.

#include <legato/core/outcome.hpp>
#include <legato/core/time.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace legato::detail {

/// Entries in the order of their `time`, one for each. `Slots` has `size()` and `[]`.
template <class Slots>
class Ring {
public:
    using Entry = std::remove_cvref_t<decltype(std::declval<Slots&>()[0])>;

    struct Placed {
        Outcome outcome;
        Entry* entry;      ///< Null if refused. Its time is set; the rest is the caller's to write.
        std::size_t index; ///< Of `entry`.
    };

    constexpr Ring() = default;
    /// `first` is the slot that the first entry takes.
    constexpr explicit Ring(Slots storage, std::size_t first = 0)
        : head_{static_cast<std::uint32_t>(first)}, slots_{std::move(storage)} {}

    [[nodiscard]] constexpr std::size_t size() const noexcept { return size_; }
    [[nodiscard]] constexpr std::size_t capacity() const noexcept { return slots_.size(); }
    [[nodiscard]] constexpr bool empty() const noexcept { return size_ == 0; }
    [[nodiscard]] constexpr bool full() const noexcept { return size_ == capacity(); }

    /// 0 is the oldest.
    [[nodiscard]] constexpr const Entry& operator[](std::size_t index) const noexcept { return slots_[slot(index)]; }
    [[nodiscard]] constexpr Entry& operator[](std::size_t index) noexcept { return slots_[slot(index)]; }
    [[nodiscard]] constexpr const Entry& back() const noexcept { return (*this)[size_ - 1]; }

    /// Where an entry lives among the slots.
    [[nodiscard]] constexpr std::size_t slot(std::size_t index) const noexcept {
        const std::size_t place = head_ + index;
        if constexpr (requires { requires std::has_single_bit(std::tuple_size<Slots>::value); })
            return place % capacity(); // A mask.
        else
            return place < capacity() ? place : place - capacity();
    }

    /// The number of entries at or before `time`. Live reads fall near the newest, so those are tried first.
    [[nodiscard]] constexpr std::size_t count_until(GameTime time) const noexcept {
        std::size_t high = size_;
        for (int tries = 0; tries < 6; ++tries, --high)
            if (high == 0 || (*this)[high - 1].time <= time) return high;
        std::size_t low = 0;
        while (low < high) {
            const std::size_t middle = low + (high - low) / 2;
            if ((*this)[middle].time <= time)
                low = middle + 1;
            else
                high = middle;
        }
        return low;
    }

    /// The number of entries before `time`.
    [[nodiscard]] constexpr std::size_t count_before(GameTime time) const noexcept {
        const std::size_t count = count_until(time);
        return count > 0 && (*this)[count - 1].time == time ? count - 1 : count;
    }

    /// Makes the entry for a time later than all others, in a ring that is not full.
    constexpr Entry& append(GameTime time) noexcept {
        Entry& entry = (*this)[size_++];
        entry.time = time;
        return entry;
    }

    /// Finds or makes the entry for `time`. A full ring drops its oldest, which may be the newcomer.
    constexpr Placed place(GameTime time) {
        std::size_t index = count_until(time);
        if (index > 0 && (*this)[index - 1].time == time) return {Outcome::replaced, &(*this)[index - 1], index - 1};
        if (full()) {
            if (index == 0) return {Outcome::stale, nullptr, 0};
            drop_oldest(1);
            --index;
        }
        const Outcome outcome = index == size_ ? Outcome::added : Outcome::inserted;
        for (std::size_t i = size_++; i > index; --i) (*this)[i] = std::move((*this)[i - 1]);
        Entry& entry = (*this)[index];
        entry.time = time;
        return {outcome, &entry, index};
    }

    /// `count` is at least 1.
    constexpr void erase(std::size_t index, std::size_t count = 1) {
        size_ -= static_cast<std::uint32_t>(count);
        for (; index < size_; ++index) (*this)[index] = std::move((*this)[index + count]);
    }

    constexpr void drop_oldest(std::size_t count) noexcept {
        head_ = static_cast<std::uint32_t>(slot(count));
        size_ -= static_cast<std::uint32_t>(count);
    }

    constexpr void clear() noexcept { size_ = 0; }

private:
    std::uint32_t head_ = 0, size_ = 0;
    Slots slots_{};
};

} // namespace legato::detail
