#pragma once

#include <legato/scroll/map.hpp>

#include <cstddef>
#include <optional>

namespace legato {

/// How the control points move the objects.
enum class ScrollAlgorithm : std::uint8_t {
    constant,   ///< Ignores the control points.
    sequential, ///< The whole field moves at the current multiplier, so objects keep their order. As in osu!mania.
    /// Each object keeps the multiplier at its own time, so objects can overtake. As in taiko.
    /// An object could never arrive at a multiplier of 0, so stops are ignored. Below 0 it comes from the other side.
    overlapping,
};

/// The way that objects travel on the screen.
enum class ScrollDirection : std::uint8_t { up, down, left, right };

/// The name of the value, such as "sequential".
[[nodiscard]] const char* to_string(ScrollAlgorithm algorithm) noexcept;
/// The name of the value, such as "down".
[[nodiscard]] const char* to_string(ScrollDirection direction) noexcept;

/// The screen and the player's settings. Distances are in any one unit, such as pixels.
struct ScrollOptions {
    ScrollAlgorithm algorithm = ScrollAlgorithm::sequential; ///< How the control points move the objects.
    ScrollDirection direction = ScrollDirection::down;       ///< It picks the side of a box that enters first.
    /// The time that `scroll_length` takes at multiplier 1. Shorter is faster. Under 1 ns counts as 1 ns.
    Duration time_range = std::chrono::milliseconds{1500};
    /// From the hit line to the edge where objects enter. It is held between 1e-6 and 1e12; NaN counts as the least.
    double scroll_length = 1000;
    /// From the hit line to the edge where objects leave. Too little, and missed notes vanish in plain sight.
    double exit_length = 0;

    friend constexpr bool operator==(const ScrollOptions&, const ScrollOptions&) = default;
};

/// What is drawn around an object's origin, leaving out the body of a hold. y grows downwards. NaN counts as 0.
struct ScrollBox {
    double left = -100;  ///< The least x, from the origin.
    double top = -100;   ///< The least y.
    double right = 100;  ///< The greatest x.
    double bottom = 100; ///< The greatest y.
};

/// A note, a hold, a tick or a bar line.
struct ScrollObject {
    GameTime start{};    ///< When its origin is on the hit line.
    Duration duration{}; ///< 0 for a note. Negative counts as 0.
    ScrollBox box{};     ///< Too small, and the object pops in at the edge.
    Duration window{};   ///< Its widest judgement window: how long before `start` it can be hit or missed.
    /// In a ScrollField, the index of the object that this one is fixed to, as a tick to its roll. It must come first.
    std::optional<std::size_t> parent{};
};

/// When the game needs an object, to draw it or to judge it.
struct Lifetime {
    GameTime start{}; ///< Its first instant.
    GameTime end{};   ///< The first instant after it.

    /// Whether `time` is from `start` up to, but not at, `end`.
    [[nodiscard]] constexpr bool contains(GameTime time) const noexcept { return start <= time && time < end; }
    friend constexpr bool operator==(Lifetime, Lifetime) = default;
};

/// A step on the screen. y grows downwards.
struct ScrollOffset {
    double x = 0; ///< To the right.
    double y = 0; ///< Downwards.
};

/// Turns time into distance and back. A position is 0 on the hit line, positive before it and negative past it.
///
/// It is immutable and keeps no cache. For other options make another: that copies no point and allocates nothing.
/// An instant that never comes, because of a stop, is given as `GameTime::min()` or `GameTime::max()`.
class Scroller {
public:
    /// Uses the default options, and a multiplier of 1 throughout.
    Scroller() noexcept = default;
    /// Shares the map's points, and holds the options to their ranges.
    explicit Scroller(ScrollMap map, const ScrollOptions& options = {}) noexcept;

    /// Where the instant `time` is drawn at `now`.
    [[nodiscard]] double position_at(GameTime time, GameTime now) const noexcept;
    /// The same, for something fixed to an object that starts at `origin`. Only `overlapping` tells the two apart.
    [[nodiscard]] double position_at(GameTime time, GameTime now, GameTime origin) const noexcept;
    /// How long a hold is drawn. It is negative where the tail lies on the exit side of the head.
    [[nodiscard]] double length(GameTime start, GameTime end) const noexcept;
    /// The instant that is drawn at `position`, as for a click in an editor. On a stop it is the one nearest to `now`.
    /// `overlapping` may have several or none, and uses the last control point that has come as far as `position`.
    /// On a map with a negative multiplier it is the one nearest to `now`.
    [[nodiscard]] GameTime time_at(double position, GameTime now) const noexcept;
    /// When an object that reaches `origin_offset` ahead of its origin first touches the edge where objects enter,
    /// or the other edge if a negative multiplier brings it from there.
    [[nodiscard]] GameTime display_start(GameTime time, double origin_offset) const noexcept;

    /// Starts when the object's box enters or its window opens, whichever is first, with no cap on the lead.
    /// The end is an estimate, one time range after the object's own.
    [[nodiscard]] Lifetime lifetime(const ScrollObject& object) const noexcept;
    /// A position or a length as a step from the hit line, in the direction of the options.
    [[nodiscard]] ScrollOffset offset(double position) const noexcept;

    /// The chart's speeds.
    [[nodiscard]] const ScrollMap& map() const noexcept { return map_; }
    /// The options, held to their ranges.
    [[nodiscard]] const ScrollOptions& options() const noexcept { return options_; }

private:
    ScrollMap map_;
    ScrollOptions options_;
};

} // namespace legato
