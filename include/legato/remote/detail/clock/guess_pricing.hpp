#pragma once

#include <legato/core/detail/bridge/outlook.hpp>
#include <legato/core/foresight.hpp>
#include <legato/remote/detail/clock/margin_chooser.hpp>

namespace legato::detail {

/// Chooses the delay for views that guess. Running past the newest snapshot is then no stall, but a risk that grows
/// with how far: a frame that is a whole horizon ahead counts as one glitch.
class GuessPricing {
public:
    /// All but `rate`, which is the server's speed, is in server time. `holding` is the delay for views that hold.
    struct Terms {
        Duration interval, least, most, holding;
        Duration smoothness;
        double rate;
    };

    /// Prices the lateness that `chooser` remembers.
    void choose(const MarginChooser& chooser, const Foresight& foresight, const Terms& terms) noexcept;

    /// It has chosen for a horizon near enough to this one.
    [[nodiscard]] bool suits(const Foresight& foresight) const noexcept;
    [[nodiscard]] Duration delay() const noexcept { return delay_; }
    /// For a frame that is `ahead` of the newest stamp.
    [[nodiscard]] Outlook outlook(Duration ahead) const noexcept { return {ahead, outlook_.horizon, outlook_.extra}; }

private:
    Duration delay_{};
    Outlook outlook_;
};

} // namespace legato::detail
