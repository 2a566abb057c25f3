#include "tests/remote/support.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/finite.hpp"
#include "tests/support/reference.hpp"

#include <random>

namespace legato::test {
namespace {

TEST(RemoteViewConformance, MatchesTheReferenceValues) {
    LEGATO_NEED_REFERENCE("netcode/vectors/remote_view.csv");
    using Point = std::array<double, 2>;
    RemoteView<Point> view;
    for (const Row& row : read_reference("netcode/vectors/remote_view.csv")) {
        SCOPED_TRACE(row.line);
        std::optional<RenderTime> time;
        if (row.has("time_ms")) time = GameTime{from_seconds(row.number("time_ms") / 1000)};

        if (row.text("op") == "new") {
            view = RemoteView<Point>{{.capacity = static_cast<std::size_t>(row.number("a")),
                                      .max_extrapolation = from_seconds(row.number("b") / 1000)}};
        } else if (row.text("op") == "push") {
            view.push(time->time, {row.number("a"), row.number("b")}, Point{row.number("c"), row.number("d")});
        } else {
            const ReadMode past_the_end = row.number("b") != 0 ? ReadMode::extrapolate : ReadMode::hold;
            const auto drawn = view.sample(time, row.number("a") != 0 ? past_the_end : ReadMode::newest);
            ASSERT_EQ(drawn.has_value(), row.has("x"));
            if (!drawn) continue;
            EXPECT_NEAR(drawn->state[0], row.number("x"), 1e-4);
            EXPECT_NEAR(drawn->state[1], row.number("y"), 1e-4);
        }
    }
}

TEST(RemoteView, HoldsByDefaultAndTakesAModeForEachRead) {
    RemoteView<Mover> view;
    EXPECT_FALSE(view.sample(ms(0)));
    view.push(ms(0), {0, 10});
    view.push(ms(100), {1, 10});

    const auto expect = [](const std::optional<Sample<Mover>>& drawn, double x, Source source) {
        EXPECT_DOUBLE_EQ(drawn->state.x, x);
        EXPECT_EQ(drawn->source, source);
    };
    expect(view.sample(ms(50)), 0.5, Source::interpolated);
    expect(view.sample(ms(200)), 1, Source::held);
    expect(view.sample(ms(50), ReadMode::newest), 1, Source::newest);
    expect(view.sample(std::nullopt), 1, Source::newest);
    expect(view.sample(ms(-50), ReadMode::extrapolate), 0, Source::clamped);
    expect(view.sample(ms(200), ReadMode::extrapolate), 2, Source::extrapolated);
    expect(view.sample(ms(9000), ReadMode::extrapolate), 3.5, Source::held);
}

TEST(RemoteView, ExtrapolatesFromTheNewestStampWhateverTheOrderOfArrival) {
    RemoteView<double> view{{.mode = ReadMode::extrapolate}};
    view.push(ms(100), 1, 10.0);
    EXPECT_DOUBLE_EQ(view.sample(ms(300))->state, 3);
    view.push(ms(200), 2, 10.0);
    EXPECT_DOUBLE_EQ(view.sample(ms(300))->state, 3);
    view.push(ms(150), 1.5, -99.0);
    EXPECT_DOUBLE_EQ(view.sample(ms(300))->state, 3);
    view.push(ms(250), 2.5);
    EXPECT_EQ(view.sample(ms(300))->source, Source::held) << "the velocity was that of an older snapshot";
    EXPECT_EQ(view.push(ms(260), 1, std::nan("")), Outcome::invalid);
}

TEST(RemoteView, VelocityIsPerSecondWhenStampsAreTicks) {
    const TickRate rate{60};
    RemoteView<Mover> view{{.mode = ReadMode::extrapolate}};
    view.push(rate.time_of(0), {0, 10});
    EXPECT_NEAR(view.sample(rate.time_of(6))->state.x, 1, 1e-9);
}

TEST(RemoteView, AWildStampThatTheClockRefusesIsNeverTheNewest) {
    RenderClock clock;
    RemoteView<Mover> view{{.capacity = 4, .mode = ReadMode::extrapolate}};
    const auto receive = [&](std::int64_t now, std::int64_t time, Mover state) {
        if (const auto stamp = clock.observe(LocalTime{1ms * now}, ms(time))) view.push(*stamp, state);
    };
    receive(0, 1'000'000, {99, 0});
    for (int k = 1; k <= 10; ++k) receive(100 * std::int64_t{k}, 100 * std::int64_t{k}, {1.0 * k, 10});
    EXPECT_NEAR(view.sample(ms(1100))->state.x, 11, 1e-9);
}

TEST(RemoteView, MovesFarFromTheOrigin) {
    const RemoteViewOptions options{.mode = ReadMode::extrapolate, .max_extrapolation = 2s};
    RemoteView<double> wide{options};
    RemoteView<float> narrow{options};
    wide.push(ms(0), 300000, 1.0);
    narrow.push(ms(0), 300000, 1.0F);
    for (int step = 1; step <= 100; ++step) {
        const GameTime time{12300us * step};
        EXPECT_NEAR(wide.advance(time)->state, 300000 + 0.0123 * step, 1e-6);
        EXPECT_NEAR(narrow.advance(time)->state, 300000 + 0.0123 * step, 0.016);
    }
}

struct Pop {
    const char* name;
    ReadMode mode;
    std::vector<std::pair<int, Mover>> known;
    int time;
    std::pair<int, Mover> late;
    double before, after;
};

const std::vector<Pop> pops{
    {"extrapolation ends", ReadMode::extrapolate, {{0, {0, 10}}, {100, {1, 10}}}, 400, {500, {1, 0}}, 4, 1},
    {"the base moves", ReadMode::extrapolate, {{100, {1, 10}}}, 400, {200, {1.5, 0}}, 4, 1.5},
    {"a hold ends", ReadMode::hold, {{0, {0, 10}}, {100, {1, 10}}}, 400, {500, {5, 10}}, 1, 4},
    {"a late one lands at the time", ReadMode::hold, {{0, {0, 0}}, {200, {0, 0}}}, 100, {100, {5, 0}}, 0, 5},
    {"the base is replaced", ReadMode::extrapolate, {{200, {2, 10}}}, 300, {200, {2, -10}}, 3, 1},
};

TEST(Glide, LateDataMakesNoPopAndTheNewPathIsReached) {
    for (const Pop& pop : pops) {
        SCOPED_TRACE(pop.name);
        RemoteView<Mover> view{{.mode = pop.mode, .max_extrapolation = 500ms, .smoothing = SmoothingOptions{}}};
        MoverScene scene{few({.mode = pop.mode, .max_extrapolation = 500ms, .smoothing = SmoothingOptions{}})};
        const auto push = [&](const std::pair<int, Mover>& snapshot) {
            view.push(ms(snapshot.first), snapshot.second);
            scene.push(ms(snapshot.first), 1, snapshot.second);
        };
        const auto draw = [&](int time) {
            const double x = view.advance(ms(time))->state.x;
            EXPECT_EQ(x_at(scene, time), x);
            return x;
        };
        for (const auto& snapshot : pop.known) push(snapshot);
        EXPECT_NEAR(draw(pop.time), pop.before, 1e-9);
        push(pop.late);
        EXPECT_NEAR(draw(pop.time), pop.before, 1e-9);
        EXPECT_NEAR(view.sample(ms(pop.time))->state.x, pop.after, 1e-9) << "reading stays pure";

        const double share = (draw(pop.time + 50) - view.sample(ms(pop.time + 50))->state.x) / (pop.before - pop.after);
        EXPECT_GT(share, 0.05);
        EXPECT_LT(share, 0.95);
        EXPECT_EQ(draw(pop.time + 101), view.sample(ms(pop.time + 101))->state.x);
    }
}

TEST(Glide, DataThatComesInTimeIsDrawnExactly) {
    RemoteView<double> view{{.smoothing = SmoothingOptions{}}};
    const auto frames = [&] {
        for (int time = 0; time < 2000; time += 10) {
            if (time % 50 == 0) view.push(ms(time), std::sin(time));
            EXPECT_EQ(view.advance(ms(time - 60))->state, view.sample(ms(time - 60))->state);
        }
    };
    EXPECT_EQ(allocations_in(frames), 0U);
}

TEST(Glide, NeverCrossesATeleportAJumpOrAnEpoch) {
    const auto easing = [] {
        RemoteView<double> view{{.smoothing = SmoothingOptions{}}};
        view.push({ms(0), 1}, 0);
        view.advance(ms(100));
        view.push({ms(90), 1}, 9);
        EXPECT_EQ(view.advance(ms(100))->state, 0);
        return view;
    };
    for (const int when : {95, 105}) {
        auto view = easing();
        view.push(ms(when), 500, Marks{.teleport_count = 1});
        EXPECT_EQ(view.advance(ms(110))->state, 500);
    }
    EXPECT_EQ(easing().advance(RenderTime{ms(101), 1, true})->state, 9);
    auto restarted = easing();
    restarted.push({ms(100), 2}, 7);
    EXPECT_EQ(restarted.advance(RenderTime{ms(101), 2})->state, 7);
}

TEST(RemoteView, AnyCallsGiveFiniteStates) {
    std::mt19937_64 random{5};
    const std::array<std::int64_t, 6> times{INT64_MIN, -1, 0, 50'000'000, INT64_MAX - 100, INT64_MAX};
    const std::array<double, 6> values{0, 1, -1e27, 1e27, HUGE_VAL, std::nan("")};
    const auto one_of = [&](const auto& all) { return all[static_cast<std::size_t>(random() % all.size())]; };
    const auto time = [&] { return GameTime{Duration{one_of(times) ^ static_cast<int>(random() % 8)}}; };
    RemoteView<Mover> view{{.capacity = 3, .max_extrapolation = Duration::max(), .smoothing = SmoothingOptions{}}};
    for (int i = 0; i < 50'000; ++i) {
        if (random() % 20 == 0) view.reset();
        view.push({time(), static_cast<Epoch>(random() % 3)}, {one_of(values), one_of(values)});
        if (const auto drawn = view.advance(time(), static_cast<ReadMode>(random() % 3))) {
            ASSERT_TRUE(is_number(drawn->state.x));
        }
    }
}

} // namespace
} // namespace legato::test
