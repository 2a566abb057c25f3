// A crate that the server moves without warning, drawn with no jump.

#include <legato/core.hpp>

#include <cmath>
#include <cstdio>

using namespace std::chrono_literals;

namespace {

// [crate]
struct Crate {
    legato::Pose pose; // The logical state: physics reads and writes it.
    legato::ErrorSmoother<legato::Pose> smoother;

    void on_correction(const legato::Pose& truth) {
        smoother.correct(pose, truth);
        pose = truth;
    }

    legato::Pose frame(legato::Duration elapsed) {
        smoother.advance(elapsed);
        return smoother.sample(pose); // Draw this.
    }
};
// [/crate]

// [lambda]
struct Colour {
    float hue = 0;
};

inline constexpr auto mix_colours = [](Colour a, Colour b, float t) { return Colour{a.hue + (b.hue - a.hue) * t}; };

using ColourSmoother = legato::ErrorSmoother<Colour, mix_colours>;
// [/lambda]

bool close(double a, double b) { return std::abs(a - b) < 1e-3; }

} // namespace

int main() {
    Crate crate;
    crate.on_correction({.position = {2, 0, 0}});
    const auto halfway = static_cast<double>(crate.frame(50ms).position.x);
    std::printf("50 ms after a jump of 2 m, the crate is drawn at %.1f m\n", halfway);

    // [options]
    legato::ErrorSmoother<legato::Vec3> soft{{.fade = legato::EaseOver{200ms, legato::ease::smoothstep}}};
    legato::ErrorSmoother<legato::Vec3> steady{{.fade = legato::Decay{0.85}, .snap_distance = 5}};
    legato::ErrorSmoother<legato::Vec3> by_size{{.fade = legato::AdaptiveDecay{}}};
    // [/options]
    for (auto* smoother : {&soft, &steady, &by_size}) smoother->correct({}, {6, 0, 0});

    ColourSmoother colour;
    colour.correct({0}, {1});
    colour.advance(25ms);

    double offset = 2;
    const legato::Duration elapsed = 500ms;
    // [decay]
    const legato::AdaptiveDecay decay;
    offset *= decay.retain_continuous(std::abs(offset), elapsed);
    // [/decay]

    const bool only_one_snapped = soft.easing() && !steady.easing() && by_size.easing();
    const auto hue = static_cast<double>(colour.sample({1}).hue);
    return close(halfway, 1) && only_one_snapped && close(hue, 0.25) && close(offset, 0.156) ? 0 : 1;
}
