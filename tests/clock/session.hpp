#pragma once

#include "sim/link.hpp"
#include "sim/score.hpp"

#include <legato/remote/render_clock.hpp>

#include <gtest/gtest.h>

#include <utility>

namespace legato::test {

using namespace std::chrono_literals;

inline double ms(Duration duration) { return 1000 * to_seconds(duration); }

/// A server, a seeded link and a client. Change the public members between runs.
class Session {
public:
    explicit Session(int send_rate = 20, const sim::Pacing& pacing = {}, const RenderClockOptions& options = {})
        : clock{options}, interval{TickRate{send_rate}.interval()}, steps_{pacing}, polled_{pacing.polled} {}

    RenderClock clock;
    sim::Channel<GameTime> channel{{.delay = 30ms, .jitter = 2ms}, 7};
    Duration interval;       ///< Between snapshots, in server time.
    double unevenness = 0;   ///< Each gap differs from the interval by up to this share.
    double server_speed = 1; ///< Server seconds in a real second.
    GameTime server_time{};
    bool keeps_beat = false; ///< At another speed, snapshots leave as often in real time as before.
    bool sending = true;
    Duration local_offset{}; ///< Added to each reading of the client's clock.
    std::optional<RenderTime> drawn;
    std::int64_t jumped_frames = 0;
    double bad_pct_in_real_time = 0; ///< Of the last run, with speed judged against the client's clock.

    [[nodiscard]] LocalTime now() const { return now_ + local_offset; }

    void set_link(const sim::LinkOptions& options) { channel.link().set_options(options); }

    /// Server time begins again. Packets in flight still arrive.
    void restart_at(GameTime time) {
        server_time = time;
        newest_.reset();
    }

    /// Time passes, and the client does nothing.
    void pass(Duration length) {
        const LocalTime end = now_ + length;
        while (until_send_ <= end - now_) {
            elapse(until_send_);
            if (sending) channel.send(now_, server_time);
            until_send_ =
                from_seconds(to_seconds(interval) * (1 + random_.uniform(-unevenness, unevenness)) / server_speed);
        }
        until_send_ -= end - now_;
        elapse(end - now_);
    }

    /// The client reads up to `most` packets, and draws.
    void draw(std::size_t most = SIZE_MAX) {
        for (; most > 0; --most) {
            const auto packet = channel.receive(now_);
            if (!packet) break;
            const auto stamp = clock.observe(polled_ ? now() : packet->arrival + local_offset, packet->payload);
            if (stamp && stamp->time <= server_time && stamp->time > server_time - 1h)
                newest_ = std::max(newest_.value_or(stamp->time), stamp->time);
        }
        const std::optional<RenderTime> before = std::exchange(drawn, clock.advance(now()));
        if (before && drawn && before->epoch == drawn->epoch && drawn->time < before->time)
            ADD_FAILURE() << "the clock ran backward";
        jumped_frames += drawn && drawn->jumped ? 1 : 0;
    }

    /// The server takes another speed, and the client hears of it as soon as a packet could tell it.
    void change_speed(double speed, bool told) {
        until_send_ = from_seconds(to_seconds(until_send_) * (keeps_beat ? 1 : server_speed / speed));
        if (keeps_beat) interval = from_seconds(to_seconds(interval) * speed / server_speed);
        server_speed = speed;
        run(channel.link().options().delay);
        if (told) clock.set_server_speed(now(), speed);
    }

    /// Plays frames for `length`, and scores them.
    sim::Score run(Duration length) {
        const Duration latency = from_seconds(to_seconds(channel.link().options().delay) * server_speed);
        sim::FrameScorer scorer{latency, GameTime::min()}, in_real_time{{}, GameTime::min()};
        for (const LocalTime end = now_ + length; now_ < end;) {
            pass(steps_.next());
            draw();
            if (!drawn || !newest_) continue;
            scorer.add(server_time, drawn->time, *newest_);
            in_real_time.add(GameTime{now_.time_since_epoch()}, drawn->time, *newest_);
        }
        bad_pct_in_real_time = in_real_time.score().bad_pct;
        return scorer.score();
    }

    /// Holds the clock to its promise: from ten seconds on, under 1% of frames are bad and the delay is at most one
    /// send interval plus 30 ms.
    void expect_recovery() {
        run(10s);
        for (const Duration length : {5s, 15s}) expect_calm(run(length));
    }

    void expect_calm(const sim::Score& score) const {
        EXPECT_GT(score.frames, 0);
        EXPECT_LT(score.bad_pct, 1);
        EXPECT_LE(score.delay_ms, ms(interval + 30ms));
    }

private:
    void elapse(Duration length) {
        now_ += length;
        server_time += from_seconds(to_seconds(length) * server_speed);
    }

    sim::FrameSteps steps_;
    bool polled_;
    sim::Random random_{3};
    LocalTime now_{1000s};
    Duration until_send_{};
    std::optional<GameTime> newest_; ///< Of the present timeline.
};

} // namespace legato::test
