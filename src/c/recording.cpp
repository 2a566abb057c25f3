#include "item_range.hpp"
#include "store.hpp"

#include <legato/playback/recording.hpp>

using namespace legato;
using namespace legato::c;

struct legato_recording : StoreHandle {
    static void check(Check& check, const legato_recording_options& options) {
        Layout::check(check, options.state);
        check.size(options.event_size, "event_size", 0);
        check.optional_duration(options.keep, "keep");
        check.count(options.max_entities, "max_entities", 1);
        check.count(options.max_snapshots, "max_snapshots", 1, std::size_t{1} << 31U);
        check.count(options.max_events, "max_events", 1);
        check.duration(options.max_extrapolation, "max_extrapolation");
    }

    explicit legato_recording(const legato_recording_options& options)
        : StoreHandle{options.allocator, options.state, 0, options.event_size}, entity_states{&memory},
          change_states{&memory}, event_payloads{&memory},
          self{{.keep = unless_unset(options.keep),
                .max_entities = options.max_entities,
                .max_snapshots = options.max_snapshots,
                .max_events = options.max_events,
                .max_extrapolation = Duration{options.max_extrapolation},
                .place_orphans = options.place_orphans},
               &memory} {}

    /// Gives the outcome of `change()`. If that runs out of memory it may be half done, so the recording starts anew.
    template <class Change>
    legato_outcome write(Change change) {
        const auto reserve = [this] { return states.reserve(spare_cells), payloads.reserve(spare_cells), true; };
        if (!unless_out_of_memory(false, reserve)) return LEGATO_FULL;
        const auto outcome = unless_out_of_memory<std::optional<legato_outcome>>(std::nullopt, change);
        if (!outcome) self.reset();
        return outcome.value_or(LEGATO_FULL);
    }

    /// Gives the array that `fill()` has made in `items`, or an empty one if memory ran out.
    template <class List, class Items, class Fill>
    static List read(Items& items, KeptStates& kept, Fill fill) {
        items.clear();
        kept.clear();
        return unless_out_of_memory(List{}, [&] { return fill(), List{items.data(), items.size()}; });
    }

    mutable KeptStates entity_states, change_states, event_payloads;
    Recording<legato_id, State, State> self;
};

legato_recording_options legato_default_recording_options() {
    const RecordingOptions defaults;
    return {.keep = to_c(defaults.keep),
            .max_entities = defaults.max_entities,
            .max_snapshots = defaults.max_snapshots,
            .max_events = defaults.max_events,
            .max_extrapolation = to_c(defaults.max_extrapolation),
            .place_orphans = defaults.place_orphans,
            .internal = made_from_defaults};
}

legato_recording* legato_recording_create(const legato_recording_options* options, legato_error* error) {
    return create<legato_recording>(options, error);
}

void legato_recording_destroy(legato_recording* recording) { destroy(recording); }

legato_outcome legato_recording_push(legato_recording* recording, legato_stamp stamp, legato_id id, const void* state,
                                     const legato_marks* marks) {
    if (!can_push(state, marks)) return LEGATO_INVALID;
    return recording->write([&] {
        return to_c(recording->self.push(from_c(stamp), id, *Borrowed{recording->states, state}, from_c(marks)));
    });
}

legato_outcome legato_recording_push_all(legato_recording* recording, legato_stamp stamp, const legato_items* items) {
    if (items == nullptr || !ItemRange{*items}.holds(recording->states.size())) return LEGATO_INVALID;
    legato_outcome worst = LEGATO_ADDED;
    for (const ConstBytes item : ItemRange{*items}) {
        const legato_id id = load_id(items->id_type, item + items->id_offset);
        worst = (std::max)(worst, legato_recording_push(recording, stamp, id, item + items->state_offset, nullptr));
    }
    return worst;
}

legato_outcome legato_recording_despawn(legato_recording* recording, legato_stamp stamp, legato_id id) {
    return recording->write([&] { return to_c(recording->self.despawn(from_c(stamp), id)); });
}

legato_outcome legato_recording_end_snapshot(legato_recording* recording, legato_stamp stamp, legato_absent absent,
                                             legato_game_time baseline) {
    return recording->write([&] { return end_snapshot(recording->self, stamp, absent, baseline); });
}

legato_outcome legato_recording_push_event(legato_recording* recording, legato_stamp stamp, uint64_t id,
                                           const void* data, const legato_id* owner) {
    return recording->write([&] { return push_event(recording->self, recording->payloads, stamp, id, data, owner); });
}

bool legato_recording_sample(const legato_recording* recording, legato_id id, legato_game_time time,
                             legato_drawn* drawn) {
    return unless_out_of_memory(false,
                                [&] { return recording->give(recording->self.sample(id, game_time(time)), drawn); });
}

legato_entities legato_recording_get_entities(const legato_recording* recording, legato_game_time time) {
    return legato_recording::read<legato_entities>(recording->entities, recording->entity_states, [&] {
        recording->self.for_each(game_time(time), [&](legato_id id, const State& state) {
            recording->entities.push_back({id, recording->entity_states.keep(state, recording->states)});
        });
    });
}

legato_changes legato_recording_get_changes(const legato_recording* recording, legato_game_time from,
                                            legato_game_time to) {
    return legato_recording::read<legato_changes>(recording->changes, recording->change_states, [&] {
        recording->self.for_each_change(game_time(from), game_time(to), [&](const Change<legato_id, State>& change) {
            recording->changes.push_back(recording->describe(change));
            recording->changes.back().state = recording->change_states.keep(change.state, recording->states);
        });
    });
}

legato_timed_events legato_recording_get_events(const legato_recording* recording, legato_game_time from,
                                                legato_game_time to) {
    return legato_recording::read<legato_timed_events>(recording->events, recording->event_payloads, [&] {
        recording->self.for_each_event(game_time(from), game_time(to), [&](const TimedEvent<legato_id, State>& timed) {
            recording->events.push_back(recording->describe(timed));
            recording->events.back().data = recording->event_payloads.keep(timed.event, recording->payloads);
        });
    });
}

namespace legato::c {

/// Hands what `Recording::copy_to` tells to the game's functions.
struct GameSink {
    const legato_recording& source;
    const legato_sink& sink;

    void push(Stamp stamp, legato_id id, const State& state, Marks marks) const {
        const legato_marks own = to_c(marks);
        if (sink.push != nullptr) sink.push(to_c(stamp), id, state.read(source.states), &own, sink.context);
    }
    void despawn(Stamp stamp, legato_id id) const {
        if (sink.despawn != nullptr) sink.despawn(to_c(stamp), id, sink.context);
    }
    void end_snapshot(Stamp stamp, Absent absent) const {
        if (sink.end_snapshot != nullptr)
            sink.end_snapshot(to_c(stamp), static_cast<legato_absent>(absent.meaning), to_c(absent.baseline),
                              sink.context);
    }
    void push_event(Stamp stamp, EventId id, const State& event, const std::optional<legato_id>& owner) const {
        if (sink.push_event != nullptr)
            sink.push_event(to_c(stamp), id, event.read(source.payloads), owner ? &*owner : nullptr, sink.context);
    }
};

} // namespace legato::c

void legato_recording_copy_to(const legato_recording* recording, const legato_sink* sink) {
    if (sink == nullptr) return;
    const GameSink own{*recording, *sink};
    recording->self.copy_to(own);
}

legato_recording_stats legato_recording_get_stats(const legato_recording* recording) {
    const RecordingStats stats = recording->self.stats();
    return {.entities = stats.entities,
            .snapshots = stats.snapshots,
            .events = stats.events,
            .start = to_c(recording->self.start_time()),
            .end = to_c(recording->self.end_time()),
            .stale = stats.stale,
            .premature = stats.premature,
            .invalid = stats.invalid,
            .full = stats.full};
}

void legato_recording_reset(legato_recording* recording) { recording->self.reset(); }
