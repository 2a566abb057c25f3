#include "sim/viewer.hpp"

#include <legato/remote/scene.hpp>

namespace legato::sim {

struct MovingPoint {
    Point position{}, velocity{};
};

constexpr auto legato_rules(const MovingPoint*) {
    return fields(linear(&MovingPoint::position).moving(&MovingPoint::velocity));
}

namespace {

Point position_of(const Point& point) noexcept { return point; }
Point position_of(const MovingPoint& point) noexcept { return point.position; }

/// It looks only backward, as a server's own velocity does.
Point velocity_at(const Route& route, GameTime time) noexcept {
    constexpr Duration span = std::chrono::milliseconds{1};
    const Point from = route.at(time - span), to = route.at(time);
    const double seconds = to_seconds(span);
    return {(to[0] - from[0]) / seconds, (to[1] - from[1]) / seconds, (to[2] - from[2]) / seconds};
}

} // namespace

/// One of the two.
struct SceneViewer::Scenes {
    std::optional<Scene<int, Point>> plain;
    std::optional<Scene<int, MovingPoint>> moving;
};

SceneViewer::SceneViewer(const ViewerOptions& options)
    : velocities_{options.velocities}, clock_{options.clock}, scenes_{std::make_unique<Scenes>()} {
    const SceneOptions scene{.max_entities = 1, .mode = options.mode, .max_guess = options.max_guess};
    if (velocities_ != nullptr)
        scenes_->moving.emplace(scene);
    else
        scenes_->plain.emplace(scene);
}

SceneViewer::~SceneViewer() = default;

Outcome SceneViewer::receive(LocalTime now, GameTime stamp, const Point& position) {
    const std::optional<Stamp> accepted = clock_.observe(now, stamp);
    if (!accepted) return Outcome::invalid;
    if (scenes_->plain) return scenes_->plain->push(*accepted, 0, position);
    return scenes_->moving->push(*accepted, 0, {position, velocity_at(*velocities_, stamp)});
}

std::optional<Shown> SceneViewer::draw(LocalTime now) {
    const auto draw_with = [&](auto& scene) -> std::optional<Shown> {
        scene.advance(clock_.advance(now, scene.foresight()));
        const auto* drawn = scene.find(0);
        if (drawn == nullptr) return std::nullopt;
        sight_ = *drawn;
        return Shown{drawn->time, position_of(drawn->state)};
    };
    return scenes_->plain ? draw_with(*scenes_->plain) : draw_with(*scenes_->moving);
}

} // namespace legato::sim
