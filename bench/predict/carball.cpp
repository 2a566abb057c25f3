// Counts the copies and the physics steps that the car-and-ball game needs in a frame: with a WorldPredictor, and with
// the whole world as the state of a Predictor.

#include "samples/playground/carball/rehearsal.hpp"
#include "samples/playground/net/weather.hpp"

#include <fmt/format.h>

#include <cstdio>

namespace playground::carball {
namespace {

std::int64_t copies = 0, steps = 0;

/// A saved world that counts its copies. Moving it is a copy too, as it is for any plain struct.
struct Counted {
    Counted() = default;
    explicit Counted(const Pitch& from) : pitch{from} { ++copies; }
    Counted(const Counted& other) : Counted{other.pitch} {}
    Counted& operator=(const Counted& other) { return set(other.pitch); }
    Counted& set(const Pitch& from) {
        pitch = from;
        ++copies;
        return *this;
    }

    Pitch pitch;
};

constexpr auto legato_rules(const Counted*) {
    return legato::fields(legato::nested(&Counted::pitch, legato::fields(legato::each(&Pitch::bodies))));
}

struct Scratch {
    Physics* physics = nullptr;
    const Pad* rival = nullptr;
};

/// A Predictor's rule is handed the state as a value, so each step loads and saves it. Those two are not counted.
void play_tick(Counted& world, const Pad& pad, const Scratch& scratch) {
    scratch.physics->load(world.pitch);
    scratch.physics->step(std::array{pad, *scratch.rival});
    world.pitch = scratch.physics->save();
    ++steps;
}

struct OneStateClient {
    legato::TickPacer pacer{{.rate = tick_rate}};
    legato::Predictor<Counted, Pad, play_tick, Scratch> predictor;
    Physics physics;
    Pad rival;
    Bot bot;
    Work work;

    Pads frame(legato::LocalTime now, const std::vector<Snapshot>& snapshots) {
        copies = steps = 0;
        predictor.set_context({&physics, &rival});
        for (const Snapshot& snapshot : snapshots) {
            pacer.observe(now, snapshot.report);
            if (snapshot.tick > predictor.acknowledged()) rival = snapshot.pads[1];
            predictor.reconcile(snapshot.tick, Counted{snapshot.pitch}, [](const Counted& a, const Counted& b) {
                return std::ranges::equal(a.pitch.bodies, b.pitch.bodies, agree);
            });
        }
        const auto pace = pacer.advance(now);
        if (!pace) return {};
        const Pad pad = bot.drive(physics, 0, pace->ticks.last());
        for (const std::int64_t tick : pace->ticks) predictor.predict(tick, pad);
        predictor.advance(pace->elapsed, pace->alpha);
        (void)predictor.drawn();
        work.add_frame(copies, steps);
        const auto [first, pads] = predictor.pending().newest(max_packet_pads);
        return {first, {pads.begin(), pads.end()}};
    }
};

template <class Player>
void report(const char* name, const std::shared_ptr<const legato::sim::Trace>& trace) {
    Player player;
    rehearse(player, {.trace = trace}, trace->duration());
    const Work& work = player.work;
    fmt::print("{:<18} {:<15} {:>14.2f} {:>13.2f} {:>10}\n", trace->name + (trace->synthetic ? "*" : ""), name,
               work.per_frame(work.copies), work.per_frame(work.steps), work.most_steps);
}

} // namespace
} // namespace playground::carball

int main(int argc, char** argv) try {
    using namespace playground;
    auto traces = builtin_networks();
    if (argc > 1) traces.clear();
    for (int i = 1; i < argc; ++i)
        if (auto trace = find_network(argv[i])) traces.push_back(std::move(trace));

    fmt::print("{:<18} {:<15} {:>14} {:>13} {:>10}\n", "Network", "Class", "Copies a frame", "Steps a frame",
               "Most steps");
    for (const auto& trace : traces) {
        carball::report<carball::OneStateClient>("Predictor", trace);
        carball::report<carball::BotClient>("WorldPredictor", trace);
    }
    if (std::ranges::any_of(traces, [](const auto& trace) { return trace->synthetic; })) fmt::print("* synthetic\n");
} catch (const std::exception& error) {
    std::fprintf(stderr, "legato_carball: %s\n", error.what());
    return 1;
}
