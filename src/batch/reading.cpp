// Follows the clock, places a read among the rows, and hands it to a kernel.

#include <legato/batch/pose_batch.hpp>

#include "kernels.hpp"

namespace legato {
namespace {

using detail::batch::kernels;
using detail::batch::Reading;

/// The time constant with which the delay follows what is wanted, in seconds. Any faster, and the change would show.
constexpr double delay_easing = 1;
/// A delay this close to what is wanted has arrived.
constexpr Duration least_delay_gap = std::chrono::microseconds{10};

Reading over_slots(Reading reading, std::size_t slot_count, std::size_t count, const BatchRead& read) {
    LEGATO_ASSERT(read.first <= slot_count && count <= slot_count - read.first,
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

void PoseBatch::advance(const std::optional<RenderTime>& time) {
    if (!time && playhead_) clear();
    if (!time || !follow({time->time, time->epoch})) return;

    RenderTime own = *time;
    own.time = next_playhead(*time);
    const std::optional<GameTime> last = std::exchange(playhead_, own.time);
    drop_after(detail::add(own.time, max_lead));
    if (bridge_.enabled()) bridge_.advance(played(playhead_), played(last), own);
}

Foresight PoseBatch::foresight() const noexcept {
    return bridge_.enabled() && playhead_ ? bridge_.foresight() : Foresight{};
}

// A clock runs as early as the guesses of all its views allow together. A batch that guesses worse stays behind it.
GameTime PoseBatch::next_playhead(const RenderTime& time) noexcept {
    const Duration wanted = time.outlook.extra_delay(bridge_.enabled() ? bridge_.foresight().horizon : Duration{});
    if (playhead_ && !time.jumped) {
        const Duration elapsed = detail::sub(detail::sub(time.time, stats_.delay), *playhead_);
        const Duration gap = wanted - stats_.delay;
        const double share = std::clamp(to_seconds(elapsed) / delay_easing, 0.0, 1.0);
        stats_.delay += std::chrono::abs(gap) < least_delay_gap ? gap : detail::scale(gap, share);
    } else {
        stats_.delay = wanted;
    }
    return std::max(detail::sub(time.time, stats_.delay), playhead_.value_or(detail::earliest_time));
}

Reading PoseBatch::at(GameTime time) const {
    if (ring_.size() == 0) return {};
    if (time < ring_[0].stamp) return {.ring = &ring_, .time = ring_[0].stamp, .verbatim = Source::clamped};
    Reading reading{.ring = &ring_, .row = ring_.count_until(time) - 1, .time = time};
    if (ring_.has_spare() && time >= announced_.earliest()) reading.despawned_until = time;
    return reading;
}

Reading PoseBatch::sampled(const std::optional<RenderTime>& time) const {
    if (time && detail::same_timeline(timeline_.epoch, time->epoch)) return at(time->time);
    Reading reading = at(detail::add(ring_.newest(), max_lead));
    reading.time = ring_.newest();
    reading.verbatim = Source::newest;
    return reading;
}

// Before the oldest row there was nothing, unless rows from that time have been dropped.
Reading PoseBatch::played(std::optional<GameTime> time) const {
    if (!time || ring_.size() == 0 || *time < std::min(ring_[0].stamp, ring_.first_dropped())) return {};
    return at(*time);
}

Reading PoseBatch::drawn() const {
    if (bridge_.enabled()) return bridge_.poses() != nullptr ? Reading{.ring = &ring_, .bridged = &bridge_} : Reading{};
    return mode_ == ReadMode::newest && playhead_ ? sampled(std::nullopt) : played(playhead_);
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
