#include "bench/frame/frame.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <string>

namespace legato::bench {
namespace {

constexpr Duration interval = std::chrono::milliseconds{50};
/// Different orders before one comes again.
constexpr std::size_t shuffles = 8;

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): Google Benchmark owns the cases that it makes.
void add_cases(const char* kind, const char* snapshots, void (*run)(benchmark::State&, std::size_t),
               std::size_t period) {
    benchmark::RegisterBenchmark((std::string{"frame/"} + kind + "/" + snapshots).c_str(), run, period)
        ->RangeMultiplier(10)
        ->Range(1000, 1'000'000)
        ->Unit(benchmark::kMicrosecond);
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

} // namespace

World::World(std::size_t entities, std::size_t period, Order order)
    : entities_{entities}, period_{period}, cycle_((order == Order::shuffled ? shuffles : 2) * period) {
    std::mt19937 random{1}; // NOLINT(cert-msc32-c,cert-msc51-cpp): every run and every kind gets the same orders.
    for (std::size_t index = 0; index < cycle_.size(); ++index) {
        for (std::size_t id = index % period; id < entities; id += period) {
            const Transform now = truth(id, static_cast<double>(index));
            cycle_[index].push_back({static_cast<std::uint32_t>(id), now.position, now.rotation});
        }
        if (order == Order::shuffled) std::shuffle(cycle_[index].begin(), cycle_[index].end(), random);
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

bool add_frame_cases(const char* kind, void (*run)(benchmark::State&, std::size_t)) noexcept {
    add_cases(kind, "full", run, 1);
    add_cases(kind, "third", run, 3);
    return true;
}

bool add_shuffled_cases(const char* kind, void (*run)(benchmark::State&, std::size_t)) noexcept {
    add_cases(kind, "shuffled", run, 1);
    return true;
}

} // namespace legato::bench
