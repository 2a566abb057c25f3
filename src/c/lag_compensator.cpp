#include "store.hpp"

#include <legato/sync/lag_compensator.hpp>

using namespace legato;
using namespace legato::c;

static_assert(same_number(Trust::short_history, LEGATO_TRUST_SHORT_HISTORY));

struct legato_lag_compensator : StoreHandle {
    using Self = LagCompensator<legato_id, State>;

    /// Beside one for each tick, an entity has states for the ends of the window and for the game to read.
    static constexpr std::size_t cells_per_entity = 16;

    static std::int64_t ticks_kept(const legato_lag_compensator_options& options) {
        return from_c(options.rate).tick_at(game_time(options.max_rewind));
    }

    static void check(Check& check, const legato_lag_compensator_options& options) {
        Layout::check(check, options.state);
        check.rate(options.rate);
        check.count(options.max_entities, "max_entities", 1);
        check.duration(options.max_extrapolation, "max_extrapolation");
        if (check.duration(options.max_rewind, "max_rewind") &&
            check.integer(ticks_kept(options), "max_rewind in ticks", 0, Check::most - cells_per_entity))
            check.room(options.max_entities, static_cast<std::size_t>(ticks_kept(options)), options.state.size);
    }

    explicit legato_lag_compensator(const legato_lag_compensator_options& options)
        : StoreHandle{options.allocator, options.state,
                      options.max_entities * (static_cast<std::size_t>(ticks_kept(options)) + cells_per_entity)},
          entity_states{&memory}, self{{.rate = from_c(options.rate),
                                        .max_entities = options.max_entities,
                                        .max_rewind = Duration{options.max_rewind},
                                        .max_extrapolation = Duration{options.max_extrapolation},
                                        .place_orphans = options.place_orphans},
                                       &memory} {
        entities.reserve(options.max_entities);
        entity_states.reserve(options.max_entities);
    }

    mutable KeptStates entity_states;
    Self self;
    std::optional<Self::Rewind> rewind; ///< Until the next write.
};

legato_sight legato_make_sight(const legato_drawn* target) {
    if (target == nullptr) return {};
    return {.time = target->time, .from = target->from, .to = target->to, .stamped = true, .at_rest = target->at_rest};
}

legato_lag_compensator_options legato_default_lag_compensator_options() {
    constexpr LagCompensatorOptions defaults;
    static_assert(defaults.rate == from_c(default_rate));
    return {.rate = default_rate,
            .max_entities = defaults.max_entities,
            .max_rewind = to_c(defaults.max_rewind),
            .max_extrapolation = to_c(defaults.max_extrapolation),
            .place_orphans = defaults.place_orphans,
            .internal = made_from_defaults};
}

legato_lag_compensator* legato_lag_compensator_create(const legato_lag_compensator_options* options,
                                                      legato_error* error) {
    return create<legato_lag_compensator>(options, error);
}

void legato_lag_compensator_destroy(legato_lag_compensator* past) { destroy(past); }

legato_outcome legato_lag_compensator_push(legato_lag_compensator* past, legato_game_time time, legato_id id,
                                           const void* state, const legato_marks* marks) {
    if (!can_push(state, marks)) return LEGATO_INVALID;
    past->rewind.reset();
    return to_c(past->self.push(game_time(time), id, *Borrowed{past->states, state}, from_c(marks)));
}

legato_outcome legato_lag_compensator_despawn(legato_lag_compensator* past, legato_game_time time, legato_id id) {
    past->rewind.reset();
    return to_c(past->self.despawn(game_time(time), id));
}

legato_trust legato_lag_compensator_rewind(legato_lag_compensator* past, legato_game_time now,
                                           const legato_sight* sight) {
    Sight seen{game_time(sight != nullptr ? sight->time : now)};
    if (sight != nullptr && sight->stamped)
        seen = {seen.time, game_time(sight->from), game_time(sight->to), sight->at_rest};
    return static_cast<legato_trust>(past->rewind.emplace(past->self.rewind(game_time(now), seen)).trust());
}

const void* legato_lag_compensator_sample(const legato_lag_compensator* past, legato_id id) {
    const auto found = past->rewind ? past->rewind->sample(id) : std::nullopt;
    return found ? (past->sampled.state = found->state).read(past->states) : nullptr;
}

legato_entities legato_lag_compensator_get_entities(const legato_lag_compensator* past) {
    past->entities.clear();
    past->entity_states.clear();
    if (!past->rewind) return {};
    past->rewind->for_each([&](legato_id id, const State& state) {
        past->entities.push_back({id, past->entity_states.keep(state, past->states)});
    });
    return {past->entities.data(), past->entities.size()};
}

legato_lag_compensator_stats legato_lag_compensator_get_stats(const legato_lag_compensator* past) {
    const LagCompensatorStats stats = past->self.stats();
    return {.entities = stats.entities, .stale = stats.stale, .invalid = stats.invalid, .full = stats.full};
}

void legato_lag_compensator_reset(legato_lag_compensator* past) {
    past->rewind.reset();
    past->self.reset();
}
