#include <legato/remote/render_clock.hpp>

#include <legato/core/detail/base/saturate.hpp>

#include <algorithm>

namespace legato {
namespace {

using namespace std::chrono_literals;
using detail::add, detail::sub;

constexpr Duration assumed_interval = 50ms; // Until a second stamp tells.
constexpr Duration default_most_margin = 400ms;
constexpr Duration most_extrapolation = 5s; // So one false frame time cannot strand the clock in the future.

Duration not_negative(Duration duration) noexcept { return std::max(duration, Duration{}); }

} // namespace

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
    if (!stream_) stream_ = Stream{.link = {now, stamp}};

    const GameTime newest = stream_->link.newest();
    const bool new_cadence = stream_->cadence.observe(now, stamp, newest);
    const bool new_link = stamp > newest && stream_->link.observe(now, stamp);
    if (new_cadence || new_link) stream_->chooser = {};
    ++stats_.snapshots;
    return Stamp{stamp, epoch_};
}

std::optional<RenderTime> RenderClock::advance(LocalTime now) noexcept {
    const Duration step = frames_.step_to(now);
    if (!stream_) return std::nullopt;

    const bool new_epoch = epoch_ > 1 && !stream_->pilot.started();
    const detail::Course course = plot_course(now, step);
    detail::Move move = stream_->pilot.advance(course);
    move.jumped = move.jumped || new_epoch;
    count_frame(course, move);
    RenderTime time{move.time, epoch_, move.jumped};
    time.buffered = move.time <= course.newest;
    return time;
}

RenderClockStats RenderClock::stats() const noexcept {
    RenderClockStats stats = stats_;
    if (stream_) {
        stats.jitter = stream_->cadence.jitter();
        stats.send_interval = stream_->cadence.interval();
        stats.loss = stream_->cadence.loss();
    }
    return stats;
}

void RenderClock::reset() noexcept {
    const Epoch next = epoch_ + 1;
    *this = RenderClock{options_};
    epoch_ = next;
}

detail::Course RenderClock::plot_course(LocalTime now, Duration step) noexcept {
    auto& [link, cadence, chooser, pilot] = *stream_;
    const Duration interval = cadence.interval() > Duration{} ? cadence.interval() : assumed_interval;
    const Duration least = not_negative(options_.fixed_delay.value_or(options_.min_delay));
    const Duration most =
        options_.fixed_delay ? least : std::max(least, options_.max_delay.value_or(interval + default_most_margin));

    const GameTime link_time = link.at(now);
    const Duration overdue = sub(sub(link_time, link.newest()), interval);
    if (chooser.record(overdue, step, interval))
        chooser.choose(interval, not_negative(options_.smoothness), most - interval);

    return {.step = step,
            .link = link_time,
            .rate = link.rate(),
            .newest = link.newest(),
            .limit = add(link.newest(), std::clamp(options_.extrapolation, Duration{}, most_extrapolation)),
            .interval = interval,
            .overdue = overdue,
            .delay = std::clamp(interval + chooser.margin(), least, most),
            .least_delay = least,
            .most_delay = most,
            .beat = cadence.even() ? frames_.beat() : std::nullopt};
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
