#pragma once

#include <legato/core/time.hpp>

namespace legato {

/// How far `ReadMode::bridge` guesses at most, by default.
inline constexpr Duration default_max_guess = std::chrono::seconds{1};

/// How well a view that bridges has been guessing. A RenderClock uses this to choose its delay.
/// If several views share one clock, add up their Foresights. A view that does not guess gives `{}`.
struct Foresight {
    /// How far past the newest snapshot a guess stops being worth anything: tens of milliseconds for a fighter, and
    /// seconds for a car. Zero means that nothing is guessed.
    Duration horizon{};
    /// How far past the newest snapshot the view goes on guessing. The clock waits there.
    Duration reach{};
    /// How many moving entities were measured. In a sum, it is the weight of `horizon`.
    double weight = 0;

    /// Adds another view's. The horizon of the sum is the weighted harmonic mean, so poor guesses count for most.
    Foresight& operator+=(const Foresight& other) noexcept;
    [[nodiscard]] friend Foresight operator+(Foresight a, const Foresight& b) noexcept { return a += b; }

    friend constexpr bool operator==(const Foresight&, const Foresight&) = default;
};

} // namespace legato
