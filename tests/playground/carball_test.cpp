#include "samples/playground/carball/match.hpp"
#include "samples/playground/carball/rehearsal.hpp"

#include <glm/geometric.hpp>
#include <gtest/gtest.h>

namespace playground::carball {
namespace {

/// Notes the longest way that a body is drawn to go in one frame, other than back to the centre spot.
struct WatchedClient : BotClient {
    std::array<std::optional<Body>, 3> last{};
    float longest = 0;

    Pads frame(LocalTime now, const std::vector<Snapshot>& snapshots) {
        Pads pads = BotClient::frame(now, snapshots);
        client.present.for_each([&](std::size_t i, const Body& body) {
            if (last[i] && last[i]->resets == body.resets)
                longest = std::max(longest, glm::distance(last[i]->position, body.position));
            last[i] = body;
        });
        return pads;
    }
};

TEST(CarBall, BotsScoreOnABadNetworkAndCorrectionsGlide) {
    const legato::sim::LinkOptions link{.delay = 60ms, .jitter = 30ms, .loss = 0.1, .duplicates = 0.05};
    WatchedClient smooth, snapping;
    snapping.client.present.set_smoothing(legato::no_smoothing);
    rehearse(smooth, link, 60s);
    rehearse(snapping, link, 60s);

    const Pitch& pitch = smooth.client.newest->pitch;
    EXPECT_GT(pitch.score[0] + pitch.score[1], 0);
    EXPECT_GT(smooth.client.thuds.stats().played, 10U);
    EXPECT_LT(smooth.longest, snapping.longest / 2);
    EXPECT_LT(smooth.work.per_frame(smooth.work.copies), 3);
    for (const Body& body : pitch.bodies) EXPECT_LT(std::abs(body.position.y), half_pitch.y);
}

TEST(CarBall, SnapshotsThatBox2DPredictedAreNotReplayed) {
    BotClient player;
    rehearse(player, {.delay = 10ms}, 30s, false);
    const auto stats = player.client.predictor.stats();
    EXPECT_GT(stats.snapshots, 590U);
    EXPECT_LT(stats.rollbacks, stats.snapshots / 20);
    EXPECT_GT(player.client.thuds.stats().played, 5U);
}

TEST(CarBall, NoStallMakesAFrameRunMoreThanTheCap) {
    BotClient player;
    rehearse(player, {.delay = 40ms, .stall_every = 3s, .stall = 2s}, 30s);
    EXPECT_GT(player.client.predictor.stats().stalls, 0U);
    EXPECT_LE(player.work.most_steps, player.client.predictor.options().window);
}

TEST(CarBall, RefusesPacketsThatAreCutPaddedOrWild) {
    Snapshot snapshot{.tick = 7, .car = 1, .pads = {{{1, -1, true}, {}}}};
    Bytes bytes = encode(snapshot);
    EXPECT_EQ(encode(decode_snapshot(bytes).value()), bytes);
    for (std::size_t size = 0; size < bytes.size(); ++size) EXPECT_FALSE(decode_snapshot(std::span{bytes}.first(size)));
    bytes.push_back(0);
    EXPECT_FALSE(decode_snapshot(bytes));
    EXPECT_FALSE(decode_snapshot(encode(Snapshot{.car = 2})));
    snapshot.pitch.bodies[ball].spin = 1e9F;
    EXPECT_FALSE(decode_snapshot(encode(snapshot)));
    EXPECT_EQ(decode_pads(encode(Pads{3, {{1, 0, true}}})).value().pads, (std::vector<Pad>{{1, 0, true}}));
    EXPECT_FALSE(decode_pads(encode(Pads{3, {{.throttle = 100}}})));
}

// It waits for what it expects, so a busy machine only makes it slower.
TEST(CarBall, TwoClientsPlayOverUdp) {
    const Weather weather{.delay_ms = 20, .jitter_ms = 10, .loss_percent = 10};
    Match host{{.weather = weather, .invite = true}};
    Match guest{{.weather = weather, .connect = host.address()}};
    const auto sees_both_drive = [](Match& match) {
        const Client& client = match.client();
        return client.present.find(ball) != nullptr && client.present.find(0)->state.position.x < -13 &&
               client.present.find(1)->state.position.x > 13 && client.newest->pitch.bodies[0].position.x < -13 &&
               client.newest->pitch.bodies[1].position.x > 13;
    };
    const LocalTime deadline = std::chrono::steady_clock::now() + 2min;
    while (!sees_both_drive(host) || !sees_both_drive(guest)) {
        const LocalTime now = std::chrono::steady_clock::now();
        ASSERT_LT(now, deadline);
        for (Match* match : {&host, &guest}) match->frame(now, {.throttle = -1});
        std::this_thread::sleep_for(10ms);
    }
    EXPECT_NE(host.client().newest->car, guest.client().newest->car);
}

} // namespace
} // namespace playground::carball
