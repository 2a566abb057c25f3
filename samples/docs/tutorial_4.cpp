#include "tutorial.hpp"

#include <legato/remote.hpp>

int main() {
    Server server;
    Screen screen;
    legato::RenderClock clock;
    // [scene]
    legato::Scene<int, Player> others{{.mode = legato::ReadMode::bridge}};
    // [/scene]

    while (const auto now = screen.next_frame()) {
        while (const auto snapshot = server.receive(*now)) {
            const auto stamp = clock.observe(*now, snapshot->time);
            if (!stamp) continue;
            for (const auto& other : snapshot->others) others.push(*stamp, other.id, other.state);
            others.end_snapshot(*stamp, legato::Absent::gone());
        }

        // [frame]
        others.advance(clock.advance(*now, others.foresight()));
        // [/frame]
        others.for_each([&](int id, const Player& player) { screen.draw(id, player); });
    }
    screen.report();
}
