// What a scene keeps, how it is read beside the frame, and that its fast paths change nothing.

#include "tests/remote/support.hpp"

#include <legato/core/detail/store/validate.hpp>

#include <cstring>
#include <list>
#include <random>
#include <ranges>

namespace legato::test {
namespace {

/// An id with no default, as a game's strong type often is.
struct Handle {
    explicit Handle(int value) : number{value} {}
    friend bool operator==(Handle, Handle) = default;
    int number;
};

} // namespace
} // namespace legato::test

template <>
struct std::hash<legato::test::Handle> {
    std::size_t operator()(legato::test::Handle id) const noexcept { return static_cast<std::size_t>(id.number); }
};

namespace legato::test {
namespace {

TEST(SceneReads, GiveTheTwoSnapshotsBehindTheFrame) {
    MoverScene scene{few({.capacity = 4})};
    scene.push(ms(0), 1, {0, 7});
    scene.push(ms(100), 1, {4, 9}, {.teleport_count = 0, .at_rest = true});
    EXPECT_FALSE(scene.snapshots(1)) << "it is not on screen yet";

    scene.advance(ms(25));
    const SnapshotPair<Mover> pair = scene.snapshots(1).value();
    EXPECT_EQ(std::tuple(pair.from.time, pair.from.state), std::tuple(ms(0), Mover{0, 7}));
    EXPECT_EQ(std::tuple(pair.to.time, pair.to.state, pair.to.marks.at_rest), std::tuple(ms(100), Mover{4, 9}, true));
    EXPECT_EQ(pair.t, 0.25);

    scene.advance(ms(150));
    const SnapshotPair<Mover> held = scene.snapshots(1).value();
    EXPECT_EQ(std::tuple(held.from.time, held.to.time, held.t), std::tuple(ms(100), ms(100), 0.0));
    for (int time = 200; time < 600; time += 100) scene.push(ms(time), 1, {});
    EXPECT_FALSE(scene.snapshots(1)) << "they have been dropped";
}

TEST(SceneReads, SampleAnyLifeAtAnyTimeAndMoveNothing) {
    MoverScene scene{few({.mode = ReadMode::extrapolate})};
    scene.push(ms(0), 1, {0});
    scene.push(ms(100), 1, {4});
    scene.despawn(ms(150), 1);
    scene.push(ms(200), 1, {50, 10});
    scene.advance(ms(25));

    EXPECT_EQ(scene.sample(1, ms(75))->state.x, 3);
    EXPECT_EQ(scene.sample(1, ms(75))->spawned, ms(0));
    EXPECT_NEAR(scene.sample(1, ms(300))->state.x, 51, 1e-9);
    EXPECT_EQ(scene.sample(1, ms(300))->spawned, ms(200));
    for (const int dead : {-1, 150, 199}) EXPECT_FALSE(scene.sample(1, ms(dead))) << dead;
    EXPECT_FALSE(scene.sample(2, ms(75)));
    EXPECT_EQ(scene.find(1)->state.x, 1);
}

struct Update {
    int id = 0;
    Mover state;
};

/// A crowd in which most entities are in step, and a few rest, go missing, die, teleport or hold a NaN.
std::vector<Update> crowd_packet(std::mt19937& random, int tick, bool shuffled) {
    std::vector<Update> updates;
    for (int id = tick / 8; id < 150 + tick / 8; ++id)
        if (random() % 25 != 0) updates.push_back({id, {random() % 400 == 0 ? std::nan("") : id + 0.5 * tick, 10}});
    if (shuffled) std::shuffle(updates.begin(), updates.end(), random);
    return updates;
}

void expect_same(const Drawn<Mover>& a, const Drawn<Mover>& b) {
    EXPECT_EQ(std::tuple(a.state, a.source, a.from, a.to, a.time, a.at_rest),
              std::tuple(b.state, b.source, b.from, b.to, b.time, b.at_rest));
}

// `sample` shares neither the blocks of `push_all` nor the runs of a frame.
TEST(SceneFastPaths, DrawWhatSinglePushesAndSingleReadsDo) {
    for (unsigned seed = 0; seed < 4 && !HasFailure(); ++seed) {
        std::mt19937 random{seed};
        const SceneOptions options{
            .max_entities = 160, .capacity = seed < 2 ? 6U : 1024U, .group_delays = {Duration{0}, 30ms}};
        MoverScene whole{options}, single{options};
        for (int tick = 0; tick < 120 && !HasFailure(); ++tick) {
            const GameTime stamp = ms(std::int64_t{50} * (tick % 11 == 10 ? tick - 2 : tick));
            const std::vector<Update> updates = crowd_packet(random, tick, seed % 2 == 1);
            Outcome worst = Outcome::added;
            for (const Update& update : updates) worst = std::max(worst, single.push(stamp, update.id, update.state));
            EXPECT_EQ(whole.push_all(stamp, updates, &Update::id, &Update::state), worst);

            const int other = static_cast<int>(random() % 150);
            const std::array absences{Absent::not_sent(), Absent::unchanged_since(stamp - 50ms), Absent::not_sent(),
                                      Absent::gone()};
            for (MoverScene* scene : {&whole, &single}) {
                scene->push(stamp, other, {-1}, {.teleport = true});
                if (tick % 5 == 0) scene->set_group(other, 1);
                scene->end_snapshot(stamp, absences[static_cast<std::size_t>(tick % 4)]);
                scene->advance(ms(std::int64_t{50} * tick - 70));
                detail::validate(*scene);
            }
            EXPECT_EQ(whole.stats().entities, single.stats().entities);
            EXPECT_EQ(whole.stats().invalid, single.stats().invalid);
            whole.for_each([&](int id, const Mover&, const Drawn<Mover>& drawn) {
                ASSERT_NE(single.find(id), nullptr);
                expect_same(drawn, *single.find(id));
                expect_same(drawn, single.sample(id, drawn.time).value());
            });
        }
        EXPECT_GT(whole.stats().entities, 100U);
    }
}

TEST(SceneFastPaths, TakeARangeThatMakesEachItemOnTheSpot) {
    MoverScene scene;
    for (const int tick : {0, 1, 2}) {
        const auto decode = [tick](int id) { return Update{id, {static_cast<double>(10 * tick + id)}}; };
        const auto updates = std::views::iota(1, 4) | std::views::transform(decode);
        EXPECT_EQ(scene.push_all(ms(std::int64_t{50} * tick), updates, &Update::id, &Update::state), Outcome::added);
    }
    scene.advance(ms(100));
    EXPECT_EQ(scene.find(3)->state.x, 23);
}

TEST(SceneIds, NeedNoDefaultAndComeFromAnyRange) {
    Scene<Handle, float, int> scene{few()};
    const std::list<int> numbers{1, 2};
    const auto handle = [](int number) { return Handle{number}; };
    EXPECT_EQ(scene.push_all(ms(0), numbers, handle, [](int) { return 5.0F; }), Outcome::added);
    scene.push_event(ms(0), 1, 0, Handle{2});
    scene.advance(ms(0));
    EXPECT_EQ(scene.find(Handle{2})->state, 5);
    EXPECT_EQ(scene.changes().size(), 2U);
    EXPECT_EQ(scene.events()[0].owner, Handle{2});
}

TEST(SceneIds, TheOneThatHasBeenDeadLongestMakesRoom) {
    MoverScene scene{{.max_entities = 3}};
    for (const int id : {1, 2, 3}) scene.push(ms(0), id, {});
    for (const auto& [id, time] : {std::pair{1, 500}, {2, 100}, {3, 900}}) scene.despawn(ms(time), id);
    scene.advance(ms(1000));
    EXPECT_EQ(scene.push(ms(200), 4, {}), Outcome::added) << "a late spawn, after the death that is forgotten";
    EXPECT_EQ(scene.despawn(ms(900), 3), Outcome::duplicate);
    EXPECT_EQ(scene.push(ms(500), 5, {}), Outcome::stale);
}

TEST(SceneClocks, ANewOneDrivesAnOldSceneAndLosesNoPacket) {
    for (const int first_resets : {0, 2}) {
        for (const bool frame_first : {false, true}) {
            MoverScene scene{few()};
            History<Mover> history;
            LocalTime now{};
            const auto connect = [&](int resets, std::int64_t start, int id) {
                RenderClock clock;
                for (int i = 0; i < resets; ++i) clock.reset();
                if (frame_first) scene.advance(clock.advance(now));
                for (std::int64_t tick = 0; tick < 20; ++tick, now += 50ms) {
                    const Stamp stamp = clock.observe(now, ms(start + 50 * tick)).value();
                    if (tick == 0) scene.push(stamp.at(stamp.time), id, {}); // It is sent once.
                    history.push(stamp, {1.0 * id});
                    scene.advance(clock.advance(now));
                }
            };
            connect(first_resets, 60'000, 1);
            connect(0, 0, 2);
            EXPECT_EQ(scene.find(1), nullptr);
            EXPECT_NE(scene.find(2), nullptr);
            EXPECT_EQ(history.newest().state.x, 2);
            EXPECT_EQ(history.size(), 20U);
        }
    }
}

/// Hands out memory filled with a pattern, and counts the pages in which the pattern has been overwritten.
class PageMeter : public std::pmr::memory_resource {
public:
    [[nodiscard]] std::size_t bytes_touched() const {
        std::size_t touched = 0;
        for (const std::vector<char>& block : blocks_)
            for (std::size_t at = 0; at < block.size(); at += page) touched += is_clean(&block[at]) ? 0 : page;
        return touched;
    }

private:
    static constexpr std::size_t page = 4096;
    static constexpr char pattern = 0x5A;

    /// It reads the spare room of the scene's vectors on purpose, which ASan would report.
#ifdef __GNUC__
    [[gnu::no_sanitize_address]]
#endif
    static bool is_clean(const char* bytes) {
        for (std::size_t i = 0; i < page; ++i)
            if (bytes[i] != pattern) return false;
        return true;
    }

    void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
        return blocks_.emplace_back((bytes / page + 1) * page, pattern).data();
    }
    void do_deallocate(void* /*block*/, std::size_t /*bytes*/, std::size_t /*alignment*/) override {}
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

    std::vector<std::vector<char>> blocks_;
};

TEST(SceneMemory, AFewEntitiesTouchLittleOfADefaultScene) {
    using Character = std::array<float, 29>;
    static_assert(sizeof(Character) == 116);
    PageMeter meter;
    Scene<int, Character, int> scene{{.smoothing = SmoothingOptions{}}, &meter};
    for (std::int64_t tick = 0; tick < 200; ++tick) {
        for (int id = 0; id < 16; ++id) scene.push(ms(20 * tick), id, {});
        scene.end_snapshot(ms(20 * tick), Absent::gone());
        scene.advance(ms(20 * tick - 50));
    }
    EXPECT_EQ(scene.stats().entities, 16U);
    EXPECT_LT(meter.bytes_touched(), 1'000'000U);
}

TEST(MovedFrom, ARemoteViewIsEmptyAndWorksAgain) {
    for (const ReadMode mode : {ReadMode::hold, ReadMode::bridge}) {
        RemoteView<Mover> view{{.mode = mode, .smoothing = SmoothingOptions{}}};
        view.push(ms(0), {1});
        view.advance(ms(10));
        const RemoteView<Mover> kept = std::move(view);
        // NOLINTBEGIN(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
        EXPECT_FALSE(view.advance(ms(20)));
        EXPECT_EQ(view.foresight().horizon, RemoteView<Mover>{{.mode = mode}}.foresight().horizon);
        EXPECT_EQ(view.push(ms(30), {2}), Outcome::added);
        EXPECT_EQ(view.advance(ms(30))->state.x, 2);
        // NOLINTEND(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
        EXPECT_EQ(kept.sample(ms(0))->state.x, 1);
    }
}

} // namespace
} // namespace legato::test
