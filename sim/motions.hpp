#pragma once

// Synthetic motions, a minute long, for where no recorded game is at hand. Positions are metres, with z up.

#include "sim/screen.hpp"

#include <cstdint>

namespace legato::sim {

/// About 30 m/s, with steering and throttle that wander smoothly. It is easy to guess.
[[nodiscard]] Route synthetic_car(std::uint64_t seed = 1);

/// Dashes, stops and turns at once, about five times a second. It is hard to guess.
[[nodiscard]] Route synthetic_fighter(std::uint64_t seed = 1);

/// Flies under gravity, bounces, and is kicked every few seconds. It is easy to guess, but not always.
[[nodiscard]] Route synthetic_ball(std::uint64_t seed = 1);

} // namespace legato::sim
