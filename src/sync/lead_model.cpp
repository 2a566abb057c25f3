#include <legato/sync/detail/lead_model.hpp>

#include "recent.hpp"

#include <legato/core/detail/base/saturate.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace legato::detail {
namespace {

using namespace std::chrono_literals;

// Only the shares of the memories are fitted, to the recorded networks.

/// The floor is the second lowest of the slices, so one wild report does not move it.
constexpr Duration slice_length = 100ms;
/// About how long a client takes to hear of a slower route and stretch to it.
constexpr std::size_t reaction_slices = 3;

/// The next transit is taken to be like those of three spans of the past, in these shares. The shares are a broad
/// optimum: doubling or halving one moves delay + price * missed by a few percent.
struct Memory {
    double seconds;
    float weight;
};
constexpr Memory recent_memory{0.2, 0.3F};
constexpr std::array<Memory, 2> memories{{{8.0, 0.3F}, {60.0, 0.4F}}};

constexpr double frame_memory_seconds = 4;

/// Mass this small decides nothing, and left to decay it would become denormal, which is slow.
constexpr float negligible_mass = 1e-12F;

template <std::size_t Size>
void decay(std::array<float, Size>& masses, float kept) noexcept {
    for (float& mass : masses) mass = mass > negligible_mass ? mass * kept : 0;
}

float kept_after(Duration elapsed, double fading_seconds) noexcept {
    return static_cast<float>(std::exp(-to_seconds(elapsed) / fading_seconds));
}

std::size_t bin_of(Duration excess) noexcept {
    return static_cast<std::size_t>(std::clamp<std::int64_t>(excess / LeadModel::bin_width, 0, LeadModel::bins - 1));
}

/// Adds `part`, scaled to a total of `weight`.
template <std::size_t Size>
void mix_in(std::array<float, Size>& whole, const std::array<float, Size>& part, float weight) noexcept {
    const float total = std::accumulate(part.begin(), part.end(), 0.0F);
    if (total <= 0) return;
    for (std::size_t bin = 0; bin < Size; ++bin) whole[bin] += part[bin] * (weight / total);
}

} // namespace

void LeadModel::add_transit(LocalTime now, Duration transit, bool arrived) noexcept {
    if (arrived) update_floor(now, transit);
    if (!floor_) return;
    while (recent_count_ == recent_.size() || (recent_count_ > 0 && slices_ - recent(0).slice >= lows_.size()))
        retire_oldest();

    Duration low = transit;
    for (std::size_t back = 0; back < reaction_slices; ++back)
        low = std::min(low, lows_[(slices_ + lows_.size() - back) % lows_.size()]);
    recent_[(first_recent_ + recent_count_++) % recent_.size()] = {transit, *floor_, low, slices_};
}

void LeadModel::forget_floor() noexcept {
    floor_.reset();
    slices_ = 0;
    recent_count_ = 0;
}

void LeadModel::update_floor(LocalTime now, Duration transit) noexcept {
    const std::int64_t place = now.time_since_epoch() / slice_length;
    if (std::exchange(slice_place_, place) != place || slices_ == 0) {
        lows_[++slices_ % lows_.size()] = transit;
        for (std::size_t i = 0; i < memories.size(); ++i)
            decay(excess_[i], kept_after(slice_length, memories[i].seconds));
    }
    if (slices_ == 1) lows_.fill(std::min(transit, floor_.value_or(transit)));
    Duration& low = lows_[slices_ % lows_.size()];
    low = std::min(low, transit);
    floor_ = ranked(lows_, lows_.size(), 1);
}

/// By now the floor has had time to follow. If it rose, the route changed, and only the transits that came before
/// the client could react are jitter to guard against.
void LeadModel::retire_oldest() noexcept {
    const Transit& oldest = recent(0);
    const std::size_t bin = bin_of(sub(oldest.length, std::max(oldest.floor, std::min(oldest.low, *floor_))));
    for (Histogram& histogram : excess_) histogram[bin] += 1;
    first_recent_ = (first_recent_ + 1) % recent_.size();
    --recent_count_;
}

const LeadModel::Transit& LeadModel::recent(std::size_t index) const noexcept {
    return recent_[(first_recent_ + index) % recent_.size()];
}

LeadModel::Histogram LeadModel::expected_excess() const noexcept {
    Histogram lately{}, expected{};
    for (std::size_t i = 0; i < recent_count_; ++i) {
        const Duration age = slice_length * static_cast<std::int64_t>(slices_ - recent(i).slice);
        lately[bin_of(sub(recent(i).length, *floor_))] += kept_after(age, recent_memory.seconds);
    }
    mix_in(expected, lately, recent_memory.weight);
    for (std::size_t i = 0; i < memories.size(); ++i) mix_in(expected, excess_[i], memories[i].weight);
    return expected;
}

void LeadModel::add_frame(Duration length) noexcept {
    // A tick is as likely to begin at one instant of a frame as at another. No margin would cover a longer hitch.
    const double reach = to_seconds(length) / to_seconds(bin_width);
    if (reach > static_cast<double>(waits_.size())) return;
    decay(waits_, kept_after(length, frame_memory_seconds));
    for (std::size_t bin = 0; static_cast<double>(bin) < reach; ++bin)
        waits_[bin] += static_cast<float>(std::min(reach - static_cast<double>(bin), 1.0));
}

Duration LeadModel::best_margin(Duration price, Duration least, Duration most) const noexcept {
    // beyond[i]: the share of transits that are i bins over the floor, or more.
    Histogram beyond = expected_excess();
    std::partial_sum(beyond.rbegin(), beyond.rend(), beyond.rbegin());

    // missed[i]: the same, once the wait for a frame is added.
    std::array<float, bins> missed{};
    const float all_waits = std::accumulate(waits_.begin(), waits_.end(), 0.0F);
    for (std::size_t wait = 0; wait < waits_.size(); ++wait) {
        const float share = all_waits > 0 ? waits_[wait] / all_waits : static_cast<float>(wait == 0);
        if (share == 0) continue;
        for (std::size_t bin = 0; bin < bins; ++bin) missed[bin] += share * beyond[bin > wait ? bin - wait - 1 : 0];
    }

    Duration best = least;
    double lowest = std::numeric_limits<double>::max();
    for (std::int64_t bin = least / bin_width; bin <= most / bin_width; ++bin) {
        const double percent = 100 * static_cast<double>(missed[static_cast<std::size_t>(bin)]);
        const double cost = to_seconds(bin * bin_width) + to_seconds(price) * percent;
        if (cost >= lowest) continue;
        lowest = cost;
        best = std::max(bin * bin_width, least);
    }
    return best;
}

} // namespace legato::detail
