#include <legato/core/foresight.hpp>

#include <algorithm>

namespace legato {

Foresight& Foresight::operator+=(const Foresight& other) noexcept {
    if (other.horizon <= Duration::zero()) return *this;
    if (horizon <= Duration::zero()) return *this = other;

    // Views in which nothing moves count only among themselves.
    const bool weighed = weight + other.weight > 0;
    const double own = weighed ? weight : 1, theirs = weighed ? other.weight : 1;
    horizon = from_seconds((own + theirs) / (own / to_seconds(horizon) + theirs / to_seconds(other.horizon)));
    reach = std::max(reach, other.reach);
    weight += other.weight;
    return *this;
}

} // namespace legato
