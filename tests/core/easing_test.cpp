#include "tests/support/reference.hpp"

#include <legato/core/easing.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <map>

namespace {

using namespace legato;

const std::map<std::string, Easing> curves{
    {"linear", ease::linear},          {"smoothstep", ease::smoothstep}, {"ease_out_cubic", ease::out_cubic},
    {"ease_in_cubic", ease::in_cubic}, {"ease_in_quad", ease::in_quad},  {"ease_in_out_quad", ease::in_out_quad}};

TEST(Easing, HasTheKnownValues) {
    EXPECT_EQ(Easing{}(0.25), 0.25);
    EXPECT_EQ(ease::smoothstep(0.25), 0.15625);
    EXPECT_EQ(ease::out_cubic(0.25), 0.578125);
    EXPECT_EQ(ease::in_cubic(0.25), 0.015625);
    EXPECT_EQ(ease::in_quad(0.25), 0.0625);
    EXPECT_EQ(ease::in_out_quad(0.25), 0.125);
    EXPECT_EQ(ease::in_out_quad(0.75), 0.875);
}

TEST(Easing, CurvesDoNotFoldBackOutsideTheirRange) {
    for (const auto curve :
         {ease::linear, ease::smoothstep, ease::out_cubic, ease::in_cubic, ease::in_quad, ease::in_out_quad}) {
        EXPECT_EQ(curve(1.5), 1);
        EXPECT_EQ(curve(2), 1);
        EXPECT_EQ(curve(-0.5), 0);
        EXPECT_EQ(curve(std::nan("")), 0);
    }
}

TEST(Easing, TakesAnyFunctionAndLetsItOvershoot) {
    Easing easing = [scale = 4.F](float t) { return t + scale * t * (1 - t); };
    const Easing copy = easing;
    easing = ease::linear;
    EXPECT_EQ(copy(0.5), 1.5);
    EXPECT_EQ(copy(7), 1);
    EXPECT_EQ(Easing{[](auto t) { return t * t; }}(0.5), 0.25);
}

TEST(EasingConformance, MatchesTheReference) {
    LEGATO_NEED_REFERENCE("netcode/vectors/easing.csv");
    for (const auto& row : test::read_reference("netcode/vectors/easing.csv"))
        EXPECT_NEAR(curves.at(row.text("curve"))(row.number("t")), row.number("value"), 1e-4) << "line " << row.line;
}

} // namespace
