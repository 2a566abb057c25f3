// The work of the kind `scene`, through the C interface.

#include "bench/frame/frame.hpp"

#include <legato/legato.h>

#include <array>
#include <cstddef>
#include <memory>

namespace legato::bench {
namespace {

/// The state is a Transform, or else a whole Unit, which is too large for the scene to keep in place.
template <class State>
class CSceneKind {
public:
    explicit CSceneKind(const World& world)
        : drawn_(world.entities()), absence_{world.period() == 1 ? LEGATO_ABSENT_GONE : LEGATO_ABSENT_NOT_SENT} {
        constexpr bool w_first = offsetof(glm::quat, w) == 0;
        const std::array fields{legato_make_field(offsetof(State, position), LEGATO_FLOAT, 3, LEGATO_LINEAR),
                                legato_make_field(offsetof(State, rotation), LEGATO_FLOAT, 4,
                                                  w_first ? LEGATO_ROTATION_WXYZ : LEGATO_ROTATION)};
        legato_scene_options options = legato_default_scene_options();
        options.state = legato_make_layout(sizeof(State), fields.data(), fields.size());
        options.max_entities = world.entities();
        options.capacity = ring_size;
        scene_.reset(legato_scene_create(&options, nullptr));
    }

    void push(GameTime time, std::span<const Unit> units) {
        const legato_stamp stamp{time.time_since_epoch().count(), 0, 0};
        constexpr std::size_t start = offsetof(Unit, position) - offsetof(State, position);
        const legato_items items{
            units.data(), units.size(), sizeof(Unit), offsetof(Unit, id), LEGATO_UINT32, start, {}};
        legato_scene_push_all(scene_.get(), stamp, &items);
        legato_scene_end_snapshot(scene_.get(), stamp, absence_, 0);
    }
    void draw(GameTime time) {
        const legato_render_time frame = legato_make_render_time(time.time_since_epoch().count());
        legato_scene_advance(scene_.get(), &frame);
        const legato_entities entities = legato_scene_get_entities(scene_.get());
        for (Transform* out = drawn_.data(); const legato_entity& entity : std::span{entities.items, entities.count}) {
            const auto& state = *static_cast<const State*>(entity.state);
            out[entity.id] = {state.position, state.rotation};
        }
    }

    [[nodiscard]] Transform drawn(std::size_t id) const { return drawn_[id]; }

private:
    std::unique_ptr<legato_scene, decltype(&legato_scene_destroy)> scene_{nullptr, legato_scene_destroy};
    std::vector<Transform> drawn_;
    legato_absent absence_;
};

LEGATO_FRAME_BENCHMARK(c_scene, CSceneKind<Transform>);
LEGATO_SHUFFLED_BENCHMARK(c_scene, CSceneKind<Transform>);
LEGATO_FRAME_BENCHMARK(c_scene_large, CSceneKind<Unit>);
LEGATO_SHUFFLED_BENCHMARK(c_scene_large, CSceneKind<Unit>);

} // namespace
} // namespace legato::bench
