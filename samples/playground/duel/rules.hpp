#pragma once

// The duel's simulation. It is all in integers, so that every machine gets the same result.

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace playground::duel {

/// One bit for each key.
using Pad = std::uint8_t;
inline constexpr Pad pad_left = 1, pad_right = 2, pad_up = 4, pad_down = 8, pad_fire = 16;

// Lengths are in millimetres, from the middle of the ring.
inline constexpr int ring_size = 6000, fighter_radius = 450, bolt_radius = 130, full_health = 5;

struct Mover {
    int x = 0, y = 0;
    int vx = 0, vy = 0; ///< In each tick.
};

struct Fighter : Mover {
    int health = full_health;
    int reload = 0; ///< Ticks until it can fire.
    int wins = 0;
    std::uint32_t shots = 0;
};

struct Bolt : Mover {
    std::uint32_t id = 0; ///< From its owner and that one's count of shots, so a replay gives it the same.

    [[nodiscard]] std::size_t owner() const { return id % 2; }
};

/// Something to see or hear, which the simulation does not depend on.
struct Effect {
    enum class Kind : std::uint8_t { shot, hit, knockout } kind;
    Bolt bolt;
};

struct World {
    std::array<Fighter, 2> fighters{{{{-4000, 0}}, {{4000, 0}}}};
    std::vector<Bolt> bolts;
    std::vector<Effect> effects; ///< Of the last tick.
    std::uint32_t round = 0;
    int pause = 0; ///< Ticks until the next round, after a knockout.
};

void simulate(World& world, std::span<const Pad> pads);
[[nodiscard]] std::uint64_t checksum(const World& world);
/// What a bot presses: it circles, turns now and then, and fires in bursts.
[[nodiscard]] Pad bot_pad(const World& world, std::size_t self, std::int64_t tick);

} // namespace playground::duel
