#include <legato/remote/detail/clock/margin_chooser.hpp>

#include <legato/core/detail/base/saturate.hpp>

#include <algorithm>
#include <cmath>

namespace legato::detail {
namespace {

using namespace std::chrono_literals;

struct Fading {
    float seconds; ///< The time constant.
    float weight;
};

// One memory tells how the link is now, and the other what it is capable of.
constexpr std::array fadings{Fading{3, 0.75F}, Fading{160, 0.25F}};
constexpr float negligible = 1e-9F; // Cutting off here keeps denormal numbers, which are slow, out of the histograms.

constexpr float refresh_seconds = 0.1F;
constexpr Duration heaviest_frame = 50ms; // A hitch says no more about the link than an ordinary frame.
constexpr Duration priced_at = 60ms;      // The delay at which `smoothness` is the price.
constexpr double rungs_per_e = 32;        // So a rung is about 3%.

// The delay that the ladder starts from. The bounds keep its rungs fine, and its top beyond 750 ms, at any send rate.
Duration foot(Duration interval) noexcept { return std::clamp<Duration>(interval, 15ms, 40ms); }

// The lowest rung whose margin covers `lateness`.
double rung_for(Duration lateness, Duration interval) noexcept {
    if (lateness <= Duration{}) return 0;
    return std::ceil(rungs_per_e * std::log1p(to_seconds(lateness) / to_seconds(foot(interval))));
}

} // namespace

bool MarginChooser::record(Duration overdue, Duration step, Duration interval) noexcept {
    const double rung = rung_for(overdue, interval);
    if (rung >= rungs) return false; // An outage: no margin would have helped.
    fresh_.seconds[static_cast<std::size_t>(rung)] += static_cast<float>(to_seconds(std::min(step, heaviest_frame)));
    fresh_.total += static_cast<float>(to_seconds(step));
    return fresh_.total >= refresh_seconds;
}

void MarginChooser::choose(Duration interval, Duration smoothness, Duration most) noexcept {
    const Ladder shares = remember();
    const auto top = static_cast<std::size_t>(std::min<double>(rung_for(most, interval), rungs - 1));
    // Costs are counted in rungs. This is the cost of stalling all the time.
    const double price = 100 * rungs_per_e * to_seconds(smoothness) / to_seconds(priced_at);

    std::size_t best = 0;
    double extra_cost = 0; // Of this rung, over the best so far.
    for (std::size_t rung = 1; rung <= top; ++rung) {
        extra_cost += 1 - price * static_cast<double>(shares[rung]);
        if (extra_cost < 0) {
            best = rung;
            extra_cost = 0;
        }
    }
    margin_ = scale(foot(interval), std::expm1(static_cast<double>(best) / rungs_per_e));
}

MarginChooser::Ladder MarginChooser::remember() noexcept {
    Ladder shares{};
    for (std::size_t index = 0; index < memories_.size(); ++index) {
        Histogram& memory = memories_[index];
        const Fading fading = fadings[index];
        const float kept = fading.seconds / (fading.seconds + fresh_.total);
        memory.total = memory.total * kept + fresh_.total;
        const float weight = fading.weight / memory.total;
        for (std::size_t rung = 0; rung < rungs; ++rung) {
            const float seconds = memory.seconds[rung] * kept + fresh_.seconds[rung];
            memory.seconds[rung] = seconds > negligible ? seconds : 0;
            shares[rung] += seconds * weight;
        }
    }
    fresh_ = {};
    return shares;
}

} // namespace legato::detail
