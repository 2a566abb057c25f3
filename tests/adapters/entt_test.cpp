#include "samples/docs/entt_migration.hpp"

#include <legato/remote/remote_view.hpp>

#include <gtest/gtest.h>

namespace {

using namespace std::chrono_literals;
using shooter::Remote;

/// The game's own calls, with what its hand-written buffer gave.
class Shooter : public testing::Test {
protected:
    void append(std::uint64_t ms, const Remote& state) {
        shooter::append_sample(registry, entity, ms * 1'000'000, state);
    }
    void append(std::uint64_t ms, float x) { append(ms, {.position = {x, 0, 0}}); }
    legato::EntitySample<Remote> sample(std::uint64_t ms) const {
        return shooter::sample(registry, entity, ms * 1'000'000, {7, 0, 0}, 0.5F);
    }
    void expect_x(std::uint64_t ms, float x) const {
        EXPECT_TRUE(sample(ms).from_history) << ms;
        EXPECT_NEAR(sample(ms).state.position.x, x, 1e-5) << ms;
    }
    void expect_fallback(std::uint64_t ms) const {
        const auto drawn = sample(ms);
        EXPECT_FALSE(drawn.from_history);
        EXPECT_EQ(drawn.state.position.x, 7);
        EXPECT_EQ(drawn.state.yaw, 0.5F);
        EXPECT_EQ(drawn.state.slots[0].clip, 255);
    }
    void append_two_moving() {
        append(100, {.position = {0, 0, 0}, .velocity = {2, 0, 0}, .pitch = -0.2F});
        append(200, {.position = {10, 0, 0}, .velocity = {6, 0, 0}, .pitch = 0.6F});
    }

    entt::registry registry;
    entt::entity entity = registry.create();
};

TEST_F(Shooter, FallsBackWithTooFewSamplesOrAtTimeZero) {
    expect_fallback(150);
    append(100, 0);
    expect_fallback(150);
    append(200, 10);
    expect_fallback(0);
}

TEST_F(Shooter, BlendsPositionVelocityAndPitch) {
    append_two_moving();
    expect_x(125, 2.5F);
    EXPECT_NEAR(sample(125).state.velocity.x, 3, 1e-5);
    EXPECT_NEAR(sample(125).state.pitch, 0, 1e-5);
}

TEST_F(Shooter, ClampsAtBothEnds) {
    append_two_moving();
    for (const unsigned ms : {50U, 100U}) expect_x(ms, 0);
    for (const unsigned ms : {200U, 900U}) {
        expect_x(ms, 10);
        EXPECT_EQ(sample(ms).state.velocity.x, 6);
    }
}

TEST_F(Shooter, AnEqualStampOverwrites) {
    append(100, 0);
    append(100, 4);
    expect_fallback(125);
    append(200, 10);
    expect_x(125, 5.5F);
}

TEST_F(Shooter, ANinthSampleEvictsTheOldest) {
    for (unsigned k = 1; k <= 9; ++k) append(std::uint64_t{10} * k, static_cast<float>(k));
    expect_x(10, 2);
    expect_x(25, 2.5F);
    expect_x(85, 8.5F);
}

TEST_F(Shooter, YawTakesTheShortArcAndIsNotWrapped) {
    append(100, {.yaw = 3});
    append(200, {.yaw = -3});
    EXPECT_NEAR(sample(150).state.yaw, 3.141593, 1e-5);
    EXPECT_NEAR(sample(175).state.yaw, 3.212389, 1e-5);
    EXPECT_EQ(sample(200).state.yaw, -3);
}

TEST_F(Shooter, FlagsAndModesStep) {
    append(100, {.move_mode = 1, .grounded = true});
    append(200, {.move_mode = 2});
    append(300, {.move_mode = 3});
    EXPECT_TRUE(sample(199).state.grounded);
    EXPECT_EQ(sample(199).state.move_mode, 1);
    EXPECT_FALSE(sample(200).state.grounded);
    EXPECT_EQ(sample(200).state.move_mode, 2);
}

TEST_F(Shooter, ASlotBlendsOnlyWithinOnePlayingClip) {
    append(100, {.slots = {{{4, 0.2F, 1}, {4, 0.2F, 1}, {4, 0.2F, 0}}}});
    append(200, {.slots = {{{4, 0.6F, 0.5F}, {5, 0.6F, 1}, {4, 0.6F, 1}}}});
    const std::array<shooter::AnimSlot, 3> expected{{{4, 0.4F, 0.75F}, {4, 0.2F, 1}, {4, 0.2F, 0}}};
    for (std::size_t i = 0; i < expected.size(); ++i) {
        const shooter::AnimSlot slot = sample(150).state.slots[i];
        EXPECT_EQ(slot.clip, expected[i].clip);
        EXPECT_NEAR(slot.time_ratio, expected[i].time_ratio, 1e-5);
        EXPECT_NEAR(slot.weight, expected[i].weight, 1e-5);
    }
}

TEST_F(Shooter, ALoopingClipRunsBackwardUntilItsRuleIsCyclic) {
    for (const auto& [ms, ratio] : {std::pair{100U, 0.9F}, {200U, 0.1F}}) {
        append(ms, {.slots = {{{4, ratio, 1}}}});
        legato::push<shooter::LoopingBuffer>(registry, entity, legato::GameTime{1ms * ms},
                                             {.slots = {{{4, ratio, 1}}}});
    }
    EXPECT_NEAR(sample(150).state.slots[0].time_ratio, 0.5, 1e-5);
    for (const auto& [ms, ratio] : {std::pair{125, 0.95}, {175, 0.05}}) {
        const auto drawn = legato::sample<shooter::LoopingBuffer>(registry, entity, legato::GameTime{1ms * ms});
        EXPECT_NEAR(drawn.state.slots[0].time_ratio, ratio, 1e-5);
    }
}

enum class Handle : std::uint64_t {};

TEST(Entt, DrawsEveryEntityOfACustomType) {
    using Buffer = legato::History<glm::vec3, 4>;
    entt::basic_registry<Handle> registry;
    const Handle moving = registry.create(), bare = registry.create(), broken = registry.create();
    const legato::GameTime start{};
    legato::push<Buffer>(registry, moving, start, {0, 0, 0});
    legato::push<Buffer>(registry, moving, start + 100ms, {10, 0, 0});
    EXPECT_EQ(legato::push<Buffer>(registry, broken, start, {std::nanf(""), 0, 0}), legato::Outcome::invalid);

    for (const int ms : {20, 50}) {
        legato::draw<Buffer>(registry, start + 1ms * ms);
        EXPECT_FLOAT_EQ(registry.get<glm::vec3>(moving).x, static_cast<float>(ms) / 10);
    }
    for (const Handle handle : {bare, broken}) {
        EXPECT_FALSE(registry.all_of<glm::vec3>(handle));
        const auto drawn = legato::sample<Buffer>(registry, handle, start, {7, 0, 0});
        EXPECT_EQ(std::tuple(drawn.state.x, drawn.from_history, drawn.source),
                  std::tuple(7, false, legato::Source::none));
    }

    registry.destroy(moving);
    EXPECT_EQ(legato::push<Buffer>(registry, moving, start + 200ms, {}), legato::Outcome::invalid);
    EXPECT_FALSE(legato::sample<Buffer>(registry, moving, start).from_history);
}

TEST(Entt, ARemoteViewCanBeTheComponent) {
    using View = legato::RemoteView<float>;
    entt::registry registry;
    const entt::entity entity = registry.create();
    registry.emplace<View>(entity, legato::RemoteViewOptions{.mode = legato::ReadMode::newest});
    legato::push<View>(registry, entity, legato::GameTime{0ms}, 1);
    legato::push<View>(registry, entity, legato::GameTime{50ms}, 2);
    legato::draw<View>(registry, legato::GameTime{0ms});
    EXPECT_EQ(registry.get<float>(entity), 2);
}

TEST(Entt, ARemoteViewWithSmoothingGlides) {
    using View = legato::RemoteView<float>;
    entt::registry registry;
    const entt::entity entity = registry.create();
    registry.emplace<View>(entity, legato::RemoteViewOptions{.smoothing = legato::SmoothingOptions{}});
    legato::push<View>(registry, entity, legato::GameTime{0ms}, 0);
    legato::draw<View>(registry, legato::GameTime{100ms});
    legato::push<View>(registry, entity, legato::GameTime{100ms}, 10);
    legato::draw<View>(registry, legato::GameTime{100ms});
    EXPECT_EQ(registry.get<float>(entity), 0);
    legato::draw<View, float>(registry, legato::GameTime{101ms}, [](float drawn, float& x) { x = drawn; });
    EXPECT_GT(registry.get<float>(entity), 0);
    EXPECT_LT(registry.get<float>(entity), 1);
}

TEST(Entt, RemoteViewsBridgeWithTheRegistrysOptions) {
    using View = legato::RemoteView<float>;
    entt::registry registry;
    EXPECT_EQ(legato::foresight<View>(registry), legato::Foresight{});
    registry.ctx().emplace<legato::RemoteViewOptions>().mode = legato::ReadMode::bridge;
    const entt::entity mover = registry.create(), prop = registry.create();
    for (int tick = 0; tick <= 40; ++tick) {
        legato::push<View>(registry, mover, legato::GameTime{tick * 50ms}, static_cast<float>(tick));
        legato::push<View>(registry, prop, legato::GameTime{tick * 50ms}, 7);
    }
    legato::draw<View>(registry, legato::GameTime{2025ms});
    EXPECT_NEAR(registry.get<float>(mover), 40.5, 1e-3);
    EXPECT_EQ(registry.get<float>(prop), 7);
    EXPECT_NEAR(legato::to_seconds(legato::foresight<View>(registry).horizon),
                legato::to_seconds(registry.get<View>(mover).foresight().horizon), 1e-6);
}

} // namespace
