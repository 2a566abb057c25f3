#pragma once

// Part of audio_clock.cpp, its only user.

#include <legato/playback/detail/offset_fit.hpp>

#include <algorithm>
#include <utility>

namespace legato::detail {
namespace {

constexpr double peak_interval = 0.25; // Over two of the longest buffers.
constexpr double top_share = 0.7;      // The peaks above this share may be wild.
constexpr std::size_t step_peaks = 3, least_peaks_for_drift = 6;

} // namespace

void OffsetFit::pass(double seconds) noexcept {
    now_ += seconds;
    offset_ += drift_ * seconds;
}

void OffsetFit::restart(double offset) noexcept {
    count_ = 0;
    batch_ = {};
    now_ = 0;
    offset_ = offset;
    drift_ = known_drift_;
}

void OffsetFit::observe(double offset) noexcept {
    collect({now_, offset});
    if (count_ == 0) offset_ = std::max(offset_, offset);
    if (now_ - batch_.opened < peak_interval) return;

    keep_newest(capacity - 1);
    peaks_[count_++] = peak_of_batch();
    batch_ = {};
    // A drift that is not yet believed looks like a step too, but not against the older peaks' own slope.
    if (count_ >= least_peaks_for_drift + step_peaks && stepped(drift_) && stepped(slope(count_ - step_peaks)))
        keep_newest(step_peaks);
    fit_drift();
    offset_ = quantile(0, count_, drift_, top_share);
}

void OffsetFit::collect(Peak report) noexcept {
    if (batch_.count++ == 0) {
        batch_ = {now_, 1, report, report, report};
    } else if (report.offset > carried(batch_.highest, drift_)) {
        batch_.second = std::exchange(batch_.highest, report);
    } else if (batch_.count == 2 || report.offset > carried(batch_.second, drift_)) {
        batch_.second = report;
    }
    if (report.offset < carried(batch_.lowest, drift_)) batch_.lowest = report;
}

// A report that stands alone above the rest was read across a mix, and is a buffer early.
OffsetFit::Peak OffsetFit::peak_of_batch() const noexcept {
    const double second = carried(batch_.second, drift_), rest = second - carried(batch_.lowest, drift_);
    const bool alone = batch_.count > 4 && carried(batch_.highest, drift_) - second > 0.001 + rest / 2;
    return alone ? batch_.second : batch_.highest;
}

double OffsetFit::carried(Peak peak, double drift) const noexcept { return peak.offset + drift * (now_ - peak.at); }

double OffsetFit::quantile(std::size_t from, std::size_t to, double drift, double share) const noexcept {
    std::array<double, capacity> offsets{};
    double* const end = std::transform(peaks_.data() + from, peaks_.data() + to, offsets.data(),
                                       [&](Peak peak) { return carried(peak, drift); });
    double* const nth = offsets.data() + static_cast<std::size_t>(share * static_cast<double>(to - from));
    std::nth_element(offsets.data(), nth, end);
    return *nth;
}

double OffsetFit::spread(std::size_t to, double drift) const noexcept {
    return quantile(0, to, drift, top_share) - quantile(0, to, drift, 0.2);
}

void OffsetFit::keep_newest(std::size_t count) noexcept {
    if (count >= count_) return;
    std::copy(peaks_.data() + (count_ - count), peaks_.data() + count_, peaks_.data());
    count_ = count;
}

// After a short underrun or a skip, the newest peaks all lie well to one side of the line.
bool OffsetFit::stepped(double drift) const noexcept {
    const std::size_t older = count_ - step_peaks;
    const double line = quantile(0, older, drift, top_share), margin = 0.002 + 3 * spread(older, drift);
    return quantile(older, count_, drift, 0) > line + margin || quantile(older, count_, drift, 0.99) < line - margin;
}

// Tukey's resistant line: the slope at which the older and the newer half stand equally high.
double OffsetFit::slope(std::size_t to) const noexcept {
    constexpr double steepest = 0.02;
    double low = -steepest, high = steepest;
    for (int halving = 0; halving < 12; ++halving) {
        const double middle = (low + high) / 2;
        (quantile(to / 2, to, middle, top_share) > quantile(0, to / 2, middle, top_share) ? low : high) = middle;
    }
    return (low + high) / 2;
}

// Weighs the slope's doubt against how far crystals usually differ. A slope far beyond doubt is taken whole.
void OffsetFit::fit_drift() noexcept {
    drift_ = known_drift_;
    if (count_ < least_peaks_for_drift) return;
    constexpr double usual_drift = 200e-6, least_noise = 0.0005;
    const double found = slope(count_), change = found - known_drift_;
    const double span = peaks_[count_ - 1].at - peaks_[0].at, noise = least_noise + spread(count_, found);
    const double doubt = 12 * noise * noise / (static_cast<double>(count_) * span * span);
    const double belief = usual_drift * usual_drift + std::max(change * change - 6 * doubt, 0.0);
    drift_ += change * belief / (belief + doubt);
    if (count_ >= capacity / 2) known_drift_ = drift_;
}

} // namespace legato::detail
