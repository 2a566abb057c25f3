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

/// Plays a match, with packets coming in between the frames, until long after the last. Some delays are too short, so
/// that the store runs dry. `check(time, over)` judges each frame.
template <class Check>
void play(Store& store, Model& model, std::uint64_t seed, const Check& check) {
    const std::vector<Arrival> arrivals = make_traffic(seed, 48);
    const Duration delay = 45ms * (seed % 6);
    auto next = arrivals.begin();
    const GameTime last = arrivals.back().when;
    int frame = 0;
    for (GameTime now = arrivals.front().when; now < last + 4s; now += now < last + 400ms ? 31ms : 400ms, ++frame) {
        for (; next != arrivals.end() && next->when <= now; ++next) {
            store.deliver(next->packet);
            model.deliver(next->packet);
        }
        const GameTime time = std::chrono::floor<std::chrono::milliseconds>(now - delay); // Some fall on a stamp.
        ASSERT_TRUE(check(time, now > last + 3s)) << "seed " << seed << ", frame " << frame;
    }
}

void draws_what_the_model_draws(Store& store, const Traits& traits, const Settings& settings, std::uint64_t seed) {
    Model model{traits, settings};
    play(store, model, seed, [&](GameTime time, bool) { return agree(store.draw(time), model.draw(time), traits); });
}

/// The model makes no guess. It says where one is allowed, and all else must be as if the store held. Without
/// `glides`, each frame follows a jump of the clock. With them, poses are free until the match is over.
void bridges_only_where_it_may(Store& store, const Traits& traits, const Settings& settings, std::uint64_t seed,
                               bool glides) {
    Model model{traits, settings};
    int guessed = 0;
    play(store, model, seed, [&](GameTime time, bool over) {
        const Picture drawn = store.draw(RenderTime{time, 0, !glides});
        Picture allowed = model.draw(time);
        for (auto& [id, right] : allowed) {
            if (!drawn.contains(id)) continue;
            const Seen& seen = drawn.at(id);
            if (!over && seen.source == Source::extrapolated && model.may_guess(id, time)) {
                right.source = seen.source;
                ++guessed;
            }
            if ((over || !glides) && model.is_certain(id, time, !over)) continue;
            right.body.position = seen.body.position;
            right.body.rotation = seen.body.rotation;
        }
        return agree(drawn, allowed, traits);
    });
    EXPECT_GT(guessed, 0) << "seed " << seed;
}

template <class Kind>
class StoreProperty : public testing::Test {};
TYPED_TEST_SUITE(StoreProperty, EveryStore, );

TYPED_TEST(StoreProperty, DrawsWhatTheModelDraws) {
    for (std::uint64_t seed = 1; seed <= 12; ++seed) {
        const Settings settings{.curved = seed % 3 != 0,
                                .mode = seed % 3 == 2 ? ReadMode::extrapolate : ReadMode::hold,
                                .place_orphans = seed % 4 == 0};
        draws_what_the_model_draws(*TypeParam::make(settings), TypeParam::traits, settings, seed);
    }
}

template <class Kind>
class BridgingProperty : public testing::Test {};
TYPED_TEST_SUITE(BridgingProperty, BridgingStores, );

TYPED_TEST(BridgingProperty, GuessesOnlyWhereItMayAndEndsAtTheTruth) {
    for (std::uint64_t seed = 1; seed <= 12; ++seed) {
        const Settings settings{.curved = seed % 5 < 2, .mode = ReadMode::bridge};
        bridges_only_where_it_may(*TypeParam::make(settings), TypeParam::traits, settings, seed, seed % 4 == 0);
    }
}

} // namespace
} // namespace legato::test::store
