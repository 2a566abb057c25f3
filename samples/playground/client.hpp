#pragma once

// All that a client asks of legato. It has no socket and no window: give it each packet, and call `advance` once a
// frame. Then draw `player.drawn()`, `scene` and `crowd`. Make a new one for each connection.

#include "samples/playground/net/packets.hpp"

#include <legato/batch.hpp>
#include <legato/predict.hpp>
#include <legato/remote.hpp>
#include <legato/sync.hpp>

namespace playground {

/// What the player's hands are doing in this frame.
struct Controls {
    Input input{};
    bool fire = false;
};

/// Writes a snapshot to a Scene or a Recording. Late and repeated packets need no care.
void push_snapshot(auto& scene, legato::Stamp stamp, const StatePacket& packet) {
    for (const auto& [id, actor] : packet.entities) scene.push(stamp, id, actor);
    for (const auto& [id, tick, shot] : packet.shots) scene.push_event(stamp.at(tick_rate.time_of(tick)), id, shot);
    scene.end_snapshot(stamp, legato::Absent::gone());
}

/// Leaves room for those who have left the server and are still on screen.
inline constexpr legato::SceneOptions scene_options{.max_entities = 4 * max_actors,
                                                    .mode = legato::ReadMode::bridge,
                                                    .max_extrapolation = max_extrapolation,
                                                    .smoothing = legato::SmoothingOptions{}};

struct Client {
    // Everyone else is drawn a little in the past, between two snapshots.
    legato::RenderClock clock;
    legato::Scene<Id, Actor, Shot> scene{scene_options};
    /// `extrapolate` goes only as far as the clock's options let it, so by default it holds.
    legato::ReadMode mode = legato::ReadMode::extrapolate;
    legato::PoseBatch crowd_history{{.max_entities = max_crowd, .capacity = 32, .mode = legato::ReadMode::bridge}};

    // Our own player runs a little in the future, so that each input reaches the server just in time.
    legato::TickPacer pacer{{.rate = tick_rate}};
    legato::Predictor<Actor, Input, walk> player;

    Id self = entt::null;
    std::optional<legato::RenderTime> time; ///< What is on screen. Nothing until the first snapshot.
    std::vector<legato::Pose> crowd;
    std::optional<Shot> fired; ///< Our shot in this frame, to show before the server has judged it.

    // [receive]
    /// False if the packet's time cannot be true.
    bool receive(LocalTime arrival, const StatePacket& packet) {
        const auto stamp = clock.observe(arrival, tick_rate.time_of(packet.tick));
        if (!stamp) return false;
        push_snapshot(scene, *stamp, packet);

        self = packet.self.id;
        pacer.observe(arrival, packet.report);
        player.reconcile(packet.tick, packet.self.actor);
        return true;
    }
    // [/receive]

    /// The clock hears only of the packet above. If it heard of these too, it would trust the luckiest of forty.
    void receive(const CrowdPacket& packet) {
        crowd_history.push(tick_rate.time_of(packet.tick), packet.poses, {.first = packet.first});
        crowd.resize(packet.total);
    }

    // [advance]
    /// Gives the packet to send, if a tick was due.
    std::optional<InputPacket> advance(LocalTime now, const Controls& controls) {
        fired.reset();
        const auto pace = pacer.advance(now);
        if (pace) {
            // A shot is aimed at the frame that the player has seen, so this comes before the scene moves on.
            for (const std::int64_t tick : pace->ticks) player.predict(tick, act(controls));
            player.advance(pace->elapsed, pace->alpha);
        }

        time = clock.advance(now, scene.foresight()); // That is empty unless the scene bridges.
        scene.advance(time, mode);
        crowd_history.advance(time);
        if (mode == legato::ReadMode::bridge)
            crowd_history.draw(crowd);
        else
            crowd_history.sample(time, crowd); // This holds in every mode.

        if (!pace || pace->ticks.empty()) return std::nullopt;
        const auto [first_tick, inputs] = player.pending().newest(max_packet_inputs);
        if (inputs.empty()) return std::nullopt;
        return InputPacket{first_tick, {inputs.begin(), inputs.end()}};
    }
    // [/advance]

private:
    /// One tick's input. A shot says what was on screen, so that the server can go back to it.
    Input act(const Controls& controls) {
        Input input = controls.input;
        if (!controls.fire || !time || !can_fire(player.state())) return input;

        Actor shooter = player.state();
        walk(shooter, input);
        fired = trace_shot(self, shooter, scene);
        const auto* target = fired->victim ? scene.find(*fired->victim) : nullptr;
        input.shot = target ? legato::Sight{*target} : legato::Sight{time->time};
        return input;
    }
};

} // namespace playground
