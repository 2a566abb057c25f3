#pragma once

#include "sim/random.hpp"

#include <legato/batch.hpp>

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace legato::test {

inline constexpr float nan = std::numeric_limits<float>::quiet_NaN();

/// Runs `check` once on each vector target that this build and this machine both have.
template <class Check>
void on_every_target(const Check& check) {
    for (std::int64_t left = hwy::SupportedTargets(); left != 0; left &= left - 1) {
        const std::int64_t target = left & -left;
        hwy::SetSupportedTargetsForTest(target);
        // A target that was not compiled falls back on another.
        if (std::string{PoseBatch::vector_target()} == hwy::TargetName(target)) {
            SCOPED_TRACE(PoseBatch::vector_target());
            check();
        }
    }
    hwy::SetSupportedTargetsForTest(0);
}

inline GameTime ms(std::int64_t count) { return GameTime{std::chrono::milliseconds{count}}; }

/// Every slot at one time.
struct Frame {
    Frame(const PoseBatch& batch, const std::optional<RenderTime>& time) : poses(batch.size()), sources(batch.size()) {
        batch.sample(time, poses, {.sources = sources});
    }

    std::vector<Pose> poses;
    std::vector<Source> sources;
};

inline double length(Vec3 v) {
    return std::hypot(static_cast<double>(v.x), static_cast<double>(v.y), static_cast<double>(v.z));
}
inline double length(Quat q) { return std::hypot(length(Vec3{q.x, q.y, q.z}), static_cast<double>(q.w)); }

/// The angle of the turn from one unit quaternion to the other.
inline double degrees_between(Quat a, Quat b) {
    const double apart = length(Quat{a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w});
    const double along = length(Quat{a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w});
    return 4 * std::atan2(std::min(apart, along), std::max(apart, along)) * 180 / std::numbers::pi;
}

inline Quat about_z(double degrees) {
    const double half = degrees * std::numbers::pi / 360;
    return {0, 0, static_cast<float>(std::sin(half)), static_cast<float>(std::cos(half))};
}

/// Any rotation, at about `scale` from the origin.
inline Pose any_pose(sim::Random& random, double scale = 1) {
    const auto any = [&](double low, double high) { return static_cast<float>(random.uniform(low, high)); };
    const Quat q{any(-1, 1), any(-1, 1), any(-1, 1), any(-1, 1)};
    const auto norm = static_cast<float>(length(q));
    return {{any(scale, 2 * scale), any(-scale, scale), any(-scale, scale)},
            {q.x / norm, q.y / norm, q.z / norm, q.w / norm}};
}

inline std::vector<Pose> any_poses(sim::Random& random, std::size_t count) {
    std::vector<Pose> poses(count);
    for (Pose& pose : poses) pose = any_pose(random);
    return poses;
}

} // namespace legato::test
