#include "sim/screen.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace legato::sim {
namespace {

constexpr double glitch_share = 0.5; // Of the RMS speed.
constexpr double least_lag_ms = 10;  // Less is no further gain to a player.

Point gap_between(const Point& from, const Point& to) noexcept {
    return {to[0] - from[0], to[1] - from[1], to[2] - from[2]};
}

/// What a perfect link would show: straight lines through all the snapshots.
class PerfectLink {
public:
    PerfectLink(const Route& truth, TickRate rate) noexcept : truth_{truth}, rate_{rate} {}

    Point at(GameTime time) noexcept {
        if (time < from_.time || time >= to_.time) {
            std::int64_t tick = std::max<std::int64_t>(rate_.tick_at(time), 0);
            if (stamp(tick + 1) <= time) ++tick; // Stamps are rounded down.
            from_ = snapshot(tick);
            to_ = snapshot(tick + 1);
        }
        return along(from_, to_, time);
    }

private:
    [[nodiscard]] GameTime stamp(std::int64_t tick) const noexcept {
        return std::chrono::floor<std::chrono::microseconds>(rate_.time_of(tick));
    }
    [[nodiscard]] Waypoint snapshot(std::int64_t tick) const noexcept { return {stamp(tick), truth_.at(stamp(tick))}; }

    const Route& truth_;
    TickRate rate_;
    Waypoint from_, to_;
};

} // namespace

Point along(const Waypoint& a, const Waypoint& b, GameTime time) noexcept {
    const double share = static_cast<double>((time - a.time).count()) / static_cast<double>((b.time - a.time).count());
    const Point gap = gap_between(a.position, b.position);
    return {a.position[0] + gap[0] * share, a.position[1] + gap[1] * share, a.position[2] + gap[2] * share};
}

double distance(const Point& a, const Point& b) noexcept {
    const Point gap = gap_between(a, b);
    return std::sqrt(gap[0] * gap[0] + gap[1] * gap[1] + gap[2] * gap[2]);
}

Route::Route(std::vector<Waypoint> waypoints) : waypoints_{std::move(waypoints)} {
    LEGATO_ASSERT(waypoints_.size() >= 2 && waypoints_.front().time == GameTime{},
                  "a route has two waypoints or more, from time zero");
    const GameTime end = waypoints_.back().time;
    span_ = end.time_since_epoch() / std::ssize(waypoints_) + Duration{1};
    std::size_t leg = 0;
    for (GameTime time{}; time < end; time += span_) {
        while (waypoints_[leg + 1].time <= time) ++leg;
        first_leg_.push_back(leg);
    }
}

Point Route::at(GameTime time) const noexcept {
    if (time < GameTime{}) return along(waypoints_[0], waypoints_[1], time);
    const Duration length = waypoints_.back().time.time_since_epoch();
    const auto laps = time.time_since_epoch() / length;
    time -= laps * length;

    std::size_t leg = first_leg_[static_cast<std::size_t>(time.time_since_epoch() / span_)];
    while (waypoints_[leg + 1].time <= time) ++leg;
    Point point = along(waypoints_[leg], waypoints_[leg + 1], time);
    const Point lap = gap_between(waypoints_.front().position, waypoints_.back().position);
    for (std::size_t axis = 0; axis < point.size(); ++axis) point[axis] += static_cast<double>(laps) * lap[axis];
    return point;
}

ScreenScore judge_screen(std::span<const std::optional<Shown>> shown, const Schedule& schedule, TickRate send_rate,
                         const Route& truth, std::vector<bool>* glitches) {
    LEGATO_ASSERT(shown.size() == schedule.frames.size(), "there is one answer for each frame");
    PerfectLink perfect{truth, send_rate};
    std::vector<std::pair<std::size_t, double>> errors; // Of velocity, by frame.
    errors.reserve(shown.size());
    double lag = 0, stray = 0, delay = 0, speeds = 0, squared_speeds = 0;
    Point present{};
    for (std::size_t index = 0; index < shown.size(); ++index) {
        const GameTime now = schedule.frames[index].time;
        const Point earlier = std::exchange(present, truth.at(now - schedule.min_delay));
        if (index == 0 || now < warm_up_end || !shown[index - 1] || !shown[index]) continue;

        const auto [time, drawn] = *shown[index];
        const Duration step = now - schedule.frames[index - 1].time;
        const Point moved = gap_between(shown[index - 1]->position, drawn);
        const Point ideal_before = perfect.at(time - step), ideal = perfect.at(time), real = truth.at(time);
        const double error = std::min(distance(moved, gap_between(truth.at(time - step), real)),
                                      distance(moved, gap_between(ideal_before, ideal)));
        errors.emplace_back(index, error / to_seconds(step));

        const double speed = distance(earlier, present) / to_seconds(step);
        speeds += speed;
        squared_speeds += speed * speed;
        lag += distance(drawn, present);
        stray += std::min(distance(drawn, real), distance(drawn, ideal));
        delay += to_seconds(now - schedule.min_delay - time);
    }

    if (glitches != nullptr) glitches->assign(shown.size(), false);
    const auto count = static_cast<double>(errors.size());
    if (speeds == 0) return {.delay_ms = errors.empty() ? 0 : 1000 * delay / count};

    const double typical = std::sqrt(squared_speeds / count);
    double calm = 0, squared_errors = 0;
    for (const auto& [index, error] : errors) {
        if (error <= glitch_share * typical) {
            calm += 1;
            squared_errors += error * error;
        } else if (glitches != nullptr) {
            (*glitches)[index] = true;
        }
    }
    return {.lag_ms = 1000 * lag / speeds,
            .glitch_pct = 100 * (count - calm) / count,
            .wobble_pct = 100 * std::sqrt(squared_errors / std::max(calm, 1.0)) / typical,
            .stray_ms = 1000 * stray / speeds,
            .delay_ms = 1000 * delay / count};
}

ScreenScore pool(std::span<const ScreenScore> scores) noexcept {
    if (scores.empty()) return {};
    const auto count = static_cast<double>(scores.size());
    ScreenScore pooled{.lag_ms = 1};
    for (const ScreenScore& score : scores) {
        pooled.lag_ms *= std::pow(std::max(score.lag_ms, least_lag_ms), 1 / count);
        pooled.glitch_pct += score.glitch_pct / count;
        pooled.wobble_pct += score.wobble_pct / count;
        pooled.stray_ms += score.stray_ms / count;
        pooled.delay_ms += score.delay_ms / count;
    }
    return pooled;
}

} // namespace legato::sim
