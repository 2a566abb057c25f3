#pragma once

// One frame of a remote world at 60 frames a second: every third frame pushes a 20 Hz snapshot from an array of
// structs, and each frame draws every entity. The world is synthetic.

#include <legato/core/time.hpp>

#include <benchmark/benchmark.h>
#include <glm/gtc/quaternion.hpp>
#include <glm/vec3.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace legato::bench {

/// Snapshots that every kind keeps.
inline constexpr std::size_t ring_size = 8;

/// One entity in a decoded packet. Ids count from 0.
struct Unit {
    std::uint32_t id;
    glm::vec3 position;
    glm::quat rotation;
};

struct Transform {
    glm::vec3 position;
    glm::quat rotation;
};

/// The order in which a snapshot lists its entities.
enum class Order : std::uint8_t {
    steady,   ///< By id, as a server that walks an array sends them.
    shuffled, ///< Another in each snapshot, as one that sorts by priority or distance does.
};

/// Entities that swing to and fro, turning 9 degrees a snapshot.
class World {
public:
    /// Each snapshot carries every `period`th entity, in turn.
    World(std::size_t entities, std::size_t period, Order order = Order::steady);

    [[nodiscard]] std::size_t entities() const { return entities_; }
    [[nodiscard]] std::size_t period() const { return period_; }

    [[nodiscard]] std::span<const Unit> snapshot(std::size_t index) const { return cycle_[index % cycle_.size()]; }
    [[nodiscard]] static GameTime stamp(std::size_t index);
    /// The time to draw in one of the three frames after snapshot `index`: late enough that every entity blends.
    [[nodiscard]] GameTime render_time(std::size_t index, std::size_t frame) const;

    /// Whether `drawn` is where the entity should be at `time`.
    [[nodiscard]] bool agrees(std::size_t id, GameTime time, const Transform& drawn) const;

private:
    [[nodiscard]] Transform truth(std::size_t id, double snapshots) const;

    std::size_t entities_, period_;
    std::vector<std::vector<Unit>> cycle_;
};

/// Times one kind, and then checks what it drew. A kind has:
///
///     explicit Kind(const World&);
///     void push(GameTime stamp, std::span<const Unit>);
///     void draw(GameTime);                       // every entity, into memory
///     Transform drawn(std::size_t id) const;     // absent from a kind that computes nothing
template <class Kind, Order order = Order::steady>
void time_frames(benchmark::State& state, std::size_t period) {
    const World world{static_cast<std::size_t>(state.range(0)), period, order};
    Kind kind{world};
    std::size_t index = 0;
    for (; index < ring_size; ++index) kind.push(World::stamp(index), world.snapshot(index));

    GameTime time{};
    for (; state.KeepRunningBatch(3); ++index) {
        kind.push(World::stamp(index), world.snapshot(index));
        for (std::size_t frame = 0; frame < 3; ++frame) {
            time = world.render_time(index, frame);
            kind.draw(time);
            benchmark::DoNotOptimize(kind);
        }
    }

    using benchmark::Counter;
    state.counters["each"] = {static_cast<double>(world.entities()),
                              Counter::kIsIterationInvariantRate | Counter::kInvert};
    if constexpr (requires { kind.drawn(0); }) {
        for (std::size_t id = 0; id < world.entities(); id += 97)
            if (!world.agrees(id, time, kind.drawn(id))) return state.SkipWithError("an entity was drawn wrongly");
    }
}

/// Adds frame/KIND/full/N and frame/KIND/third/N.
bool add_frame_cases(const char* kind, void (*run)(benchmark::State&, std::size_t period)) noexcept;
/// Adds frame/KIND/shuffled/N, of full snapshots.
bool add_shuffled_cases(const char* kind, void (*run)(benchmark::State&, std::size_t period)) noexcept;

} // namespace legato::bench

/// At namespace scope: `LEGATO_FRAME_BENCHMARK(scene, SceneKind);`
#define LEGATO_FRAME_BENCHMARK(name, ...)                                                                              \
    [[maybe_unused]] const bool name##_added =                                                                         \
        ::legato::bench::add_frame_cases(#name, ::legato::bench::time_frames<__VA_ARGS__>)

/// The same for a kind that looks its entities up by id, so that their order matters.
#define LEGATO_SHUFFLED_BENCHMARK(name, ...)                                                                           \
    [[maybe_unused]] const bool name##_shuffled_added = ::legato::bench::add_shuffled_cases(                           \
        #name, ::legato::bench::time_frames<__VA_ARGS__, ::legato::bench::Order::shuffled>)
