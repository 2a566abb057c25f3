#pragma once

#include <legato/core/detail/base/saturate.hpp>
#include <legato/core/detail/store/id_table.hpp>

namespace legato::detail {

/// The times from `first` to `last`, both included. By default, none.
struct TimeSpan {
    GameTime first = never, last = earliest_time;

    friend constexpr bool operator==(TimeSpan, TimeSpan) = default;
};

inline constexpr TimeSpan all_time{earliest_time, never};

/// Finds the slots that have something to say of a time, so that a long recording does not pay for its dead.
class SpanIndex {
public:
    explicit SpanIndex(std::pmr::memory_resource* memory) : tree_{memory} {}

    void set(Slot slot, TimeSpan span);
    /// The first slot from `slot` on whose span meets `wanted`, or `no_slot`.
    [[nodiscard]] Slot next(Slot slot, TimeSpan wanted) const noexcept;
    /// Keeps its memory.
    void clear() noexcept;

private:
    [[nodiscard]] std::size_t leaves() const noexcept { return tree_.size() / 2; }
    void grow(std::size_t count);

    /// Node n spans its children, 2n and 2n + 1. The second half holds the slots.
    std::pmr::vector<TimeSpan> tree_;
};

} // namespace legato::detail
