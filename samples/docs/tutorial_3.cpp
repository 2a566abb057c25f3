// [program]
#include "tutorial.hpp"

#include <legato/remote.hpp>

int main() {
    Server server;
    Screen screen;
    legato::RenderClock clock;
    legato::Scene<int, Player> others;

    while (const auto now = screen.next_frame()) {
        while (const auto snapshot = server.receive(*now)) {
            const auto stamp = clock.observe(*now, snapshot->time);
            if (!stamp) continue; // Its time cannot be true.
            for (const auto& other : snapshot->others) others.push(*stamp, other.id, other.state);
            others.end_snapshot(*stamp, legato::Absent::gone()); // Whoever is not in it has left.
        }

        others.advance(clock.advance(*now));
        for (const auto& change : others.changes()) std::printf("%s %d\n", to_string(change.kind), change.id);
        others.for_each([&](int id, const Player& player) { screen.draw(id, player); });
    }
    screen.report();
}
// [/program]
