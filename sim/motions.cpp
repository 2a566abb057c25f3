#include "sim/motions.hpp"

#include "sim/random.hpp"

#include <cmath>

namespace legato::sim {
namespace {

constexpr int motion_rate = 120, motion_ticks = 60 * motion_rate;
constexpr double motion_step = 1.0 / motion_rate;

/// `steer(position, velocity)` may change the velocity before each tick.
template <class Steer>
Route integrate(Steer steer) {
    std::vector<Waypoint> waypoints(1);
    Point position{}, velocity{};
    for (int tick = 1; tick <= motion_ticks; ++tick) {
        steer(position, velocity);
        for (std::size_t axis = 0; axis < position.size(); ++axis) position[axis] += velocity[axis] * motion_step;
        waypoints.push_back({TickRate{motion_rate}.time_of(tick), position});
    }
    return Route{std::move(waypoints)};
}

} // namespace

Route synthetic_car(std::uint64_t seed) {
    Random random{seed};
    double heading = 0, turn = 0, speed = 30, push = 0;
    return integrate([&](const Point&, Point& velocity) {
        turn += 0.02 * random.normal() - turn * motion_step / 2;
        push += 0.3 * random.normal() - (push + (speed - 30) / 2) * motion_step;
        heading += turn * motion_step;
        speed += push * motion_step;
        velocity = {speed * std::cos(heading), speed * std::sin(heading), 0};
    });
}

Route synthetic_fighter(std::uint64_t seed) {
    Random random{seed};
    return integrate([&](const Point&, Point& velocity) {
        if (!random.chance(5 * motion_step)) return;
        velocity = random.chance(0.25) ? Point{} : Point{random.uniform(-8.0, 8.0), random.uniform(-8.0, 8.0), 0};
    });
}

Route synthetic_ball(std::uint64_t seed) {
    Random random{seed};
    return integrate([&](const Point& position, Point& velocity) {
        if (velocity == Point{} || random.chance(motion_step / 3))
            velocity = {random.uniform(-15.0, 15.0), random.uniform(-15.0, 15.0), random.uniform(2.0, 12.0)};
        velocity[2] = position[2] < 0 && velocity[2] < 0 ? -0.6 * velocity[2] : velocity[2] - 9.8 * motion_step;
    });
}

} // namespace legato::sim
