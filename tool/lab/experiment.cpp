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

/// The frames from `first` up to `last`, of which every `stride`-th is kept.
struct Window {
    std::size_t first = 0, last = 0, stride = 1;

    [[nodiscard]] bool keeps(std::size_t frame) const {
        return frame >= first && frame < last && (frame - first) % stride == 0;
    }
};

std::size_t first_scored(const Playout& playout) {
    return static_cast<std::size_t>(std::ranges::find(playout.frames(), true, &sim::FrameScore::scored) -
                                    playout.frames().begin());
}

/// The 12 seconds in which the most runs of bad frames begin. Of equal stretches that overlap, the middle one.
Window roughest_stretch(const Playout& playout, Duration step) {
    const std::vector<sim::FrameScore>& frames = playout.frames();
    const std::size_t start = first_scored(playout);
    const std::size_t length = std::min(static_cast<std::size_t>(12s / step), frames.size() - start);
    const auto begins = [&](std::size_t frame) { return frames[frame].bad && !frames[frame - 1].bad ? 1 : 0; };

    int gain = 0, most = 0; // Over the first stretch.
    std::size_t earliest = start, latest = start;
    for (std::size_t first = start + 1; first + length <= frames.size(); ++first) {
        gain += begins(first + length - 1) - begins(first - 1);
        if (gain > most) earliest = first;
        if (gain > most || (gain == most && latest + 1 == first)) latest = first;
        most = std::max(most, gain);
    }
    const std::size_t first = (earliest + latest) / 2;
    return {first, first + length, std::max<std::size_t>(static_cast<std::size_t>(17ms / step), 1)};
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
        const sim::FrameScore& frame = playout.frames()[i];
        if (!frame.scored) continue;
        PolicySlice& slice = history[slice_of(playout.schedule().frames[i].time.time_since_epoch(), trace)];
        slice.total_delay += frame.delay;
        slice.frames += 1;
        slice.bad_frames += frame.bad ? 1 : 0;
    }
    return history;
}

/// Draws the witnesses in every frame, and compares them with the truth. `clip` gets the first of them in `window`.
Figures watch(const Setup& setup, const Playout& playout, View view, const Window& window,
              std::vector<Sighting>& clip) {
    const Path path{setup.motion};
    const auto lead = [&](std::size_t witness) {
        return path.duration() * static_cast<std::int64_t>(witness) / std::int64_t{witnesses};
    };
    const auto crowd = make_crowd(view, witnesses, setup.send_rate);
    std::array<Body, witnesses> sent{};
    std::array<Pose, witnesses> drawn{};
    double error = 0, off_path = 0;

    const auto receive = [&](Stamp stamp) {
        for (std::size_t i = 0; i < witnesses; ++i) sent[i] = path.body_at(stamp.time + lead(i));
        crowd->push(stamp, sent);
    };
    const auto draw = [&](std::size_t index, RenderTime render) {
        const sim::FrameScore& frame = playout.frames()[index];
        if (!frame.scored) return;
        crowd->draw(render, drawn);
        const GameTime now = frame.shown + frame.delay;
        const GameTime meant = view == View::extrapolated ? render.time : frame.shown;
        for (std::size_t i = 0; i < witnesses; ++i) {
            error += distance_between(drawn[i].position, path.pose_at(now + lead(i)).position);
            off_path += distance_between(drawn[i].position, path.pose_at(meant + lead(i)).position);
        }
        if (window.keeps(index)) clip.push_back({drawn[0].position, frame.delay, frame.bad});
    };
    playout.replay(0, playout.frames().size(), receive, draw);

    const sim::Score& score = playout.score();
    const double to_mean_mm = 1000 / (static_cast<double>(score.frames) * witnesses);
    return {score.delay_ms, score.bad_pct, score.wobble_pct, error * to_mean_mm, off_path * to_mean_mm};
}

/// The processor time that the whole crowd takes, pushed and drawn, in nanoseconds for each entity and frame.
/// The work is bounded, so that neither a long trace nor a large crowd makes the run slow.
double time_crowd(const Setup& setup, const Playout& playout, View view) {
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

    const auto crowd = make_crowd(view, entities, setup.send_rate);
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

Clip true_clip(const Setup& setup, const sim::Schedule& schedule, const Window& window) {
    const Path path{setup.motion};
    Clip clip;
    clip.start = schedule.frames[window.first].time;
    clip.step = setup.pacing.step * static_cast<std::int64_t>(window.stride);
    for (std::size_t frame = window.first; frame < window.last; frame += window.stride)
        clip.truth.push_back(path.pose_at(schedule.frames[frame].time - schedule.min_delay).position);
    return clip;
}

Window choose_window(const Setup& setup, const sim::Trace& trace, const sim::Schedule& schedule) {
    const Playout playout{schedule, policies[default_policy]};
    if (playout.score().frames == 0) {
        formats::fail(trace.name + ": no snapshot arrives before the trace ends, so there is nothing to draw");
    }
    return roughest_stretch(playout, setup.pacing.step);
}

Table pool(const std::vector<NetworkResult>& networks) {
    Table pooled{};
    const auto count = static_cast<double>(networks.size());
    for (std::size_t policy = 0; policy < policies.size(); ++policy) {
        std::vector<sim::Score> scores;
        Figures& all = pooled[policy];
        for (const NetworkResult& network : networks) {
            const Figures& one = network.table[policy];
            scores.push_back({one.delay_ms, one.bad_pct, one.wobble_pct});
            all.error_mm += one.error_mm / count;
            all.off_path_mm += one.off_path_mm / count;
            all.cost_ns += one.cost_ns / count;
        }
        const sim::Score score = sim::pool(scores);
        all.delay_ms = score.delay_ms;
        all.bad_pct = score.bad_pct;
        all.wobble_pct = score.wobble_pct;
    }
    return pooled;
}

} // namespace

Results run(const Setup& setup, const RunOptions& options, const Progress& progress) {
    Results results;
    std::size_t done = 0;
    for (const Network& network : setup.networks) {
        const sim::Schedule schedule{network.trace, setup.send_rate, setup.pacing};
        const Window window = choose_window(setup, network.trace, schedule);
        NetworkResult& result = results.networks.emplace_back();
        result.link = slice_link(network.trace, schedule.min_delay);
        result.clip = true_clip(setup, schedule, window);

        for (std::size_t i = 0; i < policies.size(); ++i) {
            progress.show("Replaying", done++, setup.networks.size() * policies.size());
            const Playout playout{schedule, policies[i]};
            result.history[i] = slice_playout(playout, network.trace);
            result.table[i] = watch(setup, playout, policies[i].view, window, result.clip.drawn[i]);
            if (options.timed) result.table[i].cost_ns = time_crowd(setup, playout, policies[i].view);
        }
    }
    results.pooled = pool(results.networks);
    return results;
}

} // namespace legato::tool::lab
