// The game's own layouts, in and out. Buffers have their exact size, so that the sanitizer sees any stray access.

#include "tests/batch/support.hpp"

#include <array>

namespace legato::test {
namespace {

constexpr std::size_t entities = 53;

/// The last slots are empty.
PoseBatch any_batch() {
    sim::Random random;
    PoseBatch batch{{.max_entities = entities, .capacity = 2}};
    for (const int at : {0, 50}) batch.push(ms(at), any_poses(random, entities - 3));
    return batch;
}

/// Calls `check(batch, whole frame, first, count)` for ranges that begin and end all over a vector.
template <class Check>
void for_ranges(const Check& check) {
    on_every_target([&] {
        const PoseBatch batch = any_batch();
        const Frame whole{batch, ms(20)};
        for (const std::size_t first : {0U, 1U, 7U, 16U, 19U})
            for (const std::size_t count : {std::size_t{0}, std::size_t{2}, std::size_t{16}, entities - first})
                check(batch, whole, first, count);
    });
}

struct ScalarFirst {
    float w, x, y, z;
};

struct Actor {
    int before = 1;
    ScalarFirst rotation{};
    std::array<float, 3> position{};
    int after = 2;

    [[nodiscard]] Pose pose() const {
        return {{position[0], position[1], position[2]}, {rotation.x, rotation.y, rotation.z, rotation.w}};
    }
};

TEST(BatchSpans, WritesPosesIntoStructsAndNothingElse) {
    for_ranges([](const PoseBatch& batch, const Frame& whole, std::size_t first, std::size_t count) {
        std::vector<Actor> actors(count);
        batch.sample(ms(20), {actors, &Actor::position, &Actor::rotation}, {.first = first});
        for (std::size_t i = 0; i < count; ++i) {
            ASSERT_EQ(actors[i].pose(), whole.poses[first + i]);
            ASSERT_EQ(std::pair(actors[i].before, actors[i].after), std::pair(1, 2));
        }
    });
}

TEST(BatchSpans, WritesColumns) {
    for_ranges([](const PoseBatch& batch, const Frame& whole, std::size_t first, std::size_t count) {
        std::vector<float> buffer(7 * entities, 99);
        const PoseColumns out = PoseColumns::in(buffer).subspan(first, count);
        batch.sample_columns(ms(20), out, {.first = first});
        for (std::size_t i = 0; i < count; ++i) {
            const Pose pose{{out.x[i], out.y[i], out.z[i]}, {out.qx[i], out.qy[i], out.qz[i], out.qw[i]}};
            ASSERT_EQ(pose, whole.poses[first + i]);
        }
        ASSERT_EQ(static_cast<std::size_t>(std::ranges::count(buffer, 99.0F)), 7 * (entities - count));
    });
}

Vec3 cross(Vec3 a, Vec3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }

std::array<float, 16> matrix_of(const Pose& pose) {
    const auto turned = [&](Vec3 v) {
        const Vec3 axis{pose.rotation.x, pose.rotation.y, pose.rotation.z};
        return v + 2 * cross(axis, cross(axis, v) + pose.rotation.w * v);
    };
    const Vec3 x = turned({1, 0, 0}), y = turned({0, 1, 0}), z = turned({0, 0, 1}), p = pose.position;
    return {x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, p.x, p.y, p.z, 1};
}

TEST(BatchSpans, WritesMatricesAndZerosForEmptySlots) {
    struct Instance {
        std::array<float, 16> model{9};
        int colour = 7;
    };
    for_ranges([](const PoseBatch& batch, const Frame& whole, std::size_t first, std::size_t count) {
        std::vector<Instance> instances(count);
        batch.sample_matrices(ms(20), {instances, &Instance::model}, {.first = first});
        for (std::size_t i = 0; i < count; ++i) {
            const bool empty = first + i >= entities - 3;
            const auto right = empty ? std::array<float, 16>{} : matrix_of(whole.poses[first + i]);
            for (std::size_t n = 0; n < 16; ++n) ASSERT_NEAR(instances[i].model[n], right[n], 1e-6F);
            ASSERT_EQ(instances[i].colour, 7);
        }
    });
}

TEST(BatchSpans, ReadsStructsAndSeparateArraysAlike) {
    for_ranges([](const PoseBatch& /*batch*/, const Frame& whole, std::size_t first, std::size_t count) {
        std::vector<Actor> actors(count);
        std::vector<float> positions(3 * count), rotations(4 * count);
        for (std::size_t i = 0; i < count; ++i) {
            const auto& [p, q] = whole.poses[i];
            actors[i] = {.rotation = {q.w, q.x, q.y, q.z}, .position = {p.x, p.y, p.z}};
            std::ranges::copy(actors[i].position, &positions[3 * i]);
            std::ranges::copy(std::array{3 * q.w, 3 * q.x, 3 * q.y, 3 * q.z}, &rotations[4 * i]); // Not of unit length.
        }
        for (const ConstPoseSpan span :
             {ConstPoseSpan{actors, &Actor::position, &Actor::rotation},
              ConstPoseSpan{count, positions.data(), 12, rotations.data(), 16, QuatOrder::wxyz}}) {
            PoseBatch batch{{.max_entities = entities, .capacity = 2}};
            batch.push(ms(0), span, {.first = first});
            const Frame frame{batch, ms(0)};
            for (std::size_t i = 0; i < count; ++i) {
                ASSERT_EQ(frame.poses[first + i].position, whole.poses[i].position);
                ASSERT_LT(degrees_between(frame.poses[first + i].rotation, whole.poses[i].rotation), 1e-3);
            }
        }
    });
}

template <class Integer>
void expect_slots(const std::vector<Integer>& slots, std::size_t the_good_one) {
    PoseBatch batch{{.max_entities = 300, .capacity = 2}};
    batch.push(ms(0), std::vector<Pose>(slots.size()), {.slots = slots});
    EXPECT_EQ(Frame(batch, ms(0)).sources[the_good_one], Source::interpolated);
    EXPECT_EQ(batch.stats().out_of_range, slots.size() - 1);
}

TEST(BatchSpans, TakesSlotsOfAnyIntegerType) {
    enum class Id : std::uint16_t {};
    expect_slots<std::uint8_t>({255}, 255);
    expect_slots<std::int8_t>({-1, 127}, 127);
    expect_slots<Id>({Id{299}, Id{300}, Id{65535}}, 299);
    expect_slots<std::uint32_t>({7, ~0U}, 7);
    expect_slots<std::uint64_t>({7, (std::uint64_t{1} << 32) + 8}, 7);
    expect_slots<std::int64_t>({7, INT64_MIN + 8}, 7);
}

TEST(BatchSpansDeathTest, RefusesAStrideInElements) {
    float floats[7] = {};
    EXPECT_DEATH_IF_SUPPORTED(PoseSpan(1, floats, 7, floats + 3, 7), "a stride is in bytes");
}

} // namespace
} // namespace legato::test
