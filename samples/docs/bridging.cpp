// A world that bridges, with cars, fighters and doors each at its own delay.

#include <legato/remote.hpp>

using namespace std::chrono_literals;

namespace {

// [state]
struct Player {
    legato::Vec3 position;
    float yaw = 0, health = 0;
};

constexpr auto legato_rules(const Player*) {
    return legato::fields(legato::linear(&Player::position), legato::angle(&Player::yaw),
                          legato::unguessed(legato::linear(&Player::health)));
}
// [/state]

bool draws_sooner() {
    // [scene]
    legato::RenderClock clock;
    legato::Scene<int, Player> players{{.mode = legato::ReadMode::bridge}};
    // [/scene]

    for (legato::Duration elapsed{}; elapsed < 10s; elapsed += 10ms) {
        const legato::LocalTime now{elapsed};
        if (elapsed % 50ms == 0ms)
            if (const auto stamp = clock.observe(now, legato::GameTime{elapsed}))
                players.push(*stamp, 1, {.position = {static_cast<float>(legato::to_seconds(elapsed)), 0, 0}});
        // [frame]
        players.advance(clock.advance(now, players.foresight()));
        // [/frame]
    }
    return clock.stats().delay < 10ms && players.stats().extrapolated == 1;
}

bool takes_groups() {
    // [groups]
    enum Group : std::size_t { fighters, cars, doors };

    legato::SceneOptions options{.mode = legato::ReadMode::bridge};
    options.group_max_guess[fighters] = 100ms;
    options.group_max_guess[doors] = 0ms; // They hold.
    legato::Scene<int, Player> world{options};
    // [/groups]

    world.push(legato::GameTime{}, 1, {});
    return legato::accepted(world.set_group(1, cars));
}

} // namespace

int main() { return draws_sooner() && takes_groups() ? 0 : 1; }
