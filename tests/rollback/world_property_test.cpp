// A client and its server, with a TickPacer and an InputBuffer, on links that lose, repeat and reorder.

#include <legato/remote.hpp>
#include <legato/rollback.hpp>
#include <legato/sync.hpp>

#include "sim/link.hpp"
#include "tests/rollback/bodies.hpp"
#include "tests/support/allocations.hpp"

#include <gtest/gtest.h>

#include <random>

namespace legato::test {
namespace {

using namespace std::chrono_literals;

/// Two carts, and a crate that the first drags along. The crate is in only some of the snapshots.
using Yard = std::array<Prop, 3>;

void haul(Yard& yard, std::span<const int> inputs) {
    yard[0].x += inputs[0];
    yard[1].x += inputs[1];
    yard[2].x += inputs[0] > 0 ? 1 : 0;
}

struct YardSnapshot {
    std::int64_t tick = 0;
    Yard yard{};
    bool has_crate = true;
    int other_input = 0;
    InputReport report{};
};

struct YardInputs {
    std::int64_t first = 0;
    std::vector<int> inputs{};
};

struct YardClient {
    static constexpr std::int64_t cap = 24;

    explicit YardClient(std::int64_t interval)
        : predictor{{.players = 2, .window = cap, .snapshot_interval = interval}} {}

    void receive(LocalTime now, const YardSnapshot& snapshot) {
        pacer.observe(now, snapshot.report);
        predictor.push(1, snapshot.tick, snapshot.other_input);
        if (const auto stamp = clock.observe(now, sixty.time_of(snapshot.tick)))
            scene.push(*stamp, 1, snapshot.yard[1]);
        const auto slot = predictor.reconcile(snapshot.tick);
        for (std::size_t i = 0; slot && i < (snapshot.has_crate ? 3U : 2U); ++i)
            predictor.judge(saved.at(*slot)[i], snapshot.yard[i], [](Prop a, Prop b) { return a.x == b.x; });
    }

    RollbackPlan<int> frame(LocalTime now, int input) {
        predictor.hold(0, input);
        pace = pacer.advance(now);
        const RollbackPlan<int> plan = predictor.advance(pace);
        for (const auto& step : plan.steps) {
            if (step.load) yard = saved.at(*step.load);
            if (step.run) haul(yard, step.inputs);
            if (step.save) saved.at(*step.save) = yard;
            for (std::size_t i = 0; i < yard.size(); ++i) present.push(step.tick, static_cast<int>(i), yard[i]);
        }
        const auto time = clock.advance(now);
        scene.advance(time);
        present.advance(plan, scene, time);
        return plan;
    }

    TickPacer pacer;
    std::optional<Pace> pace;
    WorldPredictor<int> predictor;
    Yard yard{};
    std::vector<Yard> saved = std::vector<Yard>(predictor.slot_count());
    RenderClock clock;
    Scene<int, Prop> scene{{.max_entities = 4}};
    Props present{{.max_entities = 4}};
};

/// Twelve bad seconds with a freeze, an outage and wild packets, and then three calm ones in which nobody steers.
void play_a_match(std::uint64_t seed) {
    std::mt19937_64 random{seed};
    const auto below = [&](int limit) { return static_cast<int>(random() % static_cast<std::uint64_t>(limit)); };
    const sim::LinkOptions bad{.delay = 1ms * below(100), .jitter = 60ms, .loss = 0.25, .duplicates = 0.1};
    sim::Channel<YardSnapshot> down{bad, seed};
    sim::Channel<YardInputs> up{bad, seed + 100};
    const std::int64_t interval = 1 + below(3), start = below(2) == 0 ? -400 : 1'000'000'000;

    YardClient client{interval};
    InputBuffer<int> buffer;
    std::map<std::int64_t, Yard> truth{{start - 1, Yard{}}};
    std::map<std::int64_t, int> pressed;
    std::optional<std::int64_t> head;
    int own = 0, other = 0;
    std::size_t allocations = 0;

    for (Duration time{}; time < 15s; time += 1ms * (4 + below(30))) {
        const LocalTime now{time};
        const GameTime server_now = sixty.time_of(start) + time;
        const bool calm = time > 12s;
        if (calm) {
            down.link().set_options({.delay = 30ms});
            up.link().set_options({.delay = 30ms});
        }
        if (time > 7s && time < 7100ms) down.link().stall_until(LocalTime{9s});

        while (const auto packet = up.receive(now))
            buffer.push(server_now, packet->payload.first, packet->payload.inputs);
        for (std::int64_t tick = truth.rbegin()->first + 1; tick <= sixty.tick_at(server_now); ++tick) {
            if (!calm && below(10) == 0) other = below(3) - 1;
            Yard& yard = truth[tick] = truth.at(tick - 1);
            haul(yard, std::array{buffer.take(tick).input, other});
            if (tick % interval == 0) down.send(now, {tick, yard, below(3) == 0, other, buffer.report(server_now)});
        }
        if (time > 3s && time < 5s) continue;

        if (!calm && below(10) == 0) own = below(3) - 1;
        if (!calm && below(20) == 0) client.present.set_predicted(1, below(2) == 0);
        if (!calm && below(50) == 0) {
            const auto wild = static_cast<std::int64_t>(random()) >> below(20);
            client.predictor.push(1, wild, 99);
            if (const auto slot = client.predictor.reconcile(wild)) client.saved.at(*slot)[0].x = -1e6;
        }
        while (const auto packet = down.receive(now))
            allocations += allocations_in([&] { client.receive(now, packet->payload); });
        RollbackPlan<int> plan;
        allocations += allocations_in([&] { plan = client.frame(now, own); });
        if (!client.pace) continue;
        for (const std::int64_t tick : client.pace->ticks) pressed[tick] = own;

        // One unbroken run of ticks, from the newest snapshot or from the last frame, and with the inputs as pressed.
        ASSERT_LE(std::ssize(plan.steps), YardClient::cap);
        for (const auto& step : plan.steps) {
            ASSERT_TRUE(!step.load || &step == plan.steps.data());
            ASSERT_EQ(step.tick - (step.run ? 1 : 0), step.load ? plan.confirmed : head);
            ASSERT_TRUE(!step.run || step.status[0] == InputStatus::guessed || !pressed.contains(step.tick) ||
                        step.inputs[0] == pressed[step.tick]);
            head = step.tick;
        }
        const auto [first, pending] = client.predictor.pending(0).newest(16);
        if (!pending.empty()) up.send(now, {first, {pending.begin(), pending.end()}});
        if (!client.predictor.acknowledged()) continue;

        ASSERT_EQ(head, std::min(client.pace->ticks.last(), plan.confirmed + YardClient::cap));
        ASSERT_LE(std::abs(client.yard[0].x - truth.at(plan.confirmed)[0].x),
                  static_cast<double>(*head - plan.confirmed));
        ASSERT_TRUE(client.present.find(0) != nullptr && client.present.find(2) != nullptr);
        ASSERT_TRUE(time < 2s || client.present.find(1) != nullptr);
        if (time < 14500ms) continue;

        // By now the prediction is what the server is going to compute.
        Yard expected = truth.at(plan.confirmed);
        for (std::int64_t tick = plan.confirmed; tick < *head; ++tick) haul(expected, std::array{own, other});
        for (std::size_t i = 0; i < expected.size(); ++i) ASSERT_EQ(client.yard[i].x, expected[i].x) << i;
        ASSERT_EQ(plan.replayed, 0);
        ASSERT_NEAR(x_of(client.present, 0), expected[0].x - own * (1 - plan.alpha), 1e-5);
    }
    EXPECT_EQ(allocations, 0U);
    EXPECT_GT(client.predictor.stats().stalls, 0U);
    EXPECT_GT(client.predictor.stats().rollbacks, 20U);
}

TEST(WorldPredictorProperty, FollowsItsServerThroughAnyWeatherAndAllocatesNothing) {
    for (std::uint64_t seed = 1; seed <= 20 && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        play_a_match(seed);
    }
}

} // namespace
} // namespace legato::test
