// RemoteViews that bridge, as EnTT components.

#include <legato/entt.hpp>
#include <legato/remote.hpp>

using namespace std::chrono_literals;

int main() {
    entt::registry registry;
    legato::RenderClock clock;
    const entt::entity car = registry.create();

    // [setup]
    using Buffer = legato::RemoteView<legato::Pose>;
    registry.ctx().emplace<legato::RemoteViewOptions>().mode = legato::ReadMode::bridge;
    // [/setup]

    for (legato::Duration elapsed{}; elapsed < 10s; elapsed += 10ms) {
        const legato::LocalTime now{elapsed};
        if (elapsed % 50ms == 0ms)
            if (const auto stamp = clock.observe(now, legato::GameTime{elapsed}))
                legato::push<Buffer>(registry, car, *stamp,
                                     {.position = {static_cast<float>(legato::to_seconds(elapsed)), 0, 0}});
        // [frame]
        legato::draw<Buffer>(registry, clock.advance(now, legato::foresight<Buffer>(registry)));
        // [/frame]
    }
    return registry.get<legato::Pose>(car).position.x > 9.97F ? 0 : 1;
}
