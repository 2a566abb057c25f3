// The recipes for engines that differ from the tutorial's.

#include <legato/remote.hpp>
#include <legato/sync.hpp>

#include <cmath>
#include <cstdio>

using namespace std::chrono_literals;

namespace {

// [stamper]
// Makes up a stamp for each packet, from a server that sends about every `interval`.
class Stamper {
public:
    legato::GameTime stamp(legato::LocalTime now, legato::Duration interval) {
        const legato::GameTime arrival{now.time_since_epoch()}, due = last_ + interval;
        const bool after_a_gap = std::chrono::abs(arrival - due) > 4 * interval;
        // Follow the arrivals a tenth of the way, which takes out their jitter and keeps their drift.
        last_ = after_a_gap ? std::max(arrival, last_ + interval / 2) : due + (arrival - due) / 10;
        return last_;
    }

private:
    legato::GameTime last_{};
};
// [/stamper]

/// A runner at 1 m/s, whose packets come up to 30 ms late, is drawn at nearly that speed.
bool unstamped_packets_are_smooth() {
    Stamper stamper;
    legato::RenderClock clock;
    legato::RemoteView<double> runner;
    double last = 0, worst = 0;
    for (int ms = 1000, sent = 20; ms < 20'000; ++ms) {
        const legato::LocalTime now{1ms * ms};
        if (ms == 50 * sent + sent * 17 % 31) {
            if (const auto stamp = clock.observe(now, stamper.stamp(now, 50ms))) runner.push(*stamp, 0.05 * sent);
            ++sent;
        }
        if (ms % 10 != 0) continue;
        const auto drawn = runner.sample(clock.advance(now));
        const double x = drawn ? drawn->state : 0;
        if (ms > 5000) worst = std::max(worst, std::abs((x - last) / 0.01 - 1));
        last = x;
    }
    std::printf("with no stamps, the speed is off by %.0f%% at worst\n", 100 * worst);
    return worst < 0.2;
}

// [shot]
struct Shot {
    legato::Vec3 origin{}, velocity{};
    legato::GameTime fired{};
};

constexpr auto legato_rules(const Shot*) { return legato::fields(legato::linear(&Shot::origin)); }

inline legato::Vec3 position_of(const legato::Drawn<Shot>& shot) {
    const auto flown = static_cast<float>(legato::to_seconds(shot.time - shot.state.fired));
    return shot.state.origin + shot.state.velocity * flown;
}

// Each shot is sent only once, so fix the scene's extra delay at zero instead of letting it learn one.
inline constexpr legato::SceneOptions shot_options{.group_delays = {0ms}};
// [/shot]

bool a_shot_flies_from_one_packet() {
    legato::Scene<int, Shot> shots{shot_options};
    shots.push(legato::GameTime{1s}, 7, {{}, {30, 0, 0}, legato::GameTime{1s}});
    shots.despawn(legato::GameTime{3s}, 7);
    shots.advance(legato::GameTime{2500ms});
    const bool flies = position_of(*shots.find(7)).x == 45;
    shots.advance(legato::GameTime{3100ms});
    return flies && shots.find(7) == nullptr;
}

// [distance]
// The server sends near entities in every snapshot, and far ones in every fourth.
void on_entity(legato::Scene<int, legato::Vec3>& scene, legato::Stamp stamp, int id, legato::Vec3 position,
               bool is_far) {
    scene.push(stamp, id, position);
    scene.set_group(id, is_far ? 1 : 0);
}
// [/distance]

bool far_entities_are_drawn_later() {
    legato::RenderClock clock;
    legato::Scene<int, legato::Vec3> scene;
    for (int ms = 0; ms < 10'000; ms += 10) {
        const legato::LocalTime now{1ms * ms};
        const legato::Vec3 position{static_cast<float>(ms), 0, 0};
        if (const auto stamp = ms % 50 == 0 ? clock.observe(now, legato::GameTime{1ms * ms}) : std::nullopt) {
            on_entity(scene, *stamp, 1, position, false);
            if (ms % 200 == 0) on_entity(scene, *stamp, 2, position, true);
        }
        scene.advance(clock.advance(now));
    }
    return scene.stats().held == 0 && scene.find(2)->time < scene.find(1)->time - 100ms;
}

// [origin]
struct Place {
    double x = 0, y = 0, z = 0;
};

// On the way in: from the origin that the packet uses.
inline Place in_world(Place origin, legato::Vec3 offset) {
    return {origin.x + static_cast<double>(offset.x), origin.y + static_cast<double>(offset.y),
            origin.z + static_cast<double>(offset.z)};
}

// On the way out: to the origin that the renderer uses now.
inline legato::Vec3 seen_from(Place origin, Place place) {
    return {static_cast<float>(place.x - origin.x), static_cast<float>(place.y - origin.y),
            static_cast<float>(place.z - origin.z)};
}
// [/origin]

bool the_origin_may_move_between_snapshots() {
    const Place old_origin{4e8, 0, 0}, new_origin{4e8 + 1000, 0, 0};
    legato::History<Place> history;
    history.push(legato::GameTime{0ms}, in_world(old_origin, {999, 0, 0}));
    history.push(legato::GameTime{100ms}, in_world(new_origin, {0.5F, 0, 0}));
    return seen_from(new_origin, history.sample(legato::GameTime{50ms})->state).x == -0.25F;
}

// [custom]
struct Flyer {
    double x = 0, speed = 0;
};

inline Flyer mix(const Flyer& a, const Flyer& b, double t) { return {a.x + (b.x - a.x) * t, b.speed}; }
inline Flyer run_on(const Flyer& from, double seconds) { return {from.x + from.speed * seconds, from.speed}; }

constexpr auto legato_rules(const Flyer*) { return legato::custom(mix, run_on); }
// [/custom]

bool the_engines_functions_are_used() {
    legato::RemoteView<Flyer> view{{.mode = legato::ReadMode::extrapolate}};
    view.push(legato::GameTime{0ms}, {0, 8});
    view.push(legato::GameTime{500ms}, {4, 8});
    return view.sample(legato::GameTime{250ms})->state.x == 2 && view.sample(legato::GameTime{625ms})->state.x == 5;
}

// [report]
// The engine's own message says: "your input for this tick came with this many milliseconds to spare".
inline void on_input_timing(legato::TickPacer& pacer, legato::LocalTime now, std::int64_t tick, int spare_ms) {
    pacer.observe(now, {.tick = tick, .early = 1ms * spare_ms, .arrived = true});
}
// [/report]

bool the_engines_message_starts_the_pacer() {
    legato::TickPacer pacer;
    on_input_timing(pacer, legato::LocalTime{1s}, 600, 10);
    const auto pace = pacer.advance(legato::LocalTime{1s});
    return pace && pace->ticks.last() > 600;
}

} // namespace

int main() {
    const bool right = unstamped_packets_are_smooth() && a_shot_flies_from_one_packet() &&
                       far_entities_are_drawn_later() && the_origin_may_move_between_snapshots() &&
                       the_engines_functions_are_used() && the_engines_message_starts_the_pacer();
    return right ? 0 : 1;
}
