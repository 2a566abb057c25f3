#pragma once

#include <legato/sync/input_report.hpp>

#include <optional>

namespace legato::detail {

/// Watches when one client's inputs first arrive, whatever they hold and whether or not they are kept.
class Arrivals {
public:
    explicit Arrivals(TickRate rate) noexcept : rate_{rate} {}

    /// A packet held the ticks from `first` to `last`.
    void note(GameTime now, std::int64_t first, std::int64_t last) noexcept;
    [[nodiscard]] InputReport report(GameTime now) noexcept;
    void reset() noexcept { *this = Arrivals{rate_}; }

private:
    [[nodiscard]] Duration time_left(GameTime now, std::int64_t tick) const noexcept;

    TickRate rate_;
    std::optional<InputReport> newest_;
    std::optional<InputReport> worst_; ///< Since the last report.
    int behind_ = 0;                   ///< Packets in a row that ended before the newest tick.
};

} // namespace legato::detail
