#include "convert.hpp"

#include <legato/predict/fixed_step.hpp>

using namespace legato;
using namespace legato::c;

struct legato_fixed_step : Handle {
    static void check(Check& check, const legato_fixed_step_options& options) {
        check.rate(options.rate);
        check.duration(options.max_frame, "max_frame", Duration{1}, std::chrono::hours{1});
        check.duration(options.jitter_tolerance, "jitter_tolerance");
    }

    explicit legato_fixed_step(const legato_fixed_step_options& options)
        : Handle{options.allocator}, self{{.rate = from_c(options.rate),
                                           .max_frame = Duration{options.max_frame},
                                           .jitter_tolerance = Duration{options.jitter_tolerance}}} {}

    FixedStep self;
};

legato_fixed_step_options legato_default_fixed_step_options() {
    constexpr FixedStepOptions defaults;
    static_assert(defaults.rate == from_c(default_rate));
    return {.rate = default_rate,
            .max_frame = to_c(defaults.max_frame),
            .jitter_tolerance = to_c(defaults.jitter_tolerance),
            .internal = made_from_defaults};
}

legato_fixed_step* legato_fixed_step_create(const legato_fixed_step_options* options, legato_error* error) {
    return create<legato_fixed_step>(options, error);
}

void legato_fixed_step_destroy(legato_fixed_step* step) { destroy(step); }

legato_pace legato_fixed_step_advance(legato_fixed_step* step, legato_duration elapsed) {
    const DueTicks due = step->self.advance(Duration{elapsed});
    return {.first_tick = due.first,
            .tick_count = due.count,
            .alpha = step->self.alpha(),
            .elapsed = (std::max)(elapsed, legato_duration{0}),
            .time = to_c(step->self.time()),
            .known = true};
}

legato_outcome legato_fixed_step_set_speed(legato_fixed_step* step, double speed) {
    return to_c(step->self.set_speed(speed));
}

void legato_fixed_step_jump_to(legato_fixed_step* step, int64_t tick) { step->self.jump_to(tick); }

legato_fixed_step_stats legato_fixed_step_get_stats(const legato_fixed_step* step) {
    const FixedStepStats stats = step->self.stats();
    return {.ticks = stats.ticks, .stalls = stats.stalls, .dropped = to_c(stats.dropped)};
}

void legato_fixed_step_reset(legato_fixed_step* step) { step->self.reset(); }
