#pragma once

// Which column of someone's own table holds what.

#include "formats/trace/draft.hpp"

namespace legato::formats {

/// Positions from 0.
struct LatencyColumns {
    std::size_t delay = 0;
    std::optional<std::size_t> time{};
    std::optional<std::size_t> status{};  ///< Says in words whether the probe came back.
    std::optional<std::size_t> arrived{}; ///< Is false or 0 if it did not.
    std::optional<std::size_t> lost{};    ///< Is true if it did not.
    std::optional<std::size_t> host{};
};

/// Fails, naming the flag that settles it, where more than one column could be meant.
[[nodiscard]] LatencyColumns choose_columns(std::string_view text, const Header& header, const TraceHints& hints);

} // namespace legato::formats
