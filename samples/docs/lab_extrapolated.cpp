// What legato lab advises for a motion that keeps its course.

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

constexpr std::chrono::milliseconds smoothness{13}, reach{100};
legato::RenderClock render_clock{
    {.smoothness = smoothness, .extrapolation = reach}};
// One for each entity:
legato::RemoteView<Entity, rules> view{
    {.capacity = 16,
     .mode = legato::ReadMode::extrapolate,
     .max_extrapolation = reach}};
// [/advice]
// clang-format on

int main() {
    view.push(legato::GameTime{}, {{}, {4, 0, 0}, {}});
    return view.sample(legato::GameTime{reach / 2})->source == legato::Source::extrapolated ? 0 : 1;
}
