#pragma once

#include <legato/core/time.hpp>

#include <array>
#include <cstddef>

namespace legato::detail {

/// Estimates the stamp that would be arriving now if packets were as fast as the fastest recent one.
/// Jitter only ever adds to a packet's time, so the fastest is far steadier than the mean.
class LinkClock {
public:
    /// Starts from one arrival.
    LinkClock(LocalTime now, GameTime stamp) noexcept;

    /// Takes a stamp that is newer than any before. Returns true if the link has turned out to be another: a slower
    /// route, or a server at a new speed. What looked like lateness until then was not.
    bool observe(LocalTime now, GameTime stamp) noexcept;

    [[nodiscard]] GameTime at(LocalTime now) const noexcept { return project(fastest_, now); }
    [[nodiscard]] GameTime newest() const noexcept { return newest_.stamp; }
    /// Server seconds in a local second. Exactly 1 unless the two have kept drifting apart for some seconds.
    [[nodiscard]] double rate() const noexcept { return rate_; }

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

    Spans recent_, trend_;
    Arrival newest_, fastest_;
    double rate_ = 1;
};

} // namespace legato::detail
