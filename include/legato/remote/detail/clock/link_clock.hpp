#pragma once

#include <legato/core/detail/base/saturate.hpp>
#include <legato/core/detail/base/speed_watch.hpp>
#include <legato/core/time.hpp>

#include <array>
#include <cstddef>

namespace legato::detail {

/// Estimates the stamp that would be arriving now if packets were as fast as the fastest recent one.
/// Jitter only ever adds to a packet's time, so the fastest is far steadier than the mean.
class LinkClock {
public:
    /// What an arrival has shown. After any change, what looked like lateness until then was not.
    enum class News { none, new_route, new_speed, after_pause };

    /// Starts from one arrival, and the speed that the game has told.
    LinkClock(LocalTime now, GameTime stamp, double speed) noexcept;

    /// Takes a stamp that is newer than any before.
    News observe(LocalTime now, GameTime stamp) noexcept;
    /// The server runs at another speed from `now` on.
    void tell(LocalTime now, double speed) noexcept;

    [[nodiscard]] GameTime at(LocalTime now) const noexcept { return project(fastest_, now); }
    [[nodiscard]] GameTime newest() const noexcept { return newest_.stamp; }
    /// Server seconds in a local second. Exactly as told, unless the stamps have kept to another speed.
    [[nodiscard]] double rate() const noexcept { return rate_; }
    /// Packets are beating this clock, as they do while a queue drains, so it has further to move.
    [[nodiscard]] bool gaining(LocalTime now) const noexcept;
    /// Stamps have been flowing in real time until just now, so this clock can vouch for the next.
    [[nodiscard]] bool live(LocalTime now, Duration interval) const noexcept;

private:
    struct Arrival {
        LocalTime local{};
        GameTime stamp{};
    };

    /// The fastest arrival in each of the last few spans of time, the open span first.
    struct Spans {
        std::array<Arrival, 6> fastest{};
        Duration open_for{};
    };

    [[nodiscard]] GameTime project(Arrival from, LocalTime now) const noexcept;
    [[nodiscard]] bool faster(Arrival a, Arrival b) const noexcept;
    bool file(Spans& spans, Arrival arrival, Duration progress, Duration span) const noexcept;
    bool measure_rate() noexcept;
    void start_from(Arrival arrival) noexcept;
    bool forget_before_pause() noexcept;
    [[nodiscard]] Duration gain_at(LocalTime now) const noexcept;
    bool queue_may_drain(LocalTime now) noexcept;

    Spans recent_, trend_;
    Arrival newest_, fastest_;
    Arrival unqueued_;   ///< The fastest in a long while, from before any queue that is standing now.
    Duration flowed_{};  ///< The local time in which stamps have flowed.
    Duration stamped_{}; ///< The time that they have covered. It is far more if they were read from a backlog.
    Duration gain_{};    ///< By how much packets had lately beaten this clock, as of the newest.
    GameTime resumed_ = earliest_time; ///< The first stamp after the last long wait in which no server time passed.
    SpeedWatch watch_;
    double rate_;
};

} // namespace legato::detail
