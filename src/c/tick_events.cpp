#include "convert.hpp"
#include "state.hpp"

#include <legato/rollback/tick_events.hpp>

using namespace legato;
using namespace legato::c;

struct legato_tick_events : Handle {
    /// Each event may be in the ledger several times, as pushed, kept and undone, and each of those may be due.
    static constexpr std::size_t cells_per_event = 8;

    static void check(Check& check, const legato_tick_events_options& options) {
        check.size(options.event_size, "event_size");
        check.count(options.max_events, "max_events", 1, 1'048'576);
        check.room(cells_per_event, options.max_events, options.event_size);
        check.integer(options.tolerance, "tolerance", 0, 1000);
    }

    explicit legato_tick_events(const legato_tick_events_options& options)
        : Handle{options.allocator},
          payloads{options.event_size, cells_per_event * options.max_events + spare_cells, &memory}, due{&memory},
          self{{.max_events = options.max_events, .tolerance = options.tolerance}, &memory} {
        due.reserve(cells_per_event / 2 * options.max_events);
    }

    legato_due_tick_events advance(TickRange ticks, const std::int64_t* confirmed) {
        self.advance(ticks, confirmed == nullptr ? std::nullopt : std::optional{*confirmed});
        due.clear();
        for (const TickEvent<State>& event : self.events())
            due.push_back({.key = event.key,
                           .data = event.event.read(payloads),
                           .tick = event.tick,
                           .age = event.age,
                           .late = event.late,
                           .undone = event.undone});
        return {due.data(), due.size()};
    }

    Pool payloads;
    std::pmr::vector<legato_tick_event> due;
    TickEvents<State> self;
};

legato_tick_events_options legato_default_tick_events_options() {
    const TickEventsOptions defaults;
    return {.max_events = defaults.max_events, .tolerance = defaults.tolerance, .internal = made_from_defaults};
}

legato_tick_events* legato_tick_events_create(const legato_tick_events_options* options, legato_error* error) {
    return create<legato_tick_events>(options, error);
}

void legato_tick_events_destroy(legato_tick_events* events) { destroy(events); }

legato_outcome legato_tick_events_push(legato_tick_events* events, int64_t tick, uint64_t key, const void* data,
                                       bool when_confirmed) {
    if (data == nullptr) return LEGATO_INVALID;
    return to_c(events->self.push(tick, key, *Borrowed{events->payloads, data},
                                  when_confirmed ? EventTiming::when_confirmed : EventTiming::at_once));
}

legato_due_tick_events legato_tick_events_advance(legato_tick_events* events, const legato_rollback_plan* plan) {
    return plan == nullptr ? legato_due_tick_events{}
                           : events->advance({plan->first_tick, plan->tick_count}, &plan->confirmed);
}

void legato_tick_events_begin_snapshot(legato_tick_events* events, int64_t first_tick, int64_t tick_count) {
    events->self.begin_snapshot({first_tick, tick_count});
}

void legato_tick_events_begin_tick(legato_tick_events* events, int64_t tick) { events->self.begin_tick(tick); }

legato_due_tick_events legato_tick_events_advance_without_plan(legato_tick_events* events,
                                                               const int64_t* acknowledged) {
    return events->advance({}, acknowledged);
}

legato_tick_events_stats legato_tick_events_get_stats(const legato_tick_events* events) {
    const TickEventsStats stats = events->self.stats();
    return {.played = stats.played, .late = stats.late, .undone = stats.undone, .full = stats.full};
}

void legato_tick_events_reset(legato_tick_events* events) { events->self.reset(); }
