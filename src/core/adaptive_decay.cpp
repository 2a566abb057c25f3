#include <legato/core/adaptive_decay.hpp>

#include <legato/core/detail/rules/rule.hpp>

#include <algorithm>
#include <cmath>

namespace legato {
namespace {

constexpr bool in_range(double value, double limit) noexcept { return detail::within(value, limit) && value >= 0; }

double sixtieths(Duration elapsed) noexcept { return std::max(to_seconds(elapsed) * 60, 0.0); }

double checked_size(const AdaptiveDecay& decay, double size) {
    LEGATO_ASSERT(decay.valid(), "AdaptiveDecay takes shares from 0 to 1, and finite sizes with small_at <= large_at");
    return detail::within(size) ? std::abs(size) : 2 * detail::largest;
}

/// 0 for a small error, 1 for a large one.
double largeness(const AdaptiveDecay& decay, double size) noexcept {
    if (size <= decay.small_at) return 0;
    return size >= decay.large_at ? 1 : (size - decay.small_at) / (decay.large_at - decay.small_at);
}

double keep_at(const AdaptiveDecay& decay, double place) noexcept {
    return std::lerp(decay.keep_small, decay.keep_large, place);
}

} // namespace

bool AdaptiveDecay::valid() const noexcept {
    return in_range(keep_small, 1) && in_range(keep_large, 1) && in_range(small_at, detail::largest) &&
           in_range(large_at, detail::largest) && small_at <= large_at;
}

double AdaptiveDecay::retain(double size, Duration elapsed) const {
    return std::pow(keep_at(*this, largeness(*this, checked_size(*this, size))), sixtieths(elapsed));
}

// A rate that is linear in the size has no closed form, so the sizes from small to large are cut into fixed bands of
// one rate each. Within a band the decay is exponential and the time to leave it is known, so it makes no difference
// where the frames fall. Band 0 holds the small errors, and the one past `bands` the large.
double AdaptiveDecay::retain_continuous(double size, Duration elapsed) const {
    constexpr int bands = 32;
    const double start = checked_size(*this, size);
    double left = start, time = sixtieths(elapsed);
    if (start <= small_at || time == 0) return std::pow(keep_small, time);

    int band = start > large_at ? bands + 1 : static_cast<int>(std::ceil(largeness(*this, start) * bands));
    for (; band > 0; --band) {
        const double keep = keep_at(*this, std::min((band - 0.5) / bands, 1.0));
        const double floor = std::lerp(small_at, large_at, (band - 1.0) / bands);
        const double end = left * std::pow(keep, time);
        if (end >= floor) return end / start;
        if (keep > 0 && left > floor) time = std::max(time - std::log(floor / left) / std::log(keep), 0.0);
        left = floor;
    }
    return left / start * std::pow(keep_small, time);
}

} // namespace legato
