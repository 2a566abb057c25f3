#pragma once

#include "samples/playground/session.hpp"

namespace playground {

/// Plays a client that has no window. It runs in a square, shoots at the nearest bot, and is shoved now and then.
class Autopilot {
public:
    void play(LocalTime now, Session& session) {
        if (now >= next_shove_) {
            session.ask_for_shove();
            next_shove_ = now + 3s;
        }
        session.advance(now, decide(*session.client));
    }

private:
    static Controls decide(const Client& client) {
        constexpr std::array<Input, 4> sides{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
        const auto side = static_cast<std::size_t>(client.player.tick().value_or(0) / 40) % sides.size();
        Controls controls{sides[side]};

        float nearest = 6;
        client.scene.for_each([&](Id, const Actor& actor) {
            const vec2 way = actor.position - client.player.state().position;
            if (actor.kind == Kind::player || actor.kind == Kind::platform || glm::length(way) >= nearest) return;
            nearest = glm::length(way);
            controls.input.aim = heading_of(way);
            controls.fire = true;
        });
        return controls;
    }

    LocalTime next_shove_{};
};

} // namespace playground
