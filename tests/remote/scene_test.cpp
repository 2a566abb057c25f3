// Lives, absences, events and epochs.

#include "tests/remote/support.hpp"

namespace legato::test {
namespace {

TEST(Scene, DrawsByStampAndNotByArrival) {
    MoverScene scene{few()};
    const std::array<int, 3> arrivals{20, 100, 120};
    double last = 0;
    for (int now = 0; now <= 200; ++now) {
        for (int k = 0; k < 3; ++k)
            if (arrivals[static_cast<std::size_t>(k)] == now) scene.push(ms(50 * std::int64_t{k}), 1, {5.0 * k, 100});
        const double x = x_at(scene, now - 100);
        if (now < 100) continue;
        EXPECT_NEAR(x, (now - 100) / 10.0, 1e-9);
        EXPECT_GE(x, std::exchange(last, x));
    }
}

TEST(Scene, IsAsSmoothAfterDaysOfUptime) {
    MoverScene scene{few()};
    const std::int64_t start = 524'243'000;
    scene.push(ms(start), 1, {0});
    scene.push(ms(start + 50), 1, {1});
    for (int k = 1; k <= 4; ++k) EXPECT_NEAR(x_at(scene, start + 10 * std::int64_t{k}), 0.2 * k, 1e-9);
}

TEST(Scene, AReorderedSnapshotKeepsTheBounce) {
    MoverScene scene{few()};
    scene.push(ms(0), 1, {2});
    scene.push(ms(8), 1, {2});
    EXPECT_EQ(scene.push(ms(4), 1, {0}), Outcome::inserted);
    EXPECT_EQ(x_at(scene, 2), 1);
    EXPECT_EQ(scene.push(ms(4), 1, {0}), Outcome::replaced);
    EXPECT_EQ(x_at(scene, 4), 0);
    EXPECT_EQ(x_at(scene, 6), 1);
    EXPECT_EQ(scene.stats().reordered, 1U);
    EXPECT_EQ(scene.stats().repeated, 1U);
}

TEST(Scene, AQuietEntityIsUpdatedAcrossAWrapOfTheTick) {
    const TickRate rate{64};
    MoverScene scene{few()};
    std::int64_t newest = 0;
    for (std::int64_t tick = 0; tick <= 65537; ++tick) {
        newest = unwrap(static_cast<std::uint16_t>(tick), newest);
        if (tick == 100 || tick == 40100 || tick >= 65534) {
            EXPECT_EQ(scene.push(rate.time_of(newest), 1, {static_cast<double>(tick - 65534)}), Outcome::added);
        }
    }
    scene.advance(rate.time_of(65535) + rate.interval() / 2);
    EXPECT_NEAR(scene.find(1)->state.x, 1.5, 1e-6);
}

TEST(Scene, ATeleportKeepsTheMotionBeforeItAndTouchesNoOtherEntity) {
    MoverScene scene{few()};
    const std::array<double, 4> path{0, 1, 500, 501};
    for (std::size_t k = 0; k < 4; ++k) {
        scene.push(ms(50 * static_cast<std::int64_t>(k)), 1, {path[k]}, {.teleport = k == 2});
        scene.push(ms(50 * static_cast<std::int64_t>(k)), 2, {static_cast<double>(k)});
    }
    for (const auto& [time, x] : {std::pair{25, 0.5}, {75, 1}, {100, 500}, {125, 500.5}}) {
        EXPECT_EQ(x_at(scene, time), x);
        EXPECT_EQ(scene.find(2)->state.x, time / 50.0);
    }
}

TEST(Scene, CountsHowEachEntityWasDrawn) {
    MoverScene scene{few({.capacity = 2, .mode = ReadMode::extrapolate, .max_extrapolation = 100ms})};
    scene.push(ms(0), 1, {0, 1});
    scene.push(ms(150), 2, {0, 1});
    for (const int time : {0, 300}) scene.push(ms(time), 3, {0, 1});
    for (const int time : {0, 300, 400}) scene.push(ms(time), 4, {1.0 * time, 1});
    scene.advance(ms(200));

    const SceneStats stats = scene.stats();
    EXPECT_EQ(std::tuple(stats.entities, stats.held, stats.extrapolated, stats.clamped), std::tuple(4U, 1U, 1U, 1U));
    std::map<int, Source> sources;
    scene.for_each([&](int id, const Mover&, const Drawn<Mover>& drawn) { sources[id] = drawn.source; });
    EXPECT_EQ(sources,
              (std::map<int, Source>{
                  {1, Source::held}, {2, Source::extrapolated}, {3, Source::interpolated}, {4, Source::clamped}}));
    scene.advance(ms(200), ReadMode::newest);
    EXPECT_EQ(scene.find(4)->state.x, 400);
}

TEST(Scene, TakesAnyHashableIdAndCanBeMoved) {
    Scene<std::string, float> scene{few()};
    scene.push(ms(0), "ann", 0);
    scene.push(ms(100), "ann", 10);
    std::pmr::unsynchronized_pool_resource elsewhere;
    Scene<std::string, float> moved{few(), &elsewhere};
    moved = std::move(scene);
    moved.advance(ms(50));
    EXPECT_EQ(moved.find("ann")->state, 5);
    EXPECT_EQ(moved.find("bob"), nullptr);
}

TEST(Lives, SpawnAndDespawnHappenAtRenderTimeAndOnce) {
    MoverScene scene{few()};
    for (int k = 0; k <= 4; ++k) scene.push(ms(50 * std::int64_t{k}), 1, {1.0 * k});
    EXPECT_EQ(changes_at(scene, -1), "");
    EXPECT_EQ(scene.find(1), nullptr);
    EXPECT_EQ(changes_at(scene, 100), "+1");
    scene.despawn(ms(200), 1);
    EXPECT_EQ(x_at(scene, 150), 3);
    EXPECT_NEAR(x_at(scene, 199), 3.98, 1e-9);
    EXPECT_EQ(changes_of(scene), "");
    ASSERT_EQ(changes_at(scene, 200), "-1");
    EXPECT_EQ(scene.changes()[0].state.x, 4);
    EXPECT_EQ(scene.despawn(ms(200), 1), Outcome::duplicate);
    EXPECT_EQ(changes_at(scene, 201), "");
    EXPECT_EQ(scene.find(1), nullptr);
}

TEST(Lives, AnIdIsReusedWhileItsFormerLifeIsDrawn) {
    MoverScene scene{few()};
    scene.push(ms(0), 1, {0});
    scene.push(ms(50), 1, {1});
    scene.despawn(ms(100), 1);
    scene.push(ms(110), 1, {700});
    scene.push(ms(160), 1, {701});
    EXPECT_EQ(x_at(scene, 99), 1);
    EXPECT_EQ(scene.find(1)->spawned, ms(0));
    scene.advance(ms(99), ReadMode::newest);
    EXPECT_EQ(scene.find(1)->state.x, 1);
    EXPECT_EQ(x_at(scene, 135), 700.5);
    ASSERT_EQ(changes_of(scene), "-1 +1");
    EXPECT_EQ(scene.changes()[0].spawned, ms(0));
    EXPECT_EQ(scene.changes()[1].spawned, ms(110));
}

TEST(Lives, ALatePacketDoesNotBringTheDeadBack) {
    MoverScene scene{few()};
    scene.push(ms(0), 1, {0});
    scene.despawn(ms(100), 1);
    scene.despawn(ms(100), 2); // Nothing else of this one has come.
    scene.advance(ms(0));
    for (const int now : {200, 1000, 60'000, 70'000}) {
        scene.advance(ms(now));
        for (const int id : {1, 2})
            for (const int stamp : {50, 100}) scene.push(ms(stamp), id, {5});
        EXPECT_EQ(changes_at(scene, now + 1), "");
        EXPECT_EQ(scene.stats().entities, 0U);
    }
}

TEST(Lives, LateNewsIsReportedAtOnce) {
    MoverScene scene{few()};
    scene.advance(ms(500));
    scene.push(ms(0), 1, {0});
    scene.push(ms(400), 1, {4});
    EXPECT_EQ(changes_at(scene, 510), "+1");
    scene.despawn(ms(200), 1);
    EXPECT_EQ(changes_at(scene, 520), "-1 +1");
    scene.despawn(ms(450), 1);
    EXPECT_EQ(changes_at(scene, 530), "-1");
}

TEST(Lives, ALifeShorterThanAFrameIsReported) {
    MoverScene scene{few()};
    scene.advance(ms(0));
    scene.push(ms(5), 1, {0});
    scene.despawn(ms(5), 1);
    EXPECT_EQ(changes_at(scene, 16), "+1 -1");
}

TEST(Lives, AreToldApartThoughTheHistoryOverflowsBetweenFrames) {
    MoverScene scene{few({.capacity = 4})};
    scene.push(ms(0), 1, {0});
    scene.despawn(ms(100), 1);
    scene.advance(ms(0));
    for (int time = 200; time < 1000; time += 50) scene.push(ms(time), 1, {1.0 * time});
    EXPECT_EQ(changes_at(scene, 10), "-1") << "its states are gone, and those of the next life must not stand in";
    EXPECT_EQ(changes_at(scene, 300), "+1");
    EXPECT_EQ(scene.find(1)->spawned, ms(200));
    EXPECT_EQ(scene.find(1)->source, Source::clamped);
}

TEST(Lives, APushPastTheCapIsRefusedUntilSomeoneHasDied) {
    MoverScene scene{{.max_entities = 2}};
    scene.push(ms(0), 1, {});
    scene.push(ms(0), 2, {});
    scene.despawn(ms(50), 2);
    scene.advance(ms(0));
    EXPECT_EQ(scene.push(ms(100), 3, {}), Outcome::full);
    EXPECT_EQ(scene.stats().full, 1U);
    scene.advance(ms(50));
    EXPECT_EQ(scene.push(ms(100), 3, {}), Outcome::added);
    EXPECT_EQ(scene.push(ms(25), 2, {}), Outcome::stale);
    EXPECT_EQ(changes_at(scene, 100), "+3");
}

TEST(Lives, TheDeadMakeRoomThoughASnapshotComesTwice) {
    for (const int repeated : {50, 60}) {
        MoverScene scene{{.max_entities = 1}};
        scene.push(ms(0), 1, {});
        for (const int time : {50, 60}) scene.end_snapshot(ms(time), Absent::gone());
        scene.advance(ms(60));
        scene.end_snapshot(ms(repeated), Absent::gone());
        EXPECT_EQ(scene.push(ms(100), 2, {}), Outcome::added) << repeated;
    }
}

TEST(Lives, NaNAndStampsFarAheadAreDroppedAndCounted) {
    MoverScene scene{{.max_entities = 2}};
    const GameTime next_year{24h * 365};
    scene.push(ms(0), 1, {1});
    EXPECT_EQ(scene.push(ms(50), 1, {std::nan("")}), Outcome::invalid);
    scene.push(next_year, 1, {99});
    scene.push(next_year, 2, {99});
    scene.push_event(next_year, 1, 'x');
    EXPECT_EQ(x_at(scene, 100), 1);
    EXPECT_EQ(scene.stats().premature, 3U);
    EXPECT_EQ(scene.stats().invalid, 1U);
    EXPECT_EQ(scene.push(ms(100), 3, {}), Outcome::added);
}

TEST(Absence, GoneLeavesAndReentersTheAreaOfInterest) {
    MoverScene scene{few()};
    for (int time = 0; time <= 200; time += 50) {
        if (time != 100) scene.push(ms(time), 1, {1.0 * time});
        scene.end_snapshot(ms(time), Absent::gone());
    }
    scene.push(ms(50), 2, {}); // Late, and missing from all that followed.
    EXPECT_EQ(changes_at(scene, 99), "+1 +2");
    EXPECT_EQ(scene.find(1)->state.x, 50);
    EXPECT_EQ(changes_at(scene, 100), "-1 -2");
    EXPECT_EQ(changes_at(scene, 150), "+1");
}

TEST(Absence, AStragglingPartOfASnapshotTakesGoneBack) {
    MoverScene scene{few()};
    scene.push(ms(0), 1, {0});
    scene.end_snapshot(ms(50), Absent::gone());
    scene.advance(ms(0));
    EXPECT_EQ(scene.push(ms(50), 1, {1}), Outcome::inserted);
    EXPECT_EQ(changes_at(scene, 60), "");
    EXPECT_EQ(scene.find(1)->state.x, 1);
}

TEST(Absence, AnUnchangedEntityDoesNotRunOnButASilentLinkDoesUpToTheCap) {
    constexpr static auto curved = hermite(rules_of<Mover>);
    const SceneOptions options = few({.mode = ReadMode::extrapolate, .max_extrapolation = 100ms});
    Scene<int, Mover, NoEvent, curved> told{options}, silent{options};
    for (auto* scene : {&told, &silent})
        for (int k = 0; k <= 2; ++k) scene->push(ms(50 * std::int64_t{k}), 1, {1.0 * k, 20});

    for (int time = 100; time <= 2100; time += 10) {
        if (time % 50 == 0 && time < 1500) told.end_snapshot(ms(time + 50), Absent::unchanged_since(ms(time)));
        EXPECT_EQ(x_at(told, time), 2);
        EXPECT_NEAR(x_at(silent, time), std::min(time / 50.0, 4.0), 1e-9);
    }
}

TEST(Absence, TheFirstMoveAfterARestTakesOneInterval) {
    MoverScene scene{few()};
    scene.push(ms(0), 1, {0});
    for (int time = 50; time <= 10'000; time += 50) {
        if (time == 10'000) scene.push(ms(time), 1, {1});
        scene.end_snapshot(ms(time), Absent::unchanged_since(ms(time - 50)));
        EXPECT_EQ(x_at(scene, time - 50), 0);
    }
    EXPECT_EQ(x_at(scene, 9975), 0.5);
    EXPECT_EQ(x_at(scene, 10'000), 1);
}

TEST(Absence, ALostLastMoveIsNotTakenForARest) {
    MoverScene scene{few()};
    scene.push(ms(0), 1, {0});
    scene.end_snapshot(ms(100), Absent::unchanged_since(ms(50)));
    EXPECT_EQ(scene.stats().unknown_baselines, 1U);
    scene.advance(ms(10));
    EXPECT_EQ(scene.find(1)->source, Source::held);

    scene.push(ms(50), 1, {1}); // It was only late.
    EXPECT_EQ(x_at(scene, 25), 0.5);
    EXPECT_EQ(x_at(scene, 75), 1);
    EXPECT_EQ(scene.find(1)->source, Source::interpolated);
    EXPECT_EQ(scene.end_snapshot(ms(150), Absent::unchanged_since(ms(150))), Outcome::invalid);
}

TEST(Absence, UnchangedMeansAsInTheBaselineEvenAfterAMoveAway) {
    MoverScene scene{few()};
    scene.push(ms(0), 1, {0});
    scene.push(ms(50), 1, {1});
    scene.end_snapshot(ms(100), Absent::unchanged_since(ms(0)));
    EXPECT_EQ(x_at(scene, 75), 0.5);
    EXPECT_EQ(x_at(scene, 100), 0);
}

TEST(Absence, ADespawnEndsARestHoweverLateItIs) {
    MoverScene scene{few({.capacity = 4})};
    for (const int id : {1, 2}) scene.push(ms(0), id, {});
    scene.push(ms(100), 2, {}); // Its next life.
    for (int time = 50; time <= 1000; time += 50) scene.end_snapshot(ms(time), Absent::unchanged_since(ms(time - 50)));
    scene.advance(ms(950));
    EXPECT_TRUE(accepted(scene.despawn(ms(50), 1)));
    EXPECT_EQ(scene.despawn(ms(50), 2), Outcome::stale);
    EXPECT_EQ(changes_at(scene, 960), "-1");
    scene.end_snapshot(ms(1050), Absent::unchanged_since(ms(1000)));
    EXPECT_EQ(changes_at(scene, 1050), "");
}

std::string events_at(MoverScene& scene, const RenderTime& time) {
    scene.advance(time);
    std::string text;
    for (const auto& due : scene.events()) text.append(1, due.event).append(due.late ? "!" : "");
    return text;
}

TEST(Events, ComeOutInOrderOnceAndLateOnesAtOnce) {
    MoverScene scene{few()};
    scene.push_event(ms(30), 3, 'c');
    scene.push_event(ms(10), 2, 'b');
    scene.push_event(ms(10), 1, 'a');
    EXPECT_EQ(scene.push_event(ms(10), 1, 'a'), Outcome::duplicate);
    EXPECT_EQ(events_at(scene, ms(9)), "");
    EXPECT_EQ(scene.stats().waiting_events, 3U);
    EXPECT_EQ(events_at(scene, ms(20)), "ab");
    EXPECT_EQ(scene.push_event(ms(25), 2, 'b'), Outcome::duplicate);
    scene.push_event(ms(15), 4, 'd');
    EXPECT_EQ(events_at(scene, ms(21)), "d!");
    EXPECT_EQ(scene.stats().late_events, 1U);
    scene.push_event(ms(9000), 5, 'e');
    EXPECT_EQ(events_at(scene, {ms(15'000), 0, true}), "ce");
}

TEST(Events, ABurstInAnyOrderComesOutInOrder) {
    MoverScene scene{few()};
    const auto push = [&](char letter) { return scene.push_event(ms(letter), static_cast<EventId>(letter), letter); };
    for (const char letter : {'d', 'k', 'b', 'h', 'a'}) push(letter);
    EXPECT_EQ(events_at(scene, ms('b')), "ab");
    EXPECT_EQ(push('m'), Outcome::added);
    for (const char letter : {'l', 'e', 'j', 'c'}) EXPECT_EQ(push(letter), Outcome::inserted);
    EXPECT_EQ(push('n'), Outcome::added);
    EXPECT_EQ(events_at(scene, ms('z')), "cdehjklmn");
}

TEST(Events, AreCappedAndNoCopyComesOutHoweverOld) {
    MoverScene scene{few({.max_events = 2})};
    for (int k = 0; k < 100; k += 2) {
        for (const int id : {k, k + 1})
            EXPECT_EQ(scene.push_event(ms(id), static_cast<EventId>(id), 'x'), Outcome::added);
        EXPECT_EQ(scene.push_event(ms(k), 999, 'y'), Outcome::full);
        EXPECT_EQ(events_at(scene, ms(k + 1)), "xx");
        for (int old = 0; old <= k; ++old)
            EXPECT_FALSE(accepted(scene.push_event(ms(old), static_cast<EventId>(old), 'x')));
    }
    EXPECT_EQ(scene.stats().full, 50U);
}

TEST(Epochs, OneResetOfTheClockStartsTheNextMatch) {
    for (const bool frame_between : {false, true}) {
        const TickRate rate{30};
        RenderClock clock;
        MoverScene scene{few()};
        LocalTime now{};
        Stamp last;
        for (int tick = 0; tick <= 360; ++tick, now += rate.interval()) {
            scene.push(last = *clock.observe(now, rate.time_of(tick)), 1, {0});
            scene.advance(clock.advance(now));
        }
        scene.push_event(last, 1, 'o');

        clock.reset();
        std::string changes;
        if (frame_between) {
            scene.advance(clock.advance(now));
            changes = changes_of(scene);
            EXPECT_EQ(scene.find(1), nullptr);
        }
        const Stamp first = *clock.observe(now, rate.time_of(0));
        EXPECT_EQ(scene.push(first, 1, {5}), Outcome::added);
        EXPECT_EQ(scene.push_event(first, 1, 'n'), Outcome::added);
        EXPECT_EQ(scene.push(last, 1, {0}), Outcome::stale);
        std::string events;
        for (int tick = 1; tick < 30; ++tick) {
            events += events_at(scene, *clock.advance(now += rate.interval()));
            changes += changes_of(scene);
            scene.push(*clock.observe(now, rate.time_of(tick)), 1, {5});
        }
        std::erase(changes, ' ');
        EXPECT_EQ(changes, "-1+1");
        EXPECT_EQ(events, "n");
        EXPECT_EQ(scene.find(1)->state.x, 5);
    }
}

TEST(Epochs, ResetServesAGameWithItsOwnClock) {
    MoverScene scene{few()};
    scene.push(ms(12'000), 1, {0});
    scene.advance(ms(12'000));
    scene.reset();
    EXPECT_EQ(scene.push(ms(0), 1, {5}), Outcome::added);
    EXPECT_EQ(x_at(scene, 0), 5);
    EXPECT_EQ(changes_of(scene), "+1");
}

TEST(Epochs, ATimeThatGoesBackStandsStill) {
    MoverScene scene{few()};
    scene.push(ms(0), 1, {0});
    scene.push(ms(100), 1, {1});
    EXPECT_EQ(x_at(scene, 50), 0.5);
    EXPECT_EQ(x_at(scene, -50), 0.5);
}

TEST(Scene, SmoothingCanBeSwitchedWhileItRunsAsInARemoteView) {
    MoverScene scene{few({.smoothing = no_smoothing})};
    RemoteView<Mover> view{{.smoothing = no_smoothing}};
    const auto push = [&](std::int64_t time, double x) {
        scene.push(ms(time), 1, {x});
        view.push(ms(time), {x});
    };
    const auto expect_at = [&](std::int64_t time, double x) {
        EXPECT_NEAR(x_at(scene, time), x, 1e-9) << time;
        EXPECT_NEAR(view.advance(ms(time))->state.x, x, 1e-9) << time;
    };
    const auto set = [&](const SmoothingOptions& options, Outcome outcome) {
        EXPECT_EQ(scene.set_smoothing(options), outcome);
        EXPECT_EQ(view.set_smoothing(options), outcome);
    };
    set({}, Outcome::replaced);
    push(0, 0);
    expect_at(200, 0);
    push(100, 10);
    expect_at(210, 1);
    set({.snap_distance = -1}, Outcome::invalid);
    expect_at(220, 2);
    set(no_smoothing, Outcome::replaced);
    expect_at(230, 10);
    push(200, 20);
    expect_at(240, 20);
}

} // namespace
} // namespace legato::test
