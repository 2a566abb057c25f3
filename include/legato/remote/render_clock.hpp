#pragma once

#include <legato/core/foresight.hpp>
#include <legato/core/outcome.hpp>
#include <legato/core/stamp.hpp>
#include <legato/core/time.hpp>
#include <legato/remote/detail/clock/cadence.hpp>
#include <legato/remote/detail/clock/frame_meter.hpp>
#include <legato/remote/detail/clock/guess_pricing.hpp>
#include <legato/remote/detail/clock/link_clock.hpp>
#include <legato/remote/detail/clock/margin_chooser.hpp>
#include <legato/remote/detail/clock/pilot.hpp>
#include <legato/remote/detail/clock/repeat_watch.hpp>
#include <legato/remote/detail/clock/stamp_gate.hpp>

#include <cstdint>
#include <optional>

namespace legato {

/// Every delay here is measured from the *link's clock*: the stamp that would be arriving at this instant if packets
/// were as fast as the fastest of the last few seconds. It leaves out the one-way latency, which no client can see.
/// A negative setting counts as zero.
struct RenderClockOptions {
    /// The one knob: how much delay is worth paying to avoid stalls on 1% of frames. Lower draws sooner and stalls
    /// more. 4 ms suits a duel, 50 ms a spectator. The price holds at delays near 60 ms, and grows with the delay.
    Duration smoothness = std::chrono::milliseconds{13};
    /// The least delay to aim for. It wins over `max_delay`.
    Duration min_delay{};
    /// The greatest delay to aim for. By default, one send interval plus 400 ms.
    std::optional<Duration> max_delay{};
    /// Aims for exactly this delay, in place of the three settings above. Drift, jumps and restarts are still followed.
    std::optional<Duration> fixed_delay{};
    /// How far the clock may run past the newest snapshot, for views that extrapolate: up to 5 s. At zero it holds.
    Duration extrapolation{};
};

/// Figures for a net graph. The counters run from construction or reset(), across restarts.
struct RenderClockStats {
    Duration delay{};         ///< How far the last frame was behind the link's clock.
    Duration target_delay{};  ///< The delay that the clock is steering for.
    Duration buffered{};      ///< The newest stamp minus the last render time. Negative while extrapolating.
    Duration jitter{};        ///< Recent mean deviation of the time that snapshots take to arrive.
    Duration send_interval{}; ///< The usual gap between stamps. Zero until two have come.
    double loss = 0;          ///< Recent share of snapshots that never came, from 0 to 1, judged by gaps in the stamps.
    double speed = 1;         ///< Of the last frame: render time over local time.
    bool stalled = false;     ///< The last frame ran out of snapshots.
    std::uint64_t snapshots = 0; ///< Stamps accepted, repeats included.
    std::uint64_t refused = 0;   ///< Stamps that could not be true.
    std::uint64_t stalls = 0;    ///< Runs of stalled frames.
    std::uint64_t jumps = 0;     ///< Frames that had `jumped` set.
    std::uint64_t restarts = 0;  ///< Times that server time began anew.
    double server_speed = 1;     ///< Server seconds in a local second, as told or as measured.
};

/// Turns the arrivals of snapshots into the time to draw. It needs no ping and no send rate, and never allocates.
class RenderClock {
public:
    /// Uses the default options.
    RenderClock() noexcept : RenderClock{RenderClockOptions{}} {}
    /// It never allocates.
    explicit RenderClock(const RenderClockOptions& options) noexcept : options_{options} {}

    /// Notes that a snapshot stamped `stamp` arrived at `now`, and gives the stamp to push its contents with.
    /// Late and repeated stamps are welcome. One that cannot be true gives nothing: drop that packet.
    std::optional<Stamp> observe(LocalTime now, GameTime stamp) noexcept;

    /// The time to draw in the frame at `now`. It never runs backward within an epoch.
    /// Gives nothing until the first stamp after construction or reset().
    std::optional<RenderTime> advance(LocalTime now) noexcept;

    /// The same for views that bridge: `clock.advance(now, scene.foresight())`. The clock then runs past the newest
    /// snapshot. A higher `smoothness` adds delay to avoid wrong guesses. Where guesses are good, the delay falls
    /// toward zero.
    std::optional<RenderTime> advance(LocalTime now, const Foresight& foresight) noexcept;

    /// Tells the clock that from `now` on, the server runs at `speed` times real time: 0.25 for slow motion, 0 for a
    /// pause. Without this call, the clock follows by itself, within a few seconds. The same speed may be told again
    /// with every packet. One that is neither 0 nor from 0.001 to 16 is `invalid`.
    Outcome set_server_speed(LocalTime now, double speed) noexcept;

    /// The delay, the state of the link and the counters, for a net graph.
    [[nodiscard]] RenderClockStats stats() const noexcept;

    /// The options in force.
    [[nodiscard]] const RenderClockOptions& options() const noexcept { return options_; }
    /// Keeps what the clock has learnt. It slows down to reach a longer delay, and never steps back.
    void set_options(const RenderClockOptions& options) noexcept { options_ = options; }

    /// Forgets the server, its speed and the network, and begins a new epoch. Call it for a new match or connection.
    void reset() noexcept;

private:
    /// All that is known of one epoch.
    struct Stream {
        detail::LinkClock link;
        detail::RepeatWatch repeats;
        detail::Cadence cadence{};
        detail::MarginChooser chooser{};
        detail::Pilot pilot{};
        /// The speed to play at. It is the link's, but is kept through a pause, and a told rise waits for a packet.
        double rate = 1;
        bool paused = false;
        Duration waited{};
        detail::GuessPricing pricing{};
    };

    void learn(LocalTime now, GameTime stamp, bool leapt) noexcept;
    void resume(LocalTime now) noexcept;
    detail::Course plot_course(LocalTime now, Duration step, const Foresight& foresight) noexcept;
    void count_frame(const detail::Course& course, const detail::Move& move) noexcept;

    RenderClockOptions options_;
    RenderClockStats stats_;
    Epoch epoch_ = 1;
    std::uint32_t identity_ = 0; ///< For `Stamp::clock`. Zero until the first stamp.
    double told_speed_ = 1;
    detail::StampGate gate_;
    detail::FrameMeter frames_;
    std::optional<Stream> stream_;
};

} // namespace legato
