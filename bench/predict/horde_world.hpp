#pragma once

// A synthetic arena of 3000 by 3000 px, in which each enemy chases the nearest of four players.

#include <legato/core/pose.hpp>
#include <legato/core/time.hpp>

#include "sim/random.hpp"

#include <array>
#include <cmath>
#include <vector>

namespace horde {

using legato::Vec3;

constexpr int tick_rate = 60;
constexpr std::size_t player_count = 4;

inline float length(Vec3 v) { return std::sqrt(v.x * v.x + v.y * v.y); }
inline legato::GameTime time_of(int tick) { return legato::TickRate{tick_rate}.time_of(tick); }

/// What an enemy is doing. Only the server decides it.
struct Orders {
    std::uint32_t target = 0;
    float speed = 0; ///< In px/s.
};

/// The rule that server and client share: the velocity of an enemy at `from`.
inline Vec3 chase(Vec3 from, Vec3 target, float speed) {
    const float distance = length(target - from);
    return distance > 1 ? (target - from) * (speed / distance) : Vec3{};
}

struct Body {
    Vec3 position{}, velocity{};
};

struct Enemy : Body {
    Orders orders{};
};

struct World {
    int tick = 0;
    std::array<Body, player_count> players{};
    std::vector<Enemy> enemies;
    int retargets = 0;

    /// `whim` is the chance that an enemy picks a player at random, and not the nearest.
    World(std::size_t count, double whim) : enemies(count), whim_{whim} {
        move_players();
        for (Enemy& enemy : enemies) {
            enemy.position = {static_cast<float>(random_.uniform(0, 3000)),
                              static_cast<float>(random_.uniform(0, 3000))};
            const double kind = random_.uniform();
            enemy.orders = {nearest(enemy.position), kind < 0.75 ? 62 : (kind < 0.94 ? 111.6F : 34.1F)};
        }
    }

    /// Each enemy looks for a target once a second, on a tick of its own, so a change falls anywhere between samples.
    void step() {
        ++tick;
        move_players();
        for (std::size_t i = 0; i < enemies.size(); ++i) {
            Enemy& enemy = enemies[i];
            if ((i + static_cast<std::size_t>(tick)) % tick_rate == 0) {
                const std::uint32_t target = choose_target(enemy.position);
                retargets += target != enemy.orders.target ? 1 : 0;
                enemy.orders.target = target;
            }
            enemy.velocity = chase(enemy.position, players[enemy.orders.target].position, enemy.orders.speed);
            enemy.position = enemy.position + enemy.velocity * (1.0F / tick_rate);
        }
    }

private:
    /// The first player runs in circles at 190 px/s, and the others in wide loops.
    void move_players() {
        const float t = static_cast<float>(tick) / tick_rate;
        for (std::size_t p = 0; p < player_count; ++p) {
            Body& player = players[p];
            if (tick == 0) player.position = {p % 2 == 0 ? 750.0F : 2250.0F, p < 2 ? 750.0F : 2250.0F};
            const float phase = 1.9F * static_cast<float>(p);
            player.velocity = 190 * (p == 0 ? Vec3{std::cos(1.25F * t), std::sin(1.25F * t)}
                                            : Vec3{std::cos(0.5F * t + phase), std::sin(0.4F * t + phase)});
            player.position = player.position + player.velocity * (1.0F / tick_rate);
        }
    }

    [[nodiscard]] std::uint32_t nearest(Vec3 from) const {
        std::uint32_t best = 0;
        for (std::uint32_t p = 1; p < player_count; ++p)
            if (length(players[p].position - from) < length(players[best].position - from)) best = p;
        return best;
    }

    std::uint32_t choose_target(Vec3 from) {
        return random_.chance(whim_) ? static_cast<std::uint32_t>(random_.next() % player_count) : nearest(from);
    }

    double whim_;
    legato::sim::Random random_;
};

} // namespace horde
