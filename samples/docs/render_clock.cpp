#include <legato/remote/remote_view.hpp>
#include <legato/remote/render_clock.hpp>

#include <cmath>

namespace {

using namespace std::chrono_literals;

float drawn_x = 0;
void draw_ship(float x) { drawn_x = x; }
void clear_trails() {}

// [client]
struct Client {
    legato::RenderClock clock;
    legato::RemoteView<float> ship;

    void on_packet(legato::LocalTime now, legato::GameTime server_time, float x) {
        if (const auto stamp = clock.observe(now, server_time)) ship.push(*stamp, x);
    }

    void on_frame(legato::LocalTime now) {
        const auto time = clock.advance(now);
        if (time && time->jumped) clear_trails();
        if (const auto x = ship.sample(time)) draw_ship(x->state);
    }
};
// [/client]

bool settings_apply() {
    // [options]
    legato::RenderClock duel{{.smoothness = 4ms, .max_delay = 150ms}};
    legato::RenderClock racing{{.extrapolation = 100ms}};
    legato::RenderClock classic{{.fixed_delay = 100ms}};
    // [/options]
    for (legato::RenderClock* clock : {&duel, &racing, &classic}) {
        clock->observe({}, {});
        clock->advance({});
    }
    return classic.stats().delay == 100ms && duel.stats().delay < 100ms;
}

bool slow_motion_applies() {
    const struct {
        double timescale = 0.25;
    } packet;
    const legato::LocalTime now{};
    legato::RenderClock clock;
    // [speed]
    clock.set_server_speed(now, packet.timescale); // 0.25 is slow motion, and 0 a pause.
    // [/speed]
    return clock.stats().server_speed == packet.timescale;
}

} // namespace

int main() {
    // A ship flies at 1 m/s, and its position comes 20 times a second.
    Client client;
    for (legato::Duration now = 0s; now <= 5s; now += 10ms) {
        if (now % 50ms == 0s)
            client.on_packet(legato::LocalTime{now}, legato::GameTime{now},
                             static_cast<float>(legato::to_seconds(now)));
        client.on_frame(legato::LocalTime{now});
    }
    return std::abs(drawn_x - 4.95F) < 0.015F && settings_apply() && slow_motion_applies() ? 0 : 1;
}
