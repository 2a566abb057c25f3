#include "sim/mixer.hpp"

#include "sim/random.hpp"

#include <algorithm>
#include <cmath>

namespace legato::sim {
namespace {

/// The start of the last buffer whose callback has run, when the device is truly at `truth`.
double buffered(const Mixer& mixer, double truth) {
    if (mixer.buffer == 0) return truth;
    const auto lateness = [&](double index) {
        return Random{mixer.seed * 1'000'003 + static_cast<std::uint64_t>(index)}.uniform(0, mixer.callback_jitter);
    };
    double index = std::floor(truth / mixer.buffer);
    while (index > 0 && index * mixer.buffer + lateness(index) > truth) --index;
    return index * mixer.buffer;
}

} // namespace

MixerScore score_clock(const Mixer& mixer, const AudioClockOptions& options) {
    Random random{mixer.seed};
    AudioClock clock{options};
    const double start = random.uniform(0, 0.1);
    MixerScore score;
    double last_now = 0, last_time = 0, frames = 0, off_speed = 0, sum = 0, least = 1e9, most = -1e9;
    for (int frame = 0; frame < mixer.length * mixer.fps; ++frame) {
        const double now = (frame + random.uniform(0, mixer.frame_jitter)) / mixer.fps;
        const double truth = start + now * (1 + mixer.drift);
        double position = buffered(mixer, truth) + random.uniform(-mixer.noise, mixer.noise);
        if (random.chance(0.5 / mixer.fps)) position += mixer.slip;
        const Playhead heard = clock.advance(LocalTime{from_seconds(now)}, {GameTime{from_seconds(position)}});
        const double time = to_seconds(heard.time.time_since_epoch());
        if (now >= 2) {
            ++frames;
            if (std::abs((time - last_time) / (now - last_now) - 1) > 0.02) ++off_speed;
            if (time < last_time) ++score.rewinds;
            sum += time - truth;
            least = std::min(least, time - truth);
            most = std::max(most, time - truth);
        }
        last_now = now;
        last_time = time;
    }
    const double mean = sum / frames;
    score.off_speed_pct = 100 * off_speed / frames;
    score.offset_ms = 1000 * mean;
    score.wander_ms = 1000 * std::max(most - mean, mean - least);
    return score;
}

} // namespace legato::sim
