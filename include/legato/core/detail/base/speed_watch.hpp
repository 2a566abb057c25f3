#pragma once

// The server's speed, as RenderClock, TickPacer and ClockSync all learn it.
//
// Readings of the server's time lie near a line whose slope is the speed. A late packet or a new route puts a spike
// or a step in that line, and a new speed puts a bend in it. So a speed is believed when the latest readings are
// straight, and have left the old line by many times their own scatter.

#include <legato/core/time.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace legato::detail {

class SpeedWatch {
public:
    struct Reading {
        LocalTime local{};
        GameTime server{};
        Duration doubt{}; ///< How far the network may have moved this reading, if the caller can tell.
    };

    struct Caution {
        Duration patience{};     ///< A queue that fills or drains also bends the line. Such a bend must last this long.
        double least_change = 0; ///< As a share of the speed. The caller's own steering makes up for less.
    };

    explicit SpeedWatch(Caution caution) noexcept : caution_{caution} {}

    /// Whether a game may tell this speed.
    [[nodiscard]] static bool can_tell(double speed) noexcept;
    /// Takes the game's word, and forgets the readings.
    void tell(double speed) noexcept;

    /// Returns true if the server has taken up a new speed. While a queue `may_drain`, readings that merely come
    /// faster are not taken for fast forward.
    bool observe(const Reading& reading, bool may_drain = false) noexcept;

    /// Server seconds in a local second: as told, unless the readings say otherwise.
    [[nodiscard]] double speed() const noexcept { return measured_.value_or(told_); }
    [[nodiscard]] double told() const noexcept { return told_; }
    [[nodiscard]] bool measured() const noexcept { return measured_.has_value(); }

private:
    struct Entry : Reading {
        std::uint64_t number = 0; ///< Counts all readings, also those that came too close together to be kept.
        double noise = 0;         ///< `noise_` as it was then.
    };

    /// The least-squares line through the newest `count` entries.
    struct Line {
        std::size_t count = 0;
        double seconds = 0, speed = 0;
        double noise = 0; ///< Their scatter about it, in server seconds, but no less than is usual on this link.
        double doubt = 0;
        double longest_gap = 0;

        /// How far the line has left one of another speed, in units of its noise.
        [[nodiscard]] double distance_from(double other) const noexcept;
    };

    /// Of all lines through the latest entries, the one that is most clearly not `speed()`, and the longest.
    struct Lines {
        Line clearest, longest;
    };

    [[nodiscard]] const Entry& entry(std::size_t age) const noexcept;
    bool keep(const Reading& reading) noexcept;
    [[nodiscard]] Lines fit() const noexcept;
    [[nodiscard]] bool kept_its_beat(const Line& line) const noexcept;
    [[nodiscard]] bool lasted(const Line& line, Duration patience) const noexcept;
    [[nodiscard]] double fastest() const noexcept;
    bool adopt(const Line& line, bool may_drain) noexcept;
    void refine(const Line& line) noexcept;

    std::array<Entry, 48> entries_{}; ///< A ring.
    std::size_t newest_ = 0, count_ = 0;
    std::uint64_t readings_ = 0;
    double noise_ = 0; ///< The usual distance of an entry from where the one before it pointed, in server seconds.
    double told_ = 1;
    std::optional<double> measured_;
    Caution caution_;
};

} // namespace legato::detail
