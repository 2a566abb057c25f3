// Prints the table of playback.md: both ways in which an AudioClock can follow, on simulated mixers.

#include "sim/mixer.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace {

using namespace legato;

struct Row {
    const char* name;
    sim::Mixer mixer;
};

/// The worst of each figure, over seven frame rates and five seeds.
sim::MixerScore worst_of(const Row& row, const AudioClockOptions& options) {
    sim::MixerScore worst;
    sim::Mixer mixer = row.mixer;
    for (const double fps : {30.0, 59.94, 60.0, 120.0, 144.0, 240.0, 500.0})
        for (mixer.seed = 1; mixer.seed <= 5; ++mixer.seed) {
            mixer.fps = fps;
            const sim::MixerScore score = sim::score_clock(mixer, options);
            worst.off_speed_pct = std::max(worst.off_speed_pct, score.off_speed_pct);
            if (std::abs(score.offset_ms) > std::abs(worst.offset_ms)) worst.offset_ms = score.offset_ms;
            worst.wander_ms = std::max(worst.wander_ms, score.wander_ms);
            worst.rewinds = std::max(worst.rewinds, score.rewinds);
        }
    return worst;
}

void print(const Row& row) {
    // The reference is given the limit that its buffer needs. The steady clock is given nothing.
    AudioClockOptions reference;
    reference.max_error = std::max(reference.max_error, from_seconds(1.3 * row.mixer.buffer));
    const sim::MixerScore steady = worst_of(row, {.follow = AudioFollow::steady}), damped = worst_of(row, reference);
    std::printf("| %s | %.1f / %.0f | %.1f / %.1f | %.1f / %.1f | %d / %d |\n", row.name, steady.off_speed_pct,
                damped.off_speed_pct, steady.wander_ms, damped.wander_ms, steady.offset_ms, damped.offset_ms,
                steady.rewinds, damped.rewinds);
}

} // namespace

int main() {
    std::puts("Each cell is steady / damped.\n");
    std::puts("| Simulated mixer | Frames over 2% off speed, % | Wander, ms | Offset, ms | Rewinds |");
    std::puts("|---|--:|--:|--:|--:|");
    print({"64 samples at 48 kHz", {.buffer = 64 / 48e3}});
    print({"256 samples at 44.1 kHz", {.buffer = 256 / 44.1e3}});
    print({"480 samples at 48 kHz", {.buffer = 480 / 48e3}});
    print({"512 samples at 48 kHz", {.buffer = 512 / 48e3}});
    print({"1024 samples at 44.1 kHz", {}});
    print({"The same, drifting by 0.1%", {.drift = 1e-3}});
    print({"The same, with callbacks up to 2 ms late and uneven frames",
           {.callback_jitter = 0.002, .frame_jitter = 0.5}});
    print({"4096 samples at 44.1 kHz", {.buffer = 4096 / 44.1e3}});
    print({"100 ms", {.buffer = 0.1}});
    print({"A smooth position, now and then 11 ms short", {.buffer = 0, .slip = -0.011}});
    print({"A smooth position, with 3 ms of noise either way", {.buffer = 0, .noise = 0.003}});
    print({"In step with the frames: 25 ms, drifting by 0.01%", {.buffer = 0.025, .drift = 1e-4}});
    print({"In step with the frames: 800 samples at 48 kHz", {.buffer = 800 / 48e3}});
}
