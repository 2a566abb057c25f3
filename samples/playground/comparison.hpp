#pragma once

// Other ways to draw the same packets, and the figures that tell them apart. A game needs none of this.

#include "samples/playground/session.hpp"

namespace playground {

struct Switches {
    bool prediction = true;
    bool smoothing = true;
    bool extrapolation = false;
    bool hermite = false;
    bool bridging = false; ///< It wins over `extrapolation`.
    float smoothness_ms = static_cast<float>(1000 * legato::to_seconds(legato::RenderClockOptions{}.smoothness));

    friend bool operator==(const Switches&, const Switches&) = default;
};

/// Sets the options of a running client.
void apply(const Switches& switches, Client& client);

/// What is on screen by one method.
struct Picture {
    std::vector<Entity> entities;
    std::vector<legato::Pose> crowd;
    std::vector<Shot> shots; ///< Those that fell due in this frame.

    // Means over the last few seconds.
    double delay_ms = 0; ///< Behind the fastest packets.
    double frozen = 0;   ///< The share of frames in which the platform, which never rests, stood still.

    [[nodiscard]] const Actor* find(Id id) const;
};

class Comparison {
public:
    enum Method : std::size_t { raw, fixed, adaptive };
    static constexpr std::array methods{raw, fixed, adaptive};
    static constexpr Duration fixed_delay = 100ms;

    /// After each `Session::advance`. Make a new Comparison for each join.
    void advance(LocalTime now, const Session& session, const Switches& switches);

    [[nodiscard]] const Picture& operator[](Method method) const { return pictures_[method]; }

private:
    static constexpr auto curved_rules = legato::hermite(legato::rules_of<Actor>);
    static constexpr legato::SceneOptions plain{.max_entities = scene_options.max_entities};

    struct Frame;
    void take(Method method, const auto& scene, const std::optional<legato::RenderTime>& time, const Frame& frame);

    legato::RenderClock fixed_clock_{{.fixed_delay = fixed_delay}};
    legato::Scene<Id, Actor, Shot> raw_{plain}, fixed_{plain};
    /// Rules are part of a scene's type, so Hermite has a scene of its own, on the client's clock.
    legato::Scene<Id, Actor, Shot, curved_rules> curved_{scene_options};
    bool smoothing_ = true;
    std::optional<GameTime> newest_;
    std::optional<LocalTime> first_frame_, last_frame_;
    std::array<Picture, 3> pictures_;
    std::array<vec2, 3> platforms_{};
};

} // namespace playground
