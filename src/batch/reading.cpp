// Places a read among the rows, and hands it to a kernel.

#include <legato/batch/pose_batch.hpp>

#include "kernels.hpp"

namespace legato {
namespace {

using detail::batch::kernels;
using detail::batch::Reading;

Reading over_slots(Reading reading, std::size_t slots, std::size_t count, const BatchRead& read) {
    LEGATO_ASSERT(read.first <= slots && count <= slots - read.first,
                  "the output reaches past the last slot of the PoseBatch");
    LEGATO_ASSERT(read.sources.empty() || read.sources.size() == count, "sources and the output differ in size");
    reading.first = read.first;
    reading.count = count;
    reading.sources = read.sources.empty() ? nullptr : read.sources.data();
    return reading;
}

std::size_t length_of(const PoseColumns& out) {
    for (const std::span<float> column : {out.y, out.z, out.qx, out.qy, out.qz, out.qw})
        LEGATO_ASSERT(column.size() == out.x.size(), "the seven columns differ in size");
    return out.x.size();
}

} // namespace

Reading PoseBatch::at(GameTime time) const {
    if (ring_.size() == 0) return {};
    if (time < ring_[0].stamp) return {.ring = &ring_, .time = ring_[0].stamp, .verbatim = Source::clamped};
    Reading reading{.ring = &ring_, .row = ring_.count_until(time) - 1, .time = time};
    if (ring_.has_spare() && time >= announced_.earliest()) reading.despawned_until = time;
    return reading;
}

Reading PoseBatch::sampled(const std::optional<RenderTime>& time) const {
    if (time && detail::same_timeline(epoch_, time->epoch)) return at(time->time);
    Reading reading = at(detail::add(ring_.newest(), max_lead));
    reading.time = ring_.newest();
    reading.verbatim = Source::newest;
    return reading;
}

// Before the oldest row there was nothing, unless rows from that time have been dropped.
Reading PoseBatch::drawn() const {
    if (!playhead_ || ring_.size() == 0 || *playhead_ < std::min(ring_[0].stamp, ring_.first_dropped())) return {};
    return at(*playhead_);
}

void PoseBatch::draw(PoseSpan out, const BatchRead& read) const {
    kernels().sample_poses(over_slots(drawn(), size(), out.size(), read), out);
}

void PoseBatch::draw_columns(const PoseColumns& out, const BatchRead& read) const {
    kernels().sample_columns(over_slots(drawn(), size(), length_of(out), read), out);
}

void PoseBatch::draw_matrices(MatrixSpan out, const BatchRead& read) const {
    kernels().sample_matrices(over_slots(drawn(), size(), out.size(), read), out);
}

void PoseBatch::sample(const std::optional<RenderTime>& time, PoseSpan out, const BatchRead& read) const {
    kernels().sample_poses(over_slots(sampled(time), size(), out.size(), read), out);
}

void PoseBatch::sample_columns(const std::optional<RenderTime>& time, const PoseColumns& out,
                               const BatchRead& read) const {
    kernels().sample_columns(over_slots(sampled(time), size(), length_of(out), read), out);
}

void PoseBatch::sample_matrices(const std::optional<RenderTime>& time, MatrixSpan out, const BatchRead& read) const {
    kernels().sample_matrices(over_slots(sampled(time), size(), out.size(), read), out);
}

} // namespace legato
