#pragma once

#include <legato/core/time.hpp>

#include <array>

namespace legato::detail {

/// What a clock that was given a Foresight tells the views that it drives. The clock runs as early as that Foresight
/// allows, and a delay group that guesses less well, or not at all, finds here how far to stay behind it.
struct Outlook {
    static constexpr float step = 3; ///< From one horizon of `extra` to the next shorter.

    Duration ahead{};  ///< How far the render time is past the newest stamp that the clock has seen.
    float horizon = 0; ///< That the clock was priced for, in seconds. Zero if it had no Foresight.
    /// More delay, in seconds, for a horizon one `step` shorter, two, and so on. The last is for a view that holds.
    std::array<float, 5> extra{};

    /// More delay for a view with this horizon, which is zero if it holds.
    [[nodiscard]] Duration extra_delay(Duration own_horizon) const noexcept;
};

} // namespace legato::detail
