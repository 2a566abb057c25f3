#pragma once

#include "samples/playground/session.hpp"

#include <map>

namespace playground {

struct MonitorOptions {
    bool log = false;  ///< Print a line for each frame.
    bool cost = false; ///< Print legato's share of a frame at the end.
};

/// Watches a session from outside, for `--log` and `--cost`.
class Monitor {
public:
    explicit Monitor(MonitorOptions options) : options_{options} {}

    /// After each `Session::advance`.
    void observe(const Session& session);
    void finish() const;

private:
    /// What is counted for one join.
    struct Tally {
        int join = 0;
        std::map<std::int64_t, vec2> predicted{}; ///< By tick, as first predicted.
        int confirmed = 0;                        ///< Predictions in a row, made on the move, that were exactly right.
        int shots = 0, hits = 0;
    };

    void log(const Session& session);

    MonitorOptions options_;
    Tally tally_;
    std::vector<FrameCost> costs_;
    std::size_t crowd_ = 0;
};

} // namespace playground
