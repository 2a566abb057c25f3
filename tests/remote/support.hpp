#pragma once

#include <legato/remote.hpp>

#include <gtest/gtest.h>

#include <string>

namespace legato::test {

using namespace std::chrono_literals;

constexpr GameTime ms(std::int64_t count) { return GameTime{std::chrono::milliseconds{count}}; }

struct Mover {
    double x = 0, speed = 0;

    friend bool operator==(Mover, Mover) = default;
};

constexpr auto legato_rules(const Mover*) {
    return fields(linear(&Mover::x).moving(&Mover::speed), measured_by(&Mover::x));
}

using MoverScene = Scene<int, Mover, char>;

/// Small, so that a test does not spend its time clearing memory.
inline SceneOptions few(SceneOptions options = {}) {
    options.max_entities = std::min<std::size_t>(options.max_entities, 32);
    options.max_events = std::min<std::size_t>(options.max_events, 32);
    return options;
}

/// Draws the frame at a time in milliseconds, and gives the entity's x; NaN if it is not on screen.
template <class AnyScene>
double x_at(AnyScene& scene, std::int64_t time, int id = 1) {
    scene.advance(ms(time));
    const auto* drawn = scene.find(id);
    return drawn != nullptr ? drawn->state.x : std::nan("");
}

/// The changes of a frame, as "+1 -1".
template <class AnyScene>
std::string changes_of(const AnyScene& scene) {
    std::string text;
    for (const auto& change : scene.changes())
        text.append(text.empty() ? "" : " ")
            .append(change.kind == ChangeKind::spawn ? "+" : "-")
            .append(std::to_string(change.id));
    return text;
}

template <class AnyScene>
std::string changes_at(AnyScene& scene, std::int64_t time) {
    scene.advance(ms(time));
    return changes_of(scene);
}

} // namespace legato::test
