#pragma once

// The playout benchmark: how far behind a clock draws, and how often its motion visibly breaks.
// docs/render-clock.md defines the measures.

#include "sim/trace.hpp"

#include <legato/core/stamp.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace legato::sim {

/// Frames before this time are not scored.
inline constexpr GameTime warm_up_end{std::chrono::seconds{5}};

/// What the client's clock reads at a server time. The two differ by an arbitrary constant.
[[nodiscard]] constexpr LocalTime local_time(GameTime time) noexcept {
    return LocalTime{time.time_since_epoch() + std::chrono::microseconds{987'654'321}};
}

/// How a game's frames are spaced.
struct Pacing {
    const char* name = "steady";
    Duration step = std::chrono::microseconds{16'683}; ///< The shortest frame.
    Duration spread{};   ///< Frames are longer by less than this, in a fixed pseudo-random sequence.
    bool polled = false; ///< A snapshot is timed by the frame that first sees it, not by its arrival.
};

/// The benchmark's three.
inline constexpr std::array pacings{
    Pacing{},
    Pacing{"fast", std::chrono::microseconds{6'951}},
    Pacing{"uneven", std::chrono::microseconds{12'000}, std::chrono::microseconds{9'367}, true},
};

/// The lengths of a pacing's frames, in turn.
class FrameSteps {
public:
    explicit FrameSteps(const Pacing& pacing) noexcept : pacing_{pacing} {}
    Duration next() noexcept;

private:
    Pacing pacing_;
    std::int64_t state_ = 1;
};

struct Arrival {
    GameTime seen;  ///< The server time at which the client gets it.
    GameTime stamp; ///< When it was sent.
};

struct Frame {
    GameTime time;                  ///< In server time, from zero.
    std::optional<GameTime> newest; ///< The newest stamp that has arrived.
    std::size_t arrived = 0;        ///< How many of the arrivals have come.
};

/// All that a client sees of one trace, at one send rate and one pacing.
struct Schedule {
    Schedule(const Trace& trace, TickRate send_rate, const Pacing& pacing);

    std::vector<Arrival> arrivals; ///< In the order seen.
    std::vector<Frame> frames;
    Duration min_delay; ///< The trace's smallest one-way delay.
};

struct Score {
    double delay_ms = 0;   ///< Mean of server time minus shown time, less the smallest one-way delay.
    double bad_pct = 0;    ///< Frames past the newest stamp, or with a speed more than 10% off.
    double wobble_pct = 0; ///< RMS speed error of the other frames.
    std::int64_t backward_steps = 0;
    std::int64_t frames = 0; ///< How many were scored.
};

/// How one frame was judged.
struct FrameScore {
    GameTime shown{}; ///< The render time, limited to the newest stamp.
    Duration delay{};
    bool bad = false;
    bool scored = false; ///< False during the warm-up, and for the very first frame.
};

/// Scores frames one by one.
class FrameScorer {
public:
    explicit FrameScorer(Duration min_delay, GameTime from = warm_up_end) noexcept
        : min_delay_{min_delay}, from_{from} {}

    /// Takes each frame that has a render time, in order. `time` is the true server time.
    FrameScore add(GameTime time, GameTime render, GameTime newest) noexcept;
    /// All zero if no frame was scored.
    [[nodiscard]] Score score() const noexcept;

private:
    Duration min_delay_;
    GameTime from_;
    std::optional<GameTime> last_time_;
    GameTime last_shown_{}, highest_{};
    double delay_seconds_ = 0, squared_errors_ = 0;
    std::int64_t frames_ = 0, bad_ = 0, backward_ = 0;
};

/// The geometric mean of delay, the mean of bad frames and of wobble, and the sum of the rest.
[[nodiscard]] Score pool(std::span<const Score> scores) noexcept;

/// Scores a clock: anything with RenderClock's `observe` and `advance`.
template <class Clock>
Score play(const Schedule& schedule, Clock&& clock) {
    FrameScorer scorer{schedule.min_delay};
    std::size_t next = 0;
    for (const Frame& frame : schedule.frames) {
        for (; next < frame.arrived; ++next)
            static_cast<void>(clock.observe(local_time(schedule.arrivals[next].seen), schedule.arrivals[next].stamp));
        const std::optional<RenderTime> render = clock.advance(local_time(frame.time));
        if (render && frame.newest) scorer.add(frame.time, render->time, *frame.newest);
    }
    return scorer.score();
}

} // namespace legato::sim
