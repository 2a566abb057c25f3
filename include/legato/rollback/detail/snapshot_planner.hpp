#pragma once

#include <legato/core/tick_range.hpp>
#include <legato/rollback/detail/tick_index.hpp>
#include <legato/rollback/world_predictor_options.hpp>

#include <memory_resource>
#include <optional>
#include <vector>

namespace legato::detail {

/// The part of a WorldPredictor that knows no type of the game's: which slot holds which tick, and what a frame runs.
///
/// The *base* is the newest snapshot. The *head* is the tick that the world has reached. The *present* is the tick
/// that it should have reached, which is the head unless the cap holds that back.
class SnapshotPlanner {
public:
    /// What one frame runs.
    struct Course {
        std::optional<std::size_t> load{};
        TickRange ticks{};
        std::int64_t replayed = 0;
        bool stalled = false;
    };

    SnapshotPlanner(const WorldPredictorOptions& options, std::pmr::memory_resource* memory);

    /// The slot for the snapshot of `tick`, unless that is refused.
    std::optional<std::size_t> open(std::int64_t tick) noexcept;
    /// The verdict on one entity of the snapshot that was opened last.
    void judge(bool agrees, double distance) noexcept;
    /// A tick up to the head was run with another input than it would be now.
    void invalidate() noexcept { wrong_ = true; }

    /// Begins a frame. Gives the ticks from the base to where the world is going, whether or not they have to run.
    TickRange begin(std::int64_t present) noexcept;
    /// Ends the frame that `begin` gave `window` for.
    Course finish(TickRange window) noexcept;
    /// The slot to save a tick of the course in, if it is worth saving.
    std::optional<std::size_t> save(std::int64_t tick) noexcept;

    [[nodiscard]] std::optional<std::int64_t> base() const noexcept;
    [[nodiscard]] std::int64_t head() const noexcept { return head_; }
    /// The latest tick that is known to have come, by the pace or by a snapshot.
    [[nodiscard]] std::optional<std::int64_t> horizon() const noexcept;
    [[nodiscard]] std::size_t slot_count() const noexcept;
    [[nodiscard]] const WorldPredictorOptions& options() const noexcept { return options_; }
    [[nodiscard]] WorldPredictorStats& stats() noexcept { return stats_; }
    [[nodiscard]] const WorldPredictorStats& stats() const noexcept { return stats_; }

    /// It allocates only if it was moved from.
    void reset();

private:
    static constexpr std::int64_t vacant = INT64_MIN;

    [[nodiscard]] std::size_t closest_to(std::int64_t tick, std::optional<std::size_t> spared) const noexcept;
    std::optional<std::size_t> open_early(std::int64_t tick) noexcept;
    void settle_early() noexcept;
    void close() noexcept;

    WorldPredictorOptions options_;
    WorldPredictorStats stats_;
    std::pmr::vector<std::int64_t> ticks_; ///< Of the world in each slot.
    std::optional<std::size_t> base_;      ///< A slot.
    std::optional<std::size_t> early_;     ///< The slot of a snapshot from after the present. The next frame decides.
    std::optional<std::int64_t> present_;
    std::int64_t head_ = 0;
    bool running_ = false;  ///< The world has been loaded.
    bool wrong_ = false;    ///< The next frame must go back to the base.
    bool unjudged_ = false; ///< So it must, unless an entity of the base is judged before then.
    bool judging_ = false;  ///< Verdicts are about the base, and it had a prediction.
};

} // namespace legato::detail
