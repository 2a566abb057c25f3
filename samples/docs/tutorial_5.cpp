// [program]
#include "tutorial.hpp"

#include <legato/predict.hpp>
#include <legato/remote.hpp>

int main() {
    Server server;
    Screen screen;
    legato::RenderClock clock;
    legato::Scene<int, Player> others{{.mode = legato::ReadMode::bridge}};
    legato::FixedStep step; // 60 ticks a second.
    legato::Predictor<Player, Input, move> you;

    while (const auto now = screen.next_frame()) {
        while (const auto snapshot = server.receive(*now)) {
            const auto stamp = clock.observe(*now, snapshot->time);
            if (!stamp) continue;
            for (const auto& other : snapshot->others) others.push(*stamp, other.id, other.state);
            others.end_snapshot(*stamp, legato::Absent::gone());
            you.reconcile(snapshot->last_tick, snapshot->you);
        }

        const Input input{.stick = {1, 0, 0}}; // A real game reads the gamepad here.
        for (const std::int64_t tick : step.advance(frame_length)) you.predict(tick, input);
        server.send(*now, you.pending().first_tick, you.pending().inputs);

        others.advance(clock.advance(*now, others.foresight()));
        others.for_each([&](int id, const Player& player) { screen.draw(id, player); });
        you.advance(frame_length, step.alpha());
        screen.draw(0, you.drawn());
    }
    screen.report();
    std::printf("corrections: %d\n", static_cast<int>(you.stats().corrections));
}
// [/program]
