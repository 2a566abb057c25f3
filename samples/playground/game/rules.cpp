#include "samples/playground/game/rules.hpp"

#include <cmath>

namespace playground {
namespace {

constexpr float walking_speed = 7;
constexpr float grip = 0.18F; ///< The share of a change of velocity that is made in one tick.
constexpr std::uint8_t reload_ticks = 15;

void collide(Actor& actor) {
    for (const vec2 pillar : pillars) {
        const vec2 away = actor.position - pillar;
        if (glm::length(away) >= pillar_radius + actor_radius) continue;
        const vec2 normal = direction(heading_of(away));
        actor.position = pillar + normal * (pillar_radius + actor_radius);
        actor.velocity -= normal * std::min(glm::dot(actor.velocity, normal), 0.0F);
    }
    const vec2 inside = glm::clamp(actor.position, actor_radius - arena_reach, arena_reach - actor_radius);
    actor.velocity *= vec2{glm::equal(inside, actor.position)};
    actor.position = inside;
}

} // namespace

vec2 direction(float heading) { return {std::cos(heading), std::sin(heading)}; }
float heading_of(vec2 direction) { return std::atan2(direction.y, direction.x); }

void walk(Actor& actor, const Input& input) {
    if (!alive(actor)) return;
    if (actor.reload > 0)
        --actor.reload;
    else if (input.shot)
        actor.reload = reload_ticks;
    actor.heading = input.aim;
    const vec2 stick{input.right, input.down};
    steer(actor, stick * walking_speed / std::max(glm::length(stick), 1.0F));
}

void steer(Actor& actor, vec2 wanted) {
    actor.velocity += (wanted - actor.velocity) * grip;
    if (glm::distance(actor.velocity, wanted) < 0.01F) actor.velocity = wanted;
    actor.position += actor.velocity * tick_seconds;
    if (!actor.riding) collide(actor);
}

Shot shot_at_walls(Id id, const Actor& shooter) {
    const vec2 along = direction(shooter.heading);
    const vec2 to_walls = (arena_reach - shooter.position * glm::sign(along)) / glm::max(glm::abs(along), 1e-6F);
    Shot shot{id, shooter.position, shooter.position + along * std::min(to_walls.x, to_walls.y)};
    for (const vec2 pillar : pillars) cut_short(shot, pillar, pillar_radius);
    return shot;
}

bool cut_short(Shot& shot, vec2 centre, float radius) {
    const float length = glm::distance(shot.from, shot.to);
    if (length <= 0) return false;
    const vec2 along = (shot.to - shot.from) / length, offset = centre - shot.from;
    const float nearest = glm::dot(offset, along);
    const float half_chord_squared = radius * radius - (glm::dot(offset, offset) - nearest * nearest);
    if (nearest < 0 || half_chord_squared < 0) return false;
    const float entry = std::max(nearest - std::sqrt(half_chord_squared), 0.0F);
    if (entry >= length) return false;
    shot.to = shot.from + along * entry;
    return true;
}

} // namespace playground
