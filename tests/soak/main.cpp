// legato_soak [HOURS]: one session of 30 simulated days, by default. It fails unless memory is flat and every hour is
// as smooth as the first. Each hour has a link with jitter, loss and copies, network stalls and a local freeze.
// The server's clock drifts by up to 300 ppm, and the client reconnects in the second hour and then every third day.
// For two minutes of each hour, two peers, a spectator and a predicted world play on too. An audio clock follows
// a mixer all the while.

#include "sim/link.hpp"
#include "tests/soak/rollback.hpp"
#include "tests/soak/session.hpp"
#include "tests/support/memory_meter.hpp"

#include <cstdio>
#include <cstdlib>
#include <memory_resource>

namespace legato::soak {
namespace {

constexpr Duration frame_length{16'666'667};
constexpr std::int64_t frames_per_hour = 216'000;

/// Delay, bad frames and wobble are as in the render clock's score.
struct Hour {
    double delay_ms = 0, bad_pct = 0, wobble_pct = 0, missed_pct = 0;
    /// Frames in which a view that bridges is off its path, or more than 100 ms late.
    double bridged_bad_pct = 0;
    std::int64_t spawns = 0, events = 0;
    std::int64_t faults = 0; ///< Steps back, NaNs, unpaired spawns, and rewinds or recordings that disagree.
};

class Soak {
public:
    Soak() { client_.connect(server_.next_tick()); }

    Hour run_hour(std::int64_t index) {
        const sim::LinkOptions link{.delay = 30ms, .jitter = 15ms, .loss = 0.02, .duplicates = 0.01};
        up_.link().set_options(link);
        down_.link().set_options(link);
        drift_ = 300e-6 * std::cos(static_cast<double>(index) / 10);
        hour_ = {};
        good_ = 0;
        const std::uint64_t missed = server_.missed_inputs();

        for (std::int64_t frame = 0; frame < frames_per_hour; ++frame) {
            if (frame % 7200 == 3600) {
                up_.link().stall_until(now_ + 600ms);
                down_.link().stall_until(now_ + 600ms);
            }
            if (frame == 50'000 && index % 72 == 1) reconnect();
            run_server();
            play_song();
            if (frame < 100'000 || frame >= 100'900) run_client();
        }

        hour_.faults += rollback_.run(frames_per_hour / 30);

        const auto frames = static_cast<double>(frames_per_hour);
        hour_.delay_ms /= good_;
        hour_.bad_pct = 100 * (1 - good_ / frames);
        hour_.bridged_bad_pct *= 100 / frames;
        hour_.wobble_pct = 100 * std::sqrt(hour_.wobble_pct / good_);
        hour_.missed_pct = 100 * static_cast<double>(server_.missed_inputs() - missed) / frames;
        return hour_;
    }

private:
    void reconnect() {
        up_.clear();
        down_.clear();
        server_.reconnect();
        client_.connect(server_.next_tick());
        last_x_.reset();
    }

    /// Runs the next frame's worth of the server, in the order in which things happen to it.
    void run_server() {
        const Duration step = frame_length + from_seconds(to_seconds(frame_length) * drift_);
        now_ += frame_length;
        server_now_ += step;
        const auto receive_until = [&](LocalTime then) {
            while (const auto got = up_.receive(then))
                server_.receive(server_now_ - (now_ - got->arrival), got->payload);
        };
        while (rate.time_of(server_.next_tick()) <= server_now_) {
            const LocalTime then = now_ - (server_now_ - rate.time_of(server_.next_tick()));
            receive_until(then);
            if (const auto packet = server_.simulate()) down_.send(then, *packet);
        }
        receive_until(now_);
    }

    /// The song never ends. Its mixer drifts as the server does, and moves in buffers of 10 ms.
    void play_song() {
        const Duration played = server_now_ - rate.time_of(first_tick);
        const GameTime before = song_.time(), heard = song_.advance(now_, {GameTime{played / 10ms * 10ms}}).time;
        check(heard >= before && std::chrono::abs(heard - GameTime{played}) < 20ms);
    }

    void run_client() {
        while (const auto got = down_.receive(now_)) client_.receive(now_, got->payload);
        if (const auto packet = client_.frame(now_)) up_.send(now_, *packet);

        const auto& scene = client_.scene();
        for (const auto& change : scene.changes()) {
            alive_ += change.kind == ChangeKind::spawn ? 1 : -1;
            hour_.spawns += change.kind == ChangeKind::spawn ? 1 : 0;
        }
        hour_.events += std::ssize(scene.events());
        check(alive_ == static_cast<std::int64_t>(scene.stats().entities) && scene.stats().full == 0);
        check(std::isfinite(client_.player()));
        if (const auto* drawn = scene.find(beacon)) judge(*drawn);
        judge(client_.bridged());
    }

    void judge(const BridgedViews& views) {
        const auto* drawn = views.scene.find(beacon);
        check(views.scene.stats().full == 0 && views.scene.stats().entities <= mortals + 2);
        const auto on_path = [](double x, GameTime time) {
            return std::abs(x - to_seconds(time.time_since_epoch())) < 1e-3;
        };
        const bool good = views.crowd_on_path && drawn != nullptr && views.viewed &&
                          on_path(drawn->state, drawn->time) && on_path(views.viewed->state, views.shown->time) &&
                          server_now_ - drawn->time < 100ms;
        hour_.bridged_bad_pct += good ? 0 : 1;
    }

    void judge(const Drawn<double>& drawn) {
        const double speed = (drawn.state - last_x_.value_or(drawn.state)) / to_seconds(frame_length);
        last_x_ = drawn.state;
        check(speed >= 0);
        if (drawn.source != Source::interpolated || std::abs(speed - 1) > 0.1) return;
        ++good_;
        hour_.wobble_pct += (speed - 1) * (speed - 1);
        hour_.delay_ms += 1000 * to_seconds(server_now_ - drawn.time);

        const auto rewind = server_.past().rewind(server_now_, {drawn.time, drawn.from, drawn.to});
        if (rewind.trust() == Trust::full) check(agrees(rewind.sample(beacon), drawn));
        check(agrees(client_.recording().sample(beacon, drawn.time), drawn));
    }

    static bool agrees(const auto& sample, const Drawn<double>& drawn) {
        return sample && sample->state == drawn.state;
    }
    void check(bool holds) { hour_.faults += holds ? 0 : 1; }

    static constexpr std::int64_t first_tick = (std::int64_t{1} << 32) - 100'000;

    Server server_{first_tick};
    Client client_;
    RollbackSoak rollback_;
    AudioClock song_{{.follow = AudioFollow::steady}};
    sim::Channel<InputPacket> up_{{}, 1};
    sim::Channel<StatePacket> down_{{}, 2};
    LocalTime now_{};
    GameTime server_now_ = rate.time_of(first_tick);
    double drift_ = 0;

    Hour hour_;
    double good_ = 0;
    std::int64_t alive_ = 0;
    std::optional<double> last_x_;
};

bool as_good_as(const Hour& hour, const Hour& first) {
    return hour.faults == 0 && hour.delay_ms < first.delay_ms * 1.1 && hour.bad_pct < first.bad_pct + 0.5 &&
           hour.wobble_pct < first.wobble_pct * 1.25 && hour.missed_pct < first.missed_pct + 0.5 && hour.bad_pct < 3 &&
           hour.bridged_bad_pct < first.bridged_bad_pct + 0.5 && hour.bridged_bad_pct < 3 && hour.spawns > 3500 &&
           hour.events > 3500 && hour.events < 3610;
}

bool run(std::int64_t hours) {
    test::MemoryMeter meter; // The library takes memory from nowhere else.
    std::pmr::set_default_resource(&meter);
    Soak soak;
    Hour first;
    std::size_t first_bytes = 0;
    bool passed = true;

    std::puts("Synthetic session\n hour  delay_ms  bad_pct  wobble_pct  missed_pct  spawns  events  faults   bytes"
              "  bridged_bad_pct");
    for (std::int64_t index = 0; index < hours && passed; ++index) {
        const Hour hour = soak.run_hour(index);
        if (index == 0) {
            first = hour;
            first_bytes = meter.held;
        }
        passed = as_good_as(hour, first) && meter.held <= first_bytes + first_bytes / 10;
        if (index % 72 == 0 || index == hours - 1 || !passed)
            std::printf("%5d %9.1f %8.2f %11.2f %11.2f %7d %7d %7d %7zu %16.2f\n", static_cast<int>(index + 1),
                        hour.delay_ms, hour.bad_pct, hour.wobble_pct, hour.missed_pct, static_cast<int>(hour.spawns),
                        static_cast<int>(hour.events), static_cast<int>(hour.faults), meter.held, hour.bridged_bad_pct);
        std::fflush(stdout);
    }
    std::pmr::set_default_resource(nullptr);
    std::puts(passed ? "Memory was flat, and every hour was as smooth as the first."
                     : "FAILED in the last hour shown.");
    return passed;
}

} // namespace
} // namespace legato::soak

int main(int count, char** arguments) {
    char* rest = nullptr;
    const long hours = count > 1 ? std::strtol(arguments[1], &rest, 10) : 30L * 24;
    if (hours < 1 || count > 2 || (rest != nullptr && *rest != '\0')) {
        std::fputs("usage: legato_soak [HOURS]\n", stderr);
        return 2;
    }
    return legato::soak::run(hours) ? 0 : 1;
}
