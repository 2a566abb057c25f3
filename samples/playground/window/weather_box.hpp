#pragma once

#include "samples/playground/net/weather.hpp"
#include "samples/playground/window/widgets.hpp"

namespace playground {

/// The bad-network controls, for a sidebar.
class WeatherBox {
public:
    static constexpr std::chrono::milliseconds stall_length{500};

    explicit WeatherBox(Weather weather) : weather_{std::move(weather)} {}

    /// True if the user asks for a stall. That button comes last, and is `stall_width` wide.
    bool draw(const Keys& keys, float stall_width);
    [[nodiscard]] legato::sim::LinkOptions link() const { return weather_.link(); }

private:
    Weather weather_;
    FileBox trace_box_;
};

} // namespace playground
