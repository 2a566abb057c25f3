#include "bench/frame/guessed.hpp"

#include <cmath>
#include <numbers>
#include <string>

namespace legato::bench {
namespace {

/// Entities repeat after this many, which keeps the making of a snapshot short.
constexpr std::size_t circles = 101;

Transform on_circle(std::size_t id, double snapshots) {
    const auto seed = static_cast<float>(id % circles);
    const double degrees = 9 * snapshots + 0.15 * std::cos(std::numbers::pi * snapshots);
    const glm::vec3 axis = glm::normalize(glm::vec3{std::sin(seed), std::cos(3 * seed), 0.5F});
    const float angle = glm::radians(static_cast<float>(std::fmod(degrees, 720)));
    const glm::vec3 spoke = glm::cross(axis, glm::vec3{0, 0, 6});
    const glm::quat turn = glm::angleAxis(angle, axis), roll = glm::angleAxis(angle, glm::normalize(spoke));
    return {glm::vec3{seed, 0, -seed} + turn * spoke, turn * roll};
}

float turn_between(const glm::quat& a, const glm::quat& b) { return std::min(glm::length(a - b), glm::length(a + b)); }

} // namespace

CirclingWorld::CirclingWorld(std::size_t entities) : units_(entities), velocities_(entities) {}

std::span<const Unit> CirclingWorld::snapshot(std::size_t index) {
    for (std::size_t id = 0; id < units_.size(); ++id) {
        if (id < circles) {
            const auto snapshots = static_cast<double>(index);
            const Transform now = on_circle(id, snapshots);
            // Over a fifth of a snapshot, of which there are 20 a second.
            velocities_[id] =
                (on_circle(id, snapshots + 0.1).position - on_circle(id, snapshots - 0.1).position) * 100.0F;
            units_[id] = {0, now.position, now.rotation};
        } else {
            units_[id] = units_[id - circles];
            velocities_[id] = velocities_[id - circles];
        }
        units_[id].id = static_cast<std::uint32_t>(id);
    }
    return units_;
}

GameTime CirclingWorld::render_time(std::size_t index, std::size_t frame) {
    const Duration interval = World::stamp(1) - World::stamp(0);
    return World::stamp(index) + static_cast<std::int64_t>(2 * frame + 1) * interval / 6;
}

bool CirclingWorld::well_guessed(std::size_t id, std::size_t index, const Transform& drawn) {
    const auto newest = static_cast<double>(index);
    const Transform held = on_circle(id, newest), truth = on_circle(id, newest + 5.0 / 6);
    return glm::distance(drawn.position, truth.position) < glm::distance(held.position, truth.position) / 2 &&
           turn_between(drawn.rotation, truth.rotation) < turn_between(held.rotation, truth.rotation) / 2;
}

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): Google Benchmark owns the cases that it makes.
bool add_guessed_cases(const char* kind, void (*run)(benchmark::State&)) noexcept {
    benchmark::RegisterBenchmark((std::string{"frame/"} + kind + "/full").c_str(), run)
        ->RangeMultiplier(10)
        ->Range(1000, 1'000'000)
        ->Unit(benchmark::kMicrosecond);
    return true;
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

} // namespace legato::bench
