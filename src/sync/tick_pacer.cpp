#include <legato/sync/tick_pacer.hpp>

#include <legato/core/detail/base/finite.hpp>
#include <legato/core/detail/base/saturate.hpp>

#include <algorithm>

namespace legato {
namespace {

using namespace std::chrono_literals;
using detail::add;
using detail::sub;

// None of these is fitted.

constexpr Duration greatest_margin = 250ms;
static_assert(greatest_margin < detail::LeadModel::bins * detail::LeadModel::bin_width);

/// Until a report says otherwise.
constexpr Duration first_margin = 40ms;
constexpr Duration retarget_every = 45ms;
/// A smaller error is closed in proportion, over about this long, so that the speed does not chatter.
constexpr Duration settling = 100ms;

/// The ticks of a longer frame are skipped. The server has long since run them.
constexpr Duration longest_frame = 250ms;
/// So far behind the floor, every input would be missed for over a second of stretching.
constexpr Duration too_late = 60ms;
/// So far ahead of the target, stretching would take over five seconds.
constexpr Duration too_early = 300ms;
/// No report is expected to be in flight for longer.
constexpr Duration longest_flight = 1s;

constexpr double greatest_stretch = 0.5;

/// Reports are exact to the frame, so a bend shows sooner than in snapshots.
constexpr detail::SpeedWatch::Caution report_caution{.patience = 400ms, .least_change = 0.03};
/// A change of speed is heard of late, and leaves an error that stretching would take many seconds to close. For this
/// long, the pacer may run this share off the server's speed, and jumps only for an error of this size.
constexpr Duration recovery_time = 2s;
constexpr double recovery_stretch = 0.75;
constexpr Duration recovery_reach = 1500ms;
/// Below this speed, reports of new inputs are too rare to show that the server has sped up.
constexpr double crawl = 0.1;
/// The error that ordinary stretching is left to close.
constexpr Duration recovered_within = 10ms;

/// What is wrong with the options. Null if nothing is.
const char* fault_in(const TickPacerOptions& options) noexcept {
    if (options.reliability < 0ms) return "reliability must not be negative";
    if (options.min_margin < 0ms || options.min_margin > options.max_margin || options.max_margin > greatest_margin)
        return "a TickPacer needs 0 <= min_margin <= max_margin <= 250 ms";
    if (detail::is_nan(options.max_stretch) || options.max_stretch <= 0 || options.max_stretch > greatest_stretch)
        return "max_stretch must be above 0 and at most 0.5";
    return options.round_trip < 0ms ? "round_trip must not be negative" : nullptr;
}

/// As `scale`, and exact at real speed however long the time.
Duration at_speed(Duration length, double speed) noexcept { return speed == 1 ? length : detail::scale(length, speed); }

} // namespace

TickPacer::TickPacer(const TickPacerOptions& options) : options_{options}, watch_{report_caution} {
    LEGATO_ASSERT(fault_in(options) == nullptr, fault_in(options));
}

Outcome TickPacer::set_options(const TickPacerOptions& options) noexcept {
    if (fault_in(options) != nullptr) return Outcome::invalid;
    if (options.rate != options_.rate) {
        TickPacer fresh{options};
        fresh.stats_ = stats_;
        fresh.watch_.tell(watch_.told());
        *this = fresh;
    }
    options_ = options;
    retargeted_.reset();
    if (last_frame_) retarget(*last_frame_);
    return Outcome::replaced;
}

Outcome TickPacer::set_server_speed(LocalTime now, double speed) noexcept {
    if (!detail::SpeedWatch::can_tell(speed)) return Outcome::invalid;
    if (speed == watch_.told()) return Outcome::replaced;
    watch_.tell(speed);
    if (target_) change_speed(now);
    oldest_ = newest_ + 1; // The inputs in flight were made at the old speed.
    return Outcome::replaced;
}

TickPacerStats TickPacer::stats() const noexcept {
    TickPacerStats stats = stats_;
    stats.server_speed = watch_.speed();
    return stats;
}

Outcome TickPacer::observe(LocalTime now, const InputReport& report) noexcept {
    const GameTime server_time = sub(options_.rate.time_of(report.tick), report.early);
    if (!last_frame_) {
        local_origin_ = now;
        server_origin_ = server_time;
        speed_ = watch_.speed();
        stats_.target_margin = std::clamp(first_margin, options_.min_margin, options_.max_margin);
        target_ = add(options_.round_trip, stats_.target_margin);
        return Outcome::added;
    }
    if (report.tick > newest_) {
        // A pacer that has all but stopped has no inputs to learn from. Only a server that runs asks for the next one.
        const bool overtaken = speed_ == 0 || (speed_ < crawl && report.early < 0ms);
        if (watch_.measured() && overtaken && report.tick == add(newest_, 1) && !report.arrived) {
            watch_.tell(watch_.told());
            change_speed(*last_frame_);
            oldest_ = newest_ + 1;
        }
        return Outcome::premature;
    }
    if (report.tick < oldest_) return Outcome::stale;
    if (report == last_report_) return Outcome::duplicate;

    last_report_ = report;
    stats_.early = report.early;
    ++stats_.reports;
    if (report.arrived && watch_.observe({made(report.tick), server_time}))
        change_speed(*last_frame_);
    else if (watch_.speed() != speed_)
        follow_speed(*last_frame_);
    if (speed_ == 0) return Outcome::added;

    model_.add_transit(now, sub(local_at(server_time), made(report.tick)), report.arrived);
    retarget(now);
    return Outcome::added;
}

// Turns the line about the simulation's time, which so takes no step.
void TickPacer::follow_speed(LocalTime now) noexcept {
    const LocalTime pivot = std::max(now, last_frame_.value_or(now));
    if (!last_frame_) lead_ = *target_;
    server_origin_ = time_at(pivot);
    local_origin_ = add(pivot, lead_);
    speed_ = watch_.speed();
}

void TickPacer::change_speed(LocalTime now) noexcept {
    follow_speed(now);
    model_.forget_floor();
    target_ = lead_;
    recovery_ = recovery_time;
}

void TickPacer::retarget(LocalTime now) noexcept {
    const std::optional<Duration> floor = model_.floor();
    if (!floor) return;
    if (!retargeted_ || sub(now, *retargeted_) >= retarget_every || now < *retargeted_) {
        stats_.target_margin = model_.best_margin(options_.reliability, options_.min_margin, options_.max_margin);
        retargeted_ = now;
    }
    target_ = add(*floor, stats_.target_margin);
}

std::optional<Pace> TickPacer::advance(LocalTime now) noexcept {
    if (!target_) return std::nullopt;
    now = std::max(now, last_frame_.value_or(now));
    Pace pace{.elapsed = sub(now, last_frame_.value_or(now))};
    pace.jumped = !last_frame_ || pace.elapsed > longest_frame || out_of_reach();
    if (pace.jumped)
        jump(now);
    else
        stretch(pace.elapsed);
    last_frame_ = now;
    if (const auto floor = model_.floor()) stats_.margin = sub(lead_, *floor);

    const TickRate rate = options_.rate;
    // A speed that was told in mid-frame can leave less of the frame to run than was stretched away.
    pace.time = time_ = pace.jumped ? time_at(now) : std::max(time_, time_at(now));
    pace.ticks = {.first = newest_ + 1, .count = rate.tick_at(pace.time) - newest_};
    newest_ = pace.ticks.last();
    pace.alpha = std::min(detail::quotient(sub(pace.time, rate.time_of(newest_)), rate.interval()), 1.0);

    oldest_ = std::max(oldest_, newest_ - remembered + 1);
    for (std::int64_t tick = std::max(pace.ticks.first, oldest_); tick <= newest_; ++tick) made(tick) = now;
    return pace;
}

bool TickPacer::out_of_reach() const noexcept {
    const std::optional<Duration> floor = model_.floor();
    if (floor && recovery_ > 0ms) {
        const Duration error = at_speed(sub(*target_, lead_), std::min(speed_, 1.0));
        return error > recovery_reach || error < -recovery_reach;
    }
    return floor && (sub(*floor, lead_) > too_late || sub(lead_, *target_) > too_early);
}

void TickPacer::jump(LocalTime now) noexcept {
    stats_.speed = speed_;
    lead_ = *target_;
    const std::int64_t tick = options_.rate.tick_at(time_at(now));
    // The tick that it lands in runs late. After a jump back, reports in flight tell of the ticks' first run.
    oldest_ = tick + 1;
    if (last_frame_) {
        oldest_ = std::clamp(newest_ + 1, oldest_, oldest_ + options_.rate.tick_at(GameTime{longest_flight}));
        ++stats_.jumps;
    }
    newest_ = tick - 1;
}

void TickPacer::stretch(Duration frame) noexcept {
    model_.add_frame(frame);
    const Duration error = sub(*target_, lead_);
    const bool recovers = recovery_ > 0ms && (error > recovered_within || error < -recovered_within);
    // The recovery lasts until the error is closed, which in slow motion can take a while.
    if (!recovers) recovery_ = std::max(recovery_ - frame, Duration{});
    const double most = recovers ? recovery_stretch : options_.max_stretch;
    const double share = std::clamp(to_seconds(error) / to_seconds(std::max(settling, frame)), -most, most);
    stats_.speed = speed_ * (1 + share);
    lead_ = add(lead_, detail::scale(frame, share));
}

GameTime TickPacer::time_at(LocalTime now) const noexcept {
    return add(server_origin_, at_speed(sub(add(now, lead_), local_origin_), speed_));
}

// When the line reads `time`. The speed must not be zero.
LocalTime TickPacer::local_at(GameTime time) const noexcept {
    return add(local_origin_, at_speed(sub(time, server_origin_), 1 / speed_));
}

LocalTime& TickPacer::made(std::int64_t tick) noexcept { return made_[static_cast<std::size_t>(tick) % made_.size()]; }

} // namespace legato
