#include <legato/predict.hpp>

#include <gtest/gtest.h>

namespace legato::test {
namespace {

struct Traveller {
    double x = 0;
    int portals = 0;
};

constexpr auto legato_rules(const Traveller*) {
    return fields(linear(&Traveller::x), teleport_counter(&Traveller::portals));
}

/// A portal at 10 leads to 500.
void travel(Traveller& traveller, const double& stride) {
    traveller.x += stride;
    if (traveller.portals == 0 && traveller.x >= 10) traveller = {500, 1};
}

TEST(PredictedPortal, EndsTheGlideOfAnEarlierCorrection) {
    Predictor<Traveller, double, travel> player;
    player.reconcile(0, {});
    player.predict(1, 1);
    player.reconcile(1, {2, 0});
    player.advance(std::chrono::milliseconds{1});
    ASSERT_TRUE(player.easing());

    player.predict(2, 9);
    player.advance(std::chrono::milliseconds{1});
    EXPECT_FALSE(player.easing());
    EXPECT_EQ(player.drawn().x, 500);
}

} // namespace
} // namespace legato::test
