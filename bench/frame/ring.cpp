// The baselines: what games write by hand.

#include "bench/frame/frame.hpp"

#include <entt/entity/registry.hpp>

#include <array>

namespace legato::bench {
namespace {

struct Buffer {
    struct Entry {
        GameTime stamp;
        Transform transform;
    };
    std::array<Entry, ring_size> entries{};
    std::uint32_t pushed = 0;

    /// 0 is the newest.
    [[nodiscard]] const Entry& back(std::uint32_t age) const { return entries[(pushed - 1 - age) % ring_size]; }
};

struct Slerp {
    static glm::quat blend(const glm::quat& a, const glm::quat& b, float t) { return glm::slerp(a, b, t); }
};

struct Nlerp {
    static glm::quat blend(const glm::quat& a, const glm::quat& b, float t) {
        return glm::normalize(a * (1 - t) + b * (glm::dot(a, b) < 0 ? -t : t));
    }
};

template <class Rotation>
class Ring {
public:
    explicit Ring(const World& world) : entities_(world.entities()) {
        registry_.create(entities_.begin(), entities_.end());
        registry_.insert<Buffer>(entities_.begin(), entities_.end());
        registry_.insert<Transform>(entities_.begin(), entities_.end());
    }

    void push(GameTime stamp, std::span<const Unit> units) {
        auto& buffers = registry_.storage<Buffer>();
        for (const Unit& unit : units) {
            Buffer& buffer = buffers.get(entities_[unit.id]);
            buffer.entries[buffer.pushed++ % ring_size] = {stamp, {unit.position, unit.rotation}};
        }
    }

    void draw(GameTime time) {
        registry_.view<const Buffer, Transform>().each([time](const Buffer& buffer, Transform& out) {
            const std::uint32_t size = std::min(buffer.pushed, std::uint32_t{ring_size});
            if (size == 0) return;
            std::uint32_t age = 0;
            while (age + 1 < size && buffer.back(age).stamp > time) ++age;
            const auto& [from, a] = buffer.back(age);
            if (age == 0 || from > time) {
                out = a;
                return;
            }
            const auto& [to, b] = buffer.back(age - 1);
            const float t = static_cast<float>((time - from).count()) / static_cast<float>((to - from).count());
            out = {glm::mix(a.position, b.position, t), Rotation::blend(a.rotation, b.rotation, t)};
        });
    }

    [[nodiscard]] Transform drawn(std::size_t id) const { return registry_.get<Transform>(entities_[id]); }

private:
    entt::registry registry_;
    std::vector<entt::entity> entities_;
};

LEGATO_FRAME_BENCHMARK(ring_slerp, Ring<Slerp>);
LEGATO_SHUFFLED_BENCHMARK(ring_slerp, Ring<Slerp>);
LEGATO_FRAME_BENCHMARK(ring_nlerp, Ring<Nlerp>);

} // namespace
} // namespace legato::bench
