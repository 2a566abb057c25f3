#include <legato/core/detail/bridge/field_bridge.hpp>

#include <legato/core/detail/base/saturate.hpp>

#include <utility>

namespace legato::detail {
namespace {

constexpr double horizons_in_cap = 8; // With a longer horizon than this, the clock would often run into the cap.

} // namespace

GlideStep::GlideStep(Duration elapsed) noexcept {
    const auto seconds = static_cast<float>(std::clamp(to_seconds(elapsed), 0.0, 10.0));
    fade = -std::expm1(-seconds / bridging::glide_time);
    least = bridging::least_glide * seconds;
    most = bridging::most_glide * seconds;
    rush = -std::expm1(-seconds / bridging::rush_time);
}

void RiskPool::close() noexcept {
    weight_ = std::exchange(weights_, 0.0F);
    if (weight_ > 0) risk_ = risks_ / weight_;
    risks_ = 0;
    empty_ = !std::exchange(filling_, false);
}

Foresight RiskPool::foresight(Duration cap) const noexcept { return foresight_for(risk_, weight_, cap); }

Foresight foresight_for(float risk, float weight, Duration cap) noexcept {
    if (cap <= Duration::zero()) return {};
    const float reach = std::max(bridging::reach_share / risk, bridging::least_reach);
    return {.horizon = std::min(from_seconds(static_cast<double>(1 / risk)), scale(cap, horizons_in_cap)),
            .reach = std::min(from_seconds(static_cast<double>(reach)), cap),
            .weight = static_cast<double>(weight)};
}

} // namespace legato::detail
