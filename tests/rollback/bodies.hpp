#pragma once

#include <legato/rollback/predicted_scene.hpp>

#include <map>
#include <stdexcept>

namespace legato::test {

inline constexpr TickRate sixty{60};
inline constexpr Duration tick_length = sixty.interval();

struct Prop {
    double x = 0;
    int resets = 0, parent = 0;
};
constexpr auto legato_rules(const Prop*) {
    return fields(linear(&Prop::x), measured_by(&Prop::x), teleport_counter(&Prop::resets),
                  relative_to(&Prop::parent, &Prop::x).unless(0));
}

using Props = PredictedScene<int, Prop>;
using Places = std::map<int, double>;

inline Places drawn_xs(const Props& present) {
    Places places;
    present.for_each([&](int id, const Prop& prop) { places[id] = prop.x; });
    return places;
}

inline double x_of(const Props& present, int id) {
    if (present.find(id) == nullptr) throw std::runtime_error{"entity " + std::to_string(id) + " is not drawn"};
    return present.find(id)->state.x;
}

} // namespace legato::test
