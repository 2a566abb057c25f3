#include "convert.hpp"

#include <legato/remote/render_clock.hpp>

using namespace legato;
using namespace legato::c;

struct legato_render_clock : Handle {
    static void check(Check& check, const legato_render_clock_options& options) {
        check.duration(options.smoothness, "smoothness");
        check.duration(options.min_delay, "min_delay");
        check.optional_duration(options.max_delay, "max_delay");
        check.optional_duration(options.fixed_delay, "fixed_delay");
        check.duration(options.extrapolation, "extrapolation", {}, std::chrono::seconds{5});
    }

    static RenderClockOptions convert(const legato_render_clock_options& options) {
        return {.smoothness = Duration{options.smoothness},
                .min_delay = Duration{options.min_delay},
                .max_delay = unless_unset(options.max_delay),
                .fixed_delay = unless_unset(options.fixed_delay),
                .extrapolation = Duration{options.extrapolation}};
    }

    explicit legato_render_clock(const legato_render_clock_options& options)
        : Handle{options.allocator}, self{convert(options)} {}

    RenderClock self;
};

legato_render_clock_options legato_default_render_clock_options() {
    const RenderClockOptions defaults;
    return {.smoothness = to_c(defaults.smoothness),
            .min_delay = to_c(defaults.min_delay),
            .max_delay = to_c(defaults.max_delay),
            .fixed_delay = to_c(defaults.fixed_delay),
            .extrapolation = to_c(defaults.extrapolation),
            .internal = made_from_defaults};
}

legato_render_clock* legato_render_clock_create(const legato_render_clock_options* options, legato_error* error) {
    return create<legato_render_clock>(options, error);
}

void legato_render_clock_destroy(legato_render_clock* clock) { destroy(clock); }

bool legato_render_clock_observe(legato_render_clock* clock, legato_local_time now, legato_game_time time,
                                 legato_stamp* stamp) {
    return give(clock->self.observe(local_time(now), game_time(time)), stamp);
}

legato_render_time legato_render_clock_advance(legato_render_clock* clock, legato_local_time now,
                                               const legato_foresight* foresight) {
    if (foresight == nullptr) return to_c(clock->self.advance(local_time(now)));
    return to_c(clock->self.advance(local_time(now), from_c(*foresight)));
}

legato_outcome legato_render_clock_set_server_speed(legato_render_clock* clock, legato_local_time now, double speed) {
    return to_c(clock->self.set_server_speed(local_time(now), speed));
}

bool legato_render_clock_set_options(legato_render_clock* clock, const legato_render_clock_options* options,
                                     legato_error* error) {
    if (!are_good<legato_render_clock>(options, error)) return false;
    clock->self.set_options(legato_render_clock::convert(*options));
    return true;
}

legato_render_clock_stats legato_render_clock_get_stats(const legato_render_clock* clock) {
    const RenderClockStats stats = clock->self.stats();
    return {.delay = to_c(stats.delay),
            .target_delay = to_c(stats.target_delay),
            .buffered = to_c(stats.buffered),
            .jitter = to_c(stats.jitter),
            .send_interval = to_c(stats.send_interval),
            .loss = stats.loss,
            .speed = stats.speed,
            .server_speed = stats.server_speed,
            .stalled = stats.stalled,
            .snapshots = stats.snapshots,
            .refused = stats.refused,
            .stalls = stats.stalls,
            .jumps = stats.jumps,
            .restarts = stats.restarts};
}

void legato_render_clock_reset(legato_render_clock* clock) { clock->self.reset(); }
