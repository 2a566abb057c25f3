#include <legato/scroll/scroller.hpp>

#include "walk.hpp"

namespace legato {

using detail::ScrollWalk;

const char* to_string(ScrollAlgorithm algorithm) noexcept {
    switch (algorithm) {
    case ScrollAlgorithm::constant: return "constant";
    case ScrollAlgorithm::sequential: return "sequential";
    case ScrollAlgorithm::overlapping: return "overlapping";
    }
    return "unknown";
}

const char* to_string(ScrollDirection direction) noexcept {
    switch (direction) {
    case ScrollDirection::up: return "up";
    case ScrollDirection::down: return "down";
    case ScrollDirection::left: return "left";
    case ScrollDirection::right: return "right";
    }
    return "unknown";
}

Scroller::Scroller(ScrollMap map, const ScrollOptions& options) noexcept : map_{std::move(map)}, options_{options} {
    options_.time_range = std::max(options.time_range, Duration{1});
    options_.scroll_length = std::max(detail::tame(options.scroll_length), 1e-6);
    options_.exit_length = std::max(detail::tame(options.exit_length), 0.0);
}

double Scroller::position_at(GameTime time, GameTime now) const noexcept { return position_at(time, now, time); }

double Scroller::position_at(GameTime time, GameTime now, GameTime origin) const noexcept {
    return ScrollWalk{*this}.position(time, now, origin);
}

double Scroller::length(GameTime start, GameTime end) const noexcept { return position_at(end, start, start); }

GameTime Scroller::time_at(double position, GameTime now) const noexcept {
    // Positions that this class returns can be far greater than any length that it takes.
    return ScrollWalk{*this}.time_at(detail::is_nan(position) ? 0 : std::clamp(position, -1e100, 1e100), now);
}

GameTime Scroller::display_start(GameTime time, double origin_offset) const noexcept {
    return ScrollWalk{*this}.display_start(time, detail::tame(origin_offset));
}

Lifetime Scroller::lifetime(const ScrollObject& object) const noexcept { return ScrollWalk{*this}.lifetime(object); }

ScrollOffset Scroller::offset(double position) const noexcept {
    switch (options_.direction) {
    case ScrollDirection::up: return {0, position};
    case ScrollDirection::left: return {position, 0};
    case ScrollDirection::right: return {-position, 0};
    case ScrollDirection::down: break;
    }
    return {0, -position};
}

} // namespace legato
