#pragma once

#include "samples/playground/client.hpp"

#include <legato/playback.hpp>

namespace playground {

/// Moves a playhead on by one frame, within [first, last]. False if it has run into either end.
inline bool play_on(legato::Playhead& playhead, Duration elapsed, GameTime first, GameTime last) {
    if (!playhead.paused) playhead.time += legato::from_seconds(legato::to_seconds(elapsed) * playhead.rate);
    playhead.time = std::clamp(playhead.time, first, last);
    return playhead.paused || playhead.time != (playhead.rate > 0 ? last : first);
}

/// The last minute of the match, for the kill cam and the timeline. The match goes on while it is watched.
struct Replay {
    struct Kill {
        GameTime time;
        Shot shot;
    };

    legato::Recording<Id, Actor, Shot> recording{{.keep = 60s}};
    std::optional<legato::Playhead> playhead; ///< Nothing while the live match is shown.
    std::optional<Kill> kill;                 ///< What the kill cam is showing.

    void record(const StatePacket& packet) { push_snapshot(recording, tick_rate.time_of(packet.tick), packet); }

    /// Oldest first.
    [[nodiscard]] std::vector<Kill> kills() const {
        std::vector<Kill> found;
        recording.for_each_event(recording.start_time(), recording.end_time(), [&](const auto& timed) {
            if (timed.event.fatal) found.push_back({timed.time, timed.event});
        });
        return found;
    }

    void watch(const Kill& which) {
        kill = which;
        playhead = legato::Playhead{.time = which.time - 1400ms, .rate = 0.5};
    }

    void go_live() {
        playhead.reset();
        kill.reset();
    }

    /// Playing forward ends in the live match, and playing backward in a pause.
    void advance(Duration elapsed) {
        if (!playhead) return;
        const GameTime first = recording.start_time();
        const GameTime last = kill ? std::clamp(kill->time + 400ms, first, recording.end_time()) : recording.end_time();
        if (play_on(*playhead, elapsed, first, last)) return;
        if (playhead->rate > 0)
            go_live();
        else
            playhead->paused = true;
    }
};

} // namespace playground
