#include "tests/remote/support.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/finite.hpp"
#include "tests/support/world.hpp"

#include <set>

namespace legato::test {
namespace {

using ActorScene = Scene<int, Actor, int>;

struct Frame {
    std::map<int, std::tuple<Actor, Source, GameTime, bool>> drawn;
    std::map<int, std::vector<std::tuple<ChangeKind, GameTime, GameTime, Actor>>> changes;
    std::vector<std::pair<int, bool>> events;

    friend bool operator==(const Frame&, const Frame&) = default;
};

/// Plays packets that each come `arrivals(packet)` after they were sent, with render time a second behind.
template <class Arrivals>
std::vector<Frame> play(const std::vector<Packet>& packets, const SceneOptions& options, Arrivals arrivals) {
    std::multimap<GameTime, const Packet*> in_flight;
    for (const Packet& packet : packets)
        for (const Duration delay : arrivals()) in_flight.emplace(packet.time + delay, &packet);

    ActorScene scene{few(options)};
    std::vector<Frame> frames;
    for (GameTime now{}; now < packets.back().time + 1s; now += 17ms) {
        for (; !in_flight.empty() && in_flight.begin()->first <= now; in_flight.erase(in_flight.begin()))
            in_flight.begin()->second->deliver(scene);
        scene.advance(now - 1s);
        if (frames.size() % 16 == 0) detail::validate(scene);

        Frame& frame = frames.emplace_back();
        scene.for_each([&](int id, const Actor& actor, const Drawn<Actor>& drawn) {
            frame.drawn[id] = {actor, drawn.source, drawn.spawned, drawn.orphaned};
        });
        for (const auto& change : scene.changes())
            frame.changes[change.id].emplace_back(change.kind, change.time, change.spawned, change.state);
        for (const auto& due : scene.events()) frame.events.emplace_back(due.event, due.late);
    }
    return frames;
}

TEST(SceneProperty, AnyOrderWithDuplicatesGivesTheSameFrames) {
    for (unsigned seed = 0; seed < 30; ++seed) {
        const std::vector<Packet> packets = make_world(seed, 120);
        SceneOptions options;
        if (seed % 2 == 0) options.smoothing.emplace();
        const auto in_order = play(packets, options, [] { return std::array{0ms}; });

        std::mt19937 random{seed};
        const auto shuffled = play(packets, options, [&] {
            std::vector<Duration> delays{1ms * (random() % 900)};
            while (random() % 3 == 0) delays.emplace_back(1ms * (random() % 2000));
            return delays;
        });
        ASSERT_GT(in_order[200].drawn.size(), 3U);
        for (std::size_t i = 0; i < in_order.size(); ++i)
            ASSERT_TRUE(shuffled[i] == in_order[i]) << "seed " << seed << ", frame " << i;
    }
}

TEST(SceneProperty, WithLossValuesAreFiniteAndEachSpawnHasAtMostOneDespawn) {
    for (unsigned seed = 0; seed < 60; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random{seed};
        const SceneOptions options{.max_entities = seed % 5 == 0 ? 6U : 32U,
                                   .capacity = seed % 3 == 0 ? 2 + seed / 3 : default_capacity,
                                   .smoothing = SmoothingOptions{}};
        std::map<int, GameTime> alive;
        std::set<int> events;
        for (const Frame& frame : play(make_world(seed, 120), options, [&] {
                 std::vector<Duration> delays;
                 while (random() % 5 < 3) delays.emplace_back(1ms * (random() % 1600));
                 return delays;
             })) {
            for (const auto& [id, changes] : frame.changes) {
                for (const auto& [kind, time, spawned, state] : changes) {
                    ASSERT_EQ(alive.contains(id), kind == ChangeKind::despawn);
                    if (kind == ChangeKind::spawn) alive[id] = spawned;
                    ASSERT_EQ(alive[id], spawned);
                    if (kind == ChangeKind::despawn) alive.erase(id);
                }
            }
            ASSERT_EQ(frame.drawn.size(), alive.size());
            for (const auto& [id, drawn] : frame.drawn) {
                ASSERT_TRUE(is_number(std::get<Actor>(drawn).x));
                ASSERT_EQ(alive.at(id), std::get<GameTime>(drawn));
            }
            for (const auto& [event, late] : frame.events) ASSERT_TRUE(events.insert(event).second);
        }
        EXPECT_FALSE(events.empty());
    }
}

TEST(SceneProperty, NoFrameAllocatesWithSpawnsAndDespawnsGoingOn) {
    const std::vector<Packet> packets = make_world(1, 600);
    ActorScene scene{few({.smoothing = SmoothingOptions{}})};
    std::size_t changes = 0;
    const auto frames = [&] {
        for (const Packet& packet : packets) {
            packet.deliver(scene);
            const int fresh_id = 100 + static_cast<int>(packet.time.time_since_epoch() / packet_interval);
            scene.push(packet.time, fresh_id, {});
            scene.despawn(packet.time + 100ms, fresh_id);
            scene.advance(packet.time - 70ms);
            changes += scene.changes().size();
        }
        EXPECT_EQ(scene.stats().full, 0U);
        scene.reset();
    };
    EXPECT_EQ(allocations_in(frames), 0U);
    EXPECT_GT(changes, 1400U);
}

TEST(SceneProperty, AnyCallsKeepItFiniteBoundedAndPaired) {
    const std::array<double, 6> values{0, 1, 7, -1e27, 1e27, std::nan("")};
    const std::array<std::int64_t, 5> eras{0, 0, INT64_MIN, INT64_MAX, 1'700'000'000'000'000'000};
    for (unsigned seed = 0; seed < 200; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random{seed};
        const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
        std::int64_t step = 0;
        const auto time = [&] {
            const std::int64_t era = eras[below(30) == 0 ? random() % 5 : seed % 5];
            const std::int64_t offset = (step / 8 + below(12)) * 50'000'000;
            return GameTime{Duration{era > 0 ? era - std::max<std::int64_t>(0, 6'000'000'000 - offset) : era + offset}};
        };
        ActorScene scene{
            {.max_entities = 4, .capacity = 2 + seed % 6, .max_events = 3, .smoothing = SmoothingOptions{}}};
        std::array<bool, 7> alive{};
        Epoch epoch = 1;
        const auto calls = [&] {
            for (; step < 1000; ++step) {
                epoch += below(300) == 0 ? 1U : 0U;
                const Stamp stamp{time(), epoch - (below(20) == 0 ? 1U : 0U)};
                detail::validate(scene);
                switch (below(9)) {
                case 0: scene.despawn(stamp, below(7)); break;
                case 1: scene.end_snapshot(stamp, {static_cast<Absent::Meaning>(below(3)), time()}); break;
                case 2: scene.push_event(stamp, random() % 50, 0, below(7)); break;
                case 3: scene.set_group(below(7), random() % max_delay_groups); break;
                case 4: {
                    std::optional<RenderTime> now;
                    if (below(40) != 0) now = {stamp.time, stamp.epoch, below(20) == 0};
                    scene.advance(now, static_cast<ReadMode>(below(3)));
                    for (const auto& change : scene.changes()) {
                        const bool spawn = change.kind == ChangeKind::spawn;
                        ASSERT_NE(std::exchange(alive[static_cast<std::size_t>(change.id)], spawn), spawn);
                    }
                    for (int id = 0; id < 7; ++id) {
                        ASSERT_EQ(scene.find(id) != nullptr, alive[static_cast<std::size_t>(id)]);
                        ASSERT_TRUE(scene.find(id) == nullptr || is_number(scene.find(id)->state.x));
                    }
                    break;
                }
                default: scene.push(stamp, below(7), {values[random() % 6], below(7), below(2)});
                }
            }
        };
        ASSERT_EQ(allocations_in(calls), 0U);
    }
}

} // namespace
} // namespace legato::test
