#include "tests/store/traffic.hpp"

#include "sim/random.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace legato::test::store {
namespace {

constexpr int chain_end = 11;   // Each id up to this one rides the one before it.
constexpr int cycle_start = 12; // This id and the next ride each other.
constexpr int first_free = 14;
constexpr int never_sent = 99;

class Server {
public:
    explicit Server(sim::Random& random) : random_{random} {}

    /// A month into the game, and unevenly.
    static GameTime stamp(int tick) {
        return GameTime{std::chrono::hours{720} + tick * tick_length + std::chrono::milliseconds{tick * tick % 7}};
    }

    Packet run(int tick) {
        for (int id = 1; id < id_limit; ++id) live(entities_[static_cast<std::size_t>(id)], id, tick);
        std::erase_if(deaths_, [&](const Death& death) { return death.time < stamp(tick - 2); });

        const int baseline = tick - 1 - below(3), kind = baseline < 0 ? 0 : below(6);
        const bool full = kind == 0, partial = kind == 1;
        Packet packet{.time = stamp(tick), .deaths = deaths_, .deaths_first = random_.chance(0.5)};
        if (!partial) packet.absent = full ? Absent::gone() : Absent::unchanged_since(stamp(baseline));
        for (const Entity& entity : entities_) {
            const bool due = full || (partial ? random_.chance(0.6) : entity.changed > baseline);
            if (entity.alive && due) packet.updates.push_back(entity.update);
        }
        return packet;
    }

private:
    struct Entity {
        Update update;
        bool alive = false, resting = false;
        int changed = 0;
    };

    int below(int limit) { return static_cast<int>(random_.next() % static_cast<std::uint64_t>(limit)); }

    Vec3 any_vector(double size) {
        const auto any = [&] { return static_cast<float>(random_.uniform(-size, size)); };
        return {any(), any(), any()};
    }

    Quat turned(Quat q, double size) {
        const Vec3 v = Vec3{q.x, q.y, q.z} + any_vector(size);
        const float w = q.w + any_vector(size).x, length = std::sqrt(v.x * v.x + v.y * v.y + v.z * v.z + w * w);
        const float scale = (random_.chance(0.1) ? -1.0F : 1.0F) / length; // Both signs are one rotation.
        return {v.x * scale, v.y * scale, v.z * scale, w * scale};
    }

    int any_parent(int id) {
        if (id <= chain_end) return id - 1;
        if (id < first_free) return id == cycle_start ? id + 1 : id - 1;
        if (random_.chance(0.6)) return 0;
        return random_.chance(0.1) ? never_sent : 1 + below(id - 1);
    }

    void live(Entity& entity, int id, int tick) {
        Body& body = entity.update.body;
        entity.update.marks.teleport = false;
        if (!entity.alive) {
            if (!random_.chance(tick == 0 ? 0.9 : 0.3)) return;
            entity = {{id, {any_vector(1), any_vector(3), turned({}, 0.4), any_parent(id)}}, true, false, tick};
            return;
        }
        if (random_.chance(id < first_free ? 0.005 : 0.03)) return die(entity, tick);

        // At rest the velocity stays, as when running against a wall.
        if (random_.chance(0.15)) entity.resting = !entity.resting;
        if (random_.chance(0.04)) {
            body.position = any_vector(3);
            if (random_.chance(0.5)) {
                entity.update.marks.teleport = true;
            } else {
                entity.update.marks.teleport_count += 85;
            }
        } else if (entity.resting) {
            return;
        } else {
            body.velocity = body.velocity + any_vector(0.5);
            body.position = body.position + body.velocity * 0.05F;
            body.rotation = turned(body.rotation, 0.1);
            if (random_.chance(0.2)) ++body.stance;
            if (random_.chance(0.08)) body.parent = any_parent(id);
        }
        entity.changed = tick;
    }

    /// On the tick or between two. Each death is in three packets.
    void die(Entity& entity, int tick) {
        entity.alive = false;
        deaths_.push_back({entity.update.id, stamp(tick) - (random_.chance(0.3) ? tick_length / 2 : Duration{})});
    }

    sim::Random& random_;
    std::array<Entity, id_limit> entities_{};
    std::vector<Death> deaths_;
};

} // namespace

std::vector<Arrival> make_traffic(std::uint64_t seed, int ticks) {
    sim::Random random{seed};
    Server server{random};
    const double loss = random.uniform(0, 0.3);
    std::vector<Arrival> arrivals;
    for (int tick = 0; tick < ticks; ++tick) {
        const Packet packet = server.run(tick);
        for (int copies = random.chance(0.1) ? 2 : 1; copies > 0; --copies) {
            const Duration delay = random.uniform(Duration{}, random.chance(0.25) ? 4 * tick_length : tick_length / 2);
            if (!random.chance(loss)) arrivals.push_back({packet.time + delay, packet});
        }
    }
    std::ranges::sort(arrivals, {}, &Arrival::when);
    return arrivals;
}

} // namespace legato::test::store
