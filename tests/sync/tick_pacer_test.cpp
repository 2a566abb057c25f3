#include <legato/sync/tick_pacer.hpp>

#include "sim/link.hpp"
#include "tests/support/allocations.hpp"
#include "tests/sync/support.hpp"

#include <legato/sync/input_buffer.hpp>

#include <gtest/gtest.h>

#include <limits>
#include <numeric>

namespace legato::test {
namespace {

/// A pacer and an input buffer on a link, stepped by the millisecond. Each input is the number of its tick.
struct Match {
    static constexpr TickRate rate{60};

    explicit Match(const sim::LinkOptions& link = {.delay = 30ms}, const TickPacerOptions& options = {})
        : pacer{options}, up{link, 1}, down{link, 2} {}

    struct Tally {
        int missed = 0, jumps = 0;
        double slowest = 1, fastest = 1;
    };

    Tally run(Duration length) {
        tally = {};
        for (const LocalTime end = now + length; now < end; now += 1ms) {
            if (server_runs) serve();
            if (client_runs && now >= next_frame) play();
        }
        return tally;
    }

    void serve() {
        server_time += from_seconds(0.001 * server_speed);
        const bool ticks = rate.tick_at(server_time) > tick;
        if (polls_at_ticks && !ticks) return;
        while (const auto packet = up.receive(now)) {
            std::array<std::int64_t, 8> repeats{};
            std::iota(repeats.begin(), repeats.end(), packet->payload - 7);
            inputs.push(server_time, repeats.front(), repeats);
        }
        if (!ticks) return;
        tick = rate.tick_at(server_time);
        tally.missed += inputs.take(tick).source == InputSource::fresh ? 0 : 1;
        if (tick % 3 == 0) down.send(now, inputs.report(server_time));
    }

    void play() {
        next_frame = now + frame;
        while (const auto packet = down.receive(now)) pacer.observe(now, packet->payload);
        const std::optional<Pace> pace = pacer.advance(now);
        if (!pace) return;
        EXPECT_TRUE(pace->jumped ||
                    (pace->ticks.first == last.ticks.last() + 1 &&
                     (pace->time > last.time || (pace->time == last.time && pacer.stats().speed == 0))));
        last = *pace;
        if (!last.ticks.empty()) up.send(now, last.ticks.last());
        tally.jumps += last.jumped ? 1 : 0;
        tally.slowest = std::min(tally.slowest, pacer.stats().speed);
        tally.fastest = std::max(tally.fastest, pacer.stats().speed);
    }

    /// How far the client is ahead of the server.
    [[nodiscard]] double lead_ms() const { return to_ms(last.time + (now - (next_frame - frame)) - server_time); }

    TickPacer pacer;
    InputBuffer<std::int64_t> inputs;
    sim::Channel<std::int64_t> up;
    sim::Channel<InputReport> down;
    LocalTime now{720h}, next_frame{};
    GameTime server_time{1h};
    std::int64_t tick = 0;
    Duration frame = 7ms;
    double server_speed = 1;
    bool server_runs = true, client_runs = true, polls_at_ticks = false;
    Pace last;
    Tally tally;
};

TEST(TickPacer, StartsFromTheFirstReportAndTheGuessOfTheRoundTrip) {
    TickPacer pacer{{.rate = TickRate{50}, .min_margin = 30ms, .max_margin = 30ms, .round_trip = 80ms}};
    EXPECT_FALSE(pacer.advance(LocalTime{}));
    pacer.observe(LocalTime{5s}, {.tick = 101, .early = 20ms});
    EXPECT_EQ(pacer.advance(LocalTime{5s}), (Pace{{105, 1}, 0.5, 0ms, GameTime{2110ms}, true}));
    EXPECT_EQ(pacer.advance(LocalTime{5005ms}), (Pace{{106, 0}, 0.75, 5ms, GameTime{2115ms}, false}));
    EXPECT_EQ(pacer.advance(LocalTime{5050ms}), (Pace{{106, 3}, 0, 45ms, GameTime{2160ms}, false}));

    EXPECT_EQ(pacer.observe(LocalTime{5100ms}, {104, 0ms, true}), Outcome::stale);
    EXPECT_EQ(pacer.observe(LocalTime{5100ms}, {109, 0ms, true}), Outcome::premature);
    EXPECT_EQ(pacer.observe(LocalTime{5100ms}, {107, 0ms, true}), Outcome::added);
    EXPECT_EQ(pacer.observe(LocalTime{5100ms}, {107, 0ms, true}), Outcome::duplicate);
    pacer.reset();
    EXPECT_FALSE(pacer.advance(LocalTime{6s}));
}

TEST(TickPacer, KeepsInputsJustInTimeAtAnyLatencyAndFrameRate) {
    for (const Duration delay : {1ms, 30ms, 80ms, 300ms})
        for (const Duration frame : {2ms, 17ms, 33ms}) {
            SCOPED_TRACE(testing::Message{} << to_ms(delay) << " ms away, frames of " << to_ms(frame));
            Match match{{.delay = delay}};
            match.frame = frame;
            EXPECT_LE(match.run(5s).jumps, 2);
            const auto tally = match.run(10s);
            EXPECT_EQ(tally.missed, 0);
            EXPECT_EQ(tally.jumps, 0);
            EXPECT_LE(match.lead_ms(), to_ms(delay + frame + 7ms));
        }
}

TEST(TickPacer, HoldsItsSpeedOnACalmLink) {
    Match match;
    match.run(5s);
    const auto tally = match.run(20s);
    EXPECT_LT(tally.fastest - tally.slowest, 0.001);
}

TEST(TickPacer, StretchesAFewPercentToFollowTheLatency) {
    Match match;
    match.run(20s);
    const double lead = match.lead_ms();

    match.up.link().set_options({.delay = 70ms});
    const auto longer = match.run(2s);
    EXPECT_EQ(longer.fastest, 1.05);
    EXPECT_EQ(match.run(20s).missed, 0);
    EXPECT_NEAR(match.lead_ms(), lead + 40, 3);

    match.up.link().set_options({.delay = 30ms});
    const auto shorter = match.run(3s);
    EXPECT_EQ(shorter.slowest, 0.95);
    EXPECT_EQ(shorter.missed, 0);
    EXPECT_NEAR(match.lead_ms(), lead, 3);
    EXPECT_EQ(match.pacer.stats().jumps, 0U);
}

TEST(TickPacer, FollowsAServerWhoseClockDrifts) {
    for (const double speed : {0.999, 1.001}) {
        Match match;
        match.server_speed = speed;
        match.run(5s);
        EXPECT_EQ(match.run(60s).missed, 0);
        EXPECT_LT(match.lead_ms(), 46);
    }
}

TEST(TickPacer, SettlesOnAServerThatReadsItsSocketOnlyAtTicks) {
    Match match;
    match.polls_at_ticks = true;
    match.run(5s);
    EXPECT_EQ(match.run(30s).missed, 0);
    EXPECT_LT(match.lead_ms(), 60);
}

TEST(TickPacer, PaysForJitterAsItsOptionsSay) {
    const auto lead_and_misses = [](const TickPacerOptions& options) {
        Match match{{.delay = 30ms, .jitter = 40ms, .loss = 0.05, .duplicates = 0.05}, options};
        match.run(5s);
        const int missed = match.run(20s).missed;
        return std::pair{match.lead_ms(), missed};
    };
    const auto eager = lead_and_misses({.reliability = 1ms}), usual = lead_and_misses({});
    EXPECT_LT(eager.first, usual.first);
    EXPECT_GT(eager.second, usual.second);
    EXPECT_LT(usual.second, 12);
    EXPECT_NEAR(lead_and_misses({.min_margin = 150ms}).first, 190, 15);
    EXPECT_NEAR(lead_and_misses({.max_margin = 10ms}).first, 50, 15);
}

TEST(TickPacer, JumpsOnceAfterTheClientStalls) {
    Match match;
    match.run(10s);
    const double lead = match.lead_ms();
    match.client_runs = false;
    match.run(15s);
    match.client_runs = true;
    EXPECT_EQ(match.run(1ms).jumps, 1);
    EXPECT_EQ(match.last.ticks.count, 1);
    EXPECT_EQ(match.run(100ms).jumps, 0);
    const auto after = match.run(2s);
    EXPECT_EQ(after.jumps + after.missed, 0);
    EXPECT_NEAR(match.lead_ms(), lead, 3);
}

TEST(TickPacer, AHitchOfTheClientIsNotJitter) {
    Match match;
    match.run(10s);
    const double lead = match.lead_ms();
    match.client_runs = false;
    match.run(200ms);
    match.client_runs = true;
    EXPECT_EQ(match.run(1s).jumps, 0);
    EXPECT_NEAR(match.lead_ms(), lead, 3);
}

TEST(TickPacer, JumpsOnceAfterTheServerStalls) {
    for (const Duration delay : {30ms, 250ms})
        for (const Duration stall : {400ms, 2000ms, 15000ms}) {
            SCOPED_TRACE(testing::Message{} << to_ms(delay) << " ms away, stalled for " << to_ms(stall));
            Match match{{.delay = delay}};
            match.run(10s);
            const double lead = match.lead_ms();
            match.server_runs = false;
            match.run(stall);
            match.server_runs = true;
            EXPECT_EQ(match.run(2s).jumps, 1);
            const auto after = match.run(5s);
            EXPECT_EQ(after.jumps + after.missed, 0);
            EXPECT_NEAR(match.lead_ms(), lead, 5);
        }
}

TEST(TickPacer, JumpsOnceWhenTheServerSkipsAhead) {
    for (const Duration skip : {Duration{200ms}, Duration{1h}}) {
        Match match;
        match.run(10s);
        match.server_time += skip;
        EXPECT_EQ(match.run(2s).jumps, 1);
        const auto after = match.run(10s);
        EXPECT_EQ(after.jumps + after.missed, 0);
    }
}

TEST(TickPacer, RidesOutAnOutageOfTheLink) {
    Match match;
    match.run(20s);
    const double lead = match.lead_ms();
    match.up.link().stall_until(match.now + 3s);
    match.down.link().stall_until(match.now + 3s);
    EXPECT_EQ(match.run(3100ms).jumps, 0);
    const auto after = match.run(3s);
    EXPECT_EQ(after.jumps + after.missed, 0);
    EXPECT_NEAR(match.lead_ms(), lead, 5);
}

/// Keeps inputs just in time at the server's present speed.
void expect_in_step(Match& match, Duration length = 5s) {
    const auto tally = match.run(length);
    EXPECT_EQ(tally.jumps, 0);
    EXPECT_LE(tally.missed, 1);
    EXPECT_NEAR(match.pacer.stats().server_speed, match.server_speed, 0.02 * match.server_speed);
    EXPECT_LT(to_ms(match.last.time - match.server_time) / match.server_speed, 75);
}

TEST(TickPacer, FollowsTheServersSpeedWhetherToldOrNot) {
    for (const bool told : {true, false})
        for (const double speed : {0.25, 0.5, 50.0 / 60, 0.93, 1.2, 2.0}) {
            SCOPED_TRACE(testing::Message{} << speed << (told ? ", told" : ", untold"));
            Match match{{.delay = 30ms, .jitter = 2ms}};
            match.run(5s);
            for (const double next : {speed, 1.0}) {
                SCOPED_TRACE(next);
                match.server_speed = next;
                match.run(30ms);
                if (told) {
                    EXPECT_EQ(match.pacer.set_server_speed(match.now, next), Outcome::replaced);
                }
                match.run(1s);
                EXPECT_NEAR(match.pacer.stats().server_speed, next, 0.1 * next);
                match.run(told ? 0s : 4s);
                expect_in_step(match);
            }
            EXPECT_EQ(match.pacer.stats().jumps, 0U);
        }
}

TEST(TickPacer, StandsStillInAPauseThatItIsToldOf) {
    Match match;
    match.run(5s);
    const auto change_speed = [&](double speed) {
        match.server_speed = speed;
        match.run(30ms);
        match.pacer.set_server_speed(match.now, speed);
        match.run(10ms);
    };
    change_speed(0);
    const GameTime paused = match.last.time;
    match.run(20s);
    EXPECT_EQ(match.last.time, paused);
    change_speed(1);
    expect_in_step(match);
    EXPECT_EQ(match.pacer.stats().jumps, 0U);
}

TEST(TickPacer, StopsForAPausedServerThatStillReports) {
    Match match;
    match.run(5s);
    match.server_speed = 0;
    const auto report_for = [&](Duration length) {
        for (; length > 0s; length -= 50ms) {
            match.down.send(match.now, match.inputs.report(match.server_time));
            match.run(50ms);
        }
    };
    report_for(1s);
    const GameTime paused = match.last.time;
    report_for(10s);
    EXPECT_EQ(match.last.time, paused);
    match.server_speed = 1;
    match.run(2s);
    expect_in_step(match);
}

TEST(TickPacer, RefusesASpeedThatCannotBe) {
    TickPacer pacer;
    for (const double speed : {-1.0, 17.0, std::numeric_limits<double>::quiet_NaN()})
        EXPECT_EQ(pacer.set_server_speed({}, speed), Outcome::invalid);
    EXPECT_EQ(pacer.stats().server_speed, 1);
}

TEST(TickPacer, TakesNewOptionsInPlay) {
    Match match;
    match.run(5s);
    EXPECT_EQ(match.pacer.set_options({.min_margin = 300ms}), Outcome::invalid);
    EXPECT_EQ(match.pacer.options().min_margin, 0ms);
    EXPECT_EQ(match.pacer.set_options({.min_margin = 100ms}), Outcome::replaced);
    const auto tally = match.run(5s);
    EXPECT_EQ(tally.jumps + tally.missed, 0);
    EXPECT_NEAR(match.lead_ms(), 130, 3);

    EXPECT_EQ(match.pacer.set_options({.rate = TickRate{30}}), Outcome::replaced);
    EXPECT_FALSE(match.pacer.advance(match.now));
    match.pacer.observe(match.now, {.tick = 300});
    const Pace first = match.pacer.advance(match.now).value();
    EXPECT_TRUE(first.jumped);
    EXPECT_EQ(first.ticks.first, 304);
}

TEST(TickPacer, OneWildReportChangesNothing) {
    for (const Duration early : {8760h, -8760h}) {
        Match match;
        match.run(10s);
        const double lead = match.lead_ms();
        match.pacer.observe(match.now, {match.last.ticks.last(), early, true});
        const auto after = match.run(1s);
        EXPECT_EQ(after.jumps + after.missed, 0);
        EXPECT_NEAR(match.lead_ms(), lead, 1);
    }
}

TEST(TickPacer, NothingAllocates) {
    TickPacer pacer;
    EXPECT_EQ(allocations_in([&] {
                  std::int64_t tick = 0;
                  for (LocalTime now{}; now < LocalTime{5s}; now += 20ms) {
                      pacer.observe(now, {tick, 10ms, true});
                      tick = pacer.advance(now)->ticks.last();
                  }
              }),
              0U);
    EXPECT_GT(pacer.stats().reports, 200U);
}

TEST(TickPacer, SurvivesAnyCalls) {
    for (std::size_t seed = 1; seed <= 30; ++seed) {
        sim::Random random{seed};
        const TickRate any_rate = std::array{TickRate{60}, TickRate{1'000'000}, TickRate{1, 1'000'000}}[seed % 3];
        TickPacer pacer{{.rate = any_rate}};
        LocalTime local{};
        Pace last;
        for (int call = 0; call < 1000; ++call) {
            local = wander(random, local, 30ms);
            pacer.observe(local,
                          {wander(random, last.ticks.last() - 3, 4), wander(random, 0ms, 80ms), random.chance(0.8)});
            const Pace pace = *pacer.advance(local);
            ASSERT_TRUE(pace.alpha >= 0 && pace.alpha <= 1);
            ASSERT_TRUE(pace.jumped || (pace.ticks.first == last.ticks.last() + 1 && pace.time >= last.time));
            ASSERT_LE(pace.ticks.count - 1, any_rate.tick_at(GameTime{263ms}));
            ASSERT_NEAR(pacer.stats().speed, 1, 0.0501);
            last = pace;
            if (random.chance(0.01)) pacer.reset();
        }
    }
}

} // namespace
} // namespace legato::test
