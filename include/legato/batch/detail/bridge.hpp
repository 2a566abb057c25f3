#pragma once

// What a PoseBatch keeps for ReadMode::bridge: for each slot, what core/detail/bridge keeps for a
// position and a rotation, and under the same names. It lies in columns, with what each frame reads apart from what
// only a snapshot needs. Times are seconds.

#include <legato/batch/detail/ring.hpp>
#include <legato/core/detail/bridge/field_bridge.hpp>
#include <legato/core/sample.hpp>
#include <legato/core/stamp.hpp>

#include <array>

namespace legato::detail::batch {

/// One number for each slot of a tile.
struct alignas(64) Column {
    std::array<float, tile_width> values{};

    constexpr Column() noexcept = default;
    constexpr explicit Column(float value) noexcept { values.fill(value); }
};
using Columns = std::array<Column, 3>;

/// Where a field is heading.
struct FieldCourse {
    Columns next; ///< The guessed velocity over the next interval.
    Column reach; ///< Zero while it is not guessed.
    Columns glide_direction;
    Column glide_size;
};

struct CourseTile {
    /// From the newest pose that the slot has learned from, to the newest such pose of any slot.
    Column age{1e9F};
    Column interval{SendPace{}.interval()};
    Column patience;
    FieldCourse position, rotation;
};

/// What has been learned of a field.
struct FieldFit {
    Columns velocity, change;
    Column keep{1}, bend;
    Column vv, vc, cc, vm, cm;
    Column speed2, last_speed2;
    Column surprise{bridging::first_surprise};
    Column moves, rested;
    Column known; ///< 1 if `velocity` was measured, else 0.
};

struct FitTile {
    Column gap, longest;
    Column waited;       ///< How long the clock has stood still since the slot's newest pose came.
    Column risk, weight; ///< Of the field that sets the delay.
    FieldFit position, rotation;
};

/// What learning found of all the slots together.
struct Survey {
    float risks = 0, weights = 0; ///< The weighted sum of their risks, and the sum of the weights.
    float oldest = 0;             ///< The greatest age of one that is guessed.
    float patience = 1e9F;        ///< How far the link may go on before one of those is no longer sent.
};

struct Reading;

/// The memory of bridging, and the frame that it drew last. Without that mode, it holds nothing.
class Bridge {
public:
    Bridge(std::size_t tiles, Duration cap, std::pmr::memory_resource* memory);

    [[nodiscard]] bool enabled() const noexcept { return tiles_ != 0; }
    /// Forgets every entity. One that was moved from takes its memory anew.
    void clear();

    /// The rows from `stamp` on may have changed.
    void note_write(GameTime stamp) noexcept { changed_from_ = (std::min)(changed_from_, stamp); }

    /// Draws a frame. `now` and `then` are the reads that hold, at this frame's time and at the last one's.
    void advance(const Reading& now, const Reading& then, const RenderTime& time);

    /// The poses of the last frame, and their sources. Null if it had none.
    [[nodiscard]] const Tile* poses() const noexcept { return drawn_ && !poses_.empty() ? poses_.data() : nullptr; }
    [[nodiscard]] const Source* sources() const noexcept { return sources_.data(); }
    [[nodiscard]] Foresight foresight() const noexcept { return risks_.foresight(cap_); }

private:
    std::size_t tiles_;
    Duration cap_;
    std::pmr::vector<CourseTile> courses_;
    std::pmr::vector<FitTile> fits_;
    std::pmr::vector<Tile> poses_;
    std::pmr::vector<Source> sources_;

    Survey survey_;
    RiskPool risks_;
    GameTime changed_from_ = never;
    std::optional<GameTime> learned_; ///< The stamp from which ages count back.
    GameTime time_{};                 ///< Of the last frame,
    Duration waited_{};               ///< and how long the clock had stood still by then.
    bool drawn_ = false;
};

} // namespace legato::detail::batch
