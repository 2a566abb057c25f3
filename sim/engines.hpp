#pragma once

// What engines do, to compare legato with. Each was rewritten from a description, and not checked against the original
// as it runs. The clocks have RenderClock's `observe` and `advance`.

#include "sim/screen.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

namespace legato::sim {

/// In the style of Source: 100 ms behind a clock that moves, by at most 2%, towards the mean of arrival minus stamp
/// over the last 16 snapshots.
class SourceClock {
public:
    /// How far that engine extrapolates.
    static constexpr Duration reach = std::chrono::milliseconds{250};

    std::optional<Stamp> observe(LocalTime now, GameTime stamp) noexcept;
    std::optional<RenderTime> advance(LocalTime now) noexcept;

private:
    std::array<Duration, 16> transits_{};
    std::size_t count_ = 0;
    std::optional<Duration> offset_;
    LocalTime last_frame_{};
};

/// In the style of Teeworlds: it aims one send interval behind each snapshot as it arrives, and closes the gap slowly
/// when it is behind, and the faster the more snapshots have been late when it is ahead.
class TeeworldsClock {
public:
    /// How far that game extrapolates.
    static constexpr Duration reach = std::chrono::seconds{1};

    explicit TeeworldsClock(TickRate send_rate) noexcept : interval_{send_rate.interval()} {}

    std::optional<Stamp> observe(LocalTime now, GameTime stamp) noexcept;
    [[nodiscard]] std::optional<RenderTime> advance(LocalTime now) const noexcept;

private:
    Duration interval_;
    std::optional<GameTime> newest_;
    LocalTime since_{}; ///< When the two below were set.
    GameTime time_{}, aim_{};
    double back_rate_ = 0.3; ///< The share of the gap that it closes in a second, when it is ahead.
    int spikes_ = 0;
};

/// A viewer that draws straight lines through the snapshots at a clock's time, and carries the last line on for
/// `reach`.
template <class Clock>
class LineViewer {
public:
    explicit LineViewer(Clock clock = {}, Duration reach = Clock::reach) : clock_{std::move(clock)}, reach_{reach} {}

    void receive(LocalTime now, GameTime stamp, const Point& position) {
        static_cast<void>(clock_.observe(now, stamp));
        const auto place = std::ranges::lower_bound(known_, stamp, {}, &Waypoint::time);
        if (place == known_.end() || place->time != stamp) known_.insert(place, {stamp, position});
    }

    std::optional<Shown> draw(LocalTime now) {
        const std::optional<RenderTime> render = clock_.advance(now);
        if (!render || known_.size() < 2) return std::nullopt;
        const GameTime time = std::min(render->time, known_.back().time + reach_);
        const auto next = std::ranges::upper_bound(known_.begin() + 1, known_.end() - 1, time, {}, &Waypoint::time);
        return Shown{time, along(next[-1], *next, time)};
    }

private:
    Clock clock_;
    Duration reach_;
    std::vector<Waypoint> known_;
};

} // namespace legato::sim
