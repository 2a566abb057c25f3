// The README's example: a whole remote world.

#include <legato/glm.hpp>
#include <legato/remote.hpp>

#include <vector>

using namespace std::chrono_literals;

namespace {

// clang-format off
// [world]
struct Player { glm::vec3 position, velocity; float yaw; int stance; };

constexpr auto legato_rules(const Player*) { // Fields with no rule step.
    return legato::fields(legato::linear(&Player::position).moving(&Player::velocity), legato::angle(&Player::yaw));
}

legato::RenderClock render_clock;
legato::Scene<int, Player> players{{.mode = legato::ReadMode::bridge}};

void on_packet(legato::LocalTime now, const auto& packet) {
    const auto stamp = render_clock.observe(now, packet.time);
    if (!stamp) return; // Its time cannot be true.
    for (const auto& p : packet.players) players.push(*stamp, p.id, p.state);
    players.end_snapshot(*stamp, legato::Absent::gone()); // Whoever is missing has left.
}

void on_frame(legato::LocalTime now, auto& renderer) {
    players.advance(render_clock.advance(now, players.foresight()));
    players.for_each([&](int id, const Player& player) { renderer.draw(id, player); });
}
// [/world]
// clang-format on

struct Packet {
    struct Entry {
        int id;
        Player state;
    };
    legato::GameTime time;
    std::vector<Entry> players;
};

struct Renderer {
    float x = 0;
    void draw(int /*id*/, const Player& player) { x = player.position.x; }
};

} // namespace

int main() {
    Renderer renderer;
    for (int ms = 0; ms <= 2000; ms += 10) {
        const legato::LocalTime now{1ms * ms};
        const Player running{{static_cast<float>(ms) / 1000, 0, 0}, {1, 0, 0}, 0, 0};
        if (ms % 50 == 0) on_packet(now, Packet{legato::GameTime{1ms * ms}, {{7, running}}});
        on_frame(now, renderer);
    }
    const bool is_current = renderer.x > 1.85F && renderer.x < 2.02F;

    for (int ms = 2050; ms <= 2500; ms += 50) {
        on_packet(legato::LocalTime{1ms * ms}, Packet{legato::GameTime{1ms * ms}, {}});
        on_frame(legato::LocalTime{1ms * ms}, renderer);
    }
    return is_current && players.find(7) == nullptr ? 0 : 1;
}
