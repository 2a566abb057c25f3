#include "convert.hpp"

#include <legato/playback/audio_clock.hpp>

using namespace legato;
using namespace legato::c;

static_assert(same_number(AudioFollow::steady, LEGATO_AUDIO_STEADY));

struct legato_audio_clock : Handle {
    static void check(Check& check, const legato_audio_clock_options& options) {
        check.choice(options.follow, "follow", LEGATO_AUDIO_STEADY);
        check.duration(options.half_life, "half_life");
        check.duration(options.max_error, "max_error");
        check.that(options.audio_begin <= options.audio_end, "audio_end is before audio_begin");
    }

    explicit legato_audio_clock(const legato_audio_clock_options& options)
        : Handle{options.allocator}, self{{.half_life = Duration{options.half_life},
                                           .max_error = Duration{options.max_error},
                                           .follow = static_cast<AudioFollow>(options.follow),
                                           .latency = Duration{options.latency},
                                           .audio_begin = unless_at(options.audio_begin, INT64_MIN),
                                           .audio_end = unless_at(options.audio_end, INT64_MAX)}} {}

    AudioClock self;
};

legato_audio_clock_options legato_default_audio_clock_options() {
    const AudioClockOptions defaults;
    return {.follow = static_cast<legato_audio_follow>(defaults.follow),
            .latency = to_c(defaults.latency),
            .half_life = to_c(defaults.half_life),
            .max_error = to_c(defaults.max_error),
            .audio_begin = INT64_MIN,
            .audio_end = INT64_MAX,
            .internal = made_from_defaults};
}

legato_audio_clock* legato_audio_clock_create(const legato_audio_clock_options* options, legato_error* error) {
    return create<legato_audio_clock>(options, error);
}

void legato_audio_clock_destroy(legato_audio_clock* clock) { destroy(clock); }

legato_playhead legato_audio_clock_advance(legato_audio_clock* clock, legato_local_time now, legato_playhead audio) {
    const Playhead heard = clock->self.advance(local_time(now), from_c(audio));
    return {to_c(heard.time), heard.rate, heard.paused};
}

void legato_audio_clock_seek(legato_audio_clock* clock, legato_game_time time) { clock->self.seek(game_time(time)); }

void legato_audio_clock_set_latency(legato_audio_clock* clock, legato_duration latency) {
    clock->self.set_latency(Duration{latency});
}

legato_audio_clock_stats legato_audio_clock_get_stats(const legato_audio_clock* clock) {
    return {.seeks = clock->self.stats().seeks, .resyncs = clock->self.stats().resyncs};
}

void legato_audio_clock_reset(legato_audio_clock* clock) { clock->self.reset(); }
