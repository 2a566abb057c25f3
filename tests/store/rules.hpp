#pragma once

#include "tests/store/stores.hpp"

#include <legato/core.hpp>
#include <legato/remote/remote_view.hpp>

namespace legato::test::store {

inline constexpr auto riding = relative_to(&Body::parent, &Body::position, &Body::rotation).unless(0);
inline constexpr auto straight = fields(linear(&Body::position), rotation(&Body::rotation), riding);
inline constexpr auto curved =
    hermite(fields(linear(&Body::position).moving(&Body::velocity), rotation(&Body::rotation), riding));

template <template <const auto&> class Adapter>
std::unique_ptr<Store> with_rules(const Settings& settings) {
    if (settings.curved) return std::make_unique<Adapter<curved>>(settings);
    return std::make_unique<Adapter<straight>>(settings);
}

inline std::optional<SmoothingOptions> smoothing_of(const Settings& settings) {
    return settings.smoothing ? std::optional{SmoothingOptions{}} : std::nullopt;
}

template <const auto& Rules>
struct HistoryOfBody {
    using Type = History<Body, dynamic_capacity, Rules>;
    static Type make(const Settings& settings) { return Type{{.capacity = settings.capacity}}; }
};

template <const auto& Rules>
struct ViewOfBody {
    using Type = RemoteView<Body, Rules>;
    static Type make(const Settings& settings) {
        return Type{{.capacity = settings.capacity,
                     .mode = settings.mode,
                     .max_extrapolation = settings.max_extrapolation,
                     .smoothing = smoothing_of(settings),
                     .max_guess = settings.max_guess}};
    }
};

} // namespace legato::test::store
