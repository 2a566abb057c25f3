#pragma once

#include <legato/core/time.hpp>

#include <array>
#include <cstddef>

namespace legato::detail {

/// Learns the send interval from the gaps between stamps, and measures loss and jitter.
class Cadence {
public:
    /// Takes an accepted stamp, with the newest before it. Returns true if the server has changed its send rate.
    bool observe(LocalTime now, GameTime stamp, GameTime newest) noexcept;
    /// The server has changed its speed, which may or may not change the gaps. The next few are taken at their word.
    void expect_change() noexcept;

    /// A gap of this length is more likely a server with nothing to say than a run of lost packets.
    [[nodiscard]] bool is_rest(Duration gap) const noexcept;
    /// Zero until two stamps have come.
    [[nodiscard]] Duration interval() const noexcept { return interval_; }
    /// Stamps lie a whole number of intervals apart, near enough to foresee the next.
    [[nodiscard]] bool even() const noexcept;
    [[nodiscard]] Duration jitter() const noexcept { return jitter_; }
    [[nodiscard]] double loss() const noexcept;

private:
    /// How a gap between stamps compares with the interval. One that is `off` may still be an uneven interval.
    enum class Fit { exact, off, too_short, too_long };

    /// Gaps in a row that missed the interval in the same way.
    struct Run {
        Fit fit = Fit::exact;
        int count = 0;
        Duration total{}, shortest{};
    };

    bool remember(GameTime stamp) noexcept;
    bool learn_interval(Duration gap) noexcept;
    [[nodiscard]] bool ends_idling(Duration gap) const noexcept;
    [[nodiscard]] Fit classify(Duration gap) const noexcept;
    [[nodiscard]] bool run_proves_new_rate() const noexcept;
    void learn_loss(Duration gap) noexcept;
    void learn_jitter(Duration transit) noexcept;

    Duration interval_{};
    int support_ = 0;          ///< How many gaps have agreed with the interval, up to a limit.
    int unproven_ = 0;         ///< How many more gaps need no proof.
    Duration busy_interval_{}; ///< The interval from before the server slowed to a heartbeat. Zero if it has not.
    Duration unevenness_{};
    Run run_;
    std::array<GameTime, 32> seen_{}; ///< A ring of the latest distinct stamps.
    std::size_t distinct_ = 0;
    double sent_ = 0, received_ = 0;
    Duration mean_transit_{}, jitter_{};
};

} // namespace legato::detail
