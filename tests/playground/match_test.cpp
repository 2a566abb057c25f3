// The sample's client and server, joined by a simulated link in simulated time.

#include "samples/playground/client.hpp"
#include "samples/playground/replay.hpp"
#include "samples/playground/server.hpp"
#include "sim/link.hpp"

#include <gtest/gtest.h>

#include <set>

namespace playground {
namespace {

const legato::sim::LinkOptions bad_link{.delay = 60ms, .jitter = 20ms, .loss = 0.1, .duplicates = 0.05};

struct Match {
    Server server;
    Id id = server.join();
    Client client;
    Replay replay;
    Controls controls;
    legato::sim::Channel<Bytes> up{bad_link, 1}, down{bad_link, 2};
    Duration time{};

    Actor& truth() { return server.world.registry.get<Actor>(id); }

    void frame() {
        time += 7ms;
        const LocalTime now{time};
        while (const auto packet = up.receive(now))
            server.receive(GameTime{time}, id, std::get<InputPacket>(decode(packet->payload).value()));
        for (auto tick = server.world.tick() + 1; tick <= tick_rate.tick_at(GameTime{time}); ++tick) {
            server.simulate(tick);
            if (tick % 3 == 0) down.send(now, encode(server.snapshot(GameTime{time}, id)));
        }
        while (const auto packet = down.receive(now)) {
            const auto state = std::get<StatePacket>(decode(packet->payload).value());
            if (client.receive(packet->arrival, state)) replay.record(state);
        }
        if (const auto packet = client.advance(now, controls)) up.send(now, encode(*packet));
    }

    void play(Duration length) {
        for (const Duration end = time + length; time < end;) frame();
    }
};

TEST(Match, AnInputActsAtOnceAndAShoveIsEasedIn) {
    Match match;
    match.play(3s);
    const vec2 start = match.truth().position;
    match.controls.input.down = 1;
    match.play(40ms);
    EXPECT_GT(match.client.player.drawn().position.y, start.y);
    EXPECT_EQ(match.truth().position, start);
    match.controls = {};
    match.play(2s);

    match.server.world.shove(match.id);
    float longest_step = 0;
    for (int i = 0; i < 300; ++i) {
        const vec2 before = match.client.player.drawn().position;
        match.frame();
        longest_step = std::max(longest_step, glm::distance(before, match.client.player.drawn().position));
    }
    EXPECT_GT(match.client.player.stats().max_distance, 1.5);
    EXPECT_LT(longest_step, 0.4F);
    EXPECT_EQ(match.client.player.drawn().position, match.truth().position);
}

TEST(Match, AShotLandsWhereItsShooterSawItLand) {
    Match match;
    match.play(3s);
    std::optional<Shot> expected;
    int judged = 0, hits = 0, agreed = 0;
    for (Duration next_shot{}; match.time < 60s;) {
        match.truth().health = full_health;
        match.client.scene.for_each([&](Id, const Actor& actor) {
            if (actor.kind == Kind::runner)
                match.controls.input.aim = heading_of(actor.position - match.truth().position);
        });
        match.controls.fire = match.time >= next_shot;
        match.frame();
        if (match.client.fired) {
            expected = match.client.fired;
            next_shot = match.time + 700ms;
        }
        for (const auto& timed : match.client.scene.events()) {
            if (timed.event.shooter != match.id) continue;
            ++judged;
            hits += timed.event.victim ? 1 : 0;
            agreed += glm::distance(timed.event.to, expected.value().to) < 0.001F ? 1 : 0;
        }
    }
    EXPECT_GT(hits, 30);
    EXPECT_EQ(agreed, judged);
}

TEST(Match, BridgingCanBeSwitchedOnAndOffInPlayAndDrawsSooner) {
    Match match;
    const auto delay_in = [&](legato::ReadMode mode) {
        match.client.mode = mode;
        match.play(8s);
        return match.client.clock.stats().delay;
    };
    const Duration holding = delay_in(legato::ReadMode::extrapolate), bridging = delay_in(legato::ReadMode::bridge);
    EXPECT_LT(bridging, holding - 20ms);
    EXPECT_GT(delay_in(legato::ReadMode::extrapolate), bridging + 20ms);
}

TEST(Match, BotsRestRideTeleportDieAndRespawn) {
    Match match;
    std::set<std::string> seen;
    std::set<Id> dead;
    while (match.time < 60s) {
        match.frame();
        for (const auto& [id, actor] : match.server.world.living()) {
            if (actor.kind == Kind::napper && actor.velocity == vec2{}) seen.insert("rest");
            if (actor.kind == Kind::blinker && actor.teleports > 5) seen.insert("teleport");
            if (actor.riding) seen.insert("ride");
        }
        for (const auto& change : match.client.scene.changes()) {
            if (change.kind == legato::ChangeKind::despawn)
                dead.insert(change.id);
            else if (dead.contains(change.id))
                seen.insert("respawn");
        }
        ASSERT_EQ(match.client.scene.stats().orphaned, 0U);
    }
    EXPECT_EQ(seen, (std::set<std::string>{"respawn", "rest", "ride", "teleport"}));
    EXPECT_TRUE(alive(match.truth())) << "a player who does not fire is left alone";
}

TEST(Match, TheKillCamShowsTheVictimAndThenGoesLive) {
    Match match;
    match.play(40s);
    Replay& replay = match.replay;
    ASSERT_FALSE(replay.kills().empty());
    const Replay::Kill kill = replay.kills().front();
    replay.watch(kill);
    EXPECT_TRUE(replay.recording.sample(kill.shot.victim.value(), replay.playhead->time));
    replay.advance(3400ms);
    EXPECT_FALSE(replay.recording.sample(kill.shot.victim.value(), replay.playhead.value().time));
    replay.advance(1s);
    EXPECT_FALSE(replay.playhead);

    replay.playhead = {.time = kill.time, .rate = -1};
    replay.advance(1h);
    EXPECT_EQ(replay.playhead.value().time, replay.recording.start_time());
    EXPECT_TRUE(replay.playhead->paused);
}

TEST(Match, NoPacketThatDecodesCanBreakEitherEnd) {
    Match match;
    legato::sim::Random random;
    const auto mangled = [&](const Packet& packet) {
        Bytes bytes = encode(packet);
        for (int i = 0; i < 2; ++i) bytes[random.next() % bytes.size()] = static_cast<std::uint8_t>(random.next());
        return decode(bytes).value_or(InputPacket{});
    };
    while (match.time < 20s) {
        match.frame();
        const GameTime now{match.time};
        const std::int64_t tick = match.server.world.tick();
        for (const Packet& packet :
             {mangled(InputPacket{tick + 1, {{1, 0, 2, legato::Sight{now, now, now}}}}),
              mangled(match.server.snapshot(now, match.id)), mangled(crowd_packets(tick, 3)[0])}) {
            if (const auto* input = std::get_if<InputPacket>(&packet)) match.server.receive(now, match.id, *input);
            if (const auto* state = std::get_if<StatePacket>(&packet))
                match.client.receive(LocalTime{match.time}, *state);
            if (const auto* crowd = std::get_if<CrowdPacket>(&packet)) match.client.receive(*crowd);
        }
        ASSERT_TRUE(glm::all(glm::lessThan(glm::abs(match.truth().position), arena_reach)));
        ASSERT_TRUE(legato::is_finite(match.client.player.drawn()));
    }
}

} // namespace
} // namespace playground
