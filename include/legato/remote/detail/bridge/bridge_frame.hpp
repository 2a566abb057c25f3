#pragma once

#include <legato/core/detail/bridge/field_bridge.hpp>
#include <legato/core/stamp.hpp>

namespace legato::detail {

/// What the entities of one frame share.
class BridgeFrame {
public:
    /// `heard` is the latest time that the view's own packets have reached.
    void advance(const RenderTime& time, GameTime heard) noexcept;

    [[nodiscard]] const GlideStep& step() const noexcept { return step_; }
    /// Goes up by one for a frame that follows smoothly on the last, and by more for any other.
    [[nodiscard]] std::uint32_t number() const noexcept { return number_; }
    [[nodiscard]] GameTime heard() const noexcept { return heard_; }
    [[nodiscard]] Duration waited() const noexcept { return waited_; }
    /// The clock has stood still since the last frame.
    [[nodiscard]] bool has_waited() const noexcept { return has_waited_; }

    /// The next frame does not follow on the last.
    void interrupt() noexcept { ++number_; }

private:
    GlideStep step_;
    GameTime time_ = earliest_time, heard_ = earliest_time;
    Duration waited_{};
    std::uint32_t number_ = 1;
    bool has_waited_ = false;
};

} // namespace legato::detail
