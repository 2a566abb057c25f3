#pragma once

// When probes were sent, for logs whose times are missing or too coarse to use as they are.

#include "formats/trace/draft.hpp"

#include <optional>
#include <span>

namespace legato::formats {

/// A clock that counts in steps this long cannot show how probes were spaced.
inline constexpr double coarse_resolution_ms = 1000;

/// Sends the probes of `draft` at even intervals, and notes that with its `reason`.
void send_evenly(Draft& draft, double interval_ms, std::string_view reason);

/// Gives each probe of `draft` its time from `stamps_ms`, which has one place for each and at least two times.
/// A probe with none lies between its neighbours.
void send_at(Draft& draft, std::span<const std::optional<double>> stamps_ms);

/// For probes in the order sent, whose times were rounded down to `resolution_ms`: finds the even interval that fits
/// them all, or else spreads those that share a time. Fails if all share one.
void refine_send_times(Draft& draft, double resolution_ms);

} // namespace legato::formats
