#pragma once

#include <legato/core/detail/store/stamp_guard.hpp>
#include <legato/core/outcome.hpp>

#include <optional>

namespace legato::detail {

/// The stretch of time that a recording keeps. It follows the newest snapshot, unless that proves false.
class Window {
public:
    /// With no `keep`, the window holds all time.
    explicit Window(std::optional<Duration> keep);

    /// Nothing before this is kept.
    [[nodiscard]] GameTime start() const noexcept { return start_; }

    /// It holds all time, and so never makes room.
    [[nodiscard]] bool endless() const noexcept { return !keep_; }

    /// Refuses a stamp that lies before the window, or that would move it further than can be true.
    [[nodiscard]] Outcome admit(GameTime time, bool is_snapshot) noexcept {
        return time >= start_ && time <= safe_until_ ? Outcome::added : judge(time, is_snapshot);
    }

    /// Moves on to a snapshot.
    void slide_to(GameTime time) noexcept {
        if (keep_ && time > newest_) move_to(time);
    }

    /// True once for each time that the window has moved on by more than one `parts`-th of its length.
    [[nodiscard]] bool take_sweep(int parts) noexcept;
    /// The same, however little it has moved.
    [[nodiscard]] bool take_sweep() noexcept;

    void reset() noexcept { *this = Window{keep_}; }

private:
    Outcome judge(GameTime time, bool is_snapshot) noexcept;
    void move_to(GameTime time) noexcept;

    std::optional<Duration> keep_;
    GameTime start_ = earliest_time, newest_ = earliest_time;
    GameTime safe_until_ = never;       ///< No stamp up to this is `premature`.
    GameTime swept_ = earliest_time;    ///< The start at the last sweep.
    GameTime leapt_to_ = earliest_time; ///< The first snapshot after the last long gap.
    std::size_t since_leap_ = 0;        ///< Snapshots from that one on.
    StampGuard ahead_, behind_;
};

} // namespace legato::detail
