// What every store that bridges promises. Unless a test says otherwise, the rules know of no velocity.

#include "tests/store/fixture.hpp"

namespace legato::test::store {
namespace {

using namespace std::chrono_literals;

/// Entity 1 has run at 1 a snapshot, and has been drawn, up to x = 20 at 1000 ms.
template <class Kind>
class Bridging : public WithStore<Kind> {
protected:
    Bridging() { run_up({.mode = ReadMode::bridge}); }

    void run_up(const Settings& settings) {
        this->make(settings);
        for (std::int64_t tick = 0; tick <= 20; ++tick) {
            this->run(at(50 * tick), static_cast<float>(tick), 20);
            this->seen(at(50 * tick));
        }
    }

    /// A frame with no glide.
    OnAxis after_jump(std::int64_t time) { return this->seen(RenderTime{at(time), 0, true}); }

    /// Draws a frame every 10 ms, and gives the last.
    OnAxis play(std::int64_t from, std::int64_t to) {
        for (; from < to; from += 10) this->seen(at(from));
        return this->seen(at(to));
    }
};
TYPED_TEST_SUITE(Bridging, BridgingStores, );

TYPED_TEST(Bridging, GuessesSteadyMotionUpToTheCap) {
    this->run_up({.mode = ReadMode::bridge, .max_guess = 80ms});
    EXPECT_EQ(this->seen(at(1025)), guessed(20.5F));
    EXPECT_EQ(this->seen(at(1075)), guessed(21.5F));
    EXPECT_EQ(this->seen(at(1200)), held(21.6F));
    EXPECT_EQ(this->store->foresight().reach, 80ms);

    this->run_up({.mode = ReadMode::bridge, .max_guess = 0ms});
    EXPECT_EQ(this->seen(at(1025)), held(20));
    EXPECT_EQ(this->store->foresight(), Foresight{});
}

TYPED_TEST(Bridging, GuessesARotationAndNoFieldThatSteps) {
    const auto turned = [](float ticks) { return Quat{0, std::sin(ticks / 5), 0, std::cos(ticks / 5)}; };
    this->make({.mode = ReadMode::bridge});
    for (int tick = 0; tick <= 3; ++tick)
        this->store->push(at(0) + tick * 50ms, {1, {.rotation = turned(static_cast<float>(tick)), .stance = tick}});
    const Body body = this->store->draw(at(245)).at(1).body;
    EXPECT_NEAR(body.rotation.y, turned(4.9F).y, 1e-3);
    EXPECT_NEAR(body.rotation.w, turned(4.9F).w, 1e-3);
    EXPECT_EQ(body.stance, this->traits.rules ? 3 : 0);
}

TYPED_TEST(Bridging, GlidesBackFromAWrongGuess) {
    EXPECT_EQ(this->seen(at(1040)), guessed(20.8F));
    for (const int time : {1050, 3000}) this->push(at(time), 20);
    float last = 20.8F;
    for (std::int64_t time = 1050; time < 1500; time += 10) {
        const float x = this->seen(at(time)).x;
        ASSERT_TRUE(x <= last && x > last - 0.1F) << "from " << last << " to " << x << " at " << time;
        last = x;
    }
    EXPECT_EQ(this->play(1500, 2000).x, 20);
}

TYPED_TEST(Bridging, AJumpOfTheClockEndsTheGlide) {
    this->seen(at(1040));
    this->push(at(1050), 20);
    EXPECT_EQ(this->after_jump(1050), blended(20));
}

TYPED_TEST(Bridging, NeitherGuessesNorGlidesAcrossATeleport) {
    this->seen(at(1060));
    this->push(at(1050), 22, {.teleport_count = 1});
    EXPECT_EQ(this->seen(at(1070)), held(22));
    this->push(at(1100), 23, {.teleport_count = 1});
    this->push(at(1150), 24, {.teleport = true, .teleport_count = 1});
    EXPECT_EQ(this->after_jump(1125), held(23));
}

TYPED_TEST(Bridging, ForgetsAMoveThatALatePacketShowsToBeATeleportOrANewLife) {
    this->push(at(1100), 23);
    this->seen(at(1110));
    this->push(at(1050), 23, {.teleport = true});
    EXPECT_EQ(this->after_jump(1120).x, 23);
    if (!this->traits.lives) return;

    this->run_up({.mode = ReadMode::bridge});
    this->push(at(1100), 23);
    this->seen(at(1110));
    this->store->despawn(at(1050), 1);
    EXPECT_EQ(this->seen(at(1120)), held(23));
}

TYPED_TEST(Bridging, DoesNotGuessAcrossAChangeOfParent) {
    if (!this->traits.rules) return;
    this->ride(at(1000), 2, 0, 0);
    this->ride(at(1050), 1, 21, 2);
    EXPECT_EQ(this->after_jump(1075), held(21));
}

TYPED_TEST(Bridging, ANewLifeInheritsNeitherGuessNorGlide) {
    if (!this->traits.lives) return;
    this->seen(at(1040));
    this->store->despawn(at(1045), 1);
    this->push(at(1050), 21.5F);
    EXPECT_EQ(this->seen(at(1060)), held(21.5F));
}

TYPED_TEST(Bridging, DoesNotGuessWhatIsUnchangedWhateverItsVelocity) {
    if (!this->traits.absences) return;
    this->run_up({.curved = true, .mode = ReadMode::bridge});
    this->rest(1050, 1000);
    EXPECT_EQ(this->seen(at(1075)), held(20));

    this->run_up({.mode = ReadMode::bridge});
    this->rest(1050, 950); // So it has moved back, and still stands.
    EXPECT_EQ(this->after_jump(1075), held(19));
}

TYPED_TEST(Bridging, AnEntityThatIsNoLongerSentComesBackToItsLastState) {
    float furthest = 0;
    for (std::int64_t time = 1010; time < 2000; time += 10) {
        if (time % 50 == 0) this->ride(at(time), 2, 0, 0);
        RenderTime now{at(time)};
        now.buffered = true;
        furthest = std::max(furthest, this->seen(now).x);
    }
    EXPECT_GT(furthest, 21);
    EXPECT_LT(furthest, 24);
    EXPECT_EQ(this->seen(at(2000)), held(20));
}

TYPED_TEST(Bridging, TheHeartbeatsOfARestDoNotLengthenTheNextOvershoot) {
    float furthest = 0;
    for (std::int64_t time = 1010; time < 9500; time += 10) {
        if (time <= 8000 && time % 1000 == 0) this->push(at(time), 20);
        if (time > 8000 && time <= 8500 && time % 50 == 0) this->push(at(time), static_cast<float>(time - 7000) / 50);
        if (time % 50 == 0) this->ride(at(time), 2, 0, 0);
        RenderTime now{at(time)};
        now.buffered = true;
        furthest = std::max(furthest, this->seen(now).x);
    }
    EXPECT_LT(furthest, 34);
    EXPECT_EQ(this->seen(at(9500)), held(30));
}

TYPED_TEST(Bridging, ComesBackWhileTheClockWaitsForASilentServer) {
    RenderTime now{at(1050)};
    EXPECT_EQ(this->seen(now), guessed(21));
    for (; now.waited < 2s; now.waited += 10ms) this->seen(now);
    EXPECT_EQ(this->seen(now), held(20));
}

TYPED_TEST(Bridging, NoFalseStampStopsItGuessing) {
    this->push(at(0) + 20min, -1, {.teleport = true});
    this->ride(at(0) + 21min, 2, 0, 0);
    for (std::int64_t tick = 21; tick <= 300; ++tick) {
        this->push(at(50 * tick), static_cast<float>(tick));
        this->seen(at(50 * tick + 10));
    }
    EXPECT_EQ(this->seen(at(15'025)), guessed(300.5F));
}

TYPED_TEST(Bridging, SeesFurtherAheadOfACarThanOfAFighter) {
    const auto horizon_of = [&](int ticks_between_turns) {
        this->make({.mode = ReadMode::bridge});
        float x = 0;
        for (std::int64_t tick = 0; tick < 200; ++tick) {
            this->push(at(50 * tick), x += tick / ticks_between_turns % 2 == 0 ? 1.0F : -1.0F);
            this->seen(at(50 * tick));
        }
        return this->store->foresight().horizon;
    };
    EXPECT_GT(horizon_of(1000), 1s);
    EXPECT_LT(horizon_of(3), 100ms);
}

TYPED_TEST(Bridging, ANewEpochAResetAndAMoveLeaveNothingBehind) {
    for (int way = 0; way < 3; ++way) {
        this->run_up({.mode = ReadMode::bridge});
        this->push({at(1050), 1}, 21);
        this->seen(at(1090));
        if (way == 1) this->store->reset();
        if (way == 2) this->store->move_out();
        this->push({at(1050), 2}, 21.5F);
        EXPECT_EQ(this->seen(RenderTime{at(1100), 2}), held(21.5F)) << way;
    }
}

} // namespace
} // namespace legato::test::store
