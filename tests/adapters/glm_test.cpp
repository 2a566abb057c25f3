#include <legato/core.hpp>
#include <legato/glm.hpp>

#include <gtest/gtest.h>

namespace {

using namespace std::chrono_literals;

template <class Vector>
void expect_blends() {
    EXPECT_EQ(legato::blend(Vector(2), Vector(6), 0.25), Vector(3));
    EXPECT_FALSE(legato::is_finite(Vector(std::numeric_limits<typename Vector::value_type>::quiet_NaN())));
}

TEST(Glm, VectorsOfAnyLengthAndPrecisionBlend) {
    expect_blends<glm::vec<1, float>>();
    expect_blends<glm::vec2>();
    expect_blends<glm::lowp_vec3>();
    expect_blends<glm::mediump_dvec3>();
    expect_blends<glm::vec4>();
    expect_blends<glm::dvec4>();
}

template <class Number>
struct Craft {
    glm::vec<3, Number> position{}, velocity{}, spin{};
    glm::qua<Number> attitude{1, 0, 0, 0};
};

template <class Number>
constexpr auto legato_rules(const Craft<Number>*) {
    using C = Craft<Number>;
    return legato::fields(legato::linear(&C::position).moving(&C::velocity),
                          legato::rotation(&C::attitude).moving(&C::spin));
}

template <class Number>
void expect_turns() {
    const auto axis = glm::normalize(glm::vec<3, Number>{1, 2, 3});
    const auto turn = [&](double radians) { return glm::angleAxis(static_cast<Number>(radians), axis); };
    EXPECT_LT(legato::distance_between(legato::blend(turn(0.5), turn(2.5), 0.25), turn(1)), 1e-3);

    const Craft<Number> craft{.velocity = {2, 0, 0}, .spin = axis, .attitude = turn(1)};
    const Craft<Number> later = legato::extrapolate(craft, 500ms);
    EXPECT_EQ(later.position.x, 1);
    EXPECT_LT(legato::distance_between(later.attitude, turn(1.5)), 1e-5);
}

TEST(Glm, QuaternionsAreRotationsWholeOrAsFields) {
    expect_turns<float>();
    expect_turns<double>();
}

} // namespace
