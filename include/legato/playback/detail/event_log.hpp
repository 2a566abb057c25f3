#pragma once

#include <legato/core/detail/store/id_table.hpp>
#include <legato/core/entities.hpp>
#include <legato/core/outcome.hpp>
#include <legato/playback/detail/two_ended.hpp>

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
        const auto all = events_.items();
        const auto place = std::upper_bound(all.begin(), all.end(), timed, precedes<Timed>);
        const Outcome outcome = place == all.end() ? Outcome::added : Outcome::inserted;
        events_.insert(static_cast<std::size_t>(place - all.begin()), std::move(timed));
        return outcome;
    }

    /// Those in (from, to].
    [[nodiscard]] std::span<const Timed> between(GameTime from, GameTime to) const noexcept {
        const auto after = [all = events_.items()](GameTime time) {
            return std::partition_point(all.begin(), all.end(), [time](const Timed& e) { return e.time <= time; });
        };
        return {after(from), after(to)};
    }

    void drop_before(GameTime time) {
        for (; size() > 0 && events_.items()[0].time < time; events_.drop_first(1))
            known_.erase(known_.find(events_.items()[0].id));
    }

    /// Tells how many it dropped.
    std::size_t drop_after(GameTime time) {
        const std::size_t before = size();
        for (; size() > 0 && events_.items().back().time > time; events_.erase(size() - 1))
            known_.erase(known_.find(events_.items().back().id));
        return before - size();
    }

    [[nodiscard]] bool full() const noexcept { return known_.full(); }
    [[nodiscard]] std::size_t size() const noexcept { return events_.size(); }

    void clear() noexcept {
        known_.clear();
        events_.clear();
    }

    void validate() const {
        known_.validate();
        const auto all = events_.items();
        LEGATO_ASSERT(known_.size() == size() && std::is_sorted(all.begin(), all.end(), precedes<Timed>),
                      "the events are out of order, or one is known and not stored");
    }

private:
    IdTable<EventId> known_;
    TwoEnded<Timed> events_;
};

} // namespace legato::detail
