#include "tests/batch/support.hpp"
#include "tests/support/finite.hpp"

#include <legato/remote/scene.hpp>

#include <functional>
#include <limits>
#include <set>

namespace legato::test {
namespace {

using namespace std::chrono_literals;

struct Unit {
    std::uint32_t slot = 0;
    Pose pose;
    Marks marks;
};

/// Seeded traffic for one batch: snapshots that are whole or partial, in order or late, new or repeated.
class Traffic {
public:
    explicit Traffic(std::uint64_t seed, bool bad_poses = true)
        : random{seed}, slots{1 + below(70)}, bad_poses_{bad_poses} {}

    std::size_t below(std::size_t limit) { return static_cast<std::size_t>(random.next() % limit); }

    /// Stamps lie unevenly, a month into the game.
    [[nodiscard]] static GameTime stamp(std::int64_t tick) { return ms(2'600'000'000 + tick * 50 + tick * tick % 23); }

    std::int64_t next_tick(std::size_t lateness) {
        if (random.chance(0.4)) return newest_ - static_cast<std::int64_t>(below(lateness + 1));
        return newest_ += random.chance(0.2) ? 2 : 1;
    }

    /// Makes up a packet, and pushes it.
    Outcome push(PoseBatch& batch, GameTime time, Absent absent = Absent::not_sent()) {
        const bool whole = random.chance(0.5), listed = random.chance(0.5);
        const std::size_t first = whole ? 0 : below(slots), end = whole ? slots : first + 1 + below(slots - first);
        const double share = whole || !listed ? 1 : random.uniform();
        packet.clear();
        for (std::size_t slot = first; slot < end; ++slot)
            if (random.chance(share)) packet.push_back(any_unit(slot));
        if (listed && random.chance(0.5))
            for (std::size_t i = packet.size(); i > 1; --i) std::swap(packet[i - 1], packet[below(i)]);
        if (listed && !packet.empty() && random.chance(0.2)) packet.push_back(any_unit(packet.back().slot));

        const Unit none, &head = packet.empty() ? none : packet.front();
        const std::size_t size = packet.size(), stride = sizeof(Unit);
        return batch.push(time, {size, &head.pose.position.x, stride, &head.pose.rotation.x, stride},
                          {.slots = listed ? IntegerSpan{packet, &Unit::slot} : IntegerSpan{},
                           .first = first,
                           .teleport_counts = {size, &head.marks.teleport_count, stride},
                           .teleports = {size, &head.marks.teleport, stride},
                           .absent = absent});
    }

    /// Times from the oldest of the `kept` stamps to past the newest, some of them on a stamp.
    std::vector<GameTime> times(const std::set<GameTime>& kept) {
        std::vector<GameTime> result{*std::next(kept.begin(), static_cast<std::ptrdiff_t>(below(kept.size())))};
        const Duration span = *kept.rbegin() - *kept.begin() + std::chrono::milliseconds{30};
        for (int i = 0; i < 2; ++i) result.push_back(*kept.begin() + random.uniform(Duration{}, span));
        return result;
    }

    sim::Random random;
    std::size_t slots;
    std::vector<Unit> packet;

private:
    Unit any_unit(std::size_t slot) {
        Pose pose = any_pose(random, std::pow(10.0, static_cast<double>(slot % 9) - 2));
        if (slot % 3 == 0) pose.rotation = about_z(random.uniform(-20, 20));
        if (bad_poses_ && random.chance(mishaps_)) pose.position.y = nan;
        if (random.chance(mishaps_)) counts_[slot] += 85;
        return {static_cast<std::uint32_t>(slot), pose, {random.chance(mishaps_), counts_[slot]}};
    }

    bool bad_poses_;
    // Where mishaps are rare, whole vectors take the fast paths.
    double mishaps_ = random.chance(0.5) ? 0.002 : 0.05;
    std::vector<std::uint8_t> counts_ = std::vector<std::uint8_t>(slots);
    std::int64_t newest_ = 20;
};

void keep(std::set<GameTime>& kept, GameTime stamp, std::size_t capacity) {
    kept.insert(stamp);
    if (kept.size() > capacity) kept.erase(kept.begin());
}

testing::AssertionResult agrees(const Frame& frame, std::size_t slot, const Sample<Pose>& right) {
    const Pose& drawn = frame.poses[slot];
    const double off = length(drawn.position - right.state.position);
    const double turned = degrees_between(drawn.rotation, right.state.rotation);
    if (frame.sources[slot] == right.source && off <= 1e-5 * length(right.state.position) && turned <= 0.1)
        return testing::AssertionSuccess();
    return testing::AssertionFailure() << "slot " << slot << " is " << to_string(frame.sources[slot]) << " for "
                                       << to_string(right.source) << ", " << off << " and " << turned << " degrees off";
}

/// A Scene that has had the same calls. It is made anew for each read, since its time cannot go back.
class Twin {
public:
    using PoseScene = Scene<std::size_t, Pose>;

    void push(GameTime stamp, const std::vector<Unit>& units) {
        for (const Unit& unit : units)
            calls_.emplace_back([=](PoseScene& to) { to.push(stamp, unit.slot, unit.pose, unit.marks); });
    }
    void despawn(GameTime stamp, std::size_t slot) {
        calls_.emplace_back([=](PoseScene& to) { to.despawn(stamp, slot); });
    }
    void end_snapshot(GameTime stamp, Absent absent) {
        calls_.emplace_back([=](PoseScene& to) { to.end_snapshot(stamp, absent); });
    }

    testing::AssertionResult draws_as(const PoseBatch& batch, std::vector<GameTime> times) {
        scene_.reset();
        for (const auto& call : calls_) call(scene_);
        std::ranges::sort(times);
        for (const GameTime time : times) {
            scene_.advance(time);
            const Frame frame{batch, time};
            for (std::size_t slot = 0; slot < batch.size(); ++slot) {
                const Drawn<Pose>* drawn = scene_.find(slot);
                if (auto same = agrees(frame, slot, drawn != nullptr ? *drawn : Drawn<Pose>{}); !same) return same;
            }
        }
        return testing::AssertionSuccess();
    }

private:
    std::vector<std::function<void(PoseScene&)>> calls_;
    PoseScene scene_{{.max_entities = 70, .group_delays = {Duration::zero()}}};
};

void compare_with_scene(std::uint64_t seed) {
    Traffic traffic{seed};
    const std::size_t capacity = 2 + traffic.below(10);
    PoseBatch batch{{.max_entities = traffic.slots, .capacity = capacity}};
    Twin twin;
    std::set<GameTime> kept;
    std::set<std::pair<GameTime, std::size_t>> sent;

    for (int step = 0; step < 40; ++step) {
        const GameTime stamp = Traffic::stamp(traffic.next_tick(6));
        const bool too_old = kept.size() == capacity && !kept.contains(stamp) && stamp < *std::next(kept.begin());
        const Outcome outcome = traffic.push(batch, stamp);
        detail::validate(batch);
        if (outcome == Outcome::invalid) continue;
        ASSERT_EQ(outcome == Outcome::stale, too_old) << "seed " << seed << ", step " << step;
        if (too_old) continue;

        keep(kept, stamp, capacity);
        twin.push(stamp, traffic.packet);
        Outcome right = stamp < *kept.rbegin() ? Outcome::inserted : Outcome::added;
        for (const Unit& unit : traffic.packet)
            if (is_finite(unit.pose) && !sent.emplace(stamp, unit.slot).second) right = Outcome::replaced;
        ASSERT_EQ(outcome, right) << "seed " << seed << ", step " << step;
        ASSERT_TRUE(twin.draws_as(batch, traffic.times(kept))) << "seed " << seed << ", step " << step;
    }
}

TEST(PoseBatchProperty, DrawsWhatASceneDraws) {
    on_every_target([] {
        for (std::uint64_t seed = 1; seed <= 20 && !HasFailure(); ++seed) compare_with_scene(seed);
    });
}

void compare_lives_with_scene(std::uint64_t seed) {
    constexpr std::size_t capacity = 10; // No baseline of a late snapshot has been dropped.
    // A bad pose keeps its entity from being absent, where a Scene does not remember what it has refused.
    Traffic traffic{seed, false};
    PoseBatch batch{{.max_entities = traffic.slots, .capacity = capacity}};
    Twin twin;
    std::set<GameTime> kept;
    std::set<std::pair<GameTime, std::size_t>> despawned;

    for (int step = 0; step < 40; ++step) {
        const std::int64_t tick = traffic.next_tick(3);
        const GameTime stamp = Traffic::stamp(tick);
        if (traffic.random.chance(0.2)) {
            const std::size_t slot = traffic.below(traffic.slots);
            ASSERT_EQ(accepted(batch.despawn(stamp, slot)), despawned.emplace(stamp, slot).second);
            twin.despawn(stamp, slot);
        } else {
            const GameTime baseline = Traffic::stamp(tick - 1 - static_cast<std::int64_t>(traffic.below(4)));
            const Absent meanings[] = {Absent::not_sent(), Absent::not_sent(), Absent::gone(),
                                       Absent::unchanged_since(baseline), Absent::unchanged_since(baseline)};
            const Absent absent = meanings[traffic.below(std::size(meanings))];
            ASSERT_TRUE(accepted(traffic.push(batch, stamp, absent)));
            twin.push(stamp, traffic.packet);
            if (absent.meaning != Absent::Meaning::not_sent) twin.end_snapshot(stamp, absent);
        }
        detail::validate(batch);
        keep(kept, stamp, capacity);
        ASSERT_TRUE(twin.draws_as(batch, traffic.times(kept))) << "seed " << seed << ", step " << step;
    }
}

TEST(PoseBatchProperty, DrawsWhatASceneDrawsWithAbsencesAndDespawns) {
    on_every_target([] {
        for (std::uint64_t seed = 1; seed <= 15 && !HasFailure(); ++seed) compare_lives_with_scene(seed);
    });
}

void call_arbitrarily(std::uint64_t seed) {
    using Limits = std::numeric_limits<float>;
    Traffic traffic{seed};
    const auto one_of = [&]<class T>(std::initializer_list<T> all) { return all.begin()[traffic.below(all.size())]; };
    std::int64_t calls = 0;
    const auto any_time = [&] {
        const Duration step{traffic.below(6)};
        if (seed % 4 == 0) return GameTime{(++calls / 4 + step.count()) * (seed % 8 == 0 ? 1ns : 20ms)}; // It flows.
        return one_of({GameTime::min() + step, GameTime::max() - step, GameTime{step}, GameTime{step * 50'000'000}});
    };
    const auto any_stamp = [&] { return Stamp{any_time(), traffic.random.chance(0.05) ? one_of({1U, 2U, ~0U}) : 0U}; };
    const auto any_float = [&] {
        if (traffic.random.chance(0.9)) return one_of({0.0F, 1.0F, -1.0F, 1e-6F, 1e-20F, 5e17F, -5e17F});
        return one_of({nan, Limits::infinity(), Limits::max(), Limits::lowest(), Limits::denorm_min()});
    };
    PoseBatch batch{{.max_entities = traffic.slots,
                     .capacity = 2 + traffic.below(5),
                     .mode = seed % 2 == 0 ? ReadMode::bridge : ReadMode::hold}};

    for (int step = 0; step < 100; ++step) {
        std::vector<Pose> poses(traffic.below(80));
        std::vector<std::int64_t> slots;
        for (Pose& pose : poses) {
            pose = {{any_float(), any_float(), any_float()}, {any_float(), any_float(), any_float(), any_float()}};
            const auto slot = static_cast<std::int64_t>(slots.size());
            slots.push_back(one_of({slot, slot, slot, -slot, INT64_MIN + slot, (std::int64_t{1} << 32) + slot}));
        }
        batch.push(any_stamp(), poses,
                   {.slots = traffic.random.chance(0.5) ? IntegerSpan{slots} : IntegerSpan{},
                    .first = one_of({std::size_t{0}, traffic.below(80), SIZE_MAX - traffic.below(80)}),
                    .absent = one_of({Absent::not_sent(), Absent::gone(), Absent::unchanged_since(any_time())})});
        batch.despawn(any_stamp(), one_of({traffic.below(80), SIZE_MAX}));
        if (traffic.random.chance(0.02)) batch.reset();

        const Stamp time = any_stamp();
        if (seed % 3 != 0) batch.advance(RenderTime{time.time, time.epoch});
        detail::validate(batch);
        Frame frame{batch, RenderTime{time.time, time.epoch}};
        if (seed % 3 != 0) batch.draw(frame.poses);
        for (const Pose& pose : frame.poses) {
            ASSERT_TRUE(is_number(length(pose.position))) << "seed " << seed << ", step " << step;
            ASSERT_NEAR(length(pose.rotation), 1, 1e-5) << "seed " << seed << ", step " << step;
        }
    }
}

TEST(PoseBatchProperty, DrawsOnlyFinitePosesWhateverItIsGiven) {
    on_every_target([] {
        for (std::uint64_t seed = 1; seed <= 30 && !HasFailure(); ++seed) call_arbitrarily(seed);
    });
}

} // namespace
} // namespace legato::test
