// Draws a horde of chasing enemies in four ways, and prints how far each is from the truth. docs/predict.md gives the
// method. It fails if, in the first table, simulation at 1 Hz has over a tenth of the error of dead reckoning.

#include <legato/predict.hpp>
#include <legato/remote/remote_view.hpp>

#include "bench/predict/horde_world.hpp"

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <string_view>

namespace horde {

constexpr auto legato_rules(const Body*) {
    return legato::fields(legato::linear(&Body::position).moving(&Body::velocity));
}

namespace {

using namespace std::chrono_literals;

constexpr int frames = 20 * tick_rate;
constexpr int latency = 3;       // In ticks: 50 ms.
constexpr int player_period = 6; // In ticks: 10 Hz.

using Players = std::array<legato::RemoteView<Body>, player_count>;

/// The client's rule aims at the player as the client knows it, at the time of the step.
void follow(Vec3& position, Orders orders, const Players* players, legato::HeldStep step) {
    const Vec3 target = (*players)[orders.target].sample(step.time, legato::ReadMode::extrapolate)->state.position;
    position = position + chase(position, target, orders.speed) * step.seconds;
}

/// One enemy on the client, as each method has it.
struct Views {
    legato::HeldInputPredictor<Vec3, Orders, follow, const Players*> simulated{{.blend = 1, .capacity = 2}};
    legato::RemoteView<Body> sampled{{.capacity = 3, .max_extrapolation = 2s}};

    /// Extends the line through the last two samples.
    [[nodiscard]] Vec3 along_line(legato::GameTime now) const {
        const auto& history = sampled.history();
        if (history.size() < 2) return along_velocity(now);
        const auto &older = history[history.size() - 2], &newer = history.newest();
        const double t = legato::to_seconds(now - older.time) / legato::to_seconds(newer.time - older.time);
        return legato::blend(older.state.position, newer.state.position, t);
    }
    [[nodiscard]] Vec3 along_velocity(legato::GameTime now) const {
        return sampled.sample(now, legato::ReadMode::extrapolate)->state.position;
    }
};

class Score {
public:
    void add(Vec3 drawn, Vec3 truth) { errors_.push_back(length(drawn - truth)); }

    [[nodiscard]] double mean() const {
        double sum = 0;
        for (const float error : errors_) sum += static_cast<double>(error);
        return sum / static_cast<double>(errors_.size());
    }
    [[nodiscard]] double percentile_99() {
        const auto place = errors_.begin() + static_cast<std::ptrdiff_t>(errors_.size() * 99 / 100);
        std::nth_element(errors_.begin(), place, errors_.end());
        return static_cast<double>(*place);
    }

private:
    std::vector<float> errors_;
};

struct Scores {
    Score simulated, line, velocity, interpolated, interpolated_then;
};

/// `truth` holds the world after each tick. Every frame from the arrival of the first packet is scored.
Scores watch(const std::vector<World>& truth, int period) {
    const auto at = [&](int tick) -> const World& { return truth[static_cast<std::size_t>(tick)]; };
    Players players;
    std::vector<Views> enemies(truth[0].enemies.size());
    for (Views& enemy : enemies) enemy.simulated.set_context(&players);

    Scores scores;
    for (int tick = latency; tick <= frames; ++tick) {
        const int sent = tick - latency, delayed = std::max(sent - period, 0);
        const legato::GameTime now = time_of(tick);
        if (sent % player_period == 0)
            for (std::size_t p = 0; p < player_count; ++p) players[p].push(time_of(sent), at(sent).players[p]);

        for (std::size_t i = 0; i < enemies.size(); ++i) {
            Views& enemy = enemies[i];
            if (sent % period == 0) {
                const Enemy& sample = at(sent).enemies[i];
                enemy.simulated.reconcile(time_of(sent), sample.position, sample.orders);
                enemy.sampled.push(time_of(sent), sample);
            }
            enemy.simulated.advance(now);

            const Vec3 position = at(tick).enemies[i].position;
            const Vec3 interpolated = enemy.sampled.sample(time_of(delayed))->state.position;
            scores.simulated.add(enemy.simulated.drawn(), position);
            scores.line.add(enemy.along_line(now), position);
            scores.velocity.add(enemy.along_velocity(now), position);
            scores.interpolated.add(interpolated, position);
            scores.interpolated_then.add(interpolated, at(delayed).enemies[i].position);
        }
    }
    return scores;
}

/// Prints one table. Gives the mean error of simulation at 1 Hz, as a share of the better dead reckoning's.
double report(const char* title, std::size_t count, double whim) {
    std::vector<World> truth{World{count, whim}};
    while (truth.back().tick < frames) truth.emplace_back(truth.back()).step();
    std::printf("%s: %zu synthetic enemies for %d s, with %d changes of target. Mean / 99th percentile error, px:\n\n",
                title, count, frames / tick_rate, truth.back().retargets);
    std::puts("| Sent at | Simulated | Dead reckoning, two samples | Dead reckoning, sent velocity | Interpolated | "
              "Interpolated, against its own time |\n|---|---|---|---|---|---|");
    double ratio = 0;
    for (const int rate : {1, 2, 10}) {
        Scores scores = watch(truth, tick_rate / rate);
        std::printf("| %d Hz |", rate);
        for (Score* score :
             {&scores.simulated, &scores.line, &scores.velocity, &scores.interpolated, &scores.interpolated_then})
            std::printf(" %.2f / %.1f |", score->mean(), score->percentile_99());
        std::puts("");
        if (rate == 1) ratio = scores.simulated.mean() / std::min(scores.line.mean(), scores.velocity.mean());
    }
    std::printf("\nAt 1 Hz, simulation has %.3f of the mean error of the better dead reckoning.\n\n", ratio);
    return ratio;
}

} // namespace
} // namespace horde

int main(int argc, char** argv) {
    std::size_t count = 3000;
    const std::string_view text = argc > 1 ? argv[1] : "3000";
    const char* const end = std::from_chars(text.data(), text.data() + text.size(), count).ptr;
    if (argc > 2 || end != text.data() + text.size() || count < 1 || count > 10'000) {
        std::fputs("usage: legato_horde [ENEMIES], from 1 to 10000\n", stderr);
        return 2;
    }
    const double ratio = horde::report("Nearest player", count, 0);
    horde::report("One choice in four at random", count, 0.25);
    return ratio <= 0.1 ? 0 : 1;
}
