#include <legato/core/detail/bridge/outlook.hpp>

#include <cmath>

namespace legato::detail {

Duration Outlook::extra_delay(Duration own_horizon) const noexcept {
    const auto own = static_cast<float>(to_seconds(own_horizon));
    if (horizon <= 0 || own >= 0.95F * horizon) return {}; // The view that the clock was priced for, a frame later.

    const float steps = own > 0 ? std::log(horizon / own) / std::log(step) : static_cast<float>(extra.size());
    if (steps >= static_cast<float>(extra.size())) return from_seconds(static_cast<double>(extra.back()));
    const auto whole = static_cast<std::size_t>(steps);
    const float seconds = std::lerp(whole == 0 ? 0 : extra[whole - 1], extra[whole], steps - static_cast<float>(whole));
    return from_seconds(static_cast<double>(seconds));
}

} // namespace legato::detail
