// Compiles as it is. Each MISTAKE is one that a user might make, and CMakeLists.txt has the message that it must give.

#include <legato/remote.hpp>

namespace {

struct Other {
    float x = 0;
};

struct Tagged {
    float x = 0, y = 0;
    int id = 0;
};

struct Rider {
    legato::Vec3 position;
    int parent = 0;
};
[[maybe_unused]] constexpr auto legato_rules(const Rider*) {
    return legato::relative_to(&Rider::parent, &Rider::position).unless(0);
}

struct Player {
    legato::Vec3 position;
    float yaw = 0;
    int parent = 0;
    bool alive = true;
    Tagged tagged;
    Rider riders[2], driver;
    enum class Seat { none } seat{};
};

/// A combinator that passes on one operation, and forgets the rest.
struct Forgetful : legato::detail::Rule {
    template <class T>
    static constexpr bool fits = true;

    template <class T>
    void mix(T&, const T&, const T&, legato::detail::Between) const {}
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
#elif MISTAKE == 20
    return Forgetful{};
#elif MISTAKE == 21
    return fields(linear(&Player::tagged));
#elif MISTAKE == 22
    return fields(linear(&Player::position), measured_by(&Player::driver));
#elif MISTAKE == 23
    return fields(each(&Player::riders));
#elif MISTAKE == 24
    return fields(relative_to(&Player::seat, &Player::position).unless(Player::Seat::none));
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
