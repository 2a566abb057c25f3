#pragma once

#include <legato/core/detail/base/platform.hpp>

// Just enough math for games that bring none. Any other library's types work as well: see components.hpp.

namespace legato {

/// A position or a velocity.
struct Vec3 {
    float x = 0; ///< The first component.
    float y = 0; ///< The second.
    float z = 0; ///< The third.

    friend constexpr Vec3 operator+(Vec3 a, Vec3 b) noexcept { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend constexpr Vec3 operator-(Vec3 a, Vec3 b) noexcept { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend constexpr Vec3 operator*(Vec3 v, float s) noexcept { return {v.x * s, v.y * s, v.z * s}; }
    friend constexpr Vec3 operator*(float s, Vec3 v) noexcept { return v * s; }
    friend constexpr bool operator==(Vec3, Vec3) = default;
};

/// A rotation as a unit quaternion, with the scalar last.
struct Quat {
    float x = 0; ///< The axis's x, times the sine of half the angle.
    float y = 0; ///< The same for y.
    float z = 0; ///< The same for z.
    float w = 1; ///< The cosine of half the angle.

    friend constexpr bool operator==(Quat, Quat) = default;
};

/// Seven floats with no padding.
struct Pose {
    Vec3 position{}; ///< In the game's own units.
    Quat rotation{}; ///< A unit quaternion.

    friend constexpr bool operator==(const Pose&, const Pose&) = default;
};

} // namespace legato
