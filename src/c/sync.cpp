// ClockSync, TickPacer and InputBuffer.

#include "inputs.hpp"

#include <legato/sync/clock_sync.hpp>
#include <legato/sync/input_buffer.hpp>
#include <legato/sync/tick_pacer.hpp>

using namespace legato;
using namespace legato::c;

struct legato_clock_sync : Handle {
    static void check(Check& check, const legato_clock_sync_options& options) {
        check.number(options.max_drift, "max_drift", 0, 0.1);
    }

    explicit legato_clock_sync(const legato_clock_sync_options& options)
        : Handle{options.allocator}, self{{.max_drift = options.max_drift}} {}

    ClockSync self;
};

legato_clock_sync_options legato_default_clock_sync_options() {
    return {.max_drift = ClockSyncOptions{}.max_drift, .internal = made_from_defaults};
}

legato_clock_sync* legato_clock_sync_create(const legato_clock_sync_options* options, legato_error* error) {
    return create<legato_clock_sync>(options, error);
}

void legato_clock_sync_destroy(legato_clock_sync* sync) { destroy(sync); }

legato_outcome legato_clock_sync_observe(legato_clock_sync* sync, legato_local_time now, legato_local_time sent,
                                         legato_game_time server_time, legato_duration held) {
    return to_c(sync->self.observe(local_time(now), {local_time(sent), game_time(server_time), Duration{held}}));
}

bool legato_clock_sync_get_server_time(const legato_clock_sync* sync, legato_local_time time, legato_game_time* out) {
    return give(sync->self.server_time(local_time(time)), out);
}

bool legato_clock_sync_get_local_time(const legato_clock_sync* sync, legato_game_time time, legato_local_time* out) {
    return give(sync->self.local_time(game_time(time)), out);
}

legato_outcome legato_clock_sync_set_server_speed(legato_clock_sync* sync, legato_local_time now, double speed) {
    return to_c(sync->self.set_server_speed(local_time(now), speed));
}

legato_clock_sync_stats legato_clock_sync_get_stats(const legato_clock_sync* sync) {
    const ClockSyncStats stats = sync->self.stats();
    return {.offset = to_c(stats.offset),
            .round_trip = to_c(stats.round_trip),
            .min_round_trip = to_c(stats.min_round_trip),
            .jitter = to_c(stats.jitter),
            .drift = stats.drift,
            .server_speed = stats.server_speed,
            .probes = stats.probes,
            .refused = stats.refused,
            .restarts = stats.restarts};
}

void legato_clock_sync_reset(legato_clock_sync* sync) { sync->self.reset(); }

struct legato_tick_pacer : Handle {
    static void check(Check& check, const legato_tick_pacer_options& options) {
        check.rate(options.rate);
        check.duration(options.reliability, "reliability");
        check.duration(options.max_margin, "max_margin", {}, std::chrono::milliseconds{250});
        check.duration(options.min_margin, "min_margin", {}, Duration{options.max_margin});
        check.number(options.max_stretch, "max_stretch", 0, 0.5);
        check.that(options.max_stretch > 0, "max_stretch must be above 0");
        check.that(options.round_trip >= 0, "round_trip is negative"); // A measured one may be tiny.
    }

    static TickPacerOptions convert(const legato_tick_pacer_options& options) {
        return {.rate = from_c(options.rate),
                .reliability = Duration{options.reliability},
                .min_margin = Duration{options.min_margin},
                .max_margin = Duration{options.max_margin},
                .max_stretch = options.max_stretch,
                .round_trip = Duration{options.round_trip}};
    }

    explicit legato_tick_pacer(const legato_tick_pacer_options& options)
        : Handle{options.allocator}, self{convert(options)} {}

    TickPacer self;
};

legato_tick_pacer_options legato_default_tick_pacer_options() {
    constexpr TickPacerOptions defaults;
    static_assert(defaults.rate == from_c(default_rate));
    return {.rate = default_rate,
            .reliability = to_c(defaults.reliability),
            .min_margin = to_c(defaults.min_margin),
            .max_margin = to_c(defaults.max_margin),
            .max_stretch = defaults.max_stretch,
            .round_trip = to_c(defaults.round_trip),
            .internal = made_from_defaults};
}

legato_tick_pacer* legato_tick_pacer_create(const legato_tick_pacer_options* options, legato_error* error) {
    return create<legato_tick_pacer>(options, error);
}

void legato_tick_pacer_destroy(legato_tick_pacer* pacer) { destroy(pacer); }

legato_outcome legato_tick_pacer_observe(legato_tick_pacer* pacer, legato_local_time now, legato_input_report report) {
    return to_c(pacer->self.observe(local_time(now), {report.tick, Duration{report.early}, report.arrived}));
}

legato_pace legato_tick_pacer_advance(legato_tick_pacer* pacer, legato_local_time now) {
    const std::optional<Pace> pace = pacer->self.advance(local_time(now));
    if (!pace) return {};
    return {.first_tick = pace->ticks.first,
            .tick_count = pace->ticks.count,
            .alpha = pace->alpha,
            .elapsed = to_c(pace->elapsed),
            .time = to_c(pace->time),
            .known = true,
            .jumped = pace->jumped};
}

legato_outcome legato_tick_pacer_set_server_speed(legato_tick_pacer* pacer, legato_local_time now, double speed) {
    return to_c(pacer->self.set_server_speed(local_time(now), speed));
}

bool legato_tick_pacer_set_options(legato_tick_pacer* pacer, const legato_tick_pacer_options* options,
                                   legato_error* error) {
    return are_good<legato_tick_pacer>(options, error) &&
           accepted(pacer->self.set_options(legato_tick_pacer::convert(*options)));
}

legato_tick_pacer_stats legato_tick_pacer_get_stats(const legato_tick_pacer* pacer) {
    const TickPacerStats stats = pacer->self.stats();
    return {.margin = to_c(stats.margin),
            .target_margin = to_c(stats.target_margin),
            .early = to_c(stats.early),
            .speed = stats.speed,
            .server_speed = stats.server_speed,
            .reports = stats.reports,
            .jumps = stats.jumps};
}

void legato_tick_pacer_reset(legato_tick_pacer* pacer) { pacer->self.reset(); }

static_assert(same_number(InputSource::idle, LEGATO_INPUT_SOURCE_IDLE));

struct legato_input_buffer : Handle {
    static void check(Check& check, const legato_input_buffer_options& options) {
        check.size(options.input_size, "input_size");
        check.rate(options.rate);
        check.count(options.capacity, "capacity", 1, 65'536);
        check.room(8, options.capacity, options.input_size);
        check.duration(options.max_repeat, "max_repeat");
    }

    explicit legato_input_buffer(const legato_input_buffer_options& options)
        : Handle{options.allocator},
          inputs{options.input_size, options.capacity + inputs_at_once + spare_cells, &memory},
          packet{inputs, inputs_at_once, &memory},
          self{{.rate = from_c(options.rate), .capacity = options.capacity, .max_repeat = Duration{options.max_repeat}},
               &memory} {}

    Pool inputs;
    StateArray packet;
    InputBuffer<State> self;
};

legato_input_buffer_options legato_default_input_buffer_options() {
    constexpr InputBufferOptions defaults;
    static_assert(defaults.rate == from_c(default_rate));
    return {.rate = default_rate,
            .capacity = defaults.capacity,
            .max_repeat = to_c(defaults.max_repeat),
            .internal = made_from_defaults};
}

legato_input_buffer* legato_input_buffer_create(const legato_input_buffer_options* options, legato_error* error) {
    return create<legato_input_buffer>(options, error);
}

void legato_input_buffer_destroy(legato_input_buffer* buffer) { destroy(buffer); }

legato_outcome legato_input_buffer_push(legato_input_buffer* buffer, legato_game_time now, legato_inputs inputs) {
    return push_inputs(buffer->packet, inputs, [&](std::int64_t first, std::span<const State> run) {
        return buffer->self.push(game_time(now), first, run);
    });
}

legato_input_source legato_input_buffer_take(legato_input_buffer* buffer, int64_t tick, void* input) {
    const TickInput<State> taken = buffer->self.take(tick);
    if (input != nullptr) buffer->inputs.copy(static_cast<Bytes>(input), taken.input.read(buffer->inputs));
    return static_cast<legato_input_source>(taken.source);
}

legato_input_report legato_input_buffer_report(legato_input_buffer* buffer, legato_game_time now) {
    const InputReport report = buffer->self.report(game_time(now));
    return {report.tick, to_c(report.early), report.arrived};
}

legato_input_buffer_stats legato_input_buffer_get_stats(const legato_input_buffer* buffer) {
    const InputBufferStats stats = buffer->self.stats();
    return {.buffered = stats.buffered,
            .fresh = stats.fresh,
            .repeated = stats.repeated,
            .idle = stats.idle,
            .premature = stats.premature};
}

void legato_input_buffer_reset(legato_input_buffer* buffer) { buffer->self.reset(); }
