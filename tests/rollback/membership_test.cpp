// Peers that leave, join late and come back.

#include "tests/rollback/mesh.hpp"

#include <gtest/gtest.h>

namespace legato::test {
namespace {

using namespace std::chrono_literals;

/// Frames of these machines, each followed by its packets to the others, with no delay.
void play_together(std::initializer_list<Machine*> machines, int frames) {
    for (int i = 0; i < frames; ++i)
        for (Machine* from : machines) {
            from->step(static_cast<Pad>(2 + from->match.options().self));
            for (Machine* to : machines)
                if (to != from) from->tell(*to);
        }
}

TEST(Leaving, AllUseTheHighestTickThatAnyHolds) {
    Machine a{{.players = 3}}, b{{.players = 3, .self = 1}}, c{{.players = 3, .self = 2}};
    play_together({&a, &b, &c}, 100);
    for (int i = 0; i < 3; ++i) c.step(9);
    c.tell(b);
    c.step(9);
    const PeerPacket straggler = c.packet_for(0);

    a.match.disconnect(2);
    a.receive(2, straggler);
    for (int i = 0; i < 5; ++i) EXPECT_LE(a.step().confirmed, 100);
    EXPECT_EQ(a.match.peer(2).status, PeerStatus::leaving);
    play_together({&a, &b}, 20);

    Spectator<Pad> spectator{{.players = 3}};
    spectator.push(a.match.confirmed_inputs(1));
    HashWorld watched;
    for (LocalTime now{}; now < LocalTime{3s}; now += one_tick)
        for (const auto& step : spectator.advance(now).steps) watched.run(step);
    for (Machine* machine : {&a, &b}) {
        EXPECT_EQ(machine->match.peer(2), (PeerState{PeerStatus::absent, 1, 1, 103}));
        EXPECT_EQ(machine->record[103][2], 9);
        EXPECT_EQ(machine->record[104][2], -1);
        EXPECT_EQ(machine->history[a.match.confirmed()], watched);
    }
    EXPECT_GT(watched.tick, 115);
}

TEST(Leaving, TheOnlyHolderOfTheLastInputsMayLeaveToo) {
    Machine a{{.players = 4}}, b{{.players = 4, .self = 1}}, c{{.players = 4, .self = 2}}, d{{.players = 4, .self = 3}};
    play_together({&a, &b, &c, &d}, 10);
    for (int i = 0; i < 3; ++i) d.step(9);
    d.tell(c);
    c.match.disconnect(3);
    a.match.observe({}, 2, c.match.report(0)); // A hears of ticks 11 to 13, but never gets them.
    b.match.disconnect(2);
    play_together({&a, &b}, 20);
    EXPECT_EQ(a.match.peer(3).last_tick, 10);
    EXPECT_EQ(a.record[25], (std::vector{2, 3, -1, -1}));
    EXPECT_EQ(a.history[25], b.history[25]);
}

TEST(Leaving, ALeaversChecksumsOfTicksThatNeverCountedAreNoDesync) {
    RollbackOptions options{.players = 3, .checksum_interval = 1};
    Machine a{options}, b{(options.self = 1, options)}, c{(options.self = 2, options)};
    play_together({&a, &b, &c}, 10);
    play_together({&a, &c}, 3);
    play_together({&b}, 3);
    b.tell(c); // Only C gets B's last inputs.
    c.step();
    c.tell(a);
    ASSERT_EQ(c.match.confirmed(), 13);
    a.match.disconnect(1);
    a.match.disconnect(2);
    play_together({&a}, 5);
    EXPECT_NE(a.history[13].sum, c.history[13].sum);
    EXPECT_TRUE(a.desyncs.empty());
}

TEST(Leaving, SilenceIsReportedAndTheGameDecides) {
    Mesh mesh{2, {}, {.delay = 20ms}};
    mesh.run(1s);
    EXPECT_LT(mesh[0].match.silence(1), 20ms);
    mesh[1].running = false;
    mesh.run(10s);
    EXPECT_NEAR(to_seconds(mesh[0].match.silence(1)), 10, 0.1);
    EXPECT_EQ(mesh[0].match.peer(1).status, PeerStatus::playing);
    mesh[0].match.disconnect(1);
    mesh.run(1s);
    EXPECT_NEAR(static_cast<double>(mesh[0].match.confirmed()), 128, 3);

    mesh[1].running = true;
    mesh.run(1s);
    EXPECT_EQ(mesh[1].match.peer(1).status, PeerStatus::absent) << "it learns that it was dropped";
    EXPECT_TRUE(mesh[1].step().steps.empty());
}

TEST(Leaving, APeerCanSayGoodbye) {
    Mesh mesh{3, {}, {.delay = 20ms}};
    mesh.run(1s);
    mesh[0].match.disconnect(0);
    mesh.run(1s);
    mesh[0].running = false;
    EXPECT_EQ(mesh[2].match.host(), 1U);
    mesh.expect_agreement(110);
}

TEST(Joining, AJoinerCatchesUpAndEntersAtTheAgreedTick) {
    for (const RollbackOptions& base : {RollbackOptions{}, {.sparse_saving = true}, {.input_delay = 5, .window = 0}}) {
        RollbackOptions options = base;
        options.joins_later[2] = true;
        Mesh mesh{3, options, {.delay = 40ms}};
        mesh.run(5s);
        EXPECT_EQ(mesh[2].match.tick(), 0);
        EXPECT_FALSE(mesh[1].admit(mesh[2])) << "only the host can";
        const std::uint64_t stalls = mesh[0].match.stats().stalls;
        ASSERT_TRUE(mesh[0].admit(mesh[2]));
        mesh[2].running = false; // The state takes a while to arrive.
        mesh.run(500ms);
        mesh[2].running = true;
        mesh.run(3s);

        const std::int64_t entry = mesh[0].match.peer(2).first_tick;
        EXPECT_EQ(mesh[1].record[entry - 1][2], -1);
        EXPECT_NE(mesh[1].record[entry][2], -1);
        EXPECT_LE(mesh[0].match.stats().stalls - stalls, options.window == 0 ? 4U : 0U);
        mesh.expect_agreement(490);
    }
}

TEST(Joining, NobodyConfirmsTheEntryWithoutKnowingOfIt) {
    RollbackOptions options{.players = 3, .joins_later = {false, false, true}};
    Machine a{options}, b{(options.self = 1, options)}, c{(options.self = 2, options)};
    play_together({&a, &b}, 10);
    ASSERT_TRUE(a.admit(c, 0));
    for (int i = 0; i < 6; ++i) {
        a.step();
        const auto [first_tick, pads] = a.match.pending(0, 1); // Its reports are lost.
        b.match.push(0, first_tick, pads);
        EXPECT_LE(b.step().confirmed, 10);
    }
    play_together({&a, &b, &c}, 30);
    EXPECT_NE(b.record[11][2], -1);
    EXPECT_EQ(b.history[25], c.history[25]);
}

TEST(Joining, AJoinerStepsOutIfOnlyItsStateHoldsALeaversLastInputs) {
    RollbackOptions options{.players = 3, .joins_later = {false, false, true}};
    Machine a{options}, b{(options.self = 1, options)}, c{(options.self = 2, options)};
    play_together({&a, &b}, 10);
    for (int i = 0; i < 3; ++i) {
        b.step();
        b.tell(a);
        a.step();
    }
    ASSERT_TRUE(a.admit(c, 5));
    b.match.observe({}, 0, a.match.report(1));
    b.match.disconnect(0);
    play_together({&b, &c}, 30);
    EXPECT_EQ(c.match.peer(2).status, PeerStatus::absent);
    ASSERT_TRUE(b.admit(c, 5));
    play_together({&b, &c}, 100);
    EXPECT_EQ(c.record[130], (std::vector{-1, 3, 4}));
    EXPECT_EQ(b.history[130], c.history[130]);
}

TEST(Joining, TheNextHostCanAdmitAJoinerThatTheLastToldNobodyOf) {
    RollbackOptions options{.players = 3, .joins_later = {false, false, true}};
    Machine a{options}, b{(options.self = 1, options)}, c{(options.self = 2, options)};
    play_together({&a, &b}, 10);
    ASSERT_TRUE(a.admit(c, 5));
    b.match.disconnect(0);
    play_together({&b, &c}, 20);
    ASSERT_TRUE(b.admit(c, 5));
    play_together({&b, &c}, 30);
    EXPECT_EQ(c.record[50], (std::vector{-1, 3, 4}));
}

TEST(Joining, AWildOrRepeatedAdmissionIsRefused) {
    RollbackOptions options{.joins_later = {false, true}};
    Machine a{options}, b{(options.self = 1, options)};
    play_together({&a}, 10);
    EXPECT_FALSE(a.match.admit(0) || a.match.admit(2) || a.match.admit(SIZE_MAX));
    const Admission admission = a.match.admit(1, INT64_MAX).value();
    EXPECT_EQ(admission.peers[1].first_tick, 10 + 256 + 1);

    const std::vector<void (*)(Admission&)> faults{[](Admission& x) { x.state.tick = INT64_MIN; },
                                                   [](Admission& x) { x.state.tick = 5000; },
                                                   [](Admission& x) { x.state.tick = -5000; },
                                                   [](Admission& x) { x.peers[1] = {}; },
                                                   [](Admission& x) { x.peers[0].first_tick = INT64_MIN; },
                                                   [](Admission& x) { x.peers[4] = x.peers[0]; }};
    for (const auto fault : faults) {
        Admission wild = admission;
        fault(wild);
        EXPECT_EQ(b.match.join(wild), Outcome::invalid);
    }
    EXPECT_EQ(b.match.stats().refused, faults.size());
    EXPECT_EQ(b.match.join(admission), Outcome::added);
    EXPECT_EQ(b.match.join(admission), Outcome::duplicate);
}

} // namespace
} // namespace legato::test
