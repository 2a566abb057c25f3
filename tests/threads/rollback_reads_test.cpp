#include "tests/threads/readers.hpp"

#include <legato/rollback.hpp>

#include <tuple>

namespace legato::test {
namespace {

template <class T>
std::vector<T> copy_of(std::span<const T> items) {
    return {items.begin(), items.end()};
}

TEST(ConstReads, RollbackAndSpectator) {
    Rollback<int> match{{.checksum_interval = 5}};
    Spectator<int> spectator;
    match.push(1, 1, std::vector<int>(25, 7));
    for (int frame = 0; frame < 30; ++frame) {
        const LocalTime now = match.next_tick_time();
        match.hold(0, frame);
        for (const auto& step : match.advance(now).steps)
            if (step.checksum) match.push_checksum(step.tick, 1);
        spectator.push(match.confirmed_inputs(spectator.wanted()));
        (void)spectator.advance(now);
    }
    ASSERT_EQ(spectator.wanted(), 26);

    expect_safe_from_threads([&match = std::as_const(match), &spectator = std::as_const(spectator)](GameTime time) {
        return std::tuple{copy_of(match.pending(0, 1).inputs),
                          copy_of(match.confirmed_inputs(TickRate{60}.tick_at(time)).inputs),
                          copy_of(match.newly_confirmed().inputs),
                          match.report(1),
                          match.peer(1),
                          match.silence(1),
                          match.confirmed_state().slot,
                          match.next_tick_time(),
                          spectator.wanted(),
                          spectator.stats().ticks};
    });
}

TEST(ConstReads, APredictedWorld) {
    WorldPredictor<int> predictor;
    PredictedScene<int, double> present{{.max_entities = 8}};
    TickEvents<int> sounds;
    (void)predictor.reconcile(0);
    predictor.hold(0, 1);
    const auto plan = predictor.advance(Pace{.ticks = {1, 10}, .alpha = 0.5});
    for (const auto& step : plan.steps) {
        for (int id = 0; id < 5; ++id) present.push(step.tick, id, static_cast<double>(step.tick * id));
        sounds.push(step.tick, static_cast<std::uint64_t>(step.tick), 0);
    }
    present.advance(plan);
    sounds.advance(plan);
    ASSERT_EQ(sounds.events().size(), 10U);
    ASSERT_NE(present.find(4), nullptr);

    expect_safe_from_threads([&predictor = std::as_const(predictor), &present = std::as_const(present),
                              &sounds = std::as_const(sounds)](GameTime) {
        double sum = 0;
        present.for_each([&](int, double x) { sum += x; });
        return std::tuple{sum,
                          present.find(4)->state,
                          present.changes().size(),
                          copy_of(predictor.pending(0).inputs),
                          predictor.acknowledged(),
                          sounds.events().back().tick};
    });
}

} // namespace
} // namespace legato::test
