// One remote entity, a whole world with riders and events, and a kill cam of it.

#include <legato/playback.hpp>
#include <legato/remote.hpp>

#include <vector>

using namespace std::chrono_literals;

namespace {

bool simplest() {
    const legato::LocalTime now{};
    const legato::GameTime server_time{};
    const int id = 1;
    const legato::Vec3 position{1, 2, 3};
    legato::Vec3 drawn;
    const auto draw = [&](int, legato::Vec3 where) { drawn = where; };
    // [simplest]
    legato::RenderClock clock;
    legato::Scene<int, legato::Vec3> world;

    // When a packet comes, observe its time once, and push each entity in it:
    if (const auto stamp = clock.observe(now, server_time)) world.push(*stamp, id, position);

    // In each frame:
    world.advance(clock.advance(now));
    world.for_each([&](int entity, legato::Vec3 where) { draw(entity, where); });
    // [/simplest]
    world.advance(server_time);
    world.for_each(draw);
    return drawn == position;
}

bool simplest_recording() {
    // [simplest-recording]
    legato::Recording<int, float> recording;
    recording.push(legato::GameTime{1s}, 7, 10.0F); // A time, an id and a state.
    recording.push(legato::GameTime{2s}, 7, 20.0F);

    const float x = recording.sample(7, legato::GameTime{1500ms})->state; // 15
    // [/simplest-recording]
    return x == 15;
}

// [state]
using Id = std::uint32_t;

struct Body {
    legato::Pose pose;
    Id parent = 0; // While it names an entity, the pose is relative to that one's.
};

constexpr auto legato_rules(const Body*) {
    return legato::fields(legato::nested(&Body::pose), legato::relative_to(&Body::parent, &Body::pose).unless(0));
}

struct Sound {
    int clip = 0;
};
// [/state]

struct Packet {
    struct Update {
        Id id;
        Body body;
    };
    struct Death {
        Id id;
        legato::GameTime time;
    };
    struct Noise {
        legato::EventId id;
        legato::GameTime time;
        Sound sound;
        Id source;
    };

    legato::GameTime time{}, baseline{};
    std::vector<Update> changed{};
    std::vector<Death> deaths{};
    std::vector<Noise> noises{};
};

struct Engine {
    int models = 0, sounds = 0;
    float x = 0;

    void add_model(Id) { ++models; }
    void remove_model(Id) { --models; }
    void play(Sound) { ++sounds; }
    void take_back(Sound) { --sounds; }
    void draw(Id id, const legato::Pose& pose) { x = id == 2 ? pose.position.x : x; }
};

// [client]
struct Client {
    legato::RenderClock clock;
    legato::Scene<Id, Body, Sound> world;

    void receive(legato::LocalTime now, const Packet& packet) {
        const auto stamp = clock.observe(now, packet.time);
        if (!stamp) return;
        world.push_all(*stamp, packet.changed, &Packet::Update::id, &Packet::Update::body);
        for (const auto& death : packet.deaths) world.despawn(stamp->at(death.time), death.id);
        for (const auto& noise : packet.noises)
            world.push_event(stamp->at(noise.time), noise.id, noise.sound, noise.source);
        world.end_snapshot(*stamp, legato::Absent::unchanged_since(packet.baseline));
    }

    void frame(legato::LocalTime now, Engine& engine) {
        world.advance(clock.advance(now));
        for (const auto& change : world.changes())
            change.kind == legato::ChangeKind::spawn ? engine.add_model(change.id) : engine.remove_model(change.id);
        for (const auto& due : world.events()) engine.play(due.event);
        world.for_each([&](Id id, const Body& body) { engine.draw(id, body.pose); });
    }

    void new_match() { clock.reset(); }
};
// [/client]

bool a_world() {
    Client client;
    Engine engine;
    for (int ms = 0; ms <= 2000; ms += 50) {
        const legato::GameTime time{1ms * ms};
        Packet packet{.time = time, .baseline = time - 50ms};
        if (ms == 0) packet.changed = {{1, {{{100, 0, 0}}}}, {2, {{{2, 0, 0}}, 1}}, {3, {}}};
        if (ms == 500 || ms == 550) packet.noises = {{1, legato::GameTime{500ms}, {4}, 3}};
        if (ms == 600) packet.deaths = {{3, time}};
        client.receive(legato::LocalTime{1ms * ms}, packet);
        client.frame(legato::LocalTime{1ms * ms}, engine);
    }
    const bool right = engine.models == 2 && engine.sounds == 1 && engine.x == 102;
    client.new_match();
    client.frame(legato::LocalTime{3s}, engine);
    return right && engine.models == 0;
}

bool groups() {
    legato::Scene<Id, Body> world;
    const legato::Stamp stamp{legato::GameTime{}};
    const Id id = 1;
    const Body body;
    // [groups]
    constexpr std::size_t wildlife = 1; // Sent twice a second. Players stay in group 0.
    world.push(stamp, id, body);
    world.set_group(id, wildlife);
    // [/groups]
    world.advance(stamp.time);
    return world.find(id) != nullptr;
}

bool other_reads() {
    legato::Scene<Id, Body> world;
    const Id id = 1;
    world.push(legato::GameTime{0ms}, id, {});
    world.push(legato::GameTime{200ms}, id, {{{0, 4, 0}}});
    world.advance(legato::GameTime{150ms});
    float climb = 0;
    legato::Pose trail;
    // [other-reads]
    if (const auto pair = world.snapshots(id)) // The states as they were pushed, and how far it is between them.
        climb = pair->to.state.pose.position.y - pair->from.state.pose.position.y;
    if (const auto earlier = world.sample(id, world.find(id)->time - 100ms)) trail = earlier->state.pose;
    // [/other-reads]
    return climb == 4 && trail.position.y == 1;
}

bool a_door() {
    const legato::LocalTime now{};
    const legato::GameTime server_time{};
    const float angle = 0.5F;
    float drawn = 0;
    const auto draw_door = [&](float value) { drawn = value; };
    // [door]
    legato::RenderClock clock;
    legato::RemoteView<float> door;

    // When a packet comes:
    if (const auto stamp = clock.observe(now, server_time)) door.push(*stamp, angle);

    // In each frame:
    if (const auto sample = door.advance(clock.advance(now))) draw_door(sample->state);
    // [/door]
    return drawn == angle;
}

// [car]
struct Car {
    std::array<double, 3> position, velocity;
};

constexpr auto legato_rules(const Car*) {
    return legato::fields(legato::linear(&Car::position).moving(&Car::velocity));
}

struct Rival {
    legato::RenderClock clock{{.extrapolation = 100ms}};
    legato::RemoteView<Car> view{{.mode = legato::ReadMode::extrapolate, .smoothing = legato::SmoothingOptions{}}};

    void receive(legato::LocalTime now, legato::GameTime time, const Car& car) {
        if (const auto stamp = clock.observe(now, time)) view.push(*stamp, car);
    }
    std::optional<legato::Sample<Car>> frame(legato::LocalTime now) { return view.advance(clock.advance(now)); }
};
// [/car]

bool a_car() {
    Rival rival;
    double x = 0;
    for (int ms = 0; ms <= 1000; ms += 10) {
        const legato::LocalTime now{1ms * ms};
        if (ms % 50 == 0) rival.receive(now, legato::GameTime{1ms * ms}, {{0.05 * ms, 0, 0}, {50, 0, 0}});
        x = rival.frame(now)->state.position[0];
    }
    return x > 40 && x < 51;
}

// [kill-cam]
struct KillCam {
    // It gets the same calls as the scene.
    legato::Recording<Id, Body, Sound> recording{{.keep = 8s, .place_orphans = true}};
    legato::GameTime playhead{};

    // `to` may lie anywhere: a little ahead for slow motion, or behind to rewind.
    void frame(legato::GameTime to, Engine& engine) {
        recording.for_each_event(playhead, to, [&](const auto& timed) {
            timed.undone ? engine.take_back(timed.event) : engine.play(timed.event);
        });
        playhead = to;
        recording.for_each(playhead, [&](Id id, const Body& body) { engine.draw(id, body.pose); });
    }
};
// [/kill-cam]

bool a_kill_cam() {
    KillCam cam;
    Engine engine;
    cam.recording.push(legato::GameTime{1s}, 2, {});
    cam.recording.push(legato::GameTime{3s}, 2, {{{8, 0, 0}}});
    cam.recording.push_event(legato::GameTime{2s}, 1, {4});
    cam.frame(legato::GameTime{2500ms}, engine);
    const bool forward = engine.sounds == 1 && engine.x == 6;
    cam.frame(legato::GameTime{1500ms}, engine);
    return forward && engine.sounds == 0 && engine.x == 2;
}

} // namespace

int main() {
    const bool right = simplest() && simplest_recording() && a_world() && groups() && other_reads() && a_door() &&
                       a_car() && a_kill_cam();
    return right ? 0 : 1;
}
