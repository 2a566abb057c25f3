#pragma once

// A store keeps its newest stamps, so false ones that lie far ahead could fill it and shut the true ones out for good.
// A store has no clock to ask. The guard goes by what keeps arriving: a true timeline goes on, and an accident does
// not.

#include <legato/core/detail/base/saturate.hpp>
#include <legato/core/entities.hpp>

#include <cstddef>
#include <cstdint>

namespace legato::detail {

/// What a store holds on either side of a stamp for which it has no room.
struct Crowd {
    std::size_t behind = 0; ///< Stamps at or before it.
    std::size_t ahead = 0;  ///< Stamps after it.
    GameTime next{};        ///< The first of those ahead.
    GameTime newest{};      ///< The newest stamp of the whole store. While it moves, those ahead are a live timeline.
};

class StampGuard {
public:
    /// No packet is this late, so a longer gap lies between two timelines. The render clock follows leaps up to it.
    static constexpr Duration longest_gap = std::chrono::seconds{10};

    /// For a store in which a new stamp pushes old data out. True if `time` is more than `max_lead` past `newest` and
    /// so is to be refused. A second such stamp, soon after the first and with `newest` unmoved, is believed.
    [[nodiscard]] constexpr bool is_premature(GameTime time, GameTime newest) noexcept {
        if (newest == earliest_time || sub(time, newest) <= max_lead) return false;
        const bool confirms = newest == newest_ && time > rival_ && sub(time, rival_) <= max_lead;
        note_rival(time, newest, 1);
        return !confirms;
    }

    /// For a store that is full. True if the stamps ahead of `time` have proved false: drop them, and take `time`.
    /// Over `max_lead` ahead, two stamps outvote them. Nearer ones yield only to a longer run than their own.
    [[nodiscard]] constexpr bool outvotes(GameTime time, const Crowd& crowd) noexcept {
        const Duration gap = sub(crowd.next, time);
        if (crowd.ahead <= crowd.behind || gap <= longest_gap) return false;
        const bool goes_on = crowd.newest == newest_ && time >= rival_ && sub(time, rival_) <= longest_gap;
        note_rival(time, crowd.newest, goes_on ? run_ + (time > rival_ ? 1U : 0U) : 1U);
        return gap > max_lead ? run_ + crowd.behind >= 2 : run_ > crowd.ahead;
    }

    /// The same for a full Ring.
    template <class Ring>
    [[nodiscard]] constexpr bool outvotes(GameTime time, const Ring& ring, GameTime newest) noexcept {
        const std::size_t behind = ring.count_until(time);
        return behind < ring.size() && outvotes(time, Crowd{behind, ring.size() - behind, ring[behind].time, newest});
    }

    constexpr void reset() noexcept { *this = {}; }

private:
    constexpr void note_rival(GameTime time, GameTime newest, std::uint32_t run) noexcept {
        rival_ = time;
        newest_ = newest;
        run_ = run;
    }

    GameTime rival_ = never;  ///< The last stamp that disagreed with the store.
    GameTime newest_ = never; ///< The store's newest stamp at that time.
    std::uint32_t run_ = 0;   ///< Rising stamps in a row, up to `rival_`.
};

} // namespace legato::detail
