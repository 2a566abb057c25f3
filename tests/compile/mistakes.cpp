// Compiles as it is. Each MISTAKE is one that a user might make, and CMakeLists.txt has the message that it must give.

#include <legato/remote.hpp>

namespace {

struct Player {
    legato::Vec3 position;
    float yaw = 0;
    int parent = 0;
    bool alive = true;
};

struct Other {
    float x = 0;
};

#if MISTAKE != 1
constexpr auto legato_rules(const Player*) {
    using namespace legato;
#if MISTAKE == 2
    return fields(linear(&Player::alive));
#elif MISTAKE == 3
    return fields(&Player::position);
#elif MISTAKE == 4
    return fields(rotation(&Player::yaw));
#elif MISTAKE == 5
    return fields(linear(&Other::x));
#elif MISTAKE == 6
    return fields(linear(&Player::position).moving(&Player::yaw));
#elif MISTAKE == 7
    return hermite(fields(linear(&Player::position)));
#elif MISTAKE == 8
    return fields(relative_to(&Player::parent, &Player::position));
#else
    return fields(linear(&Player::position), angle(&Player::yaw));
#endif
}
#endif

} // namespace

int main() {
    legato::Scene<int, Player> scene{{.max_entities = 1}};
    scene.push(legato::GameTime{}, 1, {});
    scene.advance(legato::GameTime{});
#if MISTAKE == 9
    legato::History<Player, 0> history;
#elif MISTAKE == 10
    scene.push(legato::LocalTime{}, 1, {});
#elif MISTAKE == 11
    scene.for_each([](const Player&) {});
#elif MISTAKE == 12
    scene.push_event(legato::GameTime{}, 1, {});
#endif
    return scene.find(1) != nullptr ? 0 : 1;
}
