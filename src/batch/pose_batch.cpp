#include <legato/batch/pose_batch.hpp>

#include "flags.hpp"
#include "kernels.hpp"

#include <legato/core/detail/base/saturate.hpp>

#include <algorithm>
#include <numeric>

namespace legato {
namespace {

using detail::SpanAccess;
using namespace detail::batch;

/// The slot of pose `index`, which may be out of range.
std::uint64_t slot_of(const BatchPush& details, std::size_t index) {
    std::uint64_t slot = 0;
    read_slots(details, index, 1, &slot);
    return slot;
}

/// The refusals of a push that has poses but no good one. As a rule the first pose settles it.
std::optional<Stored> all_refused(const ConstPoseSpan& span, const BatchPush& details, std::size_t slots) {
    if (span.size() == 0) return std::nullopt;
    const auto poses = SpanAccess::open(span);
    const auto squared = [](const float* v, int size) { return std::inner_product(v, v + size, v, 0.0F); };
    Stored refused;
    for (std::size_t i = 0; i < span.size(); ++i) {
        const float position = squared(poses.positions[i], 3), rotation = squared(poses.rotations[i], 4);
        if (slot_of(details, i) >= slots) {
            ++refused.out_of_range;
        } else if (position + rotation < longest_squared && rotation > shortest_rotation_squared) {
            return std::nullopt;
        } else {
            ++refused.invalid;
        }
    }
    return refused;
}

bool is_news(const Absent& said, const Absent& known) {
    return said.meaning != Absent::Meaning::not_sent &&
           (said.meaning != known.meaning || said.baseline != known.baseline);
}

/// The oldest row has none before it to infer from. It keeps what it carries, unless that is gone.
void vacate_absent(Cells cells, std::size_t slots) {
    for (std::uint16_t& cell : std::span{cells.flags, slots})
        if ((cell & (flag::sent | flag::refused)) == 0) cell |= flag::blank;
}

Reading locate(const Ring& ring, Epoch epoch, const std::optional<RenderTime>& time, std::size_t count,
               const BatchRead& read) {
    LEGATO_ASSERT(read.first <= ring.slots() && count <= ring.slots() - read.first,
                  "the output reaches past the last slot of the PoseBatch");
    LEGATO_ASSERT(read.sources.empty() || read.sources.size() == count, "sources and the output differ in size");
    Reading reading{
        .first = read.first, .count = count, .sources = read.sources.empty() ? nullptr : read.sources.data()};
    if (ring.size() == 0) return reading;

    reading.ring = &ring;
    const bool timed = time && detail::same_timeline(epoch, time->epoch);
    if (!timed || time->time < ring[0].stamp) {
        reading.row = timed ? 0 : ring.size() - 1;
        reading.time = ring[reading.row].stamp;
        reading.verbatim = timed ? Source::clamped : Source::newest;
        return reading;
    }
    const std::size_t next = ring.count_before(time->time);
    reading.row = next < ring.size() && ring[next].stamp == time->time ? next : next - 1;
    reading.time = time->time;
    return reading;
}

} // namespace

PoseBatch::PoseBatch(const PoseBatchOptions& options, std::pmr::memory_resource* memory)
    : ring_{options.max_entities, options.capacity, memory} {}

Outcome PoseBatch::push(Stamp stamp, ConstPoseSpan poses, const BatchPush& details) {
    for (const IntegerSpan* span : {&details.slots, &details.teleport_counts, &details.teleports})
        LEGATO_ASSERT(span->size() == 0 || span->size() == poses.size(), "slots and marks come one for each pose");
    const auto count = [this](const Stored& stored) {
        stats_.invalid += stored.invalid;
        stats_.out_of_range += stored.out_of_range;
    };
    if (const auto refused = all_refused(poses, details, size())) {
        count(*refused);
        return Outcome::invalid;
    }
    const auto place = follow(stamp.epoch) ? ring_.place(stamp.time) : std::nullopt;
    if (!place) {
        ++stats_.stale;
        return Outcome::stale;
    }

    const std::size_t row = place->row;
    const Stored stored = kernels().store(ring_.cells(row), size(), poses, details);
    const bool says_more = is_news(details.absent, ring_[row].absent);
    if (says_more) ring_[row].absent = details.absent;
    if (says_more && row == 0 && details.absent.meaning == Absent::Meaning::gone) vacate_absent(ring_.cells(0), size());

    if (place->is_new || says_more) {
        infer(row, 0, size());
    } else {
        // A refusal changes what this row infers. A pose changes only the rows after it.
        infer_after(stored.invalid > 0 ? row : row + 1, poses.size(), details);
    }

    const bool late = row + 1 < ring_.size();
    count(stored);
    ++stats_.pushes;
    stats_.reordered += late ? 1 : 0;
    if (stored.replaced) return Outcome::replaced;
    return late ? Outcome::inserted : Outcome::added;
}

Outcome PoseBatch::despawn(Stamp stamp, std::size_t slot) {
    if (slot >= size()) {
        ++stats_.out_of_range;
        return Outcome::invalid;
    }
    if (!follow(stamp.epoch)) {
        ++stats_.stale;
        return Outcome::stale;
    }
    const auto place = ring_.place(stamp.time);
    if (!place) return despawn_late(stamp.time, slot);

    std::uint16_t& cell = ring_.cells(place->row).flags[slot];
    if ((cell & flag::despawned) != 0) return Outcome::duplicate;
    cell |= flag::despawned;
    if (place->is_new) {
        infer(place->row, 0, size());
    } else {
        infer(place->row + 1, slot, 1);
    }
    return place->row + 1 < ring_.size() ? Outcome::inserted : Outcome::added;
}

// To refuse a despawn for being late would leave its entity standing for ever.
Outcome PoseBatch::despawn_late(GameTime time, std::size_t slot) {
    const std::size_t row = ring_.count_before(time);
    const Cells cells = ring_.cells(row);
    std::uint16_t& cell = cells.flags[slot];
    // An age is a sum of floats. The margin lets a despawn that has the stamp of the last pose through.
    const float lateness = static_cast<float>(detail::sub(ring_[row].stamp, time).count()) * 0.999F;
    if ((cell & (flag::sent | flag::dead)) != 0 || ((cell & flag::carried) != 0 && cells.ages[slot] < lateness)) {
        ++stats_.stale;
        return Outcome::stale;
    }
    cell |= flag::despawned;
    infer(row + 1, slot, 1);
    return Outcome::inserted;
}

void PoseBatch::sample(const std::optional<RenderTime>& time, PoseSpan out, const BatchRead& read) const {
    kernels().sample_poses(locate(ring_, epoch_, time, out.size(), read), out);
}

void PoseBatch::sample_columns(const std::optional<RenderTime>& time, const PoseColumns& out,
                               const BatchRead& read) const {
    for (const std::span<float> column : {out.y, out.z, out.qx, out.qy, out.qz, out.qw})
        LEGATO_ASSERT(column.size() == out.x.size(), "the seven columns differ in size");
    kernels().sample_columns(locate(ring_, epoch_, time, out.x.size(), read), out);
}

void PoseBatch::sample_matrices(const std::optional<RenderTime>& time, MatrixSpan out, const BatchRead& read) const {
    kernels().sample_matrices(locate(ring_, epoch_, time, out.size(), read), out);
}

void PoseBatch::reset() noexcept {
    ring_.clear();
    epoch_ = 0;
    stats_ = {};
}

const char* PoseBatch::vector_target() noexcept { return kernels().target; }

bool PoseBatch::follow(Epoch epoch) noexcept {
    const detail::EpochStep step = detail::follow(epoch_, epoch);
    if (step == detail::EpochStep::newer) ring_.clear();
    return step != detail::EpochStep::older;
}

void PoseBatch::infer(std::size_t from_row, std::size_t first_slot, std::size_t count) {
    for (std::size_t row = std::max<std::size_t>(from_row, 1); row < ring_.size(); ++row)
        kernels().infer(ring_, row, first_slot, count);
}

// Covers only the pushed slots, so a snapshot that comes in many packets costs no more than one that comes whole.
void PoseBatch::infer_after(std::size_t row, std::size_t count, const BatchPush& details) {
    if (row >= ring_.size()) return;
    if (details.slots.size() == 0) {
        const std::size_t first = std::min(details.first, size());
        infer(row, first, std::min(count, size() - first));
    } else if (count >= size() / tile_width) {
        infer(row, 0, size());
    } else {
        for (std::size_t i = 0; i < count; ++i)
            if (const std::uint64_t slot = slot_of(details, i); slot < size())
                infer(row, static_cast<std::size_t>(slot), 1);
    }
}

} // namespace legato
