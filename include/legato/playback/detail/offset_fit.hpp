#pragma once

#include <legato/core/detail/base/platform.hpp>

#include <array>
#include <cstddef>

namespace legato::detail {

/// Estimates how far a mixer is ahead of real time, and how fast that changes. All is in real seconds.
///
/// A report is up to a buffer old, and hardly ever early, so the truth lies along the top of the reports. This keeps
/// the highest of each quarter second, and lays a resistant line near the top of those.
class OffsetFit {
public:
    /// Lets time pass.
    void pass(double seconds) noexcept;
    /// Takes the offset that a report shows.
    void observe(double offset) noexcept;
    /// Forgets the reports and keeps the drift. `offset` stands until there are new ones.
    void restart(double offset) noexcept;

    [[nodiscard]] double offset() const noexcept { return offset_; }
    /// Seconds gained in each second.
    [[nodiscard]] double drift() const noexcept { return drift_; }
    /// The time since `restart`.
    [[nodiscard]] double age() const noexcept { return now_; }

private:
    struct Peak {
        double at = 0, offset = 0;
    };
    /// The reports since the last peak.
    struct Batch {
        double opened = 0;
        std::size_t count = 0;
        Peak highest, second, lowest;
    };
    static constexpr std::size_t capacity = 64;

    [[nodiscard]] double carried(Peak peak, double drift) const noexcept;
    [[nodiscard]] double quantile(std::size_t from, std::size_t to, double drift, double share) const noexcept;
    [[nodiscard]] double spread(std::size_t to, double drift) const noexcept;
    void keep_newest(std::size_t count) noexcept;
    void collect(Peak report) noexcept;
    [[nodiscard]] Peak peak_of_batch() const noexcept;
    [[nodiscard]] double slope(std::size_t to) const noexcept;
    [[nodiscard]] bool stepped(double drift) const noexcept;
    void fit_drift() noexcept;

    std::array<Peak, capacity> peaks_{}; ///< The oldest first.
    std::size_t count_ = 0;
    Batch batch_;
    double now_ = 0;
    double offset_ = 0, drift_ = 0;
    double known_drift_ = 0; ///< From the last long run of reports. A short run departs from it only on good evidence.
};

} // namespace legato::detail
