#include "tests/support/allocations.hpp"

#include <legato/core/history.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <random>

namespace {

using namespace legato;
using namespace std::chrono_literals;

constexpr GameTime ms(std::int64_t count) { return GameTime{std::chrono::milliseconds{count}}; }

TEST(History, SaysHowEachSampleWasMade) {
    History<double> history;
    EXPECT_FALSE(history.sample(ms(0)));
    history.push(ms(100), 0);
    history.push(ms(200), 10);

    const auto middle = *history.sample(ms(125));
    EXPECT_EQ(middle.state, 2.5);
    EXPECT_EQ(middle.source, Source::interpolated);
    EXPECT_EQ(middle.from, ms(100));
    EXPECT_EQ(middle.to, ms(200));
    EXPECT_EQ(history.sample(ms(99))->source, Source::clamped);
    EXPECT_EQ(history.sample(ms(200))->source, Source::interpolated);
    EXPECT_EQ(history.sample(ms(201))->source, Source::held);
    EXPECT_EQ(history.sample(std::nullopt)->source, Source::newest);
}

TEST(History, DuplicatesEvictNothing) {
    History<double, 3> history;
    history.push(ms(0), 0);
    EXPECT_EQ(history.push(ms(100), 10), Outcome::added);
    EXPECT_EQ(history.push(ms(100), 10), Outcome::replaced);
    EXPECT_EQ(history.push(ms(100), 10), Outcome::replaced);
    EXPECT_EQ(history.size(), 2);
    EXPECT_EQ(history.sample(ms(50))->state, 5);
}

TEST(History, TheLaterOfTwoStatesAtOneStampWins) {
    for (const bool comes_last : {false, true}) {
        History<double> history;
        history.push(ms(0), 0);
        history.push(ms(100), 10);
        if (!comes_last) history.push(ms(100), 20);
        history.push(ms(200), 30);
        if (comes_last) history.push(ms(100), 20);
        EXPECT_EQ(history.sample(ms(100))->state, 20);
        EXPECT_NEAR(history.sample(ms(101))->state, 20.1, 1e-9);
    }
}

TEST(History, RefusesNaN) {
    History<double> history;
    history.push(ms(0), 0);
    EXPECT_EQ(history.push(ms(100), std::nan("")), Outcome::invalid);
    history.push(ms(200), 2);
    EXPECT_EQ(history.sample(ms(50))->state, 0.5);
    EXPECT_EQ(history.sample(ms(150))->state, 1.5);
}

TEST(History, NothingBlendsIntoATeleport) {
    History<double> history;
    history.push(ms(0), 0);
    history.push(ms(100), 1000, {.teleport = true});
    EXPECT_EQ(history.sample(ms(50))->state, 0);
    EXPECT_EQ(history.sample(ms(100))->state, 1000);
}

TEST(History, ACountedTeleportSurvivesLossAndReordering) {
    History<double> history;
    history.push(ms(0), 0, {.teleport_count = 255});
    history.push(ms(150), 501, {.teleport_count = 0});
    EXPECT_EQ(history.sample(ms(125))->state, 0);

    history.push(ms(100), 500, {.teleport_count = 0});
    history.push(ms(50), 1, {.teleport_count = 255});
    EXPECT_EQ(history.sample(ms(25))->state, 0.5);
    EXPECT_EQ(history.sample(ms(75))->state, 1);
    EXPECT_EQ(history.sample(ms(125))->state, 500.5);
}

TEST(History, ANewEpochStartsAfresh) {
    History<double> history;
    history.push({ms(9000), 1}, 99);
    EXPECT_EQ(history.push({ms(0), 2}, 5), Outcome::added);
    EXPECT_EQ(history.push({ms(9050), 1}, 99), Outcome::stale);
    EXPECT_EQ(history.size(), 1);
    EXPECT_EQ(history.sample(RenderTime{ms(9000), 1})->source, Source::newest);
}

TEST(History, KeepsPlainTimesWhenItMeetsItsFirstEpoch) {
    History<double> history;
    history.push(ms(0), 0);
    history.push({ms(100), 3}, 4);
    EXPECT_EQ(history.sample(RenderTime{ms(25), 3})->state, 1);
    EXPECT_EQ(history.push({ms(200), 2}, 8), Outcome::stale);
}

TEST(History, AgreesWithASortedMapUnderAnyPushes) {
    std::mt19937_64 random{7};
    for (std::size_t capacity = 2; capacity < 30; ++capacity) {
        History<double, dynamic_capacity> history{{.capacity = capacity}};
        std::map<GameTime, double> model;
        for (int i = 0; i < 300; ++i) {
            const GameTime time = ms(i + static_cast<int>(random() % 40));
            model[time] = i;
            if (model.size() > capacity) model.erase(model.begin());
            EXPECT_EQ(accepted(history.push(time, i)), model.contains(time));

            ASSERT_EQ(history.size(), model.size());
            for (const auto& [stamp, value] : model) ASSERT_EQ(history.sample(stamp)->state, value);
        }
    }
}

TEST(History, SpansTheWholeRangeOfTime) {
    History<double> history;
    history.push(GameTime::min(), 0);
    history.push(GameTime::max(), 1);
    for (const GameTime time : {GameTime::min(), ms(-1), ms(1), GameTime::max() - 1ns}) {
        EXPECT_GE(history.sample(time)->state, 0);
        EXPECT_LE(history.sample(time)->state, 1);
    }
}

TEST(History, AllocatesOnlyFromItsResource) {
    std::array<std::byte, 4096> buffer{};
    std::pmr::monotonic_buffer_resource memory{buffer.data(), buffer.size(), std::pmr::null_memory_resource()};
    EXPECT_EQ(test::allocations_in([&] {
                  History<Pose, dynamic_capacity> history{{.capacity = 8}, &memory};
                  for (int i = 0; i < 100; ++i) history.push(ms(i), {});
                  EXPECT_EQ(history.size(), 8);
              }),
              0);
    EXPECT_EQ(test::allocations_in([] { EXPECT_EQ((History<Pose, dynamic_capacity>{}.capacity()), 64); }), 1);
}

TEST(HistoryDeathTest, RefusesACapacityUnderTwo) {
    EXPECT_DEATH_IF_SUPPORTED((History<float, dynamic_capacity>{{.capacity = 1}}), "capacity must be from 2");
}

} // namespace
