#pragma once

// The car-and-ball game itself, which the server and the client both run.

#include <legato/core.hpp>
#include <legato/glm.hpp>

#include <glm/vec2.hpp>

#include <array>
#include <memory>
#include <numbers>
#include <span>

class b2Body;
class b2World;

namespace playground::carball {

using glm::vec2;

inline constexpr legato::TickRate tick_rate{60};
inline constexpr std::int64_t snapshot_interval = 3; ///< Ticks.
inline constexpr std::size_t cars = 2, ball = 2;     ///< Bodies 0 and 1 are the cars. Car 0 defends the left goal.

// In metres.
inline constexpr vec2 half_pitch{20, 12}, half_car{1.1F, 0.65F};
inline constexpr float ball_radius = 0.9F, half_goal = 4, goal_depth = 3, corner = 3;

/// The walls, with the pitch on their right.
inline constexpr std::array<vec2, 16> outline = [] {
    constexpr float x = half_pitch.x, y = half_pitch.y;
    std::array<vec2, 16> points{{{-x + corner, y},
                                 {x - corner, y},
                                 {x, y - corner},
                                 {x, half_goal},
                                 {x + goal_depth, half_goal},
                                 {x + goal_depth, -half_goal},
                                 {x, -half_goal},
                                 {x, -y + corner}}};
    for (std::size_t i = 0; i < 8; ++i) points[i + 8] = {-points[i].x, -points[i].y};
    return points;
}();

struct Pad {
    std::int8_t throttle = 0, steer = 0; ///< Each is -1, 0 or 1.
    bool boost = false;

    friend bool operator==(Pad, Pad) = default;
};

struct Body {
    vec2 position{}, velocity{};
    float angle = 0, spin = 0;
    std::uint8_t resets = 0; ///< How often it was put back on the centre spot.
};

constexpr auto legato_rules(const Body*) {
    return legato::fields(legato::linear(&Body::position).moving(&Body::velocity),
                          legato::angle(&Body::angle).moving(&Body::spin), legato::measured_by(&Body::position),
                          legato::teleport_counter(&Body::resets));
}

/// Box2D keeps contacts that a Pitch leaves out, so a replay is close to the first run and not always equal to it.
[[nodiscard]] bool agree(const Body& a, const Body& b);

/// A saved world.
struct Pitch {
    std::array<Body, 3> bodies{{{.position = {-10, 1}}, {.position = {10, 1}, .angle = std::numbers::pi_v<float>}, {}}};
    std::array<std::uint8_t, cars> score{};
};

/// The live world, in Box2D.
class Physics {
public:
    Physics();
    Physics(const Physics&) = delete;
    Physics& operator=(const Physics&) = delete;
    ~Physics();

    /// One tick, with a pad for each car. True if the ball was struck.
    bool step(std::span<const Pad> pads);

    [[nodiscard]] Body body(std::size_t index) const;
    [[nodiscard]] Pitch save() const { return {{body(0), body(1), body(ball)}, score_}; }
    void load(const Pitch& pitch);

private:
    void place(std::size_t index, const Body& body);

    std::unique_ptr<b2World> world_;
    std::array<b2Body*, 3> bodies_{};
    std::array<std::uint8_t, 3> resets_{};
    std::array<std::uint8_t, cars> score_{};
};

/// Drives a car at the ball. Like a person, it changes its mind only now and then.
class Bot {
public:
    [[nodiscard]] Pad drive(const Physics& physics, std::size_t car, std::int64_t tick);

private:
    Pad pad_;
    std::int64_t decided_ = 0, backs_until_ = 0;
    int stuck_ = 0; ///< Decisions in a row at which it stood still.
};

} // namespace playground::carball
