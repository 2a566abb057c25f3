#include "tool/lab/policy.hpp"

#include <fmt/format.h>

namespace legato::tool::lab {

std::string Policy::id() const {
    if (clock == Clock::newest) return "newest";
    if (clock == Clock::fixed) return "fixed-100ms";
    if (view == View::hermite) return "legato-hermite";
    if (view == View::extrapolated) return "legato-extrapolated";
    return smoothness == default_smoothness ? "legato" : fmt::format("legato-smoothness-{:g}", in_ms(smoothness));
}

std::string Policy::label() const {
    if (clock == Clock::newest) return "newest snapshot";
    if (clock == Clock::fixed) return "fixed 100 ms";
    if (view == View::hermite) return "legato, default, Hermite";
    if (view == View::extrapolated) return "legato, default, extrapolated";
    return fmt::format("legato, smoothness {:g}{}", in_ms(smoothness),
                       smoothness == default_smoothness ? " (default)" : "");
}

} // namespace legato::tool::lab
