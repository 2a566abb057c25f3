#pragma once

#include <legato/core/detail/base/finite.hpp>
#include <legato/playback/playhead.hpp>

namespace legato::detail {

inline double finite_rate(const Playhead& playhead) noexcept { return is_number(playhead.rate) ? playhead.rate : 1.0; }

} // namespace legato::detail
