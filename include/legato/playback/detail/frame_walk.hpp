#pragma once

#include <legato/core/outcome.hpp>
#include <legato/core/time.hpp>

#include <cstddef>
#include <memory_resource>
#include <optional>
#include <vector>

namespace legato::detail {

/// The part of a ReplayCursor that does not depend on the input's type: frame times, and a place among them.
/// A place is a count of frames passed, so 0 is before the first.
class FrameWalk {
public:
    struct Placement {
        Outcome outcome;
        std::size_t index;
    };

    FrameWalk(bool live, bool frame_accurate, std::size_t max_frames, std::pmr::memory_resource* memory);
    FrameWalk(const FrameWalk&) = default;
    FrameWalk& operator=(const FrameWalk&) = default;
    /// A move takes the frames, so it also puts what it leaves before the first.
    FrameWalk(FrameWalk&& other) noexcept;
    FrameWalk& operator=(FrameWalk&& other) noexcept;
    ~FrameWalk() = default;

    Placement insert(GameTime time, bool important);
    void reserve(std::size_t frames) { frames_.reserve(frames); }
    void finish() noexcept { live_ = false; }

    /// Moves at most one frame toward `time`.
    std::optional<GameTime> step(GameTime time) noexcept;
    /// After `step` refused a time: the nearest that it allows beyond it, if that is not past `goal`.
    [[nodiscard]] std::optional<GameTime> way_out(GameTime goal) const noexcept;

    [[nodiscard]] std::size_t size() const noexcept { return frames_.size(); }
    [[nodiscard]] GameTime time_of(std::size_t index) const noexcept { return frames_[index].time; }
    [[nodiscard]] bool waiting() const noexcept { return live_ && passed_ == frames_.size(); }
    [[nodiscard]] std::size_t passed() const noexcept { return passed_; }
    /// The places of the last two answers. A refusal can move the cursor too, but the game runs no step on it.
    [[nodiscard]] std::size_t came_from() const noexcept { return came_from_; }
    [[nodiscard]] std::size_t came_to() const noexcept { return came_to_; }

    void restart() noexcept;
    void clear(bool live) noexcept;

private:
    struct Frame {
        GameTime time;
        bool important;
    };

    void take_place(FrameWalk& other) noexcept;
    [[nodiscard]] bool in_important_section(GameTime time) const noexcept;

    std::pmr::vector<Frame> frames_;
    std::size_t max_frames_ = 0;
    std::size_t passed_ = 0, came_from_ = 0, came_to_ = 0;
    std::optional<GameTime> time_;
    bool live_ = false, frame_accurate_ = false;
};

} // namespace legato::detail
