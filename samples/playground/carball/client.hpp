#pragma once

#include "samples/playground/carball/packets.hpp"

#include <legato/rollback.hpp>

namespace playground::carball {

/// Predicts both cars and the ball. It knows nothing of sockets or of the screen.
struct Client {
    legato::TickPacer pacer{{.rate = tick_rate}};
    legato::WorldPredictor<Pad> predictor{{.players = cars, .window = 48, .snapshot_interval = snapshot_interval}};
    legato::PredictedScene<std::size_t, Body> present{{.rate = tick_rate, .max_entities = 3}};
    legato::TickEvents<vec2> thuds;
    Physics physics;
    std::vector<Pitch> saved = std::vector<Pitch>(predictor.slot_count());
    std::optional<Snapshot> newest;

    void receive(legato::LocalTime now, const Snapshot& snapshot) {
        pacer.observe(now, snapshot.report);
        const std::size_t rival = 1U - snapshot.car;
        predictor.push(rival, snapshot.tick, snapshot.pads[rival]);
        const auto slot = predictor.reconcile(snapshot.tick);
        if (!slot) return;

        Pitch& past = saved[*slot];
        for (std::size_t i = 0; i < past.bodies.size(); ++i)
            predictor.judge(past.bodies[i], snapshot.pitch.bodies[i], agree);
        predictor.judge(std::exchange(past.score, snapshot.pitch.score) == snapshot.pitch.score);
        newest = snapshot;
    }

    /// Afterwards, draw `present`, play `thuds.events()`, and send `pads()`.
    legato::RollbackPlan<Pad> frame(legato::LocalTime now, Pad pad) {
        if (newest) predictor.hold(newest->car, pad);
        const auto plan = predictor.advance(pacer.advance(now));
        for (const auto& step : plan.steps) {
            if (step.load) physics.load(saved[*step.load]);
            if (step.run && physics.step(step.inputs)) thuds.push(step.tick, ball, physics.body(ball).position);
            if (step.save) saved[*step.save] = physics.save();
            for (std::size_t i = 0; i <= ball; ++i) present.push(step.tick, i, physics.body(i));
        }
        present.advance(plan);
        thuds.advance(plan);
        return plan;
    }

    [[nodiscard]] Pads pads() const {
        const auto [first, inputs] = predictor.pending(newest ? newest->car : 0).newest(max_packet_pads);
        return {first, {inputs.begin(), inputs.end()}};
    }
};

/// The work that a client's frames have done.
struct Work {
    std::int64_t frames = 0;
    std::int64_t copies = 0; ///< Of the whole world: loads, saves, and snapshots written into a slot.
    std::int64_t steps = 0, most_steps = 0;

    void add_frame(std::int64_t frame_copies, std::int64_t frame_steps) {
        ++frames;
        copies += frame_copies;
        steps += frame_steps;
        most_steps = std::max(most_steps, frame_steps);
    }
    void add_frame(const legato::RollbackPlan<Pad>& plan, std::int64_t snapshots) {
        for (const auto& step : plan.steps) snapshots += (step.load ? 1 : 0) + (step.save ? 1 : 0);
        add_frame(snapshots, plan.ticks.count);
    }
    [[nodiscard]] double per_frame(std::int64_t total) const {
        return static_cast<double>(total) / static_cast<double>(std::max<std::int64_t>(frames, 1));
    }
};

} // namespace playground::carball
