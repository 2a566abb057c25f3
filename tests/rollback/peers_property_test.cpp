#include "tests/rollback/mesh.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

namespace legato::test {
namespace {

using namespace std::chrono_literals;

/// Every effect that a machine's confirmed ticks made was played once, and any other was undone.
void expect_effects_once(const Machine& machine) {
    std::map<std::uint64_t, int> made;
    for (const auto& [tick, world] : machine.history)
        for (std::size_t player = 0; player < world.pads.size(); ++player)
            if (world.effect_at[player] == tick) ++made[100 * player + world.pads[player]];
    std::map<std::uint64_t, int> heard = machine.heard;
    std::erase_if(heard, [](const auto& effect) { return effect.second == 0; });
    EXPECT_EQ(heard, made);
    EXPECT_EQ(machine.effects.stats().full, 0U);
}

/// Four peers and five players. One joins late, one falls silent and is dropped, and in some runs that one comes back.
void play_eventful_match(std::uint64_t seed) {
    sim::Random random{seed};
    const auto below = [&](std::uint64_t count) { return static_cast<std::size_t>(random.next() % count); };
    const std::size_t joiner = below(4), leaver = (joiner + 1 + below(3)) % 4;
    RollbackOptions options{.players = 5,
                            .window = std::array{8, 8, 3, 20, 0}[below(5)],
                            .owners = {0, 1, 2, 3, static_cast<std::uint8_t>(below(4))},
                            .sparse_saving = random.chance(0.3),
                            .checksum_interval = 1};
    options.joins_later[joiner] = true;
    Mesh mesh{4, options, {.delay = random.uniform(5ms, 60ms), .jitter = 60ms, .loss = 0.25, .duplicates = 0.05}, seed};
    for (std::size_t peer = 0; peer < 4; ++peer) {
        mesh[peer].clock_speed = random.uniform(0.995, 1.005);
        mesh[peer].frame_length = Duration{1s} / std::array{60, 60, 30, 100}[below(4)];
    }

    const LocalTime leaves_at{random.uniform(1s, 3s)};
    std::array<LocalTime, 4> joins_at{};
    joins_at.fill(LocalTime::max());
    joins_at[joiner] = LocalTime{random.uniform(1s, 3500ms)};
    const bool comes_back = random.chance(0.5);
    bool has_left = false, calm = false;
    const auto act = [&](Mesh::Node& node) {
        Rollback<Pad>& match = node.match;
        const std::size_t self = match.options().self;
        if (!calm && random.chance(0.02)) match.set_input_delay(below(5), static_cast<std::int64_t>(below(7)));
        if (self == leaver && node.clock >= leaves_at && !std::exchange(has_left, true)) {
            node.running = false;
            if (comes_back) joins_at[leaver] = node.clock + 1s;
        }
        for (std::size_t peer = 0; peer < 4; ++peer) {
            if (match.silence(peer) > 800ms && !mesh[peer].running) match.disconnect(peer);
            if (node.running && node.clock >= joins_at[peer] && match.peer(self).status == PeerStatus::playing &&
                node.admit(mesh[peer], static_cast<std::int64_t>(below(40))))
                mesh[peer].running = true;
        }
    };
    mesh.run(9s, act);
    // In lockstep a return can take a while. Then the pads rest, so that every effect is settled.
    const auto all_in = [&] {
        const Rollback<Pad>& match = mesh[joiner].match;
        return match.confirmed() > std::max(match.peer(joiner).first_tick, match.peer(leaver).first_tick) &&
               (!comes_back || match.peer(leaver).joins == 2);
    };
    for (int i = 0; i < 60 && !all_in(); ++i) mesh.run(1s, act);
    ASSERT_TRUE(all_in());
    calm = true;
    mesh.change_chance = 0;
    const std::int64_t last_busy = mesh[joiner].match.tick() + options.window + 16;
    for (int i = 0; i < 60 && mesh[joiner].match.confirmed() < last_busy + 2 * options.window + 16; ++i)
        mesh.run(500ms, act);

    mesh.expect_agreement(last_busy);
    for (std::size_t peer = 0; peer < 4; ++peer) {
        if (!mesh[peer].running) continue;
        EXPECT_EQ(mesh[peer].match.peer(leaver).status, comes_back ? PeerStatus::playing : PeerStatus::absent);
        expect_effects_once(mesh[peer]);
    }
}

/// Four of five peers crash and come back at random, hosts too, in the middle of each other's departures and entries.
void play_with_churn(std::uint64_t seed) {
    sim::Random random{seed};
    Mesh mesh{5, {.sparse_saving = seed % 3 == 0}, {.delay = 20ms, .jitter = 60ms, .loss = 0.25}, seed};
    bool calm = false;
    const auto act = [&](Mesh::Node& node) {
        Rollback<Pad>& match = node.match;
        const std::size_t self = match.options().self;
        // A joiner whose host crashed at once, and that the others never heard of, hears nothing from the last peer.
        if (self != 4 && ((!calm && random.chance(0.008)) || match.silence(4) > 1s)) node.running = false;
        if (!node.running) return;
        for (std::size_t peer = 0; peer < 4; ++peer) {
            const bool is_gone = !mesh[peer].running || mesh[peer].match.peer(peer).joins != match.peer(peer).joins;
            if (match.silence(peer) > 300ms && is_gone) match.disconnect(peer);
            const bool heard_of = mesh[4].match.peer(self).first_tick == match.peer(self).first_tick;
            if (heard_of && match.peer(self).status == PeerStatus::playing && random.chance(0.1) &&
                node.admit(mesh[peer], 10))
                mesh[peer].running = true;
        }
    };
    mesh.run(10s, act);
    calm = true;
    const auto all_in = [&] {
        return std::ranges::all_of(std::array{0U, 1U, 2U, 3U}, [&](std::size_t peer) {
            const PeerState state = mesh[4].match.peer(peer);
            return mesh[peer].running && state.status == PeerStatus::playing &&
                   mesh[peer].match.confirmed() > state.first_tick;
        });
    };
    for (int i = 0; i < 30 && !all_in(); ++i) mesh.run(1s, act);
    ASSERT_TRUE(all_in());
    const std::int64_t tick = mesh[4].match.tick();
    mesh.run(1s, act);
    mesh.expect_agreement(tick + 10, false);
}

/// Set LEGATO_SEEDS to try more.
void for_each_seed(std::uint64_t seeds, void (*play)(std::uint64_t)) {
    if (const char* asked = std::getenv("LEGATO_SEEDS")) seeds = std::strtoull(asked, nullptr, 10);
    for (std::uint64_t seed = 1; seed <= seeds && !testing::Test::HasFailure(); ++seed) {
        SCOPED_TRACE(testing::Message{} << "seed " << seed);
        play(seed);
    }
}

TEST(PeersProperty, AllAgreeOnEveryConfirmedTickAndNoEffectIsLostOrDoubled) { for_each_seed(20, play_eventful_match); }

TEST(PeersProperty, DeparturesAndEntriesMayOverlap) { for_each_seed(10, play_with_churn); }

} // namespace
} // namespace legato::test
