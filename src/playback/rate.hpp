#pragma once

#include <legato/playback/playhead.hpp>

#include <cmath>

namespace legato::detail {

inline double finite_rate(const Playhead& playhead) noexcept {
    return std::isfinite(playhead.rate) ? playhead.rate : 1.0;
}

} // namespace legato::detail
