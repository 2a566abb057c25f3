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

/// Slots that grow as entries come, so that their ring is never full. `make_room(head, size, at_front)` backs the slot
/// before the oldest entry or after the newest, and gives the slot that the oldest now has.
template <class Slots>
concept Growing = requires(Slots& storage, std::size_t index) { storage.make_room(index, index, true); };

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
    [[nodiscard]] constexpr bool full() const noexcept { return !Growing<Slots> && size_ == capacity(); }
    [[nodiscard]] constexpr Slots& storage() noexcept { return slots_; }
    [[nodiscard]] constexpr const Slots& storage() const noexcept { return slots_; }

    /// 0 is the oldest.
    [[nodiscard]] constexpr const Entry& operator[](std::size_t index) const noexcept { return slots_[slot(index)]; }
    [[nodiscard]] constexpr Entry& operator[](std::size_t index) noexcept { return slots_[slot(index)]; }
    [[nodiscard]] constexpr const Entry& back() const noexcept { return (*this)[size_ - 1]; }

    /// Where an entry lives among the slots.
    [[nodiscard]] constexpr std::size_t slot(std::size_t index) const noexcept {
        const std::size_t place = head_ + index;
        // NOLINTNEXTLINE(modernize-type-traits): tuple_size_v is a hard error for other slots.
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
    constexpr Entry& append(GameTime time) {
        LEGATO_DEBUG_ASSERT(!full() && (empty() || back().time < time),
                            "an appended entry must fit, and be the newest");
        make_room(false);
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
        open_gap(index);
        Entry& entry = (*this)[index];
        entry.time = time;
        return {outcome, &entry, index};
    }

    /// `count` is at least 1.
    constexpr void erase(std::size_t index, std::size_t count = 1) {
        LEGATO_DEBUG_ASSERT(count >= 1 && index + count <= size_, "only entries that exist can be erased");
        if (nearer_front(index)) {
            for (; index > 0; --index) (*this)[index - 1 + count] = std::move((*this)[index - 1]);
            return drop_oldest(count);
        }
        size_ -= static_cast<std::uint32_t>(count);
        for (; index < size_; ++index) (*this)[index] = std::move((*this)[index + count]);
    }

    constexpr void drop_oldest(std::size_t count) noexcept {
        head_ = static_cast<std::uint32_t>(slot(count));
        size_ -= static_cast<std::uint32_t>(count);
    }

    constexpr void drop_newest(std::size_t count) noexcept { size_ -= static_cast<std::uint32_t>(count); }

    /// `first` is the slot that the next entry takes.
    constexpr void clear(std::size_t first = 0) noexcept {
        head_ = static_cast<std::uint32_t>(first);
        size_ = 0;
    }

    void validate() const {
        LEGATO_ASSERT(size_ <= capacity() && (empty() || head_ < capacity()), "a ring has outgrown its slots");
        for (std::size_t i = 1; i < size_; ++i)
            LEGATO_ASSERT((*this)[i - 1].time < (*this)[i].time, "a ring is out of order");
    }

private:
    /// A long ring moves its shorter side, so that it can be filled from either end. A fixed one moves its newer side,
    /// which keeps it in step with the rings beside it.
    [[nodiscard]] constexpr bool nearer_front(std::size_t index) const noexcept {
        return Growing<Slots> && index < size_ - index;
    }

    constexpr void make_room([[maybe_unused]] bool at_front) {
        if constexpr (Growing<Slots>) head_ = static_cast<std::uint32_t>(slots_.make_room(head_, size_, at_front));
    }

    constexpr void open_gap(std::size_t index) {
        const bool at_front = nearer_front(index);
        make_room(at_front);
        ++size_;
        if (at_front) {
            head_ = static_cast<std::uint32_t>(slot(capacity() - 1));
            for (std::size_t i = 0; i < index; ++i) (*this)[i] = std::move((*this)[i + 1]);
        } else {
            for (std::size_t i = size_ - 1; i > index; --i) (*this)[i] = std::move((*this)[i - 1]);
        }
    }

    std::uint32_t head_ = 0, size_ = 0;
    Slots slots_{};
};

} // namespace legato::detail
