#include "inputs.hpp"
#include "plan.hpp"

#include <legato/rollback/world_predictor.hpp>

using namespace legato;
using namespace legato::c;

struct legato_world_predictor : Handle {
    /// A guess gets nothing but an input, so it finds the game's function in that input's pool.
    struct InputPool : Pool {
        legato_guess guess;
        void* context;
    };

    /// More than a player's log keeps beside the ticks of a replay.
    static constexpr std::size_t spare_ticks = 192;

    static std::size_t logged(const legato_world_predictor_options& options) {
        return static_cast<std::size_t>(options.window) + spare_ticks;
    }

    static void check(Check& check, const legato_world_predictor_options& options) {
        check.size(options.input_size, "input_size");
        check.count(options.players, "players", 1, 1024);
        check.integer(options.window, "window", 1, 1024);
        if (check.integer(options.snapshot_interval, "snapshot_interval", 1, options.window))
            check.room(4 * options.players, logged(options), options.input_size);
    }

    static State guess(const State& last, std::int64_t age) {
        State guessed = last;
        if (auto* pool = static_cast<InputPool*>(last.pool()))
            pool->guess(guessed.write(*pool), last.read(*pool), age, pool->context);
        return guessed;
    }

    explicit legato_world_predictor(const legato_world_predictor_options& options)
        : Handle{options.allocator},
          inputs{{options.input_size, 3 * options.players * logged(options) + inputs_at_once + spare_cells, &memory},
                 options.guess,
                 options.context},
          packet{inputs, inputs_at_once, &memory}, pending{inputs, logged(options), &memory},
          planned{inputs.make_array((static_cast<std::size_t>(options.window) + 1) * options.players)}, steps{&memory},
          self{{.players = options.players, .window = options.window, .snapshot_interval = options.snapshot_interval},
               &memory} {
        steps.reserve(static_cast<std::size_t>(options.window) + 1);
        if (options.guess != nullptr) self.set_guess(guess);
    }

    InputPool inputs;
    StateArray packet, pending;
    Bytes planned; ///< The inputs of the last plan, step by step.
    std::pmr::vector<legato_rollback_step> steps;
    WorldPredictor<State> self;
};

legato_world_predictor_options legato_default_world_predictor_options() {
    const WorldPredictorOptions defaults;
    return {.players = defaults.players,
            .window = defaults.window,
            .snapshot_interval = defaults.snapshot_interval,
            .internal = made_from_defaults};
}

legato_world_predictor* legato_world_predictor_create(const legato_world_predictor_options* options,
                                                      legato_error* error) {
    return create<legato_world_predictor>(options, error);
}

void legato_world_predictor_destroy(legato_world_predictor* predictor) { destroy(predictor); }

int32_t legato_world_predictor_get_slot_count(const legato_world_predictor* predictor) {
    return static_cast<int32_t>(predictor->self.slot_count());
}

int32_t legato_world_predictor_reconcile(legato_world_predictor* predictor, int64_t tick) {
    return slot_or_unset(predictor->self.reconcile(tick));
}

void legato_world_predictor_judge(legato_world_predictor* predictor, bool agrees) { predictor->self.judge(agrees); }

legato_outcome legato_world_predictor_hold(legato_world_predictor* predictor, size_t player, const void* input) {
    if (input == nullptr || player >= predictor->self.options().players) return LEGATO_INVALID;
    predictor->self.hold(player, *Borrowed{predictor->inputs, input});
    return LEGATO_REPLACED;
}

legato_outcome legato_world_predictor_push(legato_world_predictor* predictor, size_t player, legato_inputs inputs) {
    return push_inputs(predictor->packet, inputs, [&](std::int64_t first, std::span<const State> run) {
        return predictor->self.push(player, first, run);
    });
}

legato_rollback_plan legato_world_predictor_advance(legato_world_predictor* predictor, const legato_pace* pace) {
    std::optional<Pace> own;
    if (pace != nullptr && pace->known)
        own = {{pace->first_tick, pace->tick_count},
               pace->alpha,
               Duration{pace->elapsed},
               game_time(pace->time),
               pace->jumped};
    Bytes next = predictor->planned;
    return describe_plan(predictor->self.advance(own), predictor->steps, [&](std::span<const State> inputs) {
        return std::exchange(next, pack(inputs, predictor->inputs, next));
    });
}

legato_inputs legato_world_predictor_get_pending(const legato_world_predictor* predictor, size_t player, size_t limit) {
    return pack_inputs(predictor->pending, predictor->self.pending(player), limit);
}

legato_world_predictor_stats legato_world_predictor_get_stats(const legato_world_predictor* predictor) {
    const WorldPredictorStats stats = predictor->self.stats();
    return {.snapshots = stats.snapshots,
            .stale = stats.stale,
            .premature = stats.premature,
            .invalid = stats.invalid,
            .disagreements = stats.disagreements,
            .rollbacks = stats.rollbacks,
            .replayed = stats.replayed,
            .stalls = stats.stalls,
            .ahead = stats.ahead};
}

void legato_world_predictor_reset(legato_world_predictor* predictor) { predictor->self.reset(); }
