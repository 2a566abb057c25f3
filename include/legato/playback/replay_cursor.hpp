#pragma once

#include <legato/core/outcome.hpp>
#include <legato/core/time.hpp>
#include <legato/playback/detail/frame_walk.hpp>

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <utility>
#include <vector>

namespace legato {

/// Settings of a ReplayCursor.
struct ReplayCursorOptions {
    /// More frames may come, as when spectating. Time then stops at the newest frame, until `finish`.
    bool live = false;
    /// Refuses times in the last 20 ms before a frame while an important frame is in force, so that the game judges
    /// the input only at the instants when it was recorded. Costs smoothness on a screen faster than the replay.
    bool frame_accurate = false;
    /// Later frames are refused as `full`. Memory follows the frames pushed, not this.
    std::size_t max_frames = 5'000'000;
};

/// Counters since construction or reset().
struct ReplayCursorStats {
    std::uint64_t stale = 0; ///< Frames refused because the cursor was already past them.
    std::uint64_t full = 0;  ///< Frames refused by `max_frames`.
};

/// A replay frame that the cursor has just crossed. The two inputs are in timeline order, whichever way it went,
/// so one comparison finds the presses to apply or to undo.
template <class Input>
struct FrameCrossing {
    GameTime time{};     ///< When the frame was recorded.
    Input before{};      ///< The input of the frame before it, or `Input{}` if it is the first.
    Input after{};       ///< Its own input.
    bool undone = false; ///< It was crossed going back.
};

/// Holds the frames of a replay, and walks them so that time stops on each one, in both directions.
/// Hand it to FrameStableClock::advance, which does the walking.
template <class Input>
class ReplayCursor {
public:
    /// Uses the default options.
    ReplayCursor() : ReplayCursor{ReplayCursorOptions{}} {}
    /// Its frames are kept in `memory`.
    explicit ReplayCursor(const ReplayCursorOptions& options,
                          std::pmr::memory_resource* memory = std::pmr::get_default_resource())
        : walk_{options.live, options.frame_accurate, options.max_frames, memory}, slots_{memory}, live_{options.live} {
    }

    /// Adds a frame. Frames with equal times are all kept, in the order pushed. One that is earlier than the cursor
    /// is `stale`. `important` usually means that a button is held: see `frame_accurate`.
    Outcome push(GameTime time, Input input, bool important = false) {
        const auto [outcome, index] = walk_.insert(time, important);
        if (accepted(outcome))
            slots_.insert(slots_.begin() + static_cast<std::ptrdiff_t>(index), Slot{std::move(input)});
        else
            ++(outcome == Outcome::full ? stats_.full : stats_.stale);
        return outcome;
    }

    /// Makes room, so that `push` does not allocate until there are more frames than this.
    void reserve(std::size_t frames) {
        walk_.reserve(frames);
        slots_.reserve(frames);
    }

    /// Ends a live replay, so that time may pass its last frame.
    void finish() noexcept { walk_.finish(); }

    /// Moves toward `time`, across one frame at most, and returns the time at which the game must run its step.
    /// Returns nothing, and the game must not step, while waiting for a live frame or in an important section.
    [[nodiscard]] std::optional<GameTime> advance(GameTime time) noexcept { return walk_.step(time); }

    /// The frame crossed between the last two times that `advance` returned, if any. Read it once in each step.
    [[nodiscard]] std::optional<FrameCrossing<Input>> crossed() const {
        if (walk_.came_from() == walk_.came_to()) return std::nullopt;
        const bool undone = walk_.came_to() < walk_.came_from();
        const std::size_t frame = undone ? walk_.came_to() : walk_.came_from();
        return FrameCrossing<Input>{walk_.time_of(frame), frame == 0 ? Input{} : slots_[frame - 1].input,
                                    slots_[frame].input, undone};
    }

    /// The input in force, whichever way time moves. Null before the first frame. Valid until the next `push`.
    [[nodiscard]] const Input* input() const noexcept {
        return walk_.passed() == 0 ? nullptr : &slots_[walk_.passed() - 1].input;
    }
    /// The place of that frame in time order, or -1 before the first.
    [[nodiscard]] std::int64_t index() const noexcept { return static_cast<std::int64_t>(walk_.passed()) - 1; }
    /// How many frames it holds.
    [[nodiscard]] std::size_t size() const noexcept { return walk_.size(); }
    /// The time of the last frame. A spectator stays some way behind it.
    [[nodiscard]] std::optional<GameTime> newest() const noexcept {
        return size() == 0 ? std::nullopt : std::optional{walk_.time_of(size() - 1)};
    }
    /// The replay is live, and no frame lies ahead of the cursor.
    [[nodiscard]] bool waiting() const noexcept { return walk_.waiting(); }
    /// Counters since construction or reset().
    [[nodiscard]] ReplayCursorStats stats() const noexcept { return stats_; }

    /// Goes back to before the first frame at once, undoing nothing. The frames stay.
    void restart() noexcept { walk_.restart(); }
    /// As newly made: the frames go too.
    void reset() noexcept {
        walk_.clear(live_);
        slots_.clear();
        stats_ = {};
    }

private:
    friend class FrameStableClock;

    // A one-button game's Input is bool, and a vector of those has no element to point at.
    struct Slot {
        Input input;
    };

    detail::FrameWalk walk_;
    std::pmr::vector<Slot> slots_;
    ReplayCursorStats stats_;
    bool live_;
};

} // namespace legato
