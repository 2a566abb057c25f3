#include <legato/sync/tick_pacer.hpp>

#include <legato/core/detail/base/saturate.hpp>

#include <algorithm>

namespace legato {
namespace {

using namespace std::chrono_literals;
using detail::add;
using detail::sub;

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

} // namespace

TickPacer::TickPacer(const TickPacerOptions& options) : options_{options} {
    LEGATO_ASSERT(options.reliability >= 0ms, "reliability must not be negative");
    LEGATO_ASSERT(0ms <= options.min_margin && options.min_margin <= options.max_margin &&
                      options.max_margin <= greatest_margin,
                  "a TickPacer needs 0 <= min_margin <= max_margin <= 250 ms");
    LEGATO_ASSERT(options.max_stretch > 0 && options.max_stretch <= 0.5, "max_stretch must be above 0 and at most 0.5");
    LEGATO_ASSERT(options.round_trip >= 0ms, "round_trip must not be negative");
}

Outcome TickPacer::observe(LocalTime now, const InputReport& report) noexcept {
    const GameTime server_time = sub(options_.rate.time_of(report.tick), report.early);
    const auto since = [&](LocalTime local) { return sub(server_time.time_since_epoch(), local.time_since_epoch()); };

    if (!last_frame_) {
        stats_.target_margin = std::clamp(first_margin, options_.min_margin, options_.max_margin);
        target_ = add(add(since(now), options_.round_trip), stats_.target_margin);
        return Outcome::added;
    }
    if (report.tick > newest_) return Outcome::premature;
    if (report.tick < oldest_) return Outcome::stale;
    if (report == last_report_) return Outcome::duplicate;

    last_report_ = report;
    stats_.early = report.early;
    ++stats_.reports;
    model_.add_transit(now, since(made(report.tick)), report.arrived);
    retarget(now);
    return Outcome::added;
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
    pace.time = time_at(now);
    pace.ticks = {.first = newest_ + 1, .count = rate.tick_at(pace.time) - newest_};
    newest_ = pace.ticks.last();
    const double into_tick = to_seconds(sub(pace.time, rate.time_of(newest_)));
    pace.alpha = std::min(into_tick / to_seconds(rate.interval()), 1.0);

    oldest_ = std::max(oldest_, newest_ - remembered + 1);
    for (std::int64_t tick = std::max(pace.ticks.first, oldest_); tick <= newest_; ++tick) made(tick) = now;
    return pace;
}

bool TickPacer::out_of_reach() const noexcept {
    const std::optional<Duration> floor = model_.floor();
    return floor && (sub(*floor, lead_) > too_late || sub(lead_, *target_) > too_early);
}

void TickPacer::jump(LocalTime now) noexcept {
    stats_.speed = 1;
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
    const double wanted = to_seconds(sub(*target_, lead_)) / to_seconds(std::max(settling, frame));
    const double share = std::clamp(wanted, -options_.max_stretch, options_.max_stretch);
    stats_.speed = 1 + share;
    lead_ = add(lead_, detail::scale(frame, share));
}

GameTime TickPacer::time_at(LocalTime now) const noexcept { return GameTime{add(now.time_since_epoch(), lead_)}; }

LocalTime& TickPacer::made(std::int64_t tick) noexcept { return made_[static_cast<std::size_t>(tick) % made_.size()]; }

} // namespace legato
