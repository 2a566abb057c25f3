#pragma once

// legato as a game uses it, for the screen benchmark: a RenderClock that drives a Scene of one entity.

#include "sim/screen.hpp"

#include <legato/core/sample.hpp>
#include <legato/remote/render_clock.hpp>
#include <legato/sync/lag_compensator.hpp>

#include <memory>

namespace legato::sim {

struct ViewerOptions {
    ReadMode mode = ReadMode::bridge;
    RenderClockOptions clock{};
    Duration max_guess = default_max_guess;
    /// If given, each snapshot declares the velocity with which this route came to it. The viewer borrows it.
    const Route* velocities = nullptr;
};

class SceneViewer {
public:
    explicit SceneViewer(const ViewerOptions& options = {});
    SceneViewer(const SceneViewer&) = delete;
    SceneViewer& operator=(const SceneViewer&) = delete;
    ~SceneViewer();

    /// A stamp that the clock refuses is `invalid`.
    Outcome receive(LocalTime now, GameTime stamp, const Point& position);
    std::optional<Shown> draw(LocalTime now);

    /// What a shot at the entity, as it was last drawn, would tell the server.
    [[nodiscard]] const Sight& sight() const noexcept { return sight_; }
    [[nodiscard]] const RenderClock& clock() const noexcept { return clock_; }

private:
    struct Scenes;

    const Route* velocities_;
    RenderClock clock_;
    std::unique_ptr<Scenes> scenes_;
    Sight sight_;
};

} // namespace legato::sim
