#pragma once

// A synthetic client and server that use every network class, with 16-bit ticks on the wire.

#include <legato/playback.hpp>
#include <legato/predict.hpp>
#include <legato/remote.hpp>
#include <legato/sync.hpp>

#include "tests/soak/crowd.hpp"

#include <array>
#include <cmath>

namespace legato::soak {

using namespace std::chrono_literals;
using Id = std::uint32_t;

inline constexpr TickRate rate{60};
inline constexpr std::int64_t ticks_per_snapshot = 3;

/// Entity 0 lives for ever, and its position is server time in seconds. Of the others, one is born each second,
/// with a sound, and lives for three.
inline constexpr Id beacon = 0;
inline constexpr std::int64_t mortals = 3;

inline void move(double& x, const float& run) { x += static_cast<double>(run) / 60; }

struct InputPacket {
    std::uint16_t first_tick = 0;
    std::size_t count = 0;
    std::array<float, 16> inputs{};
};

struct StatePacket {
    std::uint16_t tick = 0;
    double player = 0;
    std::array<std::pair<Id, double>, mortals + 1> entities{};
    std::uint16_t report_tick = 0;
    InputReport report{};
};

class Server {
public:
    explicit Server(std::int64_t first_tick) : tick_{first_tick} {}

    [[nodiscard]] std::int64_t next_tick() const { return tick_; }
    [[nodiscard]] const LagCompensator<Id, double>& past() const { return past_; }
    [[nodiscard]] std::uint64_t missed_inputs() const { return missed_; }

    void receive(GameTime now, const InputPacket& packet) {
        inputs_.push(now, unwrap(packet.first_tick, tick_), {packet.inputs.data(), packet.count});
    }

    std::optional<StatePacket> simulate() {
        const std::int64_t tick = tick_++;
        const GameTime now = rate.time_of(tick);
        const auto [input, source] = inputs_.take(tick);
        missed_ += source == InputSource::fresh ? 0 : 1;
        move(player_, input);
        if (tick % ticks_per_snapshot != 0) return std::nullopt;

        StatePacket packet{.tick = static_cast<std::uint16_t>(tick), .player = player_, .report = inputs_.report(now)};
        packet.report_tick = static_cast<std::uint16_t>(std::exchange(packet.report.tick, 0));
        packet.entities[0] = {beacon, to_seconds(now.time_since_epoch())};
        for (std::int64_t age = 0; age < mortals; ++age)
            packet.entities[static_cast<std::size_t>(age + 1)] = {static_cast<Id>(tick / 60 - age),
                                                                  tick % 60 + 60 * age};
        for (const auto& [id, x] : packet.entities) past_.push(now, id, x);
        if (tick % 60 == 0) past_.despawn(now, static_cast<Id>(tick / 60 - mortals));
        return packet;
    }

    void reconnect() { inputs_.reset(); }

private:
    std::int64_t tick_;
    InputBuffer<float> inputs_{{.rate = rate}};
    LagCompensator<Id, double> past_{{.rate = rate, .max_entities = 16}};
    double player_ = 0;
    std::uint64_t missed_ = 0;
};

/// Draws the same snapshots by bridging, on a clock of its own.
struct BridgedViews {
    RenderClock clock;
    Scene<Id, double> scene{{.max_entities = 32, .mode = ReadMode::bridge}};
    RemoteView<double> view{{.mode = ReadMode::bridge}}; ///< Of the beacon.
    Crowd crowd;
    bool crowd_on_path = false;
    std::optional<RenderTime> shown;
    std::optional<Sample<double>> viewed;

    void receive(LocalTime now, GameTime time, const StatePacket& packet) {
        const auto stamp = clock.observe(now, time);
        if (!stamp) return;
        for (const auto& [id, x] : packet.entities) scene.push(*stamp, id, x);
        scene.end_snapshot(*stamp, Absent::gone());
        view.push(*stamp, packet.entities[0].second);
        crowd.receive(*stamp);
    }

    void frame(LocalTime now) {
        shown = clock.advance(now, scene.foresight() + view.foresight());
        scene.advance(shown);
        viewed = view.advance(shown);
        crowd_on_path = crowd.frame(shown);
    }
};

class Client {
public:
    [[nodiscard]] const Scene<Id, double, int>& scene() const { return scene_; }
    [[nodiscard]] const Recording<Id, double, int>& recording() const { return recording_; }
    [[nodiscard]] const BridgedViews& bridged() const { return bridged_; }
    [[nodiscard]] double player() const { return player_.drawn(); }

    /// The handshake tells the whole tick.
    void connect(std::int64_t tick) {
        clock_.reset();
        bridged_.clock.reset();
        pacer_.reset();
        player_.reset();
        newest_tick_ = tick;
    }

    void receive(LocalTime now, StatePacket packet) {
        const std::int64_t tick = unwrap(packet.tick, newest_tick_);
        newest_tick_ = std::max(newest_tick_, tick);
        packet.report.tick = unwrap(packet.report_tick, newest_tick_);
        pacer_.observe(now, packet.report);
        player_.reconcile(tick, packet.player);
        bridged_.receive(now, rate.time_of(tick), packet);
        if (const auto stamp = clock_.observe(now, rate.time_of(tick))) {
            store(scene_, *stamp, tick, packet);
            store(recording_, *stamp, tick, packet);
        }
    }

    std::optional<InputPacket> frame(LocalTime now) {
        scene_.advance(clock_.advance(now));
        bridged_.frame(now);
        const auto pace = pacer_.advance(now);
        if (!pace) return std::nullopt;
        for (const std::int64_t tick : pace->ticks) player_.predict(tick, tick / 45 % 2 == 0 ? 5 : -5);
        player_.advance(pace->elapsed, pace->alpha);

        InputPacket packet;
        const auto [first_tick, inputs] = player_.pending().newest(packet.inputs.size());
        packet.first_tick = static_cast<std::uint16_t>(first_tick);
        packet.count = inputs.size();
        std::ranges::copy(inputs, packet.inputs.begin());
        return packet;
    }

private:
    static void store(auto& world, Stamp stamp, std::int64_t tick, const StatePacket& packet) {
        for (const auto& [id, x] : packet.entities) world.push(stamp, id, x);
        world.push_event(stamp.at(rate.time_of(tick / 60 * 60)), static_cast<EventId>(tick / 60), 0);
        world.end_snapshot(stamp, Absent::gone());
    }

    RenderClock clock_;
    Scene<Id, double, int> scene_{{.max_entities = 32, .max_events = 32}};
    Recording<Id, double, int> recording_{{.keep = 5s, .max_entities = 32, .max_events = 32}};
    BridgedViews bridged_;
    TickPacer pacer_{{.rate = rate}};
    Predictor<double, float, move> player_;
    std::int64_t newest_tick_ = 0;
};

} // namespace legato::soak
