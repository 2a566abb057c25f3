#include "bench/frame/guessed.hpp"
#include "bench/frame/transform_rules.hpp"

#include <legato/remote/scene.hpp>

namespace legato::bench {
namespace {

/// The calls that the manual shows: a snapshot's pushes and `end_snapshot`, then `advance`, and `for_each` into the
/// game's own array.
template <bool OneByOne>
class SceneKind {
public:
    explicit SceneKind(const World& world, ReadMode mode = ReadMode::hold)
        : scene_{{.max_entities = world.entities(), .capacity = ring_size, .mode = mode}}, drawn_(world.entities()),
          absent_{world.period() == 1 ? Absent::gone() : Absent::not_sent()} {}

    void push(GameTime stamp, std::span<const Unit> units) {
        const auto transform_of = [](const Unit& unit) { return Transform{unit.position, unit.rotation}; };
        if constexpr (OneByOne)
            for (const Unit& unit : units) scene_.push(stamp, unit.id, transform_of(unit));
        else
            scene_.push_all(stamp, units, &Unit::id, transform_of);
        scene_.end_snapshot(stamp, absent_);
    }
    void draw(GameTime time) {
        scene_.advance(time);
        scene_.for_each([out = drawn_.data()](std::uint32_t id, const Transform& transform) { out[id] = transform; });
    }

    [[nodiscard]] Transform drawn(std::size_t id) const { return drawn_[id]; }

protected:
    Scene<std::uint32_t, Transform> scene_;
    std::vector<Transform> drawn_;
    Absent absent_;
};

/// The calls of SceneKind, in a scene that bridges.
class BridgingScene : public SceneKind<false> {
public:
    explicit BridgingScene(const World& world) : SceneKind{world, ReadMode::bridge} {}

    [[nodiscard]] Transform guessed(std::size_t id, GameTime time) const {
        return scene_.sample(static_cast<std::uint32_t>(id), time)->state;
    }
};

struct Body {
    glm::vec3 position, velocity;
    glm::quat rotation;

    [[nodiscard]] Transform transform() const { return {position, rotation}; }
};

constexpr auto legato_rules(const Body*) {
    return fields(linear(&Body::position).moving(&Body::velocity), rotation(&Body::rotation));
}

/// The calls of the README: a position with a declared velocity, and a `push` for each entity.
class DeclaringScene {
public:
    explicit DeclaringScene(const World& world)
        : scene_{{.max_entities = world.entities(), .capacity = ring_size, .mode = ReadMode::bridge}},
          drawn_(world.entities()) {}

    void push(GameTime stamp, std::span<const Unit> units, std::span<const glm::vec3> velocities) {
        for (const Unit& unit : units) scene_.push(stamp, unit.id, {unit.position, velocities[unit.id], unit.rotation});
        scene_.end_snapshot(stamp, Absent::gone());
    }
    void draw(GameTime time) {
        scene_.advance(time);
        scene_.for_each([out = drawn_.data()](std::uint32_t id, const Body& body) { out[id] = body.transform(); });
    }

    [[nodiscard]] Transform drawn(std::size_t id) const { return drawn_[id]; }
    [[nodiscard]] Transform guessed(std::size_t id, GameTime time) const {
        return scene_.sample(static_cast<std::uint32_t>(id), time)->state.transform();
    }

private:
    Scene<std::uint32_t, Body> scene_;
    std::vector<Transform> drawn_;
};

LEGATO_GUESSED_BENCHMARK(scene_bridge, BridgingScene);
LEGATO_GUESSED_BENCHMARK(scene_bridge_declared, DeclaringScene);
LEGATO_FRAME_BENCHMARK(scene, SceneKind<false>);
LEGATO_SHUFFLED_BENCHMARK(scene, SceneKind<false>);
LEGATO_FRAME_BENCHMARK(scene_one_by_one, SceneKind<true>);
LEGATO_SHUFFLED_BENCHMARK(scene_one_by_one, SceneKind<true>);

} // namespace
} // namespace legato::bench
