#include <legato/rollback/detail/event_ledger.hpp>

#include <legato/core/detail/base/saturate.hpp>

#include <algorithm>
#include <tuple>
#include <utility>

namespace legato::detail {

EventLedger::EventLedger(const TickEventsOptions& options, std::pmr::memory_resource* memory)
    : options_{options}, pushed_{memory}, kept_{memory}, due_{memory}, free_{memory} {
    LEGATO_ASSERT(options.max_events >= 1 && options.max_events <= 1'048'576, "max_events must be from 1 to 1,048,576");
    LEGATO_ASSERT(options.tolerance >= 0 && options.tolerance <= 1000, "tolerance must be from 0 to 1,000 ticks");
    pushed_.reserve(options.max_events);
    kept_.reserve(options.max_events);
    due_.reserve(cell_count());
    free_.reserve(cell_count());
    reset();
}

void EventLedger::reset() {
    pushed_.clear();
    kept_.clear();
    free_.clear();
    for (std::size_t cell = cell_count(); cell-- > 0;) free_.push_back(cell);
    begun_ = {};
    newest_ = confirmed_ = INT64_MIN;
    stats_ = {};
}

void EventLedger::drop_pushed(std::int64_t first, std::int64_t last) {
    std::erase_if(pushed_, [&](const Entry& entry) {
        const bool dropped = entry.tick >= first && entry.tick <= last;
        if (dropped) free_.push_back(entry.cell);
        return dropped;
    });
}

void EventLedger::forget_kept() {
    for (const Entry& entry : kept_) free_.push_back(entry.cell);
    kept_.clear();
    newest_ = confirmed_ = INT64_MIN;
}

void EventLedger::begin_snapshot(TickRange ticks) {
    if (ticks.empty()) return;
    const std::int64_t first = std::max(ticks.first, add(confirmed_, 1)), last = add(ticks.first, ticks.count - 1);
    drop_pushed(first, last);
    for (Entry& entry : kept_) entry.missing |= entry.tick >= first && entry.tick <= last;
}

void EventLedger::begin_tick(std::int64_t tick) {
    // A frame may replay twice. What the earlier pass made from here on no longer counts.
    if (!begun_.empty() && tick <= begun_.last()) drop_pushed(tick, INT64_MAX);
    const std::int64_t first = begun_.empty() ? tick : std::min(begun_.first, tick);
    begun_ = {first, add(sub(tick, first), 1)};
}

EventLedger::Pushed EventLedger::push(std::int64_t tick, std::uint64_t key, EventTiming timing) {
    if (tick <= confirmed_) return {Outcome::stale};
    if (pushed_.size() == options_.max_events || free_.empty()) {
        ++stats_.full;
        return {Outcome::full};
    }
    const std::size_t cell = free_.back();
    free_.pop_back();
    pushed_.push_back(
        {.key = key, .tick = tick, .order = pushes_++, .cell = cell, .waits = timing == EventTiming::when_confirmed});
    return {Outcome::added, cell};
}

/// Pairs each new push with the nearest kept entry of its key that is `eligible`. `kept_` is sorted by key.
template <class Eligible>
void EventLedger::pair_up(std::int64_t tolerance, Eligible eligible) {
    for (Entry& fresh : pushed_) {
        if (fresh.matched) continue;
        const auto distance = [&](const Entry& entry) {
            return std::max(sub(entry.tick, fresh.tick), sub(fresh.tick, entry.tick));
        };
        Entry* nearest = nullptr;
        for (Entry& old : std::ranges::equal_range(kept_, fresh.key, {}, &Entry::key))
            if (!old.matched && distance(old) <= tolerance && eligible(old, fresh) &&
                (nearest == nullptr || distance(old) < distance(*nearest)))
                nearest = &old;
        if (nearest == nullptr) continue;
        nearest->matched = fresh.matched = true;
        nearest->missing = false;
        nearest->tick = fresh.tick;
        nearest->waits = fresh.waits;
        if (!nearest->played) std::swap(nearest->cell, fresh.cell);
    }
}

void EventLedger::take_pushed(TickRange ticks, std::int64_t newest_before) {
    std::ranges::sort(kept_, {}, [](const Entry& entry) { return std::tuple{entry.key, entry.tick, entry.order}; });
    pair_up(0, [](const Entry&, const Entry&) { return true; });
    pair_up(options_.tolerance, [](const Entry& old, const Entry&) { return old.missing; });
    // The ticks before a server's snapshot are not replayed, so an event can move across it without going missing.
    const bool from_snapshot = !ticks.empty() && ticks.first == add(confirmed_, 1);
    pair_up(options_.tolerance, [&](const Entry&, const Entry& fresh) {
        return fresh.tick <= newest_before && (from_snapshot || ticks.empty() || fresh.tick < ticks.first);
    });
}

/// Plays or undoes an entry, if its time has come. True once nothing more can happen to it.
bool EventLedger::settle(Entry& entry) {
    entry.matched = false;
    const std::int64_t reach = add(entry.tick, options_.tolerance);
    if (entry.missing) {
        if (newest_ < reach) return false; // It may yet turn up in a tick to come.
        if (entry.played) {
            entry.undone = true;
            due_.push_back(entry);
            ++stats_.undone;
        }
    } else {
        if (!entry.played && (!entry.waits || entry.tick <= confirmed_)) {
            entry.played = true;
            due_.push_back(entry);
            ++stats_.played;
            if (entry.late) ++stats_.late;
        }
        if (reach > confirmed_) return false;
    }
    free_.push_back(entry.cell);
    return true;
}

std::span<const EventLedger::Entry> EventLedger::advance(TickRange ticks, std::optional<std::int64_t> confirmed) {
    if (ticks.empty()) ticks = begun_;
    begun_ = {};
    // A world never stands before its confirmed tick, so the ticks have started anew, or that one was wild.
    if (!ticks.empty() && ticks.last() < confirmed_) forget_kept();
    const std::int64_t newest_before = newest_, confirmed_before = confirmed_;
    confirmed_ = std::max(confirmed_, confirmed.value_or(INT64_MIN));
    newest_ = std::max(ticks.empty() ? newest_ : ticks.last(), confirmed_);

    if (!ticks.empty())
        for (Entry& entry : kept_) entry.missing |= entry.tick >= ticks.first && entry.tick > confirmed_before;
    if (!pushed_.empty()) take_pushed(ticks, newest_before);

    due_.clear();
    std::size_t staying = 0;
    for (Entry& entry : kept_)
        if (!settle(entry)) kept_[staying++] = entry;
    kept_.resize(staying);

    for (Entry& fresh : pushed_) {
        fresh.late = fresh.tick <= newest_before;
        if (fresh.matched || kept_.size() == options_.max_events) {
            // To play an event that cannot be remembered would play it again in each replay.
            if (!fresh.matched) ++stats_.full;
            free_.push_back(fresh.cell);
        } else if (!settle(fresh)) {
            kept_.push_back(fresh);
        }
    }
    pushed_.clear();
    std::ranges::sort(due_, {}, [](const Entry& entry) { return std::tuple{!entry.undone, entry.tick, entry.order}; });
    return due_;
}

} // namespace legato::detail
