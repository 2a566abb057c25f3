#pragma once

#include <legato/core/time.hpp>

#include <cstdint>

namespace legato {

/// How early one input reached the server. An InputBuffer makes it, a snapshot carries it, and a TickPacer reads it.
/// Reports may be lost, repeated or reordered.
struct InputReport {
    std::int64_t tick = 0; ///< The tick of the input that this tells of.
    /// From the input's arrival until its tick was due. Negative if it was late. A millisecond is fine enough.
    Duration early{};
    /// If false, the server is still waiting for this input, and `early` counts from the time of the report.
    bool arrived = false;

    friend constexpr bool operator==(const InputReport&, const InputReport&) = default;
};

} // namespace legato
