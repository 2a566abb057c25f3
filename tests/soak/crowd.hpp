#pragma once

// A PoseBatch that bridges, where the vector path is built.

#include <legato/core.hpp>
#ifdef LEGATO_SOAK_BATCH
#include <legato/batch.hpp>
#endif

#include <array>
#include <cmath>

namespace legato::soak {

#ifdef LEGATO_SOAK_BATCH

/// Its entities go round a circle of radius 10, at one radian in a second of server time.
class Crowd {
public:
    void receive(Stamp stamp) {
        std::array<Pose, size> poses;
        poses.fill(pose_at(stamp.time));
        batch_.push(stamp, poses);
    }

    /// False if it is drawn further than 0.1 from the circle's point for that time.
    bool frame(const std::optional<RenderTime>& time) {
        std::array<Pose, size> poses;
        batch_.advance(time);
        batch_.draw(poses);
        if (!time) return false;
        const Vec3 error = poses.back().position - pose_at(time->time - batch_.stats().delay).position;
        return std::hypot(error.x, error.y) < 0.1F;
    }

private:
    static constexpr std::size_t size = 5;

    static Pose pose_at(GameTime time) {
        const double angle = to_seconds(time.time_since_epoch());
        return {.position = {static_cast<float>(10 * std::cos(angle)), static_cast<float>(10 * std::sin(angle)), 0}};
    }

    PoseBatch batch_{{.max_entities = size, .mode = ReadMode::bridge}};
};

#else

struct Crowd {
    static void receive(Stamp) {}
    static bool frame(const std::optional<RenderTime>&) { return true; }
};

#endif

} // namespace legato::soak
