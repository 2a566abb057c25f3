// Two peers, a spectator and a late joiner, whose packets are function calls.

#include <legato/rollback.hpp>

#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

struct Input {
    std::int8_t walk = 0;
    bool jump = false;
};

enum class Sound { jump };

struct World {
    std::array<int, 3> places{};
    std::vector<std::pair<std::uint64_t, Sound>> sounds; // Of the last tick.
};

void simulate(World& world, std::span<const Input> inputs) {
    world.sounds.clear();
    for (std::size_t player = 0; player < inputs.size(); ++player) {
        world.places[player] += inputs[player].walk;
        if (inputs[player].jump) world.sounds.emplace_back(player, Sound::jump);
    }
}

std::uint64_t hash(const World& world) {
    std::uint64_t sum = 0;
    for (const int place : world.places) sum = sum * 1'000'003 + static_cast<std::uint64_t>(place);
    return sum;
}

int playing = 0;
void play(std::uint64_t, Sound) { ++playing; }
void stop(std::uint64_t) { --playing; }

// [game]
struct Packet {
    std::int64_t first_tick;
    std::vector<Input> inputs;
    legato::RollbackReport report;
};

struct Game {
    std::size_t me, peer; // 0 and 1 on one machine, 1 and 0 on the other.
    legato::Rollback<Input> match{{.players = 2, .self = me, .input_delay = 2}};
    World world{};
    std::vector<World> saved = std::vector<World>(match.slot_count());

    void receive(legato::LocalTime now, const Packet& packet) {
        match.observe(now, peer, packet.report);
        match.push(peer, packet.first_tick, packet.inputs);
    }

    Packet frame(legato::LocalTime now, Input pad) {
        match.hold(me, pad);
        for (const auto& step : match.advance(now).steps) {
            if (step.load) world = saved[*step.load];
            if (step.run) simulate(world, step.inputs);
            if (step.save) saved[*step.save] = world;
            if (step.checksum) match.push_checksum(step.tick, hash(world));
        }
        const auto [first_tick, inputs] = match.pending(me, peer);
        return {first_tick, {inputs.begin(), inputs.end()}, match.report(peer)}; // Send this.
    }
};
// [/game]

void check(bool condition, const char* what) {
    if (condition) return;
    std::printf("wrong: %s\n", what);
    std::exit(1);
}

void two_peers_and_a_spectator() {
    Game a{0, 1}, b{1, 0};
    legato::Rollback<Input>& match = a.match;
    // [guess]
    match.set_guess([](const Input& last, std::int64_t /*age*/) { return Input{.walk = last.walk, .jump = false}; });
    // [/guess]
    legato::Spectator<Input> spectator{{.players = 2}};
    World world;
    for (int frame = 0; frame < 200; ++frame) {
        const legato::LocalTime now{frame * legato::TickRate{60}.interval()};
        const Input pad{.walk = static_cast<std::int8_t>(frame < 100 ? frame / 10 : 0)};
        const Packet to_b = a.frame(now, pad), to_a = b.frame(now, pad);
        if (frame % 6 == 0) {
            a.receive(now, to_a);
            b.receive(now, to_b);
        }
        // [spectator]
        spectator.push(match.confirmed_inputs(spectator.wanted())); // With a network between the two.
        for (const auto& step : spectator.advance(now).steps) simulate(world, step.inputs);
        // [/spectator]
    }
    check(match.stats().rollbacks > 0 && !match.take_desync(), "the peers roll back and agree");
    check(world.places[0] > 0 && world.places == a.world.places && world.places == b.world.places, "all see one world");
}

void a_late_joiner() {
    World world, joiners_world;
    std::vector<World> saved;
    // [join]
    legato::Rollback<Input> host{{.players = 2, .self = 0, .joins_later = {false, true}}};
    legato::Rollback<Input> joiner{{.players = 2, .self = 1, .joins_later = {false, true}}};

    if (const auto admission = host.admit(1)) { // Between frames.
        const World& state = admission->state.slot ? saved[*admission->state.slot] : world;
        // Send the admission and the state, reliably. On the joiner:
        if (legato::accepted(joiner.join(*admission))) joiners_world = state;
    }
    // [/join]
    check(joiner.peer(1).first_tick == 61, "the joiner enters a second later");
}

void a_sound_under_the_sync_test() {
    legato::Rollback<Input> match{{.sync_test = 4}};
    std::vector<World> saved(match.slot_count());
    World world;
    legato::TickEvents<Sound> sounds;
    for (int frame = 0; frame < 20; ++frame) {
        match.hold(0, {.jump = frame == 5});
        const legato::LocalTime now = match.next_tick_time();
        const auto take = [&](const legato::RollbackStep<Input>& step) {
            if (step.load) world = saved[*step.load];
            if (step.run) simulate(world, step.inputs);
            if (step.save) saved[*step.save] = world;
        };
        // [effects]
        const auto plan = match.advance(now);
        for (const auto& step : plan.steps) {
            take(step);
            if (!step.run) continue;
            for (const auto& [key, sound] : world.sounds) sounds.push(step.tick, key, sound); // In replays too.
        }
        sounds.advance(plan);
        for (const auto& due : sounds.events()) due.undone ? stop(due.key) : play(due.key, due.event);
        // [/effects]
    }
    check(playing == 1, "a tick that runs five times makes one sound");
}

} // namespace

int main() {
    two_peers_and_a_spectator();
    a_late_joiner();
    a_sound_under_the_sync_test();
}
