#include <legato/remote/detail/clock/pilot.hpp>

#include <legato/core/detail/base/saturate.hpp>

#include <algorithm>
#include <cmath>

namespace legato::detail {
namespace {

using namespace std::chrono_literals;

// Fitted to the recorded networks.
constexpr Duration shorten_time = 1000ms;  // The time constant of the aim when the delay should be shorter,
constexpr Duration lengthen_time = 3000ms; // and longer. That can wait: each stall lengthens it anyway.
constexpr Duration follow_time = 130ms;    // The time constant with which the render time follows the aim.
constexpr Duration brake_after = 5ms;      // Braking starts when a snapshot is this overdue,
constexpr double brake_patience = 0.1;     // plus this share of the margin,
constexpr Duration brake_ramp = 20ms;      // and is full this much later.
constexpr double reach_to_enter = 0.93;    // In cells: how far ahead of the aim a line may be to move up to it,
constexpr double reach_to_stay = 0.98;     // and to stay on it.

// Fitted to the recorded games. A view that guesses has no stall to lengthen its delay, and none to hurry from.
constexpr Duration guessing_lengthen_time = 1000ms;
constexpr Duration guessing_follow_time = 300ms;
constexpr double guessing_patience = 0.5; // In horizons: how much later it brakes.

// Not fitted.
constexpr double most_slew = 0.098;         // Just inside the 10% at which a change of speed is taken to show.
constexpr Duration jump_beyond = 100ms;     // To make up more than this would take over a second at full slew.
constexpr Duration longest_lag = 2500ms;    // Further behind, a jump waits for nothing but current snapshots.
constexpr Duration recovery_time = 2s;      // After a change of the server's speed,
constexpr double recovery_slew = 0.75;      // the clock may be this far off it,
constexpr Duration recovered_within = 30ms; // until it is this near to its goal.
constexpr Duration finest_cell = 4ms;       // A finer grid gains too little.
constexpr int most_cells = 4;               // In a frame.
constexpr double grid_tolerance = 0.004;    // Lets in 59.94 frames a second against 60 snapshots.
constexpr Duration short_of_line = 100us;   // Room for rounding in the stamps.

double ratio(Duration a, Duration b) noexcept { return to_seconds(a) / to_seconds(b); }

// The extra speed at which a gap fades over `time`. Even a long frame cannot overshoot.
double pull(Duration gap, Duration time, Duration step) noexcept { return ratio(gap, std::max(time, step)); }

// Speed stays within the slew of real time, or of the server's time if that is itself further off.
double limit_speed(double speed, double rate) noexcept {
    const double centre = std::abs(rate - 1) < most_slew ? 1 : rate;
    return std::clamp(speed, centre * (1 - most_slew), centre * (1 + most_slew));
}

/// A length that divides both the send interval and the frame.
struct Grid {
    Duration cell;
    double speed; ///< At which a frame covers a whole number of cells.
};

std::optional<Grid> common_grid(const Course& course) noexcept {
    if (!course.beat) return std::nullopt;
    for (int cells = 1; cells <= most_cells && *course.beat >= cells * finest_cell; ++cells) {
        const double exact = cells * ratio(course.interval, *course.beat), whole = std::round(exact);
        if (whole >= 1 && std::abs(exact / whole - course.rate) < grid_tolerance)
            return Grid{scale(course.interval, 1 / whole), exact / whole};
    }
    return std::nullopt;
}

} // namespace

Move Pilot::advance(const Course& course) noexcept {
    const GameTime target = sub(course.link, course.delay), reachable = std::min(target, course.limit);
    if (!time_) {
        time_ = aim_ = reachable;
        return {.time = reachable};
    }

    if (!course.paused && must_jump(target, course)) {
        time_ = aim_ = reachable;
        return {.time = reachable, .jumped = true};
    }
    if (course.step == Duration{}) return {.time = *time_, .speed = 0};

    // In a pause, what has arrived is played out, and nothing is guessed.
    const GameTime from = *time_, wanted = add(from, scale(course.step, course.paused ? course.rate : steer(course)));
    time_ = std::max(from, std::min(wanted, course.paused ? course.newest : course.limit));
    const double speed = ratio(sub(*time_, from), course.step);
    const bool held = *time_ < wanted && speed < limit_speed(0, course.rate);
    return {.time = *time_,
            .speed = speed,
            .stalled = held && !course.paused,
            .waited = held ? scale(course.step, 1 - speed / course.rate) : Duration{}};
}

void Pilot::expect_change() noexcept { recovery_ = recovery_time; }

bool Pilot::must_jump(GameTime target, const Course& course) const noexcept {
    // It waits until the snapshots are current, or a backlog that comes in pieces would cause a jump for each.
    if (target > course.limit && course.overdue > Duration{}) return false;
    // Likewise it waits for a queue to drain, and for a new speed to be known and made up for.
    const bool waits = (course.gaining || recovery_ > Duration{}) && course.step > Duration{};
    const Duration behind = sub(std::min(target, course.limit), add(*time_, scale(course.step, course.rate)));
    return behind > scale(waits ? longest_lag : jump_beyond, std::max(course.rate, 1.0));
}

// The speed for this frame.
double Pilot::steer(const Course& course) noexcept {
    if (recovery_ > Duration{}) {
        aim_ = std::min(sub(course.link, course.delay), course.limit);
        const Duration behind = sub(sub(course.link, course.delay), add(*time_, scale(course.step, course.rate)));
        const Duration within = scale(recovered_within, course.rate);
        recovery_ -= course.step;
        if (behind > within || behind < -within) {
            const double slew = recovery_slew * std::min(course.rate, 1.0);
            return course.rate + std::clamp(pull(behind, follow_time, course.step), -slew, slew);
        }
    } else {
        ease_aim(course);
    }
    return speed_towards(align(course), course);
}

void Pilot::ease_aim(const Course& course) noexcept {
    const Duration behind = sub(sub(course.link, course.delay), add(aim_, scale(course.step, course.rate)));
    const Duration lengthen = course.horizon > Duration{} ? guessing_lengthen_time : lengthen_time;
    const double speed = course.rate + pull(behind, behind > Duration{} ? shorten_time : lengthen, course.step);
    aim_ = std::min(add(aim_, scale(course.step, limit_speed(speed, course.rate))), course.limit);
    aim_ = std::clamp(aim_, sub(course.link, course.most_delay), sub(course.link, course.least_delay));
}

// A snapshot is first needed by the frame that passes the stamp before it. So where frames and stamps share a grid,
// moving up until frames land just short of its lines needs no snapshot any sooner.
Pilot::Goal Pilot::align(const Course& course) const noexcept {
    const Goal plain{aim_, course.rate};
    const std::optional<Grid> grid = common_grid(course);
    if (!grid) return plain;

    const GameTime origin = sub(course.newest, short_of_line);
    const double present = std::round(ratio(sub(add(*time_, course.step), origin), grid->cell));
    const double aim = ratio(sub(aim_, origin), grid->cell);
    const double line = std::clamp(present, std::floor(aim + reach_to_enter), std::floor(aim + reach_to_stay));
    const GameTime aligned = add(origin, scale(grid->cell, line));
    const Duration delay = sub(course.link, aligned);
    return delay >= course.least_delay && delay <= course.most_delay ? Goal{aligned, grid->speed} : plain;
}

double Pilot::speed_towards(Goal goal, const Course& course) const noexcept {
    const Duration behind = sub(goal.time, add(*time_, scale(course.step, goal.speed)));
    const Duration follow = course.horizon > Duration{} ? guessing_follow_time : follow_time;
    const double speed = limit_speed(goal.speed + pull(behind, follow, course.step), course.rate);
    if (sub(course.link, *time_) >= course.most_delay) return speed;

    // While the next snapshot is overdue, slowing down makes those in hand last longer.
    const Duration patience = add(brake_after, scale(sub(course.delay, course.interval), brake_patience));
    const Duration overdue = sub(course.overdue, scale(course.horizon, guessing_patience));
    const double brake = std::clamp(ratio(sub(overdue, patience), brake_ramp), 0.0, 1.0);
    return std::lerp(speed, limit_speed(0, course.rate), brake);
}

} // namespace legato::detail
