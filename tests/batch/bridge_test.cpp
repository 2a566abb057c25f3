// The vector path has its own code for the arithmetic of bridging. These tests hold it to the Scene's.
// tests/store has what both promise.

#include "tests/batch/support.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/memory_meter.hpp"

#include <legato/remote.hpp>

namespace legato::test {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t crowd_size = 21;

struct Mover {
    std::size_t slot = 0;
    Vec3 position{}, velocity{};
    Quat rotation{};
    double heading = 0, turning = 0; ///< In degrees, and degrees a snapshot.
    std::uint8_t teleports = 0;
};

/// Some cruise, some dodge, some only turn. They stop and start, and now and then teleport. Tells whether it changed.
bool move(Mover& mover, sim::Random& random, bool calm) {
    const auto any = [&](double size) { return static_cast<float>(random.uniform(-size, size)); };
    if (random.chance(mover.slot % 3 == 0 || (calm && mover.turning == 0) ? 0.3 : 0.03)) {
        const bool stops = random.chance(calm ? 0.01 : 0.3);
        mover.velocity = stops || mover.slot == 9 ? Vec3{} : Vec3{any(1), any(1), any(1)};
        mover.turning = stops ? 0 : random.uniform(-1, 1) * (mover.slot % 4 == 0 ? 70 : 10);
    }
    if (mover.turning == 0) return false;
    mover.velocity = mover.velocity + Vec3{-mover.velocity.y, mover.velocity.x, 0} * 0.05F;
    mover.position = mover.position + mover.velocity;
    if (random.chance(0.01)) mover.position = {any(9), any(9), any(9)}, ++mover.teleports;
    if (random.chance(0.005)) mover.position.z += 30; // With no mark.
    const Quat spin = about_z(mover.heading += mover.turning);
    mover.rotation = {0.6F * spin.w, 0.6F * spin.z, 0.8F * spin.z, 0.8F * spin.w}; // And tilted.
    return true;
}

Frame drawn_by(const PoseBatch& batch) {
    Frame frame{batch, std::nullopt};
    batch.draw(frame.poses, {.sources = frame.sources});
    return frame;
}

/// A batch and a scene on one clock, behind a link that loses packets and stalls.
class Twins {
public:
    explicit Twins(std::uint64_t seed) : random_{seed}, deltas_{seed % 2 == 0}, calm_{seed > 4} {
        for (std::size_t slot = 0; slot < crowd_size; ++slot) movers_[slot].slot = slot;
    }

    void play() {
        int guesses = 0;
        for (std::int64_t frame = 0; frame < 900; ++frame) {
            const LocalTime now{frame * 16'666'667ns};
            if (frame % 3 == 0) send(now, frame / 3);
            auto time = clock_.advance(now, scene_.foresight());
            time->outlook.extra = {}; // So that both draw the same instant.
            scene_.advance(time);
            batch_.advance(time);
            const Frame drawn = drawn_by(batch_);
            for (std::size_t slot = 0; slot < crowd_size; ++slot) {
                ASSERT_TRUE(agrees(drawn, slot)) << "slot " << slot << ", frame " << frame;
                guesses += drawn.sources[slot] == Source::extrapolated ? 1 : 0;
            }
        }
        EXPECT_GT(guesses, 500);
        EXPECT_NEAR(to_seconds(batch_.foresight().horizon) / to_seconds(scene_.foresight().horizon), 1, 0.02);
    }

private:
    void send(LocalTime now, std::int64_t tick) {
        std::vector<Mover> packet;
        for (Mover& mover : movers_) {
            unsent_[mover.slot] |= move(mover, random_, calm_) || tick == 0;
            const bool due = calm_ || mover.slot % 5 != 2 || tick % 3 == 0; // The rest are sent more rarely.
            if (deltas_ ? unsent_[mover.slot] : due) packet.push_back(mover);
        }
        if (tick > 0 && (random_.chance(calm_ ? 0 : 0.1) || tick % 100 > 92)) return;

        const Stamp stamp = clock_.observe(now, ms(50 * tick)).value();
        const Absent absent = deltas_ && tick > 0 ? Absent::unchanged_since(acked_) : Absent::not_sent();
        batch_.push(
            stamp, {packet, &Mover::position, &Mover::rotation},
            {.slots = {packet, &Mover::slot}, .teleport_counts = {packet, &Mover::teleports}, .absent = absent});
        for (const Mover& mover : packet)
            scene_.push(stamp, mover.slot, {mover.position, mover.rotation}, {.teleport_count = mover.teleports});
        scene_.end_snapshot(stamp, absent);
        acked_ = stamp.time;
        unsent_ = {};
    }

    [[nodiscard]] testing::AssertionResult agrees(const Frame& frame, std::size_t slot) {
        const Drawn<Pose>* found = scene_.find(slot);
        const Drawn<Pose> right = found != nullptr ? *found : Drawn<Pose>{};
        const double off = length(frame.poses[slot].position - right.state.position);
        const double turned = degrees_between(frame.poses[slot].rotation, right.state.rotation);
        // At the very end of its reach, rounding decides whether a guess still moves. Four slots can share that
        // instant.
        const auto past_newest = [](Source source) { return source == Source::held || source == Source::extrapolated; };
        const bool same_source = frame.sources[slot] == right.source ||
                                 (past_newest(frame.sources[slot]) && past_newest(right.source) && ++ties_ <= 4);
        if (same_source && off < 0.01 && turned < 0.3) return testing::AssertionSuccess();
        return testing::AssertionFailure() << to_string(frame.sources[slot]) << " for " << to_string(right.source)
                                           << ", " << off << " and " << turned << " degrees off";
    }

    sim::Random random_;
    bool deltas_;
    bool calm_; ///< Little is lost, none is sent rarely, and few stop, so whole vectors take the short paths.
    std::array<Mover, crowd_size> movers_{};
    std::array<bool, crowd_size> unsent_{};
    GameTime acked_{};
    int ties_ = 0;
    RenderClock clock_;
    Scene<std::size_t, Pose> scene_{{.max_entities = crowd_size, .mode = ReadMode::bridge, .group_delays = {0ms}}};
    PoseBatch batch_{{.max_entities = crowd_size, .mode = ReadMode::bridge}};
};

TEST(PoseBatchBridge, DrawsWhatASceneDraws) {
    on_every_target([] {
        for (std::uint64_t seed = 1; seed <= 6; ++seed) {
            SCOPED_TRACE(seed);
            Twins{seed}.play();
        }
    });
}

TEST(PoseBatchBridge, GuessesManyWholeTurns) {
    on_every_target([] {
        PoseBatch batch{{.max_entities = 1, .mode = ReadMode::bridge}};
        for (int tick = 0; tick <= 200; ++tick) {
            batch.push(ms(50L * tick), std::array{Pose{{}, about_z(60.0 * tick)}});
            batch.advance(ms(50L * tick));
        }
        for (int ahead = 10; ahead < 900; ahead += 10) {
            batch.advance(ms(10'000 + ahead));
            const Quat drawn = drawn_by(batch).poses[0].rotation;
            ASSERT_LT(degrees_between(drawn, about_z(60.0 * (200 + ahead / 50.0))), 0.3) << ahead;
            ASSERT_NEAR(length(drawn), 1, 1e-5);
        }
    });
}

TEST(PoseBatchBridge, AStillEntityAmongMovingOnesDoesNotMoveByOneBit) {
    on_every_target([] {
        sim::Random random;
        PoseBatch batch{{.max_entities = 40, .mode = ReadMode::bridge}};
        std::vector<Pose> poses = any_poses(random, 40);
        batch.push(ms(0), poses);
        const Frame first{batch, ms(0)};
        for (int time = 10; time < 500; time += 10) {
            for (std::size_t slot = 1; slot < poses.size(); slot += 2) poses[slot] = any_pose(random);
            if (time % 50 == 0) batch.push(ms(time), poses);
            batch.advance(ms(time));
            const Frame frame = drawn_by(batch);
            for (std::size_t slot = 0; slot < poses.size(); slot += 2) ASSERT_EQ(frame.poses[slot], first.poses[slot]);
        }
    });
}

TEST(PoseBatchBridge, EveryOutputAndEveryRangeShowsTheSameFrame) {
    sim::Random random;
    PoseBatch batch{{.max_entities = 50, .mode = ReadMode::bridge}};
    for (const int time : {0, 50}) batch.push(ms(time), any_poses(random, 47));
    batch.advance(ms(70));
    const Frame whole = drawn_by(batch);
    EXPECT_EQ(whole.sources[46], Source::extrapolated);
    batch.push(ms(100), any_poses(random, 50)); // It shows from the next frame on.

    std::vector<float> buffer(std::size_t{7} * 45);
    std::vector<std::array<float, 16>> matrices(45);
    const PoseColumns columns = PoseColumns::in(buffer);
    batch.draw_columns(columns, {.first = 3});
    batch.draw_matrices(matrices, {.first = 3});
    for (std::size_t i = 0; i < 45; ++i) {
        EXPECT_EQ(columns.qw[i], whole.poses[3 + i].rotation.w);
        EXPECT_EQ(matrices[i][12], whole.poses[3 + i].position.x);
    }
    EXPECT_EQ(matrices[44], (std::array<float, 16>{}));
}

TEST(PoseBatchBridge, ABatchThatHoldsStaysBehindAClockThatRunsEarlyForOthers) {
    RenderClock clock;
    PoseBatch cars{{.max_entities = 1, .mode = ReadMode::bridge}}, crowd{{.max_entities = 1}};
    int guessed = 0, held = 0;
    for (std::int64_t frame = 0; frame < 1800; ++frame) {
        const LocalTime now{frame * 16'666'667ns};
        if (const std::array pose{Pose{{static_cast<float>(frame), 0, 0}}}; frame % 3 == 0) {
            const Stamp stamp = clock.observe(now, ms(50 * frame / 3)).value();
            cars.push(stamp, pose);
            crowd.push(stamp, pose);
        }
        const auto time = clock.advance(now, cars.foresight() + crowd.foresight());
        cars.advance(time);
        crowd.advance(time);
        if (frame < 1200) continue;
        guessed += drawn_by(cars).sources[0] == Source::extrapolated ? 1 : 0;
        held += drawn_by(crowd).sources[0] == Source::held ? 1 : 0;
    }
    EXPECT_GT(guessed, 150);
    EXPECT_EQ(held, 0);
    EXPECT_EQ(cars.stats().delay, 0ms);
    EXPECT_GT(crowd.stats().delay, 10ms);
}

TEST(PoseBatchBridge, TakesItsMemoryOnceAndAsDocumented) {
    MemoryMeter holding, bridging;
    const PoseBatch plain{{.max_entities = 160}, &holding};
    PoseBatch batch{{.max_entities = 160, .mode = ReadMode::bridge}, &bridging};
    EXPECT_EQ(bridging.taken - holding.taken, 160U * 277U);

    sim::Random random;
    std::vector<Pose> poses = any_poses(random, 160);
    EXPECT_EQ(allocations_in([&] {
                  for (std::int64_t tick = 0; tick < 20; ++tick) {
                      batch.push({ms(50 * tick), tick < 10 ? 1U : 2U}, poses);
                      batch.advance(ms(50 * tick + 20));
                      batch.draw(poses);
                  }
                  batch.reset();
              }),
              0U);
}

} // namespace
} // namespace legato::test
