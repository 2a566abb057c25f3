#pragma once

#include <legato/batch/detail/announcements.hpp>
#include <legato/batch/detail/bridge.hpp>
#include <legato/batch/detail/ring.hpp>
#include <legato/batch/spans.hpp>
#include <legato/core/absence.hpp>
#include <legato/core/detail/store/stamp_guard.hpp>
#include <legato/core/detail/store/validate.hpp>
#include <legato/core/foresight.hpp>
#include <legato/core/outcome.hpp>
#include <legato/core/sample.hpp>
#include <legato/core/stamp.hpp>

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <span>

namespace legato {

/// The size of a PoseBatch, and how it draws.
struct PoseBatchOptions {
    /// The number of slots. The game gives each entity one, counted from 0. From 1 to 2^24.
    std::size_t max_entities = 1024;
    /// How many stamps are kept, from 2 to 1024. They must span the clock's delay, or reads are clamped:
    /// delay times send rate, plus 2. Each costs 34 bytes for each slot.
    std::size_t capacity = default_capacity;
    /// What `draw` does past an entity's newest pose. `bridge` costs 285 bytes for each slot. With no velocity to go
    /// by, `extrapolate` holds.
    ReadMode mode = ReadMode::hold;
    /// How far `ReadMode::bridge` may guess past an entity's newest pose. It stops sooner where guesses are poor.
    Duration max_guess = default_max_guess;
};

// Qt defines `slots` as nothing.
#pragma push_macro("slots")
#undef slots

/// What a push says beside its poses. Each span is empty, or has one element for each pose.
struct BatchPush {
    /// The slot of each pose, in any order. Without them the poses fill consecutive slots.
    IntegerSpan slots{};
    /// The first of those consecutive slots.
    std::size_t first = 0;
    /// As `Marks::teleport_count`: nothing blends between two poses whose counts differ in their low 8 bits.
    IntegerSpan teleport_counts{};
    /// As `Marks::teleport`: nothing blends into a pose for which this is not 0.
    IntegerSpan teleports{};
    /// What it means that a slot is in no push with this stamp. Said in one of them, it holds for all.
    Absent absent = Absent::not_sent();

    /// `slots` by another name, for code in which Qt has made that word a macro.
    [[nodiscard]] IntegerSpan& slot_of_each() noexcept { return slots; }
    /// The same, to read.
    [[nodiscard]] const IntegerSpan& slot_of_each() const noexcept { return slots; }
};

#pragma pop_macro("slots")

/// Which slots a read covers, and where it tells how each pose was made.
struct BatchRead {
    /// The slot that goes to the start of the output. The output's size gives the number of slots.
    std::size_t first = 0;
    /// Empty, or one for each element of the output. `Source::none` means that the slot has no entity at that time.
    std::span<Source> sources{};
};

/// The counters run from construction or reset(), across epochs.
struct PoseBatchStats {
    std::uint64_t pushes = 0;    ///< Calls of push that were taken.
    std::uint64_t reordered = 0; ///< Those of them that came after a newer stamp.
    std::uint64_t stale = 0;     ///< Pushes and despawns refused as too old, or as from an earlier epoch.
    /// Poses refused: not finite, 1e18 or more from the origin, or with a zero rotation. Also impossible baselines.
    std::uint64_t invalid = 0;
    std::uint64_t out_of_range = 0; ///< Poses and despawns refused because there is no such slot.
    std::uint64_t premature = 0;    ///< Snapshots and despawns dropped for lying too far ahead.
    /// How far the last frame was drawn behind the clock. It is zero unless views that guess better share that clock.
    Duration delay{};
};

/// The recent poses of many entities, all sampled in one call on the best vector instructions of the machine.
/// Each slot reads as a History of its own would: positions blend linearly and rotations along the shortest arc,
/// and past its newest pose an entity holds. It appears when render time reaches its first pose.
/// All memory is taken at construction. Any number of threads may sample at once, while none pushes.
class PoseBatch {
public:
    /// Uses the default options.
    PoseBatch() : PoseBatch{PoseBatchOptions{}} {}
    /// Takes all its memory from `memory`.
    explicit PoseBatch(const PoseBatchOptions& options,
                       std::pmr::memory_resource* memory = std::pmr::get_default_resource());

    /// Takes a snapshot, or a part of one: pushes with one stamp add up, and may come in any order.
    /// `replaced` tells that some slot already had a pose at this stamp. Rotations are normalised.
    /// A bad pose or slot is refused alone, and counted, and its entity is taken as not sent.
    /// So is a baseline that is not before `stamp`. Only if nothing else is left is the push refused, as `invalid`.
    Outcome push(Stamp stamp, ConstPoseSpan poses, const BatchPush& details = {});

    /// The entity in `slot` vanishes when render time reaches `stamp`. A pose with a later stamp starts a new one.
    /// If no snapshot has this stamp, it uses up one of the `capacity` stamps. All such stamps past the newest snapshot
    /// share one. If it is too old to be kept, the entity ends at the oldest stamp, unless it has been sent since.
    Outcome despawn(Stamp stamp, std::size_t slot);

    /// Once a frame, after the frame's pushes, with the clock's answer. It follows the clock as a Scene does: a time
    /// that goes back counts as standing still, and a new epoch, or no time after there was one, empties the batch.
    void advance(const std::optional<RenderTime>& time);

    /// How well it has been guessing, for `RenderClock::advance`. It is `{}` unless it bridges and has had a frame.
    [[nodiscard]] Foresight foresight() const noexcept;

    /// Writes the poses of the frame that `advance` began, and nothing else in the game's structs.
    /// An empty slot gives `Pose{}`.
    void draw(PoseSpan out, const BatchRead& read = {}) const;
    /// The same, as columns.
    void draw_columns(const PoseColumns& out, const BatchRead& read = {}) const;
    /// The same, as model matrices. An empty slot gives all zeros, so an instanced draw shows nothing of it.
    void draw_matrices(MatrixSpan out, const BatchRead& read = {}) const;

    /// Writes the poses at any `time`, as `draw` does, and needs no `advance`. It holds in every mode.
    /// Before the oldest stamp, that snapshot is drawn, as `clamped`. With no time, or one from another epoch,
    /// the newest poses are drawn, as `newest`.
    void sample(const std::optional<RenderTime>& time, PoseSpan out, const BatchRead& read = {}) const;
    /// The same, as columns.
    void sample_columns(const std::optional<RenderTime>& time, const PoseColumns& out,
                        const BatchRead& read = {}) const;
    /// The same, as model matrices.
    void sample_matrices(const std::optional<RenderTime>& time, MatrixSpan out, const BatchRead& read = {}) const;

    /// The number of slots.
    [[nodiscard]] std::size_t size() const noexcept { return ring_.slot_count(); }
    /// Figures for a net graph.
    [[nodiscard]] PoseBatchStats stats() const noexcept { return stats_; }
    /// As newly made. A batch that was moved from takes its memory anew, here or at its next write.
    void reset() noexcept;

    /// The instruction set that was chosen on this machine, by Highway's name for it: "AVX2", "NEON" and so on.
    [[nodiscard]] static const char* vector_target() noexcept;

private:
    friend detail::Inspector;

    // Writing, in pose_batch.cpp.
    bool follow(Stamp stamp);
    void clear();
    std::optional<detail::batch::Ring::Place> place_snapshot(GameTime time);
    void drop_after(GameTime limit);
    void place_announced(GameTime until);
    Outcome place_despawn(GameTime time, std::size_t slot);
    Outcome despawn_late(GameTime time, std::size_t slot);
    void infer(std::size_t from_row, std::size_t first_slot, std::size_t count);
    void infer_after(std::size_t row, std::size_t count, const BatchPush& details);
    void validate() const;

    // Reading, in reading.cpp.
    [[nodiscard]] GameTime next_playhead(const RenderTime& time) noexcept;
    [[nodiscard]] detail::batch::Reading at(GameTime time) const;
    [[nodiscard]] detail::batch::Reading sampled(const std::optional<RenderTime>& time) const;
    [[nodiscard]] detail::batch::Reading played(std::optional<GameTime> time) const;
    [[nodiscard]] detail::batch::Reading drawn() const;

    detail::batch::Ring ring_;
    detail::batch::Announcements announced_;
    detail::batch::Bridge bridge_;
    detail::StampGuard guard_;
    std::optional<GameTime> playhead_; ///< The time that the frame shows, which is `stats_.delay` behind the clock's.
    ReadMode mode_;
    detail::TimelineId timeline_;
    PoseBatchStats stats_;
};

} // namespace legato
