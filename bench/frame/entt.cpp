#include "bench/frame/transform_rules.hpp"

#include <legato/entt.hpp>

namespace legato::bench {
namespace {

class EnttKind {
    using Buffer = History<Transform, ring_size>;

public:
    explicit EnttKind(const World& world) : entities_(world.entities()) {
        registry_.create(entities_.begin(), entities_.end());
        registry_.insert<Buffer>(entities_.begin(), entities_.end());
        registry_.insert<Transform>(entities_.begin(), entities_.end());
    }

    void push(GameTime stamp, std::span<const Unit> units) {
        for (const Unit& unit : units)
            legato::push<Buffer>(registry_, entities_[unit.id], stamp, {unit.position, unit.rotation});
    }
    void draw(GameTime time) { legato::draw<Buffer>(registry_, time); }

    [[nodiscard]] Transform drawn(std::size_t id) const { return registry_.get<Transform>(entities_[id]); }

private:
    entt::registry registry_;
    std::vector<entt::entity> entities_;
};

LEGATO_FRAME_BENCHMARK(entt, EnttKind);

} // namespace
} // namespace legato::bench
