#include "tests/rollback/mesh.hpp"
#include "tests/support/allocations.hpp"

#include <gtest/gtest.h>

namespace legato::test {
namespace {

using namespace std::chrono_literals;

struct SpectatorTest : testing::Test {
    Machine host{{.owners = {0, 0}}};
    Spectator<Pad> spectator;
    HashWorld world;
    LocalTime now{};

    void play(int ticks) {
        for (int i = 0; i < ticks; ++i) host.step(static_cast<Pad>(host.match.tick() % 11));
    }
    Outcome feed() { return spectator.push(host.match.confirmed_inputs(spectator.wanted())); }
    std::int64_t watch() {
        const auto plan = spectator.advance(now += one_tick);
        for (const auto& step : plan.steps) world.run(step);
        return plan.ticks.count;
    }
};

TEST_F(SpectatorTest, ItsBufferHidesUnevenArrivalsAndPlaysOutAtTheEnd) {
    for (int frame = 0; frame < 203; ++frame) {
        play(1);
        if (frame % 5 == 0) feed();
        EXPECT_EQ(watch(), frame < 6 ? 0 : 1) << frame;
    }
    for (int frame = 0; frame < 20; ++frame) watch();
    feed();
    for (int frame = 0; frame < 10; ++frame) watch();
    EXPECT_EQ(world, host.world);
}

TEST_F(SpectatorTest, ItStartsFromAnyConfirmedStateAndCatchesUpAtABoundedSpeed) {
    play(2000);
    world = host.state_at(host.match.confirmed_state());
    spectator = Spectator<Pad>{{.first_tick = world.tick + 1}};
    play(120);
    for (int frame = 0; frame < 125; ++frame) {
        play(1);
        feed();
        EXPECT_LE(watch(), 2);
    }
    EXPECT_EQ(host.match.tick() - spectator.tick(), 6);
    EXPECT_EQ(world, host.history[world.tick]);
}

TEST_F(SpectatorTest, AReplayNeverHurriesAndTakesWhatItHasRoomFor) {
    play(300);
    spectator = Spectator<Pad>{{.buffer = 0, .catch_up_speed = 1, .capacity = 50}};
    const ConfirmedInputs<Pad> file = host.match.confirmed_inputs(1);
    EXPECT_EQ(spectator.push(file), Outcome::added);
    EXPECT_EQ(spectator.push(file), Outcome::full);
    const auto replay = [&] {
        for (int frame = 0; frame < 300; ++frame) {
            spectator.push(file);
            EXPECT_EQ(watch(), 1);
        }
    };
    EXPECT_EQ(allocations_in(replay), 0U);
    EXPECT_EQ(world, host.world);
}

TEST_F(SpectatorTest, OneThatFallsTooFarBehindIsToldSoAndStallsNobody) {
    play(1100);
    EXPECT_EQ(host.match.confirmed_inputs(1).first_tick, 1100 - 1023);
    EXPECT_EQ(feed(), Outcome::premature);
    EXPECT_TRUE(host.match.confirmed_inputs(INT64_MAX).inputs.empty());
}

TEST_F(SpectatorTest, WildPushesAreRefusedAndAMovedFromOneDoesNothing) {
    const std::array<Pad, 2> pads{};
    const std::array<InputStatus, 2> known{}, guessed{InputStatus::known, InputStatus::guessed};
    EXPECT_EQ(spectator.push({1, pads, guessed}), Outcome::invalid);
    EXPECT_EQ(spectator.push({1, pads, {}}), Outcome::invalid);
    EXPECT_EQ(spectator.push({1, std::span{pads}.first(1), std::span{known}.first(1)}), Outcome::invalid);
    EXPECT_EQ(spectator.push({INT64_MIN, pads, known}), Outcome::invalid);
    EXPECT_EQ(spectator.push({2, pads, known}), Outcome::premature);
    EXPECT_EQ(spectator.stats().refused, 5U);
    EXPECT_EQ(spectator.push({1, pads, known}), Outcome::added);
    EXPECT_EQ(spectator.push({1, pads, known}), Outcome::duplicate);

    const Spectator<Pad> taken = std::move(spectator);
    EXPECT_EQ(spectator.push({2, pads, known}), Outcome::full);
    for (int frame = 0; frame < 20; ++frame) EXPECT_EQ(watch(), 0);
}

} // namespace
} // namespace legato::test
