// netcode.c again, on the C++ classes and with the rules known at compile time.

#include "game.h"

#include <legato/playback/recording.hpp>
#include <legato/predict/predictor.hpp>
#include <legato/remote.hpp>
#include <legato/sync.hpp>

constexpr auto legato_rules(const Entity*) {
    using namespace legato;
    return hermite(
        fields(linear(&Entity::origin).moving(&Entity::velocity), linear(&Entity::velocity).moving(&Entity::gravity),
               rotation(&Entity::orientation).moving(&Entity::spin), angle_degrees(&Entity::angles),
               cyclic(&Entity::stride), linear(&Entity::tile).moving(&Entity::tile_speed, 0.25),
               teleport_distance(&Entity::tile, 5000), unguessed(linear(&Entity::health)), angle(&Entity::aim, 65536),
               step_to_newer(&Entity::weapon), teleport_counter(&Entity::teleports), measured_by(&Entity::origin),
               relative_to(&Entity::parent, &Entity::origin, &Entity::orientation).unless(NO_PARENT)));
}

namespace {

using namespace std::chrono_literals;
using legato::Duration, legato::GameTime, legato::LocalTime, legato::ReadMode;

constexpr legato::TickRate rate{60};

GameTime game_time(legato_game_time time) { return GameTime{Duration{time}}; }
legato_game_time nanoseconds(GameTime time) { return time.time_since_epoch().count(); }
void move(Entity& player, const Command& command) { move_player(&player, command); }

struct Twin {
    ReadMode mode;
    Duration reach = mode == ReadMode::extrapolate ? 100ms : 0ms;
    legato::RenderClock clock{{.extrapolation = reach}};
    legato::Scene<int, Entity, std::int32_t> scene{
        {.max_entities = 8,
         .mode = mode,
         .max_extrapolation = reach,
         .smoothing = reach > 0ms ? std::optional{legato::SmoothingOptions{legato::AdaptiveDecay{}}} : std::nullopt}};
    legato::Recording<int, Entity> demo{{.keep = 1s}};
    legato::TickPacer pacer{};
    legato::Predictor<Entity, Command, move> player{{.smoothing = {legato::EaseOver{100ms, legato::ease::smoothstep}}}};
    legato::InputBuffer<Command> commands{};
    legato::LagCompensator<int, Entity> past{{.max_entities = 8, .max_extrapolation = reach}};

    void receive(LocalTime now, const Snapshot& snapshot) {
        const auto stamp = clock.observe(now, rate.time_of(snapshot.tick));
        if (!stamp) return;
        pacer.observe(now, {snapshot.report.tick, Duration{snapshot.report.early}, snapshot.report.arrived});
        player.reconcile(snapshot.tick, snapshot.entities[PLAYER]);
        for (int id = PLATFORM; id < ENTITY_COUNT; ++id) {
            if (!snapshot.present[id]) continue;
            scene.push(*stamp, id, snapshot.entities[id]);
            demo.push(*stamp, id, snapshot.entities[id]);
        }
        scene.end_snapshot(*stamp, legato::Absent::gone());
        demo.end_snapshot(*stamp, legato::Absent::gone());
        if (snapshot.sound != 0)
            scene.push_event(*stamp, static_cast<legato::EventId>(snapshot.tick), snapshot.sound, TARGET);
    }

    void predict(LocalTime now, Command command, Frame& frame) {
        if (const auto pace = pacer.advance(now)) {
            for (const std::int64_t tick : pace->ticks) player.predict(tick, command);
            player.advance(pace->elapsed, pace->alpha);
        }
        frame.player = player.drawn();
        const auto pending = player.pending().newest(MAX_COMMANDS);
        frame.packet.first_tick = pending.first_tick;
        frame.packet.count = pending.inputs.size();
        std::ranges::copy(pending.inputs, frame.packet.commands);
    }

    void draw(LocalTime now, Frame& frame) {
        const auto time = mode == ReadMode::bridge ? clock.advance(now, scene.foresight()) : clock.advance(now);
        scene.advance(time);
        if (!time) return;
        frame.time = nanoseconds(time->time);
        scene.for_each([&](int id, const Entity& entity, const legato::Drawn<Entity>& drawn) {
            frame.entities[id] = entity;
            frame.sources[id] = static_cast<legato_source>(drawn.source);
            if (id == TARGET)
                frame.sight = {
                    nanoseconds(drawn.time), nanoseconds(drawn.from), nanoseconds(drawn.to), true, drawn.at_rest, {}};
        });
        for (const auto& change : scene.changes())
            ++(change.kind == legato::ChangeKind::despawn ? frame.despawns : frame.spawns);
        for (const auto& timed : scene.events()) frame.sounds += timed.event;
        if (const auto rider = demo.sample(RIDER, time->time - 500ms)) frame.replayed_rider = rider->state;
    }

    void finish(GameTime now, Snapshot& snapshot) {
        past.push(rate.time_of(snapshot.tick), TARGET, snapshot.entities[TARGET]);
        const legato::InputReport report = commands.report(now);
        snapshot.report = {report.tick, report.early.count(), report.arrived};
    }

    bool rewind(GameTime now, const legato_sight& sight, Entity& target) const {
        const auto seen =
            past.rewind(now, {game_time(sight.time), game_time(sight.from), game_time(sight.to), sight.at_rest});
        const auto found = seen.trust() == legato::Trust::full ? seen.sample(TARGET) : std::nullopt;
        if (found) target = found->state;
        return found.has_value();
    }
};

Twin& twin(void* net) { return *static_cast<Twin*>(net); }

} // namespace

const Netcode cpp_netcode{
    [](legato_read_mode mode, legato_allocator) -> void* { return new Twin{static_cast<ReadMode>(mode)}; },
    [](void* net) { delete &twin(net); },
    [](void* net, legato_local_time now, const Snapshot* snapshot) {
        twin(net).receive(LocalTime{Duration{now}}, *snapshot);
    },
    [](void* net, legato_local_time now, Command command, Frame* frame) {
        twin(net).predict(LocalTime{Duration{now}}, command, *frame);
        twin(net).draw(LocalTime{Duration{now}}, *frame);
    },
    [](void* net, legato_game_time now, const Packet* packet) {
        twin(net).commands.push(game_time(now), packet->first_tick, {packet->commands, packet->count});
    },
    [](void* net, std::int64_t tick) { return twin(net).commands.take(tick).input; },
    [](void* net, legato_game_time now, Snapshot* snapshot) { twin(net).finish(game_time(now), *snapshot); },
    [](void* net, legato_game_time now, const legato_sight* sight, Entity* target) {
        return twin(net).rewind(game_time(now), *sight, *target);
    }};

#if defined(__x86_64__) && !defined(__FMA__) && !defined(__FAST_MATH__)
const double slack = 0;
#else
const double slack = 1e-2;
#endif
