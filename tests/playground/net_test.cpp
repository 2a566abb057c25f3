// Packets, and real sockets on loopback. Each wait is for a condition, with no deadline.

#include "formats/trace.hpp"
#include "samples/playground/comparison.hpp"
#include "samples/playground/net/host.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace playground {
namespace {

namespace fs = std::filesystem;

/// The largest of each kind.
std::vector<Packet> full_packets() {
    const Entity entity{Id{7}, {{1, 2}, {3, 4}, 5, Id{6}, 7, Kind::rider, 2, 9}};
    const Input input{-1, 1, 2, legato::Sight{GameTime{2s}, GameTime{1s}, GameTime{3s}}};
    const TimedShot shot{1, 2, {Id{3}, {4, 5}, {6, 7}, Id{8}, true}};
    return {
        InputPacket{9, std::vector(max_packet_inputs, input), 3},
        StatePacket{9, {8, -3ms, true}, entity, std::vector(max_actors, entity), std::vector(max_packet_shots, shot)},
        CrowdPacket{9, 9750, 10'000, std::vector(max_packet_poses, flat_pose({-8.5F, 11}, -2))}};
}

TEST(Packets, ComeBackAsTheyWereSent) {
    const std::vector<Packet> sent = full_packets();
    for (const Packet& packet : sent) EXPECT_EQ(encode(decode(encode(packet)).value()), encode(packet));

    EXPECT_EQ(std::get<InputPacket>(*decode(encode(sent[0]))).inputs.back().shot,
              std::get<InputPacket>(sent[0]).inputs[0].shot);
    EXPECT_EQ(std::get<StatePacket>(*decode(encode(sent[1]))).self.actor, std::get<StatePacket>(sent[1]).self.actor);
    const legato::Pose pose = std::get<CrowdPacket>(*decode(encode(sent[2]))).poses.back();
    EXPECT_EQ(pose.position, (legato::Vec3{-8.5F, 11, 0}));
    EXPECT_NEAR(pose.rotation.z / pose.rotation.w, std::tan(-1.0F), 0.03F);
}

TEST(Packets, AreRefusedAtEveryOtherLength) {
    for (const Packet& packet : full_packets()) {
        Bytes bytes = encode(packet);
        for (std::size_t size = 0; size < bytes.size(); ++size) ASSERT_FALSE(decode({bytes.data(), size})) << size;
        bytes.push_back(0);
        EXPECT_FALSE(decode(bytes));
    }
}

std::vector<Bytes> meaningless_packets() {
    return {{9, 0, 0},
            encode(InputPacket{1, {}}),
            encode(InputPacket{-1, {{}}}),
            encode(InputPacket{INT64_MAX, {{}}}),
            encode(InputPacket{1, {{.right = 100}}}),
            encode(InputPacket{1, {{.aim = NAN}}}),
            encode(InputPacket{1, std::vector<Input>(max_packet_inputs + 1)}),
            encode(StatePacket{.self = {.actor = {.kind = Kind{99}}}}),
            encode(CrowdPacket{.total = max_crowd + 1}),
            encode(CrowdPacket{.first = 5, .total = 5, .poses = {{}}})};
}

TEST(Packets, AreRefusedForAValueThatTheGameNeverSends) {
    for (const Bytes& bytes : meaningless_packets()) EXPECT_FALSE(decode(bytes)) << testing::PrintToString(bytes);
}

TEST(Address, NeedsAHostAndAPort) {
    EXPECT_EQ(to_string(parse_address("localhost:65535")), "localhost:65535");
    for (const char* text : {"", "host", "host:", ":1", "host:0", "host:65536", "host:-1", "host:1x", "a:1:2"})
        EXPECT_THROW((void)parse_address(text), std::runtime_error) << text;
}

void play_until(Session& session, auto&& done) {
    for (LocalTime now; now = std::chrono::steady_clock::now(), session.advance(now, {}), !done(now);)
        std::this_thread::sleep_for(4ms);
}

TEST(Host, DropsBadPacketsAndServesOn) {
    const Host host{{.crowd = 0}};
    EXPECT_EQ(host.address().host, "127.0.0.1");
    std::vector<Bytes> bad = meaningless_packets();
    bad.insert(bad.end(), {{}, {0}, Bytes(max_packet_bytes + 1), Bytes(20'000), encode(StatePacket{})});

    Socket sender = Socket::dial(host.address());
    for (const Bytes& bytes : bad) {
        for (const std::uint64_t before = host.dropped(); host.dropped() == before; std::this_thread::sleep_for(10ms)) {
            sender.send(0, bytes);
            while (sender.poll()) {
            }
        }
    }
    Session session{host.address(), {}};
    play_until(session, [&](LocalTime) { return session.client->pacer.stats().reports > 0; });
    EXPECT_EQ(session.client->scene.stats().invalid, 0U);
}

TEST(Session, SavesATraceThatTheLabReadsAndOverwritesNothing) {
    const fs::path folder = fs::temp_directory_path() / ("legato-" + std::to_string(std::random_device{}()));
    const Host host{{.crowd = 0, .send_rate = 60}};
    Session session{host.address(), {.jitter = 30ms, .loss = 0.1, .duplicates = 0.1}};
    EXPECT_THROW((void)session.save_arrivals(folder), std::runtime_error);
    play_until(session, [&](LocalTime) { return session.client->clock.stats().snapshots >= 30; });
    EXPECT_THROW((void)session.save_arrivals(folder), std::runtime_error) << "there is no such folder";

    fs::create_directory(folder);
    const fs::path first = session.save_arrivals(folder);
    EXPECT_NE(session.save_arrivals(folder), first);
    const auto file = legato::formats::read_trace(first).value();
    EXPECT_EQ(file.format, legato::formats::TraceFormat::arrival_log);
    EXPECT_GE(file.trace.probes.size(), 15U);
    fs::remove_all(folder);
}

TEST(Comparison, ShowsEveryMethodTheSameActorsAndYouAsPredicted) {
    const Host host{{.crowd = 300}};
    Session session{host.address(), {}};
    Comparison comparison;
    int join = 0;
    play_until(session, [&](LocalTime now) {
        if (std::exchange(join, session.joins()) != session.joins()) comparison = {};
        comparison.advance(now, session, {.hermite = true});
        return std::ranges::all_of(Comparison::methods, [&](Comparison::Method method) {
            return comparison[method].entities.size() == host.truth().size() && comparison[method].crowd.size() == 300;
        });
    });
    for (const auto method : Comparison::methods) {
        ASSERT_NE(comparison[method].find(session.client->self), nullptr);
        EXPECT_EQ(*comparison[method].find(session.client->self), session.client->player.drawn());
    }
}

} // namespace
} // namespace playground
