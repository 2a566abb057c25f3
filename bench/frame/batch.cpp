#include "bench/frame/frame.hpp"
#include "bench/frame/guessed.hpp"

#include <legato/batch.hpp>

#include <glm/mat4x4.hpp>
#include <hwy/targets.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace legato::bench {
namespace {

class Batch {
public:
    explicit Batch(const World& world, ReadMode mode = ReadMode::hold)
        : batch{{.max_entities = world.entities(), .capacity = ring_size, .mode = mode}} {}

    void push(GameTime stamp, std::span<const Unit> units) {
        const IntegerSpan slots = units.size() == batch.size() ? IntegerSpan{} : IntegerSpan{units, &Unit::id};
        batch.push(stamp, {units, &Unit::position, &Unit::rotation}, {.slots = slots});
    }

    PoseBatch batch;
};

struct ToColumns : Batch {
    using Batch::Batch;
    std::vector<float> buffer = std::vector<float>(7 * batch.size());
    PoseColumns out = PoseColumns::in(buffer);

    void draw(GameTime time) {
        batch.advance(time);
        batch.draw_columns(out);
    }
    [[nodiscard]] Transform drawn(std::size_t id) const {
        return {{out.x[id], out.y[id], out.z[id]}, {out.qw[id], out.qx[id], out.qy[id], out.qz[id]}};
    }
};

/// Pushes each pose with its slot even when all are there, as a game would that cannot know.
struct BySlot : ToColumns {
    using ToColumns::ToColumns;

    void push(GameTime stamp, std::span<const Unit> units) {
        batch.push(stamp, {units, &Unit::position, &Unit::rotation}, {.slots = {units, &Unit::id}});
    }
};

struct ToPoses : Batch {
    using Batch::Batch;
    std::vector<Transform> out = std::vector<Transform>(batch.size());

    void draw(GameTime time) {
        batch.advance(time);
        batch.draw({out, &Transform::position, &Transform::rotation});
    }
    [[nodiscard]] Transform drawn(std::size_t id) const { return out[id]; }
};

struct ToMatrices : Batch {
    using Batch::Batch;
    std::vector<glm::mat4> out = std::vector<glm::mat4>(batch.size());

    void draw(GameTime time) {
        batch.advance(time);
        batch.draw_matrices(out);
    }
    [[nodiscard]] Transform drawn(std::size_t id) const { return {glm::vec3{out[id][3]}, glm::quat_cast(out[id])}; }
};

template <class Output>
struct Bridging : Output {
    explicit Bridging(const World& world) : Output{world, ReadMode::bridge} {}

    /// A copy of the batch draws them, after a jump of the clock has ended its glides.
    [[nodiscard]] Transform guessed(std::size_t id, GameTime time) const {
        if (!unglided) {
            unglided = this->batch;
            unglided->advance(RenderTime{time, 0, true});
        }
        std::array<Transform, 1> guess{};
        unglided->draw({guess, &Transform::position, &Transform::rotation}, {.first = id});
        return guess[0];
    }

    mutable std::optional<PoseBatch> unglided;
};

LEGATO_FRAME_BENCHMARK(batch, ToColumns);
LEGATO_FRAME_BENCHMARK(batch_by_slot, BySlot);
LEGATO_FRAME_BENCHMARK(batch_poses, ToPoses);
LEGATO_FRAME_BENCHMARK(batch_matrices, ToMatrices);
LEGATO_GUESSED_BENCHMARK(batch_bridge, Bridging<ToColumns>);
LEGATO_GUESSED_BENCHMARK(batch_bridge_matrices, Bridging<ToMatrices>);

/// Forces the target that LEGATO_VECTOR_TARGET names, such as AVX2, on the batch and on `stream`.
bool choose_target() noexcept {
    if (const char* const wanted = std::getenv("LEGATO_VECTOR_TARGET")) {
        for (const std::int64_t target : hwy::SupportedAndGeneratedTargets())
            if (std::strcmp(hwy::TargetName(target), wanted) == 0) hwy::SetSupportedTargetsForTest(target);
        if (std::strcmp(PoseBatch::vector_target(), wanted) != 0) {
            std::fprintf(stderr, "LEGATO_VECTOR_TARGET: this machine has no vector target named %s\n", wanted);
            std::exit(2);
        }
    }
    benchmark::AddCustomContext("vector_target", PoseBatch::vector_target());
    return true;
}

[[maybe_unused]] const bool target_chosen = choose_target();

} // namespace
} // namespace legato::bench
