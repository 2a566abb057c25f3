#pragma once

#include "formats/motion.hpp"

#include <legato/core/rules.hpp>

#include <cstdint>
#include <span>

namespace legato::tool::lab {

/// The velocity in a snapshot is measured over this much of the motion.
inline constexpr Duration velocity_span = std::chrono::milliseconds{10};

/// What the server sends of an entity.
struct Body {
    Vec3 position{};
    Quat rotation{};
    Vec3 velocity{};
};

constexpr auto legato_rules(const Body*) {
    return fields(linear(&Body::position).moving(&Body::velocity), rotation(&Body::rotation));
}

/// The truth: where an entity is at any time. It runs straight from one keyframe to the next, and at the end of the
/// motion it plays backward, so that it never teleports. It borrows the motion.
class Path {
public:
    explicit Path(const formats::Motion& motion) noexcept : keyframes_{motion.keyframes} {}

    [[nodiscard]] Pose pose_at(GameTime time) const;
    [[nodiscard]] Body body_at(GameTime time) const;
    /// The length of the motion, one way.
    [[nodiscard]] Duration duration() const noexcept { return keyframes_.back().time; }

private:
    std::span<const formats::Keyframe> keyframes_;
};

/// A synthetic player who runs from point to point in an arena, for a minute.
[[nodiscard]] formats::Motion builtin_motion(std::uint64_t seed);

} // namespace legato::tool::lab
