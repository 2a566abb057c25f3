#include "samples/playground/duel/side.hpp"

#include <gtest/gtest.h>

#include <set>
#include <thread>

namespace playground::duel {
namespace {

using namespace std::chrono_literals;

/// Real sockets on loopback, under a simulated clock.
void play_duel(Sides& sides, legato::LocalTime& now, int frames, const std::function<void()>& after_frame = {}) {
    for (int frame = 0; frame < frames; ++frame) {
        sides.advance(now += legato::TickRate{60}.interval(), sides.player.bot());
        if (after_frame) after_frame();
    }
}

void connect_duel(Sides& sides, legato::LocalTime now) {
    while (!sides.player.peer || !sides.bot->peer) {
        sides.advance(now, 0);
        std::this_thread::sleep_for(1ms);
    }
}

TEST(Duel, TwoBotsAgreeOverABadNetworkAndEachKnockoutIsShownOnce) {
    Sides sides{{.weather = {.delay_ms = 50, .jitter_ms = 30, .loss_percent = 20, .duplicates_percent = 5}}};
    legato::LocalTime now{};
    connect_duel(sides, now);
    const Peer& peer = *sides.player.peer;
    int knockouts = 0;
    std::set<std::uint64_t> playing;
    const auto watch = [&] {
        for (const auto& due : peer.effects.events()) {
            EXPECT_TRUE(due.undone ? playing.erase(due.key) == 1 : playing.insert(due.key).second);
            if (due.event.kind == Effect::Kind::knockout) ++knockouts;
        }
        EXPECT_TRUE(peer.present.find(0) && peer.present.find(1));
    };
    play_duel(sides, now, 3000, watch);
    while (peer.world.pause > 0) play_duel(sides, now, 1, watch);

    EXPECT_GT(knockouts, 0);
    EXPECT_EQ(knockouts, peer.world.fighters[0].wins + peer.world.fighters[1].wins);
    for (const Peer* side : {&peer, &std::as_const(*sides.bot->peer)}) {
        EXPECT_GT(side->match.confirmed(), 2700);
        EXPECT_GT(side->match.stats().rollbacks, 100U);
        EXPECT_GT(side->effects.stats().late, 0U);
        EXPECT_EQ(side->match.stats().refused, 0U);
        EXPECT_FALSE(side->desync);
    }
}

TEST(Duel, BothPeersNoticeAChangedWorldAndOnePlaysOnWhenTheOtherLeaves) {
    Sides sides{{}};
    legato::LocalTime now{};
    connect_duel(sides, now);
    play_duel(sides, now, 30);
    Peer& peer = *sides.player.peer;
    ++peer.world.round;
    for (World& world : peer.saved) ++world.round;
    play_duel(sides, now, 60);
    ASSERT_TRUE(peer.desync && sides.bot->peer->desync);
    EXPECT_EQ(peer.desync->tick, 60);

    sides.bot.reset();
    play_duel(sides, now, 400);
    EXPECT_EQ(peer.match.peer(1).status, legato::PeerStatus::absent);
    EXPECT_GT(peer.match.confirmed(), 150);
}

TEST(Duel, APacketOfTheWrongLengthIsDropped) {
    Peer peer{0};
    Packet packet = peer.advance({}, pad_fire);
    packet.report.checksums[packet.report.checksum_count++] = {60, 7};
    std::vector<std::uint8_t> bytes = encode(packet);
    EXPECT_EQ(decode(bytes)->report, packet.report);
    EXPECT_EQ(decode(bytes)->pads, std::vector{pad_fire});
    for (std::size_t size = 0; size < bytes.size(); ++size) EXPECT_FALSE(decode(std::span{bytes}.first(size)));
    bytes.push_back(0);
    EXPECT_FALSE(decode(bytes));
}

} // namespace
} // namespace playground::duel
