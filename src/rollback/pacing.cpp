#include <legato/rollback/detail/pacing.hpp>

#include <legato/core/detail/base/saturate.hpp>

#include <algorithm>

namespace legato::detail {

std::int64_t Metronome::begin_frame(LocalTime now, std::int64_t most) noexcept {
    elapsed_ = std::max(sub(now, now_.value_or(now)), Duration::zero());
    now_ = now;
    owed_ = stalled_ ? std::max(elapsed_, length_) : add(owed_, elapsed_);

    // Frames of about a tick would flicker between none and two when they end near a tick's edge.
    const Duration slack = length_ / 8;
    const bool in_step =
        std::chrono::abs(elapsed_ - length_) <= 2 * slack && owed_ >= length_ - slack && owed_ < 2 * length_ + slack;
    const std::int64_t due = in_step ? 1 : owed_ / length_;
    owed_ -= due * length_;
    return std::min(due, most);
}

void Metronome::end_frame(bool stalled, double speed) noexcept {
    stalled_ = stalled;
    alpha_ = stalled ? 1 : std::clamp(quotient(owed_, length_), 0.0, 1.0);
    length_ = std::max(scale(interval_, 1 / speed), Duration{1});
}

LocalTime Metronome::next_tick_time() const noexcept {
    if (!now_) return {};
    return add(*now_, stalled_ ? length_ : std::max(length_ - owed_, Duration::zero()));
}

void LeadMeter::measure(std::int64_t lead) noexcept {
    std::int16_t& oldest = leads_[next_];
    sum_ -= oldest;
    oldest = static_cast<std::int16_t>(std::clamp<std::int64_t>(lead, INT16_MIN, INT16_MAX));
    sum_ += oldest;
    next_ = (next_ + 1) % leads_.size();
    count_ = std::min(count_ + 1, leads_.size());
}

void LeadMeter::observe(std::int64_t their_tick, float their_lead) noexcept {
    if (their_tick_ && their_tick < *their_tick_) return;
    their_tick_ = their_tick;
    their_lead_ = their_lead;
}

double LeadMeter::lead() const noexcept { return count_ == 0 ? 0 : sum_ / static_cast<double>(count_); }

std::optional<double> LeadMeter::ahead() const noexcept {
    if (count_ == 0 || !their_tick_) return std::nullopt;
    return (lead() - static_cast<double>(their_lead_)) / 2;
}

double speed_when(double ahead) noexcept {
    constexpr double stretch_per_tick = 0.03, most_stretch = 0.02; // Too little to see or hear.
    return 1 / (1 + std::clamp(stretch_per_tick * ahead, -most_stretch, most_stretch));
}

} // namespace legato::detail
