#pragma once

#include <legato/core/detail/base/saturate.hpp>
#include <legato/core/detail/store/id_table.hpp>
#include <legato/core/entities.hpp>
#include <legato/core/outcome.hpp>

#include <algorithm>
#include <span>

namespace legato::detail {

/// Holds events until their time, and lets each out once.
template <class Id, class Event>
class EventQueue {
    using Timed = TimedEvent<Id, Event>;
    /// Events that are remembered after they came out, for each that can wait.
    static constexpr std::size_t recall = 4;

public:
    EventQueue(std::size_t limit, std::pmr::memory_resource* memory)
        : known_{limit * (recall + 1), memory}, waiting_{memory}, due_{memory}, past_(limit * recall, memory),
          limit_{limit} {
        waiting_.reserve(limit);
        due_.reserve(limit);
    }

    Outcome push(Timed timed) {
        if (known_.find(timed.id) != no_slot) return Outcome::duplicate;
        if (timed.time <= forgotten_) return Outcome::stale;
        if (waiting_.size() == limit_) return Outcome::full;
        known_.insert(timed.id);
        // The latest event stays at the back. Any other goes in just before it, for the next frame to sort.
        const bool latest = waiting_.empty() || precedes(waiting_.back(), timed);
        sorted_ =
            std::upper_bound(waiting_.begin(), waiting_.begin() + sorted_, timed, precedes<Timed>) - waiting_.begin();
        waiting_.insert(waiting_.end() - (latest ? 0 : 1), std::move(timed));
        return latest ? Outcome::added : Outcome::inserted;
    }

    /// Moves to `due()` the events that `time_of(owner)` has reached. No owner's time is past `latest`.
    template <class TimeOf>
    void release(GameTime latest, TimeOf time_of) {
        sort();
        auto kept = waiting_.begin(), next = kept;
        for (; next != waiting_.end() && next->time <= latest; ++next) {
            if (next->time <= time_of(next->owner)) {
                remember(*next);
                due_.push_back(std::move(*next));
            } else {
                next->late = false; // Its owner has turned out to be further behind.
                std::iter_swap(kept++, next);
            }
        }
        waiting_.erase(kept, next);
        sorted_ = std::ssize(waiting_);
    }

    /// Drops the events after `time`, and tells how many.
    std::size_t drop_after(GameTime time) {
        sort();
        std::size_t count = 0;
        for (; !waiting_.empty() && waiting_.back().time > time; ++count) {
            known_.erase(known_.find(waiting_.back().id));
            waiting_.pop_back();
        }
        sorted_ = std::ssize(waiting_);
        return count;
    }

    [[nodiscard]] std::span<const Timed> due() const noexcept { return due_; }
    [[nodiscard]] std::size_t waiting() const noexcept { return waiting_.size(); }
    void clear_due() noexcept { due_.clear(); }

    /// Leaves `due()` alone: the game may be reading it.
    void clear() noexcept {
        known_.clear();
        waiting_.clear();
        sorted_ = 0;
        released_ = 0;
        forgotten_ = earliest_time;
    }

    void validate() const {
        known_.validate();
        LEGATO_ASSERT(known_.size() == waiting_.size() + (std::min)(released_, std::uint64_t{past_.size()}),
                      "an event is known, and is neither waiting nor remembered");
        LEGATO_ASSERT(std::is_sorted(waiting_.begin(), waiting_.begin() + sorted_, precedes<Timed>),
                      "the waiting events are out of order");
    }

private:
    struct Past {
        EventId id = 0;
        GameTime time{};
    };

    /// Once a frame and not at each push, so that a burst in any order costs n log n.
    void sort() { std::sort(waiting_.begin() + sorted_, waiting_.end(), precedes<Timed>); }

    void remember(const Timed& timed) {
        Past& oldest = past_[static_cast<std::uint32_t>(released_ % past_.size())];
        if (released_++ >= past_.size()) {
            known_.erase(known_.find(oldest.id));
            forgotten_ = (std::max)(forgotten_, oldest.time);
        }
        oldest = {timed.id, timed.time};
    }

    IdTable<EventId> known_;
    std::pmr::vector<Timed> waiting_, due_;
    std::pmr::vector<Past> past_;
    std::size_t limit_;
    std::ptrdiff_t sorted_ = 0; ///< `waiting_` begins with this many events that are in their final order.
    std::uint64_t released_ = 0;
    GameTime forgotten_ = earliest_time; ///< An unknown event up to this time may be a copy of one that came out.
};

} // namespace legato::detail
