#pragma once

// A small game with an authoritative server, built from legato's parts: one player who runs, and one target to aim at.

#include <legato/core/pose.hpp>
#include <legato/predict/predictor.hpp>
#include <legato/remote/remote_view.hpp>
#include <legato/remote/render_clock.hpp>
#include <legato/sync.hpp>

#include <array>

namespace legato::sim::loop {

inline constexpr TickRate tick_rate{60};
inline constexpr float top_speed = 6; ///< Metres a second.

struct Player {
    Vec3 position{}, velocity{};

    friend bool operator==(const Player&, const Player&) = default;
};

constexpr auto legato_rules(const Player*) { return fields(linear(&Player::position), measured_by(&Player::position)); }

/// The target, as the client drew it.
struct Aim {
    Sight sight{};
    Vec3 position{};
};

struct Input {
    Vec3 stick{};
    std::optional<Aim> aim{};
};

void move(Player& player, const Input& input);

struct InputPacket {
    std::int64_t first_tick = 0;
    std::size_t count = 0;
    std::array<Input, 32> inputs{};
};

struct StatePacket {
    std::int64_t tick = 0;
    Player player{};
    Vec3 target{};
    InputReport report{};
};

struct Server {
    void receive(GameTime now, const InputPacket& packet);
    /// Gives the input that it used.
    TickInput<Input> simulate(std::int64_t tick);
    [[nodiscard]] StatePacket snapshot(std::int64_t tick);

    static constexpr int target_id = 1;
    Player player{};
    Vec3 target{};
    InputBuffer<Input> inputs{{.rate = tick_rate}};
    LagCompensator<int, Vec3> past{{.rate = tick_rate, .max_entities = 1}};
};

struct Client {
    Correction receive(LocalTime now, const StatePacket& packet);
    /// Runs one frame, and gives the packet to send if it ran a tick.
    std::optional<InputPacket> play(LocalTime now, const Pace& pace, Vec3 stick);

    TickPacer pacer{{.rate = tick_rate}};
    Predictor<Player, Input, move> player{};
    RenderClock clock{};
    RemoteView<Vec3> target{};
};

} // namespace legato::sim::loop
