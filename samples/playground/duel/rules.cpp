#include "samples/playground/duel/rules.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace playground::duel {
namespace {

constexpr int thrust = 22, bolt_speed = 230, reload_ticks = 24, pause_ticks = 90;

/// Within 12% of the true length.
int rough_length(int x, int y) { return std::max({std::abs(x) + std::abs(y) / 2, std::abs(y) + std::abs(x) / 2, 1}); }

std::uint64_t stir(std::uint64_t sum, std::int64_t value) {
    sum = (sum ^ static_cast<std::uint64_t>(value)) * 0x9e37'79b9'7f4a'7c15U;
    return sum ^ sum >> 29U;
}

void steer(Fighter& fighter, Pad pad) {
    const auto axis = [&](int& place, int& speed, Pad less, Pad more) {
        speed = speed * 5 / 6 + ((pad & more) != 0 ? thrust : 0) - ((pad & less) != 0 ? thrust : 0);
        place = std::clamp(place + speed, fighter_radius - ring_size, ring_size - fighter_radius);
    };
    axis(fighter.x, fighter.vx, pad_left, pad_right);
    axis(fighter.y, fighter.vy, pad_up, pad_down);
    fighter.reload = std::max(fighter.reload - 1, 0);
}

void fire_at_other(World& world, std::size_t self) {
    Fighter& fighter = world.fighters[self];
    const Fighter& target = world.fighters[1 - self];
    const int x = target.x - fighter.x, y = target.y - fighter.y, length = rough_length(x, y);
    fighter.reload = reload_ticks;
    world.bolts.push_back({{fighter.x, fighter.y, x * bolt_speed / length, y * bolt_speed / length},
                           2 * ++fighter.shots + static_cast<std::uint32_t>(self)});
    world.effects.push_back({Effect::Kind::shot, world.bolts.back()});
}

/// False once the bolt is spent.
bool fly(World& world, Bolt& bolt) {
    bolt.x += bolt.vx;
    bolt.y += bolt.vy;
    Fighter& target = world.fighters[1 - bolt.owner()];
    if (world.pause > 0 || rough_length(target.x - bolt.x, target.y - bolt.y) > fighter_radius + bolt_radius)
        return std::max(std::abs(bolt.x), std::abs(bolt.y)) < ring_size && (bolt.vx != 0 || bolt.vy != 0);

    target.vx += bolt.vx / 2;
    target.vy += bolt.vy / 2;
    world.effects.push_back({Effect::Kind::hit, bolt});
    if (--target.health == 0) {
        ++world.fighters[bolt.owner()].wins;
        world.pause = pause_ticks;
        world.effects.push_back({Effect::Kind::knockout, bolt});
    }
    return false;
}

} // namespace

void simulate(World& world, std::span<const Pad> pads) {
    world.effects.clear();
    if (std::exchange(world.pause, std::max(world.pause - 1, 0)) == 1) {
        ++world.round;
        for (std::size_t i = 0; i < 2; ++i) {
            static_cast<Mover&>(world.fighters[i]) = World{}.fighters[i];
            world.fighters[i].health = full_health;
        }
    }
    for (std::size_t i = 0; i < 2; ++i) steer(world.fighters[i], world.fighters[i].health > 0 ? pads[i] : Pad{});
    for (std::size_t i = 0; i < 2; ++i)
        if ((pads[i] & pad_fire) != 0 && world.fighters[i].reload == 0 && world.pause == 0) fire_at_other(world, i);
    std::size_t flying = 0;
    for (Bolt& bolt : world.bolts)
        if (fly(world, bolt)) world.bolts[flying++] = bolt;
    world.bolts.resize(flying);
}

std::uint64_t checksum(const World& world) {
    std::uint64_t sum = stir(world.round, world.pause);
    const auto add = [&](auto... values) { ((sum = stir(sum, values)), ...); };
    for (const Fighter& f : world.fighters) add(f.x, f.y, f.vx, f.vy, f.health, f.reload, f.wins, f.shots);
    for (const Bolt& bolt : world.bolts) add(bolt.x, bolt.y, bolt.vx, bolt.vy, bolt.id);
    return sum;
}

Pad bot_pad(const World& world, std::size_t self, std::int64_t tick) {
    const Fighter &bot = world.fighters[self], &other = world.fighters[1 - self];
    const std::uint64_t mood = stir(stir(self + 1, tick / 25), 1);
    const int side = mood % 2 == 0 ? 1 : -1;
    // Across the line of fire, and away from the walls.
    const int x = side * (other.y - bot.y) - bot.x / 2, y = side * (bot.x - other.x) - bot.y;
    const auto key = [](int wish, Pad less, Pad more) { return wish < -1500 ? less : wish > 1500 ? more : Pad{}; };
    const Pad keys = mood % 5 == 0 ? Pad{} : key(x, pad_left, pad_right) | key(y, pad_up, pad_down);
    return mood % 3 == 0 ? keys : keys | pad_fire;
}

} // namespace playground::duel
