#pragma once

// The clock keeps the newest packet ahead of render time. An entity that is not in every packet needs more delay
// than that, and this is where a scene learns how much.

#include <legato/core/detail/base/saturate.hpp>
#include <legato/core/stamp.hpp>
#include <legato/remote/scene_options.hpp>

#include <algorithm>
#include <array>

namespace legato::detail {

/// Where time stood in the last frame, and where it stands in this one.
struct TimeStep {
    GameTime before = earliest_time, now = earliest_time;
};

/// What bridging does to a group's learned delay.
struct DelayChange {
    Duration extra{};  ///< It needs this much more, because the clock runs too early for it.
    Duration spared{}; ///< It can do without this much, because it guesses over the gaps between its own updates.
};
using DelayChanges = std::array<DelayChange, max_delay_groups>;

/// Learns the delay that one group needs.
class DelayLearner {
public:
    /// An entity was updated after `gap`.
    void note_update(Duration gap) noexcept { watched_ += static_cast<double>(gap.count()); }
    /// With no extra delay, it would have stood still for `overdue`, which is above zero.
    void note_overdue(Duration overdue, Duration limit) noexcept;
    /// Forgets a little, and gives the delay to aim for.
    Duration advance(Duration elapsed, Duration limit) noexcept;

private:
    static constexpr std::size_t bins = 256;

    std::array<float, bins> overdue_{}; ///< Recent updates, by how overdue they were, from zero to the limit.
    std::size_t used_ = 0;              ///< The bins from here on are empty.
    std::size_t chosen_ = 0;            ///< The delay, in bins.
    double watched_ = 0;                ///< Recent entity-nanoseconds.
};

class DelayGroups {
public:
    explicit DelayGroups(const SceneOptions& options);

    /// An entity's newest stamp went from `previous` to `stamp`. Returns true if it had been kept waiting.
    [[nodiscard]] bool note_update(std::size_t group, GameTime previous, GameTime stamp) noexcept {
        // A second update within one frame says nothing of how long the entity would have waited.
        if (previous > newest_) return false;
        groups_[group].learner.note_update(sub(stamp, previous));
        return previous < (std::min)(clock_.now, newest_);
    }
    /// That wait was no rest, so more delay would have spared it.
    void note_wait(std::size_t group, GameTime previous) noexcept {
        groups_[group].learner.note_overdue(sub((std::min)(clock_.now, newest_), previous), limit_);
    }

    /// For the next `advance`. They leave a fixed delay alone.
    void set_changes(const DelayChanges& changes) noexcept { changes_ = changes; }

    /// `newest` is the latest time that packets are known to have reached. A wait past that is the network's doing, and
    /// the clock's to mend. While the clock stands still, each group plays on until it has caught up with it.
    void advance(const RenderTime& time, GameTime newest) noexcept;

    [[nodiscard]] bool started() const noexcept { return started_; }
    /// It never goes back.
    [[nodiscard]] GameTime clock() const noexcept { return clock_.now; }
    [[nodiscard]] TimeStep step(std::size_t group) const noexcept { return groups_[group].step; }
    [[nodiscard]] Duration delay(std::size_t group) const noexcept { return groups_[group].delay; }

    /// The next time of an entity that is at `time` and out of step with its group: it runs a little slow or fast.
    [[nodiscard]] GameTime chase(GameTime time, std::size_t group) const noexcept;

    void reset() noexcept;

private:
    struct Group {
        TimeStep step;
        Duration delay{};
        std::optional<Duration> fixed;
        DelayLearner learner;
    };

    std::array<Group, max_delay_groups> groups_;
    DelayChanges changes_{};
    TimeStep clock_;
    GameTime newest_ = earliest_time;
    Duration waited_{};      ///< As the clock last gave it.
    Duration waited_step_{}; ///< By how much that grew in this frame.
    Duration limit_;
    bool started_ = false;
};

} // namespace legato::detail
