#include <legato/playback/detail/frame_walk.hpp>

#include <legato/core/assert.hpp>
#include <legato/core/detail/base/saturate.hpp>

#include <algorithm>
#include <utility>

namespace legato::detail {
namespace {

constexpr Duration important_span = std::chrono::milliseconds{20};

} // namespace

FrameWalk::FrameWalk(bool live, bool frame_accurate, std::size_t max_frames, std::pmr::memory_resource* memory)
    : frames_{memory}, max_frames_{max_frames}, live_{live}, frame_accurate_{frame_accurate} {
    LEGATO_ASSERT(max_frames > 0, "ReplayCursor's max_frames must be at least 1");
}

FrameWalk::FrameWalk(FrameWalk&& other) noexcept : frames_{std::move(other.frames_)} { take_place(other); }

FrameWalk& FrameWalk::operator=(FrameWalk&& other) noexcept {
    frames_ = std::move(other.frames_);
    take_place(other);
    return *this;
}

void FrameWalk::take_place(FrameWalk& other) noexcept {
    max_frames_ = other.max_frames_;
    passed_ = other.passed_;
    came_from_ = other.came_from_;
    came_to_ = other.came_to_;
    time_ = other.time_;
    live_ = other.live_;
    frame_accurate_ = other.frame_accurate_;
    other.restart();
}

FrameWalk::Placement FrameWalk::insert(GameTime time, bool important) {
    // A frame behind the cursor would pull time back, or be undone without having been applied.
    const bool behind = (time_ && time < *time_) || (came_to_ > 0 && time < time_of(came_to_ - 1));
    if (behind) return {Outcome::stale, 0};
    if (frames_.size() >= max_frames_) return {Outcome::full, 0};

    const bool in_order = frames_.empty() || time >= frames_.back().time;
    const auto place = in_order ? frames_.end() : std::ranges::upper_bound(frames_, time, {}, &Frame::time);
    const auto index = static_cast<std::size_t>(place - frames_.begin());
    frames_.insert(place, Frame{time, important});
    if (index < came_from_) came_from_ = came_to_; // The frame that was just undone is no longer the next one.
    return {in_order ? Outcome::added : Outcome::inserted, index};
}

std::optional<GameTime> FrameWalk::step(GameTime time) noexcept {
    if (frames_.empty() && live_) return std::nullopt;

    // Going back, a frame is left only after time has stood on it.
    if (passed_ < size() && time >= time_of(passed_))
        time = time_of(passed_++);
    else if (passed_ > 0 && time < time_of(passed_ - 1) && time_ == time_of(passed_ - 1))
        --passed_;

    if (waiting() && time > frames_.back().time) {
        time_ = frames_.back().time;
        return std::nullopt;
    }
    time_ = passed_ > 0 ? std::max(time, time_of(passed_ - 1)) : time;
    if (in_important_section(time)) return std::nullopt;

    came_from_ = came_to_;
    came_to_ = passed_;
    return time_;
}

bool FrameWalk::in_important_section(GameTime time) const noexcept {
    if (!frame_accurate_ || passed_ == 0 || passed_ == size()) return false;
    const Frame& frame = frames_[passed_ - 1];
    return frame.important && time > frame.time && sub(time_of(passed_), time) <= important_span;
}

std::optional<GameTime> FrameWalk::way_out(GameTime goal) const noexcept {
    if (waiting()) return std::nullopt;
    const GameTime after = time_of(passed_);
    const GameTime before = std::max(time_of(passed_ - 1), sub(after, important_span + Duration{1}));
    if (goal >= after) return after;
    if (goal <= before) return before;
    return std::nullopt;
}

void FrameWalk::restart() noexcept {
    passed_ = came_from_ = came_to_ = 0;
    time_.reset();
}

void FrameWalk::clear(bool live) noexcept {
    restart();
    frames_.clear();
    live_ = live;
}

} // namespace legato::detail
