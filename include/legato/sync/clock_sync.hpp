#pragma once

#include <legato/core/detail/base/speed_watch.hpp>
#include <legato/core/outcome.hpp>
#include <legato/core/time.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace legato {

/// Settings of a ClockSync.
struct ClockSyncOptions {
    /// The greatest drift to believe, in seconds per second, from 0 to 0.1. Quartz clocks differ by less than 0.0001.
    double max_drift = 0.0005;
};

/// The server's answer to a probe.
struct ClockProbe {
    LocalTime sent{};       ///< When the client sent the probe.
    GameTime server_time{}; ///< When the server received it.
    /// The real time for which the server kept it before answering, as when it rides on the next snapshot.
    Duration held{};
};

/// The counters run from construction or reset(), across restarts.
struct ClockSyncStats {
    Duration offset{};          ///< Server time minus local time, at the last probe that was taken.
    Duration round_trip{};      ///< The median of the last 15 probes.
    Duration min_round_trip{};  ///< The least of those. The offset is right to within about half of it.
    Duration jitter{};          ///< Their median distance from `round_trip`.
    double drift = 0;           ///< Seconds that the server's clock gains in each local second.
    std::uint64_t probes = 0;   ///< Taken.
    std::uint64_t refused = 0;  ///< Not taken.
    std::uint64_t restarts = 0; ///< Times that the server's clock was found to have jumped.
    double server_speed = 1;    ///< Server seconds in a local second, as told or as measured. It leaves out `drift`.
};

/// Estimates the server's present time from probes. A slow probe only says less than a quick one, so spikes do not
/// move the estimate. It never allocates.
class ClockSync {
public:
    /// Uses the default options.
    ClockSync() : ClockSync{ClockSyncOptions{}} {}
    /// It never allocates.
    explicit ClockSync(const ClockSyncOptions& options);

    /// Takes an answer that arrived at `now`. One that took over 10 s is `stale`, and one that took less than no time
    /// is `invalid`. So is one that contradicts the estimate, until three in a row agree that the server's clock
    /// jumped.
    Outcome observe(LocalTime now, const ClockProbe& probe) noexcept;

    /// Tells that from `now` on, the server runs at `speed` times real time: 0.25 for slow motion, 0 for a pause.
    /// Without this call, the estimate follows within about four probes. The same speed may be told again with every
    /// packet. One that is neither 0 nor from 0.001 to 16 is `invalid`.
    Outcome set_server_speed(LocalTime now, double speed) noexcept;

    /// The server's time at a local time; nothing before the first probe. A probe can move it a little either way, so
    /// draw by a RenderClock and simulate by a TickPacer.
    [[nodiscard]] std::optional<GameTime> server_time(LocalTime time) const noexcept;
    /// The inverse: when the server's clock reads `time`, if it keeps its speed. In a pause, any other time is as far
    /// off as a LocalTime can be.
    [[nodiscard]] std::optional<LocalTime> local_time(GameTime time) const noexcept;

    /// What is known of the link, for a net graph.
    [[nodiscard]] ClockSyncStats stats() const noexcept { return stats_; }

    /// As newly made, with the same options.
    void reset() noexcept { *this = ClockSync{options_}; }

private:
    /// The offset at `time` was at least, or at most, `offset`.
    struct Bound {
        LocalTime time{};
        Duration offset{};
    };
    /// What one probe proves, or the tightest of what several did.
    struct Bracket {
        Bound low, high;
    };

    Outcome take(LocalTime now, const ClockProbe& probe) noexcept;
    void start_over() noexcept;
    [[nodiscard]] double uncertainty() const noexcept;
    [[nodiscard]] bool agree(const Bracket& older, const Bracket& newer) const noexcept;
    [[nodiscard]] bool confirms_jump(const Bracket& bracket) noexcept;
    [[nodiscard]] Duration carried(const Bound& bound, LocalTime time, double slack = 0) const noexcept;
    [[nodiscard]] Bracket tighter(const Bracket& older, const Bracket& newer) const noexcept;
    [[nodiscard]] double fit_drift() const noexcept;
    void add_bracket(LocalTime now, const Bracket& bracket) noexcept;
    void add_round_trip(LocalTime sent, Duration round_trip) noexcept;

    ClockSyncOptions options_;
    ClockSyncStats stats_;
    std::array<Bracket, 32> slices_{}; ///< One for each few seconds that had a probe, newest first.
    std::size_t slice_count_ = 0;
    LocalTime slice_start_{};
    Bracket best_{}, doubted_{};
    std::optional<Bound> estimate_;
    detail::SpeedWatch watch_;
    int doubts_ = 0;
    std::array<LocalTime, 15> sent_{}; ///< Of the last probes, newest first.
    std::array<Duration, 15> round_trips_{};
    std::size_t trip_count_ = 0;
};

} // namespace legato
