#pragma once

#include <legato/core/tick_range.hpp>
#include <legato/core/time.hpp>

namespace legato::detail {

/// An instant, and where it lies among the ticks.
struct Moment {
    GameTime time{};
    std::int64_t tick = 0; ///< The first that ends at or after it.
    double share = 1;      ///< From 0 at the tick before, up to 1 at that one.
};

/// The time at which a predicted world is drawn, and how an entity's own time leaves it and comes back.
class Present {
public:
    Present(TickRate rate, double slew);

    /// Begins a frame whose newest tick is `head`.
    void advance(std::int64_t head, Duration elapsed, double alpha) noexcept;

    [[nodiscard]] const Moment& now() const noexcept { return now_; }
    /// Where this frame began: at the last one, or a frame's length ago if the ticks jumped.
    [[nodiscard]] const Moment& before() const noexcept { return before_; }
    [[nodiscard]] Duration elapsed() const noexcept { return elapsed_; }
    [[nodiscard]] GameTime time_of(std::int64_t tick) const noexcept { return rate_.time_of(tick); }
    /// Later times count as the present.
    [[nodiscard]] Moment at(GameTime time) const noexcept;

    /// An entity's time in this frame, if it was `time` in the last. Neither passes the present.
    [[nodiscard]] GameTime hurry(GameTime time) const noexcept;
    [[nodiscard]] GameTime linger(GameTime time) const noexcept;

    void reset() noexcept { *this = Present{rate_, slew_}; }

private:
    TickRate rate_;
    double slew_;
    Moment now_, before_;
    Duration elapsed_{};
    double speed_ = 1; ///< Of the present in the last frame, and at least 1.
};

} // namespace legato::detail
