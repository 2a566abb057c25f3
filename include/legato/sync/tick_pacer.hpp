#pragma once

#include <legato/core/detail/base/speed_watch.hpp>
#include <legato/core/outcome.hpp>
#include <legato/core/tick_range.hpp>
#include <legato/sync/detail/lead_model.hpp>
#include <legato/sync/input_report.hpp>

#include <array>
#include <cstdint>
#include <optional>

namespace legato {

/// A *margin* is how long before its tick an input would reach the server, if it left the moment that the tick began
/// on the client and were as quick as the quickest lately. Margins are in local time.
struct TickPacerOptions {
    /// The server's ticks.
    TickRate rate{60};
    /// The one knob: how much input delay is worth paying to have 1% fewer inputs missed. Lower reaches the server
    /// sooner and is corrected more. A calm link has the same delay at any setting.
    Duration reliability = std::chrono::milliseconds{20};
    /// The least margin to aim for. Set both margins to one value for a fixed buffer.
    Duration min_margin{};
    /// The greatest margin to aim for, at most 250 ms.
    Duration max_margin = std::chrono::milliseconds{250};
    /// The share by which a tick may be longer or shorter, above 0 and at most 0.5. More adapts sooner, and shows.
    double max_stretch = 0.05;
    /// A guess to start from, until the first input is reported. Give it a measured one if you have it.
    Duration round_trip = std::chrono::milliseconds{100};
};

/// What the client must simulate in one frame.
struct Pace {
    TickRange ticks{};  ///< The ticks to run, in the server's numbers.
    double alpha = 0;   ///< Where to draw, from 0 at the tick before the last up to 1 at the last.
    Duration elapsed{}; ///< The frame's real length.
    GameTime time{};    ///< Where the simulation is on the server's timeline. It is ahead of the server.
    /// These ticks do not follow on from the last ones, and may be earlier. It is so in the first frame, and once after
    /// a long stall on either side.
    bool jumped = false;

    friend constexpr bool operator==(const Pace&, const Pace&) = default;
};

/// The counters run from construction or reset().
struct TickPacerStats {
    Duration margin{};         ///< As of the last frame. Zero until an input is reported.
    Duration target_margin{};  ///< What the pacer is steering for.
    Duration early{};          ///< From the last report that was used.
    double speed = 1;          ///< Of the last frame: simulated time over local time.
    std::uint64_t reports = 0; ///< Reports used.
    std::uint64_t jumps = 0;   ///< Frames that had `jumped` set, but for the first.
    double server_speed = 1;   ///< Server seconds in a local second, as told or as measured.
};

/// A client's fixed step. It runs just far enough ahead of the server for inputs to arrive in time, and
/// gets there by stretching ticks a little. It needs no ping, and never allocates.
class TickPacer {
public:
    /// Uses the default options.
    TickPacer() : TickPacer{TickPacerOptions{}} {}
    /// It never allocates.
    explicit TickPacer(const TickPacerOptions& options);

    /// Takes a report that arrived at `now`. One about a tick that this client has not run lately is `stale` or
    /// `premature`, which is usual at the start and after a jump.
    Outcome observe(LocalTime now, const InputReport& report) noexcept;

    /// Call it once a frame, then run the ticks that are due and send their inputs. Nothing until the first report.
    std::optional<Pace> advance(LocalTime now) noexcept;

    /// Tells the pacer that from `now` on, the server runs at `speed` times real time: 0.25 for slow motion, 0 for a
    /// pause. Without this call, the pacer follows by itself, within a few seconds. The same speed may be told again
    /// with every packet. One that is neither 0 nor from 0.001 to 16 is `invalid`.
    Outcome set_server_speed(LocalTime now, double speed) noexcept;

    /// The lead and the counters, for a net graph.
    [[nodiscard]] TickPacerStats stats() const noexcept;

    /// The options in force.
    [[nodiscard]] const TickPacerOptions& options() const noexcept { return options_; }
    /// Keeps what the pacer has learnt, and stretches to the new margin. A new `rate` gives ticks other numbers, so the
    /// pacer then waits for a report and jumps, as at the start. Options that are out of range are `invalid`.
    Outcome set_options(const TickPacerOptions& options) noexcept;

    /// Forgets the server, its speed and the network. Call it for a new match or connection.
    void reset() noexcept { *this = TickPacer{options_}; }

private:
    static constexpr std::int64_t remembered = 512; ///< Ticks. A round trip must be shorter.

    [[nodiscard]] LocalTime& made(std::int64_t tick) noexcept;
    [[nodiscard]] bool out_of_reach() const noexcept;
    [[nodiscard]] GameTime time_at(LocalTime now) const noexcept;
    [[nodiscard]] LocalTime local_at(GameTime time) const noexcept;
    void follow_speed(LocalTime now) noexcept;
    void change_speed(LocalTime now) noexcept;
    void retarget(LocalTime now) noexcept;
    void jump(LocalTime now) noexcept;
    void stretch(Duration frame) noexcept;

    TickPacerOptions options_;
    TickPacerStats stats_;
    detail::LeadModel model_;
    detail::SpeedWatch watch_;
    /// Server time is `server_origin_` at `local_origin_`, and runs at `speed_`. All else here is in local time, so it
    /// holds at any speed.
    LocalTime local_origin_{};
    GameTime server_origin_{};
    double speed_ = 1;
    GameTime time_{};                ///< Of the last frame.
    Duration recovery_{};            ///< The time left for getting over a change of speed.
    Duration lead_{};                ///< The simulation is where that line will be this much later.
    std::optional<Duration> target_; ///< For `lead_`.
    std::optional<LocalTime> last_frame_, retargeted_;
    std::optional<InputReport> last_report_;
    std::array<LocalTime, remembered> made_{}; ///< The frame that ran each tick from `oldest_` to `newest_`.
    std::int64_t oldest_ = 0, newest_ = -1;
};

} // namespace legato
