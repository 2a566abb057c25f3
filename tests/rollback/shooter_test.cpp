// Spawns, sounds and changes of timeline all at once, against a server, at several frame rates.

#include <legato/remote.hpp>
#include <legato/rollback.hpp>
#include <legato/sync.hpp>

#include "sim/link.hpp"
#include "tests/rollback/bodies.hpp"

#include <gtest/gtest.h>

namespace legato::test {
namespace {

using namespace std::chrono_literals;

constexpr int drone = 1;

/// A drone that flies at 30 m/s, and two players whose inputs count their shots. A rocket lives for 50 ticks.
struct Range {
    std::map<int, Prop> bodies{{drone, {}}};
    std::array<int, 2> shots{};
    std::vector<int> fired{}; ///< In the last tick.

    void run(std::span<const int> inputs) {
        for (auto& [id, body] : bodies) body.x += 0.5;
        std::erase_if(bodies, [](const auto& body) { return body.first != drone && body.second.x >= 25; });
        fired.clear();
        for (std::size_t player = 0; player < 2; ++player)
            if (inputs[player] > shots[player]) fired.push_back(10 * ++shots[player] + static_cast<int>(player));
        for (const int id : fired) bodies[id] = {};
    }
};

struct RangeSnapshot {
    std::int64_t tick = 0;
    Range range{};
    std::multimap<std::int64_t, int> bangs{}; ///< Of the last `told` ticks.
    InputReport report{};

    static constexpr std::int64_t told = 240;
};

struct Shooter {
    explicit Shooter(ReadMode mode) : scene{{.max_entities = 64, .mode = mode}} {}

    void receive(LocalTime now, const RangeSnapshot& snapshot) {
        pacer.observe(now, snapshot.report);
        if (const auto stamp = clock.observe(now, sixty.time_of(snapshot.tick))) {
            for (const auto& [id, body] : snapshot.range.bodies) scene.push(*stamp, id, body);
            scene.end_snapshot(*stamp, Absent::gone());
        }
        predictor.push(1, snapshot.tick, snapshot.range.shots[1]);
        const auto slot = predictor.reconcile(snapshot.tick);
        if (!slot) return;
        saved[*slot] = snapshot.range;
        bangs.begin_snapshot({snapshot.tick - RangeSnapshot::told + 1, RangeSnapshot::told});
        for (const auto& [tick, id] : snapshot.bangs) bangs.push(tick, static_cast<std::uint64_t>(id), id);
    }

    void frame(LocalTime now, int shots) {
        predictor.hold(0, shots);
        const RollbackPlan<int> plan = predictor.advance(pacer.advance(now));
        for (const auto& step : plan.steps) {
            if (step.load) range = saved[*step.load];
            if (step.run) range.run(step.inputs);
            if (step.save) saved[*step.save] = range;
            for (const auto& [id, body] : range.bodies) present.push(step.tick, id, body);
            if (!step.run) continue;
            for (const int id : range.fired) bangs.push(step.tick, static_cast<std::uint64_t>(id), id);
        }
        const auto time = clock.advance(now, scene.foresight());
        scene.advance(time);
        present.advance(plan, scene, time);
        bangs.advance(plan);
        for (const auto& due : bangs.events()) heard[due.event] += due.undone ? -1 : 1;
        for (const auto& change : present.changes()) ++(change.kind == ChangeKind::spawn ? spawns : ends)[change.id];
    }

    TickPacer pacer;
    WorldPredictor<int> predictor{{.players = 2, .snapshot_interval = 3}};
    Range range;
    std::vector<Range> saved = std::vector<Range>(predictor.slot_count());
    RenderClock clock;
    Scene<int, Prop> scene;
    Props present{{.max_entities = 64}};
    TickEvents<int> bangs;
    std::map<int, int> heard, spawns, ends;
};

enum class Mishap : std::uint8_t { none, outage, freeze, pause };

/// Ten seconds, with the mishap from 4 to 6 s. Nobody shoots in the last two.
void shoot(std::uint64_t seed, int fps, ReadMode mode, Mishap mishap) {
    sim::Random random{seed};
    const sim::LinkOptions link{.delay = 50ms, .jitter = 20ms, .loss = 0.1, .duplicates = 0.1};
    sim::Channel<RangeSnapshot> down{link, seed};
    sim::Channel<std::pair<std::int64_t, std::vector<int>>> up{link, seed + 1};
    Shooter client{mode};
    InputBuffer<int> buffer;
    RangeSnapshot server;
    GameTime server_now{};
    std::map<int, int> fired;
    std::array<int, 2> shots{};
    const Duration frame = Duration{1s} / fps;
    std::optional<Drawn<Prop>> last;

    for (LocalTime now{}; now < LocalTime{10s}; now += frame) {
        const auto during = [&](Mishap kind) { return mishap == kind && now > LocalTime{4s} && now < LocalTime{6s}; };
        for (int& count : shots)
            count += now > LocalTime{1s} && now < LocalTime{8s} && random.chance(3.0 / fps) ? 1 : 0;
        if (!during(Mishap::pause)) server_now += frame;
        while (const auto packet = up.receive(now))
            buffer.push(server_now, packet->payload.first, packet->payload.second);
        while (server.tick < sixty.tick_at(server_now)) {
            server.range.run(std::array{buffer.take(++server.tick).input, shots[1]});
            for (const int id : server.range.fired) fired[server.bangs.emplace(server.tick, id)->second] = 1;
            server.bangs.erase(server.tick - RangeSnapshot::told);
            if (server.tick % 3 != 0) continue;
            server.report = buffer.report(server_now);
            if (!during(Mishap::outage)) down.send(now, server);
        }
        if (during(Mishap::freeze)) continue;

        while (const auto packet = down.receive(now)) client.receive(now, packet->payload);
        if (now > LocalTime{1s} && random.chance(2.0 / fps)) client.present.set_predicted(drone, random.chance(0.5));
        client.frame(now, shots[0]);
        const auto [first, pending] = client.predictor.pending(0).newest(16);
        if (!during(Mishap::outage)) up.send(now, {first, {pending.begin(), pending.end()}});

        const Drawn<Prop>* drawn = client.present.find(drone);
        ASSERT_TRUE(drawn != nullptr || !last) << to_seconds(now.time_since_epoch());
        if (drawn == nullptr) continue;
        const bool calm = now > LocalTime{1s} && (mishap == Mishap::none || now < LocalTime{4s} || now > LocalTime{9s});
        const double speed = last ? (drawn->state.x - last->state.x) * fps : 30;
        // What was predicted into a pause, or guessed into an outage, has to be taken back.
        const bool overshoots = mishap == Mishap::pause || (mishap == Mishap::outage && mode == ReadMode::bridge);
        ASSERT_TRUE(speed > -1e-3 || (overshoots && !calm)) << speed << " at " << to_seconds(now.time_since_epoch());
        ASSERT_TRUE(speed < 60 || !calm) << speed << " at " << to_seconds(now.time_since_epoch());
        last = *drawn;
    }
    std::erase_if(client.heard, [](const auto& bang) { return bang.second == 0; });
    EXPECT_EQ(client.heard, fired);
    ++client.ends[drone];
    EXPECT_EQ(client.spawns, client.ends);
    fired[drone] = 1;
    if (mishap == Mishap::none) {
        EXPECT_EQ(client.spawns, fired);
    }
}

TEST(Shooter, EachShotIsHeardOnceAndSeenOnceAndADroneNeverRunsBackward) {
    std::uint64_t seed = 0;
    for (const int fps : {30, 240})
        for (const ReadMode mode : {ReadMode::hold, ReadMode::bridge})
            for (const Mishap mishap : {Mishap::none, Mishap::outage, Mishap::freeze, Mishap::pause}) {
                SCOPED_TRACE(testing::Message{} << fps << " fps, mode " << static_cast<int>(mode) << ", mishap "
                                                << static_cast<int>(mishap));
                shoot(++seed, fps, mode, mishap);
            }
}

} // namespace
} // namespace legato::test
