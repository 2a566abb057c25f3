// A game that knows only legato's public headers. It uses templates and compiled code, and checks what they give.

#include <legato/core.hpp>
#include <legato/playback.hpp>
#include <legato/remote.hpp>
#include <legato/scroll.hpp>

#include <cmath>

int main() {
    using namespace std::chrono_literals;

    const legato::TickRate rate{20};
    legato::Scene<int, legato::Vec3> players;
    players.push(rate.time_of(0), 1, {0, 0, 0});
    players.push(rate.time_of(1), 1, {8, 0, 0});

    legato::FrameStableClock clock;
    clock.advance({legato::GameTime{25ms}}, [](const legato::PlaybackStep&) {});

    players.advance(clock.time());
    const auto* drawn = players.find(1);
    const double note = legato::Scroller{}.position_at(legato::GameTime{775ms}, clock.time());
    return drawn && std::abs(drawn->state.x - 4) < 1e-3F && std::abs(note - 500) < 1e-3 ? 0 : 1;
}
