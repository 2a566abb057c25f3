#include "tests/support/allocations.hpp"
#include "tests/support/finite.hpp"
#include "tests/support/world.hpp"

#include <legato/playback.hpp>
#include <legato/remote/scene.hpp>

#include <gtest/gtest.h>

#include <set>

namespace legato::test {
namespace {

using namespace std::chrono_literals;
using ActorRecording = Recording<int, Actor, int>;

constexpr GameTime at(std::int64_t milliseconds) { return GameTime{1ms * milliseconds}; }
constexpr RecordingOptions modest{.max_entities = 64, .max_events = 1000, .place_orphans = true};

/// Each entity's state, when it spawned, and whether it is an orphan.
using Picture = std::map<int, std::tuple<Actor, GameTime, bool>>;

Picture picture(const ActorRecording& recording, GameTime time) {
    Picture drawn;
    recording.for_each(time, [&](int id, const Actor& actor, const Drawn<Actor>& how) {
        drawn[id] = {actor, how.spawned, how.orphaned};
    });
    return drawn;
}

TEST(Recording, ShowsWhatASceneShowedWhateverTheOrderOfWritesAndReads) {
    for (unsigned seed = 0; seed < 10; ++seed) {
        std::vector<Packet> packets = make_world(seed, 100);
        Scene<int, Actor, int> scene{{.max_entities = 16, .capacity = 128}};
        for (const Packet& packet : packets) packet.deliver(scene);
        std::vector<std::pair<GameTime, Picture>> frames;
        for (GameTime time = at(-25); time < at(5100); time += 12500us) {
            scene.advance(time -
                          1ns); // An orphan keeps the pose of its last frame, so draw the instant before it is one.
            scene.advance(time);
            Picture& drawn = frames.emplace_back(time, Picture{}).second;
            scene.for_each([&](int id, const Actor& actor, const Drawn<Actor>& how) {
                drawn[id] = {actor, how.spawned, how.orphaned};
            });
        }

        std::mt19937 random{seed};
        std::shuffle(packets.begin(), packets.end(), random);
        std::shuffle(frames.begin(), frames.end(), random);
        ActorRecording recording{modest}, copy{modest};
        for (const Packet& packet : packets) packet.deliver(recording);
        recording.copy_to(copy);
        EXPECT_EQ(copy.stats().events, recording.stats().events);
        for (const auto& [time, drawn] : frames) {
            ASSERT_TRUE(picture(recording, time) == drawn) << seed << " at " << time.time_since_epoch().count();
            ASSERT_TRUE(picture(copy, time) == drawn);
        }
    }
}

TEST(Recording, APlayheadThatWandersKeepsTheGameInStep) {
    for (const std::optional<Duration> keep : {std::optional<Duration>{}, std::optional<Duration>{4s}}) {
        ActorRecording recording{{.keep = keep, .max_entities = 64, .max_events = 1000}};
        std::map<int, GameTime> all_events;
        for (const Packet& packet : make_world(3, 200)) {
            packet.deliver(recording);
            for (const auto& [id, time] : packet.events) all_events[static_cast<int>(id)] = time;
        }

        std::mt19937 random{1};
        std::set<int> alive;
        std::vector<int> happened;
        GameTime time = at(-1);
        for (int frame = 0; frame < 1000; ++frame) {
            const GameTime to = frame % 10 == 0 ? at(static_cast<int>(random() % 11'000) - 500)
                                                : time + 25ms * (static_cast<int>(random() % 9) - 4);
            recording.for_each_change(time, to, [&](const Change<int, Actor>& change) {
                EXPECT_TRUE(change.kind == ChangeKind::spawn ? alive.insert(change.id).second
                                                             : alive.erase(change.id) == 1);
            });
            recording.for_each_event(time, to, [&](const TimedEvent<int, int>& timed) {
                if (!timed.undone) return happened.push_back(timed.event);
                ASSERT_EQ(happened.back(), timed.event);
                happened.pop_back();
            });
            time = to;

            std::set<int> drawn;
            recording.for_each(time, [&](int id, const Actor&) { drawn.insert(id); });
            ASSERT_EQ(alive, drawn);
            std::vector<int> due;
            for (const auto& [id, when] : all_events)
                if (when >= recording.start_time() && when <= time) due.push_back(id);
            ASSERT_EQ(happened, due);
        }
    }
}

TEST(Recording, TheLastSecondsAreWholeAndSteadyWritesDoNotAllocate) {
    const std::vector<Packet> packets = make_world(8, 2000);
    ActorRecording whole{{.max_entities = 4000, .max_events = 2000}};
    ActorRecording tail{{.keep = 2s, .max_entities = 64, .max_events = 64}};
    const auto record = [&](ActorRecording& recording, std::size_t from, std::size_t to) {
        for (std::size_t tick = from; tick < to; ++tick) {
            const GameTime time = packets[tick].time;
            for (int id = 1; id <= 4; ++id) recording.push(time, id, {static_cast<double>(tick)});
            recording.push(time, 100 + static_cast<int>(tick), {});
            recording.despawn(time + 10ms, 100 + static_cast<int>(tick));
            recording.push_event(time, tick, 0);
        }
    };
    record(whole, 0, 2000);
    record(tail, 0, 1000);
    EXPECT_EQ(allocations_in([&] { record(tail, 1000, 2000); }), 0U);
    EXPECT_EQ(tail.stats().full, 0U);
    EXPECT_LT(tail.stats().snapshots, 300U);
    EXPECT_EQ(whole.start_time(), at(0));
    EXPECT_EQ(tail.start_time(), packets.back().time - 2s);
    for (GameTime time = tail.start_time(); time <= tail.end_time(); time += 7ms)
        ASSERT_TRUE(picture(tail, time) == picture(whole, time));
    EXPECT_FALSE(tail.sample(1, tail.start_time() - 1ns));
    EXPECT_EQ(tail.push(tail.start_time() - 1ns, 1, {}), Outcome::stale);
}

TEST(Recording, OneFalseStampDoesNotEmptyTheWindow) {
    ActorRecording recording{{.keep = 2s, .max_entities = 4, .max_events = 4}};
    const GameTime next_year{24h * 365};
    recording.push(at(0), 1, {1});
    for (const int id : {1, 2}) EXPECT_EQ(recording.push(next_year, id, {9}), Outcome::premature);
    EXPECT_EQ(recording.push(at(50), 1, {2}), Outcome::added);
    EXPECT_EQ(recording.push_event(at(300'000), 1, 0), Outcome::added) << "announced ahead";
    EXPECT_EQ(recording.sample(1, at(25))->state.x, 1.5);

    EXPECT_EQ(recording.push(next_year, 1, {9}), Outcome::premature);
    EXPECT_EQ(recording.push(next_year + 50ms, 1, {9}), Outcome::added) << "the server really was away that long";
}

TEST(Recording, RefusesPastItsCapsAndBeginsAgainWithAnEpoch) {
    ActorRecording recording{{.max_entities = 1, .max_snapshots = 10, .max_events = 1}};
    EXPECT_TRUE(recording.empty());
    for (int k = 0; k < 12; ++k) EXPECT_EQ(recording.push({at(k), 1}, 1, {}), k < 10 ? Outcome::added : Outcome::full);
    EXPECT_EQ(recording.push(at(0), 2, {}), Outcome::full);
    EXPECT_EQ(recording.push_event(at(0), 1, 0), Outcome::added);
    EXPECT_EQ(recording.push_event(at(0), 1, 0), Outcome::duplicate);
    EXPECT_EQ(recording.push_event(at(0), 2, 0), Outcome::full);
    EXPECT_EQ(recording.push(at(0), 1, {std::nan("")}), Outcome::invalid);
    EXPECT_EQ(recording.stats().full, 4U);
    EXPECT_EQ(recording.end_time(), at(9));

    EXPECT_EQ(recording.push({at(3), 2}, 2, {}), Outcome::added);
    EXPECT_EQ(recording.push({at(4), 1}, 2, {}), Outcome::stale);
    EXPECT_FALSE(recording.sample(1, at(3)));
    EXPECT_EQ(recording.start_time(), at(3));
}

TEST(Recording, TheRoomOfAFormerMatchOrOfTheDeadServesOthers) {
    ActorRecording whole{{.max_entities = 8, .max_snapshots = 200}};
    for (int k = 0; k < 300; ++k) whole.push(at(k), 1, {});
    whole.reset();
    for (int k = 0; k < 100; ++k) whole.push(at(k / 5), k % 5, {});
    EXPECT_EQ(whole.stats().snapshots, 100U);

    // Each id in turn is busy, and then rests.
    ActorRecording tail{{.keep = 50ms, .max_entities = 8, .max_snapshots = 200}};
    for (int k = 0; k < 1600; ++k) tail.push(at(k), k / 200, {});
    EXPECT_EQ(tail.stats().full, 0U);
}

TEST(Recording, FindsTheLivingAmongManyDead) {
    ActorRecording recording{{.max_events = 1}};
    for (int k = 0; k < 3000; ++k) {
        const GameTime time{50ms * k};
        for (const int id : {-1, k, k + 1}) recording.push(time, id, {});
        recording.end_snapshot(time, Absent::gone());
    }
    for (int k = 1; k < 3000; k += 37) {
        const GameTime time{50ms * k};
        std::set<int> alive, changed;
        recording.for_each(time, [&](int id, const Actor&) { alive.insert(id); });
        recording.for_each_change(time - 1ms, time, [&](const auto& change) { changed.insert(change.id); });
        EXPECT_EQ(alive, (std::set{-1, k, k + 1}));
        EXPECT_EQ(changed, (std::set{k - 1, k + 1}));
    }
}

TEST(Recording, ADespawnEndsARestHoweverLateItIs) {
    ActorRecording recording{modest};
    recording.push(at(0), 1, {});
    for (int time = 10; time <= 5000; time += 10)
        recording.end_snapshot(at(time), Absent::unchanged_since(at(time - 10)));
    recording.despawn(at(50), 1);
    EXPECT_TRUE(recording.sample(1, at(49)));
    for (const int time : {50, 100, 5000}) EXPECT_FALSE(recording.sample(1, at(time))) << time;
}

TEST(Recording, AnyCallsKeepItFiniteAndItsChangesTrue) {
    const std::array<double, 5> values{0, 1, -1e27, 1e27, std::nan("")};
    const std::array<std::int64_t, 4> eras{0, INT64_MIN, INT64_MAX, -5};
    for (unsigned seed = 0; seed < 120; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random{seed};
        const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
        std::int64_t step = 0;
        const auto time = [&] {
            const std::int64_t era = eras[below(40) == 0 ? random() % 4 : seed % 4], offset = step / 8 + below(12);
            return GameTime{Duration{era > 0 ? era - std::max<std::int64_t>(0, 55 - offset) : era + offset}};
        };
        RecordingOptions options{.max_entities = 5, .max_snapshots = 20 + std::size_t{seed} * 4, .max_events = 5};
        if (seed % 3 != 0) options.keep = seed % 3 == 1 ? Duration{seed} : Duration::max();
        ActorRecording recording{options};
        for (; step < 400; ++step) {
            detail::validate(recording);
            switch (below(7)) {
            case 0: recording.despawn(time(), below(7)); break;
            case 1: recording.end_snapshot(time(), {static_cast<Absent::Meaning>(below(3)), time()}); break;
            case 2: recording.push_event(time(), random() % 50, 0); break;
            case 3: {
                const GameTime from = time(), to = time();
                auto alive = static_cast<std::int64_t>(picture(recording, from).size());
                recording.for_each_change(
                    from, to, [&](const auto& change) { alive += change.kind == ChangeKind::spawn ? 1 : -1; });
                ASSERT_EQ(alive, std::ssize(picture(recording, to)));
                for (const auto& [id, drawn] : picture(recording, to)) ASSERT_TRUE(is_number(std::get<Actor>(drawn).x));
                break;
            }
            default: recording.push(time(), below(7), {values[random() % 5], below(7), below(2)});
            }
        }
        EXPECT_LE(recording.stats().snapshots, options.max_snapshots);
    }
}

} // namespace
} // namespace legato::test
