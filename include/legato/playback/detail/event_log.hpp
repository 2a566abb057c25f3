#pragma once

#include <legato/core/detail/store/id_table.hpp>
#include <legato/core/entities.hpp>
#include <legato/core/outcome.hpp>

#include <algorithm>
#include <span>

namespace legato::detail {

/// A recording's events, in order, one for each id.
template <class Id, class Event>
class EventLog {
    using Timed = TimedEvent<Id, Event>;

public:
    EventLog(std::size_t limit, std::pmr::memory_resource* memory) : known_{limit, memory}, events_{memory} {}

    Outcome push(Timed timed) {
        if (known_.find(timed.id) != no_slot) return Outcome::duplicate;
        if (known_.full()) return Outcome::full;
        known_.insert(timed.id);
        const auto place = std::upper_bound(events_.begin(), events_.end(), timed, precedes<Timed>);
        const Outcome outcome = place == events_.end() ? Outcome::added : Outcome::inserted;
        events_.insert(place, std::move(timed));
        return outcome;
    }

    /// Those in (from, to].
    [[nodiscard]] std::span<const Timed> between(GameTime from, GameTime to) const noexcept {
        const auto after = [this](GameTime time) {
            return std::partition_point(events_.begin(), events_.end(),
                                        [time](const Timed& e) { return e.time <= time; });
        };
        return {after(from), after(to)};
    }

    void forget_before(GameTime time) {
        auto next = events_.begin();
        for (; next != events_.end() && next->time < time; ++next) known_.erase(known_.find(next->id));
        events_.erase(events_.begin(), next);
    }

    [[nodiscard]] bool full() const noexcept { return known_.full(); }
    [[nodiscard]] std::size_t size() const noexcept { return events_.size(); }

    void clear() noexcept {
        known_.clear();
        events_.clear();
    }

private:
    IdTable<EventId> known_;
    std::pmr::vector<Timed> events_;
};

} // namespace legato::detail
