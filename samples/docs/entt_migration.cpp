// The shooter takes legato's improvements one line at a time.

#include "entt_migration.hpp"

#include <legato/remote.hpp>

using namespace std::chrono_literals;

namespace {

using shooter::Remote;
using Buffer = shooter::LoopingBuffer;

struct Packet {
    std::int64_t tick;
    Remote state;
};

constexpr legato::TickRate tick_rate{128};

bool with_server_stamps() {
    entt::registry registry;
    const entt::entity entity = registry.create();
    for (const Packet& packet : {Packet{2, {.position = {2, 0, 0}}}, Packet{0, {}}}) {
        // [stamps]
        legato::push<Buffer>(registry, entity, tick_rate.time_of(packet.tick), packet.state);
        // [/stamps]
    }
    return legato::sample<Buffer>(registry, entity, tick_rate.time_of(1)).state.position.x > 0.99F;
}

bool with_the_clock() {
    entt::registry registry;
    const entt::entity entity = registry.create();
    legato::RenderClock clock;
    for (std::int64_t tick = 0; tick < 256; ++tick) {
        const Packet packet{tick, {.position = {static_cast<float>(tick), 0, 0}}};
        const legato::LocalTime now{tick_rate.interval() * tick + 30ms};
        // [clock]
        // For each packet:
        if (const auto stamp = clock.observe(now, tick_rate.time_of(packet.tick)))
            legato::push<Buffer>(registry, entity, *stamp, packet.state);

        // For each frame. Every entity with a Buffer gets its drawn state as a Remote component.
        legato::draw<Buffer>(registry, clock.advance(now));
        // [/clock]
    }
    return registry.get<Remote>(entity).position.x > 245;
}

struct Position {
    glm::vec3 value{};
};
struct Yaw {
    float value = 0;
};

bool into_the_games_components() {
    entt::registry registry;
    const entt::entity entity = registry.create();
    registry.emplace<Position>(entity);
    registry.emplace<Yaw>(entity);
    const legato::GameTime time{1s};
    legato::push<Buffer>(registry, entity, time, {.yaw = 2});
    // [components]
    legato::draw<Buffer, Position, Yaw>(registry, time, [](const Remote& drawn, Position& position, Yaw& yaw) {
        position.value = drawn.position;
        yaw.value = drawn.yaw;
    });
    // [/components]
    return registry.get<Yaw>(entity).value > 1;
}

} // namespace

int main() { return with_server_stamps() && with_the_clock() && into_the_games_components() ? 0 : 1; }
