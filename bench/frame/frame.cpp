#include "bench/frame/frame.hpp"

#include <cmath>
#include <string>

namespace legato::bench {
namespace {

constexpr Duration interval = std::chrono::milliseconds{50};

} // namespace

World::World(std::size_t entities, std::size_t period) : entities_{entities}, period_{period}, cycle_(2 * period) {
    for (std::size_t index = 0; index < cycle_.size(); ++index) {
        for (std::size_t id = index % period; id < entities; id += period) {
            const Transform now = truth(id, static_cast<double>(index));
            cycle_[index].push_back({static_cast<std::uint32_t>(id), now.position, now.rotation});
        }
    }
}

GameTime World::stamp(std::size_t index) { return GameTime{static_cast<std::int64_t>(index) * interval}; }

GameTime World::render_time(std::size_t index, std::size_t frame) const {
    return stamp(index - period_ - 1) + static_cast<std::int64_t>(2 * frame + 1) * interval / 6;
}

// An entity turns back at each of its own snapshots, so a straight blend of them is the truth.
Transform World::truth(std::size_t id, double snapshots) const {
    const double phase = snapshots - static_cast<double>(id % period_);
    const auto swing = static_cast<float>(std::abs(std::remainder(phase, 2.0 * static_cast<double>(period_))));
    const auto seed = static_cast<float>(id % 1009);
    const glm::vec3 axis = glm::normalize(glm::vec3{std::sin(seed), std::cos(3 * seed), 0.5F});
    return {glm::vec3{seed, 0, -seed} + swing * axis, glm::angleAxis(glm::radians(seed + 9 * swing), axis)};
}

bool World::agrees(std::size_t id, GameTime time, const Transform& drawn) const {
    const Transform right = truth(id, to_seconds(time.time_since_epoch()) / to_seconds(interval));
    return glm::distance(drawn.position, right.position) < 1e-3F &&
           std::abs(std::abs(glm::dot(drawn.rotation, right.rotation)) - 1) < 1e-5F;
}

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): Google Benchmark owns the cases that it makes.
bool add_frame_cases(const char* kind, void (*run)(benchmark::State&, std::size_t)) noexcept {
    for (const auto& [coverage, period] : {std::pair{"/full", std::size_t{1}}, std::pair{"/third", std::size_t{3}}}) {
        benchmark::RegisterBenchmark((std::string{"frame/"} + kind + coverage).c_str(), run, period)
            ->RangeMultiplier(10)
            ->Range(1000, 1'000'000)
            ->Unit(benchmark::kMicrosecond);
    }
    return true;
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

} // namespace legato::bench
