#include "tests/rollback/mesh.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/memory_meter.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace legato::test {
namespace {

using namespace std::chrono_literals;

Outcome push_pad(Machine& machine, std::int64_t tick, Pad pad) { return machine.match.push(1, tick, {&pad, 1}); }

/// The mean of how far a peer runs past its confirmed tick, which is how deep a wrong guess is replayed.
std::array<double, 2> mean_depths(Mesh& mesh, Duration length) {
    std::array<double, 2> sums{}, frames{};
    mesh.run(length, [&](const Machine& node) {
        sums[node.match.options().self] += static_cast<double>(node.match.tick() - node.match.confirmed());
        ++frames[node.match.options().self];
    });
    return {sums[0] / frames[0], sums[1] / frames[1]};
}

TEST(Peers, ALateAndFastPeerDoesNotLeaveTheRollbacksToOneSide) {
    Mesh mesh{2, {}, {.delay = 55ms}};
    mesh[1].next_frame += 200ms;
    mesh[1].clock_speed = 1.005;
    mesh.run(5s);
    const auto [a, b] = mean_depths(mesh, 20s);
    EXPECT_NEAR(a, b, 0.5);
    EXPECT_GT(a, 2.5);
    mesh.expect_agreement(1450);
}

TEST(Peers, ThePlayerWithMoreDelayDoesNotPayTwice) {
    Mesh mesh{2, {}, {.delay = 55ms}};
    mesh[1].match.set_input_delay(1, 4);
    mesh.run(5s);
    const auto [a, b] = mean_depths(mesh, 20s);
    EXPECT_NEAR(a, b, 0.5);
    EXPECT_LT(a + b, 5);
}

TEST(Peers, ARightGuessCostsNothingAndAWrongOneIsReplayedOnceFromItsTick) {
    Machine a{{}};
    for (int i = 0; i < 6; ++i) a.step();
    a.match.push(1, 1, std::vector<Pad>{0, 0});
    EXPECT_EQ(a.step().replayed, 0);
    push_pad(a, 3, 0);
    push_pad(a, 4, 5);
    push_pad(a, 5, 6);
    const auto plan = a.step();
    EXPECT_EQ(plan.ticks, (TickRange{4, 5}));
    EXPECT_EQ(plan.replayed, 4);
    EXPECT_EQ(plan.confirmed, 5);
    EXPECT_EQ(plan.steps[1].status[1], InputStatus::known);
    EXPECT_EQ(plan.steps[2].status[1], InputStatus::guessed);
    EXPECT_EQ(plan.steps[2].inputs[1], 6);
    EXPECT_TRUE(plan.steps[3].replay);
    EXPECT_FALSE(plan.steps[4].replay);
}

TEST(Peers, TheGamesGuessKeepsAPressFromRepeating) {
    Machine a{{}};
    a.match.set_guess([](const Pad& last, std::int64_t) { return static_cast<Pad>(last & ~1U); });
    a.match.push(1, 1, std::vector<Pad>{0, 0, 0, 0, 0, 0, 0, 0, 0, 3});
    int shots = 0;
    for (int i = 0; i < 14; ++i) shots += a.step().steps.back().inputs[1] & 1;
    a.match.push(1, 11, std::vector<Pad>{2, 2, 2, 2});
    EXPECT_EQ(a.step().confirmed, 14);
    EXPECT_EQ(shots, 1);
    EXPECT_EQ(a.loads, 0);
}

TEST(Peers, OnlyAConfirmedTicksChecksumIsSent) {
    Machine a{{.checksum_interval = 10}}, b{{.self = 1, .checksum_interval = 10}};
    for (int tick = 1; tick <= 14; ++tick) {
        a.step();
        a.tell(b);
        b.step(tick >= 10 ? 1 : 0);
        if (tick < 10) b.tell(a);
        EXPECT_EQ(a.match.report(1).checksum_count, 0);
    }
    const std::uint64_t guessed = a.history[10].sum;
    b.tell(a);
    EXPECT_EQ(a.match.report(1).checksum_count, 0) << "the replay has not run yet";
    a.step();
    EXPECT_EQ(a.match.report(1).checksums[0], (TickChecksum{10, b.history[10].sum}));
    EXPECT_NE(guessed, b.history[10].sum);
    a.tell(b);
    b.step();
    EXPECT_TRUE(a.desyncs.empty() && b.desyncs.empty());
}

TEST(Peers, ADesyncIsReportedOnceWithSparseSavingToo) {
    for (const bool sparse : {false, true}) {
        Mesh mesh{2, {.sparse_saving = sparse}, {.delay = 50ms, .loss = 0.2}};
        mesh[1].diverge_at = 50;
        mesh.run(5s);
        const std::uint64_t a = mesh[0].history[60].sum, b = mesh[1].history[60].sum;
        EXPECT_EQ(mesh[0].desyncs, (std::vector<Desync>{{60, 1, a, b}}));
        EXPECT_EQ(mesh[1].desyncs, (std::vector<Desync>{{60, 0, b, a}}));
    }
}

TEST(Peers, SparseSavingKeepsOneStateAndBoundsItsReplays) {
    Mesh mesh{2, {.sparse_saving = true}, {.delay = 60ms}};
    mesh.change_chance = 0.005;
    EXPECT_EQ(mesh[0].match.slot_count(), 1U);
    std::uint64_t replayed = 0;
    mesh.run(10s, [&](const Machine&) {
        EXPECT_LE(mesh[0].match.stats().replayed - std::exchange(replayed, mesh[0].match.stats().replayed), 16U);
    });
    EXPECT_LT(mesh[0].saves, 100);
    mesh.expect_agreement(580);
}

TEST(Peers, LockstepNeedsOnlyTheOneWayDelayAndNeverSaves) {
    Mesh mesh{2, {.input_delay = 4, .window = 0}, {.delay = 45ms}};
    mesh.run(3s);
    const std::array settled{mesh[0].match.stats().stalls, mesh[1].match.stats().stalls};
    mesh.run(10s);
    for (const std::size_t peer : {0U, 1U}) {
        EXPECT_EQ(mesh[peer].match.stats().stalls, settled[peer]);
        EXPECT_EQ(mesh[peer].saves + mesh[peer].loads, 0);
    }
    mesh.expect_agreement(760);

    Mesh undelayed{2, {.window = 0}, {.delay = 20ms}};
    undelayed.run(2s);
    undelayed.expect_agreement(30);
}

TEST(Peers, RaisingTheDelayRepeatsAnInputAndLoweringItDropsSome) {
    Machine a{{.input_delay = 2, .window = 32}};
    for (Pad tick = 1; tick <= 10; ++tick) a.step(tick);
    EXPECT_EQ(a.match.set_input_delay(0, 4), Outcome::replaced);
    a.step(11);
    a.match.set_input_delay(0, 1);
    for (Pad tick = 12; tick <= 15; ++tick) a.step(tick);
    EXPECT_EQ(a.packet_for(1).inputs[0].pads, (std::vector<Pad>{0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 11, 15}));
    EXPECT_EQ(a.match.set_input_delay(0, 61), Outcome::invalid);
    EXPECT_EQ(a.match.set_input_delay(1, 1), Outcome::invalid);
}

TEST(Peers, AMatchMayBeAllLocalWithADelayForEachPlayer) {
    Machine a{{.input_delay = 2, .owners = {0, 0}}};
    a.match.set_input_delay(1, 3);
    for (int i = 0; i < 100; ++i) a.step(7);
    EXPECT_EQ(a.record[2], (std::vector{0, 0}));
    EXPECT_EQ(a.record[3], (std::vector{7, 0}));
    EXPECT_EQ(a.record[4], (std::vector{7, 7}));
    EXPECT_EQ(a.match.confirmed(), 100);
    EXPECT_EQ(a.match.stats().stalls, 0U);
    EXPECT_EQ(a.saves + a.loads, 0);
}

TEST(Peers, AStallKeepsReplayingAndBuildsNoDebt) {
    Machine a{{}};
    for (int i = 0; i < 100; ++i) EXPECT_EQ(a.step().stalled, i >= 8);
    push_pad(a, 2, 9);
    const auto replay = a.step();
    EXPECT_TRUE(replay.stalled);
    EXPECT_EQ(replay.ticks, (TickRange{2, 7}));
    EXPECT_EQ(push_pad(a, 1, 0), Outcome::inserted);
    a.match.push(1, 3, std::vector<Pad>(20, 9));
    for (int i = 0; i < 5; ++i) EXPECT_EQ(a.step().ticks, (TickRange{9 + i, 1}));
}

TEST(Peers, APressThatIsHeldUntilItHasBeenReadIsNotLost) {
    // Before, in and after a stall, and while a lowered delay drops inputs.
    for (const int press_at : {3, 8, 9, 15, 20, 21, 30, 31}) {
        Machine a{{.input_delay = 3}};
        bool pressed = false;
        for (int frame = 0; frame < 60; ++frame) {
            if (frame == 20) a.match.push(1, 1, std::vector<Pad>(60, 0));
            if (frame == 12 || frame == 30) a.match.set_input_delay(0, frame == 12 ? 5 : 1);
            pressed |= frame == press_at;
            const std::int64_t read = a.match.peer(0).last_tick;
            a.step(pressed ? 1 : 0);
            if (a.match.peer(0).last_tick > read) pressed = false;
        }
        const bool used = std::ranges::any_of(a.record, [](const auto& row) { return row.second[0] == 1; });
        EXPECT_TRUE(used) << press_at;
    }
}

TEST(Peers, ASlowDisplayStarvesNobody) {
    Mesh mesh{2, {}, {.delay = 30ms}};
    mesh[0].frame_length = Duration{1s} / 144;
    mesh[1].frame_length = Duration{1s} / 24;
    mesh.run(10s);
    mesh.expect_agreement(585);
    EXPECT_EQ(mesh[0].match.stats().stalls, 0U);
}

TEST(Peers, FramesThatJitterAroundATicksEdgeGetOneTickEach) {
    Machine a{{.players = 1}};
    sim::Random random;
    for (int i = 0; i < 600; ++i)
        ASSERT_EQ(a.frame(LocalTime{i * one_tick + random.uniform(-900us, 900us)}).ticks.count, 1) << i;
    EXPECT_EQ(a.frame(a.clock + 1h).ticks.count, 8);
    EXPECT_EQ(a.frame(LocalTime::min()).ticks.count, 0);
    EXPECT_EQ(a.frame(LocalTime::max()).ticks.count, 8);
}

TEST(Peers, TheSyncTestNamesTheFirstTickThatChanges) {
    Machine a{{.sync_test = 3}};
    for (Pad i = 0; i < 20; ++i) EXPECT_EQ(a.step(i).replayed, std::min<int>(i, 3));
    EXPECT_EQ(a.frame(a.clock + 6 * one_tick).replayed, 3);
    EXPECT_EQ(a.step().replayed, 6) << "every tick is checked";
    EXPECT_TRUE(a.desyncs.empty());

    std::uint64_t unsaved = 0; // State that the game forgot to save.
    for (int i = 0; i < 10; ++i)
        for (const auto& step : a.match.advance(a.match.next_tick_time()).steps)
            a.match.push_checksum(step.tick, step.tick < 28   ? a.history[step.tick].sum
                                             : step.tick < 31 ? 0
                                                              : ++unsaved);
    EXPECT_EQ(a.match.take_desync(), (Desync{31, 0, 1, 2}));
    EXPECT_EQ(a.match.take_desync(), std::nullopt);
}

TEST(Peers, ThreeAgreeThroughLagAndLoss) {
    Mesh mesh{3, {.checksum_interval = 1}, {.delay = 100ms, .loss = 0.25}};
    mesh.change_chance = 0.8;
    while (mesh[0].match.tick() < 3620 && mesh[0].clock < LocalTime{100s}) mesh.run(1s);
    mesh.expect_agreement(3600);
}

TEST(Peers, EightAgreeFromAnyFirstTick) {
    for (const std::int64_t first : {std::int64_t{-50}, std::int64_t{1} << 60}) {
        Mesh mesh{8, {.first_tick = first, .checksum_interval = 7}, {.delay = 30ms, .jitter = 30ms, .loss = 0.1}};
        mesh.run(2s);
        mesh.expect_agreement(first + 100);
    }
}

TEST(Peers, WildInputsAreRefusedAndCounted) {
    Machine a{{}};
    a.step();
    const std::vector<Pad> pads(3, 1);
    for (const std::int64_t tick : {std::int64_t{69}, std::int64_t{1'000'000}, INT64_MAX})
        EXPECT_EQ(a.match.push(1, tick, pads), Outcome::premature);
    for (const std::int64_t tick : {std::int64_t{0}, INT64_MIN})
        EXPECT_EQ(a.match.push(1, tick, pads), Outcome::invalid);
    for (const std::size_t player : {std::size_t{0}, std::size_t{2}, SIZE_MAX})
        EXPECT_EQ(a.match.push(player, 1, pads), Outcome::invalid);
    EXPECT_EQ(a.match.stats().refused, 8U);
    EXPECT_EQ(a.step().confirmed, 0);

    EXPECT_EQ(push_pad(a, 1, 4), Outcome::added);
    EXPECT_EQ(push_pad(a, 1, 5), Outcome::duplicate);
    EXPECT_EQ(a.match.stats().conflicts, 1U);
    a.step();
    EXPECT_EQ(a.record[1][1], 4);
    EXPECT_EQ(a.match.push_checksum(1, 0), Outcome::invalid);
}

TEST(Peers, WildReportsAreRefusedAndChangeNothing) {
    Mesh mesh{3, {}, {.delay = 20ms}};
    mesh.run(2s);
    using Report = RollbackReport;
    const std::vector<void (*)(Report&)> faults{
        [](Report& r) { r.tick = INT64_MAX; },
        [](Report& r) { r.tick = INT64_MIN; },
        [](Report& r) { r.lead = std::numeric_limits<float>::quiet_NaN(); },
        [](Report& r) { r.lead = 1e30F; },
        [](Report& r) { r.checksum_count = 5; },
        [](Report& r) { r.checksums[0].tick = 6000; },
        [](Report& r) { r.peers[0].last_tick += 20; }, // An ack of inputs that were never sent.
        [](Report& r) { r.peers[2].last_tick = 1'000'000; },
        [](Report& r) { r.peers[2].last_tick = INT64_MIN; },
        [](Report& r) { r.peers[2].first_tick = 7; },
        [](Report& r) { r.peers[2].joins = 2; },
        [](Report& r) { r.peers[2].status = std::bit_cast<PeerStatus>(std::uint8_t{9}); },
        [](Report& r) { r.peers[5] = {PeerStatus::playing, 1, 150, 149}; }};
    Rollback<Pad>& match = mesh[0].match;
    const Report before = match.report(1);
    for (const auto fault : faults) {
        Report report = mesh[1].match.report(0);
        fault(report);
        EXPECT_EQ(match.observe({}, 1, report), Outcome::invalid) << match.stats().refused;
    }
    for (const std::size_t peer : {std::size_t{0}, std::size_t{5}, SIZE_MAX})
        EXPECT_EQ(match.observe({}, peer, mesh[1].match.report(0)), Outcome::invalid);
    EXPECT_EQ(match.stats().refused, faults.size() + 3);
    EXPECT_EQ(match.report(1), before);
    mesh.run(2s);
    EXPECT_GT(match.confirmed(), 230);
}

struct Stick {
    std::uint8_t buttons;
    float x;

    friend bool operator==(const Stick&, const Stick&) = default;
};

TEST(Peers, PaddingIsNoWrongGuessButTheSignOfZeroIs) {
    Rollback<Stick> match;
    std::array<Stick, 1> stick{};
    for (int i = 0; i < 3; ++i) (void)match.advance(match.next_tick_time());
    std::as_writable_bytes(std::span{stick})[1] = std::byte{0x55};
    match.push(1, 1, stick);
    EXPECT_EQ(match.advance(match.next_tick_time()).replayed, 0);
    stick[0].x = std::copysign(0.0F, -1.0F);
    match.push(1, 2, stick);
    EXPECT_EQ(match.advance(match.next_tick_time()).replayed, 3);
}

TEST(Peers, NoFrameAllocates) {
    for (const RollbackOptions& options : {RollbackOptions{}, {.sparse_saving = true}, {.sync_test = 2}}) {
        MemoryMeter memory;
        RollbackOptions other = options;
        other.self = 1;
        std::array matches{Rollback<Pad>{options, &memory}, Rollback<Pad>{other, &memory}};
        const std::size_t taken = memory.taken;
        sim::Random random;
        const auto play = [&] {
            LocalTime now{};
            for (std::size_t frame = 0; frame < 4000; ++frame) {
                const std::size_t self = frame % 2;
                Rollback<Pad>&match = matches[self], &peer = matches[1 - self];
                if (random.chance(0.1)) match.hold(self, static_cast<Pad>(frame));
                now += random.chance(0.1) ? 200ms : 8ms;
                for (const auto& step : match.advance(now).steps)
                    if (step.checksum) match.push_checksum(step.tick, 0);
                if (random.chance(0.7)) continue;
                peer.observe(now, self, match.report(1 - self));
                peer.push(self, match.pending(self, 1 - self).first_tick, match.pending(self, 1 - self).inputs);
            }
            EXPECT_GT(matches[0].confirmed(), 1100);
            matches[0].disconnect(1);
            matches[0].reset();
        };
        EXPECT_EQ(allocations_in(play), 0U);
        EXPECT_EQ(memory.taken, taken);
    }
}

TEST(Peers, AResetMatchPlaysAsANewOne) {
    Machine a{{}};
    for (int i = 0; i < 5; ++i) a.step(3);
    push_pad(a, 2, 1);
    a.match.disconnect(1);
    a.match.reset();
    EXPECT_EQ(a.match.report(1), Rollback<Pad>{}.report(1));
    const auto plan = a.match.advance({});
    ASSERT_EQ(plan.steps.size(), 2U);
    EXPECT_TRUE(plan.steps[0].save && !plan.steps[0].run);
    EXPECT_EQ(plan.steps[1].inputs[0], 0);
}

TEST(Peers, AMovedFromMatchDoesNothing) {
    Mesh mesh{2, {}, {}};
    mesh.run(2s);
    Rollback<Pad>& match = mesh[0].match;
    Rollback<Pad> taken = std::move(mesh[0].match);
    match.hold(0, 1);
    match.reset();
    EXPECT_TRUE(match.advance(LocalTime{1h}).steps.empty());
    EXPECT_FALSE(accepted(push_pad(mesh[0], 200, 1)));
    EXPECT_FALSE(accepted(match.observe({}, 1, mesh[1].match.report(0))));
    EXPECT_FALSE(accepted(match.push_checksum(60, 0)));
    EXPECT_FALSE(accepted(match.join({})));
    EXPECT_TRUE(mesh[0].packet_for(1).inputs.empty());
    EXPECT_TRUE(match.confirmed_inputs(1).inputs.empty());
    match.disconnect(1);
    EXPECT_FALSE(match.admit(1));

    match = std::move(taken);
    mesh.run(1s);
    mesh.expect_agreement(170);
}

#if GTEST_HAS_DEATH_TEST
TEST(PeersDeathTest, AProgrammersMistakeIsNamed) {
    EXPECT_DEATH(Rollback<Pad>({.self = 2}), "self must own a player");
    EXPECT_DEATH(Rollback<Pad>({.players = 9}), "each player needs an owner");
    EXPECT_DEATH(Rollback<Pad>{}.hold(1, 0), "hold takes a local player");
}
#endif

} // namespace
} // namespace legato::test
