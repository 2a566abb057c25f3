#include "inputs.hpp"
#include "state_rule.hpp"

#include <legato/predict/held_input_predictor.hpp>
#include <legato/predict/predictor.hpp>

using namespace legato;
using namespace legato::c;

namespace legato::c {

/// What the two predictors share. It is also their context, through which they reach the game's function.
template <class Options>
struct PredictorHandle : Handle {
    static void check_shared(Check& check, const Options& options) {
        Layout::check(check, options.state);
        check.size(options.input_size, "input_size");
        check.that(options.move != nullptr, "move is null");
        check.count(options.capacity, "capacity", 1, 65'536);
        check.room(4, options.capacity, options.state.size + options.input_size);
        check_smoothing(check, &options.smoothing, Layout::is_measured(check, options.state));
    }

    /// Their logs hold up to `logged_states` states, and twice the capacity of inputs.
    PredictorHandle(const Options& options, std::size_t logged_states)
        : Handle{options.allocator}, states{options.state, logged_states + spare_cells, &memory},
          inputs{options.input_size, 2 * options.capacity + spare_cells, &memory}, move{options.move},
          context{options.context} {}

    /// Keeps a state for the game to read.
    const void* show(const State& state) const { return (shown = state).read(states); }

    mutable Pool states, inputs;
    mutable State shown;
    decltype(Options::move) move;
    void* context;
};

using TickHandle = PredictorHandle<legato_predictor_options>;
using HeldHandle = PredictorHandle<legato_held_input_predictor_options>;

void move_one_tick(State& state, const State& input, const TickHandle* game, PredictorStep step) {
    game->move(state.write(game->states), input.read(game->inputs), step.tick, step.replay, game->context);
}

void move_one_step(State& state, const State& input, const HeldHandle* game, HeldStep step) {
    game->move(state.write(game->states), input.read(game->inputs), to_c(step.length), to_c(step.time), step.replay,
               game->context);
}

static legato_correction correction_to_c(const Correction& correction) {
    return {.outcome = to_c(correction.outcome),
            .replayed = correction.replayed,
            .distance = correction.distance,
            .moved = correction.moved};
}

static legato_prediction_stats stats_to_c(const PredictionStats& stats) {
    return {.accepted = stats.accepted,
            .refused = stats.refused,
            .replayed = stats.replayed,
            .corrections = stats.corrections,
            .overflows = stats.overflows,
            .last_distance = stats.last_distance,
            .max_distance = stats.max_distance,
            .total_distance = stats.total_distance};
}

} // namespace legato::c

struct legato_predictor : TickHandle {
    static void check(Check& check, const legato_predictor_options& options) { check_shared(check, options); }

    explicit legato_predictor(const legato_predictor_options& options)
        : TickHandle{options, 2 * options.capacity}, agrees{options.agrees}, pending{inputs, options.capacity, &memory},
          self{{.capacity = options.capacity, .smoothing = from_c(options.smoothing)}, &memory} {
        self.set_context(this);
    }

    decltype(legato_predictor_options::agrees) agrees;
    StateArray pending;
    Predictor<State, State, move_one_tick, const TickHandle*> self;
};

legato_predictor_options legato_default_predictor_options() {
    return {.capacity = PredictorOptions{}.capacity,
            .smoothing = legato_default_smoothing(),
            .internal = made_from_defaults};
}

legato_predictor* legato_predictor_create(const legato_predictor_options* options, legato_error* error) {
    return create<legato_predictor>(options, error);
}

void legato_predictor_destroy(legato_predictor* predictor) { destroy(predictor); }

legato_outcome legato_predictor_predict(legato_predictor* predictor, int64_t tick, const void* input) {
    return input == nullptr ? LEGATO_INVALID : to_c(predictor->self.predict(tick, *Borrowed{predictor->inputs, input}));
}

legato_correction legato_predictor_reconcile(legato_predictor* predictor, int64_t tick, const void* truth) {
    if (truth == nullptr) return {.outcome = LEGATO_INVALID};
    const auto agree = [predictor](const State& a, const State& b) {
        if (predictor->agrees == nullptr) return a == b;
        return predictor->agrees(a.read(predictor->states), b.read(predictor->states), predictor->context);
    };
    return correction_to_c(predictor->self.reconcile(tick, *Borrowed{predictor->states, truth}, agree));
}

void legato_predictor_advance(legato_predictor* predictor, legato_duration elapsed, double alpha) {
    predictor->self.advance(Duration{elapsed}, alpha);
}

const void* legato_predictor_get_drawn(const legato_predictor* predictor) {
    return predictor->show(predictor->self.drawn());
}

const void* legato_predictor_get_state(const legato_predictor* predictor) {
    return predictor->self.state().read(predictor->states);
}

legato_inputs legato_predictor_get_pending(const legato_predictor* predictor, size_t limit) {
    return pack_inputs(predictor->pending, predictor->self.pending(), limit);
}

bool legato_predictor_get_acknowledged(const legato_predictor* predictor, int64_t* tick) {
    const std::optional<std::int64_t> acknowledged = predictor->self.acknowledged();
    if (acknowledged && tick != nullptr) *tick = *acknowledged;
    return acknowledged.has_value();
}

void legato_predictor_note_change(legato_predictor* predictor) { predictor->self.edit_context(); }

void legato_predictor_set_active(legato_predictor* predictor, bool active) { predictor->self.set_active(active); }

legato_outcome legato_predictor_teleport(legato_predictor* predictor, const void* state) {
    return state == nullptr ? LEGATO_INVALID : to_c(predictor->self.teleport(*Borrowed{predictor->states, state}));
}

bool legato_predictor_set_smoothing(legato_predictor* predictor, const legato_smoothing* smoothing,
                                    legato_error* error) {
    return change_smoothing(smoothing, predictor->states.layout().measures(), error,
                            [&](const SmoothingOptions& options) { return predictor->self.set_smoothing(options); });
}

legato_prediction_stats legato_predictor_get_stats(const legato_predictor* predictor) {
    return stats_to_c(predictor->self.stats());
}

void legato_predictor_reset(legato_predictor* predictor) { predictor->self.reset(); }

struct legato_held_input_predictor : HeldHandle {
    static void check(Check& check, const legato_held_input_predictor_options& options) {
        check_shared(check, options);
        check.number(options.blend, "blend", 0, 1);
        check.duration(options.max_step, "max_step", std::chrono::milliseconds{1});
        check.duration(options.max_age, "max_age", Duration{1}, std::chrono::minutes{1});
    }

    explicit legato_held_input_predictor(const legato_held_input_predictor_options& options)
        : HeldHandle{options, 0}, self{{.blend = options.blend,
                                        .smoothing = from_c(options.smoothing),
                                        .max_step = Duration{options.max_step},
                                        .max_age = Duration{options.max_age},
                                        .capacity = options.capacity},
                                       &memory} {
        self.set_context(this);
    }

    HeldInputPredictor<State, State, move_one_step, const HeldHandle*> self;
};

legato_held_input_predictor_options legato_default_held_input_predictor_options() {
    const HeldInputPredictorOptions defaults;
    return {.blend = defaults.blend,
            .max_step = to_c(defaults.max_step),
            .max_age = to_c(defaults.max_age),
            .capacity = defaults.capacity,
            .smoothing = legato_default_smoothing(),
            .internal = made_from_defaults};
}

legato_held_input_predictor* legato_held_input_predictor_create(const legato_held_input_predictor_options* options,
                                                                legato_error* error) {
    return create<legato_held_input_predictor>(options, error);
}

void legato_held_input_predictor_destroy(legato_held_input_predictor* predictor) { destroy(predictor); }

void legato_held_input_predictor_hold(legato_held_input_predictor* predictor, const void* input) {
    if (input != nullptr) predictor->self.hold(*Borrowed{predictor->inputs, input});
}

void legato_held_input_predictor_advance(legato_held_input_predictor* predictor, const legato_render_time* time) {
    predictor->self.advance(from_c(time));
}

legato_correction legato_held_input_predictor_reconcile(legato_held_input_predictor* predictor, legato_stamp stamp,
                                                        const void* truth, const void* input) {
    if (truth == nullptr) return {.outcome = LEGATO_INVALID};
    const Borrowed state{predictor->states, truth};
    if (input == nullptr) return correction_to_c(predictor->self.reconcile(from_c(stamp), *state));
    return correction_to_c(predictor->self.reconcile(from_c(stamp), *state, *Borrowed{predictor->inputs, input}));
}

const void* legato_held_input_predictor_get_drawn(const legato_held_input_predictor* predictor) {
    return predictor->show(predictor->self.drawn());
}

const void* legato_held_input_predictor_get_state(const legato_held_input_predictor* predictor) {
    return predictor->self.state().read(predictor->states);
}

void legato_held_input_predictor_set_active(legato_held_input_predictor* predictor, bool active) {
    predictor->self.set_active(active);
}

legato_outcome legato_held_input_predictor_teleport(legato_held_input_predictor* predictor, const void* state) {
    return state == nullptr ? LEGATO_INVALID : to_c(predictor->self.teleport(*Borrowed{predictor->states, state}));
}

bool legato_held_input_predictor_set_smoothing(legato_held_input_predictor* predictor,
                                               const legato_smoothing* smoothing, legato_error* error) {
    return change_smoothing(smoothing, predictor->states.layout().measures(), error,
                            [&](const SmoothingOptions& options) { return predictor->self.set_smoothing(options); });
}

legato_prediction_stats legato_held_input_predictor_get_stats(const legato_held_input_predictor* predictor) {
    return stats_to_c(predictor->self.stats());
}

void legato_held_input_predictor_reset(legato_held_input_predictor* predictor) { predictor->self.reset(); }
