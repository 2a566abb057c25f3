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
std::optional<Stored> all_refused(const ConstPoseSpan& span, const BatchPush& details, std::size_t slot_count) {
    if (span.size() == 0) return std::nullopt;
    const auto poses = SpanAccess::open(span);
    const auto squared = [](const float* v, int size) { return std::inner_product(v, v + size, v, 0.0F); };
    Stored refused;
    for (std::size_t i = 0; i < span.size(); ++i) {
        const float position = squared(poses.positions[i], 3), rotation = squared(poses.rotations[i], 4);
        if (slot_of(details, i) >= slot_count) {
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
void vacate_absent(Cells cells, std::size_t slot_count) {
    for (std::uint16_t& cell : std::span{cells.flags, slot_count})
        if ((cell & (flag::sent | flag::refused)) == 0) cell |= flag::blank;
}

} // namespace

PoseBatch::PoseBatch(const PoseBatchOptions& options, std::pmr::memory_resource* memory)
    : ring_{options.max_entities, options.capacity, memory},
      bridge_{options.mode == ReadMode::bridge ? ring_.width() / tile_width : 0, options.max_guess, memory},
      mode_{options.mode} {}

Outcome PoseBatch::push(Stamp stamp, ConstPoseSpan poses, const BatchPush& details) {
    for (const IntegerSpan* span : {&details.slot_of_each(), &details.teleport_counts, &details.teleports})
        LEGATO_ASSERT(span->size() == 0 || span->size() == poses.size(), "slots and marks come one for each pose");
    const auto count = [this](const Stored& stored) {
        stats_.invalid += stored.invalid;
        stats_.out_of_range += stored.out_of_range;
    };
    const bool bad_baseline =
        details.absent.meaning == Absent::Meaning::unchanged && details.absent.baseline >= stamp.time;
    stats_.invalid += bad_baseline ? 1U : 0U;
    if (bad_baseline && poses.size() == 0) return Outcome::invalid;
    if (const auto refused = all_refused(poses, details, size())) {
        count(*refused);
        return Outcome::invalid;
    }
    const auto place = follow(stamp) ? place_snapshot(stamp.time) : std::nullopt;
    if (!place) {
        ++stats_.stale;
        return Outcome::stale;
    }

    const std::size_t row = place->row;
    bridge_.note_write(stamp.time);
    const Stored stored = kernels().store(ring_.cells(row), size(), poses, details);
    const bool says_more = !bad_baseline && is_news(details.absent, ring_[row].absent);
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
    stats_.reordered += late ? 1U : 0U;
    if (stored.replaced) return Outcome::replaced;
    return late ? Outcome::inserted : Outcome::added;
}

Outcome PoseBatch::despawn(Stamp stamp, std::size_t slot) {
    if (slot >= size()) {
        ++stats_.out_of_range;
        return Outcome::invalid;
    }
    if (!follow(stamp)) {
        ++stats_.stale;
        return Outcome::stale;
    }
    if (stamp.time == detail::never) return Outcome::added; // It will never come.
    if (stamp.time <= ring_.newest()) return place_despawn(stamp.time, slot);
    const Outcome outcome = announced_.add(ring_, slot, stamp.time);
    stats_.premature += outcome == Outcome::full ? 1U : 0U;
    return outcome == Outcome::full ? Outcome::premature : outcome;
}

std::optional<Ring::Place> PoseBatch::place_snapshot(GameTime time) {
    if (const std::size_t behind = ring_.count_until(time); ring_.full() && behind < ring_.size()) {
        // The oldest row is about to be dropped, so it has no vote.
        const detail::Crowd crowd{behind > 0 ? behind - 1 : 0, ring_.size() - behind, ring_[behind].stamp,
                                  ring_.newest()};
        if (guard_.outvotes(time, crowd)) {
            stats_.premature += crowd.ahead;
            ring_.truncate(behind);
        }
    }
    if (ring_.has_spare() && ring_.capacity() == 2 && time > ring_.newest()) drop_after(time); // A blend needs both.
    if (ring_.has_spare() && time >= announced_.earliest()) place_announced(time);
    return ring_.place(time);
}

void PoseBatch::drop_after(GameTime limit) {
    const std::size_t kept = ring_.count_until(limit);
    stats_.premature += ring_.size() - kept;
    ring_.truncate(kept);
    if (!ring_.has_spare() || announced_.latest() <= limit) return;
    announced_.remove_if(ring_, [&](std::size_t /*slot*/, GameTime time) {
        stats_.premature += time > limit ? 1U : 0U;
        return time > limit;
    });
    if (announced_.earliest() == detail::never) ring_.release_spare();
}

// When none is left for later, the spare itself becomes the row of the last, so that no further row is dropped.
void PoseBatch::place_announced(GameTime until) {
    const GameTime latest = announced_.latest();
    if (announced_.earliest() < latest && ring_.capacity() > 2) {
        announced_.remove_if(ring_, [&](std::size_t slot, GameTime time) {
            if (time > until || time == latest) return false;
            place_despawn(time, slot);
            return true;
        });
    }
    if (latest > until) return;

    for (std::uint16_t& cell : std::span{ring_.spare().flags, ring_.width()})
        cell = cell != 0 ? flag::blank | flag::despawned : flag::blank;
    ring_.append_spare(latest);
    announced_.clear();
    bridge_.note_write(latest);
    infer(ring_.size() - 1, 0, size());
}

Outcome PoseBatch::place_despawn(GameTime time, std::size_t slot) {
    const auto place = ring_.place(time);
    if (!place) return despawn_late(time, slot);

    std::uint16_t& cell = ring_.cells(place->row).flags[slot];
    if ((cell & flag::despawned) != 0) return Outcome::duplicate;
    cell |= flag::despawned;
    bridge_.note_write(time);
    if (place->is_new) {
        infer(place->row, 0, size());
    } else {
        infer(place->row, slot, 1);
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
    bridge_.note_write(time);
    infer(row, slot, 1);
    return Outcome::inserted;
}

void PoseBatch::reset() noexcept {
    ring_.restore();
    clear();
    timeline_ = {};
    stats_ = {};
}

const char* PoseBatch::vector_target() noexcept { return kernels().target; }

bool PoseBatch::follow(Stamp stamp) {
    if (ring_.hollow()) reset();
    const detail::EpochStep step = detail::follow(timeline_, stamp);
    if (step == detail::EpochStep::newer) clear();
    return step != detail::EpochStep::older;
}

void PoseBatch::clear() {
    ring_.clear();
    announced_.clear();
    bridge_.clear();
    guard_.reset();
    playhead_.reset();
}

void PoseBatch::infer(std::size_t from_row, std::size_t first_slot, std::size_t count) {
    for (std::size_t row = std::max<std::size_t>(from_row, 1); row < ring_.size(); ++row)
        kernels().infer(ring_, row, first_slot, count);
}

// Covers only the pushed slots, so a snapshot that comes in many packets costs no more than one that comes whole.
void PoseBatch::infer_after(std::size_t row, std::size_t count, const BatchPush& details) {
    if (row >= ring_.size()) return;
    if (details.slot_of_each().size() == 0) {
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

void PoseBatch::validate() const {
    ring_.validate();
    if (ring_.hollow()) return;
    LEGATO_ASSERT(ring_.has_spare() == (announced_.earliest() != detail::never), "the spare is for announcements");
    if (!ring_.has_spare()) return;

    GameTime earliest = detail::never;
    for (std::size_t slot = 0; slot < size(); ++slot) {
        const Announcements::Times times = Announcements::of(ring_, slot);
        LEGATO_ASSERT(times.count <= times.at.size(), "a slot counts more announcements than it has room for");
        for (std::size_t i = 0; i < times.count; ++i) {
            LEGATO_ASSERT(times.at[i] > (i == 0 ? ring_.newest() : times.at[i - 1]), "announcements follow the rows");
            LEGATO_ASSERT(times.at[i] <= announced_.latest(), "an announcement lies past the latest");
            earliest = std::min(earliest, times.at[i]);
        }
    }
    LEGATO_ASSERT(earliest == announced_.earliest(), "the earliest announcement is not the one noted");
}

} // namespace legato
