#pragma once

// An entity that is left out of snapshots is either sent rarely, or has nothing to say. More delay helps only the
// first. How it was sent before tells the two apart.

#include <legato/core/detail/store/track.hpp>

#include <algorithm>

namespace legato::detail {

/// The last few gaps between one entity's updates.
class EarlierGaps {
public:
    /// From the records of its life up to `time`.
    template <const auto& Rules, class State, class Records>
    [[nodiscard]] static EarlierGaps of(const Records& records, GameTime time) {
        EarlierGaps gaps;
        for (std::size_t i = records.count_until(time); i > 1 && gaps.count_ < wanted && !records[i - 2].ends(); --i) {
            const Duration gap = sub(records[i - 1].time, records[i - 2].time);
            const bool heartbeat = gap > brief && rule<State, Rules>.same(records[i - 2].state, records[i - 1].state);
            if (!heartbeat) gaps.add(gap);
        }
        return gaps;
    }

    /// Whether the next gap is part of a send rate, and not a rest. A brief one need only be like the longest of the
    /// others, since a server that sends by priority is irregular. A long one must be like them all.
    [[nodiscard]] bool keep_pace_with(Duration gap) const noexcept {
        if (count_ == 0) return false;
        if (gap <= brief) return gap <= scale(longest_, alike);
        return (std::max)(gap, longest_) <= scale((std::min)(gap, shortest_), alike);
    }

private:
    // None of these is fitted.
    static constexpr int wanted = 3;
    static constexpr Duration brief = std::chrono::milliseconds{200};
    static constexpr double alike = 2.2; ///< A ratio that lets in one lost update.

    void add(Duration gap) noexcept {
        shortest_ = count_++ == 0 ? gap : (std::min)(shortest_, gap);
        longest_ = (std::max)(longest_, gap);
    }

    Duration shortest_{}, longest_{};
    int count_ = 0;
};

} // namespace legato::detail
