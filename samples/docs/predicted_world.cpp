// Two carts that are predicted together, and a rocket that starts in the present and ends in the server's time.

#include <legato/remote.hpp>
#include <legato/rollback.hpp>

#include <cmath>
#include <map>
#include <tuple>
#include <vector>

using namespace std::chrono_literals;

namespace {

// [types]
struct Body {
    float x = 0;
};
constexpr auto legato_rules(const Body*) {
    return legato::fields(legato::linear(&Body::x), legato::measured_by(&Body::x));
}

struct Input {
    float push = 0;
};

struct World {
    std::map<int, Body> bodies;
};

struct Snapshot {
    std::int64_t tick = 0;
    World world{};
    Input rival_input{};
    legato::InputReport report{};
};
// [/types]

constexpr std::size_t me = 0, rival = 1;

void simulate(World& world, std::span<const Input> inputs) {
    for (auto& [id, body] : world.bodies) body.x += inputs[static_cast<std::size_t>(id)].push;
}

std::size_t sent = 0;
std::map<int, float> screen;

void send(const legato::PendingInputs<Input>& pending) { sent = pending.inputs.size(); }
void draw(int id, const Body& body) { screen[id] = body.x; }

// [client]
struct Client {
    legato::TickPacer pacer;
    legato::WorldPredictor<Input> predictor{{.players = 2}};
    legato::PredictedScene<int, Body> present;
    World world;
    std::vector<World> saved = std::vector<World>(predictor.slot_count());

    void receive(legato::LocalTime now, const Snapshot& snapshot) {
        pacer.observe(now, snapshot.report);
        predictor.push(rival, snapshot.tick, snapshot.rival_input);
        if (const auto slot = predictor.reconcile(snapshot.tick)) saved[*slot] = snapshot.world;
    }

    void frame(legato::LocalTime now, Input pad) {
        predictor.hold(me, pad);
        const auto plan = predictor.advance(pacer.advance(now));
        for (const auto& step : plan.steps) {
            if (step.load) world = saved[*step.load];
            if (step.run) simulate(world, step.inputs);
            if (step.save) saved[*step.save] = world;
            for (const auto& [id, body] : world.bodies) present.push(step.tick, id, body);
        }
        send(predictor.pending(me).newest(16));
        present.advance(plan);
        present.for_each(draw);
    }
};
// [/client]

bool replays_only_what_differs() {
    Client client;
    client.receive({}, {100, {{{0, {}}, {1, {}}}}, {2}, {.tick = 100}});
    client.frame({}, {1});

    auto& predictor = client.predictor;
    auto& saved = client.saved;
    const Snapshot snapshot{103, {{{1, {6.0001F}}}}};
    // [judge]
    if (const auto slot = predictor.reconcile(snapshot.tick)) {
        World& past = saved[*slot];
        for (const auto& [id, truth] : snapshot.world.bodies) {
            predictor.judge(past.bodies.contains(id)); // One that was not foreseen needs a replay.
            predictor.judge(past.bodies[id], truth, [](Body a, Body b) { return std::abs(a.x - b.x) < 0.001F; });
        }
    }
    // [/judge]
    client.frame(legato::LocalTime{17ms}, {1});
    return predictor.stats().rollbacks == 0 && sent == 2 && screen[1] > 14;
}

// [parts]
struct PartialSnapshots {
    std::map<std::int64_t, World> parts; // Those that a replay may still pass.
    bool rewound = false;

    void receive(Client& client, const Snapshot& snapshot) {
        parts[snapshot.tick] = snapshot.world;
        if (rewound) return;
        if (const auto slot = client.predictor.reconcile(snapshot.tick)) {
            apply(snapshot.tick, client.saved[*slot]);
            rewound = true;
        }
    }

    // In each step, between `simulate` and the save.
    void apply(std::int64_t tick, World& world) const {
        if (const auto part = parts.find(tick); part != parts.end())
            for (const auto& [id, body] : part->second.bodies) world.bodies[id] = body;
    }

    void end_frame(std::int64_t confirmed) {
        parts.erase(parts.begin(), parts.upper_bound(confirmed));
        rewound = false;
    }
};
// [/parts]

bool takes_two_partial_snapshots_in_a_frame() {
    Client client;
    PartialSnapshots partial;
    const auto frame = [&](legato::TickRange ticks) {
        const auto plan = client.predictor.advance(legato::Pace{.ticks = ticks});
        for (const auto& step : plan.steps) {
            if (step.load) client.world = client.saved[*step.load];
            if (step.run) simulate(client.world, step.inputs);
            partial.apply(step.tick, client.world);
            if (step.save) client.saved[*step.save] = client.world;
        }
        partial.end_frame(plan.confirmed);
    };
    partial.receive(client, {0, {{{0, {}}, {1, {}}}}});
    frame({1, 8});
    partial.receive(client, {3, {{{0, {5}}}}});
    partial.receive(client, {4, {{{1, {7}}}}});
    frame({9, 2});
    partial.receive(client, {5, {}});
    frame({11, 2});
    return client.world.bodies[0].x == 5 && client.world.bodies[1].x == 7;
}

bool takes_the_servers_sounds() {
    legato::TickEvents<char> sounds;
    sounds.push(98, 1, 'a');
    sounds.advance({95, 10}, 94);
    const struct {
        std::int64_t tick;
        std::vector<std::tuple<std::int64_t, std::uint64_t, char>> sounds;
    } snapshot{100, {{99, 2, 'b'}}};
    // [told]
    sounds.begin_snapshot({snapshot.tick - 29, 30}); // Each snapshot repeats the sounds of 30 ticks.
    for (const auto& [tick, key, sound] : snapshot.sounds) sounds.push(tick, key, sound);
    // [/told]
    sounds.advance({101, 5}, 100);
    return sounds.events().size() == 2 && sounds.events()[0].undone && sounds.events()[1].late;
}

bool hands_a_rocket_over() {
    constexpr legato::TickRate rate{60};
    constexpr int rocket_key = -1, server_id = 900;
    legato::PredictedScene<int, Body> present;
    legato::Scene<int, Body> scene;
    screen.clear();
    for (std::int64_t tick = 0; tick < 60; ++tick) {
        const legato::RollbackPlan<Input> plan{.ticks = {tick, 1}, .elapsed = rate.interval()};
        const legato::RenderTime time = rate.time_of(tick - 10);
        present.push(tick, rocket_key, {static_cast<float>(tick)});
        if (tick >= 6) scene.push(rate.time_of(tick - 6), server_id, {static_cast<float>(tick - 6)});
        if (tick == 6) {
            // [link]
            present.link(rocket_key, server_id);      // When a snapshot says which rocket this is.
            present.set_predicted(rocket_key, false); // From here on it drifts into the Scene's time.
            // [/link]
        }
        // [beside]
        scene.advance(time);
        present.advance(plan, scene, time);
        present.for_each(draw); // The Scene's entities too.
        // [/beside]
    }
    return screen.size() == 1 && screen[rocket_key] == 49;
}

} // namespace

int main() {
    return replays_only_what_differs() && takes_two_partial_snapshots_in_a_frame() && takes_the_servers_sounds() &&
                   hands_a_rocket_over()
               ? 0
               : 1;
}
