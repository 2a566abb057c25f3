#pragma once

#include <legato/core/outcome.hpp>
#include <legato/core/tick_range.hpp>
#include <legato/rollback/tick_events_options.hpp>

#include <memory_resource>
#include <optional>
#include <span>
#include <vector>

namespace legato::detail {

/// All of TickEvents but the events themselves, which the caller keeps in `cell_count()` numbered cells.
class EventLedger {
public:
    struct Entry {
        std::uint64_t key = 0;
        std::int64_t tick = 0;
        std::uint64_t order = 0; ///< Of pushing.
        std::size_t cell = 0;
        bool waits = false, late = false, played = false, undone = false;
        bool missing = false; ///< Its tick was replayed, or told by the server, without it.
        bool matched = false; ///< Paired in this frame.
    };
    struct Pushed {
        Outcome outcome;
        std::size_t cell = 0; ///< Where to put the event, if it was accepted.
    };

    EventLedger(const TickEventsOptions& options, std::pmr::memory_resource* memory);

    void begin_tick(std::int64_t tick);
    void begin_snapshot(TickRange ticks);
    Pushed push(std::int64_t tick, std::uint64_t key, EventTiming timing);
    /// What is due. Its cells hold until the next push.
    std::span<const Entry> advance(TickRange ticks, std::optional<std::int64_t> confirmed);
    void reset();

    [[nodiscard]] std::size_t cell_count() const noexcept { return 2 * options_.max_events; }
    [[nodiscard]] std::int64_t newest() const noexcept { return newest_; }
    [[nodiscard]] const TickEventsOptions& options() const noexcept { return options_; }
    [[nodiscard]] TickEventsStats stats() const noexcept { return stats_; }

private:
    template <class Eligible>
    void pair_up(std::int64_t tolerance, Eligible eligible);
    void drop_pushed(std::int64_t first, std::int64_t last);
    void forget_kept();
    void take_pushed(TickRange ticks, std::int64_t newest_before);
    bool settle(Entry& entry);

    TickEventsOptions options_;
    std::pmr::vector<Entry> pushed_, kept_, due_;
    std::pmr::vector<std::size_t> free_;
    TickRange begun_{};
    std::int64_t newest_ = INT64_MIN, confirmed_ = INT64_MIN;
    std::uint64_t pushes_ = 0;
    TickEventsStats stats_;
};

} // namespace legato::detail
