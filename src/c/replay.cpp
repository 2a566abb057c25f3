// The replay cursor, and the frame-stable clock that walks it.

#include "convert.hpp"
#include "state.hpp"

#include <legato/playback/frame_stable_clock.hpp>

using namespace legato;
using namespace legato::c;

struct legato_replay_cursor : Handle {
    static void check(Check& check, const legato_replay_cursor_options& options) {
        check.size(options.input_size, "input_size");
        check.count(options.max_frames, "max_frames", 1);
    }

    explicit legato_replay_cursor(const legato_replay_cursor_options& options)
        : Handle{options.allocator}, inputs{options.input_size, spare_cells, &memory}, max_frames{options.max_frames},
          self{{.live = options.live, .frame_accurate = options.frame_accurate, .max_frames = options.max_frames},
               &memory} {}

    /// False if memory ran out. A push allocates only here, so that it is never left half done.
    bool reserve(std::size_t frames) {
        frames = (std::min)(frames, max_frames);
        if (frames <= room) return true;
        if (frames > SIZE_MAX / 2 / (inputs.size() + sizeof(State))) return false;
        return unless_out_of_memory(false, [&] {
            inputs.reserve(frames - self.size() + spare_cells);
            self.reserve(frames);
            room = frames;
            return true;
        });
    }

    mutable Pool inputs;
    std::size_t max_frames, room = 0;
    mutable std::optional<FrameCrossing<State>> crossed; ///< The last that the game asked for.
    ReplayCursor<State> self;
};

legato_replay_cursor_options legato_default_replay_cursor_options() {
    const ReplayCursorOptions defaults;
    return {.live = defaults.live,
            .frame_accurate = defaults.frame_accurate,
            .max_frames = defaults.max_frames,
            .internal = made_from_defaults};
}

legato_replay_cursor* legato_replay_cursor_create(const legato_replay_cursor_options* options, legato_error* error) {
    return create<legato_replay_cursor>(options, error);
}

void legato_replay_cursor_destroy(legato_replay_cursor* replay) { destroy(replay); }

legato_outcome legato_replay_cursor_push(legato_replay_cursor* replay, legato_game_time time, const void* input,
                                         bool important) {
    if (input == nullptr) return LEGATO_INVALID;
    if (replay->self.size() == replay->room && !replay->reserve(2 * replay->room + 64)) return LEGATO_FULL;
    return to_c(replay->self.push(game_time(time), *Borrowed{replay->inputs, input}, important));
}

bool legato_replay_cursor_reserve(legato_replay_cursor* replay, size_t frames) { return replay->reserve(frames); }

void legato_replay_cursor_finish(legato_replay_cursor* replay) { replay->self.finish(); }

bool legato_replay_cursor_advance(legato_replay_cursor* replay, legato_game_time time, legato_game_time* reached) {
    return give(replay->self.advance(game_time(time)), reached);
}

bool legato_replay_cursor_get_crossed(const legato_replay_cursor* replay, legato_frame_crossing* crossing) {
    const auto& crossed = replay->crossed = replay->self.crossed();
    if (crossed && crossing != nullptr)
        *crossing = {.time = to_c(crossed->time),
                     .before = crossed->before.read(replay->inputs),
                     .after = crossed->after.read(replay->inputs),
                     .undone = crossed->undone};
    return crossed.has_value();
}

const void* legato_replay_cursor_get_input(const legato_replay_cursor* replay) {
    const State* input = replay->self.input();
    return input != nullptr ? input->read(replay->inputs) : nullptr;
}

legato_replay_cursor_stats legato_replay_cursor_get_stats(const legato_replay_cursor* replay) {
    const ReplayCursor<State>& self = replay->self;
    return {.size = self.size(),
            .index = self.index(),
            .newest = to_c(self.newest().value_or(GameTime{})),
            .waiting = self.waiting(),
            .stale = self.stats().stale,
            .full = self.stats().full};
}

void legato_replay_cursor_restart(legato_replay_cursor* replay) { replay->self.restart(); }

void legato_replay_cursor_reset(legato_replay_cursor* replay) { replay->self.reset(); }

struct legato_frame_stable_clock : Handle {
    static void check(Check& check, const legato_frame_stable_clock_options& options) {
        check.duration(options.step, "step", Duration{1});
        check.integer(options.max_steps, "max_steps", 1, INT32_MAX);
    }

    static FrameStableClockOptions convert(const legato_frame_stable_clock_options& options) {
        return {.step = Duration{options.step},
                .max_steps = options.max_steps,
                .gameplay_start = unless_at(options.gameplay_start, INT64_MIN),
                .stable = options.stable};
    }

    explicit legato_frame_stable_clock(const legato_frame_stable_clock_options& options)
        : Handle{options.allocator}, self{convert(options)} {}

    FrameStableClock self;
};

legato_frame_stable_clock_options legato_default_frame_stable_clock_options() {
    const FrameStableClockOptions defaults;
    return {.step = to_c(defaults.step),
            .max_steps = defaults.max_steps,
            .gameplay_start = INT64_MIN,
            .stable = defaults.stable,
            .internal = made_from_defaults};
}

legato_frame_stable_clock* legato_frame_stable_clock_create(const legato_frame_stable_clock_options* options,
                                                            legato_error* error) {
    return create<legato_frame_stable_clock>(options, error);
}

void legato_frame_stable_clock_destroy(legato_frame_stable_clock* clock) { destroy(clock); }

int32_t legato_frame_stable_clock_advance(legato_frame_stable_clock* clock, legato_playhead playhead,
                                          legato_replay_cursor* replay, legato_on_step on_step, void* context) {
    const auto run = [&](const PlaybackStep& step) {
        const legato_playback_step own{.time = to_c(step.time),
                                       .elapsed = to_c(step.elapsed),
                                       .rate = step.rate,
                                       .rewinding = step.rewinding,
                                       .catching_up = clock->self.catching_up()};
        return on_step == nullptr || on_step(&own, context);
    };
    return replay == nullptr ? clock->self.advance(from_c(playhead), run)
                             : clock->self.advance(from_c(playhead), replay->self, run);
}

legato_game_time legato_frame_stable_clock_get_time(const legato_frame_stable_clock* clock) {
    return to_c(clock->self.time());
}

bool legato_frame_stable_clock_is_waiting(const legato_frame_stable_clock* clock) { return clock->self.waiting(); }

bool legato_frame_stable_clock_set_options(legato_frame_stable_clock* clock,
                                           const legato_frame_stable_clock_options* options, legato_error* error) {
    return are_good<legato_frame_stable_clock>(options, error) &&
           accepted(clock->self.set_options(legato_frame_stable_clock::convert(*options)));
}

legato_frame_stable_clock_stats legato_frame_stable_clock_get_stats(const legato_frame_stable_clock* clock) {
    const FrameStableClockStats stats = clock->self.stats();
    return {.steps = stats.steps, .waits = stats.waits, .cut_short = stats.cut_short};
}

void legato_frame_stable_clock_reset(legato_frame_stable_clock* clock) { clock->self.reset(); }
