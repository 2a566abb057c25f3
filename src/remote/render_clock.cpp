#include <legato/remote/render_clock.hpp>

#include <legato/core/detail/base/saturate.hpp>

#include <algorithm>
#include <utility>

namespace legato {
namespace {

using namespace std::chrono_literals;
using detail::add, detail::scale, detail::sub;

// None of these is fitted.
constexpr Duration assumed_interval = 50ms; // Until a second stamp tells.
constexpr Duration default_most_margin = 400ms;
constexpr Duration most_extrapolation = 5s; // So one false frame time cannot strand the clock in the future.

Duration not_negative(Duration duration) noexcept { return std::max(duration, Duration{}); }

} // namespace

/// Two clocks that a game makes one after the other hear their first packets at different times. It is never zero.
static std::uint32_t identity_from(LocalTime first_arrival) noexcept {
    const auto ticks = static_cast<std::uint64_t>(first_arrival.time_since_epoch().count());
    return static_cast<std::uint32_t>((ticks * 0x9E37'79B9'7F4A'7C15U) >> 32) | 1U;
}

std::optional<Stamp> RenderClock::observe(LocalTime now, GameTime stamp) noexcept {
    using enum detail::StampGate::Verdict;
    const auto verdict = stream_ ? gate_.judge(now, stamp, stream_->link, stream_->cadence.interval()) : accept;
    if (verdict == refuse) {
        ++stats_.refused;
        return std::nullopt;
    }
    if (verdict == restart) {
        ++stats_.restarts;
        ++epoch_;
        stream_.reset();
    }
    if (!stream_)
        stream_ =
            Stream{.link = {now, stamp, told_speed_}, .repeats = detail::RepeatWatch{now}, .paused = told_speed_ == 0};

    learn(now, stamp, verdict == leap);
    ++stats_.snapshots;
    if (identity_ == 0) identity_ = identity_from(now);
    Stamp taken{stamp, epoch_};
    taken.clock = identity_;
    return taken;
}

void RenderClock::learn(LocalTime now, GameTime stamp, bool leapt) noexcept {
    using enum detail::LinkClock::News;
    Stream& stream = *stream_;
    const GameTime newest = stream.link.newest();
    if (stamp == newest) {
        stream.repeats.note_repeat(now);
        stream.paused = stream.paused || stream.repeats.paused();
    }
    if (stamp > newest) {
        if (stream.repeats.paused() && sub(stream.link.at(now), stamp) > stream.cadence.interval()) resume(now);
        stream.repeats.note_advance(now);

        // A long gap that ends in a punctual packet was a rest. More delay would not have shown anything in it.
        const bool punctual = sub(stream.link.at(now), stamp) <= stream.cadence.interval();
        stream.chooser.end_wait(punctual && stream.cadence.is_rest(sub(stamp, newest)));
        frames_.note_arrival(now);

        const auto news = stream.link.observe(now, stamp);
        if (news != none) stream.chooser = {};
        if (news == new_speed) stream.cadence.expect_change();
        // A clock that may run past the newest snapshot has run on into the pause, and must now fall back.
        if (news == new_speed || news == after_pause) stream.pilot.expect_change();
        stream.paused = stream.link.rate() == 0;
    }
    if (stream.link.rate() > 0 && stamp >= newest) stream.rate = stream.link.rate();
    if (stream.cadence.observe(now, stamp, leapt ? stamp : newest)) stream.chooser = {};
}

// The server goes on from the stamp that it was repeating, as if the game had told of the pause.
void RenderClock::resume(LocalTime now) noexcept {
    stream_->link.tell(now, 0);
    stream_->link.tell(now, told_speed_);
    stream_->chooser.end_wait(true);
    stream_->pilot.expect_change();
}

Outcome RenderClock::set_server_speed(LocalTime now, double speed) noexcept {
    if (!detail::SpeedWatch::can_tell(speed)) return Outcome::invalid;
    if (std::exchange(told_speed_, speed) == speed || !stream_) return Outcome::replaced;

    // Snapshots may now be further apart in server time, so speeding up before the next one comes would run dry.
    stream_->link.tell(now, speed);
    stream_->paused = stream_->paused || speed == 0;
    if (speed > 0) stream_->rate = std::min(stream_->rate, speed);
    stream_->cadence.expect_change();
    stream_->pilot.expect_change();
    return Outcome::replaced;
}

std::optional<RenderTime> RenderClock::advance(LocalTime now) noexcept { return advance(now, {}); }

std::optional<RenderTime> RenderClock::advance(LocalTime now, const Foresight& foresight) noexcept {
    const Duration step = frames_.step_to(now);
    if (!stream_) return std::nullopt;

    const bool new_epoch = epoch_ > 1 && !stream_->pilot.started();
    const detail::Course course = plot_course(now, step, foresight);
    detail::Move move = stream_->pilot.advance(course);
    move.jumped = move.jumped || new_epoch;
    count_frame(course, move);
    RenderTime time{move.time, epoch_, move.jumped};
    time.waited = stream_->waited = add(stream_->waited, move.waited);
    time.buffered = move.time <= course.newest;
    if (course.horizon > Duration{}) time.outlook = stream_->pricing.outlook(sub(move.time, course.newest));
    return time;
}

RenderClockStats RenderClock::stats() const noexcept {
    RenderClockStats stats = stats_;
    stats.server_speed = stream_ ? stream_->link.rate() : told_speed_;
    if (stream_) {
        stats.jitter = stream_->cadence.jitter();
        stats.send_interval = stream_->cadence.interval();
        stats.loss = stream_->cadence.loss();
    }
    return stats;
}

void RenderClock::reset() noexcept {
    const Epoch next = epoch_ + 1;
    const std::uint32_t identity = identity_;
    *this = RenderClock{options_};
    epoch_ = next;
    identity_ = identity;
}

detail::Course RenderClock::plot_course(LocalTime now, Duration step, const Foresight& foresight) noexcept {
    auto& [link, repeats, cadence, chooser, pilot, rate, paused, waited, pricing] = *stream_;
    const Duration interval = cadence.interval() > Duration{} ? cadence.interval() : assumed_interval;
    const Duration least = not_negative(options_.fixed_delay.value_or(options_.min_delay));
    const Duration most =
        options_.fixed_delay ? least : std::max(least, options_.max_delay.value_or(interval + default_most_margin));

    const GameTime link_time = link.at(now);
    const Duration overdue = sub(sub(link_time, link.newest()), interval);
    const auto local = [per_second = 1 / rate](Duration length) { return scale(length, per_second); };
    const bool due = !paused && chooser.record(local(overdue), step, local(interval));
    if (due) chooser.choose(local(interval), not_negative(options_.smoothness), local(most - interval));

    const Duration holding = std::clamp(add(interval, scale(chooser.margin(), rate)), least, most);
    const bool guesses = foresight.horizon > Duration{};
    if (guesses && (due || !pricing.suits(foresight)))
        pricing.choose(chooser, foresight, {interval, least, most, holding, not_negative(options_.smoothness), rate});
    const Duration reach = std::max(options_.extrapolation, guesses ? foresight.reach : Duration{});

    return {.step = step,
            .link = link_time,
            .rate = rate,
            .gaining = link.gaining(now),
            .paused = paused,
            .newest = link.newest(),
            .limit = add(link.newest(), std::clamp(reach, Duration{}, most_extrapolation)),
            .interval = interval,
            .overdue = sub(overdue, scale(step, rate * frames_.blind_share())),
            .delay = guesses ? std::clamp(pricing.delay(), least, most) : holding,
            .least_delay = least,
            .most_delay = most,
            .beat = cadence.even() && !guesses ? frames_.beat() : std::nullopt,
            .horizon = not_negative(foresight.horizon)};
}

void RenderClock::count_frame(const detail::Course& course, const detail::Move& move) noexcept {
    stats_.delay = sub(course.link, move.time);
    stats_.target_delay = course.delay;
    stats_.buffered = sub(course.newest, move.time);
    stats_.jumps += move.jumped ? 1 : 0;
    if (course.step == Duration{} && !move.jumped) return; // A frame of no length has no speed, and ends no stall.
    stats_.speed = move.speed;
    stats_.stalls += move.stalled && !stats_.stalled ? 1 : 0;
    stats_.stalled = move.stalled;
}

} // namespace legato
