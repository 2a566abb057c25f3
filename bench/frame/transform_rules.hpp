#pragma once

#include "bench/frame/frame.hpp"

#include <legato/glm.hpp>

namespace legato::bench {

constexpr auto legato_rules(const Transform*) {
    return fields(linear(&Transform::position), rotation(&Transform::rotation));
}

} // namespace legato::bench
