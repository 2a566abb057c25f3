#include "tool/lab/policy.hpp"

#include "sim/engines.hpp"

#include <fmt/format.h>

namespace legato::tool::lab {

std::string Policy::id() const {
    if (clock == Clock::newest) return "newest";
    if (clock == Clock::fixed) return view == View::carried ? "source" : "fixed-100ms";
    if (clock == Clock::teeworlds) return "teeworlds";
    if (view == View::bridged) return "legato-bridge";
    if (view == View::hermite) return "legato-hermite";
    if (view == View::extrapolated) return "legato-extrapolated";
    return smoothness == default_smoothness ? "legato" : fmt::format("legato-smoothness-{:g}", in_ms(smoothness));
}

std::string Policy::label() const {
    if (clock == Clock::newest) return "newest snapshot";
    if (clock == Clock::fixed) return view == View::carried ? "as in Source" : "fixed 100 ms";
    if (clock == Clock::teeworlds) return "as in Teeworlds";
    if (view == View::bridged) return "legato, bridging";
    if (view == View::hermite) return "legato, default, Hermite";
    if (view == View::extrapolated) return "legato, default, extrapolated";
    return fmt::format("legato, smoothness {:g}{}", in_ms(smoothness),
                       smoothness == default_smoothness ? " (default)" : "");
}

Duration Policy::reach() const {
    if (view == View::carried) return clock == Clock::teeworlds ? sim::TeeworldsClock::reach : sim::SourceClock::reach;
    return view == View::extrapolated ? extrapolation : Duration{};
}

} // namespace legato::tool::lab
