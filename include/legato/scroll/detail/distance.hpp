#pragma once

#include <legato/core/detail/base/platform.hpp>

namespace legato::detail {

/// How far a field has scrolled, in nanoseconds at multiplier 1, as the sum of two doubles. With one, a burst of
/// extreme speed early in a chart would use up the digits that a later crawl needs.
struct Distance {
    double high = 0, low = 0;

    /// Knuth's two-sum: what the addition rounds away goes into `low`.
    friend constexpr Distance operator+(Distance a, double step) noexcept {
        const double sum = a.high + step, taken = sum - a.high;
        return {sum, a.low + ((a.high - (sum - taken)) + (step - taken))};
    }
    friend constexpr double operator-(Distance a, Distance b) noexcept { return (a.high - b.high) + (a.low - b.low); }
};

} // namespace legato::detail
