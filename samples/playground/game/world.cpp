#include "samples/playground/game/world.hpp"

#include <legato/entt.hpp>

#include <glm/gtc/constants.hpp>

#include <cmath>

namespace playground {
namespace {

/// Where an actor has been. A bot aims at what it saw a moment ago, so it misses those who keep moving.
using Footsteps = legato::History<vec2, 16>;
constexpr Duration reaction_time = 150ms;

struct Respawn {
    std::int64_t tick;
};
/// Chasers leave a player alone who has not fired lately.
struct Wanted {
    std::int64_t until;
};

std::int64_t ticks(Duration duration) { return tick_rate.tick_at(GameTime{duration}); }

/// The angle at `tick` of something that turns once in `period` seconds.
float phase(std::int64_t tick, double period) {
    const double turns = legato::to_seconds(tick_rate.time_of(tick).time_since_epoch()) / period;
    return static_cast<float>(turns - std::floor(turns)) * glm::two_pi<float>();
}

vec2 rotated(vec2 vector, float angle) {
    const vec2 x = direction(angle);
    return x * vector.x + vec2{-x.y, x.x} * vector.y;
}

/// Slows down on arrival, and stands still there.
void head_for(Actor& bot, vec2 goal, float speed) {
    const vec2 way = goal - bot.position;
    const float distance = glm::length(way);
    steer(bot, distance < 0.1F ? vec2{} : way / distance * std::min(speed, 5 * distance));
    if (glm::length(bot.velocity) > 0.5F) bot.heading = heading_of(bot.velocity);
}

} // namespace

struct World::Plan {
    vec2 goal{};
    std::int64_t until = 0;
};

World::World() : platform_{registry.create()} {
    registry.emplace<Actor>(platform_).kind = Kind::platform;
    using enum Kind;
    for (const Kind kind : {runner, runner, chaser, chaser, napper, rider, rider, blinker})
        registry.emplace<Plan>(spawn(kind), random_place());
}

Id World::spawn(Kind kind) {
    const Id id = registry.create();
    registry.emplace<Actor>(id, Actor{.position = random_place(), .kind = kind});
    return id;
}

void World::step(std::int64_t tick) {
    tick_ = tick;
    std::erase_if(shots_, [&](const TimedShot& shot) { return shot.tick < tick - ticks(1s); });

    Actor& platform = registry.get<Actor>(platform_);
    const auto platform_at = [](std::int64_t when) { return vec2{5.5F * std::sin(phase(when, 9)), 8}; };
    platform.position = platform_at(tick);
    platform.velocity = (platform.position - platform_at(tick - 1)) / tick_seconds;
    platform.heading = phase(tick, 11);

    for (const auto [id, actor, respawn] : registry.view<Actor, Respawn>().each()) {
        if (tick < respawn.tick) continue;
        actor.health = full_health;
        teleport(actor);
        registry.remove<Respawn>(id);
    }
    for (const auto [id, bot, plan] : registry.view<Actor, Plan>(entt::exclude<Respawn>).each()) think(id, bot, plan);
    for_each([&](Id id, const Actor& actor) {
        legato::push<Footsteps>(registry, id, tick_rate.time_of(tick), actor.position,
                                {.teleport_count = actor.teleports});
    });
}

void World::fire(Shot shot) {
    if (!registry.all_of<Plan>(shot.shooter)) registry.emplace_or_replace<Wanted>(shot.shooter, tick_ + ticks(4s));

    // A rewound shot can hit one who has died or left since.
    Actor* victim = shot.victim && registry.valid(*shot.victim) ? &registry.get<Actor>(*shot.victim) : nullptr;
    if (victim == nullptr || !alive(*victim)) {
        shot.victim.reset();
    } else if (--victim->health == 0) {
        shot.fatal = true;
        victim->velocity = {};
        registry.emplace<Respawn>(*shot.victim, tick_ + ticks(4s));
    }
    if (shots_.size() == max_packet_shots) shots_.erase(shots_.begin());
    shots_.push_back({next_shot_++, tick_, shot});
}

void World::shove(Id id) {
    Actor& actor = registry.get<Actor>(id);
    if (alive(actor)) actor.velocity = 35.0F * direction(heading_of(random_place() - actor.position));
}

std::vector<Entity> World::living() const {
    std::vector<Entity> entities;
    for (const auto [id, actor] : registry.view<Actor>().each())
        if (alive(actor)) entities.push_back({id, actor});
    return entities;
}

Actor World::dismounted(Actor actor) const {
    if (!actor.riding) return actor;
    const Actor& platform = registry.get<Actor>(*std::exchange(actor.riding, std::nullopt));
    actor.position = platform.position + rotated(actor.position, platform.heading);
    actor.velocity = platform.velocity + rotated(actor.velocity, platform.heading);
    actor.heading += platform.heading;
    return actor;
}

std::optional<Id> World::prey_of(const Actor& chaser) const {
    std::optional<Id> prey;
    float best = INFINITY;
    for_each([&](Id id, const Actor& actor) {
        const auto* wanted = registry.try_get<Wanted>(id);
        const bool outlaw = wanted != nullptr && tick_ < wanted->until;
        if (!outlaw && actor.kind != Kind::napper && actor.kind != Kind::blinker) return;
        const float cost = glm::distance(chaser.position, actor.position) + (outlaw ? 0.0F : 100.0F);
        if (cost >= best) return;
        best = cost;
        prey = id;
    });
    return prey;
}

vec2 World::random_place() { return {random_.uniform(-7.5, 7.5), random_.uniform(-10.5, 4.5)}; }

void World::teleport(Actor& actor) {
    actor.position = random_place();
    actor.velocity = {};
    actor.riding.reset();
    ++actor.teleports;
}

bool World::due(Plan& plan, Duration wait) {
    if (tick_ < plan.until) return false;
    plan.until = tick_ + ticks(random_.uniform(wait * 3 / 4, wait * 5 / 4));
    return true;
}

void World::think(Id id, Actor& bot, Plan& plan) {
    switch (bot.kind) {
    case Kind::chaser: return chase(id, bot, plan);
    case Kind::rider: return ride(bot, plan);
    case Kind::runner: { // A figure of eight round the pillars.
        const float angle = phase(tick_, 4.5) + 2.2F * static_cast<float>(entt::to_entity(id));
        return head_for(bot, vec2{7.5F * std::sin(angle), -3 + 5.5F * std::sin(2 * angle)}, 13);
    }
    case Kind::napper:
        if (due(plan, 4s)) plan.goal = random_place();
        return head_for(bot, plan.goal, 11);
    default:
        if (due(plan, 2500ms)) teleport(bot);
        return head_for(bot, plan.goal, 2);
    }
}

void World::chase(Id id, Actor& bot, Plan& plan) {
    const std::optional<Id> prey = prey_of(bot);
    if (!prey) return head_for(bot, plan.goal, 3);

    const vec2 seen = legato::sample<Footsteps>(registry, *prey, tick_rate.time_of(tick_) - reaction_time).state;
    const float flank = entt::to_entity(id) % 2 == 0 ? 0.5F : -0.5F;
    head_for(bot, seen + 4.0F * direction(heading_of(bot.position - seen) + flank), 4.5F);
    bot.heading = heading_of(seen - bot.position);
    if (due(plan, 3s)) fire(trace_shot(id, bot, *this));
}

void World::ride(Actor& bot, Plan& plan) {
    const Actor& platform = registry.get<Actor>(platform_);
    if (bot.riding) {
        head_for(bot, plan.goal, 2);
        if (!due(plan, 2s)) return;
        bot = dismounted(bot);
        plan.goal = random_place();
    } else if (tick_ < plan.until) {
        head_for(bot, plan.goal, 4);
    } else if (glm::distance(bot.position, platform.position) > platform_reach - actor_radius) {
        head_for(bot, platform.position, 6);
    } else {
        bot.riding = platform_;
        bot.position = rotated(bot.position - platform.position, -platform.heading);
        bot.velocity = rotated(bot.velocity - platform.velocity, -platform.heading);
        bot.heading -= platform.heading;
        plan.goal = direction(static_cast<float>(random_.uniform(0, glm::two_pi<double>())));
        due(plan, 9s);
    }
}

std::vector<CrowdPacket> crowd_packets(std::int64_t tick, std::size_t size) {
    std::vector<CrowdPacket> packets{{.tick = tick, .total = static_cast<std::uint16_t>(size)}};
    for (std::size_t i = 0; i < size; ++i) {
        if (packets.back().poses.size() == max_packet_poses)
            packets.push_back({tick, static_cast<std::uint16_t>(i), packets.back().total});
        legato::sim::Random own{i};
        const double orbit = std::sqrt(own.uniform(0.01, 1));
        const float angle = phase(tick, 8 + 40 * orbit) + static_cast<float>(own.uniform()) * glm::two_pi<float>();
        const vec2 reach = (arena_reach - 0.3F) * static_cast<float>(orbit), outward = direction(angle);
        packets.back().poses.push_back(flat_pose(reach * outward, heading_of(reach * vec2{-outward.y, outward.x})));
    }
    return packets;
}

} // namespace playground
