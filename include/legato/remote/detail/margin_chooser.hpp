#pragma once

#include <legato/core/time.hpp>

#include <array>
#include <cstddef>

namespace legato::detail {

/// Chooses how much delay to add to the send interval, from how overdue snapshots have been.
class MarginChooser {
public:
    static constexpr std::size_t bins = 64;
    static constexpr std::size_t memories = 3;

    /// Notes a frame of length `step` in which the next snapshot was `overdue`, which may be negative.
    /// Returns true when it is time to choose again.
    bool record(Duration overdue, Duration step) noexcept;
    /// Finds the margin, up to `most`, at which delay and stalls together cost least.
    void choose(Duration interval, Duration smoothness, Duration most) noexcept;

    [[nodiscard]] Duration margin() const noexcept { return margin_; }

private:
    /// Seconds spent in each bin of lateness.
    struct Histogram {
        std::array<double, bins> seconds{};
        double total = 0;
    };

    Histogram fresh_;
    std::array<Histogram, memories> remembered_{};
    Duration margin_{};
    double n_ = 0, mean_ = 0;
};

} // namespace legato::detail
