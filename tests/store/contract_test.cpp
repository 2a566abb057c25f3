// What every store promises. A test reads a trait only where traits.hpp gives the reason for a difference.

#include "tests/store/fixture.hpp"

#include <limits>

namespace legato::test::store {
namespace {

using namespace std::chrono_literals;

template <class Kind>
class Contract : public WithStore<Kind> {};
TYPED_TEST_SUITE(Contract, EveryStore, );

// Reading

TYPED_TEST(Contract, BlendsBetweenStatesAndHoldsPastTheNewest) {
    this->push(at(100), 1);
    this->push(at(200), 3);
    EXPECT_EQ(this->seen(at(100)), blended(1));
    EXPECT_EQ(this->seen(at(125)), blended(1.5F));
    EXPECT_EQ(this->seen(at(200)), blended(3));
    EXPECT_EQ(this->seen(at(900)), held(3));
}

TYPED_TEST(Contract, BeforeTheFirstState) {
    const OnAxis clamped{7, Source::clamped};
    this->ride(at(50), 2, 7, 0);
    this->push(at(100), 7);
    EXPECT_EQ(this->seen(at(0), 2), !this->traits.lives || this->traits.clamps_to_window ? clamped : nowhere);
    EXPECT_EQ(this->seen(at(99)), this->traits.lives ? nowhere : clamped);
}

TYPED_TEST(Contract, ExtrapolatesUpToTheCap) {
    this->make({.curved = true, .mode = ReadMode::extrapolate, .max_extrapolation = 200ms});
    this->run(at(0), 1, 10);
    EXPECT_EQ(this->seen(at(100)), this->traits.extrapolates ? guessed(2) : held(1));
    EXPECT_EQ(this->seen(at(500)), held(this->traits.extrapolates ? 3 : 1));
}

TYPED_TEST(Contract, BridgesOrHolds) {
    this->make({.mode = ReadMode::bridge});
    this->push(at(0), 0);
    this->push(at(50), 1);
    EXPECT_EQ(this->seen(at(75)), this->traits.bridges ? guessed(1.5F) : held(1));
    EXPECT_EQ(this->store->foresight() != Foresight{}, this->traits.bridges);
}

TYPED_TEST(Contract, FollowsAHermiteCurve) {
    this->make({.curved = true});
    this->run(at(0), 0, 0);
    this->run(at(1000), 1, 2);
    EXPECT_EQ(this->seen(at(500)), blended(this->traits.rules ? 0.25F : 0.5F));
}

TYPED_TEST(Contract, NothingBlendsAcrossATeleport) {
    this->push(at(0), 0);
    this->push(at(100), 50, {.teleport = true});
    this->push(at(200), 52);
    this->push(at(400), 90, {.teleport_count = 1});
    EXPECT_EQ(this->seen(at(99)), held(0));
    EXPECT_EQ(this->seen(at(150)), blended(51));
    EXPECT_EQ(this->seen(at(399)), held(52));
}

TYPED_TEST(Contract, EasesOntoLateDataButNotAcrossAJumpOfTheClock) {
    for (const bool jumped : {false, true}) {
        this->make({.smoothing = true});
        this->push(at(0), 0);
        EXPECT_EQ(this->seen(at(50)), held(0));
        this->push(at(100), 1);
        const OnAxis drawn = this->seen(RenderTime{at(60), 0, jumped});
        EXPECT_EQ(drawn == blended(0.6F), jumped || !this->traits.eases) << drawn;
    }
}

// Writing

TYPED_TEST(Contract, TakesLateAndRepeatedStates) {
    EXPECT_EQ(this->push(at(0), 0), Outcome::added);
    EXPECT_EQ(this->push(at(200), 0), Outcome::added);
    EXPECT_EQ(this->push(at(100), 9), Outcome::inserted);
    EXPECT_EQ(this->push(at(100), 4), Outcome::replaced);
    EXPECT_EQ(this->seen(at(150)), blended(2));
}

TYPED_TEST(Contract, RefusesAndCountsWhatIsNotFinite) {
    this->push(at(0), 1);
    EXPECT_EQ(this->push(at(100), std::numeric_limits<float>::quiet_NaN()), Outcome::invalid);
    EXPECT_EQ(this->push(at(0), std::numeric_limits<float>::infinity()), Outcome::invalid);
    EXPECT_EQ(this->seen(at(100)), held(1));
    EXPECT_EQ(this->store->invalid(), this->traits.counts ? 2U : 0U);
}

TYPED_TEST(Contract, AZeroRotation) {
    const Outcome outcome = this->store->push(at(0), {1, {.rotation = {0, 0, 0, 0}}});
    EXPECT_EQ(outcome, this->traits.normalises ? Outcome::invalid : Outcome::added);
}

TYPED_TEST(Contract, NoStampFreezesIt) {
    const auto lie = [&](int call, GameTime stamp) {
        if (call == 0) this->push(stamp, -1);
        if (call == 1) this->store->despawn(stamp, 1);
        if (call == 2) this->store->end_snapshot(stamp, Absent::gone());
    };
    for (const Duration lead : {Duration{8760h}, Duration{20min}}) {
        for (int call = 0; call < 3; ++call) {
            this->make({.capacity = 8});
            OnAxis drawn;
            for (std::int64_t tick = 0; tick <= 60; ++tick) {
                this->push(at(50 * tick), static_cast<float>(tick));
                this->store->end_snapshot(at(50 * tick), Absent::gone());
                if (tick >= 4 && tick < 24) lie(call, at(50 * tick) + lead);
                drawn = this->seen(at(50 * tick - 125));
            }
            EXPECT_EQ(drawn, blended(57.5F)) << "call " << call << ", " << lead / 1min << " minutes ahead";
        }
    }
}

TYPED_TEST(Contract, FollowsAServerThatWasAwayForADay) {
    this->push(at(0), 0);
    this->seen(at(0));
    for (int tick = 0; tick < 8; ++tick) this->push(at(0) + 24h + tick * 50ms, static_cast<float>(tick));
    EXPECT_EQ(this->seen(at(325) + 24h), blended(6.5F));
}

// Lives

TYPED_TEST(Contract, ADespawnEndsALifeAndALaterStateBeginsAnother) {
    if (!this->traits.lives) return;
    this->push(at(0), 0);
    EXPECT_EQ(this->store->despawn(at(200), 1), Outcome::added);
    EXPECT_EQ(this->store->despawn(at(200), 1), Outcome::duplicate);
    this->push(at(300), 70);
    this->push(at(100), 2);
    EXPECT_EQ(this->seen(at(50)), blended(1));
    EXPECT_EQ(this->seen(at(199)), held(2));
    EXPECT_EQ(this->seen(at(200)), nowhere);
    EXPECT_EQ(this->seen(at(300)), blended(70));
}

TYPED_TEST(Contract, ADespawnOfAnUnknownId) {
    if (!this->traits.lives) return;
    const bool taken = this->traits.despawns_unknown_ids;
    EXPECT_EQ(this->store->despawn(at(100), 1), taken ? Outcome::added : Outcome::invalid);
    this->push(at(0), 5);
    EXPECT_EQ(this->seen(at(100)), taken ? nowhere : held(5));
}

TYPED_TEST(Contract, DespawnsThatAreAnnouncedAheadComeOnTime) {
    if (!this->traits.lives) return;
    this->make({.capacity = 8});
    for (int id = 1; id < id_limit; ++id) this->ride(at(0), id, 0, 0);
    for (int id = 2; id < id_limit; ++id) this->store->despawn(at(1000 + 10 * id), id);
    for (std::int64_t tick = 1; tick <= 24; ++tick) this->push(at(50 * tick), static_cast<float>(tick));
    EXPECT_EQ(this->seen(at(1175)), blended(23.5F));
    for (int id = 18; id < id_limit; ++id) {
        EXPECT_EQ(this->seen(at(999 + 10 * id), id), held(0)) << id;
        EXPECT_EQ(this->seen(at(1000 + 10 * id), id), nowhere) << id;
    }
}

// Absences

TYPED_TEST(Contract, AnEntityThatIsGoneIsDrawnUntilThatSnapshot) {
    this->push(at(0), 1);
    this->store->end_snapshot(at(100), Absent::gone());
    EXPECT_EQ(this->seen(at(99)), held(1));
    EXPECT_EQ(this->seen(at(100)), this->traits.absences ? nowhere : held(1));
}

TYPED_TEST(Contract, AnEntityWhoseStateIsRefusedInAFullSnapshot) {
    if (!this->traits.absences) return;
    const Update bad{1, {{std::numeric_limits<float>::quiet_NaN(), 0, 0}}};
    this->push(at(0), 1);
    this->store->deliver({at(100), {bad, {2}, {3}}, {}, Absent::gone()});
    EXPECT_EQ(this->seen(at(100)), this->traits.spares_the_refused ? held(1) : nowhere);
}

TYPED_TEST(Contract, ARestIsStillWhateverTheVelocityAndTheNextMoveIsStraight) {
    if (!this->traits.absences) return;
    this->make({.curved = true, .mode = ReadMode::extrapolate});
    this->run(at(0), 0, 10);
    this->rest(100, 0);
    EXPECT_EQ(this->seen(at(25)), blended(0));
    EXPECT_EQ(this->seen(at(110)), held(0));
    this->run(at(200), 1, 0);
    EXPECT_EQ(this->seen(at(125)), blended(0.25F));
}

TYPED_TEST(Contract, ARestDoesNotRepeatATeleport) {
    if (!this->traits.absences) return;
    this->push(at(0), 50, {.teleport = true});
    this->push(at(100), 54);
    this->rest(200, 0);
    EXPECT_EQ(this->seen(at(150)), blended(52));
}

TYPED_TEST(Contract, TheDyingAreNotUnchanged) {
    if (!this->traits.absences) return;
    for (const bool deaths_first : {false, true}) {
        this->make({});
        this->push(at(0), 0);
        this->push(at(100), 1);
        this->store->deliver({at(200), {}, {{1, at(200)}}, Absent::unchanged_since(at(0)), deaths_first});
        EXPECT_EQ(this->seen(at(190)), held(1));
    }
}

TYPED_TEST(Contract, ABaselineMustLieInThePast) {
    if (!this->traits.absences) return;
    this->push(at(0), 1);
    for (const GameTime baseline : {at(100), at(101)})
        EXPECT_EQ(this->store->end_snapshot(at(100), Absent::unchanged_since(baseline)), Outcome::invalid);
    EXPECT_EQ(this->store->invalid(), 2U);
    this->store->deliver({at(200), {{1, {{3, 0, 0}}}}, {}, Absent::unchanged_since(at(300))});
    EXPECT_EQ(this->seen(at(100)), blended(2));
}

// Parents

TYPED_TEST(Contract, PlacesARiderUnderEightParentsAndNoMore) {
    for (int id = 1; id <= 10; ++id) this->ride(at(0), id, 1, id - 1);
    const Orphan orphan = this->traits.orphan;
    EXPECT_EQ(this->seen(at(0), 9), blended(orphan == Orphan::unplaced ? 1 : 9));
    EXPECT_EQ(this->seen(at(0), 10),
              orphan == Orphan::nothing ? nowhere : (OnAxis{1, Source::interpolated, orphan != Orphan::unplaced}));
}

TYPED_TEST(Contract, AnOrphanCarriesItsChildAtItsLastPose) {
    if (this->traits.orphan == Orphan::unplaced) return;
    for (const bool place_orphans : {false, true}) {
        this->make({.place_orphans = place_orphans});
        this->ride(at(0), 1, 100, 0);
        this->ride(at(0), 2, 2, 1);
        this->ride(at(0), 3, 0.5F, 2);
        this->store->despawn(at(50), 1);
        EXPECT_EQ(this->seen(at(10), 3), held(102.5F));
        const Orphan orphan = place_orphans ? Orphan::last_pose : this->traits.orphan;
        const OnAxis parent{orphan == Orphan::last_pose ? 102.0F : 2.0F, Source::held, true};
        EXPECT_EQ(this->seen(at(60), 2), orphan == Orphan::nothing ? nowhere : parent);
        EXPECT_EQ(this->seen(at(60), 3), orphan == Orphan::nothing ? nowhere : held(102.5F));
    }
}

// Timelines

TYPED_TEST(Contract, GivenNoTimeOrThatOfANewerEpoch) {
    if (this->traits.untimed == Untimed::not_asked) return;
    for (const std::optional<RenderTime> time : {std::optional<RenderTime>{}, std::optional{RenderTime{at(0), 2}}}) {
        this->make({});
        this->push({at(0), 1}, 1);
        this->push({at(100), 1}, 3);
        EXPECT_EQ(this->seen(RenderTime{at(50), 1}), blended(2));
        EXPECT_EQ(this->seen(time), this->traits.untimed == Untimed::newest ? (OnAxis{3, Source::newest}) : nowhere);
    }
}

TYPED_TEST(Contract, ANewEpochEmptiesItAndAnOldOneIsStale) {
    if (!this->traits.epochs) return;
    this->push({at(100), 1}, 1);
    EXPECT_EQ(this->push({at(0), 2}, 5), Outcome::added);
    EXPECT_EQ(this->push({at(50), 1}, 9), Outcome::stale);
    EXPECT_EQ(this->seen(RenderTime{at(50), 2}), held(5));
}

TYPED_TEST(Contract, AStampOfANewClockEmptiesIt) {
    if (!this->traits.epochs) return;
    Stamp old{at(9000), 3}, fresh{at(0), 1};
    old.clock = 1, fresh.clock = 2;
    this->push(old, 1);
    this->seen(RenderTime{at(9000), 3});
    EXPECT_EQ(this->push(fresh, 5), Outcome::added);
    EXPECT_EQ(this->seen(RenderTime{at(50), 1}), held(5));
}

TYPED_TEST(Contract, AResetMakesItAsNew) {
    this->push({at(9000), 3}, 1);
    this->push(at(9000), std::numeric_limits<float>::quiet_NaN());
    this->seen(at(9000));
    this->store->reset();
    EXPECT_EQ(this->store->invalid(), 0U);
    EXPECT_EQ(this->push({at(0), 1}, 5), Outcome::added);
    EXPECT_EQ(this->seen(at(10)), held(5));
}

TYPED_TEST(Contract, AMoveTakesEverythingAndLeavesAStoreThatIsSafeToCall) {
    this->push(at(0), 1);
    this->push(at(100), 3);
    this->seen(at(10));
    std::unique_ptr<Store> moved = this->store->move_out();
    for (int round = 0; round < 2; ++round) {
        EXPECT_EQ(this->seen(at(20)), nowhere);
        const bool taken = accepted(this->push(at(200), 7));
        this->store->despawn(at(300), 1);
        this->store->end_snapshot(at(400), Absent::gone());
        EXPECT_EQ(this->seen(at(200)), taken ? blended(7) : nowhere);
        this->store->reset();
    }
    this->store = std::move(moved);
    EXPECT_EQ(this->seen(at(50)), blended(2));
}

} // namespace
} // namespace legato::test::store
