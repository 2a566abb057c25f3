#include "formats/trace/send_times.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace legato::formats {
namespace {

/// Whether probes `interval_ms` apart could have been given these times. The slack is for the time that a reply takes.
bool beat_fits(const std::vector<DraftProbe>& probes, double interval_ms, double resolution_ms) {
    double least = 0, most = 0;
    for (std::size_t i = 0; i < probes.size(); ++i) {
        const double offset = probes[i].sent_ms - probes[0].sent_ms - static_cast<double>(i) * interval_ms;
        least = std::min(least, offset);
        most = std::max(most, offset);
    }
    return most - least <= 1.25 * resolution_ms;
}

/// The slope of the least-squares line through the times.
double mean_interval(const std::vector<DraftProbe>& probes) {
    const double middle = static_cast<double>(probes.size() - 1) / 2;
    double moment = 0, spread = 0;
    for (std::size_t i = 0; i < probes.size(); ++i) {
        const double place = static_cast<double>(i) - middle;
        moment += place * (probes[i].sent_ms - probes[0].sent_ms);
        spread += place * place;
    }
    return moment / spread;
}

void spread_within_steps(std::vector<DraftProbe>& probes, double resolution_ms) {
    for (auto first = probes.begin(); first != probes.end();) {
        const double time = first->sent_ms;
        const auto last = std::find_if(first, probes.end(), [&](const DraftProbe& p) { return p.sent_ms != time; });
        const double step = resolution_ms / static_cast<double>(last - first);
        for (double offset = 0; first != last; ++first, offset += step) first->sent_ms += offset;
    }
}

} // namespace

void send_evenly(Draft& draft, double interval_ms, std::string_view reason) {
    for (std::size_t i = 0; i < draft.probes.size(); ++i)
        draft.probes[i].sent_ms = static_cast<double>(i) * interval_ms;
    draft.assumptions.push_back(fmt::format("probes were sent {:.4g} ms apart, {}", interval_ms, reason));
}

void send_at(Draft& draft, std::span<const std::optional<double>> stamps_ms) {
    std::vector<std::size_t> timed;
    for (std::size_t i = 0; i < stamps_ms.size(); ++i) {
        if (stamps_ms[i]) timed.push_back(i);
    }
    // Beyond the ends, a probe lies on the line through the whole run.
    for (std::size_t i = 0; i < stamps_ms.size(); ++i) {
        const auto next = std::ranges::upper_bound(timed, i);
        const bool inside = next != timed.begin() && next != timed.end();
        const std::size_t from = inside ? *(next - 1) : timed.front(), to = inside ? *next : timed.back();
        const double share = (static_cast<double>(i) - static_cast<double>(from)) / static_cast<double>(to - from);
        draft.probes[i].sent_ms = std::lerp(*stamps_ms[from], *stamps_ms[to], share);
    }
}

void refine_send_times(Draft& draft, double resolution_ms) {
    std::vector<DraftProbe>& probes = draft.probes;
    if (probes.size() < 2) return;
    const double mean = mean_interval(probes);
    if (!(mean > 0)) fail(probes.back().line, "the timestamps do not advance; give --probe-interval MS");

    // People choose round intervals, so the one with the fewest digits is tried first.
    const double order = std::pow(10.0, std::floor(std::log10(mean)));
    for (const double digit : {order, order / 10, order / 100, order / 1e6}) {
        const double interval = digit * std::round(mean / digit);
        if (std::abs(interval - mean) > 0.1 * mean || !beat_fits(probes, interval, resolution_ms)) continue;
        return send_evenly(draft, interval, "which fits their coarse timestamps; if not, give --probe-interval MS");
    }
    spread_within_steps(probes, resolution_ms);
    draft.assumptions.push_back(fmt::format("the timestamps count in steps of {:g} s, and probes that share one were "
                                            "sent evenly within it",
                                            resolution_ms / 1000));
}

} // namespace legato::formats
