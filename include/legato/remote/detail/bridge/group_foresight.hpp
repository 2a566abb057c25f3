#pragma once

#include <legato/core/detail/bridge/field_bridge.hpp>
#include <legato/core/stamp.hpp>
#include <legato/remote/detail/scene/delay_groups.hpp>

namespace legato::detail {

/// How well each delay group of a scene is guessed, and what that means for its delay.
class GroupForesight {
public:
    explicit GroupForesight(const SceneOptions& options);

    /// How far the group may be guessed. Zero if it holds.
    [[nodiscard]] Duration cap(std::size_t group) const noexcept { return groups_[group].cap; }
    /// For the entities of the frame that is being drawn.
    [[nodiscard]] RiskPool& risks(std::size_t group) noexcept { return groups_[group].risks; }
    void close_frame() noexcept;

    /// That of the group on screen which is guessed best. The clock runs for it, and the others stay behind.
    [[nodiscard]] Foresight best() const noexcept;

    /// Moves on to a frame, which `bridges` or holds.
    [[nodiscard]] DelayChanges advance(const RenderTime& time, bool bridges) noexcept;

    void reset() noexcept;

private:
    struct Group {
        RiskPool risks;
        Duration cap{}, extra{};
    };

    std::array<Group, max_delay_groups> groups_;
    std::optional<GameTime> time_;
};

} // namespace legato::detail
