// Time, blend rules and History, with a math library of the game's own.

#include <legato/core.hpp>

#include <array>

using namespace std::chrono_literals;

namespace engine {

class Vector {
public:
    Vector() = default;
    Vector(float x, float y, float z) : lanes_{x, y, z} {}
    [[nodiscard]] float GetX() const { return lanes_[0]; }
    [[nodiscard]] float GetY() const { return lanes_[1]; }
    [[nodiscard]] float GetZ() const { return lanes_[2]; }

private:
    std::array<float, 3> lanes_{};
};

} // namespace engine

// [components]
template <>
struct legato::Components<engine::Vector> {
    static std::array<float, 3> get(const engine::Vector& v) { return {v.GetX(), v.GetY(), v.GetZ()}; }
    static void set(engine::Vector& v, const std::array<float, 3>& n) { v = {n[0], n[1], n[2]}; }
};
// [/components]

namespace {

bool simplest() {
    // [simplest]
    legato::History<legato::Vec3> history;
    history.push(legato::GameTime{0ms}, {0, 0, 0});
    history.push(legato::GameTime{100ms}, {4, 0, 0});

    const legato::Vec3 position = history.sample(legato::GameTime{25ms})->state; // {1, 0, 0}
    // [/simplest]
    return position.x == 1;
}

// [rules]
struct Soldier {
    legato::Vec3 position, velocity;
    float yaw = 0, stride = 0;
    std::uint8_t clip = 0, respawns = 0;
};

constexpr auto legato_rules(const Soldier*) {
    using namespace legato;
    return fields(linear(&Soldier::position).moving(&Soldier::velocity), angle(&Soldier::yaw),
                  when([](const Soldier& a, const Soldier& b) { return a.clip == b.clip; }, cyclic(&Soldier::stride)),
                  teleport_counter(&Soldier::respawns), measured_by(&Soldier::position));
}
// [/rules]

// [other-rules]
inline constexpr auto curved = legato::hermite(legato::rules_of<Soldier>);
using CurvedHistory = legato::History<Soldier, 16, curved>;

inline constexpr auto zoom = [](float a, float b, float t) { return a * std::pow(b / a, t); };
using ZoomHistory = legato::History<float, 16, zoom>;
// [/other-rules]

// [integers]
struct Runner {
    std::int32_t position[2]{}, velocity[2]{}; // The velocity is in 256ths of a unit per tick, at 50 ticks a second.
    std::uint16_t aim = 0;
    int weapon = 0;
};

constexpr auto legato_rules(const Runner*) {
    using namespace legato;
    return fields(linear(&Runner::position).moving(&Runner::velocity, 50.0 / 256), angle(&Runner::aim, 65536),
                  step_to_newer(&Runner::weapon));
}
// [/integers]

// [acceleration]
struct Grenade {
    legato::Vec3 position, velocity, acceleration;
};

constexpr auto legato_rules(const Grenade*) {
    return legato::fields(legato::linear(&Grenade::position).moving(&Grenade::velocity),
                          legato::linear(&Grenade::velocity).moving(&Grenade::acceleration));
}
// [/acceleration]

bool engine_states() {
    return legato::extrapolate(Runner{.velocity = {256, 0}}, 100ms).position[0] == 5 &&
           legato::extrapolate(Grenade{{}, {}, {0, -10, 0}}, 1s).position.y == -5;
}

bool ticks() {
    const std::uint16_t wire_tick = 3;
    std::int64_t newest_tick = 65'535;
    // [ticks]
    constexpr legato::TickRate rate{60};
    const std::int64_t tick = legato::unwrap(wire_tick, newest_tick); // From 16 bits on the wire.
    newest_tick = std::max(newest_tick, tick);
    const legato::GameTime time = rate.time_of(tick);
    // [/ticks]
    return newest_tick == 65'539 && rate.tick_at(time) == tick;
}

bool history() {
    // [history]
    legato::History<Soldier> history;
    history.push(legato::GameTime{0ms}, {.position = {0, 0, 0}, .velocity = {}});
    history.push(legato::GameTime{100ms}, {.position = {4, 0, 0}, .velocity = {}});

    const auto sample = history.sample(legato::GameTime{25ms}); // x is 1, and the source is `interpolated`.
    // [/history]
    return sample->state.position.x == 1 && sample->source == legato::Source::interpolated;
}

bool other_types() {
    ZoomHistory camera;
    camera.push(legato::GameTime{0ms}, 1);
    camera.push(legato::GameTime{100ms}, 4);
    return camera.sample(legato::GameTime{50ms})->state == 2 && CurvedHistory{}.empty() &&
           legato::blend(engine::Vector{}, engine::Vector{0, 8, 0}, 0.5).GetY() == 4;
}

} // namespace

int main() { return simplest() && engine_states() && ticks() && history() && other_types() ? 0 : 1; }
