#include "tests/threads/readers.hpp"

#include <legato/batch.hpp>

#include <tuple>

namespace legato::test {
namespace {

TEST(ConstReads, PoseBatch) {
    constexpr std::size_t entities = 37; // No multiple of a vector's width.
    PoseBatch batch{{.max_entities = entities}};
    for (int time = 0; time <= 1000; time += 50) {
        std::array<Pose, entities> poses;
        for (std::size_t i = 0; i < entities; ++i)
            poses[i].position = {static_cast<float>(time), static_cast<float>(i), 0};
        batch.push(at_ms(time), poses);
    }
    batch.despawn(at_ms(500), 3);

    expect_safe_from_threads([&batch = std::as_const(batch)](GameTime time) {
        std::array<Pose, entities> poses;
        std::array<Source, entities> sources{};
        std::array<float, 7 * entities> columns{};
        std::array<std::array<float, 16>, entities> matrices{};
        batch.sample(time, poses, {.sources = sources});
        batch.sample_columns(time, PoseColumns::in(columns));
        batch.sample_matrices(time, matrices);
        return std::tuple{poses, sources, columns, matrices};
    });
}

TEST(ConstReads, APoseBatchThatBridges) {
    constexpr std::size_t entities = 37;
    PoseBatch batch{{.max_entities = entities, .mode = ReadMode::bridge}};
    for (int time = 0; time <= 1000; time += 50) {
        std::array<Pose, entities> poses;
        for (std::size_t i = 0; i < entities; ++i)
            poses[i].position = {static_cast<float>(time * time) / 1000, static_cast<float>(i), 0};
        batch.push(at_ms(time), poses);
        batch.advance(at_ms(time + 30));
    }
    std::array<Pose, 1> first;
    std::array<Source, 1> source{};
    batch.draw(first, {.sources = source});
    ASSERT_EQ(source[0], Source::extrapolated);

    expect_safe_from_threads([&batch = std::as_const(batch)](GameTime) {
        std::array<Pose, entities> poses;
        std::array<float, 7 * entities> columns{};
        std::array<std::array<float, 16>, entities> matrices{};
        batch.draw(poses);
        batch.draw_columns(PoseColumns::in(columns));
        batch.draw_matrices(matrices);
        return std::tuple{poses, columns, matrices, batch.foresight()};
    });
}

} // namespace
} // namespace legato::test
