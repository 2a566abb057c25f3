#pragma once

#include "tool/lab/footage.hpp"
#include "tool/lab/policy.hpp"
#include "tool/lab/setup.hpp"

#include <array>
#include <optional>
#include <vector>

namespace legato::tool::lab {

/// One row of the table. docs/lab.md defines each figure.
struct Figures {
    double delay_ms = 0, bad_pct = 0, wobble_pct = 0;
    double error_mm = 0;       ///< From where the entity is.
    double off_path_mm = 0;    ///< From where it was at the time that is drawn.
    double cost_ns = 0;        ///< For each entity and frame. Zero if it was not timed.
    sim::ScreenScore screen{}; ///< What players see. The others judge the clock, and distances.
};

/// A row for each of `policies`.
using Table = std::array<Figures, policies.size()>;

/// A trace is cut into this many equal slices for its chart.
inline constexpr std::size_t slices = 480;

/// The link during one slice. Delays count from the smallest of the trace.
struct LinkSlice {
    std::optional<Duration> slowest;
    bool lossy = false;
};

/// A policy during one slice.
struct PolicySlice {
    Duration total_delay{};
    int frames = 0, glitches = 0;
};

struct NetworkResult {
    Table table{};
    std::vector<LinkSlice> link;
    std::array<std::vector<PolicySlice>, policies.size()> history;
    Footage footage;
};

struct Results {
    std::vector<NetworkResult> networks; ///< As in the Setup.
    Table pooled{};                      ///< The geometric mean of delay and of lag, and the mean of the rest.
};

struct RunOptions {
    bool timed = true; ///< Also run the whole crowd, for its cost.
};

/// Runs every policy on every network.
[[nodiscard]] Results run(const Setup& setup, const RunOptions& options, const Progress& progress);

} // namespace legato::tool::lab
