#pragma once

// The frames of frame.hpp at their dearest for a view that bridges: each lies past the newest snapshot, and each
// snapshot shows every guess to have been a little wrong, so every entity is guessed and gliding all the time.

#include "bench/frame/frame.hpp"

namespace legato::bench {

/// Entities that roll round circles, by about 9 degrees a snapshot, and a little faster and slower in turn.
class CirclingWorld {
public:
    explicit CirclingWorld(std::size_t entities);

    /// Valid until the next call, as a decoded packet is.
    std::span<const Unit> snapshot(std::size_t index);
    /// Those of the last snapshot, by id.
    [[nodiscard]] std::span<const glm::vec3> velocities() const { return velocities_; }
    /// The time to draw in one of the three frames after snapshot `index`: past that snapshot.
    [[nodiscard]] static GameTime render_time(std::size_t index, std::size_t frame);
    /// Whether `drawn`, in the last of those frames, is far nearer to the truth than the snapshot is.
    [[nodiscard]] static bool well_guessed(std::size_t id, std::size_t index, const Transform& drawn);

private:
    std::vector<Unit> units_;
    std::vector<glm::vec3> velocities_;
};

/// Times one kind, and then checks that it guessed and glided. Beside what frame.hpp asks for, a kind has:
///
///     Transform guessed(std::size_t id, GameTime) const;     // a pure read, which has no glide
///
/// Its `push` may take the velocities too.
template <class Kind>
void time_guessed_frames(benchmark::State& state) {
    const auto entities = static_cast<std::size_t>(state.range(0));
    CirclingWorld world{entities};
    Kind kind{World{entities, 1}};
    constexpr bool declares = requires { kind.push(GameTime{}, world.snapshot(0), world.velocities()); };
    const auto play = [&](std::size_t index, std::span<const Unit> units) {
        if constexpr (declares)
            kind.push(World::stamp(index), units, world.velocities());
        else
            kind.push(World::stamp(index), units);
        for (std::size_t frame = 0; frame < 3; ++frame) {
            kind.draw(CirclingWorld::render_time(index, frame));
            benchmark::DoNotOptimize(kind);
        }
    };
    std::size_t index = 0;
    for (; index < 4 * ring_size; ++index) play(index, world.snapshot(index));
    for (; state.KeepRunningBatch(3); ++index) {
        state.PauseTiming();
        const std::span<const Unit> units = world.snapshot(index);
        state.ResumeTiming();
        play(index, units);
    }

    using benchmark::Counter;
    state.counters["each"] = {static_cast<double>(entities), Counter::kIsIterationInvariantRate | Counter::kInvert};
    for (std::size_t id = 0; id < entities; id += 97) {
        const Transform drawn = kind.drawn(id), guess = kind.guessed(id, CirclingWorld::render_time(index - 1, 2));
        if (!CirclingWorld::well_guessed(id, index - 1, drawn)) return state.SkipWithError("an entity was not guessed");
        // With its true velocity, a position is guessed so well that its glide is over by the third frame.
        if ((drawn.position == guess.position && !declares) || drawn.rotation == guess.rotation)
            return state.SkipWithError("an entity was not gliding");
    }
}

/// Adds frame/KIND/full/N.
bool add_guessed_cases(const char* kind, void (*run)(benchmark::State&)) noexcept;

} // namespace legato::bench

/// At namespace scope: `LEGATO_GUESSED_BENCHMARK(batch_bridge, Bridging);`
#define LEGATO_GUESSED_BENCHMARK(name, ...)                                                                            \
    [[maybe_unused]] const bool name##_added =                                                                         \
        ::legato::bench::add_guessed_cases(#name, ::legato::bench::time_guessed_frames<__VA_ARGS__>)
