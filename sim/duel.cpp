#include "sim/duel.hpp"

#include "sim/random.hpp"

#include <legato/rollback/rollback.hpp>

#include <algorithm>
#include <cmath>
#include <map>

namespace legato::sim {
namespace {

using namespace std::chrono_literals;

struct DuelTally {
    double frames = 0, stalled = 0, ticks = 0, replayed = 0, changes = 0;
};

struct Duellist {
    struct Packet {
        std::int64_t first_tick;
        std::vector<std::uint8_t> inputs;
        RollbackReport report;
    };

    Rollback<std::uint8_t> match;
    Duration start, trace_offset;
    double clock_speed;
    LocalTime clock{};
    Duration next_change{};
    std::uint8_t pad = 0;
    std::multimap<Duration, Packet> inbox{};

    /// When the next frame is, in true time.
    [[nodiscard]] Duration next_frame() const {
        return start + from_seconds(to_seconds(clock.time_since_epoch()) / clock_speed);
    }
};

/// The delay, or the loss, of the last probe at or before `time`. The trace loops.
std::optional<Duration> delay_of_last_probe(const Trace& trace, Duration time) {
    const auto after = std::ranges::upper_bound(trace.probes, time % trace.duration(), {}, &Probe::sent);
    return (after == trace.probes.begin() ? after : after - 1)->delay;
}

void play_one_duel(const Trace& trace, const DuelOptions& options, Random random, std::array<DuelTally, 2>& tallies) {
    const auto match_of = [&](std::size_t self) {
        return Rollback<std::uint8_t>{{.self = self, .input_delay = options.input_delays[self], .window = 8}};
    };
    std::array peers{Duellist{match_of(0), 0ms, 0ms, 1}, Duellist{match_of(1), 200ms, trace.duration() / 2, 1.005}};
    for (;;) {
        const std::size_t self = peers[0].next_frame() <= peers[1].next_frame() ? 0 : 1, other = 1 - self;
        Duellist& peer = peers[self];
        const Duration now = peer.next_frame();
        if (now > trace.duration()) return;
        DuelTally unscored;
        DuelTally& tally = now >= duel_warm_up ? tallies[self] : unscored;

        while (!peer.inbox.empty() && peer.inbox.begin()->first <= now) {
            const auto node = peer.inbox.extract(peer.inbox.begin());
            peer.match.observe(peer.clock, other, node.mapped().report);
            peer.match.push(other, node.mapped().first_tick, node.mapped().inputs);
        }
        for (; peer.next_change <= now; peer.next_change += random.uniform(100ms, 300ms)) {
            peer.pad = static_cast<std::uint8_t>((peer.pad + 1 + random.next() % 15) % 16);
            ++tally.changes;
        }
        peer.match.hold(self, peer.pad);
        const RollbackPlan<std::uint8_t> plan = peer.match.advance(peer.clock);
        ++tally.frames;
        if (plan.ticks.count == plan.replayed) ++tally.stalled;
        tally.ticks += static_cast<double>(plan.ticks.count - plan.replayed);
        tally.replayed += static_cast<double>(plan.replayed);

        if (const auto delay = delay_of_last_probe(trace, now + peer.trace_offset)) {
            const auto [first_tick, inputs] = peer.match.pending(self, other);
            peers[other].inbox.insert(
                {now + *delay, {first_tick, {inputs.begin(), inputs.end()}, peer.match.report(other)}});
        }
        peer.clock = options.paced_frames ? peer.match.next_tick_time() : peer.clock + TickRate{60}.interval();
    }
}

} // namespace

double DuelScore::imbalance() const noexcept { return std::abs(depths[0] - depths[1]); }

DuelScore play_duel(const Trace& trace, const DuelOptions& options) {
    LEGATO_ASSERT(trace.duration() > duel_warm_up && options.seeds > 0, "a duel needs a seed, and time to score");
    std::array<DuelTally, 2> tallies{};
    for (int seed = 1; seed <= options.seeds; ++seed)
        play_one_duel(trace, options, Random{static_cast<std::uint64_t>(seed)}, tallies);
    const auto& [a, b] = tallies;
    return {.stalled_pct = 100 * (a.stalled + b.stalled) / std::max(a.frames + b.frames, 1.0),
            .depths = {a.replayed / std::max(b.changes, 1.0), b.replayed / std::max(a.changes, 1.0)},
            .ticks_per_s = (a.ticks + b.ticks) / (2 * options.seeds * to_seconds(trace.duration() - duel_warm_up))};
}

} // namespace legato::sim
