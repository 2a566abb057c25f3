// [program]
#include "tutorial.hpp"

int main() {
    Server server;
    Screen screen;
    Snapshot newest{};

    while (const auto now = screen.next_frame()) {
        while (const auto snapshot = server.receive(*now))
            if (snapshot->time > newest.time) newest = *snapshot;

        for (const auto& other : newest.others) screen.draw(other.id, other.state);
    }
    screen.report();
}
// [/program]
