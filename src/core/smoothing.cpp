#include <legato/core/smoothing.hpp>

#include <legato/core/detail/base/saturate.hpp>
#include <legato/core/detail/rules/glide.hpp>

#include <algorithm>
#include <cmath>

namespace legato {
namespace {

/// Decay alone never ends, so a share under this is dropped.
constexpr double least_share = 0.001;

} // namespace

bool SmoothingOptions::valid() const noexcept {
    if (snap_distance && (detail::is_nan(*snap_distance) || *snap_distance < 0)) return false;
    if (const auto* timed = std::get_if<EaseOver>(&fade)) return timed->duration <= std::chrono::hours{1};
    if (const auto* decay = std::get_if<Decay>(&fade)) return !detail::is_nan(decay->keep);
    const auto* adaptive = std::get_if<AdaptiveDecay>(&fade);
    return adaptive != nullptr && adaptive->valid();
}

namespace detail {

SmoothingOptions checked_smoothing(const SmoothingOptions& options, bool known) {
    LEGATO_ASSERT(options.valid(), "these SmoothingOptions hold a NaN, a duration over an hour, a negative snap "
                                   "distance or an AdaptiveDecay that is not valid");
    LEGATO_ASSERT(known || !needs_distance(options),
                  "a snap distance or an AdaptiveDecay needs a distance: add measured_by(&T::position) to the rules");
    return options;
}

void Fade::begin(const SmoothingOptions& options, double jump, double size) noexcept {
    const auto* timed = std::get_if<EaseOver>(&options.fade);
    reset();
    if (timed != nullptr && timed->duration <= Duration::zero()) return;
    if (options.snap_distance && jump > *options.snap_distance) return;
    share_ = 1;
    size_ = static_cast<float>(std::min(size, largest));
    running_ = true;
}

void Fade::advance(const SmoothingOptions& options, Duration elapsed) {
    if (elapsed <= Duration::zero()) return;
    elapsed_ = add(elapsed_, elapsed);
    if (const auto* timed = std::get_if<EaseOver>(&options.fade)) {
        if (elapsed_ >= timed->duration) return reset();
        share_ = 1 - timed->curve(to_seconds(elapsed_) / to_seconds(timed->duration));
        if (!within(share_, 1e6)) reset(); // The game's own curve may give anything.
        return;
    }
    if (const auto* decay = std::get_if<Decay>(&options.fade))
        share_ *= std::pow(std::clamp(decay->keep, 0.0, 1 - least_share), to_seconds(elapsed) * 60);
    else if (const auto* adaptive = std::get_if<AdaptiveDecay>(&options.fade))
        share_ *= adaptive->retain_continuous(size_left(), elapsed);
    if (share_ < least_share) reset();
}

} // namespace detail
} // namespace legato
