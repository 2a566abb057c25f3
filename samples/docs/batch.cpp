// The code of docs/batch.md.

#include <legato/batch.hpp>
#include <legato/remote/render_clock.hpp>

#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>

#include <cmath>
#include <thread>
#include <vector>

using namespace std::chrono_literals;

namespace {

// [crowd]
struct Unit { // As the game decodes it.
    std::uint16_t slot;
    glm::vec3 position;
    glm::quat rotation;
};

struct Crowd {
    legato::RenderClock clock;
    legato::PoseBatch batch{{.max_entities = 10'000}};
    std::vector<glm::mat4> models = std::vector<glm::mat4>(batch.size());

    void on_packet(legato::LocalTime now, legato::GameTime sent, const std::vector<Unit>& units) {
        if (const auto stamp = clock.observe(now, sent))
            batch.push(*stamp, {units, &Unit::position, &Unit::rotation}, {.slots = {units, &Unit::slot}});
    }

    void on_frame(legato::LocalTime now) {
        batch.advance(clock.advance(now));
        batch.draw_matrices(models);
    }
};
// [/crowd]

bool crowd_moves() {
    Crowd crowd;
    for (auto time = 0ms; time <= 2s; time += 50ms) {
        const float x = static_cast<float>(time.count()) / 1000;
        crowd.on_packet(legato::LocalTime{time}, legato::GameTime{time}, {{7, {x, 0, 0}, {1, 0, 0, 0}}});
        crowd.on_frame(legato::LocalTime{time});
    }
    const float x = crowd.models[7][3].x;
    return x > 1.7F && x <= 2 && crowd.models[8] == glm::mat4{0};
}

bool crowd_bridges() {
    std::vector<glm::mat4> models(1);
    // [bridge]
    legato::RenderClock clock;
    legato::PoseBatch batch{{.max_entities = 10'000, .mode = legato::ReadMode::bridge}};

    const auto on_frame = [&](legato::LocalTime now) {
        batch.advance(clock.advance(now, batch.foresight()));
        batch.draw_matrices(models);
    };
    // [/bridge]
    for (auto time = 0ms; time <= 2050ms; time += 10ms) {
        const std::vector<Unit> units{{0, {static_cast<float>(time.count()) / 1000, 0, 0}, {1, 0, 0, 0}}};
        const legato::LocalTime now{time};
        if (time % 50ms == 0ms && time < 1900ms) // Then the link stalls.
            if (const auto stamp = clock.observe(now, legato::GameTime{time}))
                batch.push(*stamp, {units, &Unit::position, &Unit::rotation});
        on_frame(now);
    }
    return models[0][3].x > 1.9F;
}

bool jobs_draw(legato::PoseBatch& batch, legato::RenderTime time) {
    // [jobs]
    std::vector<legato::Pose> poses(batch.size());
    std::vector<legato::Source> sources(batch.size());

    const auto job = [&](std::size_t first, std::size_t count) {
        batch.draw(std::span{poses}.subspan(first, count),
                   {.first = first, .sources = std::span{sources}.subspan(first, count)});
    };
    batch.advance(time);
    std::thread other{job, std::size_t{0}, std::size_t{512}};
    job(512, batch.size() - 512);
    other.join();
    // [/jobs]
    return sources[0] == legato::Source::interpolated && std::abs(poses[0].position.x - 1) < 1e-6F &&
           sources[600] == legato::Source::none;
}

bool deltas_are_drawn() {
    legato::PoseBatch batch;
    const legato::GameTime baseline{0ms}, stamp{50ms};
    const std::vector<Unit> all{{0, {1, 0, 0}, {1, 0, 0, 0}}, {1, {}, {1, 0, 0, 0}}}, moved{all[1]};
    batch.push(baseline, {all, &Unit::position, &Unit::rotation});

    // [delta]
    batch.push(stamp, {moved, &Unit::position, &Unit::rotation},
               {.slots = {moved, &Unit::slot}, .absent = legato::Absent::unchanged_since(baseline)});
    // [/delta]
    return jobs_draw(batch, legato::GameTime{25ms});
}

} // namespace

int main() { return crowd_moves() && crowd_bridges() && deltas_are_drawn() ? 0 : 1; }
