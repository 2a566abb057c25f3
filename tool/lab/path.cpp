#include "tool/lab/path.hpp"

#include "sim/random.hpp"

#include <legato/core/blend.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace legato::tool::lab {

using namespace std::chrono_literals;

Pose Path::pose_at(GameTime time) const {
    const Duration phase = std::chrono::abs(time.time_since_epoch()) % (2 * duration());
    const Duration at = std::min(phase, 2 * duration() - phase);
    const auto to = std::ranges::lower_bound(keyframes_.subspan(1), at, {}, &formats::Keyframe::time);
    const auto from = to - 1;
    return blend(from->pose, to->pose, to_seconds(at - from->time) / to_seconds(to->time - from->time));
}

Body Path::body_at(GameTime time) const {
    constexpr Duration reach = velocity_span / 2;
    constexpr auto per_second = static_cast<float>(1 / to_seconds(2 * reach));
    const Pose pose = pose_at(time);
    return {pose.position, pose.rotation,
            (pose_at(time + reach).position - pose_at(time - reach).position) * per_second};
}

formats::Motion builtin_motion(std::uint64_t seed) {
    constexpr Duration step = 10ms, length = 60s;
    constexpr float seconds = std::chrono::duration<float>{step}.count();
    constexpr float arena = 8, speed = 5.5F, max_turn = 4; // Metres from the centre, m/s and radians a second.

    sim::Random random{seed};
    const auto anywhere = [&] { return static_cast<float>(random.uniform(-1, 1)) * arena; };
    formats::Motion motion;
    motion.name = "runner";
    motion.synthetic = true;
    Vec3 position, goal;
    float yaw = 0;
    for (Duration time{}; time <= length; time += step) {
        while (static_cast<float>(distance_between(position, goal)) < 2 * speed / max_turn)
            goal = {anywhere(), anywhere(), 0};
        const float bearing = std::atan2(goal.y - position.y, goal.x - position.x);
        yaw += max_turn * std::tanh(std::remainder(bearing - yaw, 2 * std::numbers::pi_v<float>)) * seconds;
        position = position + Vec3{std::cos(yaw), std::sin(yaw), 0} * (speed * seconds);
        motion.keyframes.push_back({time, {position, {0, 0, std::sin(yaw / 2), std::cos(yaw / 2)}}});
    }
    return motion;
}

} // namespace legato::tool::lab
