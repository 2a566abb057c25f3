#include "tests/store/every_store.hpp"
#include "tests/store/model.hpp"
#include "tests/store/traffic.hpp"

#include <cmath>

namespace legato::test::store {
namespace {

using namespace std::chrono_literals;

float apart(Vec3 a, Vec3 b) { return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z); }

/// Half the angle, in radians, while that is small.
float apart(Quat a, Quat b) {
    const auto to = [&](float sign) {
        return std::hypot(apart(Vec3{a.x, a.y, a.z}, Vec3{b.x, b.y, b.z} * sign), a.w - b.w * sign);
    };
    return std::min(to(1), to(-1));
}

std::string describe(const Picture& picture, int id) {
    if (!picture.contains(id)) return "absent";
    const auto& [body, source, orphaned] = picture.at(id);
    return (testing::Message{} << to_string(source) << (orphaned ? ", orphaned" : "") << " at " << body.position.x
                               << ", turned " << body.rotation.w << ", in stance " << body.stance << " on "
                               << body.parent)
        .GetString();
}

/// Rotations blend within 0.02 degrees of slerp, and a chain of parents adds up such errors on a long arm.
bool alike(const Seen& drawn, const Seen& right, const Traits& traits) {
    const bool stepped =
        !traits.rules || (drawn.body.stance == right.body.stance && drawn.body.parent == right.body.parent);
    const float tolerance = traits.orphan == Orphan::unplaced ? 2e-4F : 3e-3F;
    return stepped && drawn.source == right.source && drawn.orphaned == right.orphaned &&
           apart(drawn.body.position, right.body.position) < tolerance &&
           apart(drawn.body.rotation, right.body.rotation) < tolerance;
}

testing::AssertionResult agree(const Picture& drawn, const Picture& right, const Traits& traits) {
    for (int id = 1; id < id_limit; ++id) {
        if (drawn.contains(id) ? right.contains(id) && alike(drawn.at(id), right.at(id), traits) : !right.contains(id))
            continue;
        return testing::AssertionFailure()
               << "entity " << id << " is " << describe(drawn, id) << "; the model has it " << describe(right, id);
    }
    return testing::AssertionSuccess();
}

/// Plays a match, with packets coming in between the frames. Some delays are too short, so that the store runs dry.
void play_against_model(Store& store, const Traits& traits, const Settings& settings, std::uint64_t seed) {
    const std::vector<Arrival> arrivals = make_traffic(seed, 48);
    const Duration delay = 45ms * (1 + seed % 5);
    Model model{traits, settings};
    auto next = arrivals.begin();
    int frame = 0;
    for (GameTime now = arrivals.front().when; now < arrivals.back().when + 400ms; now += 31ms, ++frame) {
        for (; next != arrivals.end() && next->when <= now; ++next) {
            store.deliver(next->packet);
            model.deliver(next->packet);
        }
        const GameTime time = std::chrono::floor<std::chrono::milliseconds>(now - delay); // Some fall on a stamp.
        ASSERT_TRUE(agree(store.draw(time), model.draw(time), traits)) << "seed " << seed << ", frame " << frame;
    }
}

template <class Kind>
class StoreProperty : public testing::Test {};
TYPED_TEST_SUITE(StoreProperty, EveryStore, );

TYPED_TEST(StoreProperty, DISABLED_DrawsWhatTheModelDraws) {
    for (std::uint64_t seed = 1; seed <= 12 && !this->HasFailure(); ++seed) {
        const Settings settings{.curved = seed % 3 != 0,
                                .mode = seed % 3 == 2 ? ReadMode::extrapolate : ReadMode::hold};
        play_against_model(*TypeParam::make(settings), TypeParam::traits, settings, seed);
    }
}

} // namespace
} // namespace legato::test::store
