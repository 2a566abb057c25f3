#pragma once

#include <legato/core/detail/base/saturate.hpp>
#include <legato/rollback/detail/event_ledger.hpp>
#include <legato/rollback/plan.hpp>

#include <utility>

namespace legato {

/// An effect to start, or to stop if it is `undone`.
template <class Event>
struct TickEvent {
    Event event;           ///< The game's own data. If it is undone, the data that was played.
    std::uint64_t key = 0; ///< As it was pushed.
    std::int64_t tick = 0; ///< When it happened.
    std::int64_t age = 0;  ///< Ticks since then. Start a sound this far in, or skip it.
    bool late = false;     ///< It first appeared in a replay.
    bool undone = false;   ///< It was played, but a replay shows that it never happened.
};

/// Plays each sound, spark or rumble of a predicted world once, however often its tick is replayed.
///
///     sounds.push(step.tick, key, sound); // In every tick that makes it, replays too.
///     sounds.advance(plan);               // Once a frame, after the steps.
///     for (const auto& due : sounds.events()) due.undone ? stop(due.key) : play(due.key, due.event);
template <class Event>
class TickEvents {
public:
    /// Uses the default options.
    TickEvents() : TickEvents{TickEventsOptions{}} {}
    /// Takes all its memory from `memory`, at once.
    explicit TickEvents(const TickEventsOptions& options,
                        std::pmr::memory_resource* memory = std::pmr::get_default_resource())
        : ledger_{options, memory}, cells_(ledger_.cell_count(), memory), due_{memory} {
        due_.reserve(cells_.size());
    }

    /// Tick `tick` made this event. A replay must give it the same key, so build that from who made it and what it
    /// is, not from the tick. A key may be used again, more than `tolerance` ticks later.
    /// A tick that was confirmed in an earlier frame is `stale`: its events have been played.
    Outcome push(std::int64_t tick, std::uint64_t key, Event event, EventTiming timing = EventTiming::at_once) {
        if (cells_.empty()) return Outcome::full; // Moved from.
        const auto [outcome, cell] = ledger_.push(tick, key, timing);
        if (accepted(outcome)) cells_[cell].emplace(std::move(event));
        return outcome;
    }

    /// Call it when a snapshot lists the server's events of `ticks`, and then push those events. Any other event that
    /// was predicted in these ticks is undone, which no replay could do, since they are not run again. The last of
    /// `ticks` is the snapshot's tick. Several snapshots may list the same ticks.
    void begin_snapshot(TickRange ticks) { ledger_.begin_snapshot(ticks); }

    /// Once a frame, after its ticks have run. `ticks` are all of those, replays too.
    void advance(TickRange ticks, std::optional<std::int64_t> confirmed) {
        due_.clear();
        for (const auto& due : ledger_.advance(ticks, confirmed))
            due_.push_back(
                {*cells_[due.cell], due.key, due.tick, detail::sub(ledger_.newest(), due.tick), due.late, due.undone});
    }
    /// The same, from a plan.
    template <class Input>
    void advance(const RollbackPlan<Input>& plan) {
        advance(plan.ticks, plan.confirmed);
    }

    /// For a Predictor, which gives no plan: call this first in its move function, even in a tick with no event.
    void begin_tick(std::int64_t tick) { ledger_.begin_tick(tick); }
    /// Once a frame, for the ticks that `begin_tick` named. Pass `Predictor::acknowledged()`.
    void advance(std::optional<std::int64_t> confirmed) { advance({}, confirmed); }

    /// What the last `advance` found: first what is undone, then what to play, each in the order of its ticks.
    [[nodiscard]] std::span<const TickEvent<Event>> events() const noexcept { return due_; }
    /// The options that it was made with.
    [[nodiscard]] const TickEventsOptions& options() const noexcept { return ledger_.options(); }
    /// Counters since the start.
    [[nodiscard]] TickEventsStats stats() const noexcept { return ledger_.stats(); }

    /// As newly made. Call it for a new match.
    void reset() {
        due_.clear();
        if (!cells_.empty()) ledger_.reset();
    }

private:
    detail::EventLedger ledger_;
    std::pmr::vector<std::optional<Event>> cells_;
    std::pmr::vector<TickEvent<Event>> due_;
};

} // namespace legato
