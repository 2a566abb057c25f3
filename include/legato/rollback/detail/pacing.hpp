#pragma once

#include <legato/rollback/rollback_options.hpp>

#include <optional>

namespace legato::detail {

/// Turns frames into ticks that may have to wait. Unlike a FixedStep, it owes nothing after a wait.
class Metronome {
public:
    explicit Metronome(TickRate rate) noexcept : interval_{rate.interval()}, length_{interval_} {}

    /// Starts a frame, and gives the ticks that are due, up to `most`. The first frame has one.
    std::int64_t begin_frame(LocalTime now, std::int64_t most) noexcept;
    /// Ends it. `speed` applies from the next tick on.
    void end_frame(bool stalled, double speed) noexcept;

    [[nodiscard]] std::optional<LocalTime> now() const noexcept { return now_; }
    [[nodiscard]] Duration elapsed() const noexcept { return elapsed_; }
    [[nodiscard]] double alpha() const noexcept { return alpha_; }
    [[nodiscard]] LocalTime next_tick_time() const noexcept;

private:
    Duration interval_, length_;
    std::optional<LocalTime> now_;
    Duration elapsed_{}, owed_{};
    double alpha_ = 1;
    bool stalled_ = true;
};

/// How far this machine is ahead of one peer. Each side's lead holds the same latency, so the difference holds none.
class LeadMeter {
public:
    /// Once a tick: this machine's tick less the peer's newest input.
    void measure(std::int64_t lead) noexcept;
    void observe(std::int64_t their_tick, float their_lead) noexcept;

    [[nodiscard]] double lead() const noexcept;
    /// In ticks. Nothing until both sides have measured.
    [[nodiscard]] std::optional<double> ahead() const noexcept;
    [[nodiscard]] std::optional<std::int64_t> their_tick() const noexcept { return their_tick_; }

private:
    std::array<std::int16_t, 30> leads_{};
    std::size_t count_ = 0, next_ = 0;
    int sum_ = 0;
    std::optional<std::int64_t> their_tick_;
    float their_lead_ = 0;
};

/// The speed that closes a gap of `ahead` ticks.
[[nodiscard]] double speed_when(double ahead) noexcept;

} // namespace legato::detail
