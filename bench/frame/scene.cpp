#include "bench/frame/transform_rules.hpp"

#include <legato/remote/scene.hpp>

namespace legato::bench {
namespace {

class SceneKind {
public:
    explicit SceneKind(const World& world) : scene_{{.max_entities = world.entities(), .capacity = ring_size}} {}

    void push(GameTime stamp, std::span<const Unit> units) {
        for (const Unit& unit : units) scene_.push(stamp, unit.id, {unit.position, unit.rotation});
    }
    void draw(GameTime time) { scene_.advance(time); }

    [[nodiscard]] Transform drawn(std::size_t id) const { return scene_.find(static_cast<std::uint32_t>(id))->state; }

private:
    Scene<std::uint32_t, Transform> scene_;
};

LEGATO_FRAME_BENCHMARK(scene, SceneKind);

} // namespace
} // namespace legato::bench
