#pragma once

// What the client and the server agree on: the state, how it blends, and what one tick of input does to it.

#include <legato/core/parent.hpp>
#include <legato/glm.hpp>
#include <legato/sync/lag_compensator.hpp>

#include <entt/entity/entity.hpp>
#include <glm/geometric.hpp>

#include <array>
#include <optional>

namespace playground {

using namespace std::chrono_literals;
using glm::vec2;
using legato::Duration, legato::GameTime, legato::LocalTime;

inline constexpr int ticks_per_second = 60;
inline constexpr legato::TickRate tick_rate{ticks_per_second};
inline constexpr float tick_seconds = 1.0F / ticks_per_second;
/// How far a client may draw past its newest snapshot. The server must know, to judge shots.
inline constexpr Duration max_extrapolation = 150ms;

inline constexpr std::size_t max_players = 16, max_actors = 25, max_crowd = 10'000;

// In metres, from the centre of the arena. y grows downward.
inline constexpr vec2 arena_reach{9, 12};
inline constexpr std::array pillars{vec2{-3.5F, -3}, vec2{3.5F, -3}};
inline constexpr float pillar_radius = 0.9F, actor_radius = 0.5F, platform_reach = 1.7F;
inline constexpr std::uint8_t full_health = 3;

using Id = entt::entity;

enum class Kind : std::uint8_t { player, chaser, runner, napper, rider, blinker, platform };

// [actor]
struct Actor {
    vec2 position{}, velocity{};
    float heading = 0;
    std::optional<Id> riding{}; ///< While set, the three above are relative to that actor.
    std::uint8_t teleports = 0;
    Kind kind = Kind::player;
    std::uint8_t health = full_health;
    std::uint8_t reload = 0; ///< Ticks until it can fire.

    friend bool operator==(const Actor&, const Actor&) = default;
};

constexpr auto legato_rules(const Actor*) {
    return legato::fields(legato::linear(&Actor::position).moving(&Actor::velocity), legato::angle(&Actor::heading),
                          legato::relative_to(&Actor::riding, &Actor::position, &Actor::heading),
                          legato::teleport_counter(&Actor::teleports), legato::measured_by(&Actor::position));
}
// [/actor]

struct Entity {
    Id id{};
    Actor actor{};
};

/// What a player does in one tick.
struct Input {
    std::int8_t right = 0, down = 0;     ///< -1, 0 or 1.
    float aim = 0;                       ///< Radians, from x toward y.
    std::optional<legato::Sight> shot{}; ///< Set to fire: what was on the player's screen.
};

struct Shot {
    Id shooter{};
    vec2 from{}, to{};
    std::optional<Id> victim{};
    bool fatal = false;
};

[[nodiscard]] constexpr bool alive(const Actor& actor) { return actor.health > 0; }
[[nodiscard]] constexpr bool can_fire(const Actor& actor) { return alive(actor) && actor.reload == 0; }
[[nodiscard]] vec2 direction(float heading);
[[nodiscard]] float heading_of(vec2 direction);

/// One tick of a player. The client predicts with the function that the server runs.
void walk(Actor& actor, const Input& input);
/// One tick of speeding up toward a velocity, and of sliding along walls and pillars.
void steer(Actor& actor, vec2 wanted);

/// A shot that ends at the first wall or pillar.
[[nodiscard]] Shot shot_at_walls(Id id, const Actor& shooter);
/// Ends the shot at the circle, if it gets there. False if it does not.
bool cut_short(Shot& shot, vec2 centre, float radius);

/// Fires along the shooter's heading into anything with a `for_each`: a client's scene, or the server's rewind of it.
template <class Targets>
[[nodiscard]] Shot trace_shot(Id shooter_id, const Actor& shooter, const Targets& targets) {
    Shot shot = shot_at_walls(shooter_id, shooter);
    targets.for_each([&](Id id, const Actor& target) {
        if (id != shooter_id && target.kind != Kind::platform && cut_short(shot, target.position, actor_radius))
            shot.victim = id;
    });
    return shot;
}

} // namespace playground
