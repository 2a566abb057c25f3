#pragma once

// A synthetic world that spawns, rests, rides, teleports and dies, as the packets that a server would send.

#include <legato/core.hpp>

#include <map>
#include <random>
#include <vector>

namespace legato::test {

struct Actor {
    double x = 0;
    int parent = 0;
    int teleports = 0;

    friend bool operator==(Actor, Actor) = default;
};

constexpr auto legato_rules(const Actor*) {
    return fields(linear(&Actor::x), teleport_counter(&Actor::teleports), measured_by(&Actor::x),
                  relative_to(&Actor::parent, &Actor::x).unless(0));
}

struct Packet {
    GameTime time{};
    std::vector<std::pair<int, Actor>> states{};
    std::vector<int> despawns{};
    std::vector<std::pair<EventId, GameTime>> events{}; ///< Each is repeated in three packets.
    Absent absent{};

    /// To a Scene or a Recording, with events of type int.
    template <class Sink>
    void deliver(Sink& sink) const {
        for (const auto& [id, state] : states) sink.push(time, id, state);
        for (const int id : despawns) sink.despawn(time, id);
        for (const auto& [id, when] : events)
            sink.push_event(when, id, static_cast<int>(id), static_cast<int>(id % 12));
        sink.end_snapshot(time, absent);
    }
};

inline constexpr Duration packet_interval = std::chrono::milliseconds{50};

/// Ids run from 1 to 12, and are reused. One snapshot in four is full; the others list what changed since a baseline.
inline std::vector<Packet> make_world(unsigned seed, std::size_t count) {
    std::mt19937 random{seed};
    const auto chance = [&](unsigned percent) { return random() % 100 < percent; };
    std::vector<Packet> packets;
    std::vector<std::pair<EventId, GameTime>> events;
    std::map<int, Actor> alive;
    std::map<int, std::size_t> changed_at;

    for (std::size_t tick = 0; tick < count; ++tick) {
        Packet& packet = packets.emplace_back();
        packet.time = GameTime{packet_interval * tick};
        const bool full = tick % 4 == 0;
        const std::size_t baseline = full ? tick : tick - 1 - random() % (tick % 4);
        packet.absent = full ? Absent::gone() : Absent::unchanged_since(packets[baseline].time);

        for (int id = 1; id <= 12; ++id) {
            if (alive.contains(id) && chance(4)) {
                alive.erase(id);
                if (!full) packet.despawns.push_back(id);
            } else if (alive.contains(id) ? chance(40) : chance(30)) {
                Actor& actor = alive[id];
                actor.x += static_cast<double>(random() % 100) / 10;
                if (chance(5)) ++actor.teleports;
                if (chance(10)) actor.parent = id > 3 && chance(70) ? static_cast<int>(random() % 4) : 0;
                changed_at[id] = tick;
            }
            if (alive.contains(id) && (full || changed_at[id] > baseline)) packet.states.emplace_back(id, alive[id]);
        }
        if (chance(50)) events.emplace_back(tick, packet.time);
        std::erase_if(events, [tick](const auto& event) { return event.first + 3 <= tick; });
        packet.events = events;
    }
    return packets;
}

} // namespace legato::test
