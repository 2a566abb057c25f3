// What legato lab advises for a motion that can be guessed.

// clang-format off
// [advice]
#include <legato/remote.hpp>

legato::RenderClock render_clock;
legato::Scene<int, legato::Pose> scene{
    {.max_entities = 1000,
     .capacity = 16,
     .mode = legato::ReadMode::bridge}};

static void on_frame(legato::LocalTime now) {
    scene.advance(render_clock.advance(now, scene.foresight()));
}
// [/advice]
// clang-format on

int main() {
    // An entity moves at 1 m/s, and its snapshots stop after 3 s. It is drawn on past the last one.
    using namespace std::chrono_literals;
    for (legato::Duration now = 0s; now <= 3150ms; now += 10ms) {
        if (now % 50ms == 0s && now <= 3s)
            if (const auto stamp = render_clock.observe(legato::LocalTime{now}, legato::GameTime{now}))
                scene.push(*stamp, 1, {.position = {static_cast<float>(legato::to_seconds(now)), 0, 0}});
        on_frame(legato::LocalTime{now});
    }
    return scene.find(1)->state.position.x > 3.01F ? 0 : 1;
}
