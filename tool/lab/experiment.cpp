#include "tool/lab/experiment.hpp"

#include "tool/lab/crowd.hpp"
#include "tool/lab/playout.hpp"

#include <legato/core/blend.hpp>

#include <algorithm>
#include <ctime>

namespace legato::tool::lab {
namespace {

using namespace std::chrono_literals;

/// Errors are the mean over this many entities, spread evenly along the motion.
constexpr std::size_t witnesses = 4;

std::size_t first_scored(const Playout& playout) {
    return static_cast<std::size_t>(std::ranges::find(playout.frames(), true, &sim::FrameScore::scored) -
                                    playout.frames().begin());
}

std::size_t slice_of(Duration time, const sim::Trace& trace) {
    return std::min(static_cast<std::size_t>(time * std::int64_t{slices} / trace.duration()), slices - 1);
}

std::vector<LinkSlice> slice_link(const sim::Trace& trace, Duration min_delay) {
    std::vector<LinkSlice> link(slices);
    const auto note = [&](std::size_t slice, std::optional<Duration> delay) {
        if (delay) link[slice].slowest = std::max(link[slice].slowest.value_or(0ms), *delay - min_delay);
        link[slice].lossy = link[slice].lossy || !delay;
    };
    for (const sim::Probe& probe : trace.probes) note(slice_of(probe.sent, trace), probe.delay);
    // Between sparse probes, the nearest one stands in.
    for (std::size_t slice = 0; slice < slices; ++slice)
        note(slice,
             trace.delay_at(trace.duration() * static_cast<std::int64_t>(2 * slice + 1) / std::int64_t{2 * slices}));
    return link;
}

std::vector<PolicySlice> slice_playout(const Playout& playout, const sim::Trace& trace) {
    std::vector<PolicySlice> history(slices);
    for (std::size_t i = 0; i < playout.frames().size(); ++i) {
        if (!playout.frames()[i].scored) continue;
        PolicySlice& slice = history[slice_of(playout.schedule().frames[i].time.time_since_epoch(), trace)];
        slice.total_delay += playout.delay(i);
        slice.frames += 1;
        slice.glitches += playout.glitch(i) ? 1 : 0;
    }
    return history;
}

/// Draws the witnesses in every frame, and compares them with the truth.
Figures watch(const Setup& setup, const Playout& playout, const Policy& policy) {
    const Path path{setup.motion};
    const auto lead = [&](std::size_t witness) {
        return path.duration() * static_cast<std::int64_t>(witness) / std::int64_t{witnesses};
    };
    const auto crowd = make_crowd(policy, witnesses, setup.send_rate);
    std::array<Body, witnesses> sent{};
    std::array<Pose, witnesses> drawn{};
    double error = 0, off_path = 0;

    const auto receive = [&](Stamp stamp) {
        for (std::size_t i = 0; i < witnesses; ++i) sent[i] = path.body_at(stamp.time + lead(i));
        crowd->push(stamp, sent);
    };
    const auto draw = [&](std::size_t index, RenderTime render) {
        const sim::FrameScore& frame = playout.frames()[index];
        crowd->draw(render, drawn);
        if (!frame.scored) return;
        const GameTime now = frame.shown + frame.delay;
        const GameTime meant = playout.shown(index).time;
        for (std::size_t i = 0; i < witnesses; ++i) {
            error += distance_between(drawn[i].position, path.pose_at(now + lead(i)).position);
            off_path += distance_between(drawn[i].position, path.pose_at(meant + lead(i)).position);
        }
    };
    playout.replay(0, playout.frames().size(), receive, draw);

    const sim::Score& score = playout.score();
    const double to_mean_mm = 1000 / (static_cast<double>(score.frames) * witnesses);
    return {score.delay_ms,  score.bad_pct, score.wobble_pct, error * to_mean_mm, off_path * to_mean_mm, 0,
            playout.screen()};
}

/// The processor time that the whole crowd takes, pushed and drawn, in nanoseconds for each entity and frame.
/// The work is bounded, so that neither a long trace nor a large crowd makes the run slow.
double time_crowd(const Setup& setup, const Playout& playout, const Policy& policy) {
    const View view = policy.view;
    const std::size_t entities = is_vectorised(view) ? setup.entities : std::min<std::size_t>(setup.entities, 10'000);
    const std::size_t budget = (is_vectorised(view) ? 12'000'000 : 1'200'000) / setup.networks.size();
    const std::size_t first = first_scored(playout);
    const std::size_t count =
        std::min(std::clamp<std::size_t>(budget / entities, 60, 7200), playout.frames().size() - first);

    // Each entity follows the next by one snapshot, so a snapshot is a part of one table and costs nothing to make.
    constexpr std::size_t lap = 256;
    const Path path{setup.motion};
    std::vector<Body> bodies(entities + lap);
    for (std::size_t i = 0; i < bodies.size(); ++i)
        bodies[i] = path.body_at(setup.send_rate.time_of(static_cast<std::int64_t>(i)));
    std::vector<Pose> drawn(entities);

    const auto crowd = make_crowd(policy, entities, setup.send_rate);
    const auto receive = [&](Stamp stamp) {
        const auto tick = static_cast<std::size_t>(setup.send_rate.tick_at(stamp.time + 1us));
        crowd->push(stamp, std::span{bodies}.subspan(tick % lap, entities));
    };
    const auto a_second = static_cast<std::size_t>(1s / setup.pacing.step);
    playout.replay(first - std::min(first, a_second), first, receive, [](std::size_t, RenderTime) {});

    const std::clock_t start = std::clock();
    playout.replay(first, first + count, receive, [&](std::size_t, RenderTime time) { crowd->draw(time, drawn); });
    return 1e9 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / static_cast<double>(count * entities);
}

Footage plan(const Setup& setup, const sim::Trace& trace, const sim::Schedule& schedule, const sim::Route& route) {
    const Playout holding{schedule, setup.send_rate, route, policies[default_policy]};
    if (holding.score().frames == 0) {
        formats::fail(trace.name + ": no snapshot arrives before the trace ends, so there is nothing to draw");
    }
    return plan_footage(holding, route, setup.pacing.step, setup.networks.size());
}

Table pool(const std::vector<NetworkResult>& networks) {
    Table pooled{};
    const auto count = static_cast<double>(networks.size());
    for (std::size_t policy = 0; policy < policies.size(); ++policy) {
        std::vector<sim::Score> scores;
        std::vector<sim::ScreenScore> screens;
        Figures& all = pooled[policy];
        for (const NetworkResult& network : networks) {
            const Figures& one = network.table[policy];
            scores.push_back({one.delay_ms, one.bad_pct, one.wobble_pct});
            screens.push_back(one.screen);
            all.error_mm += one.error_mm / count;
            all.off_path_mm += one.off_path_mm / count;
            all.cost_ns += one.cost_ns / count;
        }
        const sim::Score score = sim::pool(scores);
        all.screen = sim::pool(screens);
        all.delay_ms = score.delay_ms;
        all.bad_pct = score.bad_pct;
        all.wobble_pct = score.wobble_pct;
    }
    return pooled;
}

} // namespace

Results run(const Setup& setup, const RunOptions& options, const Progress& progress) {
    Results results;
    const sim::Route route = sim::Route::through(setup.motion.keyframes);
    std::size_t done = 0;
    for (const Network& network : setup.networks) {
        const sim::Schedule schedule{network.trace, setup.send_rate, setup.pacing};
        NetworkResult& result = results.networks.emplace_back();
        result.link = slice_link(network.trace, schedule.min_delay);
        result.footage = plan(setup, network.trace, schedule, route);

        for (std::size_t i = 0; i < policies.size(); ++i) {
            progress.show("Replaying", done++, setup.networks.size() * policies.size());
            const Playout playout{schedule, setup.send_rate, route, policies[i]};
            result.history[i] = slice_playout(playout, network.trace);
            result.footage.add(playout);
            result.table[i] = watch(setup, playout, policies[i]);
            if (options.timed && is_timed(policies[i].view))
                result.table[i].cost_ns = time_crowd(setup, playout, policies[i]);
        }
    }
    results.pooled = pool(results.networks);
    return results;
}

} // namespace legato::tool::lab
