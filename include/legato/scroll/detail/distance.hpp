#pragma once

#include <legato/core/detail/base/platform.hpp>

#include <cfloat>

namespace legato::detail {

/// `value` as a double holds it. The x87 keeps more digits, and -ffast-math cancels terms as if it kept all.
inline double as_double(double value) noexcept {
#if FLT_EVAL_METHOD != 0 || defined(__FAST_MATH__) || defined(_M_FP_FAST)
    const volatile double copy = value;
    return copy;
#else
    return value;
#endif
}

/// How far a field has scrolled, in nanoseconds at multiplier 1, as the sum of two doubles. With one, a burst of
/// extreme speed early in a chart would use up the digits that a later crawl needs.
struct Distance {
    double high = 0, low = 0;

    /// Knuth's two-sum: what the addition rounds away goes into `low`.
    friend Distance operator+(Distance a, double exact_step) noexcept {
        const double step = as_double(exact_step), sum = as_double(a.high + step), taken = as_double(sum - a.high);
        return {sum, a.low + (as_double(a.high - as_double(sum - taken)) + as_double(step - taken))};
    }
    friend double operator-(Distance a, Distance b) noexcept {
        return as_double(a.high - b.high) + as_double(a.low - b.low);
    }
};

} // namespace legato::detail
