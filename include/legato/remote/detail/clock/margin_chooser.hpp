#pragma once

#include <legato/core/time.hpp>

#include <array>
#include <cstddef>

namespace legato::detail {

/// Chooses how much delay to add to the send interval, from how overdue snapshots have been.
class MarginChooser {
public:
    /// Notes a frame of length `step` in which the next snapshot was `overdue`, which may be negative.
    /// Returns true when it is time to choose again.
    bool record(Duration overdue, Duration step, Duration interval) noexcept;
    /// Finds the margin, up to `most`, at which delay and stalls together cost least.
    void choose(Duration interval, Duration smoothness, Duration most) noexcept;

    [[nodiscard]] Duration margin() const noexcept { return margin_; }

private:
    /// The margins on offer form a ladder, on which each rung makes the delay longer by the same share.
    static constexpr std::size_t rungs = 128;
    using Ladder = std::array<float, rungs>;

    struct Histogram {
        Ladder seconds{}; ///< The time for which each rung was the lowest that avoided a stall.
        float total = 0;
    };

    /// Moves the fresh frames into the memories, and gives each rung's share of the time.
    Ladder remember() noexcept;

    Histogram fresh_;
    std::array<Histogram, 2> memories_{};
    Duration margin_{};
};

} // namespace legato::detail
