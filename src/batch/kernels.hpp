#pragma once

// The line between the bookkeeping, which is compiled once, and the loops, which are compiled for each vector target.

#include <legato/batch/pose_batch.hpp>

#include <algorithm>
#include <cstring>
#include <numeric>

namespace legato::detail {

struct SpanAccess {
    template <class Float>
    struct Poses {
        Strided<Float> positions, rotations;
        QuatOrder order;
    };

    template <class Float>
    static Poses<Float> open(const BasicPoseSpan<Float>& span) noexcept {
        return {span.positions_, span.rotations_, span.order_};
    }
    static Strided<float> open(const MatrixSpan& span) noexcept { return span.matrices_; }

    /// Calls `visit(i, value)` for `count` integers from `first` on. A negative one comes out past every slot.
    template <class Visit>
    static void each(const IntegerSpan& span, std::size_t first, std::size_t count, Visit visit) noexcept {
        const auto as = [&]<class Integer>(Integer value) {
            const Strided<const std::byte> values{span.values_[first], span.values_.stride};
            for (std::size_t i = 0; i < count; ++i) {
                std::memcpy(&value, values[i], sizeof value);
                visit(i, static_cast<std::uint64_t>(std::int64_t{value}));
            }
        };
        switch (span.width_) {
        case 1: return span.signed_ ? as(std::int8_t{}) : as(std::uint8_t{});
        case 2: return span.signed_ ? as(std::int16_t{}) : as(std::uint16_t{});
        case 4: return as(std::int32_t{});
        default: return as(std::int64_t{});
        }
    }

    static void read(const IntegerSpan& span, std::size_t first, std::size_t count, std::uint64_t* out) noexcept {
        each(span, first, count, [out](std::size_t i, std::uint64_t value) { out[i] = value; });
    }

    /// Whether `count` integers from `first` on go up in ones from `start`. An empty span stands for such a run.
    static bool count_up(const IntegerSpan& span, std::size_t first, std::size_t count, std::uint64_t start) noexcept {
        std::uint64_t differences = 0;
        if (span.size() != 0)
            each(span, first, count, [&](std::size_t i, std::uint64_t value) { differences |= value ^ (start + i); });
        return differences == 0;
    }
};

namespace batch {

// Bounds on squared lengths. Inside them no blend can overflow or divide by zero; NaN fails every comparison.
inline constexpr float longest_squared = 1e36F;
inline constexpr float shortest_rotation_squared = 1e-12F;

/// The slots of `count` poses from `index` on. They may be out of range.
inline void read_slots(const BatchPush& details, std::size_t index, std::size_t count, std::uint64_t* out) noexcept {
    if (details.slot_of_each().size() != 0) return SpanAccess::read(details.slot_of_each(), index, count, out);
    std::iota(out, out + count, std::min<std::uint64_t>(details.first, UINT32_MAX) + index);
}

/// What a push found, pose by pose.
struct Stored {
    std::size_t invalid = 0, out_of_range = 0;
    bool replaced = false;
};

/// One read, placed among the rows.
struct Reading {
    const Ring* ring = nullptr; ///< Null if there is nothing to draw.
    std::size_t row = 0;        ///< The last row at or before `time`.
    GameTime time{};
    /// If not `none`, the row is drawn as it is, and this is reported for every entity.
    Source verbatim = Source::none;
    /// Slots that are announced to despawn up to this time are empty. Set only if there are some.
    std::optional<GameTime> despawned_until{};
    std::size_t first = 0, count = 0;
    Source* sources = nullptr;
    /// If not null, the frame has been drawn already, and is only copied out.
    const Bridge* bridged = nullptr;
};

inline float seconds_between(GameTime from, GameTime to) noexcept {
    return static_cast<float>(sub(to, from).count()) * 1e-9F;
}

/// One frame of bridging. Its floats are seconds.
struct BridgePass {
    CourseTile* courses = nullptr;
    FitTile* fits = nullptr;
    Tile* poses = nullptr; ///< Those of the last frame, which this one replaces. So are `sources`.
    Source* sources = nullptr;

    std::size_t width = 0; ///< The slots, rounded up to whole tiles.
    /// Even with nothing to learn, a glide may have to begin or end. In most frames none does.
    bool eventful = false;
    /// The frame lies past the newest row, which has been learned from, by no more than the cap.
    bool steady = false;
    /// Above zero if one row is new, and the last frame was guessed so far past the row before, but not past this.
    float was_ahead = 0;

    Reading now;
    Reading then;           ///< At the last frame's time. It has no ring unless this frame follows smoothly on that.
    bool rewritten = false; ///< The ring has changed since, in some other way than by newer rows.
    std::size_t first_row = 0, end_row = 0; ///< The rows to learn from.
    GameTime learned{};                     ///< The stamp from which ages count back,
    float aged = 0;                         ///< and how far that has moved since the last frame.
    float heard = 0;                        ///< How far past that stamp the link is known to have got.
    float waited = 0;                       ///< How long the clock has stood still since the last frame.
    float cap = 0;
    GlideStep step;
};

struct Kernels {
    const char* target;
    /// Writes pushed poses into a row.
    Stored (*store)(Cells cells, std::size_t slot_count, const ConstPoseSpan& poses, const BatchPush& details);
    /// Works out the cells of a row that were not sent, from the rows before it. It may cover whole tiles.
    void (*infer)(Ring& ring, std::size_t row, std::size_t first, std::size_t count);
    void (*sample_poses)(const Reading& reading, const PoseSpan& out);
    void (*sample_columns)(const Reading& reading, const PoseColumns& out);
    void (*sample_matrices)(const Reading& reading, const MatrixSpan& out);
    /// Draws a frame of bridging. The survey is of use only if it had rows to learn from.
    Survey (*bridge)(const BridgePass& frame);
};

/// The kernels for the best target of this machine.
const Kernels& kernels() noexcept;

} // namespace batch
} // namespace legato::detail
