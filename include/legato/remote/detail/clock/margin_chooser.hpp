#pragma once

#include <legato/core/time.hpp>

#include <array>
#include <cstddef>
#include <optional>

namespace legato::detail {

/// Chooses how much delay to add to the send interval, from how overdue snapshots have been.
/// All its times are local, so what it has learnt holds at any speed of the server.
class MarginChooser {
public:
    /// The margins on offer form a ladder, on which each rung makes the delay longer by the same share.
    static constexpr std::size_t rungs = 128;

    /// The share of the time for which the next snapshot was about so many seconds overdue, or not at all.
    struct Rung {
        float seconds, share;
    };
    using Lateness = std::array<Rung, rungs>;

    /// Notes a frame of length `step` in which the next snapshot was `overdue`, which may be negative.
    /// Returns true when it is time to choose again.
    bool record(Duration overdue, Duration step, Duration interval) noexcept;
    /// The wait is over. If the server had only `rested`, the frames in which a snapshot was overdue are struck out.
    void end_wait(bool rested) noexcept;
    /// Finds the margin, up to `most`, at which delay and stalls together cost least.
    void choose(Duration interval, Duration smoothness, Duration most) noexcept;

    [[nodiscard]] Duration margin() const noexcept { return learnt_.margin; }

    /// What it remembers, with the weight `recent` on how the link is now.
    [[nodiscard]] Lateness lateness(float recent, Duration interval) const noexcept;

private:
    using Ladder = std::array<float, rungs>;

    struct Histogram {
        Ladder seconds{}; ///< The time for which each rung was the lowest that avoided a stall.
        float total = 0;
    };

    /// Moves the fresh frames into the memories, and gives each rung's share of the time.
    Ladder remember() noexcept;

    struct Learnt {
        Histogram fresh{};
        std::array<Histogram, 2> memories{};
        Duration margin{};
    };

    Learnt learnt_;
    std::optional<Learnt> before_wait_; ///< As it was when the next snapshot fell due.
};

} // namespace legato::detail
