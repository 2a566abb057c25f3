#pragma once

#include <legato/core/detail/base/platform.hpp>

// Just enough math for games that bring none. Any other library's types work as well: see components.hpp.

namespace legato {

struct Vec3 {
    float x = 0, y = 0, z = 0;

    friend constexpr Vec3 operator+(Vec3 a, Vec3 b) noexcept { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend constexpr Vec3 operator-(Vec3 a, Vec3 b) noexcept { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend constexpr Vec3 operator*(Vec3 v, float s) noexcept { return {v.x * s, v.y * s, v.z * s}; }
    friend constexpr Vec3 operator*(float s, Vec3 v) noexcept { return v * s; }
    friend constexpr bool operator==(Vec3, Vec3) = default;
};

/// A rotation as a unit quaternion, with the scalar last.
struct Quat {
    float x = 0, y = 0, z = 0, w = 1;

    friend constexpr bool operator==(Quat, Quat) = default;
};

/// Seven floats with no padding.
struct Pose {
    Vec3 position{};
    Quat rotation{};

    friend constexpr bool operator==(const Pose&, const Pose&) = default;
};

} // namespace legato
