// Peers and a spectator, when several things go wrong in one match.

#include "tests/rollback/mesh.hpp"

#include <gtest/gtest.h>

namespace legato::test {
namespace {

using namespace std::chrono_literals;

/// Three peers at 30, 60 and 240 frames a second, and a spectator of the first. One freezes for ten seconds, during
/// which the others change their delays. Then one crashes just as a fourth is let in.
void play_through_mishaps(std::size_t seed) {
    const bool sparse = seed % 2 == 0;
    Mesh mesh{4,
              {.joins_later = {false, false, false, true}, .sparse_saving = sparse, .checksum_interval = 5},
              {.delay = 40ms, .jitter = 30ms, .loss = 0.2},
              seed};
    for (std::size_t peer = 0; peer < 3; ++peer)
        mesh[peer].frame_length = Duration{1s} / std::array{30, 60, 240}[(peer + seed) % 3];
    Spectator<Pad> spectator{{.players = 4}};
    HashWorld watched;
    bool admitting = false;
    const auto act = [&](Mesh::Node& node) {
        Rollback<Pad>& match = node.match;
        const std::size_t self = match.options().self;
        if (!mesh[1].running && mesh.random.chance(0.02))
            match.set_input_delay(self, static_cast<std::int64_t>(mesh.random.next() % 12));
        if (admitting && match.silence(2) > 500ms) match.disconnect(2);
        if (self != 0) return;
        if (admitting && match.peer(3).status == PeerStatus::absent) node.admit(mesh[3], 20);
        spectator.push(match.confirmed_inputs(spectator.wanted()));
        for (const auto& step : spectator.advance(node.clock).steps) watched.run(step);
    };

    mesh.run(2s, act);
    mesh[1].running = false;
    mesh.run(10s, act);
    const std::int64_t frozen_at = mesh[0].match.tick();
    EXPECT_LT(frozen_at, 140);
    mesh[1].running = true;
    mesh.run(3s, act);
    EXPECT_GT(mesh[0].match.tick(), frozen_at + 120) << "play goes on";
    EXPECT_LT(mesh[0].match.tick(), frozen_at + 200) << "and owes nothing";

    admitting = true;
    mesh.run(static_cast<std::int64_t>(seed % 4) * 30ms, act);
    mesh[2].running = false;
    mesh.run(5s, act);
    EXPECT_EQ(mesh[1].match.peer(2).status, PeerStatus::absent);
    EXPECT_EQ(mesh[1].match.peer(3).status, PeerStatus::playing);
    mesh.expect_agreement(mesh[0].match.peer(3).first_tick + 60);
    EXPECT_GT(watched.tick, mesh[0].match.confirmed() - 30);
    EXPECT_EQ(watched, mesh[0].history[watched.tick]);
}

TEST(Mishaps, AFreezeNewDelaysAndALeaverDuringAJoinLeaveAllAgreed) {
    for (std::size_t seed = 1; seed <= 12 && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        play_through_mishaps(seed);
    }
}

} // namespace
} // namespace legato::test
