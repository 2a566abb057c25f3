#pragma once

// A shooter on EnTT and glm, after it has swapped its hand-written ring of snapshots for legato's, and nothing else.

#include <legato/entt.hpp>
#include <legato/glm.hpp>

#include <algorithm>
#include <array>
#include <cstdint>

namespace shooter {

// [state]
struct AnimSlot {
    std::uint8_t clip = 255;
    float time_ratio = 0, weight = 0;
};

struct Remote {
    glm::vec3 position{}, velocity{};
    float yaw = 0, pitch = 0;
    std::uint8_t move_mode = 0, wall_run_side = 0; // Fields with no rule step.
    bool grounded = false, sprinting = false, crouching = false;
    std::array<AnimSlot, 5> slots{};
};

constexpr bool same_clip(const AnimSlot& a, const AnimSlot& b) {
    return a.clip == b.clip && a.weight > 0 && b.weight > 0;
}

constexpr auto remote_rules(auto time_ratio) {
    using namespace legato;
    return fields(linear(&Remote::position), linear(&Remote::velocity), angle(&Remote::yaw), linear(&Remote::pitch),
                  each(&Remote::slots, when(same_clip, time_ratio, linear(&AnimSlot::weight))));
}

constexpr auto legato_rules(const Remote*) { return remote_rules(legato::linear(&AnimSlot::time_ratio)); }

using Buffer = legato::History<Remote, 8>;
// [/state]

// [glue]
inline legato::GameTime to_time(std::uint64_t ns) { return legato::GameTime{legato::Duration{ns}}; }

inline void append_sample(entt::registry& registry, entt::entity entity, std::uint64_t stamp_ns, const Remote& state) {
    legato::push<Buffer>(registry, entity, to_time(stamp_ns), state);
}

inline legato::EntitySample<Remote> sample(const entt::registry& registry, entt::entity entity, std::uint64_t render_ns,
                                           glm::vec3 position, float yaw) {
    const Remote fallback{.position = position, .yaw = yaw};
    const auto* buffer = registry.try_get<Buffer>(entity);
    if (render_ns == 0 || (buffer != nullptr && buffer->size() < 2)) return {{fallback}}; // The game's own two rules.
    return legato::sample<Buffer>(registry, entity, to_time(render_ns), fallback);
}
// [/glue]

// [looping]
inline constexpr auto looping = remote_rules(legato::cyclic(&AnimSlot::time_ratio));
using LoopingBuffer = legato::History<Remote, legato::default_capacity, looping>;
// [/looping]

} // namespace shooter
