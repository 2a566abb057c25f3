#include "formats/trace/draft.hpp"

#include "formats/trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace legato::formats {

double median(std::vector<double> values) {
    const auto middle = values.begin() + static_cast<std::ptrdiff_t>((values.size() - 1) / 2);
    std::ranges::nth_element(values, middle);
    return *middle;
}

void Draft::add(const DraftProbe& probe) {
    constexpr double max_ms = 1e15; // Past this, a double no longer holds the milliseconds.
    if (probes.size() == max_rows) fail(probe.line, fmt::format("too many probes: the limit is {}", max_rows));
    if (!(std::abs(probe.sent_ms) <= max_ms) || !(std::abs(probe.delay_ms.value_or(0)) <= max_ms)) {
        fail(probe.line, "a time is too large to be in milliseconds");
    }
    probes.push_back(probe);
}

void Draft::sort() {
    if (probes.empty()) fail("it holds no probes");
    const auto order = [](const DraftProbe& probe) { return std::pair{probe.sent_ms, probe.line}; };
    if (!std::ranges::is_sorted(probes, {}, order)) std::ranges::sort(probes, {}, order);
    const std::chrono::duration<double, std::milli> span{probes.back().sent_ms - probes.front().sent_ms};
    if (span > max_trace_duration) {
        fail(probes.back().line, fmt::format("the trace is too long: {:.6g} hours, and the limit is {}. Keep a part of "
                                             "it, and check that its times are milliseconds",
                                             span / std::chrono::hours{1}, max_trace_duration.count()));
    }
}

double Draft::least_delay() const {
    std::optional<double> least;
    for (const DraftProbe& probe : probes) {
        if (probe.delay_ms && (!least || *probe.delay_ms < *least)) least = probe.delay_ms;
    }
    if (!least) fail("every probe was lost, so there is nothing to replay");
    return *least;
}

void Draft::rebase(double least_ms) {
    const double least = least_delay();
    for (DraftProbe& probe : probes) {
        if (probe.delay_ms) probe.delay_ms = *probe.delay_ms - least + least_ms;
    }
}

// The fastest probe of each stretch shows the clocks' offset at that time. Drift puts these on a straight line, which
// congestion and a change of route do not.
void Draft::remove_drift() {
    constexpr std::size_t stretches = 16;
    constexpr double min_span_ms = 30'000, min_drift_ms = 2, max_slope = 1100e-6, min_drift_over_scatter = 20;
    const double start = probes.front().sent_ms;
    const double span = probes.back().sent_ms - start;
    if (span < min_span_ms) return;

    std::array<const DraftProbe*, stretches> fastest{};
    for (const DraftProbe& probe : probes) {
        auto& best =
            fastest[std::min(static_cast<std::size_t>((probe.sent_ms - start) / span * stretches), stretches - 1)];
        if (probe.delay_ms && (best == nullptr || probe.delay_ms < best->delay_ms)) best = &probe;
    }
    if (std::ranges::count(fastest, nullptr) > 0) return;

    std::vector<double> slopes, offsets;
    for (std::size_t i = 0; i < stretches / 2; ++i) {
        const DraftProbe &early = *fastest[i], &late = *fastest[i + stretches / 2];
        slopes.push_back((*late.delay_ms - *early.delay_ms) / (late.sent_ms - early.sent_ms));
    }
    const double slope = median(slopes);
    const auto level = [&](const DraftProbe& probe) { return *probe.delay_ms - slope * (probe.sent_ms - start); };
    std::ranges::transform(fastest, std::back_inserter(offsets),
                           [&](const DraftProbe* probe) { return level(*probe); });
    const double centre = median(offsets);
    for (double& offset : offsets) offset = std::abs(offset - centre);
    const double drift = std::abs(slope) * span;
    if (drift < std::max(min_drift_ms, min_drift_over_scatter * median(offsets)) || std::abs(slope) > max_slope) return;

    for (DraftProbe& probe : probes) {
        if (probe.delay_ms) probe.delay_ms = level(probe);
    }
    assumptions.push_back(fmt::format("a steady change of delay, {:+.0f} ppm, is drift between the two clocks, and was "
                                      "taken out",
                                      slope * 1e6));
}

} // namespace legato::formats
