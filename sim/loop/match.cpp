#include "sim/loop/match.hpp"

#include "sim/link.hpp"
#include "sim/loop/game.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace legato::sim::loop {
namespace {

using namespace std::chrono_literals;

constexpr Duration fade = EaseOver{}.duration;

/// The client's clock has its own origin, and gains 50 parts in a million.
LocalTime client_clock(GameTime time) { return LocalTime{987'654'321us + time.time_since_epoch() * 20'001 / 20'000}; }
LocalTime link_clock(GameTime time) { return LocalTime{time.time_since_epoch()}; }
GameTime server_clock(LocalTime link_time) { return GameTime{link_time.time_since_epoch()}; }

double distance(Vec3 a, Vec3 b) { return distance_between(a, b); }
void raise(double& worst, double value) { worst = std::max(worst, value); }

class Match {
public:
    Match(const Trace& trace, const MatchOptions& options)
        : options_{options}, end_{trace.duration()}, least_delay_{trace.min_delay().value()},
          client_{.pacer = TickPacer{options.pacer}} {
        const LinkOptions link{.trace = std::make_shared<const Trace>(trace)};
        up_.link().set_options(link);
        down_.link().set_options(link);
        // A trace plays from its first packet. The way down starts halfway through, so the two do not stall as one.
        up_.link().send(link_clock({}));
        down_.link().send(link_clock({}) - trace.duration() / 2);
    }

    MatchResult play() {
        FrameSteps frames{options_.pacing};
        GameTime next_frame{};
        for (std::int64_t tick = 0; tick_rate.time_of(tick) < end_; ++tick) {
            for (; next_frame < tick_rate.time_of(tick); next_frame += frames.next()) frame(next_frame);
            serve(tick);
        }
        judge_calm_frames();
        result_.missed_pct = 100.0 * missed_ / std::max(scored_ticks_, 1);
        result_.delay_ms = 1000 * (to_seconds(total_delay_) / std::max(scored_inputs_, 1) - to_seconds(least_delay_));
        return result_;
    }

private:
    /// The server after one tick. The counts are running totals.
    struct Truth {
        Vec3 position{};
        int surprises = 0, shoves = 0;
    };
    struct Frame {
        std::int64_t tick = 0;
        double alpha = 0;
        Vec3 drawn{};
        int faded = 0; ///< Surprises that the client had learned of and finished easing over.
    };

    [[nodiscard]] static bool scored(GameTime time) { return time >= GameTime{warm_up}; }
    [[nodiscard]] const Truth& truth(std::int64_t tick) const { return truths_.at(static_cast<std::size_t>(tick)); }

    void serve(std::int64_t tick) {
        const GameTime now = tick_rate.time_of(tick);
        while (const auto packet = up_.receive(link_clock(now)))
            server_.receive(server_clock(packet->arrival), packet->payload);
        const TickInput<Input> taken = server_.simulate(tick);

        Truth next = truths_.empty() ? Truth{} : truths_.back();
        if (options_.shove_every > 0s && now >= next_shove_ && now + 1s < end_) {
            server_.player.position.x += next.shoves % 2 == 0 ? shove_distance : -shove_distance;
            next_shove_ = now + options_.shove_every;
            result_.shoves = ++next.shoves;
            ++next.surprises;
        }
        const bool missed = taken.source != InputSource::fresh;
        next.surprises += missed ? 1 : 0;
        next.position = server_.player.position;
        truths_.push_back(next);
        if (tick % options_.ticks_per_snapshot == 0) down_.send(link_clock(now), server_.snapshot(tick));

        if (!scored(now)) return;
        ++scored_ticks_;
        missed_ += missed ? 1 : 0;
        if (!missed && taken.input.aim) judge_shot(now, *taken.input.aim);
    }

    void judge_shot(GameTime now, const Aim& aim) {
        ++result_.shots;
        if (now - std::min(aim.sight.time, aim.sight.from) > LagCompensatorOptions{}.max_rewind) {
            ++result_.beyond_limit;
            return;
        }
        const auto error = [&](const Sight& sight) {
            const auto rewound = server_.past.rewind(now, sight).sample(Server::target_id);
            return rewound ? distance(rewound->state, aim.position) : std::numeric_limits<double>::infinity();
        };
        raise(result_.rewind_error, error(aim.sight));
        raise(result_.unstamped_error, error(aim.sight.time));
    }

    void frame(GameTime now) {
        while (const auto packet = down_.receive(link_clock(now)))
            receive(now, options_.pacing.polled ? now : server_clock(packet->arrival), packet->payload);
        const std::optional<Pace> pace =
            options_.fixed_lead ? fixed_pace(now) : client_.pacer.advance(client_clock(now));
        if (!pace) return;

        const Vec3 before = client_.player.drawn().position;
        if (const auto packet = client_.play(client_clock(now), *pace, steer(pace->elapsed)))
            up_.send(link_clock(now), *packet);
        if (now - learned_at_ > fade + 2 * pace->elapsed) faded_ = known_;
        if (!scored(now)) return;

        const Vec3 drawn = client_.player.drawn().position;
        frames_.push_back({pace->ticks.last(), pace->alpha, drawn, faded_});
        raise(result_.worst_speed, distance(before, drawn) / to_seconds(pace->elapsed));
        result_.jumps += pace->jumped ? 1 : 0;
        for (const std::int64_t tick : pace->ticks) total_delay_ += tick_rate.time_of(tick) - now;
        scored_inputs_ += static_cast<int>(pace->ticks.count);
    }

    void receive(GameTime now, GameTime arrival, const StatePacket& packet) {
        const Vec3 before = client_.player.drawn().position;
        const Correction correction = client_.receive(client_clock(arrival), packet);
        if (!accepted(correction.outcome)) return;
        const bool surprised = std::exchange(known_, truth(packet.tick).surprises) != truth(packet.tick).surprises;
        if (surprised) learned_at_ = now;
        if (!scored(now)) return;
        result_.corrections += correction.moved ? 1 : 0;
        result_.unexplained += correction.moved && !surprised ? 1 : 0;
        raise(result_.worst_pop, distance(before, client_.player.drawn().position));
    }

    Pace fixed_pace(GameTime now) {
        const GameTime time = now + *options_.fixed_lead;
        const std::int64_t tick = tick_rate.tick_at(time);
        const double alpha = to_seconds(time - tick_rate.time_of(tick)) / to_seconds(tick_rate.interval());
        fixed_ = {{fixed_.ticks.last() + 1, tick - fixed_.ticks.last()}, alpha, time - fixed_.time, time};
        return fixed_;
    }

    /// A thumb that never rests, so nearly every missed input is a wrong guess.
    Vec3 steer(Duration elapsed) {
        if (random_.chance(3 * to_seconds(elapsed))) turn_ = random_.uniform(-8, 8);
        heading_ += turn_ * to_seconds(elapsed);
        return {static_cast<float>(std::cos(heading_)), static_cast<float>(std::sin(heading_)), 0};
    }

    /// The client is ahead, so this waits until the server has run the ticks that it drew.
    void judge_calm_frames() {
        int last_settled = 0;
        for (const Frame& frame : frames_) {
            if (frame.tick < 1 || frame.tick >= std::ssize(truths_)) continue;
            const Truth &from = truth(frame.tick - 1), &to = truth(frame.tick);
            if (to.surprises != frame.faded) continue;
            raise(result_.settled_error, distance(frame.drawn, blend(from.position, to.position, frame.alpha)));
            result_.settled += std::exchange(last_settled, to.shoves) != to.shoves ? 1 : 0;
        }
    }

    MatchOptions options_;
    GameTime end_;
    Duration least_delay_;
    Server server_;
    Client client_;
    Channel<InputPacket> up_;
    Channel<StatePacket> down_;

    Pace fixed_;
    Random random_;
    double heading_ = 0, turn_ = 0;
    GameTime next_shove_{warm_up}, learned_at_{};
    int known_ = 0, faded_ = 0;

    std::vector<Truth> truths_;
    std::vector<Frame> frames_;
    int scored_ticks_ = 0, missed_ = 0, scored_inputs_ = 0;
    Duration total_delay_{};
    MatchResult result_;
};

} // namespace

MatchResult play_match(const Trace& trace, const MatchOptions& options) { return Match{trace, options}.play(); }

} // namespace legato::sim::loop
