#pragma once

// What the tutorial's programs have in place of a real game: a server, a bad network and a screen, all synthetic.

#include <legato/core.hpp>

#include <cmath>
#include <cstdio>
#include <map>
#include <optional>
#include <random>
#include <span>
#include <vector>

using namespace std::chrono_literals;

// [state]
struct Player {
    legato::Vec3 position{};
    int weapon = 0;
};

struct Snapshot {
    struct Entry {
        int id;
        Player state;
    };
    legato::GameTime time;      // The server's clock when it took the snapshot.
    std::vector<Entry> others;  // Everyone but you.
    Player you{};               // Your own player...
    std::int64_t last_tick = 0; // ...after your input for this tick.
};
// [/state]

// [rules]
constexpr auto legato_rules(const Player*) {
    return legato::fields(legato::linear(&Player::position), legato::measured_by(&Player::position));
}
// [/rules]

// [move]
struct Input {
    legato::Vec3 stick{};
};

// One tick of 1/60 s, at 5 m/s. The client and the server both run it.
inline void move(Player& player, const Input& input) { player.position = player.position + input.stick * (5.0F / 60); }
// [/move]

/// Delivers each packet after 40 to 80 ms, and loses one in 25.
template <class Packet>
class Link {
public:
    void send(legato::LocalTime now, Packet packet) {
        if (random_() % 25 != 0)
            flying_.emplace(now + 40ms + 1ms * static_cast<int>(random_() % 41), std::move(packet));
    }

    std::optional<Packet> receive(legato::LocalTime now) {
        if (flying_.empty() || flying_.begin()->first > now) return std::nullopt;
        return std::move(flying_.extract(flying_.begin()).mapped());
    }

private:
    std::minstd_rand random_;
    std::multimap<legato::LocalTime, Packet> flying_;
};

/// Player 1 runs in a circle at 5 m/s.
inline legato::Vec3 runner_at(legato::Duration time) {
    const auto angle = static_cast<float>(legato::to_seconds(time));
    return {5 * std::cos(angle), 5 * std::sin(angle), 0};
}

/// Sends 20 snapshots a second. Player 2 leaves after 5 s, and at tick 600 something shoves you aside.
class Server {
public:
    std::optional<Snapshot> receive(legato::LocalTime now) {
        for (; next_ <= now; next_ += 50ms) {
            while (const auto packet = up_.receive(next_)) take(*packet);
            const legato::Duration time = next_.time_since_epoch();
            Snapshot snapshot{legato::GameTime{time}, {{1, {runner_at(time)}}}, you_, last_tick_};
            if (time < 5s) snapshot.others.push_back({2, {}});
            down_.send(next_, std::move(snapshot));
        }
        return down_.receive(now);
    }

    void send(legato::LocalTime now, std::int64_t first_tick, std::span<const Input> inputs) {
        up_.send(now, {first_tick, {inputs.begin(), inputs.end()}});
    }

private:
    struct Inputs {
        std::int64_t first_tick;
        std::vector<Input> inputs;
    };

    void take(const Inputs& packet) {
        for (std::int64_t tick = packet.first_tick; const Input& input : packet.inputs) {
            if (tick++ <= last_tick_) continue;
            move(you_, input);
            if (++last_tick_ == 600) you_.position.y += 1;
        }
    }

    Link<Snapshot> down_;
    Link<Inputs> up_;
    legato::LocalTime next_{};
    Player you_;
    std::int64_t last_tick_ = 0;
};

inline constexpr legato::Duration frame_length = 16'683us;

/// Runs 30 s of frames at 59.94 a second. It draws nothing, and measures how player 1 would look.
class Screen {
public:
    /// The time of the next frame, as `std::chrono::steady_clock::now()` would give it. Nothing at the end.
    std::optional<legato::LocalTime> next_frame() {
        now_ += frame_length;
        return now_ < 30s ? std::optional{legato::LocalTime{now_}} : std::nullopt;
    }

    void draw(int id, const Player& player) {
        if (id != 1) return;
        const double speed = length(player.position - last_) / legato::to_seconds(frame_length);
        last_ = player.position;
        if (now_ < 2s) return;
        ++frames_;
        jerks_ += std::abs(speed - 5) > 2.5 ? 1 : 0;
        lag_ms_ += 1000 * length(player.position - runner_at(now_)) / 5;
    }

    [[nodiscard]] double jerky_percent() const { return 100 * jerks_ / frames_; }
    [[nodiscard]] double lag_ms() const { return lag_ms_ / frames_; }
    void report() const { std::printf("%.1f%% of frames jerk, %.0f ms behind\n", jerky_percent(), lag_ms()); }

private:
    static double length(legato::Vec3 v) { return static_cast<double>(std::hypot(v.x, v.y, v.z)); }

    legato::Duration now_{};
    legato::Vec3 last_;
    double frames_ = 0, jerks_ = 0, lag_ms_ = 0;
};
