#pragma once

#include <legato/core/detail/base/finite.hpp>
#include <legato/scroll/detail/distance.hpp>

namespace legato::test {

using detail::as_double; // Keeps -ffast-math and the x87 from changing how a test rounds.
using detail::is_number; // Under -ffast-math, a check by std::isfinite could not fail.

} // namespace legato::test
