#pragma once

#include <legato/core/time.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace legato::detail {

/// Learns how far ahead of the server a client must run.
///
/// A *transit* is the server time at which an input arrived, taken at real speed, minus the local time at which it was
/// made. It includes the offset between the two clocks, and does not depend on how the client paces itself, so no loop
/// can oscillate.
class LeadModel {
public:
    static constexpr Duration bin_width = std::chrono::milliseconds{2};
    static constexpr std::size_t bins = 128;

    /// Unless the input has `arrived`, its transit is only known to be this or more.
    void add_transit(LocalTime now, Duration transit, bool arrived) noexcept;
    void add_frame(Duration length) noexcept;
    /// Drops the floor and the latest transits, which a change of the server's speed has bent. Jitter is remembered.
    void forget_floor() noexcept;

    /// The transit of the quickest inputs lately. Nothing until one has arrived.
    [[nodiscard]] std::optional<Duration> floor() const noexcept { return floor_; }
    /// The time above the floor, from `least` to `most`, that minimises itself + `price` * the percentage missed.
    [[nodiscard]] Duration best_margin(Duration price, Duration least, Duration most) const noexcept;

private:
    struct Transit {
        Duration length{};
        Duration floor{};      ///< As it was then.
        Duration low{};        ///< The least transit in the few slices up to then.
        std::size_t slice = 0; ///< The number of slices that had begun.
    };
    /// The last bin also takes everything beyond it.
    using Histogram = std::array<float, bins>;

    void update_floor(LocalTime now, Duration transit) noexcept;
    void retire_oldest() noexcept;
    [[nodiscard]] const Transit& recent(std::size_t index) const noexcept;
    [[nodiscard]] Histogram expected_excess() const noexcept;

    std::array<Duration, 12> lows_{}; ///< The least transit in each of the last slices of time that had one.
    std::size_t slices_ = 0;
    std::int64_t slice_place_ = 0; ///< Of the newest slice, in local time.
    std::optional<Duration> floor_;

    std::array<Transit, 192> recent_{}; ///< A ring of the transits in those slices.
    std::size_t first_recent_ = 0, recent_count_ = 0;
    std::array<Histogram, 2> excess_{}; ///< Of older transits over the floor, with a medium and a long memory.
    std::array<float, 50> waits_{};     ///< Of the time from the start of a tick to the frame that runs it.
};

} // namespace legato::detail
