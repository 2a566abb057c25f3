// A four-key rhythm game that plays a replay, rewinds it, and spectates a live one.

#include <legato/playback.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdio>

using namespace std::chrono_literals;

namespace {

// [game]
using Keys = std::uint8_t; // One bit for each column.

struct Game {
    legato::AudioClock song{{.follow = legato::AudioFollow::steady}};
    legato::FrameStableClock clock;
    legato::ReplayCursor<Keys> replay;
    int presses = 0;

    // `audio` is what the mixer reports: its position, its rate, and whether it is paused.
    void frame(legato::LocalTime now, const legato::Playhead& audio) {
        clock.advance(song.advance(now, audio), replay, [&](const legato::PlaybackStep&) {
            if (const auto keys = replay.crossed()) {
                const int pressed = std::popcount(static_cast<Keys>(keys->after & ~keys->before));
                presses += keys->undone ? -pressed : pressed;
            }
        });
        // Draw the notes at clock.time().
    }
};
// [/game]

bool plays_a_song() {
    const legato::GameTime song_length{3s};
    // [song]
    legato::AudioClock song{{.follow = legato::AudioFollow::steady,
                             .latency = 40ms, // The player's calibration.
                             .audio_begin = legato::GameTime{0s},
                             .audio_end = song_length}};
    song.seek(legato::GameTime{-2s}); // A lead-in of two seconds.
    // [/song]
    for (legato::LocalTime now{}; now <= legato::LocalTime{6s}; now += 10ms) {
        const auto played = std::clamp<legato::Duration>(now.time_since_epoch() - 2s, 0s, 3s);
        const legato::GameTime mixer_position{played / 23ms * 23ms};
        const double rate = 1;
        const bool paused = false;
        // [frame]
        const legato::Playhead heard = song.advance(now, {mixer_position, rate, paused});
        // Draw and judge at heard.time.
        // [/frame]
        if (std::abs(legato::to_seconds(heard.time.time_since_epoch() - now.time_since_epoch()) + 2.04) > 0.041)
            return false;
    }
    return std::abs(legato::to_seconds(song.time().time_since_epoch()) - 3.96) < 0.003;
}

bool plays_and_rewinds() {
    Game game;
    // [load]
    game.replay.push(legato::GameTime{500ms}, 0b0001);
    game.replay.push(legato::GameTime{504ms}, 0b0000); // A tap shorter than a frame is still seen.
    game.replay.push(legato::GameTime{900ms}, 0b0110);
    // [/load]

    legato::LocalTime now{};
    const auto buffered = [](legato::Duration position) { return legato::GameTime{position / 23ms * 23ms}; };
    for (auto position = 0ms; position < 1200ms; position += 16ms) game.frame(now += 16ms, {buffered(position)});
    const int at_end = game.presses;
    for (auto position = 1200ms; position > 0ms; position -= 32ms) game.frame(now += 16ms, {buffered(position), -2});
    std::printf("%d presses at the end, %d after the rewind\n", at_end, game.presses);
    return at_end == 3 && game.presses == 0;
}

bool keeps_a_budget_of_real_time() {
    legato::FrameStableClock clock;
    int steps = 0;
    const auto simulate = [&](const legato::PlaybackStep&) { ++steps; };
    clock.advance({}, simulate);
    const legato::Playhead playhead{legato::GameTime{60s}};
    // [budget]
    const auto deadline = std::chrono::steady_clock::now() + 10ms;
    clock.advance(playhead, [&](const legato::PlaybackStep& step) {
        simulate(step);
        return std::chrono::steady_clock::now() < deadline;
    });
    // [/budget]
    return steps > 1 && clock.catching_up();
}

bool spectates() {
    legato::FrameStableClock clock;
    legato::Playhead playhead{legato::GameTime{250ms}};
    const auto simulate = [](const legato::PlaybackStep&) {};
    // [live]
    legato::ReplayCursor<Keys> stream{{.live = true}};
    stream.push(legato::GameTime{100ms}, 0b1000); // For each frame that arrives.

    clock.advance(playhead, stream, simulate);
    playhead.paused = clock.waiting(); // Hold the song until more have come.
    // [/live]
    return playhead.paused && clock.time() == stream.newest();
}

} // namespace

int main() { return plays_a_song() && plays_and_rewinds() && keeps_a_budget_of_real_time() && spectates() ? 0 : 1; }
