#pragma once

// Missed inputs against added delay: the pacer beside fixed buffers.

#include "sim/loop/match.hpp"

#include <array>
#include <span>

namespace legato::sim::loop {

/// Means over traces and pacings.
struct Point {
    double delay_ms = 0, missed_pct = 0;
};

/// Buffers of 1 to 8 ticks.
using Curve = std::array<Point, 8>;

/// The delay of the trace that a fixed buffer is added to. Its client is told this, and need not measure it.
enum class Anchor { least, median };

[[nodiscard]] Point paced_point(std::span<const Trace> traces, std::span<const Pacing> frames,
                                const TickPacerOptions& pacer = {});
[[nodiscard]] Curve fixed_curve(std::span<const Trace> traces, std::span<const Pacing> frames, Anchor anchor);

/// Along straight lines between the curve's points. Nothing beyond its ends.
[[nodiscard]] std::optional<double> missed_at(const Curve& curve, double delay_ms);

} // namespace legato::sim::loop
