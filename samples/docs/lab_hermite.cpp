// What legato lab advises for a motion with tight curves.

// clang-format off
// [advice]
#include <legato/remote.hpp>

struct Entity {
    legato::Vec3 position, velocity;
    legato::Quat rotation;
};
inline constexpr auto rules = legato::fields(
    legato::linear(&Entity::position).moving(&Entity::velocity),
    legato::rotation(&Entity::rotation));
inline constexpr auto curved = legato::hermite(rules);

constexpr std::chrono::milliseconds smoothness{13};
legato::RenderClock render_clock{{.smoothness = smoothness}};
// One for each entity:
legato::RemoteView<Entity, curved> view{{.capacity = 16}};
// [/advice]
// clang-format on

int main() {
    // Out and back between two snapshots: a straight line would not move at all.
    view.push(legato::GameTime{}, {{}, {4, 0, 0}, {}});
    view.push(legato::GameTime{std::chrono::seconds{1}}, {{}, {-4, 0, 0}, {}});
    return view.sample(legato::GameTime{std::chrono::milliseconds{500}})->state.position.x > 0.99F ? 0 : 1;
}
